//! Convex pieces of shapes, and how two of them touch.

use glam::{Affine2, Vec2};
use smallvec::SmallVec;

use super::Aabb;
use crate::collision::Shape;

/// The engine takes a whole edge as a shape's furthest feature within this cosine of its normal.
const FLAT: f32 = 0.99998;

/// Stands in for the endless extent of a half-plane.
const FAR: f32 = 1e15;

/// A convex piece of a shape.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A circle and its inside.
    Disc {
        /// Its centre.
        centre: Vec2,
        /// Its radius.
        radius: f32,
    },
    /// A polygon, a segment, or (with a radius) a capsule.
    Hull {
        /// Each corner, with the outward normal of the edge that runs from it to the next.
        edges: SmallVec<(Vec2, Vec2), 4>,
        /// How far the surface stands off the edges.
        radius: f32,
        /// Within this cosine of its normal, an edge is touched as a whole.
        flat: f32,
    },
    /// All that lies behind a line.
    HalfPlane {
        /// A point of the line.
        point: Vec2,
        /// Points out of the solid.
        normal: Vec2,
    },
}

/// How near two forms are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// Negative if they overlap. Between two sharp corners it may be less than the true distance.
    pub width: f32,
    /// The unit direction across the gap, from the first form to the second.
    pub axis: Vec2,
}

impl Form {
    /// The pieces of `shape` under `transform`.
    pub fn pieces(shape: &Shape, transform: Affine2) -> SmallVec<Self, 1> {
        let place = |point| transform.transform_point2(point);
        // A stretched circle becomes the circle round it, so that doubt about it starts early.
        let scale = transform
            .matrix2
            .x_axis
            .length()
            .max(transform.matrix2.y_axis.length());
        SmallVec::from([match *shape {
            Shape::Circle { radius } => Self::Disc {
                centre: transform.translation,
                radius: radius * scale,
            },
            Shape::Rectangle { half_extents: half } => {
                let across = Vec2::new(half.x, -half.y);
                Self::hull(&[-half, across, half, -across].map(place), 0.0, FLAT)
            }
            Shape::Capsule { radius, height } => {
                let tip = Vec2::Y * (height * 0.5 - radius);
                Self::hull(&[-tip, tip].map(place), radius * scale, FLAT)
            }
            Shape::ConvexPolygon(ref corners) => {
                let corners: SmallVec<Vec2, 8> = corners.iter().copied().map(place).collect();
                Self::hull(&corners, 0.0, FLAT)
            }
            Shape::Segments(ref segments) => {
                // The engine leaves a lone segment's normal as long as the segment, so that even
                // its ends push as its side does.
                let flat = match segments[..] {
                    [[from, to]] => FLAT / from.distance(to),
                    _ => FLAT,
                };
                return segments
                    .iter()
                    .map(|ends| Self::hull(&ends.map(place), 0.0, flat))
                    .collect();
            }
            Shape::WorldBoundary { normal, distance } => Self::HalfPlane {
                point: place(normal * distance),
                normal: transform
                    .transform_vector2(normal)
                    .normalize_or(Vec2::NEG_Y),
            },
        }])
    }

    fn hull(corners: &[Vec2], radius: f32, flat: f32) -> Self {
        let mut kept: SmallVec<Vec2, 8> = corners.into();
        kept.dedup();
        if kept.len() > 1 && kept.first() == kept.last() {
            kept.pop();
        }
        let turn = |corners: &[Vec2], at: usize| {
            let [a, b, c] = [corners.len() - 1, 0, 1].map(|by| corners[(at + by) % corners.len()]);
            (b - a).perp_dot(c - b) / ((b - a).length_squared() * (c - b).length_squared()).sqrt()
        };
        // A corner in the middle of a side would be mistaken for the nearest feature.
        while let Some(at) =
            (0..kept.len()).find(|&at| kept.len() > 2 && turn(&kept, at).abs() < 1e-5)
        {
            kept.remove(at);
        }
        if kept.len() < 2 {
            return Self::Disc {
                centre: kept.first().copied().unwrap_or_default(),
                radius,
            };
        }
        if turn(&kept, 0) < 0.0 {
            kept.reverse();
        }
        let next = kept.iter().cycle().skip(1);
        let edges = kept
            .iter()
            .zip(next)
            .map(|(&from, &to)| (from, (from - to).perp().normalize_or_zero()));
        Self::Hull {
            edges: edges.collect(),
            radius,
            flat,
        }
    }

    /// Turned about the origin by the unit complex number `facing`, then moved by `offset`.
    pub(super) fn placed(&self, facing: Vec2, offset: Vec2) -> Self {
        let place = |point, normal| (facing.rotate(point) + offset, facing.rotate(normal));
        match *self {
            Self::Disc { centre, radius } => Self::Disc {
                centre: facing.rotate(centre) + offset,
                radius,
            },
            Self::Hull {
                ref edges,
                radius,
                flat,
            } => {
                let edges = edges
                    .iter()
                    .map(|&(corner, normal)| place(corner, normal))
                    .collect();
                Self::Hull {
                    edges,
                    radius,
                    flat,
                }
            }
            Self::HalfPlane { point, normal } => {
                let (point, normal) = place(point, normal);
                Self::HalfPlane { point, normal }
            }
        }
    }

    /// The box round it.
    pub fn bounds(&self) -> Aabb {
        let (min, max, radius) = match *self {
            Self::Disc { centre, radius } => (centre, centre, radius),
            Self::Hull {
                ref edges, radius, ..
            } => {
                let corners = || edges.iter().map(|edge| edge.0);
                (
                    corners().fold(Vec2::MAX, Vec2::min),
                    corners().fold(Vec2::MIN, Vec2::max),
                    radius,
                )
            }
            Self::HalfPlane { .. } => (Vec2::ZERO, Vec2::ZERO, FAR),
        };
        Aabb::new(min - radius, max + radius)
    }

    /// The distance from the origin to its furthest point.
    pub(super) fn reach(&self) -> f32 {
        match *self {
            Self::Disc { centre, radius } => centre.length() + radius,
            Self::Hull {
                ref edges, radius, ..
            } => edges.iter().map(|edge| edge.0.length()).fold(0.0, f32::max) + radius,
            Self::HalfPlane { .. } => FAR,
        }
    }

    /// Its furthest point along a unit `direction`.
    pub(super) fn support(&self, direction: Vec2) -> Vec2 {
        match *self {
            Self::Disc { centre, radius } => centre + direction * radius,
            Self::Hull {
                ref edges, radius, ..
            } => {
                let further = |a: Vec2, b: Vec2| if (b - a).dot(direction) > 0.0 { b } else { a };
                edges.iter().map(|edge| edge.0).fold(edges[0].0, further) + direction * radius
            }
            Self::HalfPlane { point, .. } => point,
        }
    }

    /// Two points of the side that faces along `direction`, if one does, and its normal.
    fn side(&self, direction: Vec2) -> Option<([Vec2; 2], Vec2)> {
        match *self {
            Self::Disc { .. } => None,
            Self::Hull {
                ref edges,
                radius,
                flat,
            } => {
                let at = edges.iter().position(|edge| edge.1.dot(direction) > flat)?;
                let ((from, normal), (to, _)) = (edges[at], edges[(at + 1) % edges.len()]);
                Some(([from + normal * radius, to + normal * radius], normal))
            }
            Self::HalfPlane { point, normal } => Some((
                [point + normal.perp() * FAR, point - normal.perp() * FAR],
                normal,
            )),
        }
    }

    /// The gap from this form to `other`.
    #[inline]
    pub(super) fn gap(&self, other: &Self) -> Gap {
        match (self, other) {
            (_, &Self::HalfPlane { point, normal }) => Gap {
                width: (self.support(-normal) - point).dot(normal),
                axis: -normal,
            },
            (
                &Self::Disc { centre, radius },
                &Self::Disc {
                    centre: to,
                    radius: more,
                },
            ) => point_gap(centre, to, radius + more),
            (
                &Self::Disc { centre, radius },
                Self::Hull {
                    edges,
                    radius: more,
                    ..
                },
            ) => disc_hull_gap(centre, edges, radius + more),
            (
                Self::Hull { edges, radius, .. },
                Self::Hull {
                    edges: theirs,
                    radius: more,
                    ..
                },
            ) => {
                let faces = edges
                    .iter()
                    .map(|edge| edge.1)
                    .chain(theirs.iter().map(|edge| -edge.1));
                let rounded = edges.iter().filter(|_| radius + more > 0.0);
                let corners =
                    rounded.flat_map(|a| theirs.iter().filter_map(|b| (b.0 - a.0).try_normalize()));
                let along = |axis: Vec2| Gap {
                    width: (other.support(-axis) - self.support(axis)).dot(axis),
                    axis,
                };
                let wider = |a: Gap, b: Gap| if b.width > a.width { b } else { a };
                faces.chain(corners).map(along).fold(
                    Gap {
                        width: f32::MIN,
                        axis: Vec2::Y,
                    },
                    wider,
                )
            }
            (Self::HalfPlane { .. }, _) | (Self::Hull { .. }, Self::Disc { .. }) => {
                let Gap { width, axis } = other.gap(self);
                Gap { width, axis: -axis }
            }
        }
    }

    /// Gives `found` each point of this form that lies deepest in `other`, with its match on
    /// `other`. They must overlap along `axis`.
    pub(super) fn touch_points(&self, other: &Self, axis: Vec2, mut found: impl FnMut(Vec2, Vec2)) {
        let onto = |form: &Self, normal: Vec2, point: Vec2| {
            point - normal * (point - form.support(normal)).dot(normal)
        };
        match (self.side(axis), other.side(-axis)) {
            (None, None) => found(self.support(axis), other.support(-axis)),
            (None, Some((_, normal))) => {
                let point = self.support(axis);
                found(point, onto(other, normal, point));
            }
            (Some((_, normal)), None) => {
                let point = other.support(-axis);
                found(onto(self, normal, point), point);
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
                        (onto(self, my_normal, end), end)
                    };
                    if (a - b).dot(axis) > 0.0 {
                        found(a, b);
                    }
                }
            }
        }
    }
}

fn point_gap(from: Vec2, to: Vec2, radius: f32) -> Gap {
    let distance = from.distance(to);
    let axis = if distance > 0.0 {
        (to - from) / distance
    } else {
        Vec2::Y
    };
    Gap {
        width: distance - radius,
        axis,
    }
}

#[inline]
fn disc_hull_gap(centre: Vec2, edges: &[(Vec2, Vec2)], radius: f32) -> Gap {
    let (mut nearest, mut height) = (0, f32::MIN);
    for (at, &(corner, normal)) in edges.iter().enumerate() {
        let above = (centre - corner).dot(normal);
        if above > height {
            (nearest, height) = (at, above);
        }
    }
    let (from, normal) = edges[nearest];
    let to = edges.get(nearest + 1).unwrap_or(&edges[0]).0;
    if (centre - from).dot(to - from) < 0.0 {
        point_gap(centre, from, radius)
    } else if (centre - to).dot(to - from) > 0.0 {
        point_gap(centre, to, radius)
    } else {
        Gap {
            width: height - radius,
            axis: -normal,
        }
    }
}
