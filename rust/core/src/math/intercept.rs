//! Aiming where a moving target will be.

use glam::Vec2;

/// When something leaving the origin in a straight line at `speed` can first meet a target that is
/// at `offset` and moves at `velocity`. `None` if the target outruns it.
#[inline(always)]
pub fn intercept_time(offset: Vec2, velocity: Vec2, speed: f32) -> Option<f32> {
    // |offset + velocity·t| = speed·t, in the form that stays exact when the two speeds are equal.
    let closing = -offset.dot(velocity);
    let discriminant =
        closing * closing + (speed * speed - velocity.length_squared()) * offset.length_squared();
    let time = offset.length_squared() / (closing + discriminant.sqrt());
    (time.is_finite() && time >= 0.0).then_some(time)
}

/// The offset to aim at to meet that target, or `offset` itself if it can't be met.
#[inline(always)]
pub fn lead(offset: Vec2, velocity: Vec2, speed: f32) -> Vec2 {
    offset + velocity * intercept_time(offset, velocity, speed).unwrap_or(0.0)
}
