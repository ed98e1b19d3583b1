//! The contact points of two convex shapes, by the separating axis test.
//!
//! Imitates Godot 4.6.3's `modules/godot_physics_2d/godot_collision_solver_2d_sat.cpp`, and
//! `solve_static_world_boundary` in `godot_collision_solver_2d.cpp`.

use glam::{Affine2, Vec2};
use smallvec::SmallVec;

use super::convex::{Convex, Form, Support, corner_towards, sides, unit};

/// Each contact's point on the first shape and on the second.
pub(super) type Contacts = SmallVec<[Vec2; 2], 2>;

/// The engine's `CMP_EPSILON`.
const EPSILON: f64 = 1e-5;

/// The search for the axis along which two shapes overlap least.
struct Search<'a> {
    shapes: [&'a Convex<'a>; 2],
    depth: f32,
    /// Towards the first shape.
    axis: Vec2,
}

/// `Err` with an axis that parts the shapes.
type Overlap = Result<(), Vec2>;

impl Search<'_> {
    fn test(&mut self, axis: Vec2) -> Overlap {
        let axis = if axis.abs().max_element() < 1e-5 {
            Vec2::Y
        } else {
            axis
        };
        let ([low, high], [from, to]) = (self.shapes[0].extent(axis), self.shapes[1].extent(axis));
        let (half, middle) = ((high - low) * 0.5, (low + high) * 0.5);
        let (behind, ahead) = (middle - (from - half), to + half - middle);
        if behind < 0.0 || ahead < 0.0 {
            return Err(axis);
        }
        let (depth, axis) = if ahead < behind {
            (ahead, axis)
        } else {
            (behind, -axis)
        };
        if depth < self.depth {
            (self.depth, self.axis) = (depth, axis);
        }
        Ok(())
    }

    fn test_faces(&mut self, shape: &Convex) -> Overlap {
        match shape.form {
            Form::Segment { ends, .. } => self.test(shape.normal_of(ends)),
            Form::Circle { .. } => Ok(()),
            Form::Rectangle { .. } => {
                self.test(unit(shape.pose.x_axis))?;
                self.test(unit(shape.pose.y_axis))
            }
            Form::Capsule { .. } => self.test(unit(shape.pose.x_axis)),
            Form::Polygon(corners) => {
                sides(corners).try_for_each(|ends| self.test(shape.normal_of(ends)))
            }
        }
    }

    /// Tests the faces of both, and the lines from a round shape's centres to the other's corners.
    fn test_all(&mut self) -> Overlap {
        let [a, b] = self.shapes;
        self.test_faces(a)?;
        if let Form::Polygon(corners) = b.form {
            return sides(corners).try_for_each(|ends| {
                if a.is_round() {
                    each_hub(a, |hub| self.test(unit(hub - b.place(ends[0]))))?;
                }
                self.test(b.normal_of(ends))
            });
        }
        self.test_faces(b)?;
        let to_corner = |shape: &Convex, half, hub: Vec2| {
            let corner = corner_towards(shape.along_axes(hub - shape.pose.translation), half);
            unit(shape.place(corner) - hub)
        };
        match (a.form, b.form) {
            _ if !a.is_round() && !b.is_round() => Ok(()),
            (_, Form::Rectangle { half }) => each_hub(a, |hub| self.test(to_corner(b, half, hub))),
            (Form::Rectangle { half }, _) => each_hub(b, |hub| self.test(to_corner(a, half, hub))),
            _ => each_hub(a, |own| each_hub(b, |other| self.test(unit(own - other)))),
        }
    }
}

/// Visits the centres of a round shape, or the ends of a segment.
#[inline]
fn each_hub(shape: &Convex, visit: impl FnMut(Vec2) -> Overlap) -> Overlap {
    let origin = shape.pose.translation;
    let (hubs, count) = match shape.form {
        Form::Segment { ends, .. } => (ends.map(|end| shape.place(end)), 2),
        Form::Capsule { half_length, .. } => {
            let arm = shape.pose.y_axis * half_length;
            ([origin + arm, origin - arm], 2)
        }
        _ => ([origin; 2], 1),
    };
    hubs.into_iter().take(count).try_for_each(visit)
}

/// Adds the contacts of two shapes to `found`, and says whether they overlap.
///
/// `last_axis` is the one that last parted them, or zero. The engine tries that first, and so keeps
/// it if it is as good as the best but for rounding. If the best is `known`, no other is tried.
pub(super) fn collide(
    [a, b]: [&Convex; 2],
    last_axis: &mut Vec2,
    known: Option<Vec2>,
    found: &mut Contacts,
) -> bool {
    let mut is_swapped = a.rank() > b.rank();
    let mut search = Search {
        shapes: if is_swapped { [b, a] } else { [a, b] },
        depth: 1e15,
        axis: Vec2::ZERO,
    };
    let overlap = match (known, *last_axis) {
        (Some(axis), _) => search.test(axis),
        (None, Vec2::ZERO) => search.test_all(),
        (None, last) => search.test(last).and_then(|()| search.test_all()),
    };
    *last_axis = overlap.err().unwrap_or_default();
    let Search { shapes, axis, .. } = search;
    if overlap.is_err() || axis == Vec2::ZERO {
        return false;
    }
    let support = |shape: &Convex, direction| shape.support(unit(shape.along_axes(direction)));
    let mut supports = (support(shapes[0], -axis), support(shapes[1], axis));
    if let (edge @ Support::Edge(_), point @ Support::Point(_)) = supports {
        (supports, is_swapped) = ((point, edge), !is_swapped);
    }
    let mut add = |a, b| found.push(if is_swapped { [b, a] } else { [a, b] });
    match supports {
        (Support::Edge(own), Support::Edge(other)) => clip([own, other], axis, add),
        (Support::Point(point), Support::Edge([from, to])) => {
            let side = to - from;
            let share = side.dot(point - from) / side.length_squared().max(1e-20);
            add(point, from + side * share);
        }
        (Support::Point(own) | Support::Edge([own, _]), Support::Point(other)) => add(own, other),
    }
    true
}

/// Gives `add` the ends of the stretch that two edges share, where they overlap along `normal`.
fn clip(edges: [[Vec2; 2]; 2], normal: Vec2, mut add: impl FnMut(Vec2, Vec2)) {
    let along = -normal.perp();
    let mut ends = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(side, end)| (side, edges[side][end]));
    ends.sort_by(|a, b| along.dot(a.1).total_cmp(&along.dot(b.1)));
    for &(side, end) in &ends[1..3] {
        let mut points = [end; 2];
        points[1 - side] -= normal * (normal.dot(end) - normal.dot(edges[1 - side][0]));
        let [a, b] = points.map(|point| f64::from(normal.dot(point)));
        if a <= b - EPSILON {
            add(points[0], points[1]);
        }
    }
}

/// Gives `add` each point of `shape` that is behind a world boundary, and its match on that.
pub(super) fn collide_with_boundary(
    shape: &Convex,
    (normal, distance, pose): (Vec2, f32, Affine2),
    mut add: impl FnMut(Vec2, Vec2),
) {
    let up = unit(pose.transform_vector2(normal));
    let level = up.dot(pose.transform_point2(normal * distance));
    let mut test = |point: Vec2| {
        if up.dot(point) < level {
            add(point, point - up * (up.dot(point) - level));
        }
    };
    match shape.support(unit(shape.pose.matrix2.inverse() * -up)) {
        Support::Point(point) => test(point),
        Support::Edge(ends) => ends.into_iter().for_each(test),
    }
}
