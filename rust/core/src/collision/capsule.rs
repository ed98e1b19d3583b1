//! A moving capsule against one convex shape.

use glam::Vec2;

use super::CircleSweep;
use super::sweep::overlap;
use crate::geometry::{ConvexShape, Vertex};

/// A capsule that turns is swept in parts, in each of which it does not.
const MOST_PARTS: f32 = 32.0;
/// In finding the point of an axis that is nearest to a shape.
const HALVINGS: i32 = 20;

/// The shares of the sweep at which it first and last overlaps `shape`.
#[inline(never)]
pub(super) fn overlap_shares(sweep: &CircleSweep, shape: &ConvexShape) -> Option<(f32, f32)> {
    let swing = sweep.axes[0].distance(sweep.axes[1]);
    let of_part = |start: Vec2, displacement: Vec2, axis: Vec2| {
        overlap(displacement, |direction| {
            span(shape, start, direction, axis, sweep.radius)
        })
    };
    if swing == 0.0 {
        return of_part(sweep.start, sweep.displacement, sweep.axes[1]);
    }
    // The first part has the axis that the last sweep ended with, so an overlap carries on.
    let turns = (swing / sweep.radius).ceil().min(MOST_PARTS);
    let parts = turns + 1.0;
    let shares = (0..parts as u32).filter_map(|part| {
        let part = part as f32;
        let start = sweep.start + sweep.displacement * (part / parts);
        let axis = sweep.axis_at(part / turns);
        let (enter, exit) = of_part(start, sweep.displacement / parts, axis)?;
        Some(((part + enter) / parts, (part + exit) / parts))
    });
    shares.reduce(union)
}

fn union(a: (f32, f32), b: (f32, f32)) -> (f32, f32) {
    (a.0.min(b.0), a.1.max(b.1))
}

/// As [`ConvexShape::span`], for a capsule.
///
/// That is the span of a circle through the shape as it is drawn out along the axis, both ways. The
/// outline of that is made of the shape at either end, and the tracks of its two outermost corners.
fn span(
    shape: &ConvexShape,
    start: Vec2,
    direction: Vec2,
    axis: Vec2,
    radius: f32,
) -> Option<(f32, f32)> {
    let side = axis.perp().normalize_or_zero();
    let track = |corner: Vec2, radius_there: f32| {
        let ends = [(corner - axis, -side), (corner + axis, side)];
        let vertices = ends.map(|(point, normal)| Vertex { point, normal });
        let track = ConvexShape::Polygon {
            vertices: vertices.into_iter().collect(),
            radius: radius_there,
        };
        track.span(start, direction, radius)
    };
    let tracks = match shape {
        ConvexShape::Circle { centre, radius } => return track(*centre, *radius),
        ConvexShape::Polygon { radius, .. } => {
            [side, -side].map(|out| track(shape.support(out) - out * *radius, *radius))
        }
        ConvexShape::HalfPlane { .. } => [None; 2],
    };
    let ends = [axis, -axis].map(|end| shape.span(start + end, direction, radius));
    ends.into_iter().chain(tracks).flatten().reduce(union)
}

/// From a capsule's centre to the point of its axis that is nearest to `shape`, or deepest in it.
#[inline(never)]
pub(super) fn nearest_offset(shape: &ConvexShape, centre: Vec2, axis: Vec2) -> Vec2 {
    // The distance to a convex shape has one lowest point along a line, which its slope leads to.
    (1..=HALVINGS).fold(Vec2::ZERO, |offset, halving| {
        let slope = shape.nearest(centre + offset).1.dot(axis);
        let downhill = f32::from(slope < 0.0) - f32::from(slope > 0.0);
        offset + axis * downhill * 0.5_f32.powi(halving)
    })
}
