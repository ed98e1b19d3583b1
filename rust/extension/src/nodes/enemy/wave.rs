//! `EnemyWave`.

use arcade_motion_core::enemy::{Direction, EnemyFlight};
use godot::classes::Area2D;

use super::{Enemy, enemy_class};
use crate::runtime::prelude::*;
use crate::runtime::stored::Stored;

enemy_class! {
    /// An enemy that flies across the screen, swinging from side to side.
    ///
    /// It starts from where it is placed, and its own rotation does not turn its path. Give it a
    /// collision shape and a sprite. A [Formation2D] parent or a [Mover2D] child takes over its
    /// motion. Dying, it drifts on at half its speed and falls.
    pub struct EnemyWave { flight: EnemyFlight::waving() }
    properties {
        /// How fast it flies along [member direction].
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => flight.speed, within limits::SIGNED;
        /// The way it flies, in its parent's space. The length does not matter.
        #[export]
        direction: Vector2 => flight.direction, within limits::SIGNED;
        /// How far it swings to each side. Zero flies straight.
        #[export(range = (0.0, 500.0, 0.1, or_greater, or_less, suffix = "px"))]
        wave_amplitude: f32 => flight.wave.amplitude, within limits::SIGNED;
        /// How fast it swings. At 6.28 it swings there and back once a second.
        #[export(range = (0.0, 20.0, 0.001, or_greater, suffix = "rad/s"))]
        wave_frequency: f32 => flight.wave.frequency, within limits::ANGLE;
        /// How far through a swing it starts. It still starts where it is placed.
        #[export(range = (-360.0, 360.0, 0.1, radians_as_degrees))]
        phase: f32 => flight.wave.phase, within limits::ANGLE;
    }
}

impl Stored<Vector2> for Direction {
    fn to_property(&self) -> Vector2 {
        self.given().engine()
    }

    fn from_property(value: &Vector2) -> Result<Self, String> {
        Stored::from_property(value).map(Self::new)
    }
}
