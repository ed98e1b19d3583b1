//! What scripts do with a formation's slots: join, release and dive.

use arcade_motion_core::formation::{Activity, FormationMember};
use glam::Vec2;

use super::member::{MemberNode, set_hidden, set_movers_active};
use super::roster::{MAX_MEMBERS, takes_slot};
use super::{Formation2D, FormationState};
use crate::runtime::prelude::*;
use crate::runtime::ticker;

/// The error says why nothing was done.
type Outcome<T> = Result<T, String>;

/// A formation whose members all have slots.
pub struct Slots {
    pub this: Shared<FormationState>,
    pub node: Gd<Node2D>,
}

/// Runs the body of `method`, and logs its error.
pub fn act<T>(
    formation: Gd<Formation2D>,
    method: &str,
    body: impl FnOnce(&mut Slots) -> Outcome<T>,
) -> Option<T> {
    let outcome = Slots::of(formation).and_then(|mut slots| body(&mut slots));
    outcome
        .map_err(|problem| log_error!("Formation2D.{method}: {problem}."))
        .ok()
}

impl Slots {
    fn of(formation: Gd<Formation2D>) -> Outcome<Self> {
        let (this, mut node) = (Formation2D::state_of(&formation), formation.upcast());
        if ticker::moment().is_none() {
            return Err("it works only on the main thread of a running game".into());
        }
        if this.schedule().is_in_tree() {
            FormationState::update_members(&this, &mut node);
        }
        if !this.schedule().is_in_tree() {
            return Err("the formation must be in the scene tree".into());
        }
        this.borrow_mut().arrange();
        Ok(Self { this, node })
    }

    fn index_of(&self, member: &Gd<Node2D>) -> Option<usize> {
        self.this.borrow().index_of(member.instance_id_unchecked())
    }

    fn member(&self, node: Option<Gd<Node2D>>) -> Outcome<(usize, Gd<Node2D>)> {
        let node = node.ok_or("node can't be null")?;
        let index = self.index_of(&node);
        let index = index.ok_or_else(|| format!("{} is not a living member", node.get_name()))?;
        Ok((index, node))
    }

    pub fn read<T>(
        &self,
        node: Option<Gd<Node2D>>,
        read: fn(&FormationMember<MemberNode>) -> T,
    ) -> Option<T> {
        let index = self.index_of(&node?)?;
        Some(read(&self.this.borrow().formation.members()[index]))
    }

    pub fn slot_position(&self, slot: i64) -> Outcome<Vec2> {
        let formation = &self.this.borrow().formation;
        let position = (usize::try_from(slot).ok()).and_then(|slot| formation.slot_position(slot));
        let position = position.ok_or_else(|| {
            let count = formation.slots();
            format!(
                "there is no slot {slot}, as the formation has {count}. Set slot_count for more"
            )
        })?;
        Ok(self
            .node
            .get_global_transform()
            .glam()
            .transform_point2(position))
    }

    /// The slot that `node` is to have.
    fn choose_slot(&self, node: &Gd<Node2D>, slot: i64) -> Outcome<usize> {
        let (index, formation) = (self.index_of(node), &self.this.borrow().formation);
        if slot == -1 {
            let own = index.and_then(|index| formation.members()[index].slot());
            return Ok(own.unwrap_or_else(|| formation.first_free_slot()));
        }
        let count = formation.members().len() + usize::from(index.is_none());
        let slots = match formation.slot_count > 0 || formation.close_gaps {
            true => formation.slots().max(count) as i64,
            false => MAX_MEMBERS,
        };
        limits::check(&slot, -1..=slots - 1)
            .map_err(|rule| format!("slot can't be {slot}: it must be {rule}"))?;
        match formation.holder_of(slot as usize) {
            Some(holder) if Some(holder) != index => {
                let name = formation.members()[holder].handle.node.get_name();
                Err(format!("slot {slot} belongs to {name}"))
            }
            _ => Ok(slot as usize),
        }
    }

    pub fn join(&mut self, node: Option<Gd<Node2D>>, slot: i64) -> Outcome<()> {
        let mut node = node.ok_or("node can't be null")?;
        let (name, member) = (node.get_name(), MemberNode::new(node.clone()));
        if node == self.node || node.is_ancestor_of(&self.node) {
            return Err(format!(
                "{name} can't be a member of a formation that it holds"
            ));
        } else if !takes_slot(&node) {
            return Err(format!(
                "{name} takes no slot, as it is top level or rides along"
            ));
        } else if member.is_dying() {
            return Err(format!("{name} is dead. Revive it first"));
        }
        let slot = self.choose_slot(&node, slot)?;
        let is_holding = |member: &FormationMember<_>| {
            (member.activity() == Activity::Holding).then(|| member.slot())?
        };
        if self.read(Some(node.clone()), is_holding) == Some(Some(slot)) {
            return Ok(());
        }
        let velocity = member.velocity();
        set_movers_active(&node, false);
        if !self.adopt(&mut node) {
            return Ok(());
        }
        member.set_released(false);
        let (position, index) = (node.get_position().glam(), self.index_of(&node));
        let mut state = self.this.borrow_mut();
        let velocity = state.local_velocity(&self.node, velocity);
        let index = index.unwrap_or_else(|| state.add(&self.this, member, position));
        state.formation.glide_in(index, position, velocity);
        state.formation.set_slot(index, slot);
        Ok(())
    }

    /// Makes `node` a child, where it stands. Returns false if a script has undone that.
    fn adopt(&mut self, node: &mut Gd<Node2D>) -> bool {
        let formation = self.node.clone().upcast::<Node>();
        match node.get_parent() {
            Some(parent) if parent == formation => return true,
            Some(_) if node.is_inside_tree() => node.reparent(&formation),
            Some(_) => node
                .reparent_ex(&formation)
                .keep_global_transform(false)
                .done(),
            None => {
                // With no parent, its transform is global.
                let pose = node.get_transform();
                self.node.add_child(&*node);
                if node.is_instance_valid() {
                    node.set_global_transform(pose);
                }
            }
        }
        let is_there = node.is_instance_valid() && self.this.schedule().is_in_tree();
        is_there && node.get_parent() == Some(formation)
    }

    pub fn release(&mut self, node: Option<Gd<Node2D>>) -> Outcome<()> {
        let (index, mut node) = self.member(node)?;
        let mut state = self.this.borrow_mut();
        let was = state.formation.members()[index].activity();
        state.formation.release(index, false);
        let member = state.formation.handle_mut(index);
        member.set_released(true);
        member.keep_rotation();
        member.look.is_hidden = false;
        drop(state);
        if was != Activity::Released {
            set_movers_active(&node, true);
            set_hidden(&mut node, false);
        }
        Ok(())
    }

    pub fn dive(&mut self, node: Option<Gd<Node2D>>) -> Outcome<bool> {
        let (index, _) = self.member(node)?;
        Ok(self.start_dive(index).is_some())
    }

    pub fn dive_random(&mut self) -> Option<Gd<Node2D>> {
        let index = self.this.borrow_mut().formation.choose_diver()?;
        self.start_dive(index).filter(Gd::is_instance_valid)
    }

    fn start_dive(&mut self, index: usize) -> Option<Gd<Node2D>> {
        let mut guard = self.this.borrow_mut();
        let state = &mut *guard;
        if !state.formation.members()[index].is_in_slot() {
            return None;
        }
        let around = state.links.read(&self.node, state.heading, true);
        state.formation.dive(index, &around);
        let diver = state.formation.members()[index].handle.node.clone();
        drop(guard);
        self.announce_dive(&diver);
        Some(diver)
    }

    /// Hands a dive that has just begun to the member's own mover, if it has one, and says so.
    pub fn announce_dive(&mut self, diver: &Gd<Node2D>) {
        let Some(index) = self.index_of(diver) else {
            return;
        };
        if let Some(mut mover) = set_movers_active(diver, true) {
            let mut state = self.this.borrow_mut();
            state.formation.release(index, true);
            let member = state.formation.handle_mut(index);
            member.set_released(true);
            member.keep_rotation();
            let recall = self.node.callable("_on_dive_finished");
            if !mover.is_connected("finished", &recall) {
                mover.connect("finished", &recall.bind(vslice![diver.clone()]));
            }
        }
        self.node
            .emit_signal("dive_started", vslice![diver.clone()]);
    }

    /// Ends a dive that a member's own mover has flown.
    pub fn recall(&mut self, node: Option<Gd<Node2D>>) -> Outcome<()> {
        let is_out = |member: &FormationMember<_>| member.is_diving();
        let is_out = self.read(node.clone(), is_out) == Some(true);
        let Some(mut node) = node.filter(|_| is_out) else {
            return Ok(());
        };
        let velocity = MemberNode::new(node.clone()).velocity();
        set_movers_active(&node, false);
        if self.adopt(&mut node)
            && let Some(index) = self.index_of(&node)
        {
            let mut state = self.this.borrow_mut();
            let velocity = state.local_velocity(&self.node, velocity);
            state
                .formation
                .recall(index, node.get_position().glam(), velocity);
            state.formation.members()[index].handle.set_released(false);
        }
        Ok(())
    }
}
