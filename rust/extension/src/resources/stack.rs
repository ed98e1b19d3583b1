//! `MotionStack`.

use arcade_motion_core::motion::MotionKind;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Runs several motions at once, such as a zig-zag while chasing.
    ///
    /// Steering is blended by each motion's weight; waves, orbits, paths and forces add up. It arrives
    /// when any of its motions does. Stacks and sequences may hold each other.
    pub struct MotionStack { parameters: Stack }
    properties {
        /// The motions to run together. Their order does not matter.
        #[export]
        motions: super::property::MotionList => parameters.motions;
    }
}

#[derive(Default)]
pub struct Stack {
    motions: super::property::MotionList,
}

impl super::Describe for Stack {
    fn describe(&self, _: u64, reader: &mut super::Reader) -> MotionKind {
        MotionKind::Stack(self.motions.read("MotionStack", reader))
    }

    fn fingerprint(&self) -> u32 {
        self.motions.fingerprint()
    }
}
