//! Walking straight at a target.

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Movement, Role};
use super::pass::Pass;
use super::tile::specialised;
use crate::math::plane::{direction_and_length, direction_or, length};

/// Slack for rounding in a position, px.
const REACH: f32 = 1e-3;
/// An arrival nearer than this, in seconds, is not worth cutting a tick for.
const SHORTEST_WAIT: f32 = 1e-4;

/// Goes straight at the target at a constant speed, lands exactly, and stays. Without a target it
/// carries on as it was going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chase {
    /// Px/s.
    pub speed: f32,
    /// How far short of the target it stops, px.
    pub stop_distance: f32,
    /// Aims where the target will be.
    pub lead: bool,
}

impl Default for Chase {
    fn default() -> Self {
        Self {
            speed: 100.0,
            stop_distance: 0.0,
            lead: false,
        }
    }
}

impl Chase {
    #[inline(always)]
    fn wish(self, member: &Member, dt: f32) -> (DesiredVelocity, bool) {
        let target = member.target_or_none();
        let offset = target.position - member.position;
        let (mut heading, distance) = direction_and_length(offset);
        let gap = distance - self.stop_distance;
        let lands = gap <= self.speed * dt + REACH;
        let is_near_enough = (gap <= REACH) & (self.stop_distance > 0.0);
        let rest = if is_near_enough {
            Vec2::ZERO
        } else {
            offset - heading * self.stop_distance
        };
        if self.lead && !lands {
            heading = direction_or(
                target.aim(member.position + target.shift, true, self.speed),
                heading,
            );
        }
        let desire = DesiredVelocity {
            is_exact: lands,
            exact: Movement {
                velocity: Vec2::ZERO,
                displacement: rest,
            },
            ..DesiredVelocity::new(heading * if gap > REACH { self.speed } else { 0.0 })
        };
        (desire.only_if(member.target.is_some()), lands)
    }
}

impl Behaviour for Chase {
    fn roles(&self) -> &'static [Role] {
        &[Role::Ends, Role::Steers]
    }

    #[inline]
    fn time_left<const N: usize>(&self, pass: &mut Pass<N>) {
        let chase = *self;
        pass.time_left(
            #[inline(always)]
            move |member, (): &()| {
                let gap = length(member.target_or_none().position - member.position)
                    - chase.stop_distance;
                let time = gap / chase.speed;
                if time > SHORTEST_WAIT {
                    time
                } else {
                    f32::INFINITY
                }
            },
        );
    }

    #[inline]
    fn desire<const N: usize>(&self, pass: &mut Pass<N>) {
        let (chase, dt) = (*self, pass.slice.dt);
        specialised!(LEAD = self.lead => {
            pass.desire(#[inline(always)] move |member, (): &mut ()| Self { lead: LEAD, ..chase }.wish(member, dt))
        });
    }
}
