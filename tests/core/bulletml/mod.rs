//! BulletML: reading it, running it, and agreeing with its reference runner.

mod expressions;
mod reading;
mod reference;
mod running;

use std::sync::Arc;

use arcade_motion_core::bulletml::{Mounting, Pattern, Player, Repeat};
use arcade_motion_core::motion::Target;
use arcade_motion_core::swarm::{Environment, ShotStyle, Swarm};
use glam::Vec2;

const FRAME: f64 = 1.0 / 60.0;
const TARGET: Vec2 = Vec2::new(37.0, 310.0);

/// A document whose top action is `top`, beside the elements in `rest`.
fn document(top: &str, rest: &str) -> String {
    format!("<bulletml><action label='top'>{top}</action>{rest}</bulletml>")
}

/// A gun at the origin, which plays a pattern into a swarm.
struct Scene {
    swarm: Swarm,
    player: Player,
    repeat: Repeat,
    mounting: Mounting,
    rank: f32,
    faults: Vec<String>,
}

impl Scene {
    fn new(text: &str) -> Self {
        Self {
            swarm: Swarm::default(),
            player: Player::new(Arc::new(Pattern::parse(text).unwrap())),
            repeat: Repeat {
                runs: 1,
                interval: 0.5,
                seed: 1,
            },
            mounting: Mounting {
                position: Vec2::ZERO,
                x_axis: Vec2::X,
                is_mirrored: false,
                target: Some(TARGET),
            },
            rank: 0.5,
            faults: Vec::new(),
        }
    }

    fn step(&mut self, delta: f64) {
        let progress = self.player.advance(
            delta,
            self.rank,
            self.repeat,
            &|_| self.mounting,
            &mut |launch| self.swarm.launch(&launch, ShotStyle::default()),
        );
        self.repeat.runs -= progress.started;
        let environment = Environment {
            targets: &[self.mounting.target.map(Target::at)],
            ..Environment::default()
        };
        self.swarm.step(delta, &environment);
        self.faults.extend(progress.fault);
        self.faults.extend(self.swarm.take_pattern_fault());
    }

    /// The bullets' positions, this many frames later.
    fn after(&mut self, frames: usize) -> Vec<Vec2> {
        (0..frames).for_each(|_| self.step(FRAME));
        self.swarm.members.positions().collect()
    }
}

/// Pairs each of `expected` with one of `actual`, and gives the widest gap; or why it can't.
fn widest_gap(mut actual: Vec<Vec2>, expected: &[Vec2], tolerance: f32) -> Result<f32, String> {
    if actual.len() != expected.len() {
        return Err(format!("{} bullets, not {}", actual.len(), expected.len()));
    }
    // Along a slant, since bullets often share an x or a y.
    let along = |point: Vec2| point.dot(Vec2::new(0.8, 0.6));
    actual.sort_by(|a, b| along(*a).total_cmp(&along(*b)));
    let (mut is_taken, mut widest) = (vec![false; actual.len()], 0.0_f32);
    for &point in expected {
        let first = actual.partition_point(|other| along(*other) < along(point) - tolerance);
        let (gap, index) = (first..actual.len())
            .take_while(|&index| along(actual[index]) <= along(point) + tolerance)
            .filter(|&index| !is_taken[index])
            .map(|index| (actual[index].distance(point), index))
            .filter(|(gap, _)| *gap <= tolerance)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .ok_or_else(|| format!("no bullet at {point}"))?;
        (is_taken[index], widest) = (true, widest.max(gap));
    }
    Ok(widest)
}
