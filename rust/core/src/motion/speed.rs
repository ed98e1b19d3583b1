//! Changing speed along the heading.

use std::sync::Arc;

use glam::Vec2;

use super::behaviour::{Behaviour, Movement, Role};
use super::pass::Pass;
use super::schedule::SLACK;
use super::tile::specialised;
use crate::math::plane::{direction_or, length};
use crate::math::sum::Sum;
use crate::math::words::{Words, words};

/// Factors of a speed, evenly spaced in time. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct SpeedCurve {
    factors: Arc<[f32]>,
    /// How long it takes if its motion has no duration.
    pub(super) seconds: f32,
}

impl SpeedCurve {
    const STRETCHES: u16 = 256;

    /// From the factor at each share of the time, from 0 to 1. A factor is held to 0 to 1,000.
    pub fn new(seconds: f32, factor_at: impl Fn(f32) -> f32) -> Self {
        let shares =
            (0..=Self::STRETCHES).map(|point| f32::from(point) / f32::from(Self::STRETCHES));
        let factors = shares
            .map(factor_at)
            .map(|factor| if factor > 0.0 { factor.min(1e3) } else { 0.0 });
        Self {
            factors: factors.collect(),
            seconds,
        }
    }

    #[inline(always)]
    fn at(&self, share: f32) -> f32 {
        let along = share * f32::from(Self::STRETCHES);
        let index = along as u8;
        let (from, to) = (
            self.factors[usize::from(index)],
            self.factors[usize::from(index) + 1],
        );
        from + (to - from) * (along - f32::from(index))
    }
}

/// Changes the speed evenly over the motion's duration, or with none at once, and then ends. It
/// keeps the heading, so a member that it has stopped sets off again the same way.
#[derive(Clone, Debug, Default)]
pub struct Speed {
    /// Px/s, not negative.
    pub speed: f32,
    /// With one, the speed at each moment is `speed` times the curve.
    pub curve: Option<SpeedCurve>,
}

words! {
    struct SpeedState {
        elapsed: Sum,
        /// What the curve gave for the end of the last slice.
        last: f32,
    }
}

impl Behaviour for Speed {
    fn roles(&self) -> &'static [Role] {
        &[Role::SetsSpeed]
    }

    fn words(&self) -> usize {
        SpeedState::COUNT
    }

    #[inline]
    fn push<const N: usize>(&self, pass: &mut Pass<N>) {
        let (goal, dt, seconds) = (self.speed, pass.slice.dt, Sum::new(pass.slice.seconds));
        let (duration, per_second) = (Sum::exactly(pass.duration), 1.0 / pass.duration);
        let mut opening = 0.0;
        if let Some(curve) = &self.curve {
            pass.each(
                #[inline(always)]
                move |tile, lane, _, state: &mut SpeedState| {
                    let elapsed = state.elapsed + seconds;
                    let is_over = elapsed.short_of(duration) <= SLACK;
                    tile.along.set(
                        lane,
                        if is_over {
                            1.0
                        } else {
                            elapsed.high * per_second
                        },
                    );
                },
            );
            for lane in 0..N {
                pass.tile
                    .along
                    .set(lane, goal * curve.at(pass.tile.along.get(lane)));
            }
            opening = goal * curve.at(0.0);
        }
        specialised!(HAS_CURVE = self.curve.is_some() => {
            pass.each(#[inline(always)] move |tile, lane, runs, state: &mut SpeedState| {
                let (before, after) = if HAS_CURVE {
                    let before = if state.elapsed.high == 0.0 { opening } else { state.last };
                    state.last = tile.along.get(lane);
                    (before, state.last)
                } else {
                    // It closes in from the speed that there is, so nothing that changes either makes a jump.
                    let left = state.elapsed.short_of(duration);
                    let before = if left > SLACK { length(tile.velocity.get(lane)) } else { goal };
                    (before, if left > dt + SLACK { before + (goal - before) * (dt / left) } else { goal })
                };
                state.elapsed += seconds;
                let heading = direction_or(tile.course(lane), Vec2::X);
                let way = direction_or(tile.movement.get(lane).displacement, heading);
                let movement = Movement { velocity: heading * after, displacement: way * ((before + after) * (0.5 * dt)) };
                // A landing is left as it is, or a chase would never come to rest.
                tile.movement.set_if(runs.and(tile.landing.get(lane).x.is_nan()), lane, movement);
            })
        });
    }
}
