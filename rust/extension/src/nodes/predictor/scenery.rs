//! Noticing the static bodies, tile maps and areas that scripts and tweens move. The engine sees no
//! velocity in that, and one that is far from a shot now may be in its way by the time it gets there.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{Drift, Pace};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::bodies::MAX_REMEMBERED;
use super::dimension::Dimension;
use super::shared::tick_length;
use crate::runtime::convert::id_of;
use crate::runtime::direct::engine;
use crate::scene::index;

/// How many still nodes are looked at in a tick, so that a large scene costs no more than this.
const NODES_PER_TICK: usize = 256;

/// What all the predictors of one dimension have seen.
pub struct Sightings<V> {
    drifts: BTreeMap<InstanceId, Drift<V>>,
    /// Those that have changed place lately. They are looked at in every tick.
    moved: Vec<InstanceId>,
    cursor: u64,
    tick: Option<u64>,
}

impl<V> Sightings<V> {
    pub const fn shared() -> Mutex<Self> {
        Mutex::new(Self {
            drifts: BTreeMap::new(),
            moved: Vec::new(),
            cursor: 0,
            tick: None,
        })
    }
}

/// Looks at the scene, unless that has been done in this physics tick.
pub fn watch<D: Dimension>(node: &Node) {
    let tick = engine::get_physics_frames() as u64;
    let sightings = &mut *D::sightings()
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    if is_editor_hint() || sightings.tick.replace(tick) == Some(tick) {
        return;
    }
    let (
        Sightings {
            drifts,
            moved,
            cursor,
            ..
        },
        step,
    ) = (sightings, tick_length());
    let mut has_moved = |node: &Gd<D::Node>| {
        let drift = drifts.entry(node.instance_id_unchecked()).or_default();
        drift.observe(D::stand(D::global_pose(node)), tick, step);
        if drift.has_moved() && !D::is_scenery(node) {
            *drift = Drift::default();
        }
        drift.has_moved()
    };
    moved.retain(|&id| in_tree::<D>(id).is_some_and(|node| has_moved(&node)));
    index::visit_next(
        &node.get_tree(),
        D::may_be_scenery,
        (cursor, NODES_PER_TICK),
        |node| {
            if has_moved(node) && !moved.contains(&node.instance_id_unchecked()) {
                moved.push(node.instance_id_unchecked());
            }
        },
    );
    if drifts.len() > MAX_REMEMBERED && tick.is_multiple_of(600) {
        drifts.retain(|id, _| id.lookup_validity());
    }
}

fn in_tree<D: Dimension>(id: InstanceId) -> Option<Gd<D::Node>> {
    let node = Gd::<D::Node>::try_from_instance_id(id).ok();
    node.filter(|node| node.upcast_ref::<Node>().is_inside_tree())
}

/// The scenery that is on the move, for the length of one prediction.
pub struct Movers<D: Dimension>(pub Vec<(Gd<D::Node>, Pace<D::Vector>)>);

impl<D: Dimension> Movers<D> {
    /// In the tree of `node`.
    pub fn of(node: &Node) -> Self {
        watch::<D>(node);
        let sightings = D::sightings()
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let mover = |&id| Some((in_tree::<D>(id)?, sightings.drifts.get(&id)?.pace()?));
        Self(sightings.moved.iter().filter_map(mover).collect())
    }

    /// The pace of the node with core's `id`, if it is on the move.
    pub fn pace_of(&self, id: u64) -> Option<Pace<D::Vector>> {
        let is_it = |(node, _): &&(Gd<D::Node>, _)| id_of(node.instance_id_unchecked()) == id;
        self.0.iter().find(is_it).map(|(_, pace)| *pace)
    }

    /// How far the bodies of a moving tile map, grid map or CSG node may come within `duration`.
    /// They have no nodes to read, so queries have to reach that much further. Those that matter
    /// end up within `reach` of `start`.
    pub fn margin(&self, start: D::Vector, reach: f32, duration: f32) -> f32 {
        let maps = self
            .0
            .iter()
            .filter(|(node, _)| !D::is_collision_object(node));
        let displacement = |(node, pace): &(Gd<D::Node>, Pace<D::Vector>)| {
            let arm = (D::stand(D::global_pose(node)).origin - start).length() + reach;
            pace.velocity.length() * duration + (pace.spin * duration).min(2.0) * arm
        };
        maps.map(displacement).fold(0.0, f32::max)
    }
}
