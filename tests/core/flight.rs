//! Flies one member under a motion, for the tests of motions.

use arcade_motion_core::motion::{
    Member, Motion, NoObstacles, Obstacles, Program, Step, TargetTracker,
};
use glam::Vec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn vector(reach: f32) -> impl Strategy<Value = Vec2> {
    (-reach..reach, -reach..reach).prop_map(Vec2::from)
}

#[track_caller]
pub fn assert_near(actual: Vec2, expected: Vec2, tolerance: f32) {
    let gap = actual.distance(expected);
    assert!(
        gap <= tolerance,
        "got {actual}, expected {expected}: off by {gap}"
    );
}

pub struct Flyer {
    pub program: Program,
    pub member: Member,
    pub state: Vec<u32>,
    pub rate: u32,
    pub time: f32,
    pub obstacles: Box<dyn Obstacles>,
    target: Box<dyn Fn(f32) -> Option<Vec2>>,
    tracker: TargetTracker,
}

impl Flyer {
    pub fn new(motion: impl Into<Motion>, velocity: Vec2, rate: u32) -> Self {
        let program = Program::new(&motion.into()).unwrap();
        Self {
            state: vec![0; program.state_words()],
            program,
            member: Member {
                velocity,
                ..Member::default()
            },
            rate,
            time: 0.0,
            obstacles: Box::new(NoObstacles),
            target: Box::new(|_| None),
            tracker: TargetTracker::default(),
        }
    }

    /// After a target that is at `start` and moves at `velocity`.
    pub fn after(mut self, start: Vec2, velocity: Vec2) -> Self {
        self.target = Box::new(move |time| Some(start + velocity * time));
        self.tracker.observe(start, 0.0);
        self
    }

    pub fn towards(self, point: Vec2) -> Self {
        self.after(point, Vec2::ZERO)
    }

    pub fn step_by(&mut self, dt: f64) -> Step {
        self.time += dt as f32;
        self.member.target = (self.target)(self.time).map(|at| self.tracker.observe(at, dt as f32));
        let step = self
            .program
            .step(&mut self.member, &mut self.state, dt, &*self.obstacles);
        self.member.position += step.displacement;
        step
    }

    /// Each tick's step, with the position after it.
    pub fn fly(&mut self, seconds: f32) -> Vec<(Step, Vec2)> {
        let ticks = (seconds * self.rate as f32).round() as u32;
        let dt = 1.0 / f64::from(self.rate);
        (0..ticks)
            .map(|_| (self.step_by(dt), self.member.position))
            .collect()
    }

    pub fn end_after(&mut self, seconds: f32) -> Vec2 {
        self.fly(seconds);
        self.member.position
    }

    /// Seconds until it arrives, if within `limit`.
    pub fn arrival(&mut self, limit: f32) -> Option<f32> {
        while self.time < limit {
            if self.step_by(1.0 / f64::from(self.rate)).arrived {
                return Some(self.time);
            }
        }
        None
    }
}

/// The furthest that a flight at 30, 60 or 120 Hz strays from one at 240 Hz, and that one's length.
pub fn spread_over_rates(make: impl Fn(u32) -> Flyer, seconds: f32) -> (f32, f32) {
    let finest = make(240).fly(seconds);
    let length = finest
        .iter()
        .map(|(step, _)| step.displacement.length())
        .sum();
    let gaps = [30, 60, 120].into_iter().flat_map(|rate| {
        let every = 240 / rate as usize;
        let matching = finest.iter().skip(every - 1).step_by(every);
        make(rate)
            .fly(seconds)
            .into_iter()
            .zip(matching)
            .map(|(own, finest)| own.1.distance(finest.1))
    });
    (
        gaps.fold(0.0, |worst, gap| {
            if gap.is_nan() {
                f32::INFINITY
            } else {
                gap.max(worst)
            }
        }),
        length,
    )
}
