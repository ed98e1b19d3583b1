//! Noticing the static bodies, tile maps and areas that scripts and tweens move. The engine sees no
//! velocity in that, and one that is far from a shot now may be in its way by the time it gets there.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{MotionTracker, ObservedMotion, tick_count};
use godot::classes::Engine;
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::context::ImportRequest;
use super::courses::{self, Outlook};
use super::dim2::Dim2;
use super::dim3::Dim3;
use super::dimension::Dimension;
use super::physics::physics_tick;
use super::physics::tick_length;
use crate::runtime::convert::id_of;
use crate::scene::index;

/// How many still nodes are looked at in a tick, so that a large scene costs no more than this.
pub const NODES_PER_TICK: usize = 256;

/// While no predictor is at work, this many are looked at once in this many ticks. A predictor that
/// is made and fired in a single tick needs to know what was moving before it came.
const IDLE_NODES: usize = 32;
const IDLE_TICKS: u32 = 4;

/// What all the predictors of one dimension have seen.
pub struct StaticsWatch<V> {
    trackers: BTreeMap<InstanceId, MotionTracker<V>>,
    /// Those that have changed place lately. They are looked at in every tick.
    moved: Vec<InstanceId>,
    cursor: u64,
    /// The last tick in which nodes were looked at, and how many.
    last: (u64, usize),
    /// How many trackers were left when those of freed nodes were last dropped.
    kept: usize,
}

impl<V> StaticsWatch<V> {
    pub const fn shared() -> Mutex<Self> {
        Mutex::new(Self {
            trackers: BTreeMap::new(),
            moved: Vec::new(),
            cursor: 0,
            last: (0, 0),
            kept: 0,
        })
    }
}

/// Watches the scene from now on. Not in the editor.
pub fn start_watching() {
    let main_loop = Engine::singleton()
        .get_main_loop()
        .filter(|_| !is_editor_hint());
    if let Some(Ok(tree)) = main_loop.map(Gd::try_cast::<SceneTree>) {
        let (watched, mut ticks) = (tree.clone(), 0);
        let on_tick = Callable::from_fn("arcade_motion_watch_statics", move |_| {
            courses::record(&watched);
            ticks = (ticks + 1) % IDLE_TICKS;
            if ticks == 0 {
                watch::<Dim2>(&watched, IDLE_NODES);
                watch::<Dim3>(&watched, IDLE_NODES);
            }
        });
        let watched = tree.clone();
        let on_frame = Callable::from_fn("arcade_motion_note_poses", move |_| {
            courses::record(&watched)
        });
        tree.clone().connect("physics_frame", &on_tick);
        tree.clone().connect("process_frame", &on_frame);
    }
}

/// Looks at `count` more nodes, unless that has been done in this physics tick.
pub fn watch<D: Dimension>(tree: &Gd<SceneTree>, count: usize) {
    let tick = physics_tick();
    let statics_watch = &mut *D::statics_watch()
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    if is_editor_hint() || statics_watch.last >= (tick, count) {
        return;
    }
    statics_watch.last = (tick, count);
    let (
        StaticsWatch {
            trackers,
            moved,
            cursor,
            kept,
            ..
        },
        step,
    ) = (statics_watch, tick_length());
    let mut has_moved = |node: &Gd<D::Node>| {
        let tracker = trackers.entry(node.instance_id_unchecked()).or_default();
        tracker.observe(D::placement(D::global_pose(node)), tick, step);
        if tracker.has_moved() && !D::is_static(node) {
            *tracker = MotionTracker::default();
        }
        tracker.has_moved()
    };
    moved.retain(|&id| in_tree::<D>(id).is_some_and(|node| has_moved(&node)));
    index::visit_next(tree, D::may_be_static, (cursor, count), |node| {
        if has_moved(node) && !moved.contains(&node.instance_id_unchecked()) {
            moved.push(node.instance_id_unchecked());
            courses::follow(node.clone().upcast());
        }
    });
    if trackers.len() > 2 * *kept + NODES_PER_TICK {
        trackers.retain(|id, _| id.lookup_validity());
        *kept = trackers.len();
    }
}

fn in_tree<D: Dimension>(id: InstanceId) -> Option<Gd<D::Node>> {
    let node = Gd::<D::Node>::try_from_instance_id(id).ok();
    node.filter(|node| node.upcast_ref::<Node>().is_inside_tree())
}

/// The static bodies, maps and areas that are on the move, for the length of one prediction.
pub struct MovingStatics<D: Dimension> {
    nodes: Vec<MovingNode<D>>,
    outlooks: Vec<(InstanceId, Outlook)>,
}

type MovingNode<D> = (
    Gd<<D as Dimension>::Node>,
    ObservedMotion<<D as Dimension>::Vector>,
);

impl<D: Dimension> Default for MovingStatics<D> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            outlooks: Vec::new(),
        }
    }
}

impl<D: Dimension> MovingStatics<D> {
    pub fn of(tree: &Gd<SceneTree>, request: &ImportRequest) -> Self {
        courses::record(tree);
        watch::<D>(tree, NODES_PER_TICK);
        let statics_watch = D::statics_watch()
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let mover = |&id| {
            Some((
                in_tree::<D>(id)?,
                statics_watch.trackers.get(&id)?.motion_seen()?,
            ))
        };
        Self {
            nodes: statics_watch.moved.iter().filter_map(mover).collect(),
            outlooks: courses::outlooks(D::NAME, tick_count(request.duration, request.step)),
        }
    }

    /// Those that may come into a shot's way from afar.
    pub fn nodes(&self) -> Vec<Gd<D::Node>> {
        let foreseen = self.outlooks.iter().filter_map(|(id, _)| in_tree::<D>(*id));
        self.nodes
            .iter()
            .map(|(node, _)| node.clone())
            .chain(foreseen)
            .collect()
    }

    /// What is known of where the body with core's `id` is going.
    pub fn outlook(&self, id: u64) -> Option<&Outlook> {
        let known = self.outlooks.iter().find(|known| id_of(known.0) == id);
        known.map(|known| &known.1)
    }

    /// The motion of the node with core's `id`, if it is on the move.
    pub fn motion_of_node(&self, id: u64) -> Option<ObservedMotion<D::Vector>> {
        let is_it = |(node, _): &&(Gd<D::Node>, _)| id_of(node.instance_id_unchecked()) == id;
        self.nodes
            .iter()
            .find(is_it)
            .map(|(_, motion_seen)| *motion_seen)
    }

    /// How far the bodies of a moving tile map, grid map or CSG node may come within `duration`.
    /// They have no nodes to read, so queries have to reach that much further. Those that matter
    /// end up within `reach` of `start`.
    pub fn margin(&self, start: D::Vector, reach: f32, duration: f32) -> f32 {
        let maps = self
            .nodes
            .iter()
            .filter(|(node, _)| !D::is_collision_object(node));
        let displacement = |(node, motion_seen): &(Gd<D::Node>, ObservedMotion<D::Vector>)| {
            let arm = (D::placement(D::global_pose(node)).origin - start).length() + reach;
            motion_seen.velocity.length() * duration + (motion_seen.spin * duration).min(2.0) * arm
        };
        maps.map(displacement).fold(0.0, f32::max)
    }
}
