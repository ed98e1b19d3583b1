//! Where a collider is.

use glam::{Affine2, Mat2, Vec2};

use crate::math::Aabb;
use crate::math::lanes::Vec2x4;

/// A place and a direction, with no scale, so that circles stay circles in its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pose {
    pub origin: Vec2,
    pub x_axis: Vec2,
}

impl Pose {
    pub const IDENTITY: Self = Self {
        origin: Vec2::ZERO,
        x_axis: Vec2::X,
    };

    /// Splits a transform into a pose, and the scale and skew that come before it.
    pub fn split(transform: Affine2) -> (Self, Mat2) {
        let pose = Self {
            origin: transform.translation,
            x_axis: transform.x_axis.normalize_or(Vec2::X),
        };
        let [x, y] = [transform.x_axis, transform.y_axis].map(|axis| pose.unturn().rotate(axis));
        (pose, Mat2::from_cols(x, y))
    }

    #[inline(always)]
    fn unturn(self) -> Vec2 {
        Vec2::new(self.x_axis.x, -self.x_axis.y)
    }

    #[inline(always)]
    pub fn to_local(self, point: Vec2) -> Vec2 {
        self.unturn().rotate(point - self.origin)
    }

    #[inline(always)]
    pub fn direction_to_local(self, direction: Vec2) -> Vec2 {
        self.unturn().rotate(direction)
    }

    #[inline(always)]
    pub fn each_to_local(self, points: Vec2x4) -> Vec2x4 {
        Vec2x4::splat(self.unturn()).rotate(points - Vec2x4::splat(self.origin))
    }

    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.origin + self.turn(point)
    }

    pub fn turn(self, direction: Vec2) -> Vec2 {
        self.x_axis.rotate(direction)
    }

    pub fn towards(self, other: Self, fraction: f32) -> Self {
        if fraction >= 1.0 {
            return other;
        }
        let x_axis = if self.x_axis == other.x_axis {
            self.x_axis
        } else {
            Vec2::from_angle(self.x_axis.angle_to(other.x_axis) * fraction).rotate(self.x_axis)
        };
        Self {
            origin: self.origin + (other.origin - self.origin) * fraction,
            x_axis,
        }
    }

    /// A box round all that `local` passes over on the way to `end`.
    pub fn swept_bounds(self, end: Self, local: Aabb) -> Aabb {
        let bounds = self.enclose(local).union(end.enclose(local));
        if self.x_axis == end.x_axis {
            return bounds;
        }
        // A swing bulges past both of its ends, and a test's straight line cuts its corner.
        let arm = local.min.abs().max(local.max.abs()).length();
        let bulge = 1.0 / self.x_axis.midpoint(end.x_axis).length() - 1.0;
        bounds.grown(arm * bulge)
    }

    fn enclose(self, local: Aabb) -> Aabb {
        let (centre, half) = (self.to_world(local.centre()), local.size() / 2.0);
        let half = self.x_axis.abs() * half.x + self.x_axis.perp().abs() * half.y;
        Aabb::between(centre - half, centre + half)
    }
}
