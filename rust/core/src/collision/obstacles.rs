//! Colliders as the things that a motion steers round.

use glam::Vec2;

use super::{Colliders, Sweep};
use crate::motion::Obstacles;

/// Colliders that are already those of the right layers, standing where they end the tick.
pub struct Scenery<'a> {
    /// [Prepared](Colliders::prepare) for this tick.
    pub colliders: &'a Colliders,
    /// Whether an owner is a target, which is not in the way of those who are after it.
    pub is_target: &'a dyn Fn(u64) -> bool,
}

impl Obstacles for Scenery<'_> {
    fn blocks(&self, from: Vec2, travel: Vec2, radius: f32, _mask: u32) -> bool {
        let sweep = Sweep {
            elapsed: 1.0,
            ..Sweep::new(from, travel, radius)
        };
        let mut blocked = false;
        self.colliders.each_touch(&sweep, |touch| {
            let goes_deeper = || self.colliders.contact(&sweep, &touch).normal.dot(travel) < 0.0;
            blocked =
                blocked || (touch.enter > 0.0 || goes_deeper()) && !(self.is_target)(touch.owner);
        });
        blocked
    }
}
