//! Turning to a new heading.

use glam::Vec2;

use super::behaviour::{Behaviour, Role};
use super::pass::Pass;
use super::schedule::SLACK;
use super::tile::specialised;
use crate::math::plane::{direction_or, length};
use crate::math::sum::Sum;
use crate::math::trig;
use crate::math::words::Words;

/// What an angle is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AimMode {
    /// The way to the target; or the heading, if there is no target.
    #[default]
    Target,
    /// The right.
    Absolute,
    /// The heading.
    Relative,
}

impl AimMode {
    /// The unit vector that is `offset` from what this mode measures from. `heading` and `offset`
    /// are of length 1, and `to_target` is NaN with no target.
    #[inline(always)]
    pub(super) fn direction(self, offset: Vec2, heading: Vec2, to_target: Vec2) -> Vec2 {
        offset.rotate(match self {
            Self::Target => direction_or(to_target, heading),
            Self::Absolute => Vec2::X,
            Self::Relative => heading,
        })
    }
}

/// Turns the heading evenly over the motion's duration, or with none at once, and then ends. It
/// keeps the speed, and turns a member at rest too. With no target to aim at it does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aim {
    /// What `angle` is measured from.
    pub mode: AimMode,
    /// Radians; positive is clockwise on screen.
    pub angle: f32,
}

impl Behaviour for Aim {
    fn roles(&self) -> &'static [Role] {
        &[Role::Aims]
    }

    fn words(&self) -> usize {
        Sum::COUNT
    }

    #[inline]
    fn push<const N: usize>(&self, pass: &mut Pass<N>) {
        let (dt, seconds) = (pass.slice.dt, Sum::new(pass.slice.seconds));
        let duration = Sum::exactly(pass.duration);
        // A relative turn may go more than half way round, so it is dealt out rather than aimed for.
        let is_dealt = self.mode == AimMode::Relative;
        let is_gradual = pass.duration > SLACK;
        let offset = trig::direction(
            self.angle
                * if is_dealt && is_gradual {
                    (dt / pass.duration).min(1.0)
                } else {
                    1.0
                },
        );
        specialised!(CLOSES_IN = is_gradual && !is_dealt => specialised!(AT_TARGET = self.mode == AimMode::Target => {
            pass.each(#[inline(always)] move |tile, lane, runs, elapsed: &mut Sum| {
                let (member, mut movement) = (tile.member(lane), tile.movement.get(lane));
                let heading = direction_or(tile.course(lane), Vec2::X);
                let to_target = member.target_or_none().position - (member.position + movement.displacement);
                let mode = match (AT_TARGET, is_dealt) {
                    (true, _) => AimMode::Target,
                    (false, true) => AimMode::Relative,
                    (false, false) => AimMode::Absolute,
                };
                let mut goal = mode.direction(offset, heading, to_target);
                let left = elapsed.short_of(duration);
                *elapsed += seconds;
                if CLOSES_IN && left > dt + SLACK {
                    let turn = trig::angle_of(Vec2::new(heading.dot(goal), heading.perp_dot(goal)));
                    goal = heading.rotate(trig::coarse_direction(turn * (dt / left)));
                }
                movement.end_at(goal * length(movement.velocity), dt);
                let turns = runs.and(!AT_TARGET | member.target.is_some());
                tile.movement.set_if(turns, lane, movement);
                tile.heading.set_if(turns, lane, goal);
            })
        }));
    }
}
