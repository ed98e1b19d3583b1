//! A convex shape as the engine's narrow phase measures it. Sums are taken in the engine's order,
//! so that they round as its do.
//!
//! Imitates `project_range` and `get_supports` in Godot 4.6.3's
//! `modules/godot_physics_2d/godot_shape_2d.h` and `.cpp`.

use glam::{Affine2, Vec2};

use super::world::FLAT;
use crate::geometry::Shape;

/// `vector` at unit length, or zero. The engine divides, where glam multiplies by a reciprocal.
#[inline]
pub(super) fn unit(vector: Vec2) -> Vec2 {
    match vector.length_squared() {
        0.0 => vector,
        squared => vector / squared.sqrt(),
    }
}

/// In the order in which the engine ranks its shapes.
#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    /// The engine leaves a lone segment's normal as long as the segment, so that even its ends
    /// push as its side does.
    Segment {
        ends: [Vec2; 2],
        normal: Vec2,
    },
    Circle {
        radius: f32,
    },
    Rectangle {
        half: Vec2,
    },
    Capsule {
        radius: f32,
        half_length: f32,
    },
    Polygon(&'a [Vec2]),
}

/// The feature of a shape that is furthest in some direction.
#[derive(Clone, Copy)]
pub(super) enum Support {
    Point(Vec2),
    Edge([Vec2; 2]),
}

/// A convex shape at its place.
#[derive(Clone, Copy)]
pub(super) struct Convex<'a> {
    pub form: Form<'a>,
    pub pose: Affine2,
}

impl<'a> Convex<'a> {
    /// The piece of `shape` at `index`. A world boundary is not one.
    #[inline]
    pub fn of(shape: &'a Shape, index: usize, pose: Affine2) -> Option<Self> {
        let form = match *shape {
            Shape::Circle { radius } => Form::Circle { radius },
            Shape::Rectangle { half_extents } => Form::Rectangle { half: half_extents },
            Shape::Capsule { radius, height } => Form::Capsule {
                radius,
                half_length: height * 0.5 - radius,
            },
            Shape::ConvexPolygon(ref corners) if corners.is_empty() => return None,
            Shape::ConvexPolygon(ref corners) => Form::Polygon(corners),
            Shape::Segments(ref all) => {
                let ends = *all.get(index)?;
                let across = (ends[0] - ends[1]).perp();
                let normal = if all.len() == 1 { across } else { unit(across) };
                Form::Segment { ends, normal }
            }
            Shape::WorldBoundary { .. } => return None,
        };
        Some(Self { form, pose })
    }

    #[inline]
    pub fn rank(&self) -> u8 {
        match self.form {
            Form::Segment { .. } => 0,
            Form::Circle { .. } => 1,
            Form::Rectangle { .. } => 2,
            Form::Capsule { .. } => 3,
            Form::Polygon(_) => 4,
        }
    }

    #[inline]
    pub fn is_round(&self) -> bool {
        matches!(self.form, Form::Circle { .. } | Form::Capsule { .. })
    }

    #[inline]
    pub fn place(&self, point: Vec2) -> Vec2 {
        self.pose.x_axis * point.x + self.pose.y_axis * point.y + self.pose.translation
    }

    /// `direction` measured along its own axes.
    #[inline]
    pub fn along_axes(&self, direction: Vec2) -> Vec2 {
        Vec2::new(
            self.pose.x_axis.dot(direction),
            self.pose.y_axis.dot(direction),
        )
    }

    /// The unit normal of the side between two of its own points.
    #[inline]
    pub fn normal_of(&self, [from, to]: [Vec2; 2]) -> Vec2 {
        -unit(self.place(to) - self.place(from)).perp()
    }

    /// The least and the most that it reaches along `axis`.
    #[inline]
    pub fn extent(&self, axis: Vec2) -> [f32; 2] {
        let around = |points: &[Vec2]| {
            let heights = points.iter().map(|&point| axis.dot(self.place(point)));
            heights.fold([f32::MAX, f32::MIN], |[low, high], height| {
                [
                    if height < low { height } else { low },
                    if height > high { height } else { high },
                ]
            })
        };
        match self.form {
            Form::Segment { ends, .. } => around(&ends),
            Form::Circle { radius } => {
                let middle = axis.dot(self.pose.translation);
                let reach = radius * self.along_axes(axis).length();
                [middle - reach, middle + reach]
            }
            Form::Rectangle { half } => {
                let across = Vec2::new(half.x, -half.y);
                around(&[half, -half, across, -across])
            }
            Form::Capsule {
                radius,
                half_length,
            } => {
                let tip = on_cap(unit(self.along_axes(axis)), radius, half_length);
                around(&[tip, -tip])
            }
            Form::Polygon(corners) => around(corners),
        }
    }

    /// Its furthest feature along `direction`, a unit vector in its own coordinates.
    #[inline]
    pub fn support(&self, direction: Vec2) -> Support {
        let is_flat = |cosine: f32| f64::from(cosine) > FLAT;
        let point = |point| Support::Point(self.place(point));
        let edge = |ends: [Vec2; 2]| Support::Edge(ends.map(|end| self.place(end)));
        match self.form {
            Form::Segment { ends, normal } if is_flat(direction.dot(normal).abs()) => edge(ends),
            Form::Segment { ends, .. } => {
                point(ends[usize::from(direction.dot(ends[1] - ends[0]) > 0.0)])
            }
            Form::Circle { radius } => point(direction * radius),
            Form::Rectangle { half } => {
                let corner = corner_towards(direction, half);
                if is_flat(direction.x.abs()) {
                    edge([corner.with_y(half.y), corner.with_y(-half.y)])
                } else if is_flat(direction.y.abs()) {
                    edge([corner.with_x(half.x), corner.with_x(-half.x)])
                } else {
                    point(corner)
                }
            }
            Form::Capsule {
                radius,
                half_length,
            } => {
                if half_length > 0.0 && is_flat(direction.x.abs()) {
                    let side = radius.copysign(direction.x);
                    edge([half_length, -half_length].map(|y| Vec2::new(side, y)))
                } else {
                    point(on_cap(direction, radius, half_length))
                }
            }
            Form::Polygon(corners) => {
                let mut furthest = (f32::MIN, corners[0]);
                for ends @ [from, to] in sides(corners) {
                    let across = (from - to).perp();
                    // The square root is taken only for a side that all but faces that way.
                    let lean = across.dot(direction);
                    if lean * lean.abs() > 0.999 * across.length_squared()
                        && is_flat(unit(across).dot(direction))
                    {
                        return edge(ends);
                    } else if direction.dot(from) > furthest.0 {
                        furthest = (direction.dot(from), from);
                    }
                }
                point(furthest.1)
            }
        }
    }
}

/// The ends of each side of a polygon.
#[inline]
pub(super) fn sides(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..corners.len()).map(|at| [corners[at], *corners.get(at + 1).unwrap_or(&corners[0])])
}

#[inline]
pub(super) fn corner_towards(direction: Vec2, half: Vec2) -> Vec2 {
    Vec2::select(direction.cmplt(Vec2::ZERO), -half, half)
}

#[inline]
fn on_cap(direction: Vec2, radius: f32, half_length: f32) -> Vec2 {
    let tip = direction * radius;
    tip.with_y(
        tip.y
            + if tip.y > 0.0 {
                half_length
            } else {
                -half_length
            },
    )
}
