//! Upright boxes.

use glam::Vec2;
use wide::{f32x4, f32x16};

use crate::math::lanes::Vec2x4;

/// An upright box, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// Holds no point, and adds nothing to a union.
    pub const EMPTY: Self = Self {
        min: Vec2::INFINITY,
        max: Vec2::NEG_INFINITY,
    };

    /// The box with these opposite corners.
    #[inline]
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    /// The smallest box that holds the points.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let boxes = points.into_iter().map(|point| Self::between(point, point));
        boxes.fold(Self::EMPTY, Self::union)
    }

    /// As [`Self::around`], eight points at a time.
    pub(crate) fn around_slice(points: &[Vec2]) -> Self {
        let (eights, rest) = points.as_chunks::<8>();
        let (mut min, mut max) = (
            f32x16::splat(f32::INFINITY),
            f32x16::splat(f32::NEG_INFINITY),
        );
        for eight in eights.iter().map(|eight| bytemuck::cast(*eight)) {
            (min, max) = (min.fast_min(eight), max.fast_max(eight));
        }
        let [min, max]: [[Vec2; 8]; 2] = bytemuck::cast([min, max]);
        let boxes = min.into_iter().zip(max).map(|(min, max)| Self { min, max });
        boxes.fold(Self::around(rest.iter().copied()), Self::union)
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// With every side moved outward.
    #[inline]
    pub fn grown(self, by: f32) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    #[inline]
    pub(crate) fn size(self) -> Vec2 {
        self.max - self.min
    }

    #[inline]
    pub(crate) fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// False for a point that is not a number.
    #[inline]
    pub(crate) fn contains(self, point: Vec2) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    #[inline(always)]
    pub(crate) fn contains_each(self, points: Vec2x4) -> f32x4 {
        let (min, max) = (Vec2x4::splat(self.min), Vec2x4::splat(self.max));
        points.x.simd_ge(min.x)
            & points.y.simd_ge(min.y)
            & points.x.simd_le(max.x)
            & points.y.simd_le(max.y)
    }
}
