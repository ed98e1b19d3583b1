//! Playing a pattern in seconds: when its runs start, and when their frames fall.

use std::sync::Arc;

use glam::Vec2;

use super::gun::Gun;
use super::{Budget, Bullet, FRAME_RATE, Pattern, SAME_TIME, Source};
use crate::math::random;

/// Runs that one player may have in progress.
pub const MOST_RUNS: usize = 4096;
/// In a longer tick than this many seconds, a pattern falls behind.
pub(crate) const LONGEST_TICK: f64 = 4.0;

/// Where a pattern is played from, at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Mounting {
    /// In the swarm.
    pub position: Vec2,
    /// See [`Source::x_axis`].
    pub x_axis: Vec2,
    /// See [`Source::is_mirrored`].
    pub is_mirrored: bool,
    /// What it aims at.
    pub target: Option<Vec2>,
}

/// How a player starts runs by itself.
#[derive(Clone, Copy, Debug)]
pub struct Repeat {
    /// Runs that it may still start.
    pub runs: usize,
    /// Seconds from the end of one to the start of the next.
    pub interval: f32,
    /// Picks their random numbers.
    pub seed: u32,
}

impl Repeat {
    /// It starts none.
    pub const NEVER: Self = Self {
        runs: 0,
        interval: 0.0,
        seed: 0,
    };
}

/// The bullets that a run fires in one frame.
#[derive(Debug)]
pub struct Launch<'a> {
    /// Seconds from the start of the tick.
    pub delay: f64,
    /// Where they start.
    pub position: Vec2,
    /// Their pattern.
    pub source: &'a Source,
    /// At least one.
    pub bullets: &'a [Bullet],
}

/// What a tick of a [`Player`] did.
#[derive(Debug, Default)]
pub struct Progress {
    /// Runs that it started by itself.
    pub started: usize,
    /// What stopped a run, as a sentence.
    pub fault: Option<String>,
}

#[derive(Clone, Debug)]
struct Run {
    gun: Gun,
    /// Seconds from the start of the tick to its next frame.
    delay: f64,
    /// If it stays in one place, whatever the player does.
    fixed: Option<Mounting>,
}

/// Plays a pattern again and again, and any further runs that it is asked for.
#[derive(Clone, Debug)]
pub struct Player {
    source: Source,
    automatic: Option<Run>,
    /// Seconds from the start of the tick until the next automatic run may start.
    rest: f64,
    asked: Vec<Run>,
    started: u32,
    budget: Budget,
    fired: Vec<Bullet>,
}

impl Player {
    /// One that has played nothing yet.
    pub fn new(pattern: Arc<Pattern>) -> Self {
        Self {
            source: Source::new(pattern, 0.0),
            automatic: None,
            rest: 0.0,
            asked: Vec::new(),
            started: 0,
            budget: Budget::default(),
            fired: Vec::new(),
        }
    }

    /// What it plays.
    pub fn pattern(&self) -> &Arc<Pattern> {
        &self.source.pattern
    }

    /// Whether a run that it started by itself is in progress.
    pub fn is_playing(&self) -> bool {
        self.automatic.is_some()
    }

    /// Ends that run. The next may start after `interval` seconds.
    pub fn stop(&mut self, interval: f32) {
        if self.automatic.take().is_some() {
            self.rest = interval.into();
        }
    }

    /// Starts a run with the next tick, unless there are [`MOST_RUNS`].
    pub fn start(&mut self, seed: u32, fixed: Option<Mounting>) -> bool {
        let has_room = self.asked.len() < MOST_RUNS;
        if has_room {
            let run = self.new_run(seed, 0.0);
            self.asked.push(Run { fixed, ..run });
        }
        has_room
    }

    /// Gives the next run the random numbers of the first.
    pub fn reseed(&mut self) {
        self.started = 0;
    }

    fn new_run(&mut self, seed: u32, delay: f64) -> Run {
        let seed = random::combine(seed, self.started);
        self.started = self.started.wrapping_add(1);
        Run {
            gun: Gun::new(&self.source, seed),
            delay,
            fixed: None,
        }
    }

    /// Lets `delta` seconds pass. `mounting` is asked about moments in them.
    pub fn advance(
        &mut self,
        delta: f64,
        rank: f32,
        repeat: Repeat,
        mounting: &dyn Fn(f64) -> Mounting,
        launch: &mut dyn FnMut(Launch),
    ) -> Progress {
        let (delta, mut progress) = (delta.min(LONGEST_TICK), Progress::default());
        self.source.rank = rank.into();
        self.budget.refill(delta);
        let mut asked = std::mem::take(&mut self.asked);
        asked.retain_mut(|run| self.play(run, delta, mounting, launch, &mut progress));
        self.asked = asked;
        loop {
            let is_due = progress.started < repeat.runs && self.rest < delta - SAME_TIME;
            let mut run = match self.automatic.take() {
                Some(run) => run,
                None if is_due => {
                    progress.started += 1;
                    self.new_run(repeat.seed, self.rest)
                }
                None => break,
            };
            if self.play(&mut run, delta, mounting, launch, &mut progress) {
                self.automatic = Some(run);
                break;
            }
            // In whole frames, so that every run keeps time with the bullets of the one before.
            let frames = (f64::from(repeat.interval) * FRAME_RATE).round().max(1.0);
            self.rest = run.delay + (frames - 1.0) / FRAME_RATE;
        }
        self.rest = later(self.rest, delta);
        progress
    }

    /// Runs the frames that fall in the tick, and says whether the run goes on.
    fn play(
        &mut self,
        run: &mut Run,
        delta: f64,
        mounting: &dyn Fn(f64) -> Mounting,
        launch: &mut dyn FnMut(Launch),
        progress: &mut Progress,
    ) -> bool {
        while run.delay < delta - SAME_TIME {
            let now = mounting(run.delay);
            let (place, source) = (run.fixed.unwrap_or(now), &mut self.source);
            (source.x_axis, source.is_mirrored) = (place.x_axis, place.is_mirrored);
            let position = run.gun.position(source, place.position);
            let toward = now.target.map_or(Vec2::ZERO, |target| target - position);
            self.fired.clear();
            let outcome = (run.gun).run_frame(source, toward, &mut self.budget, &mut self.fired);
            if let Err(fault) = outcome {
                progress.fault = Some(source.pattern.describe(&fault));
            } else if !self.fired.is_empty() {
                launch(Launch {
                    delay: run.delay,
                    position,
                    source,
                    bullets: &self.fired,
                });
            }
            run.delay += 1.0 / FRAME_RATE;
            if run.gun.has_ended() {
                return false;
            }
        }
        run.delay = later(run.delay, delta);
        true
    }
}

/// A delay, as seen from the next tick.
fn later(delay: f64, delta: f64) -> f64 {
    let left = delay - delta;
    if left < SAME_TIME { 0.0 } else { left }
}
