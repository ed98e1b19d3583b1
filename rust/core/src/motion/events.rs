//! What a step has to report, beside the movement.

use super::Step;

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
    sequence_step: Option<u32>,
}

impl Step {
    /// How far the motion had got when this step ended.
    #[inline]
    pub fn status(&self) -> MotionStatus {
        MotionStatus {
            arrived: self.arrived,
            finished: self.finished,
            sequence_step: self.sequence_step,
        }
    }
}

impl MotionStatus {
    /// What has happened since an `earlier` status, in order.
    #[inline]
    pub fn events_since(self, earlier: Self) -> impl Iterator<Item = MotionEvent> {
        let started = self
            .sequence_step
            .filter(|_| self.sequence_step != earlier.sequence_step);
        [
            (self.arrived && !earlier.arrived).then_some(MotionEvent::Arrived),
            started.map(MotionEvent::StepStarted),
            (self.finished && !earlier.finished).then_some(MotionEvent::Finished),
        ]
        .into_iter()
        .flatten()
    }
}
