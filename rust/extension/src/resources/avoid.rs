//! `MotionAvoid`.

use arcade_motion_core::motion::Avoid;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Steers round walls and other bodies.
    ///
    /// Stack it with a motion that says where to go. It follows an obstacle's outline until the way is
    /// clear, and does not look for the shortest route. The target is never an obstacle.
    pub struct MotionAvoid { leaf: Avoid }
    properties {
        /// The clearance to keep from the centre of the moved thing.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "px"))]
        radius: f32 => parameters.radius, within 0.0..=1e4;
        /// How far ahead it looks. Fast or slow-turning things need more.
        #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
        look_ahead: f32 => parameters.look_ahead, within 0.0..=1e4;
        /// The physics layers to steer round.
        #[export(flags_2d_physics)]
        collision_mask: i64 => parameters.mask, within limits::BITS;
    }
}
