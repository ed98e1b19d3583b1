//! Speeding up, and braking to a stop on the target.

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Movement, Role, approach_gradually};
use super::pass::Pass;
use crate::math::plane::{at_least, at_most, direction_and_length, limited};

/// The share of the acceleration that braking plans on. The rest corrects sideways drift.
const BRAKING_SHARE: f32 = 0.9;
/// Px. A greater gap would overflow the braking speed.
const FURTHEST: f32 = 1e15;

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

impl Arrive {
    #[inline(always)]
    fn wish(self, member: &Member, dt: f32) -> (DesiredVelocity, bool) {
        let target = member.target_or_none();
        // With `lead` all is worked out in the target's frame.
        let (drift, shift) = if self.lead {
            (target.velocity, target.shift)
        } else {
            (Vec2::ZERO, Vec2::ZERO)
        };
        let offset = target.position - shift - member.position;
        let velocity = member.velocity - drift;
        let (heading, distance) = direction_and_length(offset);
        let gap = at_most(at_least(distance - self.stop_distance, 0.0), FURTHEST);
        let change = self.max_acceleration * dt;
        let can_keep_up = drift.length_squared() <= self.max_speed * self.max_speed;
        let lands =
            (gap <= change * dt) & (velocity.length_squared() <= change * change) & can_keep_up;
        let rest = if gap > 0.0 {
            offset - heading * self.stop_distance
        } else {
            Vec2::ZERO
        };

        // The speed from which it can still stop in the gap that is left after this step.
        let braking = self.max_acceleration * BRAKING_SHARE;
        let half = 0.5 * braking * dt;
        let room = 2.0 * gap - velocity.dot(heading) * dt;
        let speed = (half * half + braking * at_least(room, 0.0)).sqrt() - half;
        let desire = DesiredVelocity {
            is_exact: lands,
            exact: Movement {
                velocity: drift,
                displacement: rest + shift,
            },
            ..DesiredVelocity::new(if lands {
                drift
            } else {
                limited(heading * speed + drift, self.max_speed)
            })
        };
        (
            desire.only_if(member.target.is_some()),
            lands & member.target.is_some(),
        )
    }
}

impl Behaviour for Arrive {
    fn roles(&self) -> &'static [Role] {
        &[Role::Steers]
    }

    #[inline]
    fn desire<const N: usize>(&self, pass: &mut Pass<N>) {
        let (arrive, dt) = (*self, pass.slice.dt);
        pass.desire(
            #[inline(always)]
            move |member, (): &mut ()| arrive.wish(member, dt),
        );
    }

    #[inline]
    fn approach<const N: usize>(&self, pass: &mut Pass<N>) {
        approach_gradually(pass, self.max_acceleration);
    }
}
