//! `MotionAim`.

use arcade_motion_core::motion::{Aim, AimMode};

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Turns the heading to the target, to a set direction or by an angle, and keeps the speed.
    ///
    /// The turn takes [member duration] seconds, or with zero is made at once. The motion then ends,
    /// so a [MotionSequence] moves on. It also turns a thing that has stopped, which a [MotionSpeed]
    /// can then send off the new way.
    pub struct MotionAim { leaf: Aim }
    properties {
        /// What [member angle] is measured from.
        mode: i64 => parameters.mode, enum AimMode as AIM {
            /// From the way to the target. Without a target the heading stays as it is.
            Target = 0,
            /// From the right, so 90° is down.
            Absolute = 1,
            /// From the heading that the thing has.
            Relative = 2,
        };
        /// The direction to turn to. Above zero is clockwise.
        #[export(range = (-360.0, 360.0, 0.1, or_greater, or_less, radians_as_degrees))]
        angle: f32 => parameters.angle, within limits::ANGLE;
    }
}
