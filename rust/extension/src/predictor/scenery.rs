//! Noticing the static bodies, tile maps and areas that scripts and tweens move. The engine sees no
//! velocity in that, and one that is far from a shot now may be in its way by the time it gets there.

use std::collections::HashMap;

use arcade_motion_core::prediction::{Drift, Pace, Vector};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::bodies::MAX_REMEMBERED;
use super::census::Census;
use super::dimension::Dimension;
use super::shared::tick_length;
use crate::support::convert::id_of;
use crate::support::direct::engine;

/// How many still nodes are looked at in a tick, so that a large scene costs no more than this.
const NODES_PER_TICK: usize = 256;

pub struct MovingScenery<D: Dimension> {
    drifts: HashMap<InstanceId, Drift<D::Vector>>,
    /// Those that have changed place lately. They are looked at in every tick.
    moved: Vec<(Gd<D::Node>, Drift<D::Vector>)>,
    tick: Option<u64>,
}

impl<D: Dimension> Default for MovingScenery<D> {
    fn default() -> Self {
        Self {
            drifts: HashMap::new(),
            moved: Vec::new(),
            tick: None,
        }
    }
}

impl<D: Dimension> MovingScenery<D> {
    /// Looks at the scene, unless that has been done in this physics tick.
    pub fn update(&mut self, census: &Census) {
        let tick = engine::get_physics_frames() as u64;
        if is_editor_hint() || self.tick.replace(tick) == Some(tick) {
            return;
        }
        let step = tick_length();
        let has_moved = |node: &Gd<D::Node>, drift: &mut Drift<D::Vector>| {
            let is_in_tree = node.upcast_ref::<Node>().is_inside_tree();
            if is_in_tree {
                drift.observe(D::stand(D::global_pose(node)), tick, step);
            }
            if !is_in_tree || (drift.has_moved() && !D::is_scenery(node)) {
                *drift = Drift::default();
            }
            drift.has_moved()
        };
        self.moved
            .retain_mut(|(node, drift)| node.is_instance_valid() && has_moved(node, drift));
        census.next_batch(D::may_be_scenery, NODES_PER_TICK, |node| {
            let drift = self.drifts.entry(node.instance_id_unchecked()).or_default();
            if has_moved(node, drift) && self.moved.iter().all(|known| known.0 != *node) {
                self.moved.push((node.clone(), *drift));
            }
        });
        if self.drifts.len() > MAX_REMEMBERED && tick.is_multiple_of(600) {
            self.drifts.retain(|id, _| id.lookup_validity());
        }
    }

    /// The nodes that are on the move.
    pub fn moving(&self) -> Vec<(Gd<D::Node>, Pace<D::Vector>)> {
        let moved = self.moved.iter().filter(|(node, _)| {
            node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree()
        });
        moved
            .filter_map(|(node, drift)| Some((node.clone(), drift.pace()?)))
            .collect()
    }
}

/// What [`MovingScenery::moving`] gave, for the length of one prediction.
pub struct Movers<D: Dimension>(pub Vec<(Gd<D::Node>, Pace<D::Vector>)>);

impl<D: Dimension> Movers<D> {
    pub fn of(census: &Census) -> Self {
        let mut scenery = D::scenery(census).borrow_mut();
        scenery.update(census);
        Self(scenery.moving())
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
        let travel = |(node, pace): &(Gd<D::Node>, Pace<D::Vector>)| {
            let arm = (D::stand(D::global_pose(node)).origin - start).length() + reach;
            pace.velocity.length() * duration + (pace.spin * duration).min(2.0) * arm
        };
        maps.map(travel).fold(0.0, f32::max)
    }
}
