//! Axis-aligned boxes, in 2D and in 3D.

use glam::{Vec2, Vec3};
use wide::f32x16;

use super::Vector;

/// An axis-aligned box, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<V = Vec2> {
    /// The corner that is lowest along each axis.
    pub min: V,
    /// The opposite corner.
    pub max: V,
}

impl<V: Vector> Default for Aabb<V> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<V: Vector> Aabb<V> {
    /// Holds no point, and adds nothing to a union.
    pub const EMPTY: Self = Self {
        min: V::INFINITY,
        max: V::NEG_INFINITY,
    };

    /// The box from its lowest corner to its highest.
    #[inline]
    pub fn new(min: V, max: V) -> Self {
        Self { min, max }
    }

    /// The box with these opposite corners.
    #[inline]
    pub fn between(a: V, b: V) -> Self {
        Self::new(a.min(b), a.max(b))
    }

    /// The box that reaches `half` each way from `centre`.
    #[inline]
    pub fn from_half_size(centre: V, half: V) -> Self {
        Self::new(centre - half, centre + half)
    }

    /// The smallest box that holds the points.
    pub fn around(points: impl IntoIterator<Item = V>) -> Self {
        let boxes = points.into_iter().map(|point| Self::new(point, point));
        boxes.fold(Self::EMPTY, Self::union)
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// With every side moved outward.
    #[inline]
    pub fn grown(self, by: f32) -> Self {
        Self::new(self.min - V::splat(by), self.max + V::splat(by))
    }

    /// The box round all that this one passes over as it moves by `motion`.
    #[inline]
    pub fn swept(self, motion: V) -> Self {
        self.union(Self::new(self.min + motion, self.max + motion))
    }

    /// Its length along each axis.
    #[inline]
    pub fn size(self) -> V {
        self.max - self.min
    }

    /// Half of that.
    #[inline]
    pub fn half_size(self) -> V {
        self.size() * 0.5
    }

    /// Its middle.
    #[inline]
    pub fn centre(self) -> V {
        (self.min + self.max) * 0.5
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        V::are_ordered([(self.min, other.max), (other.min, self.max)])
    }

    /// Whether all of `other` lies in it.
    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        V::are_ordered([(self.min, other.min), (other.max, self.max)])
    }

    /// False for a point that is not a number.
    #[inline]
    pub fn contains(self, point: V) -> bool {
        self.encloses(Self::new(point, point))
    }
}

impl Aabb<Vec2> {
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
}

impl Aabb<Vec3> {
    /// How far outside the box `point` is, along the axis where it is furthest out. Negative
    /// inside. It is never more than the true distance.
    #[inline]
    pub fn separation(self, point: Vec3) -> f32 {
        (self.min - point).max(point - self.max).max_element()
    }
}
