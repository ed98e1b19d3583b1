//! Angles that wrap.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

/// The turn from `from` to `to` by the short way, from -π to π.
pub fn shortest_turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// `from`, turned towards `to` by the short way and by at most `max_turn`.
pub fn turn_towards(from: f32, to: f32, max_turn: f32) -> f32 {
    from + shortest_turn(from, to).clamp(-max_turn, max_turn)
}

/// The unit vector `from`, turned towards the unit vector `to` by at most the angle of `limit`.
#[inline]
pub fn turn_direction(from: Vec2, to: Vec2, limit: Vec2) -> Vec2 {
    if from.dot(to) >= limit.x {
        to
    } else {
        from.rotate(Vec2::new(limit.x, limit.y.copysign(from.perp_dot(to))))
    }
}

/// An angle that keeps turning. It is summed rather than worked out from the time, so its rate can
/// change without a jump, and in `f64`, so it does not drift in an hour's play.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Turning(f64);

impl Turning {
    /// Turns at `rate` rad/s for `dt` seconds.
    #[inline]
    pub fn advance(&mut self, rate: f32, dt: f64) {
        use std::f64::consts::TAU;
        self.0 += f64::from(rate) * dt;
        if self.0.abs() > TAU {
            self.0 %= TAU;
        }
    }

    /// The angle, within one turn of zero.
    #[inline]
    pub fn radians(self) -> f32 {
        self.0 as f32
    }
}
