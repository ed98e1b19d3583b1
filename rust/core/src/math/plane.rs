//! Lengths and limits that a vector loop can hold. glam's call into libm, and the standard `min`
//! and `max` take extra instructions and leave the sign of zero to the platform.

use glam::Vec2;

#[inline(always)]
pub fn length(vector: Vec2) -> f32 {
    vector.length_squared().sqrt()
}

/// Where the length is zero, so is the direction.
#[inline(always)]
pub fn direction_and_length(vector: Vec2) -> (Vec2, f32) {
    let length = length(vector);
    (
        vector * if length > 0.0 { 1.0 / length } else { 0.0 },
        length,
    )
}

/// `vector` at length 1, or `fallback` if it is zero or too long to measure.
#[inline(always)]
pub fn direction_or(vector: Vec2, fallback: Vec2) -> Vec2 {
    let (direction, length) = direction_and_length(vector);
    if (length > 0.0) & (length < f32::INFINITY) {
        direction
    } else {
        fallback
    }
}

/// `vector`, shortened to `most` if it is longer.
#[inline(always)]
pub fn limited(vector: Vec2, most: f32) -> Vec2 {
    let length = length(vector);
    vector * if length > most { most / length } else { 1.0 }
}

/// It is `least` if `value` is NaN.
#[inline(always)]
pub fn at_least(value: f32, least: f32) -> f32 {
    if value > least { value } else { least }
}

/// It is `most` if `value` is NaN.
#[inline(always)]
pub fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}

/// The nearest whole number to one that is not negative. From eight million up it may be one off.
#[inline(always)]
pub fn rounded(value: f32) -> f32 {
    const ROUNDER: f32 = (1 << 23) as f32;
    (value + ROUNDER) - ROUNDER
}
