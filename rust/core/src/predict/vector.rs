use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use glam::{Vec2, Vec3};

/// What prediction needs of [`Vec2`] and [`Vec3`], so that it is written once for both.
pub trait Vector:
    Copy
    + Debug
    + Default
    + PartialEq
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + AddAssign
    + SubAssign
{
    /// No length in any direction.
    const ZERO: Self;

    /// The dot product.
    fn dot(self, other: Self) -> f32;

    /// The length.
    fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The direction, or zero if there is none.
    fn normalize_or_zero(self) -> Self {
        let length = self.length();
        if length > 0.0 {
            self / length
        } else {
            Self::ZERO
        }
    }
}

impl Vector for Vec2 {
    const ZERO: Self = Vec2::ZERO;

    #[inline]
    fn dot(self, other: Self) -> f32 {
        Vec2::dot(self, other)
    }
}

impl Vector for Vec3 {
    const ZERO: Self = Vec3::ZERO;

    #[inline]
    fn dot(self, other: Self) -> f32 {
        Vec3::dot(self, other)
    }
}
