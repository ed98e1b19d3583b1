//! The contact points of two shapes that overlap.
//!
//! Imitates `_generate_contacts_from_supports` in Godot 4.6.3's
//! `modules/godot_physics_2d/godot_collision_solver_2d_sat.cpp`, and `get_supports` in
//! `godot_shape_2d.cpp`.

use glam::Vec2;

use crate::geometry::{ConvexShape, FAR};

/// Gives `found` each point of `own` that lies deepest in `other`, with its match on `other`. They
/// must overlap along `axis`. Within the cosine `flat` of its normal, an edge of each touches as a whole.
pub(super) fn contact_points(
    [own, other]: [&ConvexShape; 2],
    flat: [f32; 2],
    axis: Vec2,
    mut found: impl FnMut(Vec2, Vec2),
) {
    let onto = |piece: &ConvexShape, normal: Vec2, point: Vec2| {
        point - normal * (point - piece.support(normal)).dot(normal)
    };
    match (side(own, axis, flat[0]), side(other, -axis, flat[1])) {
        (None, None) => found(own.support(axis), other.support(-axis)),
        (None, Some((_, normal))) => {
            let point = own.support(axis);
            found(point, onto(other, normal, point));
        }
        (Some((_, normal)), None) => {
            let point = other.support(-axis);
            found(onto(own, normal, point), point);
        }
        (Some((mine, my_normal)), Some((theirs, their_normal))) => {
            let mut ends = [
                (mine[0], true),
                (mine[1], true),
                (theirs[0], false),
                (theirs[1], false),
            ];
            ends.sort_by(|a, b| axis.perp_dot(a.0).total_cmp(&axis.perp_dot(b.0)));
            for &(end, is_mine) in &ends[1..3] {
                let (a, b) = if is_mine {
                    (end, onto(other, their_normal, end))
                } else {
                    (onto(own, my_normal, end), end)
                };
                if (a - b).dot(axis) > 0.0 {
                    found(a, b);
                }
            }
        }
    }
}

/// Two points of the side that faces along `direction`, if one does, and its normal.
fn side(shape: &ConvexShape, direction: Vec2, flat: f32) -> Option<([Vec2; 2], Vec2)> {
    match *shape {
        ConvexShape::Circle { .. } => None,
        ConvexShape::Polygon {
            ref vertices,
            radius,
        } => {
            let at = vertices
                .iter()
                .position(|vertex| vertex.normal.dot(direction) > flat)?;
            let (from, to) = (vertices[at], vertices[(at + 1) % vertices.len()]);
            Some((
                [from.point, to.point].map(|end| end + from.normal * radius),
                from.normal,
            ))
        }
        ConvexShape::HalfPlane { point, normal } => Some((
            [point + normal.perp() * FAR, point - normal.perp() * FAR],
            normal,
        )),
    }
}
