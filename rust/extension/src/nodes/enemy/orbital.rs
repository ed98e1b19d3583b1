//! `EnemyOrbital`.

use arcade_motion_core::enemy::EnemyFlight;
use godot::classes::Area2D;

use super::{Enemy, enemy_class};
use crate::runtime::prelude::*;

enemy_class! {
    /// An enemy that circles the point where it is placed.
    ///
    /// The centre moves with its parent. Give it a collision shape and a sprite. A [Formation2D]
    /// parent or a [Mover2D] child takes over its motion. Dying, it flies off along the tangent and
    /// falls.
    pub struct EnemyOrbital { flight: EnemyFlight::orbiting() }
    properties {
        /// The radius of its circle.
        #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
        orbit_radius: f32 => flight.orbit.radius.x, within limits::SIZE, then Self::keep_round;
        /// How fast it circles: 6.28 is a lap a second, and below zero is anticlockwise.
        #[export(range = (-10.0, 10.0, 0.001, or_greater, or_less, suffix = "rad/s"))]
        orbit_speed: f32 => flight.orbit.angular_speed, within limits::ANGLE;
        /// Where on the circle it starts: 0° is right of the centre, and 90° below it.
        #[export(range = (-360.0, 360.0, 0.1, radians_as_degrees))]
        phase: f32 => flight.orbit.phase, within limits::ANGLE;
    }
}

impl EnemyOrbital {
    fn keep_round(&mut self) {
        let radius = &mut self.state.borrow_mut().flight.orbit.radius;
        radius.y = radius.x;
    }
}
