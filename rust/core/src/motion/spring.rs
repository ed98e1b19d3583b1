//! Drawing a member onto a moving point without a jump.

use glam::Vec2;

use super::behaviour::Movement;
use crate::math::trig;
use crate::math::words::words;

/// Per second. A gap is down to 2% after a second and a half.
const STIFFNESS: f32 = 4.0;

words! {
    /// A critically damped spring in the point's own frame, so the member follows the point rigidly
    /// once it is there. It is solved exactly, and so is the same at any tick rate.
    pub(super) struct Spring {
        /// The member's velocity relative to the point.
        pub velocity: Vec2,
    }
}

/// What a step is to every spring.
#[derive(Clone, Copy)]
pub(super) struct SpringStep {
    dt: f32,
    decay: f32,
}

impl SpringStep {
    #[inline]
    pub fn over(dt: f32) -> Self {
        Self {
            dt,
            decay: trig::exp(-STIFFNESS * dt),
        }
    }
}

impl Spring {
    /// The move of a member that is `gap` from a point, as that point makes the move `point`.
    #[inline(always)]
    pub fn follow(&mut self, gap: Vec2, point: Movement, step: SpringStep) -> Movement {
        let SpringStep { dt, decay } = step;
        let drive = self.velocity + gap * STIFFNESS;
        self.velocity = (self.velocity - drive * (STIFFNESS * dt)) * decay;
        Movement {
            velocity: point.velocity + self.velocity,
            displacement: point.displacement + (gap + drive * dt) * decay - gap,
        }
    }
}
