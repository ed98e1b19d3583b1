//! Aiming a rigid body whose flight may cross areas.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat2, Vec2, Vec3};

use super::World;
use super::simulation::Simulation;
use crate::predict::aim::{Approach, nearest_approach};
use crate::predict::solve;

/// A shot that passes this near counts, in metres.
const TOLERANCE: f32 = 1e-3;

/// The elevations from which a search sets out, as shares of a right angle.
const STARTS: [f32; 7] = [0.0, 0.25, 0.5, 0.7, 0.85, 0.95, -0.5];

/// The turn by which a direction is probed, and the most that it is corrected by, in radians.
const PROBE: f32 = 1e-3;
const MAX_TURN: f32 = 0.3;

/// As [`solve`], for the world's first ball and under the world's zones and the ball's axis locks.
/// The world should hold nothing else.
pub fn solve_in_world(world: &World, target: Vec3, target_velocity: Vec3, speed: f32) -> Vec<Vec3> {
    let (ball, flight) = (&world.balls[0], world.flight());
    let offset = target - ball.motion.position;
    let plain = solve(&flight, offset, target_velocity, speed);
    if world.zones.is_empty() && world.field.is_uniform() && ball.free_axes == Vec3::ONE {
        return plain;
    }

    // The formula's shots stand unless an area bends them. Others have to be found by trial.
    let up = -flight.acceleration.normalize_or(Vec3::NEG_Y);
    let ahead = offset
        .reject_from_normalized(up)
        .normalize_or(up.any_orthonormal_vector());
    let fan =
        STARTS.map(|share| ahead * (share * FRAC_PI_2).cos() + up * (share * FRAC_PI_2).sin());
    let pass = |direction: Vec3| pass(world, direction * speed, target, target_velocity);
    let mut hits: Vec<(Vec3, usize)> = Vec::new();
    for start in plain.iter().map(|shot| shot.normalize()).chain(fan) {
        let is_new = |found: &(Vec3, usize)| hits.iter().all(|hit| hit.0.distance(found.0) > 0.01);
        hits.extend(home_in(pass, start).filter(is_new));
        if hits.len() == 2 {
            break;
        }
    }
    hits.sort_by_key(|&(_, tick)| tick);
    hits.iter()
        .map(|&(direction, _)| direction * speed)
        .collect()
}

/// Turns `direction` by Gauss-Newton steps until its shot hits. Also returns the tick of the hit.
fn home_in(pass: impl Fn(Vec3) -> (Vec3, usize), mut direction: Vec3) -> Option<(Vec3, usize)> {
    for _ in 0..16 {
        let (miss, tick) = pass(direction);
        if miss.length() < TOLERANCE {
            return Some((direction, tick));
        }
        let (u, v) = direction.any_orthonormal_pair();
        let [du, dv] =
            [u, v].map(|axis| (pass((direction + axis * PROBE).normalize()).0 - miss) / PROBE);
        let normal = Mat2::from_cols_array(&[du.dot(du), du.dot(dv), du.dot(dv), dv.dot(dv)]);
        // A locked axis leaves one way of turning with no effect.
        let damped = normal + Mat2::IDENTITY * (1e-5 * (normal.x_axis.x + normal.y_axis.y));
        let turn =
            (damped.inverse() * Vec2::new(du.dot(miss), dv.dot(miss))).clamp_length_max(MAX_TURN);
        direction = (direction - u * turn.x - v * turn.y).try_normalize()?;
    }
    None
}

/// Where a flight is, from the target, when it is nearest to it, and at which tick.
fn pass(world: &World, velocity: Vec3, target: Vec3, target_velocity: Vec3) -> (Vec3, usize) {
    let mut run = Simulation::default();
    run.catch_up(world);
    run.motions[0].velocity = velocity;
    let (start, target) = (run.motions[0].position, [target, target_velocity]);
    let Approach { miss, tick, .. } = nearest_approach(start, target, world.step, || {
        run.tick(world);
        run.motions[0].position
    });
    (miss, tick)
}
