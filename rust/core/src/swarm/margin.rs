//! Fits the broad phase to how far the members move in a step.

use glam::Vec2;

/// Pixels past the radius, until the members have been measured: enough for 360 px/s at 60 Hz.
const FIRST_GUESS: f32 = 3.0;
/// A wider margin than this, in pixels, would make every member a candidate.
const WIDEST: f32 = 256.0;
const SAMPLES: usize = 64;
/// A new margin rebuilds every grid, so it is reconsidered only this often, in steps.
const STEPS_BETWEEN_CHANGES: u32 = 16;

#[derive(Debug, Default)]
pub(super) struct MarginEstimator {
    pixels: f32,
    /// Squared lengths of displacements.
    samples: Vec<f32>,
    steps: u32,
}

impl MarginEstimator {
    /// Takes note of a few of a large batch. A handful of members are cheap at any margin.
    pub fn sample(&mut self, displacements: &[Vec2]) {
        if displacements.len() >= 64 && self.samples.len() < SAMPLES {
            let some = displacements
                .iter()
                .skip(self.steps as usize)
                .step_by(displacements.len() / 4);
            self.samples
                .extend(some.map(|displacement| displacement.length_squared()));
        }
    }

    /// The margin for the coming step.
    pub fn next(&mut self, radius: f32) -> f32 {
        if self.pixels == 0.0 {
            self.pixels = (radius + FIRST_GUESS).min(WIDEST);
        }
        self.steps = (self.steps + 1) % STEPS_BETWEEN_CHANGES;
        if self.steps == 0 && !self.samples.is_empty() {
            let rank = self.samples.len() * 15 / 16;
            let (_, long, _) = self.samples.select_nth_unstable_by(rank, f32::total_cmp);
            let needed = (radius + long.sqrt() / 2.0).min(WIDEST);
            // With room for frames of uneven length.
            let roomy = (radius + 0.25 + 0.625 * long.sqrt()).min(WIDEST);
            if needed > self.pixels || 1.25 * roomy < self.pixels {
                self.pixels = roomy;
            }
        }
        self.samples.clear();
        self.pixels
    }
}
