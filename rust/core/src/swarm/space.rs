//! Members that live in a node's own coordinates, and move along with it.

use glam::{Affine2, Mat2, Vec2};

use crate::math::Aabb;
use crate::motion::{Obstacles, Target};

/// Where a swarm's own coordinates are in the world, at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Basis {
    pub transform: Affine2,
    /// Of the transform's matrix; or, if that is flat, of the last one that was not.
    inverse: Mat2,
}

impl Basis {
    pub const GLOBAL: Self = Self {
        transform: Affine2::IDENTITY,
        inverse: Mat2::IDENTITY,
    };

    pub fn moved_to(self, transform: Affine2) -> Self {
        let is_flat = transform.matrix2.determinant().abs() < 1e-10;
        let inverse = match is_flat {
            true => self.inverse,
            false => transform.matrix2.inverse(),
        };
        Self { transform, inverse }
    }

    #[inline]
    pub fn point_to_global(&self, point: Vec2) -> Vec2 {
        self.transform.transform_point2(point)
    }

    #[inline]
    pub fn vector_to_global(&self, vector: Vec2) -> Vec2 {
        self.transform.matrix2 * vector
    }

    #[inline]
    pub fn point_to_local(&self, point: Vec2) -> Vec2 {
        self.inverse * (point - self.transform.translation)
    }

    #[inline]
    pub fn vector_to_local(&self, vector: Vec2) -> Vec2 {
        self.inverse * vector
    }

    /// What a radius is multiplied by: under an uneven scale, the circle of the same area.
    pub fn scale(&self) -> f32 {
        self.transform.matrix2.determinant().abs().sqrt()
    }

    /// No length is multiplied by more.
    pub fn stretch(&self) -> f32 {
        let (x_axis, y_axis) = (self.transform.x_axis, self.transform.y_axis);
        (x_axis.length_squared().max(y_axis.length_squared()) + x_axis.dot(y_axis).abs()).sqrt()
    }
}

/// How a swarm's own coordinates move over some time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Space {
    pub start: Basis,
    pub end: Basis,
}

impl Space {
    pub fn standing_at(basis: Basis) -> Self {
        Self {
            start: basis,
            end: basis,
        }
    }

    /// A flip or a quarter turn in one tick is a change of facing, and sweeps through nothing.
    pub fn skip_flip(&mut self) {
        let (from, to) = (self.start.transform, self.end.transform);
        if from.x_axis.dot(to.x_axis).min(from.y_axis.dot(to.y_axis)) < 1e-3 {
            self.start = self.end;
        }
    }

    pub fn at(&self, share: f32) -> Basis {
        if share <= 0.0 {
            return self.start;
        }
        if share >= 1.0 {
            return self.end;
        }
        let (from, to) = (self.start.transform, self.end.transform);
        self.end.moved_to(Affine2::from_cols(
            from.x_axis.lerp(to.x_axis, share),
            from.y_axis.lerp(to.y_axis, share),
            from.translation.lerp(to.translation, share),
        ))
    }

    pub fn during(&self, time: [f32; 2]) -> Self {
        let [start, end] = time.map(|share| self.at(share));
        Self { start, end }
    }

    /// How far a point is carried along.
    #[inline]
    pub fn carry(&self, point: Vec2) -> Vec2 {
        self.end.point_to_global(point) - self.start.point_to_global(point)
    }

    /// A global target, as it is seen from this space in a step of `seconds`.
    pub fn target_to_local(&self, target: Target, seconds: f32) -> Target {
        let position = self.end.point_to_local(target.position);
        let carried = self.carry(position) / seconds.max(1e-9);
        Target {
            position,
            shift: position - self.start.point_to_local(target.position - target.shift),
            velocity: self.end.vector_to_local(target.velocity - carried),
        }
    }

    /// A global box round all that a local one passes over.
    pub fn enclose(&self, local: Aabb) -> Aabb {
        let corners = |basis: Basis| {
            let Aabb { min, max } = local;
            [min, max, min.with_x(max.x), min.with_y(max.y)].map(|at| basis.point_to_global(at))
        };
        Aabb::around([self.start, self.end].into_iter().flat_map(corners))
    }
}

/// Global obstacles, for a motion that works in a swarm's own coordinates.
pub(super) struct LocalObstacles<'a> {
    pub global: &'a (dyn Obstacles + Sync),
    pub basis: Basis,
}

impl Obstacles for LocalObstacles<'_> {
    fn blocks(&self, from: Vec2, displacement: Vec2, radius: f32, mask: u32) -> bool {
        self.global.blocks(
            self.basis.point_to_global(from),
            self.basis.vector_to_global(displacement),
            radius * self.basis.scale(),
            mask,
        )
    }
}
