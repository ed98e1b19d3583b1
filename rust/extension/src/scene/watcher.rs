//! Keeps core's copy of the scene's colliders up to date, with nothing to register.
//!
//! A physics query for everything would cost more than moving ten thousand bullets. So the tree
//! tells which colliders come and go, each is asked only for its transform in a tick, and all
//! else about it is checked when something is about to hit it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use arcade_motion_core::collision::{Bounds, Colliders, Touch};
use godot::classes::object::ConnectFlags;
use godot::classes::{
    Area2D, CollisionObject2D, CollisionPolygon2D, CollisionShape2D, TileMapLayer,
};
use godot::prelude::*;

use super::tracked_object::TrackedObject;
use super::tracked_tiles::TrackedTiles;
use crate::enemy::Enemy;
use crate::support::convert::id_of;
use crate::support::shared::Shared;

/// How many objects are also checked in full in each tick, in turn. That finds the one change
/// that the engine doesn't announce: a hidden shape node being given another shape.
const INSPECTIONS_A_TICK: usize = 8;

/// Which colliders count.
#[derive(Clone, Copy, PartialEq)]
pub struct Filter {
    pub space: Rid,
    pub mask: u32,
    pub areas: bool,
}

/// One tick's look at the scene.
#[derive(Clone, Copy)]
pub struct Survey {
    pub filter: Filter,
    /// A collider that moved further since the last tick has jumped, and hits nothing on the way.
    pub longest_sweep: f32,
    pub tick: u64,
}

/// A connection to a signal, which ends when this is dropped.
pub struct Subscription {
    signal: Signal,
    callable: Callable,
}

impl Subscription {
    pub fn new(signal: Signal, callable: Callable) -> Self {
        // Colliders that share a shape share one connection to it.
        signal.connect_flags(&callable, ConnectFlags::REFERENCE_COUNTED);
        Self { signal, callable }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if self.signal.object().is_some() {
            self.signal.disconnect(&self.callable);
        }
    }
}

/// What the engine announced since the last tick. Objects go by their instance ids.
#[derive(Default)]
struct News {
    added: BTreeSet<u64>,
    removed: Vec<u64>,
    /// Objects whose shapes have to be read again, and shape resources that were edited.
    changed: BTreeSet<u64>,
}

impl News {
    fn note(&mut self, node: Gd<Node>, entered: bool) {
        let id = key(&node);
        if node.is_dynamic_class_of::<CollisionObject2D>()
            || node.is_dynamic_class_of::<TileMapLayer>()
        {
            if entered {
                self.added.insert(id);
            } else if !self.added.remove(&id) {
                self.changed.remove(&id);
                self.removed.push(id);
            }
        } else if node.is_dynamic_class_of::<CollisionShape2D>()
            || node.is_dynamic_class_of::<CollisionPolygon2D>()
        {
            let parent = node
                .get_parent()
                .filter(Gd::is_dynamic_class_of::<CollisionObject2D>);
            let known = parent
                .as_ref()
                .map(key)
                .filter(|id| !self.added.contains(id));
            self.changed.extend(known);
        }
    }
}

pub(super) fn key<Class: GodotClass>(object: &Gd<Class>) -> u64 {
    id_of(object.instance_id_unchecked())
}

/// The colliders of a scene tree. A part's owner is its node's instance id.
pub struct Watcher {
    pub colliders: Colliders,
    pub objects: Objects,
    news: Rc<RefCell<News>>,
    on_changed: Callable,
    _tree: [Subscription; 2],
}

/// The bodies, areas and tile maps. Apart from the colliders, so that a step can ask about one.
#[derive(Default)]
pub struct Objects {
    by_id: BTreeMap<u64, TrackedObject>,
    tile_layers: BTreeMap<u64, TrackedTiles>,
    survey: Option<Survey>,
    next_to_inspect: usize,
}

impl Objects {
    /// Whether what a member touches is still there to be hit.
    pub fn is_solid(&mut self, touch: &Touch) -> bool {
        match (self.by_id.get_mut(&touch.owner), &self.survey) {
            (Some(object), Some(survey)) => object.is_solid(touch.part, survey),
            _ => {
                (self.tile_layers.get(&touch.owner)).is_some_and(|tiles| tiles.is_solid(touch.tag))
            }
        }
    }
}

impl Watcher {
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let news = Rc::new(RefCell::new(News::default()));
        if let Some(root) = tree.get_root() {
            for class in ["CollisionObject2D", "TileMapLayer"] {
                let found = root.find_children_ex("*").type_(class).owned(false).done();
                news.borrow_mut()
                    .added
                    .extend(found.iter_shared().map(|node| key(&node)));
            }
        }
        let listen = |signal: &'static str, entered: bool| {
            let news = news.clone();
            let callable = Callable::from_fn(signal, move |arguments| {
                news.borrow_mut().note(arguments[0].to(), entered);
            });
            Subscription::new(Signal::from_object_signal(tree, signal), callable)
        };
        let shape_news = news.clone();
        Self {
            colliders: Colliders::default(),
            objects: Objects::default(),
            on_changed: Callable::from_fn("changed", move |arguments| {
                let id = arguments[0].to::<i64>() as u64;
                shape_news.borrow_mut().changed.insert(id);
            }),
            _tree: [listen("node_added", true), listen("node_removed", false)],
            news,
        }
    }

    /// The enemy that owns a part, if it is one.
    pub fn enemy(&mut self, owner: u64) -> Option<(Shared<Enemy>, Gd<Area2D>)> {
        self.objects.by_id.get_mut(&owner)?.enemy()
    }

    /// Takes in the colliders that came and went. Alone, it does for a tick with no members.
    pub fn read_news(&mut self) {
        let news = self.news.take();
        let Objects {
            by_id: objects,
            tile_layers,
            ..
        } = &mut self.objects;
        for id in news.removed {
            if let Some(mut object) = objects.remove(&id) {
                object.forget_shapes(&mut self.colliders);
            } else if let Some(tiles) = tile_layers.remove(&id) {
                self.colliders.remove(tiles.part);
            }
        }
        for id in news.added {
            let instance = InstanceId::from_i64(id as i64);
            if let Ok(node) = Gd::try_from_instance_id(instance) {
                objects
                    .entry(id)
                    .or_insert_with(|| TrackedObject::new(node));
            } else if let Ok(layer) = Gd::try_from_instance_id(instance) {
                let track = || TrackedTiles::new(layer, &mut self.colliders);
                tile_layers.entry(id).or_insert_with(track);
            }
        }
        if !news.changed.is_empty() {
            for object in objects.values_mut() {
                object.outdated |= object.is_or_uses_any(&news.changed);
            }
        }
    }

    /// Brings the colliders to where they are now. `reach` bounds all that members can touch in
    /// this tick, and is asked for only if there are tile maps.
    pub fn update(&mut self, survey: Survey, reach: impl FnOnce() -> Bounds) {
        self.read_news();
        let last = self.objects.survey.replace(survey);
        let Objects {
            by_id,
            tile_layers,
            next_to_inspect,
            ..
        } = &mut self.objects;
        let refiltered = last.is_none_or(|last| last.filter != survey.filter);
        // Where the colliders were before a gap says nothing of how they move now.
        let follows = last.is_some_and(|last| last.tick + 1 == survey.tick);
        let survey = Survey {
            longest_sweep: if follows { survey.longest_sweep } else { -1.0 },
            ..survey
        };

        let turn = *next_to_inspect..*next_to_inspect + INSPECTIONS_A_TICK;
        *next_to_inspect = if turn.end < by_id.len() { turn.end } else { 0 };
        for (number, object) in by_id.values_mut().enumerate() {
            let inspect = refiltered || !follows || turn.contains(&number);
            object.update(&survey, inspect, &mut self.colliders, &self.on_changed);
        }
        if !tile_layers.is_empty() {
            let reach = reach();
            for tiles in tile_layers.values_mut() {
                tiles.update(&survey, reach, &mut self.colliders);
            }
        }
    }
}
