//! Roaming at random.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Role};
use super::pass::Pass;
use crate::math::plane::{at_least, at_most};
use crate::math::random::{combine, signed};
use crate::math::sum::Sum;
use crate::math::trig;
use crate::math::words::{Words, words};

/// Makes one smooth random turn after another. The heading is a function of time, of the seeds and
/// of where the member started, so it is the same at any tick rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wander {
    /// Px/s.
    pub speed: f32,
    /// The fastest that it turns, rad/s.
    pub turn_rate: f32,
    /// Seconds that each turn takes, above zero.
    pub turn_time: f32,
    /// Picks the turns.
    pub seed: u32,
}

impl Default for Wander {
    fn default() -> Self {
        Self {
            speed: 100.0,
            turn_rate: PI,
            turn_time: 1.0,
            seed: 0,
        }
    }
}

words! {
    struct WanderState {
        /// Through the current turn, from 0 to 1.
        progress: Sum,
        /// At the start of the current turn.
        heading: f32,
        /// Picks the current turn. Zero until the first step.
        key: u32,
        /// The current turn's share of the widest, from -1 to 1.
        turn: f32,
    }
}

impl Wander {
    /// Radians.
    #[inline]
    fn widest_turn(&self) -> f32 {
        // An eased turn peaks at 1.5 times its mean rate.
        (self.turn_rate * self.turn_time / 1.5).min(1e5)
    }

    /// Starts the turn that a member will be in after `ahead` more turns.
    #[cold]
    fn start_turn(&self, member: &Member, wander: &mut WanderState, ahead: f32) {
        if wander.key == 0 {
            // Coarse, so that the tick rate's effect on an earlier motion seldom changes the key.
            let place = (member.position / 8.0).round().as_ivec2().as_uvec2();
            wander.key = [member.seed, place.x, place.y]
                .into_iter()
                .fold(self.seed, combine)
                | 1;
            wander.heading = if member.velocity == Vec2::ZERO {
                signed(!wander.key) * PI
            } else {
                trig::angle_of(member.velocity)
            };
        }
        let finished = (wander.progress.high + ahead).floor();
        if finished >= 1.0 {
            wander.progress += Sum::exactly(-finished);
            wander.heading = (wander.heading + signed(wander.key) * self.widest_turn()) % TAU;
            wander.key = combine(wander.key, self.seed) | 1;
        }
        wander.turn = signed(wander.key);
    }
}

impl Behaviour for Wander {
    fn roles(&self) -> &'static [Role] {
        &[Role::Steers]
    }

    fn words(&self) -> usize {
        WanderState::COUNT
    }

    #[inline]
    fn desire<const N: usize>(&self, pass: &mut Pass<N>) {
        let gain = Sum::new(pass.slice.seconds / f64::from(self.turn_time));
        let (half, widest, speed) = (0.5 * gain.high, self.widest_turn(), self.speed);
        pass.prepare(
            move |wander: &WanderState| (wander.key == 0) | (wander.progress.high + half >= 1.0),
            |member, wander| self.start_turn(member, wander, half),
        );
        pass.desire(
            #[inline(always)]
            move |_, wander: &mut WanderState| {
                let t = at_most(at_least(wander.progress.high + half, 0.0), 1.0);
                wander.progress += gain;
                let midway = wander.heading + wander.turn * widest * t * t * (3.0 - 2.0 * t);
                (
                    DesiredVelocity::new(trig::coarse_direction(midway) * speed),
                    false,
                )
            },
        );
    }
}
