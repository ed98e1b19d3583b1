//! `MotionChase`.

use arcade_motion_core::motion::Chase;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Walks straight at the target at a constant speed, lands on it exactly, and stays.
    ///
    /// Without a target it carries on as it was going.
    pub struct MotionChase { leaf: Chase }
    properties {
        /// How fast it walks.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => parameters.speed, within limits::SIZE;
        /// How far short of the target it stops. For two circles to touch, add their radii.
        #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
        stop_distance: f32 => parameters.stop_distance, within limits::SIZE;
        /// Aim where the target will be, not where it is.
        #[export]
        lead: bool => parameters.lead;
    }
}
