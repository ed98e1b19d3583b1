//! Getting round obstacles.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Role};
use super::pass::Pass;
use crate::math::angle::shortest_turn;
use crate::math::trig;
use crate::math::words::{Words, words};

/// The angle between probes.
const FAN_STEP: f32 = PI / 12.0;
const FAN_STEPS: u32 = 24;
/// Halvings of that angle, to keep the heading from jittering.
const REFINEMENTS: u32 = 3;

/// The solid things that [`Avoid`] steers round, without the member itself or its target.
pub trait Obstacles {
    /// Whether a circle would meet anything on `mask` in moving by `displacement`. A shape that it
    /// starts in blocks only travel that goes deeper.
    fn blocks(&self, from: Vec2, displacement: Vec2, radius: f32, mask: u32) -> bool;
}

/// An empty world.
pub struct NoObstacles;

impl Obstacles for NoObstacles {
    fn blocks(&self, _from: Vec2, _travel: Vec2, _radius: f32, _mask: u32) -> bool {
        false
    }
}

/// Turns aside from what lies ahead, and follows its outline until the way is clear again. That
/// gets round walls and out of pockets; it does not look for the shortest route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avoid {
    /// The clearance to keep from the member's centre, px.
    pub radius: f32,
    /// How far ahead to look, px.
    pub look_ahead: f32,
    /// The physics layers to avoid.
    pub mask: u32,
}

impl Default for Avoid {
    fn default() -> Self {
        Self {
            radius: 16.0,
            look_ahead: 80.0,
            mask: 1,
        }
    }
}

words! {
    struct Detour {
        /// The heading that was wanted on the last step.
        wanted: f32,
        /// The turn from that to the heading taken. Its sign is the side; zero is no detour.
        turn: f32,
        /// How far off the target was when the last detour began.
        start_distance: f32,
        /// The side of that detour if it wound past a half turn, or else zero.
        retreated: f32,
    }
}

/// From `turn`, the least turn to the same side that is clear without crossing a blocked one.
fn hug(mut turn: f32, blocked: impl Fn(f32) -> bool) -> Option<f32> {
    let step = FAN_STEP.copysign(turn);
    if blocked(turn) {
        let mut wider = (1..FAN_STEPS).map(|index| turn + step * index as f32);
        turn = wider.find(|&turn| !blocked(turn))?;
    } else {
        while turn.abs() > FAN_STEP && !blocked(turn - step) {
            turn -= step;
        }
        if turn.abs() <= FAN_STEP && !blocked(0.0) {
            return Some(0.0);
        }
    }
    let mut gap = turn.clamp(-FAN_STEP, FAN_STEP);
    for _ in 0..REFINEMENTS {
        gap *= 0.5;
        if !blocked(turn - gap) {
            turn -= gap;
        }
    }
    Some(turn)
}

impl Behaviour for Avoid {
    fn roles(&self) -> &'static [Role] {
        &[Role::Deflects]
    }

    fn words(&self) -> usize {
        Detour::COUNT
    }
}

impl Avoid {
    /// Changes each member's wanted velocity, if that leads into something.
    pub(super) fn deflect_each<const N: usize>(
        &self,
        pass: &mut Pass<N>,
        obstacles: &dyn Obstacles,
    ) {
        pass.one_by_one(|tile, lane, detour| {
            let wanted = tile.desire.get(lane).velocity;
            if let Some(deflected) = self.deflect(&tile.member(lane), wanted, detour, obstacles) {
                tile.desire.set(lane, DesiredVelocity::new(deflected));
            }
        });
    }

    fn deflect(
        &self,
        member: &Member,
        wanted: Vec2,
        detour: &mut Detour,
        obstacles: &dyn Obstacles,
    ) -> Option<Vec2> {
        let direction = wanted.try_normalize()?;
        // A wall behind the target is not in the way.
        let to_target = member
            .target
            .map(|target| target.position - member.position)
            .filter(|offset| offset.dot(direction) > 0.0);
        let reach = to_target.map_or(self.look_ahead, |offset| {
            (offset.length() - self.radius).min(self.look_ahead)
        });
        if reach <= 0.0 {
            detour.turn = 0.0;
            return None;
        }
        // A crowd's jostling can wind a detour up until it leads away along a wall, for ever. The
        // line of sight is thin, because the target may itself stand against that wall.
        let is_in_sight = |offset: Vec2| {
            let way = offset - offset.clamp_length_max(self.radius);
            !obstacles.blocks(member.position, way, 0.25 * self.radius, self.mask)
        };
        if detour.turn.abs() > FRAC_PI_2 && to_target.is_some_and(is_in_sight) {
            detour.turn = 0.0;
        }
        let blocked = |turn: f32| {
            let probe = trig::direction(turn).rotate(direction) * reach;
            obstacles.blocks(member.position, probe, self.radius, self.mask)
        };
        if detour.turn == 0.0 && !blocked(0.0) {
            return None;
        }
        let heading = trig::angle_of(direction);
        let kept = detour.turn - shortest_turn(detour.wanted, heading);
        let start = if kept * detour.turn > 0.0 && kept.abs() < TAU {
            Some(kept)
        } else if detour.turn != 0.0 && !blocked(0.0) {
            Some(0.0)
        } else {
            let distance = to_target.map_or(0.0, Vec2::length);
            let fan = (1..=FAN_STEPS / 2).map(|index| index as f32 * FAN_STEP);
            // Back at a wall and no nearer, it has lapped a room. The same side would do so again.
            let has_lapped = detour.retreated != 0.0
                && to_target.is_some()
                && distance > detour.start_distance - self.look_ahead;
            let side = -detour.retreated;
            let other_way = fan.clone().filter(|_| has_lapped).map(|turn| turn * side);
            (detour.start_distance, detour.retreated) = (distance, 0.0);
            // Otherwise right is tried first, so two that meet head-on pass each other.
            other_way
                .chain(fan.flat_map(|turn| [turn, -turn]))
                .find(|&turn| !blocked(turn))
        };
        let turn = start.and_then(|turn| hug(turn, blocked));
        (detour.wanted, detour.turn) = (heading, turn.unwrap_or(0.0));
        if detour.turn.abs() > PI {
            detour.retreated = detour.turn.signum();
        }
        match turn {
            None => Some(Vec2::ZERO),
            Some(0.0) => None,
            Some(turn) => Some(trig::direction(turn).rotate(wanted)),
        }
    }
}
