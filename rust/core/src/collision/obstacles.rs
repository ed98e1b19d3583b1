//! Colliders as the things that a motion steers round.

use glam::Vec2;

use super::{CircleSweep, SweepHint, WorldView};
use crate::motion::Obstacles;

/// The solid things of a world.
pub struct WorldObstacles<'a> {
    /// Through [`ColliderFilter::obstacles`](super::ColliderFilter::obstacles).
    pub view: WorldView<'a>,
    /// Whether an owner is not in the way, being the mover itself or a target.
    pub is_ignored: &'a (dyn Fn(u64) -> bool + Sync),
}

impl WorldObstacles<'_> {
    /// For so many avoiders, that look this far.
    pub fn sweep_hint(lookout: f32, avoiders: usize) -> SweepHint {
        SweepHint {
            margin: 0.6 * lookout,
            sweeps: avoiders,
        }
    }
}

impl Obstacles for WorldObstacles<'_> {
    fn blocks(&self, from: Vec2, displacement: Vec2, radius: f32, mask: u32) -> bool {
        let (view, sweep) = (&self.view, CircleSweep::new(from, displacement, radius));
        let mut blocked = false;
        view.each_intersection(&sweep, |intersection| {
            let goes_deeper = || view.contact(&sweep, &intersection).normal.dot(displacement) < 0.0;
            blocked = blocked
                || view.layers(&intersection) & mask != 0
                    && !(self.is_ignored)(intersection.owner)
                    && (intersection.enter > 0.0 || goes_deeper())
                    && !view.lets_through(&sweep, &intersection);
        });
        blocked
    }
}
