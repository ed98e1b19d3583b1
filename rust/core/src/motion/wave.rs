//! Swinging from side to side across the heading.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2};

use glam::Vec2;

use super::axis::Axis;
use super::behaviour::{Behaviour, Offset, Role};
use super::pass::Pass;
use crate::math::angle::Turning;
use crate::math::words::{Words, words};

/// The shape of a [`Wave`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Waveform {
    /// Smooth.
    #[default]
    Sine,
    /// A zig-zag.
    Triangle,
}

impl Waveform {
    /// The height, from -1 to 1, and its slope.
    #[inline(always)]
    fn at(self, angle: Turning) -> (f32, f32) {
        match self {
            Self::Sine => {
                let direction = angle.direction();
                (direction.y, direction.x)
            }
            Self::Triangle => {
                let past_peak = (angle + Turning::new(-FRAC_PI_2)).radians();
                (
                    1.0 - past_peak.abs() * FRAC_2_PI,
                    -FRAC_2_PI.copysign(past_peak),
                )
            }
        }
    }
}

/// An offset of `amplitude · (sin(frequency · t + phase) − sin(phase))`, so it starts from zero
/// whatever the phase. Heading left, or not moving, it swings down first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    /// Px.
    pub amplitude: f32,
    /// Rad/s.
    pub frequency: f32,
    /// Radians.
    pub phase: f32,
    /// Its shape.
    pub waveform: Waveform,
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            amplitude: 100.0,
            frequency: 3.0,
            phase: 0.0,
            waveform: Waveform::Sine,
        }
    }
}

words! {
    /// One member's progress along a [`Wave`].
    pub struct WaveState {
        angle: Turning,
        axis: Axis,
    }
}

impl Wave {
    /// Advances by `dt` seconds across `heading`, which need not be of length 1.
    #[inline(always)]
    pub fn advance(&self, state: &mut WaveState, heading: Vec2, dt: f64) -> Offset {
        self.formula(dt)(state, heading)
    }

    /// [`advance`](Self::advance), with all that members have in common worked out.
    #[inline(always)]
    fn formula(self, dt: f64) -> impl Fn(&mut WaveState, Vec2) -> Offset {
        let (turn, limit) = (Turning::over(self.frequency, dt), Axis::turn_limit(dt));
        let phase = Turning::new(self.phase);
        let start = if self.phase == 0.0 {
            0.0
        } else {
            self.waveform.at(phase).0
        };
        std::convert::identity(
            #[inline(always)]
            move |state: &mut WaveState, heading| {
                let axis = state.axis.follow(
                    heading,
                    Vec2::NEG_X,
                    state.angle == Turning::default(),
                    limit,
                );
                state.angle = state.angle + turn;
                let (height, slope) = self.waveform.at(state.angle + phase);
                let across = -axis.perp() * self.amplitude;
                Offset {
                    position: across * (height - start),
                    velocity: across * (slope * self.frequency),
                }
            },
        )
    }
}

impl Behaviour for Wave {
    fn roles(&self) -> &'static [Role] {
        &[Role::Offsets]
    }

    fn words(&self) -> usize {
        WaveState::COUNT
    }

    #[inline]
    fn offset<const N: usize>(&self, pass: &mut Pass<N>) {
        let advance = self.formula(pass.slice.seconds);
        pass.offset(
            #[inline(always)]
            move |tile, lane, state| advance(state, tile.movement.get(lane).velocity),
        );
    }
}
