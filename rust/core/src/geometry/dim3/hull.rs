//! Convex polyhedra.

use glam::{Mat3, Vec3};
use parry3d::transformation::try_convex_hull;

use super::Triangle;
use crate::math::Aabb;

/// Jolt rounds a hull less than asked rather than move a corner further than this, in metres.
const MAX_CORNER_ERROR: f32 = 0.05;

/// Faces whose normals have a greater dot product than this are one face.
const COPLANAR: f32 = 0.999_99;

/// The convex hull of some points.
#[derive(Debug, PartialEq)]
pub struct Hull {
    /// The faces, with their normals, of what is left once `rounding` is taken off every side.
    faces: Vec<(Triangle, Vec3)>,
    pub(crate) rounding: f32,
    /// Whether rounded edges are where Jolt has them: so if no more than three faces ever meet.
    pub(crate) has_exact_edges: bool,
    pub(crate) bounds: Aabb<Vec3>,
}

impl Hull {
    /// The hull of `points`, its edges rounded to a radius of up to `rounding`. There is none if
    /// they enclose no volume.
    pub fn new(points: &[Vec3], rounding: f32) -> Option<Self> {
        let bounds = Aabb::around(points.iter().copied());
        let (points, faces) = triangulate(points, bounds)?;
        let normals: Vec<_> = faces
            .iter()
            .map(|face| Triangle(face.map(|index| points[index])).normal())
            .collect();
        let mut pair = vec![Vec::<Vec3>::new(); points.len()];
        for (face, &normal) in faces.iter().zip(&normals) {
            for &corner in face {
                if pair[corner].iter().all(|n| n.dot(normal) < COPLANAR) {
                    pair[corner].push(normal);
                }
            }
        }
        let insets: Vec<_> = pair.iter().map(|normals| inset(normals)).collect();
        let sharpest = insets.iter().map(|v| v.length()).fold(1.0, f32::max);
        let rounding = rounding.min(MAX_CORNER_ERROR / (sharpest - 1.0));
        let shrunk = |face: &[usize; 3]| Triangle(face.map(|i| points[i] - insets[i] * rounding));
        Some(Self {
            faces: faces.iter().map(shrunk).zip(normals).collect(),
            rounding,
            has_exact_edges: rounding == 0.0 || pair.iter().all(|normals| normals.len() <= 3),
            bounds,
        })
    }

    /// The point of the shrunk hull's surface that is nearest to `point`, and the normal of the
    /// face that `point` is furthest in front of.
    pub(crate) fn nearest(&self, point: Vec3) -> (Vec3, Vec3) {
        let (mut height, mut facing) = (f32::NEG_INFINITY, Vec3::Y);
        let mut nearest = Vec3::INFINITY;
        for &(face, normal) in &self.faces {
            let above = (point - face.0[0]).dot(normal);
            if above > height {
                (height, facing) = (above, normal);
            }
            if above > 0.0 {
                let (candidate, _) = face.nearest(point);
                if candidate.distance_squared(point) < nearest.distance_squared(point) {
                    nearest = candidate;
                }
            }
        }
        if height <= 0.0 {
            nearest = point - facing * height;
        }
        (nearest, facing)
    }
}

/// How a corner moves when each of the faces that meet there moves out by one unit.
fn inset(normals: &[Vec3]) -> Vec3 {
    match *normals {
        [] => Vec3::ZERO,
        [only] => only,
        [a, b] => (a + b) / (1.0 + a.dot(b)),
        _ => {
            let outer = |n: &Vec3| Mat3::from_cols(*n * n.x, *n * n.y, *n * n.z);
            let spread: Mat3 = normals.iter().map(outer).sum();
            if spread.determinant() > 1e-6 {
                spread.inverse() * normals.iter().sum::<Vec3>()
            } else {
                normals[0]
            }
        }
    }
}

/// The hull's corners and its triangles, wound as Godot winds them, if it has a volume.
fn triangulate(points: &[Vec3], bounds: Aabb<Vec3>) -> Option<(Vec<Vec3>, Vec<[usize; 3]>)> {
    let size = bounds.size().max_element();
    if size <= 0.0 || !points.iter().all(|point| point.is_finite()) {
        return None;
    }
    let (corners, faces) = try_convex_hull(points).ok()?;
    let mut faces: Vec<_> = (faces.iter())
        .map(|&[a, b, c]| [a, c, b].map(|index| index as usize))
        .collect();
    let triangle = |face: &[usize; 3]| Triangle(face.map(|index| corners[index]));
    // Corners in a row make a sliver, whose normal is rounding error.
    faces.retain(|face| {
        let [a, b, c] = triangle(face).0;
        (b - a).cross(c - a).length() > 1e-5 * (b - a).length() * (c - a).length()
    });
    let first = triangle(faces.first()?);
    let depth = |corner: &Vec3| (first.0[0] - corner).dot(first.normal());
    let has_volume = corners.iter().any(|corner| depth(corner) > 1e-5 * size);
    has_volume.then_some((corners, faces))
}
