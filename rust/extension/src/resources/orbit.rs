//! `MotionOrbit`.

use arcade_motion_core::motion::Orbit;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Goes round in a circle, an ellipse, a spiral or a figure-eight.
    ///
    /// The centre is where the thing starts, and moves on at the thing's velocity; or it is the target.
    pub struct MotionOrbit { leaf: Orbit }
    properties {
        /// The radius across and down. Unequal values make an ellipse.
        #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
        radius: Vector2 => parameters.radius, within limits::SIZE;
        /// How fast it circles: 6.28 is a lap a second, and below zero is anticlockwise.
        #[export(range = (-10.0, 10.0, 0.001, or_greater, or_less, suffix = "rad/s"))]
        angular_speed: f32 => parameters.angular_speed, within limits::ANGLE;
        /// How fast the radius grows, for a spiral. Below zero it spirals in to the centre.
        #[export(range = (-200.0, 200.0, 0.1, or_greater, or_less, suffix = "px/s"))]
        radius_growth: f32 => parameters.radius_growth, within limits::SIGNED;
        /// Where on the circle it starts: 0° is right of the centre. Round a target, it counts from
        /// the side that the thing comes from.
        #[export(range = (-360.0, 360.0, 0.1, radians_as_degrees))]
        phase: f32 => parameters.phase, within limits::ANGLE;
        /// How many times it goes up and down for each time across. 2 is a figure-eight.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        frequency_ratio: f32 => parameters.frequency_ratio, within limits::FACTOR;
        /// Glide into orbit round the target, and follow it.
        #[export]
        around_target: bool => parameters.around_target;
        /// Turn the orbit, so that its right is the way that the thing is heading. Each bullet of a
        /// ring then flies its own copy. It does not apply with [member around_target].
        #[export]
        follow_heading: bool => parameters.follow_heading;
    }
}
