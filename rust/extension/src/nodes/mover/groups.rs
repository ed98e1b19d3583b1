//! The nodes of a group that movers can go for, read once for all of them.

use std::sync::Arc;

use arcade_motion_core::nearest::PointSet;
use glam::Vec2;
use godot::classes::Viewport;

use crate::nodes::enemy;
use crate::nodes::formation::BEFORE_WAITING;
use crate::runtime::prelude::*;
use crate::runtime::registry::Registry;

/// A group's nodes in the world of one viewport.
#[derive(Default)]
struct Snapshot {
    nodes: PointSet<InstanceId>,
    /// The [`ticker::moment`](crate::runtime::ticker::moment) and the size of the group when it was read.
    read_at: Option<(u64, i32)>,
}

thread_local! {
    static SNAPSHOTS: Registry<(String, InstanceId), Snapshot> = Registry::default();
}

pub struct TargetGroup {
    name: StringName,
    viewport: Gd<Viewport>,
    snapshot: Arc<Lock<Snapshot>>,
}

fn is_alive(node: &Gd<Node>) -> bool {
    // Another thread may not read a node's metadata.
    let is_waiting = || godot::init::is_main_thread() && node.has_meta(BEFORE_WAITING);
    !node.is_queued_for_deletion()
        && !is_waiting()
        && enemy::state_of(node).is_none_or(|enemy| !enemy.borrow().health.is_dying())
}

impl TargetGroup {
    /// The group `name` as `seeker` sees it, for as long as that stays in the tree.
    pub fn seen_by(seeker: &Node2D, name: &StringName) -> Option<Self> {
        let viewport = seeker.get_viewport()?;
        let key = (name.to_string(), viewport.instance_id());
        Some(Self {
            name: name.clone(),
            viewport,
            snapshot: SNAPSHOTS.with(|all| all.share(key)),
        })
    }

    fn read(&self, snapshot: &mut Snapshot, moment: Option<u64>) {
        let nodes = self.viewport.get_tree().get_nodes_in_group(&self.name);
        let world = self.viewport.find_world_2d();
        let placed = nodes
            .iter_shared()
            .filter(is_alive)
            .filter_map(|node| node.try_cast::<Node2D>().ok())
            .filter(|node| node.get_world_2d() == world);
        snapshot
            .nodes
            .refill(placed.map(|node| (node.get_global_position().glam(), node.instance_id())));
        snapshot.read_at = moment.map(|moment| (moment, nodes.len() as i32));
    }

    /// The node nearest to `from`, other than `seeker`, as the group was at the start of `moment`.
    #[inline]
    pub fn nearest(
        &self,
        from: Vec2,
        seeker: InstanceId,
        moment: Option<u64>,
    ) -> Option<(Vec2, InstanceId)> {
        let mut snapshot = self.snapshot.borrow_mut();
        if snapshot
            .read_at
            .is_none_or(|(read, _)| Some(read) != moment)
        {
            self.read(&mut snapshot, moment);
        }
        let found = snapshot.nodes.nearest(from, |id| id != seeker)?;
        if found.1.lookup_validity() {
            return Some(found);
        }
        // A handler earlier in this pass has freed it.
        let counts = |id: InstanceId| id != seeker && id.lookup_validity();
        snapshot.nodes.nearest(from, counts)
    }

    /// As [`nearest`](Self::nearest), for a script, which may just have changed the group.
    pub fn nearest_now(
        &self,
        from: Vec2,
        seeker: InstanceId,
        moment: Option<u64>,
    ) -> Option<(Vec2, InstanceId)> {
        if moment.is_none() {
            return self.nearest(from, seeker, moment);
        }
        let size = self.viewport.get_tree().get_node_count_in_group(&self.name);
        let check = |(_, id): (Vec2, InstanceId)| {
            let node = Gd::<Node2D>::try_from_instance_id(id).ok()?;
            let counts = node.is_inside_tree()
                && node.is_in_group(&self.name)
                && is_alive(&node.clone().upcast());
            counts.then(|| (node.get_global_position().glam(), id))
        };
        self.snapshot
            .borrow_mut()
            .read_at
            .take_if(|read| read.1 != size);
        check(self.nearest(from, seeker, moment)?).or_else(|| {
            self.snapshot.borrow_mut().read_at = None;
            self.nearest(from, seeker, moment)
        })
    }
}
