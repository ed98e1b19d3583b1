//! How far a node has come, kept in a hidden property so that a copy of it carries on.

use glam::Vec2;
use godot::prelude::*;

use super::stored::Stored;

/// Seconds of motion, and the position that they led to.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    position: Vec2,
    seconds: f64,
    /// It came from the node that this one is a copy of.
    is_inherited: bool,
}

impl Progress {
    #[inline]
    pub fn advance(&mut self, position: Vec2, dt: f64) {
        self.position = position;
        self.seconds += dt;
    }

    /// Whether its last move took it to `position`.
    pub fn is_at(&self, position: Vec2) -> bool {
        self.position == position
    }

    /// The seconds that a copy at `position` has to catch up on, once. A copy that has been put
    /// somewhere else starts afresh there.
    #[inline]
    pub fn take_inherited(&mut self, position: Vec2) -> Option<f64> {
        if !std::mem::take(&mut self.is_inherited) {
            return None;
        }
        if !position.abs_diff_eq(self.position, 0.01) {
            self.seconds = 0.0;
        }
        Some(self.seconds).filter(|&seconds| seconds > 0.0)
    }
}

impl Stored<Vector3> for Progress {
    fn to_property(&self) -> Vector3 {
        Vector3::new(self.position.x, self.position.y, self.seconds as f32)
    }

    fn from_property(value: &Vector3) -> Result<Self, String> {
        Ok(Self {
            position: Vec2::new(value.x, value.y),
            seconds: value.z.into(),
            is_inherited: true,
        })
    }
}
