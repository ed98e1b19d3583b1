//! Aiming a rigid body whose flight may cross areas.

use std::f32::consts::TAU;

use glam::Vec2;

use super::certainty::Guess;
use super::run::Run;
use super::{Body, Complete, Role, World};
use crate::predict::aim::{Approach, nearest_approach};
use crate::predict::solve;

/// How many directions are tried, all round, before the search narrows.
const DIRECTIONS: usize = 90;

/// A shot that passes this near counts, in pixels.
const TOLERANCE: f32 = 0.5;

/// The nearest that a flight comes to the target.
#[derive(Clone, Copy)]
struct Pass {
    angle: f32,
    /// Its sign tells on which side the target is left.
    miss: f32,
    tick: usize,
}

/// As [`solve`], for the world's first body and under the world's areas. Solid things are ignored.
pub fn solve_in_world(
    world: &mut World,
    target: Vec2,
    target_velocity: Vec2,
    speed: f32,
) -> Vec<Vec2> {
    let body = &world.bodies[0];
    let Some(dynamics) = body.dynamics() else {
        return Vec::new();
    };
    let flight = dynamics.flight(dynamics.felt(world.field.at(body.position)), world.step);
    let plain = solve(&flight, target - body.position, target_velocity, speed);
    let is_area = |body: &Body| matches!(body.role, Role::Area(_));
    if world.field.is_uniform() && !world.bodies.iter().any(is_area) {
        return plain;
    }

    // The formula's shots stand unless an area bends them. Others have to be found by trial.
    let mut fly = |angle| pass(world, angle, speed, target, target_velocity);
    let mut hits: Vec<Pass> = plain.iter().map(|shot| fly(shot.to_angle())).collect();
    hits.retain(|pass| pass.miss.abs() < TOLERANCE);
    if hits.len() == 2 {
        return plain;
    }
    let fan: Vec<Pass> = (0..=DIRECTIONS)
        .map(|index| fly(index as f32 * TAU / DIRECTIONS as f32))
        .collect();
    for pair in fan
        .windows(2)
        .filter(|pair| (pair[0].miss < 0.0) != (pair[1].miss < 0.0))
    {
        let (mut from, mut to) = (pair[0], pair[1]);
        for _ in 0..16 {
            let middle = fly((from.angle + to.angle) * 0.5);
            *if (middle.miss < 0.0) == (from.miss < 0.0) {
                &mut from
            } else {
                &mut to
            } = middle;
        }
        let best = if from.miss.abs() < to.miss.abs() {
            from
        } else {
            to
        };
        let is_known = hits
            .iter()
            .any(|hit| (hit.angle - best.angle).cos() > 0.99999);
        if best.miss.abs() < TOLERANCE && !is_known {
            hits.push(best);
        }
    }
    hits.sort_by_key(|hit| hit.tick);
    hits.iter()
        .take(2)
        .map(|hit| Vec2::from_angle(hit.angle) * speed)
        .collect()
}

fn pass(world: &mut World, angle: f32, speed: f32, target: Vec2, target_velocity: Vec2) -> Pass {
    let step = world.step;
    let mut scenery = Complete;
    let mut run = Run::new(
        world,
        &mut scenery,
        Vec2::from_angle(angle) * speed,
        Guess::LIKELIEST,
    );
    run.ghostly = true;
    let (start, target) = (run.states[0].position, [target, target_velocity]);
    let Approach { miss, leg, tick } = nearest_approach(start, target, step, || {
        run.step();
        run.states[0].position
    });
    Pass {
        angle,
        miss: miss.length().copysign(leg.perp_dot(miss)),
        tick,
    }
}
