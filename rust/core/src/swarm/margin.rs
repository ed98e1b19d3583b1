//! Fits the broad phase to how far the members move in a step.

use glam::Vec2;

use crate::collision::BLOCK;

/// Pixels past the radius, until the members have been measured: enough for 360 px/s at 60 Hz.
const FIRST_GUESS: f32 = 3.0;
/// A wider margin than this, in pixels, would make every member a candidate.
const WIDEST: f32 = 256.0;
/// A new margin rebuilds every grid, so it is reconsidered only this often, in steps.
const STEPS_BETWEEN_CHANGES: u32 = 4;
/// Too wide a margin costs less than too narrow a one, and is put right less often.
const STEPS_BETWEEN_NARROWINGS: u32 = 16;

/// Notes the squared length of one of a full block's displacements. A handful of members are
/// cheap at any margin.
pub(super) fn sample(displacements: &[Vec2], samples: &mut Vec<f32>) {
    if displacements.len() == BLOCK {
        samples.push(displacements[BLOCK / 2].length_squared());
    }
}

#[derive(Debug, Default)]
pub(super) struct MarginEstimator {
    pixels: f32,
    steps: u32,
}

impl MarginEstimator {
    /// Whether the next margin will be worked out from this step's [`sample`]s.
    pub fn wants_samples(&self) -> bool {
        (self.steps + 1).is_multiple_of(STEPS_BETWEEN_CHANGES)
    }

    /// The margin for the coming step.
    pub fn next(&mut self, radius: f32, samples: &mut Vec<f32>) -> f32 {
        if self.pixels == 0.0 {
            self.pixels = (radius + FIRST_GUESS).min(WIDEST);
        }
        self.steps = (self.steps + 1) % STEPS_BETWEEN_NARROWINGS;
        if !samples.is_empty() {
            let count = samples.len();
            let mut at = |rank: usize| *samples.select_nth_unstable_by(rank, f32::total_cmp).1;
            // A sweep that is too long costs as much as thirty others, so nearly all should fit.
            // But a few fast members must not make every slow one a candidate.
            let long = at(count - 1 - count / 128).min(9.0 * at(count * 15 / 16));
            let needed = (radius + long.sqrt() / 2.0).min(WIDEST);
            // With room for frames of uneven length.
            let roomy = (radius + 0.25 + 0.625 * long.sqrt()).min(WIDEST);
            if needed > self.pixels || self.steps == 0 && 1.25 * roomy < self.pixels {
                self.pixels = roomy;
            }
        }
        samples.clear();
        self.pixels
    }
}
