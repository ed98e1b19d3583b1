//! Roaming at random.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, view_mut, words_of};
use crate::math::random::{combine, signed};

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

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WanderState {
    /// Through the current turn, from 0 to 1.
    progress: f64,
    /// At the start of the current turn.
    heading: f32,
    /// Picks the current turn. Zero until the first step.
    key: u32,
}

impl Wander {
    #[inline]
    fn turn(&self, key: u32) -> f32 {
        // An eased turn peaks at 1.5 times its mean rate.
        signed(key) * self.turn_rate * self.turn_time / 1.5
    }

    #[inline]
    fn advance(&self, wander: &mut WanderState, dt: f64) {
        wander.progress += dt / f64::from(self.turn_time);
        if wander.progress >= 1.0 {
            wander.progress = wander.progress.fract();
            wander.heading = (wander.heading + self.turn(wander.key)) % TAU;
            wander.key = combine(wander.key, self.seed) | 1;
        }
    }
}

impl Behaviour for Wander {
    fn words(&self) -> usize {
        words_of::<WanderState>()
    }

    #[inline]
    fn desire(&self, member: &Member, state: &mut [u64], dt: f64) -> Option<DesiredVelocity> {
        let wander: &mut WanderState = view_mut(state);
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
                member.velocity.to_angle()
            };
        }
        self.advance(wander, 0.5 * dt);
        let t = wander.progress as f32;
        let midway = wander.heading + self.turn(wander.key) * t * t * (3.0 - 2.0 * t);
        self.advance(wander, 0.5 * dt);
        Some(DesiredVelocity::new(Vec2::from_angle(midway) * self.speed))
    }
}
