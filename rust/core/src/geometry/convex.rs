//! The convex pieces that every 2D shape comes down to.

use std::f32::consts::PI;

use glam::{Affine2, Vec2};
use smallvec::SmallVec;

use super::Shape;
use crate::math::Aabb;

/// Stands in for the endless extent of a half-plane.
const FAR: f32 = 1e15;

/// Corners to half a turn of an unevenly scaled circle: within 0.2% of its longer radius.
const ARC_CORNERS: usize = 25;

/// A corner of a polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub point: Vec2,
    /// Outward from the edge to the next corner.
    pub normal: Vec2,
}

/// A convex piece of a [`Shape`].
#[derive(Clone, Debug, PartialEq)]
pub enum ConvexShape {
    /// A circle and its inside.
    Circle {
        /// Its centre.
        centre: Vec2,
        /// Its radius.
        radius: f32,
    },
    /// A polygon grown by `radius`. With two corners it is a capsule or a segment.
    Polygon {
        /// In the order of rising angle.
        vertices: SmallVec<Vertex, 4>,
        /// How far the surface stands off the edges.
        radius: f32,
    },
    /// All that lies behind a line.
    HalfPlane {
        /// A point of the line.
        point: Vec2,
        /// Points out of the solid.
        normal: Vec2,
    },
}

impl ConvexShape {
    /// Gives `add` the pieces of `shape` under `transform`, which may scale, skew and mirror it.
    /// Those that are not finite are left out.
    pub fn decompose(shape: &Shape, transform: Affine2, mut add: impl FnMut(Self)) {
        let place = |point: &Vec2| transform.transform_point2(*point);
        let only = match *shape {
            Shape::Circle { radius } => Self::rounded(radius, 0.0, transform),
            Shape::Capsule { radius, height } => {
                Self::rounded(radius, (height / 2.0 - radius).max(0.0), transform)
            }
            Shape::Rectangle { half_extents: half } => {
                let across = Vec2::new(half.x, -half.y);
                Self::polygon([-half, across, half, -across].iter().map(place), 0.0)
            }
            Shape::ConvexPolygon(ref corners) => Self::polygon(corners.iter().map(place), 0.0),
            Shape::Segments(ref segments) => {
                let placed = segments.iter().map(|ends| ends.iter().map(place));
                return placed
                    .filter_map(|ends| Self::polygon(ends, 0.0))
                    .for_each(add);
            }
            Shape::WorldBoundary { normal, distance } => {
                let point = place(&(normal * distance / normal.length_squared()));
                let normal = transform.matrix2.inverse().transpose() * normal;
                normal
                    .try_normalize()
                    .map(|normal| Self::HalfPlane { point, normal })
            }
        };
        if let Some(piece) = only {
            add(piece);
        }
    }

    /// An upright capsule under `transform`, or a circle if `half_length` is zero.
    fn rounded(radius: f32, half_length: f32, transform: Affine2) -> Option<Self> {
        let [x, y] = [transform.x_axis, transform.y_axis];
        let ends = [-1.0, 1.0].map(|side| (side, Vec2::Y * side * half_length));
        let unevenness = (x.length_squared() - y.length_squared()).abs() + x.dot(y).abs();
        if unevenness <= 1e-4 * x.length_squared() {
            let ends = ends.map(|(_, end)| transform.transform_point2(end));
            return Self::polygon(ends, radius * x.length());
        }
        let outline = ends.into_iter().flat_map(|(side, end)| {
            // On a circle the two half turns share their ends.
            (0..ARC_CORNERS + usize::from(half_length > 0.0)).map(move |corner| {
                let outward = Vec2::from_angle(PI * corner as f32 / ARC_CORNERS as f32);
                transform.transform_point2(end + outward * side * radius)
            })
        });
        Self::polygon(outline, 0.0)
    }

    /// All within `radius` of the convex polygon with these corners, in either winding. `None` if
    /// there are none, or if any is not finite.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>, radius: f32) -> Option<Self> {
        let mut points = true_corners(corners).filter(|_| radius.is_finite())?;
        if let [centre] = points[..] {
            return Some(Self::Circle { centre, radius });
        }
        if signed_area(&points) < 0.0 {
            points.reverse();
        }
        let vertices = edges(&points).map(|(point, next)| Vertex {
            point,
            normal: (point - next).perp().normalize_or_zero(),
        });
        Some(Self::Polygon {
            vertices: vertices.collect(),
            radius,
        })
    }

    /// Turned about the origin by the unit complex number `facing`, then moved by `offset`.
    pub(crate) fn placed(&self, facing: Vec2, offset: Vec2) -> Self {
        let place = |point| facing.rotate(point) + offset;
        match *self {
            Self::Circle { centre, radius } => Self::Circle {
                centre: place(centre),
                radius,
            },
            Self::Polygon {
                ref vertices,
                radius,
            } => {
                let vertices = vertices.iter().map(|vertex| Vertex {
                    point: place(vertex.point),
                    normal: facing.rotate(vertex.normal),
                });
                Self::Polygon {
                    vertices: vertices.collect(),
                    radius,
                }
            }
            Self::HalfPlane { point, normal } => Self::HalfPlane {
                point: place(point),
                normal: facing.rotate(normal),
            },
        }
    }

    /// The box round it.
    pub fn bounds(&self) -> Aabb {
        match *self {
            Self::Circle { centre, radius } => Aabb::new(centre, centre).grown(radius),
            Self::Polygon {
                ref vertices,
                radius,
            } => Aabb::around(vertices.iter().map(|vertex| vertex.point)).grown(radius),
            Self::HalfPlane { .. } => Aabb::from_half_size(Vec2::ZERO, Vec2::splat(FAR)),
        }
    }

    /// The distance from the origin to its furthest point.
    pub(crate) fn reach(&self) -> f32 {
        match *self {
            Self::Circle { centre, radius } => centre.length() + radius,
            Self::Polygon {
                ref vertices,
                radius,
            } => {
                let distances = vertices.iter().map(|vertex| vertex.point.length());
                distances.fold(0.0, f32::max) + radius
            }
            Self::HalfPlane { .. } => FAR,
        }
    }

    /// Its furthest point along a unit `direction`.
    pub(crate) fn support(&self, direction: Vec2) -> Vec2 {
        match *self {
            Self::Circle { centre, radius } => centre + direction * radius,
            Self::Polygon {
                ref vertices,
                radius,
            } => vertices[furthest(vertices, direction)].point + direction * radius,
            Self::HalfPlane { point, .. } => point,
        }
    }
}

/// The index of the corner that is furthest along `direction`.
#[inline]
pub(super) fn furthest(vertices: &[Vertex], direction: Vec2) -> usize {
    let is_beyond =
        |a: usize, b: usize| (vertices[a].point - vertices[b].point).dot(direction) > 0.0;
    (1..vertices.len()).fold(0, |best, at| if is_beyond(at, best) { at } else { best })
}

/// The area of a polygon: positive if its corners come in the order of rising angle.
pub(crate) fn signed_area(points: &[Vec2]) -> f32 {
    let fan = edges(points).map(|(a, b)| (a - points[0]).perp_dot(b - points[0]));
    0.5 * fan.sum::<f32>()
}

fn edges(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..points.len()).map(|at| (points[at], *points.get(at + 1).unwrap_or(&points[0])))
}

/// Leaves out repeated corners, and those in the middle of a side, which would be mistaken for
/// the nearest feature.
fn true_corners(corners: impl IntoIterator<Item = Vec2>) -> Option<SmallVec<Vec2, 8>> {
    let is_same = |a: Vec2, b: Vec2| a.distance_squared(b) < 1e-8;
    let is_straight =
        |a: Vec2, b: Vec2, c: Vec2| (b - a).perp_dot(c - b).abs() < 1e-5 * (b - a).dot(c - b);
    let mut kept = SmallVec::<Vec2, 8>::new();
    for corner in corners {
        match kept[..] {
            _ if !corner.is_finite() => return None,
            [.., last] if is_same(last, corner) => {}
            [.., before, ref mut last] if is_straight(before, *last, corner) => *last = corner,
            _ => kept.push(corner),
        }
    }
    let first = *kept.first()?;
    while let [.., before, last] = kept[..]
        && (is_same(last, first) || is_straight(before, last, first))
    {
        kept.pop();
    }
    if matches!(kept[..], [_, second, .., last] if is_straight(last, first, second)) {
        kept.remove(0);
    }
    Some(kept)
}
