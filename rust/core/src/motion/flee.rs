//! Running from a target.

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Movement};
use crate::math::random::unit_vector;

/// Runs straight away from the target. Beyond `safe_distance` it has arrived: it comes to rest, or
/// in a stack leaves the steering to the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flee {
    /// Px/s.
    pub speed: f32,
    /// Px/s².
    pub max_acceleration: f32,
    /// Px. Zero is never safe.
    pub safe_distance: f32,
    /// Runs from where the target will be.
    pub lead: bool,
}

impl Default for Flee {
    fn default() -> Self {
        Self {
            speed: 200.0,
            max_acceleration: 1000.0,
            safe_distance: 0.0,
            lead: false,
        }
    }
}

impl Behaviour for Flee {
    #[inline]
    fn desire(&self, member: &Member, _state: &mut [u64], _dt: f64) -> Option<DesiredVelocity> {
        let target = member.target?;
        let mut away = member.position - target.position;
        let distance = away.length();
        if self.safe_distance > 0.0 && distance >= self.safe_distance {
            return Some(DesiredVelocity {
                strength: 1e-4,
                arrived: true,
                ..DesiredVelocity::new(Vec2::ZERO)
            });
        }
        if self.lead {
            // Looks less far ahead than the gap, or it would run at a target that is heading for it.
            let ahead = target.velocity * (distance / self.speed.max(1.0));
            away -= ahead.clamp_length_max(0.7 * distance);
        }
        let heading = away
            .try_normalize()
            .unwrap_or_else(|| unit_vector(member.seed));
        Some(DesiredVelocity::new(heading * self.speed))
    }

    #[inline]
    fn approach(&self, velocity: Vec2, wanted: Vec2, dt: f32) -> Movement {
        Movement::accelerating(velocity, wanted, self.max_acceleration, dt)
    }
}
