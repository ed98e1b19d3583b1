//! `MotionWave`.

use arcade_motion_core::motion::{Wave, Waveform};

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Swings from side to side, across the direction of travel.
    ///
    /// It adds to whatever else moves the thing, and starts where the thing stands. Something that is
    /// not moving swings up and down.
    pub struct MotionWave { leaf: Wave }
    properties {
        /// How far it swings to each side.
        #[export(range = (0.0, 500.0, 0.1, or_greater, or_less, suffix = "px"))]
        amplitude: f32 => parameters.amplitude, within limits::SIGNED;
        /// How fast it swings. At 6.28 it swings there and back once a second.
        #[export(range = (0.0, 20.0, 0.001, or_greater, suffix = "rad/s"))]
        frequency: f32 => parameters.frequency, within limits::ANGLE;
        /// How far through a swing it starts.
        #[export(range = (-360.0, 360.0, 0.1, radians_as_degrees))]
        phase: f32 => parameters.phase, within limits::ANGLE;
        /// A smooth wave, or a zig-zag.
        waveform: i64 => parameters.waveform, enum Waveform as WAVEFORM {
            /// A smooth wave.
            Sine = 0,
            /// A zig-zag with sharp corners.
            Triangle = 1,
        };
    }
}
