//! The one collision world of each `World2D`, kept in step with the scene.
//!
//! The first mover or swarm that needs a world in a pass brings it up to date, and the rest use it
//! as it is. Bodies and areas are all read. Tile maps are read only where someone is about to look.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use arcade_motion_core::collision::{CollisionWorld, Tick, TickKind};
use arcade_motion_core::math::Aabb;
use glam::Vec2;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use parking_lot::Mutex;

use super::avoiders::Avoiders;
use super::collider_node::{ColliderNode, UpdateContext};
use super::index::{self, ColliderChanges};
use super::shapes::PhysicsObject;
use super::subscription::Subscription;
use super::tiles::{OtherColliders, TileMaps};
use crate::runtime::convert::{ToGlam, any_thread_callable};
use crate::runtime::ticker::Frame;
use crate::runtime::ticker::LastPass;

/// A world whose last user is gone is dropped after this many physics ticks without another.
const TICKS_UNUSED: u32 = 300;
/// Pixels. A smaller viewport, such as a headless game's, is not what things wrap round.
const SMALLEST_SCREEN: f32 = 100.0;

struct Worlds {
    worlds: Vec<SceneWorld>,
    _each_physics_tick: Subscription,
}

thread_local! {
    static WORLDS: RefCell<Option<Worlds>> = const { RefCell::new(None) };
}

/// Physics that has a thread of its own answers queries only in its ticks.
pub fn is_physics_threaded() -> bool {
    let setting = "physics/2d/run_on_separate_thread";
    ProjectSettings::singleton()
        .get_setting_with_override(setting)
        .booleanize()
}

/// Who wants a world brought up to date. Enemies move after the one and before the other.
#[derive(Clone, Copy, PartialEq)]
pub enum WorldUse {
    /// Movers need only what is solid, where it is now.
    Avoiding,
    /// Swarms need areas too, and the way that each collider came.
    Hitting,
}

pub struct SceneWorld {
    pub collision: CollisionWorld,
    pub avoiders: Avoiders,
    /// Of the `World2D`.
    id: InstanceId,
    space: Rid,
    is_threaded: bool,
    changes: Rc<RefCell<ColliderChanges>>,
    /// The instance ids of shape resources, which any thread may edit.
    edited_shapes: Arc<Mutex<BTreeSet<u64>>>,
    on_shape_changed: Callable,
    nodes: Vec<ColliderNode>,
    /// In `nodes`, by instance id.
    places: BTreeMap<u64, usize>,
    tiles: TileMaps,
    /// Every layer that has been asked for.
    mask: u32,
    /// The number of the pass, and the purpose, for which it is up to date.
    updated_for: Option<(u64, WorldUse)>,
    /// By kind of tick.
    last_ticks: [LastPass; 2],
    /// The last update could not ask the physics server, so the next physics tick is to.
    awaits_server: bool,
    last_user: InstanceId,
    unused_for: u32,
}

/// Runs `act` on the world that `node` is in, with the layers of `mask` up to date. For a tick of
/// the loop; `act` must run no script.
pub fn with_world<R>(
    node: &Gd<Node2D>,
    frame: &Frame,
    purpose: WorldUse,
    mask: u32,
    act: impl FnOnce(&mut SceneWorld) -> R,
) -> Option<R> {
    let world_2d = node.get_world_2d()?;
    let (id, user) = (
        world_2d.instance_id_unchecked(),
        node.instance_id_unchecked(),
    );
    WORLDS.with_borrow_mut(|worlds| {
        let worlds = &mut worlds
            .get_or_insert_with(|| Worlds::new(&node.get_tree()))
            .worlds;
        let place = worlds
            .iter()
            .position(|world| world.id == id)
            .unwrap_or_else(|| {
                worlds.push(SceneWorld::new(id, world_2d.get_space(), node));
                worlds.len() - 1
            });
        let world = &mut worlds[place];
        (world.last_user, world.unused_for) = (user, 0);
        world.update(node, frame, purpose, mask);
        Some(act(world))
    })
}

impl Worlds {
    fn new(tree: &Gd<SceneTree>) -> Self {
        let on_tick = Callable::from_fn("arcade_motion_worlds", |_| {
            WORLDS.with_borrow_mut(|worlds| {
                if let Some(Worlds { worlds, .. }) = worlds {
                    worlds.retain_mut(SceneWorld::on_physics_tick);
                }
            });
        });
        Self {
            worlds: Vec::new(),
            _each_physics_tick: Subscription::new(
                Signal::from_object_signal(tree, "physics_frame"),
                on_tick,
            ),
        }
    }
}

impl SceneWorld {
    fn new(id: InstanceId, space: Rid, user: &Gd<Node2D>) -> Self {
        let changes = index::follow_colliders(&user.get_tree());
        let edited_shapes = Arc::<Mutex<BTreeSet<u64>>>::default();
        let reported = edited_shapes.clone();
        Self {
            collision: CollisionWorld::default(),
            avoiders: Avoiders::default(),
            id,
            space,
            is_threaded: is_physics_threaded(),
            changes,
            edited_shapes,
            on_shape_changed: any_thread_callable(
                "arcade_motion_shape_changed",
                move |arguments| {
                    reported.lock().insert(arguments[0].to::<i64>() as u64);
                },
            ),
            nodes: Vec::new(),
            places: BTreeMap::new(),
            tiles: TileMaps::new(space),
            mask: 0,
            updated_for: None,
            last_ticks: Default::default(),
            awaits_server: false,
            last_user: user.instance_id(),
            unused_for: 0,
        }
    }

    /// What is solid on these layers in the node's world now, for a preview in the editor.
    #[cfg(feature = "editor")]
    pub fn snapshot(node: &Gd<Node2D>, mask: u32) -> Option<Self> {
        let world_2d = node.get_world_2d()?;
        let mut world = Self::new(world_2d.instance_id(), world_2d.get_space(), node);
        (world.mask, world.awaits_server) = (mask, world.is_threaded);
        world.read_scene(WorldUse::Avoiding);
        Some(world)
    }

    /// Whether any tile map is on these layers, so that [`Self::load_tiles`] is worth calling.
    pub fn has_tiles(&self, mask: u32) -> bool {
        self.tiles.layers() & mask != 0
    }

    /// Whether loading the tiles round each point is less work than loading one box round them all.
    pub fn are_sparse_among_tiles(&self, points: &[Vec2]) -> bool {
        self.tiles.are_sparse(points)
    }

    /// Brings the tiles in a box up to date.
    pub fn load_tiles(&mut self, area: Aabb) {
        let nodes = &self.nodes;
        let objects = OtherColliders {
            shapes: &|| nodes.iter().map(ColliderNode::shape_count).sum(),
            bodies: &|| {
                let bodies = nodes.iter().filter_map(|node| match node.physics {
                    PhysicsObject::Body(rid) => Some(rid),
                    PhysicsObject::Area(_) => None,
                });
                bodies.collect()
            },
        };
        self.tiles
            .load(area, !self.awaits_server, &objects, &mut self.collision);
    }

    /// Whether this is the instance id of a body or an area.
    pub fn has_collider(&self, id: u64) -> bool {
        self.places.contains_key(&id)
    }

    /// The body, area or tile map with this instance id. It may have been freed.
    #[inline]
    pub fn owner_variant(&self, id: u64) -> Variant {
        match self.places.get(&id) {
            Some(&place) => self.nodes[place].variant.clone(),
            None => self.tiles.variant_of(id),
        }
    }

    fn update(&mut self, node: &Gd<Node2D>, frame: &Frame, purpose: WorldUse, mask: u32) {
        let before = self.updated_for.replace((frame.number, purpose));
        let is_first = before != self.updated_for;
        if !is_first && mask & !self.mask == 0 {
            return;
        }
        if before.is_none_or(|(number, _)| number != frame.number) {
            self.collision.begin_update();
        }
        self.mask |= mask;
        self.awaits_server = self.is_threaded && !frame.is_physics;
        self.read_scene(purpose);
        if is_first && purpose == WorldUse::Hitting {
            let kind = if frame.is_physics {
                TickKind::Physics
            } else {
                TickKind::Idle
            };
            self.collision.begin_tick(&Tick {
                kind,
                seconds: frame.delta as f32,
                is_consecutive: self.last_ticks[kind as usize].is_followed_by(frame),
                screen: screen_size(node),
            });
        }
    }

    fn read_scene(&mut self, purpose: WorldUse) {
        self.take_changes();
        let update = UpdateContext {
            space: self.space,
            mask: self.mask,
            asks_server: !self.awaits_server,
            on_shape_changed: &self.on_shape_changed,
        };
        for node in &mut self.nodes {
            if purpose == WorldUse::Hitting || !node.is_area() {
                node.update(&update, &mut self.collision);
            }
        }
        self.tiles.update(&mut self.collision);
    }

    fn take_changes(&mut self) {
        let mut changes = self.changes.take();
        changes.reshaped.append(&mut self.edited_shapes.lock());
        for id in changes.removed {
            if let Some(place) = self.places.remove(&id) {
                self.nodes
                    .swap_remove(place)
                    .remove_from(&mut self.collision);
                self.places
                    .extend(self.nodes.get(place).map(|moved| (moved.id(), place)));
            } else {
                self.tiles.remove(id, &mut self.collision);
            }
        }
        for id in changes.added {
            let instance = InstanceId::from_i64(id as i64);
            if let Ok(node) = Gd::try_from_instance_id(instance) {
                self.places.entry(id).or_insert_with(|| {
                    self.nodes.push(ColliderNode::new(node));
                    self.nodes.len() - 1
                });
            } else if let Ok(layer) = Gd::try_from_instance_id(instance) {
                self.tiles.insert(layer);
            }
        }
        if !changes.reshaped.is_empty() {
            self.nodes
                .iter_mut()
                .for_each(|node| node.note(&changes.reshaped));
        }
    }

    /// Returns whether to keep the world.
    fn on_physics_tick(&mut self) -> bool {
        self.unused_for = self.unused_for.saturating_add(1);
        let is_abandoned = self.unused_for > TICKS_UNUSED && !self.last_user.lookup_validity();
        if is_abandoned || !self.id.lookup_validity() {
            return false;
        }
        self.avoiders.on_physics_tick();
        if std::mem::take(&mut self.awaits_server) || self.tiles.has_postponed() {
            self.read_scene(WorldUse::Hitting);
            for area in self.tiles.take_postponed() {
                self.load_tiles(area);
            }
        }
        true
    }
}

/// How much of the world the node's viewport shows.
pub fn screen_size(node: &Gd<Node2D>) -> Vec2 {
    let size = node.get_viewport_rect().size.glam();
    let zoom = node.get_canvas_transform().scale().glam().abs();
    if size.max_element() < SMALLEST_SCREEN {
        Vec2::INFINITY
    } else {
        size / zoom
    }
}

pub(super) fn shut_down() {
    WORLDS.take();
}
