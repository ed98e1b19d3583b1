//! Gravity, drag, thrust and a steady turn.

use glam::Vec2;

use super::behaviour::{Behaviour, Glide};

/// Forces on the velocity. All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Accelerate {
    /// Px/s².
    pub gravity: Vec2,
    /// Per second: the speed falls by a factor e in `1 / drag` seconds.
    pub drag: f32,
    /// Along the heading, px/s². A negative thrust brakes to a stop.
    pub thrust: f32,
    /// Rad/s; positive is clockwise on screen.
    pub turn: f32,
    /// Px/s. Zero is no limit.
    pub max_speed: f32,
}

impl Behaviour for Accelerate {
    #[inline]
    fn push(&self, glide: &mut Glide, weight: f32, dt: f32) {
        let (before, h) = (glide.velocity, dt * weight);
        // Half the gravity goes on each side of the rest, which makes the step second-order.
        let fall = self.gravity * (0.5 * h);
        let mut velocity = before + fall;
        if self.thrust != 0.0 {
            let (heading, speed) = velocity.normalize_and_length();
            velocity = heading * (speed + self.thrust * h).max(0.0);
        }
        let spin = Vec2::from_angle(self.turn * h) * (-self.drag * h).exp();
        velocity = spin.rotate(velocity) + fall;
        if self.max_speed > 0.0 {
            velocity = velocity.clamp_length_max(self.max_speed);
        }
        glide.velocity = velocity;
        glide.travel += (velocity - before) * (0.5 * dt);
    }
}
