//! Trigonometry that gives the same bits on every platform, which the system's does not.
//!
//! The sines and arctangents are plain arithmetic with no tables, so a loop of them is compiled to
//! vector instructions. Each is within 3e-7 of the true value.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::Vec2;

/// The unit vector at `angle` radians: its cosine and its sine.
#[inline]
pub fn direction(angle: f32) -> Vec2 {
    use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};
    /// Adding this leaves a whole number in the lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let quarters = f64::from(angle) * FRAC_2_PI + ROUNDER;
    let rest = f64::from(angle) - (quarters - ROUNDER) * FRAC_PI_2;
    past_quarter_turns(quarters.to_bits() as u32, rest as f32)
}

/// [`direction`] with no `f64`, so twice as many fit in a vector. It loses a ten-millionth of the
/// angle, which must be under a million.
#[inline(always)]
pub(crate) fn coarse_direction(angle: f32) -> Vec2 {
    const ROUNDER: f32 = (3 << 22) as f32;
    let quarters = angle * std::f32::consts::FRAC_2_PI + ROUNDER;
    past_quarter_turns(quarters.to_bits(), angle - (quarters - ROUNDER) * FRAC_PI_2)
}

/// The unit vector `angle` past some `quarters` of a turn. The angle is within an eighth of a turn.
#[inline(always)]
pub(super) fn past_quarter_turns(quarters: u32, angle: f32) -> Vec2 {
    // Taylor series. The first terms left out are under 3e-8.
    let square = angle * angle;
    let sine = series(
        square,
        [-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0],
    );
    let cosine = series(square, [-0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0]);
    let (sine, cosine) = (angle + angle * sine, 1.0 + cosine);
    let (x, y) = if quarters & 1 == 0 {
        (cosine, sine)
    } else {
        (sine, cosine)
    };
    let signed = |value: f32, half: u32| f32::from_bits(value.to_bits() ^ (half & 2) << 30);
    Vec2::new(signed(x, quarters.wrapping_add(1)), signed(y, quarters))
}

/// `a·x + b·x² + c·x³ + d·x⁴`.
#[inline(always)]
fn series(x: f32, [a, b, c, d]: [f32; 4]) -> f32 {
    x * (a + x * (b + x * (c + x * d)))
}

/// The angle of `vector`, from -π to π radians. That of a zero vector is zero.
#[inline(always)]
pub fn angle_of(vector: Vec2) -> f32 {
    let (x, y) = (vector.x.abs(), vector.y.abs());
    let (short, long) = if y > x { (x, y) } else { (y, x) };
    // Past a sixteenth of a turn it is measured from the diagonal, which keeps the series short.
    let (from, rise, run) = if short > long * (std::f32::consts::SQRT_2 - 1.0) {
        (FRAC_PI_4, short - long, short + long)
    } else {
        (0.0, short, long)
    };
    let slope = if run == 0.0 { 0.0 } else { rise / run };
    let square = slope * slope;
    let later = series(square, [1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0, -1.0 / 15.0]);
    let angle = from + (slope + slope * series(square, [-1.0 / 3.0, 0.2, later - 1.0 / 7.0, 0.0]));
    let angle = if y > x { FRAC_PI_2 - angle } else { angle };
    (if vector.x < 0.0 { PI - angle } else { angle }).copysign(vector.y)
}

/// e to the power of `x`.
#[inline]
pub fn exp(x: f32) -> f32 {
    libm::expf(x)
}
