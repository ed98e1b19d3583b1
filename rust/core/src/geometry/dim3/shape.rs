//! Collision shapes, as a sphere meets them.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3, Vec3Swizzles};

use super::{Hull, Triangle, TriangleMesh};
use crate::math::Aabb;

/// A shape in its own space, with any scale already applied. Jolt rounds the edges of boxes and
/// cylinders to a radius of `rounding`; for Godot Physics that is zero.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Shape3D {
    /// All that is behind the plane `normal · x = distance`.
    Boundary { normal: Vec3, distance: f32 },
    /// Reaches `half` each way.
    Box { half: Vec3, rounding: f32 },
    /// All within `radius` of the y axis between `±half_length`: a sphere if that is zero.
    Capsule { half_length: f32, radius: f32 },
    /// Stands along the y axis.
    Cylinder {
        half_length: f32,
        radius: f32,
        rounding: f32,
    },
    /// A convex polyhedron.
    Hull(Arc<Hull>),
    /// A surface with no inside.
    Mesh(Arc<TriangleMesh>),
}

impl Shape3D {
    /// A ball of this radius.
    pub fn sphere(radius: f32) -> Self {
        Self::Capsule {
            half_length: 0.0,
            radius,
        }
    }

    /// The box that holds it, in its own space.
    pub fn bounds(&self) -> Aabb<Vec3> {
        let half = match *self {
            Self::Boundary { .. } => Vec3::splat(1e15),
            Self::Box { half, .. } => half,
            Self::Capsule {
                half_length,
                radius,
            } => Vec3::Y * half_length + radius,
            Self::Cylinder {
                half_length,
                radius,
                ..
            } => Vec3::new(radius, half_length, radius),
            Self::Hull(ref hull) => return hull.bounds,
            Self::Mesh(ref mesh) => return mesh.bounds,
        };
        Aabb::from_half_size(Vec3::ZERO, half)
    }
}

/// What kind of place a [`SurfacePoint`] is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Feature {
    /// A flat face, or a surface that is round by nature.
    Surface,
    /// An edge or corner of a box or hull, beside the face with this normal.
    Rim(Vec3),
    /// A mesh's triangle, with the corners that [`Triangle::nearest`] reports.
    Triangle(Triangle, u8),
}

/// The point of a shape, or of one of its triangles, that is nearest to a ball's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SurfacePoint {
    pub point: Vec3,
    /// Out of the shape.
    pub normal: Vec3,
    /// From `point` to the centre. Negative if the centre is inside the shape.
    pub distance: f32,
    pub feature: Feature,
}

impl SurfacePoint {
    /// On a surface that stands `radius` off from `core`.
    pub fn beyond(core: Vec3, radius: f32, centre: Vec3) -> Self {
        let (normal, length) = (centre - core).normalize_and_length();
        Self::along(normal, length - radius, centre)
    }

    fn along(normal: Vec3, distance: f32, centre: Vec3) -> Self {
        Self {
            point: centre - normal * distance,
            normal,
            distance,
            feature: Feature::Surface,
        }
    }

    fn beside(mut self, face: Vec3) -> Self {
        if self.normal.distance_squared(face) > 1e-8 {
            self.feature = Feature::Rim(face);
        }
        self
    }
}

/// A shape at its place in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedShape {
    pub(crate) shape: Shape3D,
    rotation: Mat3,
    origin: Vec3,
    pub(crate) bounds: Aabb<Vec3>,
}

impl PlacedShape {
    /// `shape`, turned by `rotation` and then moved to `origin`.
    pub fn new(shape: Shape3D, rotation: Mat3, origin: Vec3) -> Self {
        let local = shape.bounds();
        let centre = rotation * local.centre() + origin;
        Self {
            bounds: Aabb::from_half_size(centre, rotation.abs() * local.size() * 0.5),
            shape,
            rotation,
            origin,
        }
    }

    /// Carried along by a rigid `shift`.
    pub(crate) fn moved(&self, shift: Affine3A) -> Self {
        let rotation = Mat3::from(shift.matrix3) * self.rotation;
        Self::new(
            self.shape.clone(),
            rotation,
            shift.transform_point3(self.origin),
        )
    }

    /// The middle of the box that holds it.
    pub fn middle(&self) -> Vec3 {
        self.bounds.centre()
    }

    /// Half its size along its own shortest axis.
    pub fn least_half_size(&self) -> f32 {
        self.shape.bounds().size().min_element() * 0.5
    }

    /// The radius of a sphere about `point` that holds the whole shape.
    pub fn reach_from(&self, point: Vec3) -> f32 {
        let local = self.shape.bounds();
        let own = match self.shape {
            Shape3D::Capsule { .. } => local.max.y,
            _ => local.min.abs().max(local.max.abs()).length(),
        };
        own + self.origin.distance(point)
    }

    /// Visits the touch of each convex piece that may be within `reach` of `centre`, and returns
    /// a distance that no piece is nearer than.
    #[inline]
    pub(crate) fn nearest_points(
        &self,
        centre: Vec3,
        reach: f32,
        mut visit: impl FnMut(SurfacePoint),
    ) -> f32 {
        let local = self.rotation.transpose() * (centre - self.origin);
        let touch = match self.shape {
            Shape3D::Boundary { normal, distance } => {
                SurfacePoint::along(normal, normal.dot(local) - distance, local)
            }
            Shape3D::Box { half, rounding } => on_box(half, rounding, local),
            Shape3D::Capsule {
                half_length,
                radius,
            } => {
                let core = Vec3::Y * local.y.max(-half_length).min(half_length);
                SurfacePoint::beyond(core, radius, local)
            }
            Shape3D::Cylinder {
                half_length,
                radius,
                rounding,
            } => {
                // Seen in the plane through its axis and the centre, a cylinder is a box.
                let (out, across) = local.xz().normalize_and_length();
                let half = Vec3::new(radius, half_length, f32::MAX);
                let flat = on_box(half, rounding, Vec3::new(across, local.y, 0.0));
                let normal = Vec3::new(out.x, 1.0, out.y) * flat.normal.xyx();
                SurfacePoint::along(normal, flat.distance, local)
            }
            Shape3D::Hull(ref hull) => {
                let (core, face) = hull.nearest(local);
                let height = (local - core).dot(face);
                if height <= 1e-6 {
                    SurfacePoint::along(face, height - hull.rounding, local)
                } else {
                    SurfacePoint::beyond(core, hull.rounding, local).beside(face)
                }
            }
            Shape3D::Mesh(ref mesh) => {
                mesh.for_each_in(
                    Aabb::from_half_size(local, Vec3::splat(reach)),
                    |triangle| {
                        visit(on_triangle(self.place(triangle), centre));
                    },
                );
                return 0.0;
            }
        };
        if touch.distance <= reach {
            let mut placed =
                SurfacePoint::along(self.rotation * touch.normal, touch.distance, centre);
            if let Feature::Rim(face) = touch.feature {
                placed.feature = Feature::Rim(self.rotation * face);
            }
            visit(placed);
        }
        touch.distance
    }

    /// Whether a ball overlaps the shape.
    pub(crate) fn overlaps(&self, centre: Vec3, radius: f32) -> bool {
        let mut found = false;
        if self.bounds.separation(centre) <= radius {
            self.nearest_points(centre, radius, |touch| found |= touch.distance <= radius);
        }
        found
    }

    /// Whether this is a world boundary, and `point` is not over the square of it that reaches
    /// `half_size` each way. That is all that Jolt is sure to have (`PlaneShape.cpp`).
    pub(crate) fn is_off_boundary(&self, point: Vec3, half_size: f32) -> bool {
        let Shape3D::Boundary { normal, .. } = self.shape else {
            return false;
        };
        let local = self.rotation.transpose() * (point - self.origin);
        let across = normal.cross(Vec3::Y).normalize_or(Vec3::X);
        [across, across.cross(normal)]
            .iter()
            .any(|axis| axis.dot(local).abs() > half_size)
    }

    /// The corners of the face of a box that looks most along `normal`, in order round it.
    pub(crate) fn box_face(&self, normal: Vec3) -> Option<[Vec3; 4]> {
        let Shape3D::Box { half, .. } = self.shape else {
            return None;
        };
        let local = self.rotation.transpose() * normal;
        let axis = local.abs().max_position();
        let arm = |turn: usize| self.rotation.col((axis + turn) % 3) * half[(axis + turn) % 3];
        let middle = self.origin + arm(0) * local[axis].signum();
        let (u, v) = (arm(1), arm(2));
        Some([u + v, u - v, -u - v, v - u].map(|corner| middle + corner))
    }

    /// Whether it is a mesh that can be met from one side only.
    pub fn is_one_sided(&self) -> bool {
        matches!(&self.shape, Shape3D::Mesh(mesh) if !mesh.two_sided)
    }

    /// Whether the engine ignores this touch for being on the back of a one-sided triangle.
    pub(crate) fn is_back(&self, touch: &SurfacePoint) -> bool {
        matches!((&self.shape, touch.feature), (Shape3D::Mesh(mesh), Feature::Triangle(triangle, _))
            if !mesh.two_sided && triangle.normal().dot(touch.normal) < 0.0)
    }

    fn place(&self, triangle: &Triangle) -> Triangle {
        Triangle(
            triangle
                .0
                .map(|corner| self.rotation * corner + self.origin),
        )
    }
}

#[inline]
fn on_box(half: Vec3, rounding: f32, centre: Vec3) -> SurfacePoint {
    let outside = centre.abs() - half;
    let axis = outside.max_position();
    let face = Vec3::AXES[axis] * centre[axis].signum();
    if (outside + rounding)
        .cmpgt(Vec3::ZERO)
        .bitmask()
        .count_ones()
        <= 1
    {
        return SurfacePoint::along(face, outside[axis], centre);
    }
    let core = centre.max(rounding - half).min(half - rounding);
    SurfacePoint::beyond(core, rounding, centre).beside(face)
}

pub(crate) fn on_triangle(triangle: Triangle, centre: Vec3) -> SurfacePoint {
    let (point, corners) = triangle.nearest(centre);
    let mut touch = SurfacePoint::beyond(point, 0.0, centre);
    if corners == 0b111 {
        touch.normal = triangle.normal() * triangle.normal().dot(touch.normal).signum();
    }
    touch.feature = Feature::Triangle(triangle, corners);
    touch
}
