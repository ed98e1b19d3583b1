//! The convex pieces that every shape comes down to, and where a line crosses one.

use std::f32::consts::PI;

use glam::{Affine2, Vec2};

use super::proxy::Outline;
use super::{Bounds, Shape};

/// Corners to half a turn of an unevenly scaled circle: within 0.2% of its longer radius.
const ARC_CORNERS: usize = 25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    point: Vec2,
    /// Outward from the edge to the next corner.
    normal: Vec2,
}

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Disc {
        centre: Vec2,
        radius: f32,
    },
    /// A convex polygon grown by `radius`. With two corners it is a capsule or a segment.
    Polygon {
        corners: Box<[Corner]>,
        radius: f32,
        bounds: Bounds,
        outline: Outline,
    },
    HalfPlane {
        normal: Vec2,
        distance: f32,
    },
}

impl Piece {
    /// Adds the pieces of `shape` under `transform`, which may scale, skew and mirror it.
    pub fn cut(shape: &Shape, transform: Affine2, pieces: &mut Vec<Piece>) {
        let place = |point: &Vec2| transform.transform_point2(*point);
        match shape {
            Shape::Circle { radius } => pieces.extend(Self::capsule(*radius, 0.0, transform)),
            Shape::Capsule { radius, height } => {
                let half_length = (height / 2.0 - radius).max(0.0);
                pieces.extend(Self::capsule(*radius, half_length, transform));
            }
            Shape::Rectangle { half_extents } => {
                let across = *half_extents * Vec2::new(-1.0, 1.0);
                let corners = [*half_extents, across, -*half_extents, -across];
                pieces.extend(Self::polygon(corners.iter().map(place).collect(), 0.0));
            }
            Shape::ConvexPolygon(corners) => {
                pieces.extend(Self::polygon(corners.iter().map(place).collect(), 0.0));
            }
            Shape::Segments(segments) => {
                let placed = segments.iter().map(|ends| ends.iter().map(place).collect());
                pieces.extend(placed.filter_map(|ends| Self::polygon(ends, 0.0)));
            }
            Shape::WorldBoundary { normal, distance } => {
                let on_edge = place(&(*normal * *distance / normal.length_squared()));
                let normal = transform.matrix2.inverse().transpose() * *normal;
                pieces.extend(normal.try_normalize().map(|normal| Self::HalfPlane {
                    normal,
                    distance: normal.dot(on_edge),
                }));
            }
        }
    }

    fn capsule(radius: f32, half_length: f32, transform: Affine2) -> Option<Self> {
        let [x, y] = [transform.x_axis, transform.y_axis];
        let ends = [1.0, -1.0].map(|side| (side, Vec2::Y * side * half_length));
        let unevenness = (x.length_squared() - y.length_squared()).abs() + x.dot(y).abs();
        if unevenness <= 1e-4 * x.length_squared() {
            let ends = ends.map(|(_, end)| transform.transform_point2(end));
            return Self::polygon(ends.to_vec(), radius * x.length());
        }
        let outline = ends.into_iter().flat_map(|(side, end)| {
            // On a circle the two half turns share their ends.
            (0..ARC_CORNERS + usize::from(half_length > 0.0)).map(move |corner| {
                let outward = Vec2::from_angle(PI * corner as f32 / ARC_CORNERS as f32);
                transform.transform_point2(end + outward * side * radius)
            })
        });
        Self::polygon(outline.collect(), 0.0)
    }

    fn polygon(mut points: Vec<Vec2>, radius: f32) -> Option<Self> {
        let same = |a: Vec2, b: Vec2| a.distance_squared(b) < 1e-8;
        points.dedup_by(|a, b| same(*a, *b));
        let first = *points.first()?;
        if !(radius.is_finite() && points.iter().all(|point| point.is_finite())) {
            return None;
        }
        if points.len() == 1 {
            return Some(Self::Disc {
                centre: first,
                radius,
            });
        }
        points.pop_if(|last| same(*last, first));
        let edges = || points.iter().zip(points.iter().cycle().skip(1));
        let area: f32 = edges().map(|(a, b)| (a - first).perp_dot(b - first)).sum();
        let corners = edges().map(|(&point, &next)| Corner {
            point,
            normal: (point - next).perp().normalize_or_zero() * area.signum(),
        });
        let corners: Box<[Corner]> = corners.collect();
        let bounds = Bounds::around(points.iter().copied()).grown(radius);
        let outline = Outline::boxed(&points, 0.5 * area.abs(), radius).unwrap_or_else(|| {
            let centre = bounds.centre();
            let (mut inner, mut outer) = (f32::INFINITY, 0.0_f32);
            for corner in &corners {
                inner = inner.min(corner.normal.dot(corner.point - centre));
                outer = outer.max(corner.point.distance(centre));
            }
            let inner = if inner >= 0.0 {
                inner
            } else {
                f32::NEG_INFINITY
            };
            Outline::round(centre, [inner + radius, outer + radius])
        });
        Some(Self::Polygon {
            corners,
            radius,
            bounds,
            outline,
        })
    }

    /// `None` for a half-plane.
    #[inline]
    pub fn extent(&self) -> Option<(Bounds, Outline)> {
        match *self {
            Self::Disc { centre, radius } => Some((
                Bounds::between(centre, centre).grown(radius),
                Outline::round(centre, [radius; 2]),
            )),
            Self::Polygon {
                bounds, outline, ..
            } => Some((bounds, outline)),
            Self::HalfPlane { .. } => None,
        }
    }

    /// How far along an endless line a circle first and last touches this piece.
    ///
    /// `direction` has length 1. The distances are negative behind `start`.
    #[inline(always)]
    pub fn span(&self, start: Vec2, direction: Vec2, circle: f32) -> Option<(f32, f32)> {
        match self {
            Self::Disc { centre, radius } => disc_span(*centre - start, direction, radius + circle),
            Self::Polygon {
                corners, radius, ..
            } => polygon_span(corners, start, direction, radius + circle),
            Self::HalfPlane { normal, distance } => {
                let gap = normal.dot(start) - distance - circle;
                let closing = -normal.dot(direction);
                if closing > 0.0 {
                    Some((gap / closing, f32::INFINITY))
                } else if closing < 0.0 {
                    Some((f32::NEG_INFINITY, gap / closing))
                } else {
                    (gap <= 0.0).then_some((f32::NEG_INFINITY, f32::INFINITY))
                }
            }
        }
    }

    /// The distance from the surface to `point`, negative inside, and the outward normal there.
    pub fn nearest(&self, point: Vec2) -> (f32, Vec2) {
        let from = |centre: Vec2, radius: f32, fallback: Vec2| {
            let away = point - centre;
            (away.length() - radius, away.normalize_or(fallback))
        };
        match self {
            Self::Disc { centre, radius } => from(*centre, *radius, Vec2::NEG_Y),
            Self::HalfPlane { normal, distance } => (normal.dot(point) - distance, *normal),
            Self::Polygon {
                corners, radius, ..
            } => {
                let mut face = (f32::NEG_INFINITY, Vec2::NEG_Y);
                let mut closest = (f32::INFINITY, Vec2::ZERO, None);
                let mut previous = corners[corners.len() - 1];
                for &corner in corners {
                    let (offset, edge) = (point - previous.point, corner.point - previous.point);
                    let height = previous.normal.dot(offset);
                    if height > face.0 {
                        face = (height, previous.normal);
                    }
                    let along = offset.dot(edge) / edge.length_squared();
                    let on_edge = previous.point + edge * along.clamp(0.0, 1.0);
                    let distance = on_edge.distance_squared(point);
                    if height >= 0.0 && distance < closest.0 {
                        let flat = (0.0..=1.0).contains(&along).then_some(previous.normal);
                        closest = (distance, on_edge, flat);
                    }
                    previous = corner;
                }
                match closest {
                    _ if face.0 < 0.0 => (face.0 - radius, face.1),
                    (distance, _, Some(normal)) => (distance.sqrt() - radius, normal),
                    (_, corner, None) => from(corner, *radius, face.1),
                }
            }
        }
    }
}

#[inline(always)]
fn disc_span(centre: Vec2, direction: Vec2, radius: f32) -> Option<(f32, f32)> {
    let (along, across) = (direction.dot(centre), direction.perp_dot(centre));
    let half_chord_squared = radius * radius - across * across;
    (half_chord_squared >= 0.0).then(|| {
        let half_chord = half_chord_squared.sqrt();
        (along - half_chord, along + half_chord)
    })
}

/// The grown polygon's outline is made of arcs round its corners and its edges pushed outward,
/// and all of those circles and edges lie within it. So their outermost crossings are its own.
fn polygon_span(corners: &[Corner], start: Vec2, direction: Vec2, by: f32) -> Option<(f32, f32)> {
    let (mut first, mut last) = (f32::INFINITY, f32::NEG_INFINITY);
    let mut cross = |(near, far): (f32, f32)| (first, last) = (first.min(near), last.max(far));
    let mut previous = corners[corners.len() - 1];
    for &corner in corners {
        if let Some(span) = disc_span(corner.point - start, direction, by) {
            cross(span);
        }
        let origin = start - previous.normal * by;
        let (a, b) = (previous.point - origin, corner.point - origin);
        let (side_a, side_b) = (direction.perp_dot(a), direction.perp_dot(b));
        if (side_a < 0.0) != (side_b < 0.0) {
            let along = direction.dot(a + (b - a) * (side_a / (side_a - side_b)));
            cross((along, along));
        }
        previous = corner;
    }
    (first <= last).then_some((first, last))
}
