//! The first thing that the shot meets on a straight line, for the guide.

use glam::Vec2;

use super::{BodyRole, Region2D, SimWorld2D};
use crate::geometry::{CircleCast, ConvexShape};
use crate::predict::{CastHit, SceneQuery};

/// Conservative advancement ends this near a surface, in pixels.
const TOUCHING: f32 = 1e-3;

/// An import stops this far before a known hit, in pixels, so that it doesn't find that again.
const SHORT_OF_HIT: f32 = 0.02;

pub(super) fn cast(
    world: &mut SimWorld2D,
    query: &mut dyn SceneQuery<SimWorld2D>,
    from: Vec2,
    stride: Vec2,
    ticks: f32,
) -> Option<CastHit<Vec2>> {
    let (speed, motion) = (stride.length(), stride * ticks);
    let cast = CircleCast {
        from,
        direction: motion.try_normalize()?,
        length: motion.length(),
        radius: world.reach(0),
    };
    query.import(Region2D::LikelyBall(cast), world);
    let (known, count) = (first_hit(world, &cast, speed), world.fixtures.len());
    // Only what comes before that can matter, and a query that finds nothing is far quicker.
    let length = (known.as_ref()).map_or(cast.length, |hit| {
        (hit.time * speed - SHORT_OF_HIT).max(0.0)
    });
    query.import(Region2D::Cast(CircleCast { length, ..cast }), world);
    if world.fixtures.len() == count {
        known
    } else {
        first_hit(world, &cast, speed)
    }
}

/// Of the fixtures that the world has so far.
fn first_hit(world: &SimWorld2D, cast: &CircleCast, speed: f32) -> Option<CastHit<Vec2>> {
    let (swept, mut limit) = (cast.bounds(), cast.length);
    let facing = Vec2::from_angle(world.bodies[0].angle);
    let mut first: Option<CastHit<Vec2>> = None;
    for piece in world.fixtures_of(0).flat_map(|fixture| &fixture.pieces) {
        let piece = piece.placed(facing, cast.from);
        for fixture in &world.fixtures {
            let body = &world.bodies[fixture.body];
            if fixture.body == 0
                || !fixture.bounds.overlaps(swept)
                || !world.bodies[0].is_stopped_by(body)
            {
                continue;
            }
            for other in &fixture.pieces {
                let Some((distance, position, normal)) =
                    first_touch(&piece, cast.direction, limit, other)
                else {
                    continue;
                };
                // A tie must not hang on the order in which the fixtures were imported.
                let loses_tie = |hit: &CastHit<Vec2>| distance == limit && hit.collider < body.id;
                if fixture.one_way.is_none_or(|stops| stops.dot(normal) < 0.0)
                    && !first.as_ref().is_some_and(loses_tie)
                {
                    limit = distance;
                    let is_ball =
                        body.role == BodyRole::Ball && matches!(other, ConvexShape::Circle { .. });
                    first = Some(CastHit {
                        time: distance / speed,
                        position,
                        normal,
                        collider: body.id,
                        ball: is_ball.then_some(fixture.body),
                    });
                }
            }
        }
    }
    first
}

/// How far `piece` gets along `direction` before it touches `other`, where, and the normal there.
fn first_touch(
    piece: &ConvexShape,
    direction: Vec2,
    limit: f32,
    other: &ConvexShape,
) -> Option<(f32, Vec2, Vec2)> {
    if let (
        &ConvexShape::Circle { centre, radius },
        &ConvexShape::Circle {
            centre: ball,
            radius: ball_radius,
        },
    ) = (piece, other)
    {
        let cast = CircleCast {
            from: centre,
            direction,
            length: limit,
            radius,
        };
        return cast.distance_to_ball(ball, ball_radius).map(|distance| {
            let normal = (centre + direction * distance - ball).normalize_or(-direction);
            (distance, ball + normal * ball_radius, normal)
        });
    }
    // Between convex shapes, each stride may close the whole gap without passing the surface.
    let mut distance = 0.0;
    for _ in 0..32 {
        let moved = piece.placed(Vec2::X, direction * distance);
        let separation = moved.separation(other);
        let closing = direction.dot(separation.axis);
        if closing < 1e-5 {
            return None;
        }
        if separation.distance < TOUCHING {
            let position = touch_point(&moved, other, separation.axis);
            return Some((distance, position, -separation.axis));
        }
        distance += separation.distance / closing;
        if distance > limit {
            return None;
        }
    }
    None
}

/// Where `piece` touches `other`, which lies along `axis` from it.
fn touch_point(piece: &ConvexShape, other: &ConvexShape, axis: Vec2) -> Vec2 {
    // Tilting the direction each way finds both ends of a side that lies across it.
    let across = axis.perp();
    let span = |shape: &ConvexShape, direction: Vec2| match shape {
        ConvexShape::HalfPlane { .. } => [f32::MIN, f32::MAX],
        _ => [-1e-3, 1e-3].map(|tilt| across.dot(shape.support(direction + across * tilt))),
    };
    let (own, theirs) = (span(piece, axis), span(other, -axis));
    let middle = 0.5 * (own[0].max(theirs[0]) + own[1].min(theirs[1]));
    across * middle + axis * axis.dot(other.support(-axis))
}
