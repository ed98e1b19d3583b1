//! Angles that wrap.

use std::f32::consts::{PI, TAU};
use std::ops::Add;

use glam::Vec2;

use super::trig;
use super::words::words;

/// The turn from `from` to `to` by the short way, from -π to π.
pub fn shortest_turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// `from`, turned towards `to` by the short way and by at most `max_turn`.
pub fn turn_towards(from: f32, to: f32, max_turn: f32) -> f32 {
    from + shortest_turn(from, to).clamp(-max_turn, max_turn)
}

/// The unit vector `from`, turned towards the unit vector `to` by at most the angle of `limit`.
#[inline(always)]
pub fn turn_direction(from: Vec2, to: Vec2, limit: Vec2) -> Vec2 {
    if from.dot(to) >= limit.x {
        to
    } else {
        from.rotate(Vec2::new(limit.x, limit.y.copysign(from.perp_dot(to))))
    }
}

words! {
    /// An angle that keeps turning. It is summed rather than worked out from the time, so its rate
    /// can change without a jump, and as a 64-bit fraction of a turn, so it wraps without drift.
    pub struct Turning {
        high: u32,
        low: u32,
    }
}

impl Turning {
    const RADIANS_A_UNIT: f32 = TAU / (1_u64 << 32) as f32;

    /// An angle in radians.
    #[inline(always)]
    pub fn new(angle: f32) -> Self {
        Self::over(angle, 1.0)
    }

    /// What `rate` rad/s comes to in `dt` seconds.
    #[inline(always)]
    pub fn over(rate: f32, dt: f64) -> Self {
        let turns = f64::from(rate) * dt * (1.0 / std::f64::consts::TAU);
        let fraction = (((turns - turns as i64 as f64) * (1_u64 << 63) as f64) as i64) << 1;
        Self {
            high: (fraction >> 32) as u32,
            low: fraction as u32,
        }
    }

    /// Turns at `rate` rad/s for `dt` seconds.
    #[inline]
    pub fn advance(&mut self, rate: f32, dt: f64) {
        *self = *self + Self::over(rate, dt);
    }

    /// The angle, from -π to π.
    #[inline(always)]
    pub fn radians(self) -> f32 {
        self.high as i32 as f32 * Self::RADIANS_A_UNIT
    }

    /// The unit vector at this angle.
    #[inline(always)]
    pub fn direction(self) -> Vec2 {
        let quarters = self.high.wrapping_add(1 << 29) >> 30;
        let rest = self.high.wrapping_sub(quarters << 30) as i32;
        trig::past_quarter_turns(quarters, rest as f32 * Self::RADIANS_A_UNIT)
    }
}

impl Add for Turning {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let low = self.low.wrapping_add(other.low);
        let carry = u32::from(low < other.low);
        Self {
            high: self.high.wrapping_add(other.high).wrapping_add(carry),
            low,
        }
    }
}
