//! Speeding up, and braking to a stop on the target.

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Movement};

/// The share of the acceleration that braking plans on. The rest corrects sideways drift.
const BRAKING_SHARE: f32 = 0.9;

/// Reaches the target as fast as its limits allow, and stops on it. Without a target it carries on
/// as it was going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrive {
    /// Px/s.
    pub max_speed: f32,
    /// Px/s².
    pub max_acceleration: f32,
    /// How far short of the target it stops, px.
    pub stop_distance: f32,
    /// Matches the target's velocity too, so that it catches a moving one instead of trailing it.
    pub lead: bool,
}

impl Default for Arrive {
    fn default() -> Self {
        Self {
            max_speed: 300.0,
            max_acceleration: 600.0,
            stop_distance: 0.0,
            lead: false,
        }
    }
}

impl Behaviour for Arrive {
    #[inline(always)]
    fn desire(&self, member: &Member, _state: &mut [u64], dt: f64) -> Option<DesiredVelocity> {
        let (target, dt) = (member.target?, dt as f32);
        // With `lead` all is worked out in the target's frame.
        let (drift, shift) = if self.lead {
            (target.velocity, target.shift)
        } else {
            (Vec2::ZERO, Vec2::ZERO)
        };
        let offset = target.position - shift - member.position;
        let velocity = member.velocity - drift;
        let (heading, distance) = offset.normalize_and_length();
        let gap = (distance - self.stop_distance).max(0.0);
        let change = self.max_acceleration * dt;
        let can_keep_up = drift.length_squared() <= self.max_speed * self.max_speed;
        if gap <= change * dt && velocity.length_squared() <= change * change && can_keep_up {
            let displacement = if gap > 0.0 {
                offset - heading * self.stop_distance
            } else {
                Vec2::ZERO
            };
            let movement = Movement {
                velocity: drift,
                displacement: displacement + shift,
            };
            return Some(DesiredVelocity {
                arrived: true,
                ..DesiredVelocity::exactly(movement)
            });
        }
        // The speed from which it can still stop in the gap that is left after this step.
        let braking = self.max_acceleration * BRAKING_SHARE;
        let half = 0.5 * braking * dt;
        let room = 2.0 * gap - velocity.dot(heading) * dt;
        let speed = (half * half + braking * room.max(0.0)).sqrt() - half;
        Some(DesiredVelocity::new(
            (heading * speed + drift).clamp_length_max(self.max_speed),
        ))
    }

    #[inline(always)]
    fn approach(&self, velocity: Vec2, wanted: Vec2, dt: f32) -> Movement {
        Movement::accelerating(velocity, wanted, self.max_acceleration, dt)
    }
}
