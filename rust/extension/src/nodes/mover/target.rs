//! What a mover is after: a node, a point, or the nearest of a group.

use arcade_motion_core::motion::{Target, TargetTracker};
use glam::Vec2;

use super::groups::TargetGroup;
use crate::runtime::prelude::*;
use crate::runtime::ticker;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TargetMode {
    #[default]
    Node,
    Position,
    Group,
}

#[derive(Default)]
pub struct Targeting {
    pub mode: TargetMode,
    pub node: NodeRef<Node2D>,
    pub point: Vec2,
    pub group: StringName,
    candidates: Option<TargetGroup>,
    tracker: TargetTracker,
    /// The node that the last step was after.
    pub followed: Option<InstanceId>,
}

impl Targeting {
    /// Notes that `mode`'s property has been set. Clearing one does not choose it.
    pub fn choose(&mut self, mode: TargetMode) {
        let before = std::mem::replace(&mut self.mode, mode);
        if !self.is_set() {
            self.mode = before;
            // Letting a target go is not losing it.
            self.followed.take_if(|_| before == mode);
        }
        self.candidates.take_if(|_| mode == TargetMode::Group);
    }

    pub fn is_set(&self) -> bool {
        match self.mode {
            TargetMode::Node => self.node.get().is_some(),
            TargetMode::Position => true,
            TargetMode::Group => !self.group.is_empty(),
        }
    }

    /// Notes that the target has gone unwatched, so its next place says nothing of its speed.
    pub fn forget_track(&mut self) {
        self.tracker = TargetTracker::default();
    }

    /// Notes that the seeker has left the tree. It may come back in another world.
    pub fn leave_world(&mut self) {
        self.candidates = None;
    }

    /// Where the target of `seeker` is, and its node. `nearest` picks one of a group.
    #[inline]
    fn locate(
        &mut self,
        seeker: &Gd<Node2D>,
        nearest: impl FnOnce(&TargetGroup) -> Option<(Vec2, InstanceId)>,
    ) -> Option<(Vec2, Option<InstanceId>)> {
        let node = match self.mode {
            TargetMode::Position => return Some((self.point, None)),
            TargetMode::Node => self.node.sight(),
            TargetMode::Group => {
                if self.candidates.is_none() {
                    self.candidates = TargetGroup::seen_by(seeker, &self.group);
                }
                nearest(self.candidates.as_ref()?)
            }
        };
        let (position, id) = node.filter(|(position, _)| position.is_finite())?;
        Some((position, Some(id)))
    }

    /// Where the target of `seeker`, which is at `from`, is now. For scripts and the editor.
    pub fn locate_now(
        &mut self,
        seeker: &Gd<Node2D>,
        from: Vec2,
    ) -> Option<(Vec2, Option<InstanceId>)> {
        let moment = ticker::moment();
        let found = self.locate(seeker, |group| {
            group.nearest_now(from, seeker.instance_id(), moment)
        });
        // Nothing tells a mover in the editor that it has left the tree.
        self.candidates.take_if(|_| moment.is_none());
        found
    }

    /// The target for a step, and whether the node that it was after has just been lost.
    #[inline]
    pub fn follow(
        &mut self,
        seeker: &Gd<Node2D>,
        from: Vec2,
        moment: Option<u64>,
        dt: f32,
    ) -> (Option<Target>, bool) {
        let found = self.locate(seeker, |group| {
            group.nearest(from, seeker.instance_id_unchecked(), moment)
        });
        let id = found.and_then(|(_, id)| id);
        let before = std::mem::replace(&mut self.followed, id);
        let Some((position, _)) = found else {
            return (None, before.is_some());
        };
        // A point that is set somewhere else has not travelled there.
        if before != id || id.is_none() {
            self.tracker = TargetTracker::default();
        }
        (Some(self.tracker.observe(position, dt)), false)
    }
}
