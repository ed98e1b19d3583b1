//! What a step has to report, beside the movement.

use super::Step;
use super::step::MAX_SLICES;

/// Something that happened to one member's motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MotionEvent {
    /// It reached its target, or the end of a path.
    Arrived,
    /// This step of the outermost sequence began.
    StepStarted(u32),
    /// The whole motion ended.
    Finished,
}

/// How far a member's motion has got. The default is a motion that has not started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MotionStatus {
    arrived: bool,
    finished: bool,
    steps_begun: (u32, u32),
}

impl Step {
    /// How far the motion had got when this step ended.
    #[inline]
    pub fn status(&self) -> MotionStatus {
        MotionStatus {
            arrived: self.arrived,
            finished: self.finished,
            steps_begun: self.steps_begun,
        }
    }
}

impl MotionStatus {
    /// What has happened since an `earlier` status, in order.
    #[inline]
    pub fn events_since(self, earlier: Self) -> impl Iterator<Item = MotionEvent> {
        let (begun, count) = self.steps_begun;
        let new = begun
            .wrapping_sub(earlier.steps_begun.0)
            .min(begun)
            .min(MAX_SLICES + 1);
        let arrived = (self.arrived && !earlier.arrived).then_some(MotionEvent::Arrived);
        let finished = (self.finished && !earlier.finished).then_some(MotionEvent::Finished);
        let started =
            (begun - new..begun).map(move |number| MotionEvent::StepStarted(number % count));
        arrived.into_iter().chain(started).chain(finished)
    }
}
