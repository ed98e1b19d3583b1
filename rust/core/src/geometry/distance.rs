//! How far a convex shape is from a point, or from another.

use glam::Vec2;

use super::convex::furthest;
use super::{ConvexShape, Vertex};

/// How far apart two convex shapes are.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// Negative if they overlap. Between two sharp corners it may be less than the true distance.
    pub distance: f32,
    /// The unit direction from the first shape to the second.
    pub axis: Vec2,
}

impl Separation {
    const NONE: Self = Self {
        distance: f32::MIN,
        axis: Vec2::Y,
    };

    fn of_circles(from: Vec2, to: Vec2, radii: f32) -> Self {
        let distance = from.distance(to);
        let axis = if distance > 0.0 {
            (to - from) / distance
        } else {
            Vec2::Y
        };
        Self {
            distance: distance - radii,
            axis,
        }
    }

    fn reversed(self) -> Self {
        Self {
            axis: -self.axis,
            ..self
        }
    }

    fn wider(self, other: Self) -> Self {
        if other.distance > self.distance {
            other
        } else {
            self
        }
    }
}

impl ConvexShape {
    /// From this shape to `other`, in time that is linear in their corners.
    #[inline]
    pub fn separation(&self, other: &Self) -> Separation {
        match (self, other) {
            (_, &Self::HalfPlane { point, normal }) => Separation {
                distance: (self.support(-normal) - point).dot(normal),
                axis: -normal,
            },
            (
                &Self::Circle { centre, radius },
                &Self::Circle {
                    centre: to,
                    radius: more,
                },
            ) => Separation::of_circles(centre, to, radius + more),
            (
                &Self::Circle { centre, radius },
                Self::Polygon {
                    vertices,
                    radius: more,
                },
            ) => circle_to_polygon(centre, vertices, radius + more),
            (
                Self::Polygon { vertices, radius },
                Self::Polygon {
                    vertices: theirs,
                    radius: more,
                },
            ) => polygon_to_polygon(vertices, theirs, radius + more),
            (Self::HalfPlane { .. }, _) | (Self::Polygon { .. }, Self::Circle { .. }) => {
                other.separation(self).reversed()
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
            Self::Circle { centre, radius } => from(*centre, *radius, Vec2::NEG_Y),
            Self::HalfPlane {
                point: on_edge,
                normal,
            } => (normal.dot(point - on_edge), *normal),
            Self::Polygon { vertices, radius } => {
                let mut face = (f32::NEG_INFINITY, Vec2::NEG_Y);
                let mut closest = (f32::INFINITY, Vec2::ZERO, None);
                let mut previous = vertices[vertices.len() - 1];
                for &corner in vertices {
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

#[inline]
fn circle_to_polygon(centre: Vec2, vertices: &[Vertex], radii: f32) -> Separation {
    let (mut nearest, mut height) = (0, f32::MIN);
    for (at, vertex) in vertices.iter().enumerate() {
        let above = (centre - vertex.point).dot(vertex.normal);
        if above > height {
            (nearest, height) = (at, above);
        }
    }
    let Vertex {
        point: from,
        normal,
    } = vertices[nearest];
    let to = vertices.get(nearest + 1).unwrap_or(&vertices[0]).point;
    if (centre - from).dot(to - from) < 0.0 {
        Separation::of_circles(centre, from, radii)
    } else if (centre - to).dot(to - from) > 0.0 {
        Separation::of_circles(centre, to, radii)
    } else {
        Separation {
            distance: height - radii,
            axis: -normal,
        }
    }
}

/// The separating axis test.
fn polygon_to_polygon(a: &[Vertex], b: &[Vertex], radii: f32) -> Separation {
    let mut widest = across_edges(a, b).wider(across_edges(b, a).reversed());
    // Only a capsule is rounded, so one of the two has just two corners.
    if radii > 0.0
        && let Some(axis) = (a.iter().flat_map(|a| b.iter().map(|b| b.point - a.point)))
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
            .and_then(Vec2::try_normalize)
    {
        let distance = (b[furthest(b, -axis)].point - a[furthest(a, axis)].point).dot(axis);
        widest = widest.wider(Separation { distance, axis });
    }
    widest.distance -= radii;
    widest
}

/// The widest separation along the normals of `a`. As those turn, the corner of `b` that is
/// deepest moves on round `b`, so it is searched for only after a sharp turn.
fn across_edges(a: &[Vertex], b: &[Vertex]) -> Separation {
    let (mut widest, mut deepest, mut last_axis) = (Separation::NONE, 0, Vec2::ZERO);
    for &Vertex {
        point,
        normal: axis,
    } in a
    {
        let height = |at: usize| (b[at].point - point).dot(axis);
        if last_axis.dot(axis) < 0.5 {
            deepest = furthest(b, -axis);
        }
        while let next = (deepest + 1) % b.len()
            && height(next) < height(deepest)
        {
            deepest = next;
        }
        widest = widest.wider(Separation {
            distance: height(deepest),
            axis,
        });
        last_axis = axis;
    }
    widest
}
