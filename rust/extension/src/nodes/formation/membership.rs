//! Keeping a formation's members in line with its children, as they come, die and leave.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

use arcade_motion_core::formation::Activity;
use glam::Vec2;
use godot::classes::PhysicsBody2D;

use super::member::MemberNode;
use super::roster::{Roster, SPAWNED, candidates};
use super::{Formation2D, FormationState};
use crate::runtime::prelude::*;

pub fn is_child(node: &Gd<Node2D>, parent: InstanceId) -> bool {
    node.get_parent()
        .is_some_and(|own| own.instance_id() == parent)
}

/// Whether a member that `formation` has released is still in the tree, and in no other formation.
fn is_at_large(member: &Gd<Node2D>, formation: &Gd<Node2D>) -> bool {
    let is_rival = |parent: Gd<Node>| {
        parent.is_dynamic_class_of::<Formation2D>()
            && parent.instance_id() != formation.instance_id()
    };
    direct::global_position(member).is_some() && !member.get_parent().is_some_and(is_rival)
}

impl FormationState {
    pub(super) fn index_of(&self, id: InstanceId) -> Option<usize> {
        let mut members = self.formation.members().iter();
        members.position(|member| member.handle.node.instance_id_unchecked() == id)
    }

    /// The living, released members that are not children of the `formation`.
    pub(super) fn members_elsewhere(&self, formation: InstanceId) -> Vec<Gd<Node2D>> {
        (self.formation.members().iter())
            .filter(|member| member.activity() == Activity::Released && !member.handle.is_dying())
            .map(|member| &member.handle.node)
            .filter(|node| direct::global_position(node).is_some() && !is_child(node, formation))
            .cloned()
            .collect()
    }

    pub(super) fn arrange(&mut self) {
        self.formation
            .arrange(self.links.entry_path.get().is_some());
    }

    pub(super) fn add(&mut self, this: &Shared<Self>, member: MemberNode, position: Vec2) -> usize {
        if member.node.is_dynamic_class_of::<PhysicsBody2D>() {
            this.schedule().set_moves_physics_body(true);
        }
        self.formation.add(member, position)
    }

    /// Brings the members into line with the children. This can run scripts.
    pub(super) fn update_members(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        let mut guard = this.borrow_mut();
        let state = &mut *guard;
        if !state.roster.changed.load(Relaxed) && state.fallen.iter().all(MemberNode::is_dying) {
            // A released member may be anywhere, so its going does not change the children.
            let has_released = !state.formation.is_calm();
            let lost = state.formation.remove_if(|member| {
                member.handle.is_dying()
                    || has_released
                        && member.activity() == Activity::Released
                        && !is_at_large(&member.handle.node, node)
            });
            let dead = lost.iter().filter(|member| member.is_dying());
            state.fallen.extend(dead.cloned());
            return state.lost.extend(lost);
        }
        drop(guard);
        Roster::spawn(this, node);
        if this.schedule().is_in_tree() {
            this.borrow_mut().match_children(this, node);
        }
    }

    fn match_children(&mut self, this: &Shared<Self>, node: &Gd<Node2D>) {
        self.roster.changed.store(false, Relaxed);
        let children = candidates(node);
        let mut newcomers: HashSet<_> = children.iter().map(Gd::instance_id).collect();
        let mut dead = HashSet::new();
        let lost = self.formation.remove_if(|member| {
            let (own, is_dying) = (&member.handle.node, member.handle.is_dying());
            let is_child = newcomers.remove(&own.instance_id_unchecked());
            if is_child && is_dying {
                dead.insert(own.instance_id_unchecked());
            }
            let is_away = || member.activity() == Activity::Released && is_at_large(own, node);
            is_dying || !(is_child || is_away())
        });
        self.lost.extend(lost);
        let has_body = children
            .iter()
            .any(|child| child.is_dynamic_class_of::<PhysicsBody2D>());
        this.schedule().set_moves_physics_body(has_body);
        let id_of = |member: MemberNode| member.node.instance_id_unchecked();
        let were_dead: HashSet<_> = self.fallen.drain(..).map(id_of).collect();
        // The members of a copy carry on from where they are.
        let seconds = self.progress.take_inherited(Vec2::ZERO);
        let seconds = seconds.filter(|_| self.formation.members().is_empty());
        self.formation.resume(seconds.unwrap_or(0.0));
        let is_placed = |child: &Gd<Node2D>| child.get_position() != Vector2::ZERO;
        let is_copy = seconds.is_some() && children.iter().any(is_placed);
        for child in children {
            let id = child.instance_id();
            if !newcomers.contains(&id) && !dead.contains(&id) {
                continue;
            }
            let position = child.get_position().glam();
            let has_flown_here = self.has_run
                && position != Vec2::ZERO
                && !were_dead.contains(&id)
                && !child.has_meta(SPAWNED);
            let member = MemberNode::new(child);
            if member.is_dying() {
                self.fallen.push(member);
                continue;
            }
            member.set_released(false);
            let glides = (has_flown_here || is_copy) && !member.look.is_hidden;
            let index = self.formation.add(member, position);
            if glides {
                self.formation.glide_in(index, position, Vec2::ZERO);
            }
        }
    }
}
