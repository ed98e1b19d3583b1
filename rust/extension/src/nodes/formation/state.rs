//! One formation's tick: update the members, step the shape, place the members, send the signals.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

use arcade_motion_core::formation::Formation;
use glam::{Affine2, Vec2};
use godot::classes::{AnimatableBody2D, PhysicsBody2D};

use super::Formation2D;
use super::roster::{Roster, candidates};
use crate::nodes::enemy::{self, Enemy};
use crate::runtime::convert::any_thread_callable;
use crate::runtime::prelude::*;
use crate::runtime::progress::Progress;

pub struct MemberNode {
    node: Gd<Node2D>,
    enemy: Option<Shared<Enemy>>,
    /// An AnimatableBody2D tells the physics engine only of changes to its own position.
    is_animatable: bool,
}

impl MemberNode {
    fn is_dying(&self) -> bool {
        self.enemy
            .as_ref()
            .is_some_and(|enemy| enemy.borrow().health.is_dying())
    }
}

#[derive(Default)]
pub struct FormationState {
    pub formation: Formation<MemberNode>,
    pub roster: Roster,
    /// The way that a mover is flying it, which a new snake's tail points away from.
    pub heading: Vec2,
    pub progress: Progress,
    watches_children: bool,
    is_wiped_out: bool,
    has_reported_mover: bool,
    /// Where the formation was at its last step.
    last_transform: Option<Affine2>,
    /// Where the members were before a step. Kept for its capacity.
    places: Vec<Vec2>,
}

pub fn state_of(node: &Gd<Node>) -> Option<Shared<FormationState>> {
    node.clone()
        .try_cast()
        .ok()
        .as_ref()
        .map(Formation2D::state_of)
}

/// Whether `node` is a formation that has lost all its members.
pub fn is_wiped_out(node: &Gd<Node>) -> bool {
    state_of(node).is_some_and(|state| state.borrow().is_wiped_out)
}

/// True once for each formation, so that all its members' movers make one warning.
pub fn first_held_mover(formation: &Gd<Node>) -> bool {
    state_of(formation)
        .is_some_and(|state| !std::mem::replace(&mut state.borrow_mut().has_reported_mover, true))
}

/// Hands the falling enemies of a formation that is about to be freed to its parent.
fn let_fall(formation: &Node2D) {
    let Some(parent) = formation.get_parent() else {
        return;
    };
    for mut child in formation.get_children().iter_shared() {
        if enemy::state_of(&child).is_some_and(|enemy| enemy.borrow().health.is_dying()) {
            child.reparent(&parent);
        }
    }
}

impl FormationState {
    /// Brings the members into line with the children, and returns those that were lost.
    fn update_members(this: &Shared<Self>, node: &mut Gd<Node2D>) -> Vec<MemberNode> {
        if !this.borrow().roster.changed.load(Relaxed) {
            return this.borrow_mut().formation.remove_if(MemberNode::is_dying);
        }
        Roster::spawn(this, node);
        if !this.schedule().is_in_tree() {
            return Vec::new();
        }
        let mut state = this.borrow_mut();
        state.roster.changed.store(false, Relaxed);
        let children = candidates(node);
        let mut newcomers: HashSet<_> = children.iter().map(Gd::instance_id).collect();
        let lost = state.formation.remove_if(|member| {
            !newcomers.remove(&member.node.instance_id_unchecked()) || member.is_dying()
        });
        let has_body = children
            .iter()
            .any(|child| child.is_dynamic_class_of::<PhysicsBody2D>());
        this.schedule().set_moves_physics_body(has_body);
        for node in children
            .into_iter()
            .filter(|child| newcomers.contains(&child.instance_id()))
        {
            let position = node.get_position().glam();
            let member = MemberNode {
                enemy: enemy::state_of(&node.clone().upcast()),
                is_animatable: node.is_dynamic_class_of::<AnimatableBody2D>(),
                node,
            };
            if !member.is_dying() {
                state.formation.join(member, position);
            }
        }
        lost
    }

    fn advance(this: &Shared<Self>, node: &mut Gd<Node2D>, dt: f64) {
        let was_empty = this.borrow().formation.members().is_empty();
        let lost = Self::update_members(this, node);
        if !this.schedule().is_in_tree() {
            return;
        }
        let transform = node.get_global_transform().glam();
        if transform.is_finite() {
            this.borrow_mut().step(transform, was_empty, dt);
            Self::place_members(this);
        }
        if was_empty
            && !this.borrow().formation.members().is_empty()
            && this.schedule().is_in_tree()
        {
            node.reset_physics_interpolation();
        }
        let mut state = this.borrow_mut();
        let (has_lost, is_empty) = (!lost.is_empty(), state.formation.members().is_empty());
        state.is_wiped_out = is_empty && (has_lost || state.is_wiped_out);
        drop(state);
        for member in lost {
            if this.schedule().is_in_tree() {
                let member = member.node.is_instance_valid().then_some(member.node);
                node.emit_signal("member_lost", vslice![member]);
            }
        }
        if has_lost && is_empty && this.schedule().is_in_tree() {
            node.emit_signal("wiped_out", &[]);
        }
        if has_lost && this.schedule().is_in_tree() && node.is_queued_for_deletion() {
            let_fall(node);
        }
    }

    /// Steps the shape, and tells each enemy how fast it is going.
    fn step(&mut self, transform: Affine2, is_first: bool, dt: f64) {
        let before = self.last_transform.replace(transform).unwrap_or(transform);
        self.places.clear();
        self.places.extend(
            self.formation
                .members()
                .iter()
                .map(|member| before.transform_point2(member.position)),
        );
        if let Some(seconds) = self
            .progress
            .take_inherited(Vec2::ZERO)
            .filter(|_| is_first)
        {
            self.formation.resume(seconds);
        }
        self.formation.step(transform, self.heading, dt);
        self.progress.advance(Vec2::ZERO, dt);
        for (member, &was_at) in self.formation.members().iter().zip(&self.places) {
            if let Some(enemy) = member
                .handle
                .enemy
                .as_ref()
                .filter(|_| is_first || dt > 0.0)
            {
                let displacement = transform.transform_point2(member.position) - was_at;
                enemy.borrow_mut().driven_velocity = if is_first {
                    self.heading
                } else {
                    displacement / dt as f32
                };
            }
        }
    }

    fn place_members(this: &Shared<Self>) {
        for index in 0.. {
            let state = this.borrow();
            let Some(member) = state.formation.members().get(index) else {
                return;
            };
            let (node, position) = (direct::Id::of(&member.handle.node), member.position);
            let is_animatable = member.handle.is_animatable;
            // Moving a member can run its script.
            drop(state);
            if is_animatable {
                direct::set_position(&node, position.engine());
            } else {
                direct::move_to(&node, position);
            }
        }
    }
}

impl Ticked for FormationState {
    type Node = Node2D;
    const PHASE: Phase = Phase::Formations;

    fn entered(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        let mut state = this.borrow_mut();
        state.roster.mark_changed();
        state.last_transform = None;
        if !std::mem::replace(&mut state.watches_children, true) {
            let changed = state.roster.changed.clone();
            let on_changed = move |_: &[&Variant]| changed.store(true, Relaxed);
            let on_changed = any_thread_callable("arcade_motion_children_changed", on_changed);
            node.connect("child_order_changed", &on_changed);
        }
        drop(state);
        // In time for its script's `_ready`.
        Roster::spawn(this, node);
    }

    fn settled(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        if this.schedule().is_active() {
            Self::advance(this, node, 0.0);
        }
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        Self::advance(this, node, frame.delta);
    }
}
