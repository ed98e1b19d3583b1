//! A missile: constant speed, and a limit on turning.

use std::f32::consts::PI;

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Movement, Role};
use super::pass::Pass;
use super::tile::specialised;
use crate::math::angle::turn_direction;
use crate::math::plane::{direction_and_length, direction_or};
use crate::math::trig;

/// The speed of a missile that has none of its own and was launched at rest, px/s.
const STANDING_START: f32 = 200.0;

/// Turns towards the target. If the target is inside its turning circle, where turning would only
/// orbit it, it flies straight until there is room. It arrives as it passes through the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homing {
    /// Rad/s.
    pub turn_rate: f32,
    /// Px/s. Zero keeps the speed that it was launched with.
    pub speed: f32,
    /// Aims where the target will be.
    pub lead: bool,
}

impl Default for Homing {
    fn default() -> Self {
        Self {
            turn_rate: 3.0,
            speed: 0.0,
            lead: false,
        }
    }
}

impl Homing {
    /// The speed to fly at, for one that has the speed `current`.
    #[inline(always)]
    fn cruising_speed(self, current: f32) -> f32 {
        let launched = if current > 0.0 {
            current
        } else {
            STANDING_START
        };
        if self.speed > 0.0 {
            self.speed
        } else {
            launched
        }
    }

    #[inline(always)]
    fn wish(self, member: &Member, dt: f32) -> (DesiredVelocity, bool) {
        let (heading, current) = direction_and_length(member.velocity);
        let speed = self.cruising_speed(current);
        // The velocity reached by the end of the step should point at the target from midway.
        let midway = member.position + member.velocity * (0.5 * dt);
        let aim = member.target_or_none().aim(midway, self.lead, speed);
        let has_target = member.target.is_some();
        let (direction, distance) =
            direction_and_length(if has_target { aim } else { member.heading });
        // A chord of the turning circle, squared, is 2·radius·across. It is the circle from where
        // the missile is now, and the margin keeps it in a turn that only just makes it.
        let offset = aim + heading * (speed * (0.5 * dt));
        let across = heading.perp_dot(aim).abs() - speed * (0.25 * dt);
        let is_inside = offset.length_squared() * self.turn_rate < 2.0 * speed * across;
        let otherwise = if has_target { heading } else { Vec2::X };
        let goal = if is_inside | (distance == 0.0) {
            otherwise
        } else {
            direction
        };
        let desire = DesiredVelocity::new(goal * speed).only_if(has_target | (self.speed > 0.0));
        (desire, has_target & (distance <= speed * dt))
    }
}

impl Behaviour for Homing {
    fn roles(&self) -> &'static [Role] {
        &[Role::Steers]
    }

    #[inline]
    fn desire<const N: usize>(&self, pass: &mut Pass<N>) {
        let (homing, dt) = (*self, pass.slice.dt);
        specialised!(LEAD = self.lead => {
            pass.desire(#[inline(always)] move |member, (): &mut ()| Self { lead: LEAD, ..homing }.wish(member, dt))
        });
    }

    #[inline]
    fn approach<const N: usize>(&self, pass: &mut Pass<N>) {
        let (homing, dt) = (*self, pass.slice.dt);
        let limit = trig::direction((self.turn_rate * dt).min(PI));
        pass.approach(
            #[inline(always)]
            move |velocity, wanted| {
                let (heading, current) = direction_and_length(velocity);
                let goal = direction_or(wanted, heading);
                // One at rest has no heading to turn from.
                let from = if current > 0.0 { heading } else { goal };
                let turned = turn_direction(from, goal, limit);
                let speed = homing.cruising_speed(current);
                Movement {
                    velocity: turned * speed,
                    displacement: (from + turned) * (speed * (0.5 * dt)),
                }
            },
        );
    }
}
