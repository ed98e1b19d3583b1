//! Where a body that something else moves is going to be.

use std::sync::Arc;

/// The poses of a platform or a windmill in the ticks to come.
#[derive(Clone, Debug, PartialEq)]
pub struct Course<Pose> {
    /// Where the engine's next step finds it, then the step after, and so on. There is at least one.
    pub poses: Arc<[Pose]>,
    /// Whether the engine gives it the velocity that takes it from each pose to the next. A static
    /// body has none: it is only found in a new place, and pushes out what it overlaps.
    pub is_kinematic: bool,
}

impl<Pose: Copy> Course<Pose> {
    /// Where it is found once `tick` steps have been taken.
    #[inline]
    pub(super) fn at(&self, tick: usize) -> Pose {
        self.poses[tick.min(self.poses.len() - 1)]
    }
}
