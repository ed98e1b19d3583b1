//! Random values as pure functions of a key, so that a member needs no generator of its own.

use std::f32::consts::PI;

use glam::Vec2;

use super::trig;

/// A new key from `key` and `value`, in which every bit depends on both.
#[inline]
pub(crate) fn combine(key: u32, value: u32) -> u32 {
    let wide = (u64::from(key) << 32 | u64::from(value)) ^ 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(wide) * u128::from(wide.rotate_left(29) ^ 0xd1b5_4a32_d192_ed03);
    let folded = (product >> 64) as u64 ^ product as u64;
    (folded >> 32) as u32 ^ folded as u32
}

/// From -1 to 1.
#[inline]
pub(crate) fn signed(key: u32) -> f32 {
    combine(key, 0) as i32 as f32 / i32::MAX as f32
}

pub(crate) fn unit_vector(key: u32) -> Vec2 {
    trig::direction(signed(key) * PI)
}
