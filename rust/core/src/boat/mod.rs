//! A boat with a throttle and inertia.
//!
//! The velocity closes on throttle × input by a factor `1 - 1/mass` each sixtieth of a second, at
//! no more than `3600 / mass` px/s². Stated per second, that gives one path at any tick rate.
//!
//! ```
//! use arcade_motion_core::boat::{Boat, Controls, Handling};
//! use glam::Vec2;
//!
//! let mut boat = Boat::default();
//! let travel = boat.step(&Handling::default(), &Controls::towards(Vec2::X), 1.5);
//! assert!((travel.x - 573.6).abs() < 0.1);
//! ```

mod impact;
mod manoeuvres;
mod pilot;

use glam::Vec2;
pub use impact::Obstacle;
pub use manoeuvres::Manoeuvres;
pub use pilot::Pilot;

use crate::math::trig;

/// The tick that `mass` is defined on, and the longest step that is taken at once.
const REFERENCE_TICK: f32 = 1.0 / 60.0;
/// Bounds the work for one very long step.
const MAX_SUBSTEPS: f32 = 600.0;

/// Seconds after a push for which a boat drifts, and does not brake. Pushes that come closer
/// together than this are one steady push.
const PUSH_TIME: f32 = 0.1;
/// The share of its speed that a drifting boat loses, per second.
const WATER_DRAG: f32 = 4.0;

/// What the player's four directions mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Steering {
    /// The boat goes the way that is held.
    #[default]
    Direction,
    /// Left and right turn the hull, and up and down drive it ahead and astern.
    Rudder,
}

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
    /// How it is steered.
    pub steering: Steering,
    /// How fast full rudder turns it when it is under way, rad/s.
    pub rudder_speed: f32,
    /// Top speed astern, px/s.
    pub reverse_speed: f32,
    /// A boost multiplies its top speed and its thrust by this.
    pub boost_factor: f32,
    /// The share of its speed into a surface that it comes off with.
    pub bounce: f32,
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            mass: 5.0,
            max_speed: 500.0,
            acceleration: 1800.0,
            deceleration: 2000.0,
            steering: Steering::Direction,
            rudder_speed: std::f32::consts::PI,
            reverse_speed: 150.0,
            boost_factor: 1.5,
            bounce: 0.0,
        }
    }
}

impl Handling {
    /// The most that the velocity can change, px/s².
    pub fn grip(&self) -> f32 {
        1.0 / (self.mass * REFERENCE_TICK * REFERENCE_TICK)
    }

    /// The speed at which to close on a point `distance` away, so as to stop on it, px/s.
    pub fn approach_speed(&self, distance: f32) -> f32 {
        /// How fast a small gap is closed, per second.
        const GAIN: f32 = 4.0;
        (GAIN * distance).min((self.grip() * distance).sqrt())
    }
}

/// What a boat is asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// The way to go, cut to length 1. A boat with a rudder turns to it.
    pub direction: Vec2,
    /// From -1 (anticlockwise) to 1, for a boat with a rudder.
    pub rudder: f32,
    /// From -1 (astern) to 1, for a boat with a rudder.
    pub throttle: f32,
    /// With no other input, a boost drives it straight ahead.
    pub boost: bool,
}

impl Controls {
    /// Only a direction.
    pub fn towards(direction: Vec2) -> Self {
        Self {
            direction,
            ..Self::default()
        }
    }
}

/// A boat's motion through the water. A current is added to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Boat {
    /// Px/s.
    pub velocity: Vec2,
    /// The speed that the engine is giving, px/s.
    pub throttle: f32,
    /// Where the bow points, of length 1. The rudder and a boost need it, and the rudder turns it.
    pub heading: Vec2,
    /// Seconds for which the last push still counts.
    push_left: f32,
    /// Something has pushed it or bounced it, and it is not yet going the way that it is steered.
    is_adrift: bool,
}

impl Boat {
    /// Sets the velocity from outside, as a knock-back does. The boat coasts down from it. Under
    /// a steady push it drifts instead, as braking would swallow a gentle one whole.
    pub fn shove(&mut self, velocity: Vec2) {
        self.velocity = velocity;
        self.throttle = self.throttle.max(velocity.length());
        self.is_adrift = std::mem::replace(&mut self.push_left, PUSH_TIME) > 0.0;
    }

    /// Adds to the velocity, as another boat's hull does.
    pub fn push(&mut self, change: Vec2) {
        self.shove(self.velocity + change);
        self.is_adrift = true;
    }

    /// The way to face. Pressed against a shore, what is left of the velocity points nowhere.
    pub fn direction(&self) -> Option<Vec2> {
        (self.velocity.length_squared() > 1.0 && !self.is_adrift).then_some(self.velocity)
    }

    /// Advances by `dt` seconds and returns the displacement.
    pub fn step(&mut self, handling: &Handling, controls: &Controls, dt: f32) -> Vec2 {
        // The margin keeps rounding from splitting a 60 Hz tick in two.
        let substeps = (dt / REFERENCE_TICK - 0.01).ceil().clamp(1.0, MAX_SUBSTEPS);
        let h = dt / substeps;
        let closing = 1.0 - (1.0 - 1.0 / handling.mass).powf(h / REFERENCE_TICK);
        let boost = if controls.boost {
            handling.boost_factor
        } else {
            1.0
        };
        let mut displacement = Vec2::ZERO;
        for _ in 0..substeps as u32 {
            let input = match handling.steering {
                Steering::Rudder => self.turn(handling, controls, h),
                _ if controls.boost && controls.direction == Vec2::ZERO => self.heading,
                _ => controls.direction.clamp_length_max(1.0),
            };
            if input == Vec2::ZERO {
                self.coast(handling, closing, h);
            } else {
                self.throttle = (self.throttle + handling.acceleration * boost * h)
                    .min(handling.max_speed * boost);
                let change = (input * self.throttle - self.velocity) * closing;
                let change = change.clamp_length_max(handling.grip() * boost * h);
                self.velocity += change;
                self.is_adrift &= self.velocity.dot(input) <= 0.0;
                // A step moves at its final velocity, and so runs half a step ahead. Shorter steps
                // are given the same head start as the reference tick has.
                displacement += change * (REFERENCE_TICK - h) * 0.5;
            }
            self.push_left = (self.push_left - h).max(0.0);
            displacement += self.velocity * h;
        }
        displacement
    }

    fn coast(&mut self, handling: &Handling, closing: f32, h: f32) {
        if self.is_adrift && self.push_left > 0.0 {
            self.velocity /= 1.0 + WATER_DRAG * h;
            self.throttle = self.velocity.length();
            return;
        }
        // After a boost it is still faster than the engine drives it.
        let speed = self.throttle.max(self.velocity.length());
        self.throttle = (speed - handling.deceleration * h).max(0.0);
        let braking = handling.grip().min(handling.deceleration);
        self.velocity -= (self.velocity * closing).clamp_length_max(braking * h);
        self.velocity = self.velocity.clamp_length_max(self.throttle);
    }

    /// Turns the hull by the rudder for `h` seconds, and returns the input along it.
    fn turn(&mut self, handling: &Handling, controls: &Controls, h: f32) -> Vec2 {
        let (wanted, strength) = controls.direction.normalize_and_length();
        let boost = f32::from(controls.boost && strength == 0.0 && controls.throttle == 0.0);
        let (mut rudder, mut throttle) = (controls.rudder, controls.throttle + boost);
        // A rudder works in the water that flows past it, which the propeller adds to.
        let wash = self.throttle * f32::from(throttle != 0.0 || strength > 0.0);
        let flow =
            (wash.max(self.velocity.length()) / (0.5 * handling.max_speed).max(1.0)).min(1.0);
        let most = handling.rudder_speed * flow * h;
        if strength > 0.0 {
            let error = trig::angle_of(Vec2::new(
                self.heading.dot(wanted),
                self.heading.perp_dot(wanted),
            ));
            rudder += (error / most.max(1e-9)).clamp(-1.0, 1.0);
            // It eases off while it points elsewhere, or it would circle a near goal for ever.
            throttle += strength.min(1.0) * self.heading.dot(wanted).max(0.25);
        }
        if throttle < 0.0 && self.velocity.dot(self.heading) < 0.0 {
            rudder = -rudder;
        }
        let half_turn = trig::direction(0.5 * rudder.clamp(-1.0, 1.0) * most);
        let midway = half_turn.rotate(self.heading);
        self.heading = half_turn.rotate(midway).normalize_or(Vec2::X);
        let astern = (handling.reverse_speed / handling.max_speed.max(1.0)).min(1.0);
        midway * throttle.clamp(-1.0, 1.0) * if throttle < 0.0 { astern } else { 1.0 }
    }
}
