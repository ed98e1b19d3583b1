//! `MotionWander`.

use arcade_motion_core::motion::Wander;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Roams about in smooth random turns.
    ///
    /// Things that start in different places roam differently, and the same on every run.
    pub struct MotionWander { leaf: Wander }
    properties {
        /// How fast it roams.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => parameters.speed, within limits::SIZE;
        /// The most that it turns in a second.
        #[export(range = (0.0, 720.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
        turn_rate: f32 => parameters.turn_rate, within 0.0..=1e6;
        /// How long each turn lasts. Short turns make it fidget.
        #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "s"))]
        turn_time: f32 => parameters.turn_time, within 0.001..=1e6;
        /// Picks the turns. Change it for another route.
        #[export(range = (0.0, 1000.0, 1.0, or_greater))]
        seed: i64 => parameters.seed, within limits::BITS;
    }
}
