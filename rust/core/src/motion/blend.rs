//! Smoothing a change from one way of moving to another.

use glam::Vec2;

use super::Offset;
use crate::math::plane::at_least;
use crate::math::words::words;

words! {
    /// A cubic that starts with the position and velocity that the new way lacks, and ends at nothing.
    pub(crate) struct Blend {
        time_left: f32,
        duration: f32,
        position: Vec2,
        velocity: Vec2,
    }
}

impl Blend {
    pub fn new(position: Vec2, velocity: Vec2, duration: f32) -> Self {
        Self {
            position,
            velocity,
            duration,
            time_left: if position == Vec2::ZERO && velocity == Vec2::ZERO {
                0.0
            } else {
                duration
            },
        }
    }

    #[inline(always)]
    pub(super) fn is_under_way(&self) -> bool {
        self.time_left > 0.0
    }

    #[inline(always)]
    pub fn advance(&mut self, dt: f32) -> Offset {
        self.time_left = at_least(self.time_left - dt, 0.0);
        if self.time_left < 1e-6 {
            return Offset::default();
        }
        let left = self.time_left / self.duration;
        let slope = 2.0 * self.position + self.velocity * self.duration;
        let line = self.position + slope * (1.0 - left);
        Offset {
            position: line * (left * left),
            velocity: (slope * left - 2.0 * line) * (left / self.duration),
        }
    }
}
