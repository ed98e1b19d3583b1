//! Solving a shot in closed form, where gravity and damp are the same everywhere.

use super::{Ballistics, MAX_DURATION, damp_factor, tick_count};
use crate::math::Vector;

/// The launch velocities of length `speed` whose flight meets a target that starts at `offset`
/// from the body and moves at `target_velocity`. There are at most two, the quicker (low) one
/// first, and none if the target is out of reach within [`MAX_DURATION`].
///
/// After any number of ticks the body is at `reach · launch + fall`, where neither term depends on
/// the launch. So the places it can be form a sphere, and within one tick the moment at which that
/// sphere crosses the target is the root of a quadratic.
pub fn solve<V: Vector>(
    ballistics: &Ballistics<V>,
    offset: V,
    target_velocity: V,
    speed: f32,
) -> Vec<V> {
    solve_slowing(ballistics, 0.0, offset, target_velocity, speed)
}

/// As [`solve`], with a steady `deceleration` along the way, which must then be straight.
pub(super) fn solve_slowing<V: Vector>(
    ballistics: &Ballistics<V>,
    deceleration: f32,
    offset: V,
    target_velocity: V,
    speed: f32,
) -> Vec<V> {
    // Rounding may put a root on a tick's edge just outside both of the ticks that share it.
    const EDGE: f32 = 1e-3;
    let mut shots = Vec::new();
    let mut last_time = 0.0;
    let (mut gap, mut radius) = (offset, 0.0);
    let (mut fall_velocity, mut launch_speed) = (V::ZERO, speed);
    for tick in 0..tick_count(MAX_DURATION, ballistics.step) {
        fall_velocity = ballistics.accelerate(fall_velocity);
        launch_speed *= damp_factor(ballistics.damp, ballistics.step);
        launch_speed = (launch_speed - deceleration * ballistics.step).max(0.0);
        let drift = (target_velocity - fall_velocity) * ballistics.step;
        let growth = launch_speed * ballistics.step;
        let roots = quadratic_roots(
            drift.dot(drift) - growth * growth,
            gap.dot(drift) - radius * growth,
            gap.dot(gap) - radius * radius,
        );
        for share in roots.into_iter().flatten() {
            let time = tick as f32 + share;
            if (-EDGE..=1.0 + EDGE).contains(&share) && time > last_time {
                last_time = time + 10.0 * EDGE;
                shots.push((gap + drift * share).normalize_or_zero() * speed);
                if shots.len() == 2 {
                    return shots;
                }
            }
        }
        gap += drift;
        radius += growth;
    }
    shots
}

/// The roots of `a·x² + 2·half_b·x + c` in rising order. One is not finite if `a` is zero.
fn quadratic_roots(a: f32, half_b: f32, c: f32) -> Option<[f32; 2]> {
    // No root lies near the unit interval, as on nearly every tick.
    if c.abs() > 1.1 * (a.abs() + 2.0 * half_b.abs()) {
        return None;
    }
    let discriminant = half_b * half_b - a * c;
    (discriminant >= 0.0).then(|| {
        let q = -(half_b + discriminant.sqrt().copysign(half_b));
        let (first, second) = (q / a, c / q);
        if first < second {
            [first, second]
        } else {
            [second, first]
        }
    })
}
