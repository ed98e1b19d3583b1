//! Adding many small moves to an `f32` position without drift.

use glam::{DVec2, Vec2};

/// What rounding took from the last move, to be given back in the next. It holds no position of its
/// own, so a thing that is moved from outside simply carries on from there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Carry(DVec2);

impl Carry {
    /// `position`, moved by `displacement`.
    #[inline]
    pub fn add(&mut self, position: Vec2, displacement: DVec2) -> Vec2 {
        let exact = position.as_dvec2() + self.0 + displacement;
        let rounded = exact.as_vec2();
        self.0 = exact - rounded.as_dvec2();
        rounded
    }
}
