//! Drawing a member onto a moving point without a jump.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::behaviour::Movement;

/// Per second. A gap is down to 2% after a second and a half.
const STIFFNESS: f32 = 4.0;

/// A critically damped spring in the point's own frame, so the member follows the point rigidly
/// once it is there. It is solved exactly, and so is the same at any tick rate.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Spring {
    /// The member's velocity relative to the point.
    pub velocity: Vec2,
}

impl Spring {
    /// The move of a member that is `gap` from a point, as that point makes the move `point`.
    pub fn follow(&mut self, gap: Vec2, point: Movement, dt: f32) -> Movement {
        let decay = (-STIFFNESS * dt).exp();
        let drive = self.velocity + gap * STIFFNESS;
        self.velocity = (self.velocity - drive * (STIFFNESS * dt)) * decay;
        Movement {
            velocity: point.velocity + self.velocity,
            displacement: point.displacement + (gap + drive * dt) * decay - gap,
        }
    }
}
