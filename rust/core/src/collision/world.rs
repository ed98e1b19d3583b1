//! All that can be hit in one physics space.

use glam::Affine2;

use super::broad_phase::BroadPhase;
use super::collider::Collider;
use super::{ColliderFilter, ColliderShape, Owner, SweepHint, Tick, WorldView};

/// A broad phase that has not been asked for in this many updates is out of use.
const UPDATES_IN_USE: u64 = 16;
/// So many of those are kept, since a swarm that is empty for a while soon needs its own again.
const SPARE_BROAD_PHASES: usize = 4;

/// Names a collider until it is removed. After that it may name another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ColliderId(pub(super) u32);

impl ColliderId {
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Names a [`WorldView`] until the world next changes.
#[derive(Clone, Copy, Debug)]
pub struct ViewId(usize);

/// The colliders, and when they last changed.
#[derive(Debug, Default)]
pub(super) struct ColliderSet {
    pub slots: Vec<Option<Collider>>,
    /// Counts changes.
    pub revision: u64,
    /// Counts calls of [`CollisionWorld::begin_update`].
    pub updates: u64,
}

/// Colliders, and the broad phases over them, for any number of swarms and avoiders.
///
/// In each tick: [`begin_update`](Self::begin_update); insert, move and remove colliders;
/// [`begin_tick`](Self::begin_tick). Each user then calls [`prepare`](Self::prepare), and tests
/// sweeps against its [`view`](Self::view), which changes nothing.
#[derive(Debug, Default)]
pub struct CollisionWorld {
    colliders: ColliderSet,
    vacant: Vec<ColliderId>,
    broad_phases: Vec<BroadPhase>,
    /// By kind of tick: the revision at which every collider was at rest.
    at_rest_at: [Option<u64>; 2],
}

impl CollisionWorld {
    /// Marks the passing of time, by which colliders that stand still get cheaper to test.
    pub fn begin_update(&mut self) {
        self.colliders.updates += 1;
        let now = self.colliders.updates;
        let all = &mut self.broad_phases;
        all.sort_unstable_by_key(|broad_phase| now - broad_phase.used_at);
        let in_use = all.partition_point(|broad_phase| now - broad_phase.used_at <= UPDATES_IN_USE);
        all.truncate(in_use + SPARE_BROAD_PHASES);
    }

    /// Adds a collider. Its shapes have the tag 0.
    pub fn insert(
        &mut self,
        owner: impl Into<Owner>,
        shapes: Vec<ColliderShape>,
        at: Affine2,
    ) -> ColliderId {
        let slots = &mut self.colliders.slots;
        let id = self.vacant.pop().unwrap_or_else(|| {
            slots.push(None);
            ColliderId(slots.len() as u32 - 1)
        });
        slots[id.index()] = Some(Collider::new(owner.into(), at));
        self.change(id, |collider| {
            collider.set_shapes(0, shapes);
            true
        });
        id
    }

    /// Takes a collider out.
    pub fn remove(&mut self, id: ColliderId) {
        if self.colliders.slots[id.index()].take().is_some() {
            self.vacant.push(id);
            self.colliders.revision += 1;
        }
    }

    /// Replaces those of a collider's shapes that have this tag, at a cost that follows their number.
    pub fn set_shapes(&mut self, id: ColliderId, tag: u64, shapes: Vec<ColliderShape>) {
        self.change(id, |collider| collider.set_shapes(tag, shapes));
    }

    /// Says where a collider is now.
    pub fn set_transform(&mut self, id: ColliderId, transform: Affine2) {
        if transform.is_finite() {
            self.change(id, |collider| collider.set_transform(transform));
        }
    }

    /// `edit` returns whether it renumbered the collider's pieces.
    fn change(&mut self, id: ColliderId, edit: impl FnOnce(&mut Collider) -> bool) {
        let set = &mut self.colliders;
        if let Some(collider) = &mut set.slots[id.index()] {
            set.revision += 1;
            (collider.revision, collider.changed_at) = (set.revision, set.updates);
            if edit(collider) {
                collider.cut_revision = set.revision;
            }
        }
    }

    /// Has sweeps meet each collider on its way from where it was at the last tick of this kind.
    pub fn begin_tick(&mut self, tick: &Tick) {
        let set = &mut self.colliders;
        let at_rest_at = &mut self.at_rest_at[tick.kind as usize];
        if *at_rest_at == Some(set.revision) {
            return;
        }
        let mut are_at_rest = true;
        for collider in set.slots.iter_mut().flatten() {
            if collider.begin_tick(tick) {
                set.revision += 1;
                (collider.revision, collider.changed_at) = (set.revision, set.updates);
            }
            are_at_rest &= collider.is_at_rest(tick.kind);
        }
        *at_rest_at = are_at_rest.then_some(set.revision);
    }

    /// Readies a broad phase for sweeps like these. Users whose sweeps are alike share one.
    pub fn prepare(&mut self, filter: ColliderFilter, hint: SweepHint) -> ViewId {
        let all = &mut self.broad_phases;
        let suitable = all
            .iter()
            .position(|broad_phase| broad_phase.suits(filter, hint));
        let index = suitable.unwrap_or_else(|| {
            all.push(BroadPhase::new(filter, hint.margin));
            all.len() - 1
        });
        all[index].update(&self.colliders, hint.sweeps);
        ViewId(index)
    }

    /// What has been [prepared](Self::prepare).
    pub fn view(&self, id: ViewId) -> WorldView<'_> {
        WorldView::new(&self.colliders.slots, &self.broad_phases[id.0])
    }

    /// Prepares a view and gives it, for a user that needs only one.
    pub fn prepare_view(&mut self, filter: ColliderFilter, hint: SweepHint) -> WorldView<'_> {
        let id = self.prepare(filter, hint);
        self.view(id)
    }
}
