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
    nodes: Vec<(Vec2, Gd<Node2D>)>,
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
            .extend(placed.map(|node| (node.get_global_position().glam(), node)));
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
    ) -> Option<(Vec2, Option<Gd<Node2D>>)> {
        let found = match self.mode {
            TargetMode::Position => (self.point, None),
            TargetMode::Node => {
                let node = self.node.in_tree()?;
                (node.get_global_position().glam(), Some(node.clone()))
            }
            TargetMode::Group => {
                let share = || GROUPS.with(|groups| groups.share(self.group.to_string()));
                let mut candidates = self.candidates.get_or_insert_with(share).borrow_mut();
                if std::mem::replace(&mut candidates.read_in_pass, pass) != pass || pass.is_none() {
                    candidates.read(&seeker.get_tree(), &self.group);
                }
                let mut nearest = None;
                let mut least = f32::INFINITY;
                for (position, node) in &candidates.nodes {
                    let distance = position.distance_squared(from);
                    // A handler earlier in this pass may have freed it.
                    if distance < least && node.is_instance_valid() && node != seeker {
                        (least, nearest) = (distance, Some((position, node)));
                    }
                }
                nearest.map(|(&position, node)| (position, Some(node.clone())))?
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
        let id = found
            .as_ref()
            .and_then(|(_, node)| node.as_ref())
            .map(Gd::instance_id_unchecked);
        let before = std::mem::replace(&mut self.followed, id);
        let Some((position, node)) = found else {
            return (None, before.is_some());
        };
        // A point that is set somewhere else has not travelled there.
        if before != id || node.is_none() {
            self.tracker = TargetTracker::default();
        }
        (Some(self.tracker.observe(position, dt)), false)
    }
}
