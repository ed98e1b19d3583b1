//! How the wave and orbital enemies fly, and fall.
//!
//! ```
//! use arcade_motion_core::enemy::EnemyFlight;
//! use glam::Vec2;
//!
//! let position = EnemyFlight::waving().step(Vec2::new(500.0, 300.0), 1.0);
//! assert!(position.abs_diff_eq(Vec2::new(300.0, 300.0 + 100.0 * 3f32.sin()), 1e-3));
//! ```

use glam::Vec2;

use crate::math::carry::Carry;
use crate::motion::{Offset, Orbit, OrbitState, Wave, WaveState};

#[derive(Clone, Copy, Debug)]
enum FlightState {
    Wave(WaveState),
    Orbit(OrbitState),
}

#[derive(Clone, Copy, Debug)]
struct Fall {
    velocity: Vec2,
    down: Vec2,
}

/// A vector of any length, kept with its unit vector, which costs as much as the rest of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Direction {
    given: Vec2,
    unit: Vec2,
}

impl Direction {
    /// The way that `given` points.
    pub fn new(given: Vec2) -> Self {
        let unit = given.normalize_or_zero();
        Self { given, unit }
    }

    /// The vector that it was made from.
    pub fn given(self) -> Vec2 {
        self.given
    }

    /// Of length 1, or zero if that vector is.
    pub fn unit(self) -> Vec2 {
        self.unit
    }
}

/// An enemy's own motion. Its parameters may change at any time.
#[derive(Clone, Copy, Debug)]
pub struct EnemyFlight {
    /// A waving enemy's forward speed, px/s.
    pub speed: f32,
    /// A waving enemy's heading.
    pub direction: Direction,
    /// A waving enemy's swing.
    pub wave: Wave,
    /// An orbiting enemy's circle.
    pub orbit: Orbit,
    /// Px/s².
    pub fall_gravity: f32,
    pattern: FlightState,
    /// It replaces the pattern, which is kept for an enemy that comes back to life.
    fall: Option<Fall>,
    offset: Vec2,
    carry: Carry,
}

impl EnemyFlight {
    /// Flies left, swinging up and down.
    pub fn waving() -> Self {
        Self {
            speed: 200.0,
            direction: Direction::new(Vec2::NEG_X),
            wave: Wave::default(),
            orbit: Orbit::default(),
            fall_gravity: 500.0,
            pattern: FlightState::Wave(WaveState::default()),
            fall: None,
            offset: Vec2::ZERO,
            carry: Carry::default(),
        }
    }

    /// Circles the place where it starts.
    pub fn orbiting() -> Self {
        Self {
            fall_gravity: 1000.0,
            pattern: FlightState::Orbit(OrbitState::default()),
            ..Self::waving()
        }
    }

    /// Where something at `position` is after `dt` seconds. The first step, even of no time, puts
    /// an orbiter on its circle.
    #[inline(always)]
    pub fn step(&mut self, position: Vec2, dt: f64) -> Vec2 {
        let (drift, offset) = self.advance(dt);
        let swing = offset.position.as_dvec2() - self.offset.as_dvec2();
        self.offset = offset.position;
        self.carry.add(position, drift.as_dvec2() * dt + swing)
    }

    /// The mean velocity of the base over the step, and the offset at its end.
    #[inline(always)]
    fn advance(&mut self, dt: f64) -> (Vec2, Offset) {
        if let Some(Fall { velocity, down }) = &mut self.fall {
            let gain = *down * self.fall_gravity * dt as f32;
            *velocity += gain;
            return (*velocity - 0.5 * gain, Offset::default());
        }
        match &mut self.pattern {
            FlightState::Wave(state) => {
                let heading = self.direction.unit;
                (heading * self.speed, self.wave.advance(state, heading, dt))
            }
            FlightState::Orbit(state) => (Vec2::ZERO, self.orbit.advance(state, dt)),
        }
    }

    /// The derivative of its position, px/s.
    pub fn velocity(&self) -> Vec2 {
        let (drift, offset) = { *self }.advance(0.0);
        drift + offset.velocity
    }

    /// Makes the next step carry on from wherever it is, after something else has moved it.
    pub fn resume(&mut self) {
        self.offset = self.advance(0.0).1.position;
    }

    /// The velocity that it dies with: half a waving enemy's forward speed, or an orbiter's own.
    pub fn dying_velocity(&self) -> Vec2 {
        match self.pattern {
            FlightState::Wave(_) => self.direction.unit * (0.5 * self.speed),
            FlightState::Orbit(_) => self.velocity(),
        }
    }

    /// From now on it falls, from `velocity`, with gravity along `down`.
    pub fn fall(&mut self, velocity: Vec2, down: Vec2) {
        self.fall = Some(Fall { velocity, down });
        self.offset = Vec2::ZERO;
    }

    /// Ends a fall. The pattern carries on from wherever it is.
    pub fn recover(&mut self) {
        self.fall = None;
        self.resume();
    }

    /// Starts the pattern from its beginning, at the next step's position.
    pub fn restart(&mut self) {
        self.pattern = match self.pattern {
            FlightState::Wave(_) => FlightState::Wave(WaveState::default()),
            FlightState::Orbit(_) => FlightState::Orbit(OrbitState::default()),
        };
        (self.fall, self.offset, self.carry) = (None, Vec2::ZERO, Carry::default());
    }

    /// From the centre of an orbiter's circle to the orbiter. Zero for any other flight.
    pub fn orbit_offset(&self) -> Vec2 {
        match self.pattern {
            FlightState::Orbit(_) => self.offset,
            FlightState::Wave(_) => Vec2::ZERO,
        }
    }

    /// Two vectors at right angles that span all of its swing, from side to side.
    pub fn swing(&self) -> [Vec2; 2] {
        match self.pattern {
            _ if self.fall.is_some() => [Vec2::ZERO; 2],
            FlightState::Wave(_) => [
                self.direction.unit.perp() * (2.0 * self.wave.amplitude),
                Vec2::ZERO,
            ],
            FlightState::Orbit(_) => Vec2::AXES.map(|axis| axis * self.orbit.radius * 2.0),
        }
    }
}
