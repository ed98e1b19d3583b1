use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use glam::{Vec2, Vec3};

/// What [`Vec2`] and [`Vec3`] have in common, for code that is written once for both.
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

    /// The unit vector along the y axis.
    const Y: Self;

    /// Infinite along each axis.
    const INFINITY: Self;

    /// The same, the other way.
    const NEG_INFINITY: Self;

    /// With `value` along each axis.
    fn splat(value: f32) -> Self;

    /// The lesser along each axis.
    fn min(self, other: Self) -> Self;

    /// The greater along each axis.
    fn max(self, other: Self) -> Self;

    /// Whether each pair's first is at most its second, along each axis. Not so for NaN.
    fn are_ordered(pairs: [(Self, Self); 2]) -> bool;

    /// Unit vectors at right angles to this unit vector and each other. In 2D the second is zero.
    fn tangents(self) -> [Self; 2];

    /// Multiplied by `factors`, axis by axis.
    fn scaled(self, factors: Self) -> Self;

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

macro_rules! impl_vector {
    ($type:ident, $tangents:expr) => {
        impl Vector for $type {
            const ZERO: Self = $type::ZERO;
            const Y: Self = $type::Y;
            const INFINITY: Self = $type::INFINITY;
            const NEG_INFINITY: Self = $type::NEG_INFINITY;

            #[inline]
            fn splat(value: f32) -> Self {
                $type::splat(value)
            }

            #[inline]
            fn min(self, other: Self) -> Self {
                $type::min(self, other)
            }

            #[inline]
            fn max(self, other: Self) -> Self {
                $type::max(self, other)
            }

            #[inline]
            fn are_ordered([a, b]: [(Self, Self); 2]) -> bool {
                (a.0.cmple(a.1) & b.0.cmple(b.1)).all()
            }

            #[inline]
            fn scaled(self, factors: Self) -> Self {
                self * factors
            }

            fn tangents(self) -> [Self; 2] {
                $tangents(self)
            }

            #[inline]
            fn dot(self, other: Self) -> f32 {
                $type::dot(self, other)
            }
        }
    };
}
impl_vector!(Vec2, |unit: Vec2| [unit.perp(), Vec2::ZERO]);
impl_vector!(Vec3, |unit: Vec3| unit.any_orthonormal_pair().into());
