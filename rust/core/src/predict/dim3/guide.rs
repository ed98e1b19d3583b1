//! The textbook guide: straight lines, mirror bounces and the ghost ball.

use glam::Vec3;

use super::shape::{Part, Touch, on_triangle};
use super::{Explorer, Placed, World};
use crate::predict::{Contact, Guide, Path, Track};

/// A ball this near to a surface has reached it, in metres.
const CONTACT_GAP: f32 = 1e-5;

/// Motion that closes on a surface by less than this share of its length runs along it.
const GLANCE: f32 = 1e-3;

/// The most bounces in one tick.
const MAX_BOUNCES: usize = 8;

/// The way of the world's first ball at a steady speed, with no forces. It is mirrored by solids.
/// At the first ball it meets, it leaves along the tangent and that ball along the line of centres,
/// each for its share of the departure length or as far as the next thing in its way. All of it
/// counts as certain.
pub fn guide(
    world: &mut World,
    ticks: usize,
    limits: &Guide,
    explorer: &mut Explorer,
) -> Path<Vec3> {
    let departure =
        limits.departure_length / (world.balls[0].motion.velocity.length() * world.step);
    let limits = (limits.max_bounces as usize, departure);
    let (own, struck) = trace(world, 0, 0.0, ticks, limits, explorer);
    let others = struck.map(|(ball, time)| trace(world, ball, time, ticks, limits, explorer).0);
    Path {
        positions: own.positions,
        contacts: own.contacts,
        others: others.into_iter().collect(),
        certain_ticks: ticks + 1,
        first_field: None,
    }
}

/// Follows one ball from `start`, in ticks. Also returns the ball that it sets moving, and when.
/// A departure line lasts for `departure` ticks.
fn trace(
    world: &mut World,
    ball: usize,
    start: f32,
    ticks: usize,
    (max_bounces, departure): (usize, f32),
    explorer: &mut Explorer,
) -> (Track<Vec3>, Option<(usize, f32)>) {
    let (radius, motion) = (world.balls[ball].radius, world.balls[ball].motion);
    let (mut position, mut velocity) = (motion.position, motion.velocity);
    let mut track = Track {
        body: world.balls[ball].id,
        positions: vec![position],
        contacts: Vec::new(),
    };
    let mut struck = None;
    let (mut time, mut end) = (
        start,
        if ball == 0 {
            f32::MAX
        } else {
            start + departure
        },
    );
    for tick in 1..=ticks {
        for _ in 0..MAX_BOUNCES {
            let left = (end.min(tick as f32) - time).max(0.0);
            let motion = velocity * (world.step * left);
            explorer.cover(world, position, radius + motion.length(), velocity);
            let Some(hit) = first_hit(world, ball, position, motion) else {
                position += motion;
                time += left;
                break;
            };
            position += motion * hit.share;
            time += left * hit.share;
            let normal = hit.touch.normal;
            track.contacts.push(Contact {
                tick,
                position: hit.touch.point,
                normal,
                body_position: position,
                collider: hit.collider,
            });
            velocity = match hit.ball {
                _ if ball != 0 || struck.is_some() => Vec3::ZERO,
                None if track.contacts.len() > max_bounces => Vec3::ZERO,
                None => velocity.reflect(normal),
                Some(other) => {
                    (struck, end) = (Some((other, time)), time + departure);
                    world.balls[other].motion.velocity = velocity.project_onto_normalized(normal);
                    velocity.reject_from_normalized(normal)
                }
            };
        }
        track.positions.push(position);
    }
    (track, struck)
}

struct Hit {
    share: f32,
    touch: Touch,
    collider: u64,
    ball: Option<usize>,
}

fn first_hit(world: &World, index: usize, from: Vec3, motion: Vec3) -> Option<Hit> {
    let ball = &world.balls[index];
    let reach = ball.radius + motion.length();
    let mut first: Option<Hit> = None;
    let mut offer = |found: Option<(f32, Touch)>, collider, ball| {
        if let Some((share, touch)) = found
            && first.as_ref().is_none_or(|first| share < first.share)
        {
            first = Some(Hit {
                share,
                touch,
                collider,
                ball,
            });
        }
    };
    for solid in world
        .solids
        .iter()
        .filter(|solid| ball.is_stopped_by(solid))
    {
        if solid.placed.bounds.separation(from) > reach {
            continue;
        }
        solid.placed.touches(from, reach, |touch| {
            let nearest = |centre| touch_again(&solid.placed, &touch, centre);
            let found = approach(nearest, from, motion, ball.radius)
                .filter(|(_, touch)| !solid.placed.is_back(touch))
                .filter(|(share, touch)| {
                    !is_seam(world, index, from + motion * *share, motion, touch)
                });
            offer(found, solid.collider, None);
        });
    }
    for (number, other) in world.balls.iter().enumerate().skip(1) {
        if number != index && ball.is_pushed_by(other) {
            let nearest = |centre| Touch::beyond(other.motion.position, other.radius, centre);
            let found = approach(nearest, from, motion, ball.radius);
            offer(found, other.id, Some(number));
        }
    }
    first
}

/// The touch from `centre` on the convex piece of `placed` that `earlier` was on.
fn touch_again(placed: &Placed, earlier: &Touch, centre: Vec3) -> Touch {
    if let Part::Triangle(triangle, _) = earlier.part {
        return on_triangle(triangle, centre);
    }
    let mut found = *earlier;
    placed.touches(centre, f32::INFINITY, |touch| found = touch);
    found
}

/// Whether `touch` is level with a floor that the ball is running along. A resting ball is sunk a
/// little, and would otherwise be turned aside by the edge of the next tile or triangle.
fn is_seam(world: &World, index: usize, centre: Vec3, motion: Vec3, touch: &Touch) -> bool {
    let ball = &world.balls[index];
    let mut is_seam = false;
    for solid in world
        .solids
        .iter()
        .filter(|solid| ball.is_stopped_by(solid))
    {
        solid.placed.touches(centre, ball.radius, |floor| {
            is_seam |= floor.distance < ball.radius
                && floor.normal.dot(motion).abs() <= GLANCE * motion.length()
                && (touch.point - floor.point).dot(floor.normal) < 1e-3
                && touch.normal.dot(floor.normal) > 0.5;
        });
    }
    is_seam
}

/// The share of `motion` after which a ball meets a convex thing. The distance to such a thing is
/// convex along a line, so Newton's method closes in from outside and never steps through.
fn approach(
    nearest: impl Fn(Vec3) -> Touch,
    from: Vec3,
    motion: Vec3,
    radius: f32,
) -> Option<(f32, Touch)> {
    let mut share = 0.0;
    for _ in 0..32 {
        let touch = nearest(from + motion * share);
        let (gap, closing) = (touch.distance - radius, -motion.dot(touch.normal));
        if closing <= GLANCE * motion.length() {
            return None;
        }
        if gap <= CONTACT_GAP {
            return Some((share, touch));
        }
        share += gap / closing;
        if share > 1.0 {
            return None;
        }
    }
    Some((share, nearest(from + motion * share)))
}
