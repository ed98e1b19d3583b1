//! The first thing that a ball meets on a straight line, for the guide.

use glam::Vec3;

use super::SimWorld3D;
use crate::geometry::dim3::{Feature, PlacedShape, SurfacePoint, on_triangle};
use crate::predict::CastHit;

/// A ball this near to a surface has reached it, in metres.
const CONTACT_GAP: f32 = 1e-5;

/// Motion that closes on a surface by less than this share of its length runs along it.
const PARALLEL: f32 = 1e-3;

/// The first thing that a ball meets in `motion`, with the share of that as its time.
pub(super) fn first_hit(
    world: &SimWorld3D,
    index: usize,
    from: Vec3,
    motion: Vec3,
) -> Option<CastHit<Vec3>> {
    let ball = &world.balls[index];
    let reach = ball.radius + motion.length();
    let mut first: Option<CastHit<Vec3>> = None;
    let mut offer = |found: Option<(f32, SurfacePoint)>, collider, ball| {
        if let Some((share, touch)) = found
            && first.as_ref().is_none_or(|first| share < first.time)
        {
            first = Some(CastHit {
                time: share,
                position: touch.point,
                normal: touch.normal,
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
        solid.placed.nearest_points(from, reach, |touch| {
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
            let nearest =
                |centre| SurfacePoint::beyond(other.motion.position, other.radius, centre);
            let found = approach(nearest, from, motion, ball.radius);
            offer(found, other.id, Some(number));
        }
    }
    first
}

/// The touch from `centre` on the convex piece of `placed` that `earlier` was on.
pub(crate) fn touch_again(
    placed: &PlacedShape,
    earlier: &SurfacePoint,
    centre: Vec3,
) -> SurfacePoint {
    if let Feature::Triangle(triangle, _) = earlier.feature {
        return on_triangle(triangle, centre);
    }
    let mut found = *earlier;
    placed.nearest_points(centre, f32::INFINITY, |touch| found = touch);
    found
}

/// Whether `touch` is level with a floor that the ball is running along. A resting ball is sunk a
/// little, and would otherwise be turned aside by the edge of the next tile or triangle.
fn is_seam(
    world: &SimWorld3D,
    index: usize,
    centre: Vec3,
    motion: Vec3,
    touch: &SurfacePoint,
) -> bool {
    let ball = &world.balls[index];
    let mut is_seam = false;
    for solid in world
        .solids
        .iter()
        .filter(|solid| ball.is_stopped_by(solid))
    {
        solid.placed.nearest_points(centre, ball.radius, |floor| {
            is_seam |= floor.distance < ball.radius
                && floor.normal.dot(motion).abs() <= PARALLEL * motion.length()
                && (touch.point - floor.point).dot(floor.normal) < 1e-3
                && touch.normal.dot(floor.normal) > 0.5;
        });
    }
    is_seam
}

/// The share of `motion` after which a ball meets a convex thing. The distance to such a thing is
/// convex along a line, so Newton's method closes in from outside and never steps through.
pub(crate) fn approach(
    nearest: impl Fn(Vec3) -> SurfacePoint,
    from: Vec3,
    motion: Vec3,
    radius: f32,
) -> Option<(f32, SurfacePoint)> {
    let mut share = 0.0;
    for _ in 0..32 {
        let touch = nearest(from + motion * share);
        let (gap, closing) = (touch.distance - radius, -motion.dot(touch.normal));
        if closing <= PARALLEL * motion.length() {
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
