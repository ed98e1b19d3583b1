//! The ranges that properties and arguments must lie in, and the one error that refuses the rest.

use std::fmt::Display;
use std::ops::RangeInclusive;

use godot::obj::WithBaseField;
use godot::prelude::*;

use super::lock::log_error;

/// A position, or a signed length, speed or acceleration.
pub const SIGNED: RangeInclusive<f32> = -1e7..=1e7;
/// A length, speed or acceleration.
pub const SIZE: RangeInclusive<f32> = 0.0..=1e7;
/// An angle in radians, or a rate of turn in radians a second.
pub const ANGLE: RangeInclusive<f32> = -1e6..=1e6;
/// A time in seconds.
pub const TIME: RangeInclusive<f32> = 0.0..=1e6;
/// A weight or other factor.
pub const FACTOR: RangeInclusive<f32> = 0.0..=1000.0;
/// A set of physics layers, or a seed.
pub const BITS: RangeInclusive<i64> = 0..=u32::MAX as i64;

/// A value whose every component can be held to a range of `Bound`.
pub trait Bounded<Bound>: Display {
    /// False for NaN too.
    fn lies_in(&self, range: &RangeInclusive<Bound>) -> bool;
}

impl Bounded<f32> for f32 {
    fn lies_in(&self, range: &RangeInclusive<f32>) -> bool {
        range.contains(self)
    }
}

impl Bounded<i64> for i64 {
    fn lies_in(&self, range: &RangeInclusive<i64>) -> bool {
        range.contains(self)
    }
}

impl Bounded<f32> for Vector2 {
    fn lies_in(&self, range: &RangeInclusive<f32>) -> bool {
        self.x.lies_in(range) && self.y.lies_in(range)
    }
}

impl Bounded<f32> for Vector3 {
    fn lies_in(&self, range: &RangeInclusive<f32>) -> bool {
        self.to_array().iter().all(|part| part.lies_in(range))
    }
}

impl Bounded<f32> for Rect2 {
    fn lies_in(&self, range: &RangeInclusive<f32>) -> bool {
        self.position.lies_in(range) && self.size.lies_in(range)
    }
}

/// The rule that `value` breaks, if it is out of range.
#[inline]
pub fn check<Bound: Display>(
    value: &impl Bounded<Bound>,
    range: RangeInclusive<Bound>,
) -> Result<(), String> {
    match value.lies_in(&range) {
        true => Ok(()),
        false => Err(format!("from {} to {}", range.start(), range.end())),
    }
}

/// Whether `value` is in range. If not, logs the error for `subject`, which names the class and
/// the property or argument: `"EnemyWave.speed"`, `"Swarm2D.spawn: position"`.
#[inline]
pub fn accepts<Bound: Display>(
    subject: &str,
    value: &impl Bounded<Bound>,
    range: RangeInclusive<Bound>,
) -> bool {
    check(value, range)
        .map_err(|rule| refuse(subject, value, &rule))
        .is_ok()
}

/// Logs that `subject` can't be `value`, and what it must be.
#[cold]
pub fn refuse(subject: &str, value: &dyn Display, rule: &dyn Display) {
    log_error!("{subject} can't be {value}: it must be {rule}. Nothing was changed.");
}

/// [`refuse`] for a setter, which holds its object. A script's `Logger` may read that object.
#[cold]
pub fn refuse_property<T: WithBaseField>(
    this: &mut T,
    name: &str,
    value: &dyn Display,
    rule: &str,
) {
    let _released = this.base_mut();
    refuse(&format!("{}.{name}", T::class_id()), value, &rule);
}

/// [`accepts`] for a setter.
#[inline]
pub fn accepts_property<T: WithBaseField, Bound: Display>(
    this: &mut T,
    name: &str,
    value: &impl Bounded<Bound>,
    range: RangeInclusive<Bound>,
) -> bool {
    check(value, range)
        .map_err(|rule| refuse_property(this, name, value, &rule))
        .is_ok()
}
