//! Convex polyhedra.

use glam::{Mat3, Vec3};

use super::{Bounds, Triangle};

/// Jolt rounds a hull less than asked rather than move a corner further than this, in metres.
const MAX_CORNER_ERROR: f32 = 0.05;

/// Faces whose normals have a greater dot product than this are one face.
const COPLANAR: f32 = 0.999_99;

/// The convex hull of some points.
#[derive(Debug, PartialEq)]
pub struct Hull {
    /// The faces, with their normals, of what is left once `rounding` is taken off every side.
    faces: Vec<(Triangle, Vec3)>,
    pub(super) rounding: f32,
    /// Whether rounded edges are where Jolt has them: so if no more than three faces ever meet.
    pub(super) has_exact_edges: bool,
    pub(super) bounds: Bounds,
}

impl Hull {
    /// The hull of `points`, its edges rounded to a radius of up to `rounding`. There is none if
    /// they enclose no volume.
    pub fn new(points: &[Vec3], rounding: f32) -> Option<Self> {
        let bounds = Bounds::of(points.iter().copied());
        let faces = wrap(points, bounds.size().max_element() * 1e-5)?;
        let normals: Vec<_> = faces
            .iter()
            .map(|face| Triangle(face.map(|index| points[index])).normal())
            .collect();
        let mut meeting = vec![Vec::<Vec3>::new(); points.len()];
        for (face, &normal) in faces.iter().zip(&normals) {
            for &corner in face {
                if meeting[corner].iter().all(|n| n.dot(normal) < COPLANAR) {
                    meeting[corner].push(normal);
                }
            }
        }
        let insets: Vec<_> = meeting.iter().map(|normals| inset(normals)).collect();
        let sharpest = insets.iter().map(|v| v.length()).fold(1.0, f32::max);
        let rounding = rounding.min(MAX_CORNER_ERROR / (sharpest - 1.0));
        let shrunk = |face: &[usize; 3]| Triangle(face.map(|i| points[i] - insets[i] * rounding));
        Some(Self {
            faces: faces.iter().map(shrunk).zip(normals).collect(),
            rounding,
            has_exact_edges: rounding == 0.0 || meeting.iter().all(|normals| normals.len() <= 3),
            bounds,
        })
    }

    /// The point of the shrunk hull's surface that is nearest to `point`, and the normal of the
    /// face that `point` is furthest in front of.
    pub(super) fn nearest(&self, point: Vec3) -> (Vec3, Vec3) {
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

/// The hull's triangles, grown from a tetrahedron by one point at a time.
fn wrap(points: &[Vec3], tolerance: f32) -> Option<Vec<[usize; 3]>> {
    let furthest = |distance: &dyn Fn(Vec3) -> f32| {
        (0..points.len())
            .max_by(|&a, &b| distance(points[a]).total_cmp(&distance(points[b])))
            .filter(|&index| distance(points[index]) > tolerance)
    };
    let height = |face: &[usize; 3], point: Vec3| {
        (point - points[face[0]]).dot(Triangle(face.map(|index| points[index])).normal())
    };
    let a = furthest(&|point| point.distance(points[0]))?;
    let b = furthest(&|point| point.distance(points[a]))?;
    let c = furthest(&|point| {
        (point - points[a])
            .reject_from(points[b] - points[a])
            .length()
    })?;
    let d = furthest(&|point| height(&[a, b, c], point).abs())?;
    let mut faces = vec![[a, b, c], [c, b, a]];
    for index in std::iter::once(d).chain(0..points.len()) {
        let edges: Vec<_> = faces
            .extract_if(.., |face| height(face, points[index]) > tolerance)
            .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)])
            .collect();
        let horizon = edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a)));
        faces.extend(horizon.map(|&(a, b)| [a, b, index]));
    }
    Some(faces)
}
