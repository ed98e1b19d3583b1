//! A convex shape with the bounds that the broad phase reads in each tick.

use glam::Vec2;
use smallvec::SmallVec;

use super::proxy::Outline;
use crate::geometry::{ConvexShape, Vertex, signed_area};
use crate::math::Aabb;

#[derive(Clone, Debug)]
pub(super) struct BoundedShape {
    pub shape: ConvexShape,
    /// `None` for a half-plane.
    pub extent: Option<(Aabb, Outline)>,
}

impl From<ConvexShape> for BoundedShape {
    fn from(shape: ConvexShape) -> Self {
        let bounds = shape.bounds();
        let outline = match shape {
            ConvexShape::Circle { centre, radius } => Some(Outline::round(centre, [radius; 2])),
            ConvexShape::Polygon {
                ref vertices,
                radius,
            } => Some(outline(vertices, radius, bounds.centre())),
            ConvexShape::HalfPlane { .. } => None,
        };
        let extent = outline.map(|outline| (bounds, outline));
        Self { shape, extent }
    }
}

fn outline(vertices: &[Vertex], radius: f32, centre: Vec2) -> Outline {
    let points: SmallVec<Vec2, 8> = vertices.iter().map(|vertex| vertex.point).collect();
    Outline::boxed(&points, signed_area(&points), radius).unwrap_or_else(|| {
        let (mut inner, mut outer) = (f32::INFINITY, 0.0_f32);
        for vertex in vertices {
            inner = inner.min(vertex.normal.dot(vertex.point - centre));
            outer = outer.max(vertex.point.distance(centre));
        }
        let inner = if inner >= 0.0 {
            inner
        } else {
            f32::NEG_INFINITY
        };
        Outline::round(centre, [inner + radius, outer + radius])
    })
}
