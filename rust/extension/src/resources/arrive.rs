//! `MotionArrive`.

use arcade_motion_core::motion::Arrive;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Speeds up towards the target, then brakes to a stop exactly on it.
    ///
    /// It works out when to brake by itself. Without a target it carries on as it was going.
    pub struct MotionArrive { leaf: Arrive }
    properties {
        /// The most speed that it may reach.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        max_speed: f32 => parameters.max_speed, within limits::SIZE;
        /// How hard it can speed up, brake and turn.
        #[export(range = (0.0, 3000.0, 0.1, or_greater, suffix = "px/s²"))]
        max_acceleration: f32 => parameters.max_acceleration, within limits::SIZE;
        /// How far short of the target it stops. For two circles to touch, add their radii.
        #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
        stop_distance: f32 => parameters.stop_distance, within limits::SIZE;
        /// Match the target's velocity too, so as to catch a moving target and not trail it.
        #[export]
        lead: bool => parameters.lead;
    }
}
