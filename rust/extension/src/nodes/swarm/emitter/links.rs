//! The swarm that an emitter fires into and the node that it aims at, named or found by group.

use glam::Vec2;

use crate::nodes::mover::groups::TargetGroup;
use crate::nodes::swarm::Swarm2D;
use crate::runtime::prelude::*;
use crate::runtime::ticker;

#[derive(Default)]
pub struct Links {
    pub(super) swarm: NodeRef<Swarm2D>,
    pub(super) swarm_group: StringName,
    pub(super) target: NodeRef<Node2D>,
    pub(super) target_group: StringName,
    /// The parent, or the swarm of the group.
    found_swarm: NodeRef<Swarm2D>,
    has_searched: bool,
    candidates: Option<TargetGroup>,
    nearest: NodeRef<Node2D>,
}

impl Links {
    /// For when a group's name has changed, or the emitter's place in the tree.
    pub fn forget(&mut self) {
        (self.found_swarm, self.has_searched) = Default::default();
        (self.candidates, self.nearest) = Default::default();
    }

    /// As of the last [`update`](Self::update), unless it is named or the parent.
    pub fn swarm(&self, node: &Gd<Node2D>) -> Option<Gd<Swarm2D>> {
        let parent = || node.get_parent()?.try_cast().ok();
        self.known_swarm().cloned().or_else(parent)
    }

    /// As of the last [`update`](Self::update), unless it is named.
    #[inline]
    pub fn known_swarm(&self) -> Option<&Gd<Swarm2D>> {
        self.swarm.get().or(self.found_swarm.get())
    }

    /// As of the last [`update`](Self::update), unless it is named.
    #[inline]
    pub fn target(&self) -> &NodeRef<Node2D> {
        match self.target.get() {
            Some(_) => &self.target,
            None => &self.nearest,
        }
    }

    /// Searches the groups, for an emitter that is in the tree at `position`. For the main thread.
    /// A script that `is_calling` may just have changed them.
    pub fn update(&mut self, node: &Gd<Node2D>, position: Vec2, is_calling: bool) {
        let is_lost = || !self.swarm_group.is_empty() && self.found_swarm.in_tree().is_none();
        if !self.has_searched || self.swarm.get().is_none() && is_lost() {
            let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
            self.found_swarm = NodeRef::new(parent.or_else(|| self.swarm_of_group(node)));
            self.has_searched = true;
        }
        if self.target.get().is_some() || self.target_group.is_empty() {
            return;
        }
        if self.candidates.is_none() {
            self.candidates = TargetGroup::seen_by(node, &self.target_group);
        }
        let (seeker, moment) = (node.instance_id_unchecked(), ticker::moment());
        let nearest = self.candidates.as_ref().and_then(|group| match is_calling {
            true => group.nearest_now(position, seeker, moment),
            false => group.nearest(position, seeker, moment),
        });
        let nearest = nearest.map(|(_, id)| id);
        if nearest != self.nearest.get().map(Gd::instance_id_unchecked) {
            self.nearest = NodeRef::new(nearest.and_then(|id| Gd::try_from_instance_id(id).ok()));
        }
    }

    fn swarm_of_group(&self, node: &Gd<Node2D>) -> Option<Gd<Swarm2D>> {
        if self.swarm_group.is_empty() {
            return None;
        }
        let members = node.get_tree().get_nodes_in_group(&self.swarm_group);
        (members.iter_shared())
            .filter_map(|member| member.try_cast::<Node2D>().ok())
            .filter(|member| member.get_world_2d() == node.get_world_2d())
            .find_map(|member| member.try_cast().ok())
    }
}
