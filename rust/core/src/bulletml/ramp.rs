//! A bullet's movement in the pattern's terms, and the changes to it that are under way.

use glam::Vec2;

use crate::math::lanes::ones;
use crate::math::trig;

/// The values that an action can change over time, as indices of [`Movement`] and [`Ramps`].
pub(super) const DIRECTION: usize = 0;
pub(super) const SPEED: usize = 1;
/// And the next: the velocity that `accel` adds along x, and along y.
pub(super) const DRIFT: usize = 2;

/// Degrees, and units a frame.
pub(super) type Movement = [f64; 4];

/// The direction of a gun, and of an aim with no target.
pub(super) const DOWN: f64 = 180.0;

/// An even change of one value, between two frames.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ramp {
    pub from: f64,
    pub to: f64,
    pub start: u32,
    pub end: u32,
}

impl Ramp {
    /// For each frame before its end.
    #[inline]
    pub fn slope(&self) -> f64 {
        (self.to - self.from) / f64::from(self.end - self.start)
    }

    #[inline]
    pub fn at(&self, frame: u32) -> f64 {
        match frame < self.end {
            true => self.from + self.slope() * f64::from(frame.saturating_sub(self.start)),
            false => self.to,
        }
    }
}

/// At most one ramp for each value of a [`Movement`].
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(super) struct Ramps {
    /// A bit for each that is under way.
    active: u64,
    ramps: [Ramp; 4],
}

impl Ramps {
    pub fn is_empty(&self) -> bool {
        self.active == 0
    }

    pub fn start(&mut self, value: usize, ramp: Ramp) {
        self.ramps[value] = ramp;
        self.active |= 1 << value;
    }

    pub fn get(&self, value: usize) -> Option<Ramp> {
        (self.active & 1 << value != 0).then(|| self.ramps[value])
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Ramp)> {
        ones(self.active).map(|value| (value, &self.ramps[value & 3]))
    }

    /// Brings a movement up to a frame, and drops the ramps that have ended.
    #[inline]
    pub fn apply(&mut self, frame: u32, movement: &mut Movement) {
        for value in ones(self.active).map(|value| value & 3) {
            let ramp = &self.ramps[value];
            movement[value] = match value {
                DIRECTION => within_a_turn(ramp.at(frame)),
                _ => ramp.at(frame),
            };
            self.active &= !(u64::from(frame >= ramp.end) << value);
        }
    }
}

/// From 0 to 360, both included: which of the two it is decides the way round of a half turn.
#[inline]
pub(super) fn within_a_turn(degrees: f64) -> f64 {
    if degrees > 360.0 {
        degrees - 360.0 * ((degrees / 360.0).ceil() - 1.0)
    } else if degrees < 0.0 {
        degrees - 360.0 * (degrees / 360.0).floor()
    } else {
        degrees
    }
}

/// The vector of length 1 that points this way.
#[inline]
pub(super) fn heading(degrees: f64) -> Vec2 {
    -trig::direction(degrees.to_radians() as f32).perp()
}

/// The way that a vector points, if it has one.
pub(super) fn direction_of(vector: Vec2) -> Option<f64> {
    let radians = trig::angle_of(vector.try_normalize()?.perp());
    Some(within_a_turn(f64::from(radians).to_degrees()))
}
