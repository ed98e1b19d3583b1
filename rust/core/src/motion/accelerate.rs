//! Gravity, drag, thrust and a steady turn.

use glam::Vec2;

use super::behaviour::{Behaviour, Movement};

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
    fn gravity(&self) -> Vec2 {
        self.gravity
    }

    #[inline]
    fn push(&self, movement: &mut Movement, heading: Vec2, weight: f32, dt: f32) {
        let (before, h) = (movement.velocity, dt * weight);
        // Half the gravity goes on each side of the rest, which makes the step second-order.
        let fall = self.gravity * (0.5 * h);
        let mut velocity = before + fall;
        if self.thrust != 0.0 {
            let (mut direction, speed) = velocity.normalize_and_length();
            if speed == 0.0 {
                direction = heading.normalize_or(Vec2::X);
            }
            velocity = direction * (speed + self.thrust * h).max(0.0);
        }
        let spin = Vec2::from_angle(self.turn * h) * (-self.drag * h).exp();
        velocity = spin.rotate(velocity) + fall;
        if self.max_speed > 0.0 {
            velocity = velocity.clamp_length_max(self.max_speed);
        }
        movement.velocity = velocity;
        movement.displacement += (velocity - before) * (0.5 * dt);
    }
}
