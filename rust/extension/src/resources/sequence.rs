//! `MotionSequence`.

use arcade_motion_core::motion::{DEFAULT_BLEND_TIME, MotionKind};

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Runs motions one after another, such as fly in, orbit, flee.
    ///
    /// Each ends after its duration or when it arrives, and the next takes over smoothly from there.
    /// An empty [MotionStack] with a duration is a stretch of going straight.
    pub struct MotionSequence { parameters: Sequence }
    properties {
        /// The motions to run, first to last.
        #[export]
        motions: super::property::MotionList => parameters.motions;
        /// Start again after the last motion.
        #[export]
        looping: bool => parameters.looping;
        /// How long the change from one motion to the next is smoothed over. A change to or from a
        /// [MotionSpeed] or a [MotionAim] is never smoothed.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        blend_time: f32 => parameters.blend_time, within 0.0..=1000.0;
    }
}

pub struct Sequence {
    motions: super::property::MotionList,
    looping: bool,
    blend_time: f32,
}

impl Default for Sequence {
    fn default() -> Self {
        Self {
            motions: Default::default(),
            looping: false,
            blend_time: DEFAULT_BLEND_TIME,
        }
    }
}

impl super::Describe for Sequence {
    fn describe(&self, _: u64, reader: &mut super::Reader) -> MotionKind {
        MotionKind::Sequence {
            steps: self.motions.read("MotionSequence", reader),
            looping: self.looping,
            blend_time: self.blend_time,
        }
    }

    fn fingerprint(&self) -> u32 {
        self.motions.fingerprint()
    }
}
