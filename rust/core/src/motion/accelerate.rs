//! Gravity, drag, thrust and a steady turn.

use glam::Vec2;

use super::behaviour::{Behaviour, Role};
use super::pass::Pass;
use super::tile::specialised;
use crate::math::plane::{at_least, direction_and_length, limited};
use crate::math::trig;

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
    fn roles(&self) -> &'static [Role] {
        &[Role::Pushes]
    }

    #[inline]
    fn push<const N: usize>(&self, pass: &mut Pass<N>) {
        let Self {
            thrust, max_speed, ..
        } = *self;
        let (dt, h) = (pass.slice.dt, pass.slice.dt * pass.weight);
        // Half the gravity goes on each side of the rest, which makes the step second-order.
        let fall = self.gravity * (0.5 * h);
        let kept = if self.drag == 0.0 {
            1.0
        } else {
            trig::exp(-self.drag * h)
        };
        let spin = if self.turn == 0.0 {
            Vec2::X
        } else {
            trig::direction(self.turn * h)
        } * kept;
        specialised!(NEEDS_SPEED = thrust != 0.0 || max_speed > 0.0 => {
            pass.push(#[inline(always)] move |member, movement, (): &mut ()| {
                let mut velocity = movement.velocity + fall;
                if NEEDS_SPEED && thrust != 0.0 {
                    let is_moving = velocity.length_squared() > 0.0;
                    let (direction, length) = direction_and_length(if is_moving { velocity } else { member.heading });
                    let speed = if is_moving { length } else { 0.0 };
                    velocity = if length > 0.0 { direction } else { Vec2::X } * at_least(speed + thrust * h, 0.0);
                }
                velocity = spin.rotate(velocity) + fall;
                if NEEDS_SPEED && max_speed > 0.0 {
                    velocity = limited(velocity, max_speed);
                }
                movement.end_at(velocity, dt);
            })
        });
    }
}
