//! Where a circle that moves in a straight line meets a convex shape.

use glam::Vec2;

use super::{ConvexShape, Vertex};
use crate::math::Aabb;

/// A circle that moves in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CircleCast {
    /// Where its centre starts.
    pub from: Vec2,
    /// Of length 1.
    pub direction: Vec2,
    /// How far it goes.
    pub length: f32,
    /// Its radius.
    pub radius: f32,
}

impl CircleCast {
    /// The box round all that it passes over.
    pub fn bounds(&self) -> Aabb {
        let to = self.from + self.direction * self.length;
        Aabb::new(
            self.from.min(to) - self.radius,
            self.from.max(to) + self.radius,
        )
    }

    /// How far it gets before it touches a ball ahead of it.
    #[inline]
    pub fn distance_to_ball(&self, centre: Vec2, radius: f32) -> Option<f32> {
        let offset = centre - self.from;
        let (along, across) = (self.direction.dot(offset), self.direction.perp_dot(offset));
        let overlap = (self.radius + radius).powi(2) - across * across;
        (overlap > 0.0 && along > 0.0)
            .then(|| (along - overlap.sqrt()).max(0.0))
            .filter(|&distance| distance <= self.length)
    }
}

impl ConvexShape {
    /// How far along an endless line a circle first and last touches this shape.
    ///
    /// `direction` has length 1. The distances are negative behind `start`.
    #[inline(always)]
    pub fn span(&self, start: Vec2, direction: Vec2, circle: f32) -> Option<(f32, f32)> {
        match self {
            Self::Circle { centre, radius } => {
                circle_span(*centre - start, direction, radius + circle)
            }
            Self::Polygon { vertices, radius } => {
                polygon_span(vertices, start, direction, radius + circle)
            }
            Self::HalfPlane { point, normal } => {
                let gap = normal.dot(start - point) - circle;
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
}

#[inline(always)]
fn circle_span(centre: Vec2, direction: Vec2, radius: f32) -> Option<(f32, f32)> {
    let (along, across) = (direction.dot(centre), direction.perp_dot(centre));
    let half_chord_squared = radius * radius - across * across;
    (half_chord_squared >= 0.0).then(|| {
        let half_chord = half_chord_squared.sqrt();
        (along - half_chord, along + half_chord)
    })
}

/// The grown polygon's outline is made of arcs round its corners and its edges pushed outward,
/// and all of those circles and edges lie within it. So their outermost crossings are its own.
fn polygon_span(vertices: &[Vertex], start: Vec2, direction: Vec2, by: f32) -> Option<(f32, f32)> {
    let (mut first, mut last) = (f32::INFINITY, f32::NEG_INFINITY);
    let mut cross = |(near, far): (f32, f32)| (first, last) = (first.min(near), last.max(far));
    let mut previous = vertices[vertices.len() - 1];
    for &corner in vertices {
        if let Some(span) = circle_span(corner.point - start, direction, by) {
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
