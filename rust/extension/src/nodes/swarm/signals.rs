//! What a swarm tells scripts after it has moved. Any handler may remove a member, a collider or
//! the swarm.

use std::collections::BTreeSet;

use arcade_motion_core::swarm::{MemberHit, MemberId, Members, RemovalReason};
use godot::classes::Area2D;

use super::{Swarm2D, SwarmState};
use crate::nodes::enemy;
use crate::runtime::prelude::*;

/// Those of one step, each with its collider.
#[derive(Default)]
pub struct Contacts {
    pub grazes: Vec<(MemberHit, Variant)>,
    pub hits: Vec<(MemberHit, Variant)>,
}

/// Making a name takes as long as sending a signal does, so these are kept.
pub struct Signals {
    hit: StringName,
    hit_ended: StringName,
    removed: StringName,
    /// The members and colliders that `hit` was sent for, and `hit_ended` is still due for.
    open_hits: BTreeSet<(MemberId, u64)>,
    /// Those that `grazed` was sent for. A player must not score again by wriggling.
    grazes: BTreeSet<(MemberId, u64)>,
}

impl Default for Signals {
    fn default() -> Self {
        Self {
            hit: "hit".into(),
            hit_ended: "hit_ended".into(),
            removed: "removed".into(),
            open_hits: BTreeSet::new(),
            grazes: BTreeSet::new(),
        }
    }
}

impl Signals {
    pub fn forget_the_dead(&mut self, members: &Members) {
        self.grazes.retain(|(id, _)| members.index(*id).is_some());
    }

    pub fn has_removal_listener(&self, node: &Node2D) -> bool {
        node.has_connections(&self.removed)
    }
}

pub fn send(this: &Shared<SwarmState>, node: &mut Gd<Node2D>, contacts: Contacts) {
    for (graze, collider) in contacts.grazes {
        let pair = (graze.id, graze.owner);
        if is_due(this, &graze) && this.borrow_mut().signals.grazes.insert(pair) {
            node.emit_signal("grazed", &[graze.id.0.to_variant(), collider]);
        }
    }
    if !contacts.hits.is_empty() && this.schedule().is_in_tree() {
        send_hits(this, node, contacts.hits);
    }
    let (ended, has_removals) = {
        let SwarmState { swarm, signals, .. } = &mut *this.borrow_mut();
        let open = &mut signals.open_hits;
        let ended = open.extract_if(.., |&(id, owner)| !swarm.is_inside(id, owner));
        (
            ended.collect::<Vec<_>>(),
            swarm.settings.reports_removals && !swarm.removed().is_empty(),
        )
    };
    for (id, owner) in ended {
        send_hit_ended(this, node, id, owner);
    }
    if has_removals {
        send_removals(this, node);
    }
}

#[inline]
fn is_due(this: &Shared<SwarmState>, hit: &MemberHit) -> bool {
    this.schedule().is_in_tree()
        && InstanceId::from_i64(hit.owner as i64).lookup_validity()
        && this.borrow().swarm.knows(hit.id)
}

fn send_hits(this: &Shared<SwarmState>, node: &mut Gd<Node2D>, hits: Vec<(MemberHit, Variant)>) {
    let (signal, reports_ends) = {
        let signals = &this.borrow().signals;
        let reports_ends = node.has_connections(&signals.hit_ended);
        (signals.hit.clone(), reports_ends)
    };
    for (hit, collider) in hits {
        let pair = (hit.id, hit.owner);
        if reports_ends && this.borrow_mut().signals.open_hits.remove(&pair) {
            send_hit_ended(this, node, hit.id, hit.owner);
        }
        if !is_due(this, &hit) {
            continue;
        }
        if hit.is_enemy
            && let damage @ 1.. = { this.borrow().damage }
            && let Ok(mut area) = collider.try_to::<Gd<Area2D>>()
            && let Some(enemy) = enemy::state_of(&area.clone().upcast())
        {
            enemy::take_shot(&enemy, &mut area, damage);
            if !(area.is_instance_valid() && this.schedule().is_in_tree()) {
                continue;
            }
        }
        if reports_ends {
            this.borrow_mut().signals.open_hits.insert(pair);
        }
        let [position, normal] =
            [hit.position, hit.normal].map(|vector| vector.engine().to_variant());
        node.emit_signal(
            &signal,
            &[hit.id.0.to_variant(), collider, position, normal],
        );
    }
}

fn send_hit_ended(this: &Shared<SwarmState>, node: &mut Gd<Node2D>, id: MemberId, owner: u64) {
    if this.schedule().is_in_tree()
        && let Ok(collider) = Gd::<Node2D>::try_from_instance_id(InstanceId::from_i64(owner as i64))
    {
        let signal = this.borrow().signals.hit_ended.clone();
        node.emit_signal(&signal, vslice![id.0, collider]);
    }
}

fn send_removals(this: &Shared<SwarmState>, node: &mut Gd<Node2D>) {
    for (reason, number) in [
        (RemovalReason::Call, Swarm2D::REMOVED_BY_CALL),
        (RemovalReason::Hit, Swarm2D::REMOVED_BY_HIT),
        (RemovalReason::Motion, Swarm2D::REMOVED_BY_MOTION),
        (RemovalReason::Lifetime, Swarm2D::REMOVED_BY_LIFETIME),
        (RemovalReason::Bounds, Swarm2D::REMOVED_BY_BOUNDS),
    ] {
        let state = this.borrow();
        let gone = state
            .swarm
            .removed()
            .iter()
            .filter(|it| it.reason == reason);
        let (ids, positions, velocities): (Vec<_>, Vec<_>, Vec<_>) = gone
            .map(|it| {
                (
                    it.id.0,
                    it.values.position.engine(),
                    it.values.velocity.engine(),
                )
            })
            .collect();
        let signal = state.signals.removed.clone();
        drop(state);
        if !ids.is_empty() && this.schedule().is_in_tree() {
            let [positions, velocities] = [positions, velocities].map(PackedVector2Array::from);
            let ids = PackedInt64Array::from(ids);
            node.emit_signal(&signal, vslice![ids, positions, velocities, number]);
        }
    }
}
