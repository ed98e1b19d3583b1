//! Collision shapes, as a sphere meets them.

use std::sync::Arc;

use glam::{Mat3, Vec3, Vec3Swizzles};

use super::{Hull, Mesh, Triangle};
use crate::math::Aabb;

/// A shape in its own space, with any scale already applied. Jolt rounds the edges of boxes and
/// cylinders to a radius of `rounding`; for Godot Physics that is zero.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Shape {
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
    Mesh(Arc<Mesh>),
}

impl Shape {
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

/// What kind of place a [`Touch`] is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    /// A flat face, or a surface that is round by nature.
    Surface,
    /// An edge or corner of a box or hull, beside the face with this normal.
    Rim(Vec3),
    /// A mesh's triangle, with the corners that [`Triangle::nearest`] reports.
    Triangle(Triangle, u8),
}

/// The point of a shape, or of one of its triangles, that is nearest to a ball's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Touch {
    pub point: Vec3,
    /// Out of the shape.
    pub normal: Vec3,
    /// From `point` to the centre. Negative if the centre is inside the shape.
    pub distance: f32,
    pub part: Part,
}

impl Touch {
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
            part: Part::Surface,
        }
    }

    fn beside(mut self, face: Vec3) -> Self {
        if self.normal.distance_squared(face) > 1e-8 {
            self.part = Part::Rim(face);
        }
        self
    }
}

/// A shape at its place in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub(super) shape: Shape,
    rotation: Mat3,
    origin: Vec3,
    pub(super) bounds: Aabb<Vec3>,
}

impl Placed {
    /// `shape`, turned by `rotation` and then moved to `origin`.
    pub fn new(shape: Shape, rotation: Mat3, origin: Vec3) -> Self {
        let local = shape.bounds();
        let centre = rotation * local.centre() + origin;
        Self {
            bounds: Aabb::from_half_size(centre, rotation.abs() * local.size() * 0.5),
            shape,
            rotation,
            origin,
        }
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
            Shape::Capsule { .. } => local.max.y,
            _ => local.min.abs().max(local.max.abs()).length(),
        };
        own + self.origin.distance(point)
    }

    /// Visits the touch of each convex piece that may be within `reach` of `centre`, and returns
    /// a distance that no piece is nearer than.
    #[inline]
    pub(super) fn touches(&self, centre: Vec3, reach: f32, mut visit: impl FnMut(Touch)) -> f32 {
        let local = self.rotation.transpose() * (centre - self.origin);
        let touch = match self.shape {
            Shape::Boundary { normal, distance } => {
                Touch::along(normal, normal.dot(local) - distance, local)
            }
            Shape::Box { half, rounding } => on_box(half, rounding, local),
            Shape::Capsule {
                half_length,
                radius,
            } => {
                let core = Vec3::Y * local.y.max(-half_length).min(half_length);
                Touch::beyond(core, radius, local)
            }
            Shape::Cylinder {
                half_length,
                radius,
                rounding,
            } => {
                // Seen in the plane through its axis and the centre, a cylinder is a box.
                let (out, across) = local.xz().normalize_and_length();
                let half = Vec3::new(radius, half_length, f32::MAX);
                let flat = on_box(half, rounding, Vec3::new(across, local.y, 0.0));
                let normal = Vec3::new(out.x, 1.0, out.y) * flat.normal.xyx();
                Touch::along(normal, flat.distance, local)
            }
            Shape::Hull(ref hull) => {
                let (core, face) = hull.nearest(local);
                let height = (local - core).dot(face);
                if height <= 1e-6 {
                    Touch::along(face, height - hull.rounding, local)
                } else {
                    Touch::beyond(core, hull.rounding, local).beside(face)
                }
            }
            Shape::Mesh(ref mesh) => {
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
            let mut placed = Touch::along(self.rotation * touch.normal, touch.distance, centre);
            if let Part::Rim(face) = touch.part {
                placed.part = Part::Rim(self.rotation * face);
            }
            visit(placed);
        }
        touch.distance
    }

    /// Whether a ball overlaps the shape.
    pub(super) fn overlaps(&self, centre: Vec3, radius: f32) -> bool {
        let mut found = false;
        if self.bounds.separation(centre) <= radius {
            self.touches(centre, radius, |touch| found |= touch.distance <= radius);
        }
        found
    }

    /// Whether this is a world boundary, and `point` is not over the square of it that reaches
    /// `half_size` each way. That is all that Jolt is sure to have (`PlaneShape.cpp`).
    pub(super) fn is_off_boundary(&self, point: Vec3, half_size: f32) -> bool {
        let Shape::Boundary { normal, .. } = self.shape else {
            return false;
        };
        let local = self.rotation.transpose() * (point - self.origin);
        let across = normal.cross(Vec3::Y).normalize_or(Vec3::X);
        [across, across.cross(normal)]
            .iter()
            .any(|axis| axis.dot(local).abs() > half_size)
    }

    /// The corners of the face of a box that looks most along `normal`, in order round it.
    pub(super) fn box_face(&self, normal: Vec3) -> Option<[Vec3; 4]> {
        let Shape::Box { half, .. } = self.shape else {
            return None;
        };
        let local = self.rotation.transpose() * normal;
        let axis = local.abs().max_position();
        let arm = |turn: usize| self.rotation.col((axis + turn) % 3) * half[(axis + turn) % 3];
        let middle = self.origin + arm(0) * local[axis].signum();
        let (u, v) = (arm(1), arm(2));
        Some([u + v, u - v, -u - v, v - u].map(|corner| middle + corner))
    }

    /// Whether the engine ignores this touch for being on the back of a one-sided triangle.
    pub(super) fn is_back(&self, touch: &Touch) -> bool {
        matches!((&self.shape, touch.part), (Shape::Mesh(mesh), Part::Triangle(triangle, _))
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
fn on_box(half: Vec3, rounding: f32, centre: Vec3) -> Touch {
    let outside = centre.abs() - half;
    let axis = outside.max_position();
    let face = Vec3::AXES[axis] * centre[axis].signum();
    if (outside + rounding)
        .cmpgt(Vec3::ZERO)
        .bitmask()
        .count_ones()
        <= 1
    {
        return Touch::along(face, outside[axis], centre);
    }
    let core = centre.max(rounding - half).min(half - rounding);
    Touch::beyond(core, rounding, centre).beside(face)
}

pub(super) fn on_triangle(triangle: Triangle, centre: Vec3) -> Touch {
    let (point, corners) = triangle.nearest(centre);
    let mut touch = Touch::beyond(point, 0.0, centre);
    if corners == 0b111 {
        touch.normal = triangle.normal() * triangle.normal().dot(touch.normal).signum();
    }
    touch.part = Part::Triangle(triangle, corners);
    touch
}
