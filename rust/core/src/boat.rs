//! A boat with a throttle and inertia.
//!
//! The velocity closes on throttle × input by a factor `1 - 1/mass` each sixtieth of a second, at
//! no more than `3600 / mass` px/s². Stated per second, that gives one path at any tick rate.
//!
//! ```
//! use arcade_motion_core::boat::{Boat, Handling};
//! use glam::Vec2;
//!
//! let mut boat = Boat::default();
//! let travel = boat.step(&Handling::default(), Vec2::X, 1.5);
//! assert!((travel.x - 573.6).abs() < 0.1);
//! ```

use glam::Vec2;

/// The tick that `mass` is defined on, and the longest step that is taken at once.
const REFERENCE_TICK: f32 = 1.0 / 60.0;
/// Bounds the work for one very long step.
const MAX_SUBSTEPS: f32 = 600.0;

/// How a boat handles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handling {
    /// Sluggishness, at least 1. It has no unit.
    pub mass: f32,
    /// Top speed, px/s.
    pub max_speed: f32,
    /// How fast the throttle opens while there is input, px/s².
    pub acceleration: f32,
    /// How fast the throttle closes without input, px/s².
    pub deceleration: f32,
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            mass: 5.0,
            max_speed: 500.0,
            acceleration: 1800.0,
            deceleration: 2000.0,
        }
    }
}

impl Handling {
    /// The most that the velocity can change, px/s².
    pub fn grip(&self) -> f32 {
        1.0 / (self.mass * REFERENCE_TICK * REFERENCE_TICK)
    }
}

/// A boat's motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Boat {
    /// Px/s.
    pub velocity: Vec2,
    /// The speed that the engine is giving, px/s.
    pub throttle: f32,
}

impl Boat {
    /// Sets the velocity from outside, as a knock-back does. The boat coasts down from it.
    pub fn shove(&mut self, velocity: Vec2) {
        self.velocity = velocity;
        self.throttle = self.throttle.max(velocity.length());
    }

    /// The way to face. Pressed against a shore, what is left of the velocity points nowhere.
    pub fn direction(&self) -> Option<Vec2> {
        (self.velocity.length_squared() > 1.0).then_some(self.velocity)
    }

    /// Advances by `dt` seconds and returns the displacement. `input` is cut to length 1.
    pub fn step(&mut self, handling: &Handling, input: Vec2, dt: f32) -> Vec2 {
        let input = input.clamp_length_max(1.0);
        // The margin keeps rounding from splitting a 60 Hz tick in two.
        let substeps = (dt / REFERENCE_TICK - 0.01).ceil().clamp(1.0, MAX_SUBSTEPS);
        let h = dt / substeps;
        let closing = 1.0 - (1.0 - 1.0 / handling.mass).powf(h / REFERENCE_TICK);
        let mut displacement = Vec2::ZERO;
        for _ in 0..substeps as u32 {
            let coasting = input == Vec2::ZERO;
            self.throttle = if coasting {
                (self.throttle - handling.deceleration * h).max(0.0)
            } else {
                (self.throttle + handling.acceleration * h).min(handling.max_speed)
            };
            let change = (input * self.throttle - self.velocity) * closing;
            let change = change.clamp_length_max(handling.grip() * h);
            self.velocity += change;
            if coasting {
                self.velocity = self.velocity.clamp_length_max(self.throttle);
            } else {
                // A step moves at its final velocity, and so runs half a step ahead. Shorter steps
                // are given the same head start as the reference tick has.
                displacement += change * (REFERENCE_TICK - h) * 0.5;
            }
            displacement += self.velocity * h;
        }
        displacement
    }
}

/// Steers a boat after a point that a motion moves, which the boat's inertia can't follow exactly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pilot {
    /// From the boat to the point, px.
    gap: Vec2,
    last_position: Option<Vec2>,
}

impl Pilot {
    /// The gap at which the point starts to wait for the boat, px. At twice this it stands still.
    const LEASH: f32 = 60.0;
    /// How fast a small gap is closed, per second.
    const GAIN: f32 = 4.0;

    /// Notes that the boat is at `position`, `dt` seconds on. Returns where the point is, and the
    /// share of `dt` that its motion should advance by.
    pub fn lead(&mut self, position: Vec2, handling: &Handling, dt: f32) -> (Vec2, f32) {
        let moved = position - self.last_position.replace(position).unwrap_or(position);
        // Further than it can sail means that it was placed there, and the point goes with it.
        if moved.length() <= 2.0 * handling.max_speed * dt + 1.0 {
            self.gap -= moved;
        }
        let pace = (2.0 - self.gap.length() / Self::LEASH).clamp(0.0, 1.0);
        (position + self.gap, pace)
    }

    /// The boat's input, now that the point has moved by `displacement` and is going at `velocity`.
    pub fn steer(&mut self, displacement: Vec2, velocity: Vec2, handling: &Handling) -> Vec2 {
        let (towards, distance) = self.gap.normalize_and_length();
        self.gap += displacement;
        let closing = (Self::GAIN * distance).min((handling.grip() * distance).sqrt());
        let wanted = velocity + towards * closing;
        if wanted.length_squared() < 1.0 {
            return Vec2::ZERO;
        }
        (wanted / handling.max_speed.max(1.0)).clamp_length_max(1.0)
    }
}
