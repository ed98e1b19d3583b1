//! The textbook pool guide: straight lines, mirror bounces, and a ghost ball.

use glam::Vec2;

use super::clipping::contact_points;
use super::world::FLAT;
use super::{Role, Scenery, World};
use crate::geometry::CircleCast;
use crate::geometry::ConvexShape;
use crate::predict::{Contact, Guide, Path, Track};

/// A march ends this near a surface, in pixels.
const TOUCHING: f32 = 1e-3;

/// A survey stops this far before a known hit, in pixels, so that it doesn't find that again.
const SHORT_OF_HIT: f32 = 0.02;

struct Hit {
    distance: f32,
    position: Vec2,
    normal: Vec2,
    body: usize,
    is_ball: bool,
}

/// The way of the world's first body at a steady `velocity`, with no gravity, damp or spin.
///
/// It is mirrored at each cushion. At the first ball, that ball leaves along the line of centres
/// and the shot at right angles to it, as equal elastic balls do.
pub fn guide(
    world: &mut World,
    scenery: &mut dyn Scenery,
    velocity: Vec2,
    ticks: usize,
    guide: &Guide,
) -> Path<Vec2> {
    let mut path = Path {
        certain_ticks: ticks + 1,
        ..Path::default()
    };
    path.positions.reserve(ticks + 1);
    let (mut from, mut stride, mut time) = (world.bodies[0].position, velocity * world.step, 0.0);
    let speed = stride.length();
    let mut end = ticks as f32;
    while speed > 0.0
        && let Some(hit) = cast(world, scenery, from, stride * (end - time))
    {
        let arrival = time + hit.distance / speed;
        extend(&mut path.positions, from, stride, time, arrival);
        from += stride * (arrival - time);
        time = arrival;
        let body = &world.bodies[hit.body];
        let tick = (time as usize + 1).min(ticks);
        let Hit {
            position, normal, ..
        } = hit;
        path.contacts.push(Contact {
            tick,
            position,
            normal,
            body_position: from,
            collider: body.id,
        });
        let into = normal * stride.dot(normal);
        if hit.is_ball {
            end = end.min(time + guide.departure_length / speed);
            let mut positions = Vec::with_capacity(ticks + 1);
            positions.resize(path.positions.len(), body.position);
            finish(&mut positions, body.position, into, time, end, ticks);
            path.others.push(Track {
                body: body.id,
                positions,
                contacts: Vec::new(),
            });
            stride -= into;
            break;
        }
        if path.contacts.len() > guide.max_bounces as usize {
            end = time;
            break;
        }
        stride -= into * 2.0;
    }
    finish(&mut path.positions, from, stride, time, end, ticks);
    path
}

/// Adds the ticks before `end` of a straight leg that leaves `from` at tick `start`.
fn extend(positions: &mut Vec<Vec2>, from: Vec2, stride: Vec2, start: f32, end: f32) {
    let ticks = positions.len() as u32..end.ceil() as u32;
    positions.extend(ticks.map(|tick| from + stride * (tick as f32 - start)));
}

/// Adds a last leg, and stays at its end.
fn finish(positions: &mut Vec<Vec2>, from: Vec2, stride: Vec2, start: f32, end: f32, ticks: usize) {
    extend(positions, from, stride, start, end);
    positions.resize(ticks + 1, from + stride * (end - start));
}

/// The first thing that the shot's body meets as it moves from `from` by `motion`.
fn cast(world: &mut World, scenery: &mut dyn Scenery, from: Vec2, motion: Vec2) -> Option<Hit> {
    let way = CircleCast {
        from,
        direction: motion.try_normalize()?,
        length: motion.length(),
        radius: world.reach(0),
    };
    scenery.foresee(&way, world);
    let (known, count) = (first_hit(world, &way), world.parts.len());
    // Only what comes before that can matter, and a survey that finds nothing is far quicker.
    let length = known
        .as_ref()
        .map_or(way.length, |hit| (hit.distance - SHORT_OF_HIT).max(0.0));
    scenery.survey_way(&CircleCast { length, ..way }, world);
    if world.parts.len() == count {
        known
    } else {
        first_hit(world, &way)
    }
}

/// The first of the world's parts that the shot's body meets on `way`.
fn first_hit(world: &World, way: &CircleCast) -> Option<Hit> {
    let (from, direction, mut limit) = (way.from, way.direction, way.length);
    let swept = way.bounds();
    let facing = Vec2::from_angle(world.bodies[0].angle);
    let mut first: Option<Hit> = None;
    for piece in world.parts_of(0).flat_map(|part| &part.pieces) {
        let piece = piece.placed(facing, from);
        for part in world
            .parts
            .iter()
            .filter(|part| part.body != 0 && part.bounds.overlaps(swept))
        {
            let body = &world.bodies[part.body];
            if !world.bodies[0].is_stopped_by(body) {
                continue;
            }
            for other in &part.pieces {
                let Some((distance, position, normal)) =
                    first_touch(&piece, direction, limit, other)
                else {
                    continue;
                };
                // A tie must not hang on the order in which the parts were read.
                let loses_tie =
                    |hit: &Hit| distance == limit && world.bodies[hit.body].id < body.id;
                if part.one_way.is_none_or(|way| way.dot(normal) < 0.0)
                    && !first.as_ref().is_some_and(loses_tie)
                {
                    limit = distance;
                    let is_ball =
                        body.role == Role::Ball && matches!(other, ConvexShape::Circle { .. });
                    first = Some(Hit {
                        distance,
                        position,
                        normal,
                        body: part.body,
                        is_ball,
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
        let way = CircleCast {
            from: centre,
            direction,
            length: limit,
            radius,
        };
        return way.distance_to_ball(ball, ball_radius).map(|distance| {
            let normal = (centre + direction * distance - ball).normalize_or(-direction);
            (distance, ball + normal * ball_radius, normal)
        });
    }
    // Between convex forms, each stride may close the whole gap without passing the surface.
    let mut distance = 0.0;
    for _ in 0..32 {
        let moved = piece.placed(Vec2::X, direction * distance);
        let gap = moved.separation(other);
        let closing = direction.dot(gap.axis);
        if closing < 1e-5 {
            return None;
        }
        if gap.distance < TOUCHING {
            let mut position = moved.support(gap.axis);
            contact_points([&moved, other], [FLAT; 2], gap.axis, |_, on_other| {
                position = on_other
            });
            return Some((distance, position, -gap.axis));
        }
        distance += gap.distance / closing;
        if distance > limit {
            return None;
        }
    }
    None
}
