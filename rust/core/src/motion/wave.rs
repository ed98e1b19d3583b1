//! Swinging from side to side across the heading.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::behaviour::{Behaviour, Offset, view_mut, words_of};
use crate::math::angle::{Turning, turn_direction};

/// How fast the wave's axis follows a change of heading, rad/s. At once would throw the member
/// across its path when it bounces or turns back.
const AXIS_TURN_RATE: f32 = TAU;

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
    fn at(self, angle: f32) -> (f32, f32) {
        match self {
            Self::Sine => angle.sin_cos(),
            Self::Triangle => {
                let past_peak = (angle + FRAC_PI_2).rem_euclid(TAU) - PI;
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

/// One member's progress along a [`Wave`].
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct WaveState {
    angle: Turning,
    /// Zero until the first step.
    heading: Vec2,
}

impl Wave {
    /// Advances by `dt` seconds across `heading`, which need not be of length 1.
    #[inline(always)]
    pub fn advance(&self, state: &mut WaveState, heading: Vec2, dt: f64) -> Offset {
        if state.heading == Vec2::ZERO || state.angle == Turning::default() {
            state.heading = heading.normalize_or(Vec2::NEG_X);
        } else if state.heading.perp_dot(heading).abs() > 1e-6 * state.heading.dot(heading)
            // What a wall leaves of a velocity points nowhere.
            && heading.length_squared() > 0.25
            && let Some(goal) = heading.try_normalize()
        {
            let limit = Vec2::from_angle((AXIS_TURN_RATE * dt as f32).min(PI));
            state.heading = turn_direction(state.heading, goal, limit);
        }
        state.angle.advance(self.frequency, dt);
        let (height, slope) = self.waveform.at(state.angle.radians() + self.phase);
        let start = if self.phase == 0.0 {
            0.0
        } else {
            self.waveform.at(self.phase).0
        };
        let across = -state.heading.perp() * self.amplitude;
        Offset {
            position: across * (height - start),
            velocity: across * (slope * self.frequency),
        }
    }
}

impl Behaviour for Wave {
    fn words(&self) -> usize {
        words_of::<WaveState>()
    }

    #[inline(always)]
    fn offset(&self, velocity: Vec2, state: &mut [u64], dt: f64) -> Option<Offset> {
        Some(self.advance(view_mut(state), velocity, dt))
    }
}
