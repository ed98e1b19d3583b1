//! What a mover is after: a node, a point, or the nearest of a group.

use std::cell::RefCell;
use std::rc::Rc;

use arcade_motion_core::motion::{Target, TargetTracker};
use glam::Vec2;

use crate::enemy;
use crate::support::prelude::*;
use crate::support::registry::Registry;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TargetMode {
    #[default]
    Node,
    Position,
    Group,
}
stored_enum!(TargetMode { Node = 0, Position = 1, Group = 2 });

/// Where a group's nodes are, read once in a pass for all the movers that are after them.
#[derive(Default)]
struct Candidates {
    nodes: Vec<(Vec2, InstanceId)>,
    read_in_pass: Option<u64>,
}

thread_local! {
    static GROUPS: Registry<String, Candidates> = Registry::default();
}

impl Candidates {
    fn read(&mut self, tree: &SceneTree, group: &StringName) {
        let is_dying = |node: &Gd<Node>| {
            enemy::state_of(node).is_some_and(|enemy| enemy.borrow().health.is_dying())
        };
        let nodes = tree.get_nodes_in_group(group);
        let living = nodes
            .iter_shared()
            .filter(|node| !node.is_queued_for_deletion() && !is_dying(node));
        let placed = living.filter_map(|node| node.try_cast::<Node2D>().ok());
        self.nodes.clear();
        self.nodes
            .extend(placed.map(|node| (node.get_global_position().glam(), node.instance_id())));
    }

    fn nearest(&mut self, from: Vec2, seeker: InstanceId) -> Option<(Vec2, InstanceId)> {
        loop {
            let (mut nearest, mut least) = (None, f32::INFINITY);
            for (index, &(position, id)) in self.nodes.iter().enumerate() {
                let distance = position.distance_squared(from);
                if distance < least && id != seeker {
                    (nearest, least) = (Some(index), distance);
                }
            }
            let found = self.nodes[nearest?];
            // A handler earlier in this pass may have freed it.
            if found.1.lookup_validity() {
                return Some(found);
            }
            self.nodes.remove(nearest?);
        }
    }
}

#[derive(Default)]
pub struct Targeting {
    pub mode: TargetMode,
    pub node: NodeRef<Node2D>,
    pub point: Vec2,
    pub group: StringName,
    candidates: Option<Rc<RefCell<Candidates>>>,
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

    /// Where the target of `seeker`, which is at `from`, is now. A group is read once for each
    /// `pass`, or every time for `None`.
    #[inline]
    pub fn locate(
        &mut self,
        seeker: &Gd<Node2D>,
        from: Vec2,
        pass: Option<u64>,
    ) -> Option<(Vec2, Option<InstanceId>)> {
        let found = match self.mode {
            TargetMode::Position => (self.point, None),
            TargetMode::Node => self
                .node
                .sight()
                .map(|(position, id)| (position, Some(id)))?,
            TargetMode::Group => {
                let share = || GROUPS.with(|groups| groups.share(self.group.to_string()));
                let mut candidates = self.candidates.get_or_insert_with(share).borrow_mut();
                if std::mem::replace(&mut candidates.read_in_pass, pass) != pass || pass.is_none() {
                    candidates.read(&seeker.get_tree(), &self.group);
                }
                let (position, id) = candidates.nearest(from, seeker.instance_id_unchecked())?;
                (position, Some(id))
            }
        };
        found.0.is_finite().then_some(found)
    }

    /// The target for a step, and whether the node that it was after has just been lost.
    #[inline]
    pub fn follow(
        &mut self,
        seeker: &Gd<Node2D>,
        from: Vec2,
        pass: Option<u64>,
        dt: f32,
    ) -> (Option<Target>, bool) {
        let found = self.locate(seeker, from, pass);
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
