//! `MotionAccelerate`.

use arcade_motion_core::motion::Accelerate;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Changes the velocity by gravity, drag, thrust and a steady turn.
    ///
    /// All are off until you set them. Use it for lobbed shells, rockets and curling bullets.
    pub struct MotionAccelerate { leaf: Accelerate }
    properties {
        /// A constant pull. Godot's own gravity is (0, 980).
        #[export(range = (-3000.0, 3000.0, 0.1, or_greater, or_less, suffix = "px/s²"))]
        gravity: Vector2 => parameters.gravity, within limits::SIGNED;
        /// How fast speed is lost. At 1, about two thirds goes each second.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
        drag: f32 => parameters.drag, within limits::FACTOR;
        /// A push along the direction of travel. Below zero it brakes to a stop.
        #[export(range = (-2000.0, 2000.0, 0.1, or_greater, or_less, suffix = "px/s²"))]
        thrust: f32 => parameters.thrust, within limits::SIGNED;
        /// How far the direction of travel turns each second. Above zero is clockwise.
        #[export(range = (-720.0, 720.0, 0.1, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
        turn: f32 => parameters.turn, within limits::ANGLE;
        /// The most speed that it may reach. Zero is no limit.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        max_speed: f32 => parameters.max_speed, within limits::SIZE;
    }
}
