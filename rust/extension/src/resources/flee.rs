//! `MotionFlee`.

use arcade_motion_core::motion::Flee;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Runs straight away from the target.
    ///
    /// Without a target it carries on as it was going.
    pub struct MotionFlee { leaf: Flee }
    properties {
        /// How fast it runs.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => parameters.speed, within limits::SIZE;
        /// How hard it can speed up and turn.
        #[export(range = (0.0, 3000.0, 0.1, or_greater, suffix = "px/s²"))]
        max_acceleration: f32 => parameters.max_acceleration, within limits::SIZE;
        /// Beyond this distance it has arrived: it comes to rest, or in a [MotionStack] leaves the
        /// steering to the others. Zero runs for ever.
        #[export(range = (0.0, 2000.0, 0.1, or_greater, suffix = "px"))]
        safe_distance: f32 => parameters.safe_distance, within limits::SIZE;
        /// Run from where the target will be, not from where it is.
        #[export]
        lead: bool => parameters.lead;
    }
}
