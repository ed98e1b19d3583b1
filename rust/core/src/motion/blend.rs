//! Smoothing a change from one way of moving to another.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Offset;

/// A cubic that starts with the position and velocity that the new way lacks, and ends at nothing.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Blend {
    position: Vec2,
    velocity: Vec2,
    duration: f32,
    time_left: f32,
}

impl Blend {
    pub fn new(position: Vec2, velocity: Vec2, duration: f32) -> Self {
        Self {
            position,
            velocity,
            duration,
            time_left: duration,
        }
    }

    pub fn advance(&mut self, dt: f32) -> Offset {
        self.time_left = (self.time_left - dt).max(0.0);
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
