//! Choosing a launch velocity.

use super::{Flight, MAX_DURATION, damp_factor, tick_count};
use crate::math::Vector;

/// The longest flight through areas that is tried, in seconds.
const HORIZON: f32 = 8.0;

/// The launch velocity for a slingshot `drag`, from where the pointer went down to where it is:
/// the opposite way, `power` times as long, and no faster than `max_speed`.
pub fn drag_velocity<V: Vector>(drag: V, power: f32, max_speed: f32) -> V {
    -drag.normalize_or_zero() * (drag.length() * power).min(max_speed)
}

/// The launch velocities of length `speed` whose flight meets a target that starts at `offset`
/// from the body and moves at `target_velocity`. There are at most two, the quicker (low) one
/// first, and none if the target is out of reach within [`MAX_DURATION`].
///
/// After any number of ticks the body is at `reach · launch + fall`, where neither term depends on
/// the launch. So the places it can be form a sphere, and within one tick the moment at which that
/// sphere crosses the target is the root of a quadratic.
pub fn solve<V: Vector>(flight: &Flight<V>, offset: V, target_velocity: V, speed: f32) -> Vec<V> {
    solve_slowing(flight, 0.0, offset, target_velocity, speed)
}

/// As [`solve`], with a steady `deceleration` along the way, which must then be straight.
pub(super) fn solve_slowing<V: Vector>(
    flight: &Flight<V>,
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
    for tick in 0..tick_count(MAX_DURATION, flight.step) {
        fall_velocity = flight.accelerate(fall_velocity);
        launch_speed *= damp_factor(flight.damp, flight.step);
        launch_speed = (launch_speed - deceleration * flight.step).max(0.0);
        let drift = (target_velocity - fall_velocity) * flight.step;
        let growth = launch_speed * flight.step;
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

/// Where a flight comes nearest to a target.
pub(super) struct Approach<V> {
    /// From the target to the body.
    pub miss: V,
    /// The body's travel in that tick, as the target sees it.
    pub leg: V,
    pub tick: usize,
}

/// Follows a flight from `start`. `advance` steps it, and gives its new position.
pub(super) fn nearest_approach<V: Vector>(
    start: V,
    [target, target_velocity]: [V; 2],
    step: f32,
    mut advance: impl FnMut() -> V,
) -> Approach<V> {
    let mut from = start - target;
    let mut nearest = Approach {
        miss: from,
        leg: V::ZERO,
        tick: 0,
    };
    for tick in 1..=tick_count(HORIZON, step) {
        let to = advance() - target - target_velocity * (tick as f32 * step);
        let leg = to - from;
        let share = (-from.dot(leg) / leg.dot(leg).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let miss = from + leg * share;
        if tick == 1 || miss.dot(miss) < nearest.miss.dot(nearest.miss) {
            nearest = Approach { miss, leg, tick };
        }
        from = to;
    }
    nearest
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
