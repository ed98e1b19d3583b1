//! `MotionHoming`.

use arcade_motion_core::motion::Homing;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Flies like a missile: at a constant speed, turning towards the target.
    ///
    /// It never ends up circling a still target: if that is too close to turn into, it flies on and
    /// comes round. It arrives as it passes through. Without a target it flies straight.
    pub struct MotionHoming { leaf: Homing }
    properties {
        /// How far it can turn each second.
        #[export(range = (0.0, 720.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
        turn_rate: f32 => parameters.turn_rate, within 0.0..=1e6;
        /// How fast it flies. Zero keeps its launch speed, or sets off at 200 px/s from rest.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => parameters.speed, within limits::SIZE;
        /// Aim where the target will be, not where it is.
        #[export]
        lead: bool => parameters.lead;
    }
}
