//! The nodes that a swarm's members are after.

use std::collections::BTreeMap;

use arcade_motion_core::motion::{Target, TargetTracker};
use arcade_motion_core::swarm::Swarm;

use crate::runtime::convert::id_of;
use crate::runtime::prelude::*;

/// How often, in ticks, targets that no member has any more are let go.
const TICKS_BETWEEN_SWEEPS: u32 = 128;

/// Follows one node, to know how it moves.
#[derive(Default)]
pub struct TargetObserver {
    /// The node that was there at the last look.
    seen: Option<InstanceId>,
    tracker: TargetTracker,
}

impl TargetObserver {
    /// After a pause, in which the node may have gone anywhere by any way.
    pub fn forget_movement(&mut self) {
        self.tracker = TargetTracker::default();
    }

    pub fn observe(&mut self, node: &NodeRef<Node2D>, delta: f32) -> Option<Target> {
        let (position, id) = node.sight().unzip();
        if std::mem::replace(&mut self.seen, id) != id {
            self.tracker = TargetTracker::default();
        }
        let position = position?;
        position
            .is_finite()
            .then(|| self.tracker.observe(position, delta))
    }
}

#[derive(Default)]
struct TargetEntry {
    node: NodeRef<Node2D>,
    observer: TargetObserver,
}

/// Members know their targets by number. 0 is the swarm's own, which they also fall back on.
#[derive(Default)]
pub struct Targets {
    pub shared: NodeRef<Node2D>,
    shared_observer: TargetObserver,
    /// From number 1.
    entries: Vec<TargetEntry>,
    numbers: BTreeMap<u64, u32>,
    vacant: Vec<u32>,
    /// By number, as of the last look.
    pub current: Vec<Option<Target>>,
    in_use: Vec<bool>,
    ticks: u32,
}

impl Targets {
    pub fn number_of(&mut self, node: Option<Gd<Node2D>>) -> u32 {
        let Some(node) = node else { return 0 };
        let id = id_of(node.instance_id_unchecked());
        *self.numbers.entry(id).or_insert_with(|| {
            let number = self.vacant.pop().unwrap_or_else(|| {
                self.entries.push(TargetEntry::default());
                self.entries.len() as u32
            });
            self.entries[number as usize - 1].node = NodeRef::new(Some(node));
            number
        })
    }

    /// Where the target with this number is right now.
    pub fn position_of(&self, number: u32) -> Option<glam::Vec2> {
        let own = (number as usize)
            .checked_sub(1)
            .and_then(|entry| self.entries.get(entry));
        let (position, _) = own
            .and_then(|own| own.node.sight())
            .or_else(|| self.shared.sight())?;
        position.is_finite().then_some(position)
    }

    /// Tells any thread whether the node with an instance id is one of them.
    pub fn membership(&self) -> impl Fn(u64) -> bool + Sync {
        let (shared, numbers) = (self.shared_observer.seen.map(id_of), &self.numbers);
        move |id| shared == Some(id) || numbers.contains_key(&id)
    }

    /// For a tick in which nobody looks, after which no movement can be told from a jump.
    pub fn look_away(&mut self) {
        self.shared_observer = TargetObserver::default();
        self.entries
            .iter_mut()
            .for_each(|entry| entry.observer = TargetObserver::default());
    }

    /// After a pause. A target that was freed in it is still reported as lost.
    pub fn forget_movement(&mut self) {
        self.shared_observer.forget_movement();
        self.entries
            .iter_mut()
            .for_each(|entry| entry.observer.forget_movement());
    }

    /// Returns whether one that a member was after has been freed or has left the tree.
    pub fn observe(&mut self, swarm: &Swarm, delta: f32) -> bool {
        self.ticks = (self.ticks + 1) % TICKS_BETWEEN_SWEEPS;
        if self.ticks == 0 && !self.numbers.is_empty() {
            self.release_unused(swarm);
        }
        let before = self.shared_observer.seen;
        let shared = self.shared_observer.observe(&self.shared, delta);
        let mut lost = before.is_some() && shared.is_none();
        self.current.clear();
        self.current.push(shared);
        for (number, entry) in (1..).zip(&mut self.entries) {
            let before = entry.observer.seen;
            let target = entry.observer.observe(&entry.node, delta);
            lost = lost
                || before.is_some()
                    && target.is_none()
                    && swarm.targets_in_use().any(|it| it == number);
            self.current.push(target.or(shared));
        }
        lost
    }

    /// Clearing `target` on purpose loses nothing.
    pub fn forget_shared(&mut self) {
        if self.shared.get().is_none() {
            self.shared_observer = TargetObserver::default();
        }
    }

    fn release_unused(&mut self, swarm: &Swarm) {
        self.in_use.clear();
        self.in_use.resize(self.entries.len() + 1, false);
        (swarm.targets_in_use()).for_each(|number| self.in_use[number as usize] = true);
        self.numbers.retain(|_, &mut number| {
            let keep = self.in_use[number as usize];
            if !keep {
                self.entries[number as usize - 1] = TargetEntry::default();
                self.vacant.push(number);
            }
            keep
        });
    }
}
