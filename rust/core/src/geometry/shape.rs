//! Collision shapes, as the engine holds them.

use glam::Vec2;

/// A 2D collision shape in its own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A disc round the origin.
    Circle {
        /// Pixels.
        radius: f32,
    },
    /// A box round the origin.
    Rectangle {
        /// Half the width and half the height.
        half_extents: Vec2,
    },
    /// An upright capsule round the origin.
    Capsule {
        /// Of each cap.
        radius: f32,
        /// From tip to tip, caps included.
        height: f32,
    },
    /// The corners of a solid convex polygon, in either winding.
    ConvexPolygon(Vec<Vec2>),
    /// Line segments with no inside: one for a segment shape, many for a concave polygon.
    Segments(Vec<[Vec2; 2]>),
    /// The solid half-plane of every point `p` with `normal.dot(p) <= distance`.
    WorldBoundary {
        /// Points out of the solid.
        normal: Vec2,
        /// From the origin to the edge, along `normal`.
        distance: f32,
    },
}
