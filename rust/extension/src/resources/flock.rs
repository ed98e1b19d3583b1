//! `MotionFlock`.

use arcade_motion_core::motion::{Flock, Leaf, MotionKind};

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Makes things keep apart, head the same way and stay together, like birds.
    ///
    /// The members of a [Swarm2D] form one flock, and so do all [Mover2D] nodes that share this
    /// resource. Stack it with [MotionChase] for a horde that does not bunch up.
    pub struct MotionFlock { parameters: Flock }
    properties {
        /// Others within this distance are followed.
        #[export(range = (1.0, 300.0, 0.1, or_greater, suffix = "px"))]
        neighbor_radius: f32 => parameters.neighbor_radius, within limits::SIZE;
        /// Others within this distance are pushed away from.
        #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "px"))]
        separation_radius: f32 => parameters.separation_radius, within limits::SIZE;
        /// The most speed that flocking may lead to.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        max_speed: f32 => parameters.max_speed, within limits::SIZE;
        /// How strongly it keeps apart from those too close.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        separation_weight: f32 => parameters.separation, within limits::FACTOR;
        /// How strongly it heads the way its neighbours do.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        alignment_weight: f32 => parameters.alignment, within limits::FACTOR;
        /// How strongly it moves to the middle of its neighbours.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        cohesion_weight: f32 => parameters.cohesion, within limits::FACTOR;
    }
}

impl super::Describe for Flock {
    fn describe(&self, identity: u64, _: &mut super::Reader) -> MotionKind {
        MotionKind::Leaf(Leaf::Flock(Self { identity, ..*self }))
    }
}
