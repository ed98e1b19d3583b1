//! One run of a pattern's top actions.

use glam::Vec2;

use super::ramp::{DIRECTION, DOWN, Movement, SPEED, heading};
use super::script::drift;
use super::thread::{Context, Thread};
use super::{Budget, Bullet, Error, Source};

/// Runs a pattern's top actions side by side. They may move it away from where it is mounted.
#[derive(Clone, Debug)]
pub(super) struct Gun {
    threads: Vec<Thread>,
    movement: Movement,
    /// In the pattern's space.
    offset: Vec2,
    frame: u32,
    random: u32,
}

impl Gun {
    /// At the start of a run of `source`'s pattern, which every later call must be given too.
    pub fn new(source: &Source, seed: u32) -> Self {
        let thread = |&first| Thread::new(first, 0, Default::default());
        Self {
            threads: source.pattern.tops.iter().map(thread).collect(),
            movement: [DOWN, 0.0, 0.0, 0.0],
            offset: Vec2::ZERO,
            frame: 0,
            random: seed,
        }
    }

    /// Whether its actions and their changes are over.
    pub fn has_ended(&self) -> bool {
        self.threads.is_empty()
    }

    /// Where the coming frame's bullets start, for a gun that is mounted at `mount`.
    pub fn position(&self, source: &Source, mount: Vec2) -> Vec2 {
        mount + source.place(self.offset)
    }

    /// Runs one frame, and adds its bullets to `fired`. `toward` is the way from its
    /// [`position`](Self::position) to the target, or zero. After an error it has ended.
    pub fn run_frame(
        &mut self,
        source: &Source,
        toward: Vec2,
        budget: &mut Budget,
        fired: &mut Vec<Bullet>,
    ) -> Result<(), Error> {
        let mut has_vanished = false;
        for thread in &mut self.threads {
            thread.ramps.apply(self.frame, &mut self.movement);
            let mut context = Context {
                source,
                frame: self.frame,
                movement: &self.movement,
                toward,
                random: &mut self.random,
                budget,
                free_steps: 0,
                fired,
                has_vanished,
            };
            if let Err(fault) = thread.run(&mut context) {
                self.threads.clear();
                return Err(fault);
            }
            has_vanished = context.has_vanished;
        }
        let goes_on = |thread: &Thread| !(thread.has_ended() && thread.ramps.is_empty());
        self.threads
            .retain(|thread| !has_vanished && goes_on(thread));
        let movement = &self.movement;
        self.offset += heading(movement[DIRECTION]) * movement[SPEED] as f32 + drift(movement);
        self.frame = self.frame.saturating_add(1);
        Ok(())
    }
}
