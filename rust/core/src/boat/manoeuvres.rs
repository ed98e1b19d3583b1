//! The two standard trials of a boat at full speed: stopping, and turning.

use glam::Vec2;

use super::{Boat, Controls, Handling, REFERENCE_TICK, Steering};

/// A trial is cut off after a minute.
const MOST_TICKS: usize = 3600;

/// Paths from the origin, of a boat that is going along +x, with a point for each 60 Hz tick.
#[derive(Clone, Debug)]
pub struct Manoeuvres {
    /// From letting go until it is at rest.
    pub stop: Vec<Vec2>,
    /// From holding +y, or full rudder, until it has come round by a right angle.
    pub turn: Vec<Vec2>,
}

impl Manoeuvres {
    /// Sails both.
    pub fn of(handling: &Handling) -> Self {
        let hard_over = match handling.steering {
            Steering::Direction => Controls::towards(Vec2::Y),
            Steering::Rudder => Controls {
                rudder: 1.0,
                throttle: 1.0,
                ..Controls::default()
            },
        };
        Self {
            stop: sail(handling, Controls::default(), |velocity| {
                velocity == Vec2::ZERO
            }),
            turn: sail(handling, hard_over, |velocity| {
                velocity.x <= 0.02 * velocity.y
            }),
        }
    }
}

fn sail(handling: &Handling, controls: Controls, is_over: fn(Vec2) -> bool) -> Vec<Vec2> {
    let mut boat = Boat {
        velocity: Vec2::X * handling.max_speed,
        throttle: handling.max_speed,
        heading: Vec2::X,
        ..Boat::default()
    };
    let (mut position, mut path) = (Vec2::ZERO, vec![Vec2::ZERO]);
    while path.len() <= MOST_TICKS && !is_over(boat.velocity) {
        position += boat.step(handling, &controls, REFERENCE_TICK);
        path.push(position);
    }
    path
}
