//! Four vectors at once, for loops over many members.

use std::ops::{Add, Mul, Sub};

use glam::Vec2;
use wide::f32x4;

/// How many members a [`Vec2x4`] holds.
pub const LANES: usize = 4;

/// The four items from `start`. Those past the end are the default.
#[inline(always)]
pub fn load<T: Copy + Default>(items: &[T], start: usize) -> [T; LANES] {
    #[cold]
    fn padded<T: Copy + Default>(rest: &[T]) -> [T; LANES] {
        std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or_default())
    }
    let rest = &items[start..];
    match rest.first_chunk() {
        Some(four) => *four,
        None => padded(rest),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Vec2x4 {
    pub x: f32x4,
    pub y: f32x4,
}

impl Vec2x4 {
    #[inline(always)]
    pub fn new(vectors: [Vec2; LANES]) -> Self {
        let [ab, cd]: [f32x4; 2] = bytemuck::cast(vectors);
        let (ac, bd) = (ab.interleave_low(cd), ab.interleave_high(cd));
        Self {
            x: ac.interleave_low(bd),
            y: ac.interleave_high(bd),
        }
    }

    #[inline(always)]
    pub fn splat(vector: Vec2) -> Self {
        Self {
            x: f32x4::splat(vector.x),
            y: f32x4::splat(vector.y),
        }
    }

    #[inline(always)]
    pub fn load(vectors: &[Vec2], start: usize) -> Self {
        Self::new(load(vectors, start))
    }

    #[inline(always)]
    pub fn to_array(self) -> [Vec2; LANES] {
        bytemuck::cast([
            self.x.interleave_low(self.y),
            self.x.interleave_high(self.y),
        ])
    }

    /// Writes the lanes from `start`, as far as `vectors` goes.
    #[inline(always)]
    pub fn store(self, vectors: &mut [Vec2], start: usize) {
        #[cold]
        fn cut(four: [Vec2; LANES], rest: &mut [Vec2]) {
            rest.copy_from_slice(&four[..rest.len()]);
        }
        let rest = &mut vectors[start..];
        match rest.first_chunk_mut() {
            Some(four) => *four = self.to_array(),
            None => cut(self.to_array(), rest),
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32x4 {
        self.dot(self)
    }

    /// Where the length is zero, so is the direction.
    #[inline(always)]
    pub fn direction_and_length(self) -> (Self, f32x4) {
        let length = self.length_squared().sqrt();
        (self * ((f32x4::ONE / length) & length.simd_gt(0.0)), length)
    }

    /// `other` turned by this vector's angle and scaled by its length.
    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self {
            x: self.x * other.x - self.y * other.y,
            y: self.y * other.x + self.x * other.y,
        }
    }

    /// Zero where `mask` is not set.
    #[inline(always)]
    pub fn masked(self, mask: f32x4) -> Self {
        Self {
            x: self.x & mask,
            y: self.y & mask,
        }
    }
}

impl Add for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl Sub for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}

impl<Factor: Into<f32x4>> Mul<Factor> for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        let factor = factor.into();
        Self {
            x: self.x * factor,
            y: self.y * factor,
        }
    }
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// The lowest `count` bits, set.
#[inline(always)]
pub fn low_bits(count: usize) -> u64 {
    1_u64.unbounded_shl(count as u32).wrapping_sub(1)
}
