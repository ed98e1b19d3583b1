//! One formation's tick: take the roll, step the shape, place the members, send the signals.

use std::collections::HashSet;

use arcade_motion_core::formation::Formation;
use glam::{Affine2, Vec2};
use godot::classes::{AnimatableBody2D, PhysicsBody2D};

use super::Formation2D;
use super::roster::{Roster, candidates};
use crate::enemy::{self, Enemy};
use crate::mover::Mover2D;
use crate::support::prelude::*;

pub struct Member {
    node: Gd<Node2D>,
    enemy: Option<Shared<Enemy>>,
    /// An AnimatableBody2D tells the physics engine only of changes to its own position.
    is_animatable: bool,
}

impl Member {
    fn is_dying(&self) -> bool {
        self.enemy
            .as_ref()
            .is_some_and(|enemy| enemy.borrow().health.is_dying())
    }
}

#[derive(Default)]
pub struct Squadron {
    pub formation: Formation<Member>,
    pub roster: Roster,
    watches_children: bool,
    is_wiped_out: bool,
    has_reported_mover: bool,
    /// Where the formation was at its last step.
    last_transform: Option<Affine2>,
    /// Where the members were before a step. Kept for its capacity.
    places: Vec<Vec2>,
}

fn state_of(node: &Gd<Node>) -> Option<Shared<Squadron>> {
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

/// The velocity that a Mover2D child starts the formation with.
pub fn starting_velocity(formation: &Node2D) -> Vec2 {
    let children = formation.get_children();
    let mover = children
        .iter_shared()
        .find_map(|child| child.try_cast::<Mover2D>().ok());
    mover.map_or(Vec2::ZERO, |mover| {
        let mover = Mover2D::state_of(&mover);
        let mover = mover.borrow();
        if mover.velocity == Vec2::ZERO {
            mover.real_velocity
        } else {
            mover.velocity
        }
    })
}

impl Squadron {
    /// Brings the members into line with the children, and returns those that were lost.
    fn take_roll(this: &Shared<Self>, node: &mut Gd<Node2D>) -> Vec<Member> {
        if !this.borrow().roster.changed.get() {
            return this.borrow_mut().formation.dismiss(Member::is_dying);
        }
        Roster::spawn(this, node);
        if !this.schedule().is_in_tree() {
            return Vec::new();
        }
        let mut squadron = this.borrow_mut();
        squadron.roster.changed.set(false);
        let children = candidates(node);
        let mut newcomers: HashSet<_> = children.iter().map(Gd::instance_id).collect();
        let lost = squadron.formation.dismiss(|member| {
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
            let member = Member {
                enemy: enemy::state_of(&node.clone().upcast()),
                is_animatable: node.is_dynamic_class_of::<AnimatableBody2D>(),
                node,
            };
            if !member.is_dying() {
                squadron.formation.join(member, position);
            }
        }
        lost
    }

    fn advance(this: &Shared<Self>, node: &mut Gd<Node2D>, dt: f64) {
        let was_empty = this.borrow().formation.members().is_empty();
        let lost = Self::take_roll(this, node);
        if !this.schedule().is_in_tree() {
            return;
        }
        let transform = node.get_global_transform().glam();
        if transform.is_finite() {
            let heading = if was_empty {
                starting_velocity(node)
            } else {
                Vec2::ZERO
            };
            this.borrow_mut().step(transform, heading, was_empty, dt);
            Self::place_members(this);
        }
        if was_empty
            && !this.borrow().formation.members().is_empty()
            && this.schedule().is_in_tree()
        {
            node.reset_physics_interpolation();
        }
        let mut squadron = this.borrow_mut();
        let (has_lost, is_empty) = (!lost.is_empty(), squadron.formation.members().is_empty());
        squadron.is_wiped_out = is_empty && (has_lost || squadron.is_wiped_out);
        drop(squadron);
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
    fn step(&mut self, transform: Affine2, heading: Vec2, is_first: bool, dt: f64) {
        let before = self.last_transform.replace(transform).unwrap_or(transform);
        self.places.clear();
        self.places.extend(
            self.formation
                .members()
                .iter()
                .map(|seat| before.transform_point2(seat.position)),
        );
        self.formation.step(transform, heading, dt);
        for (seat, &was_at) in self.formation.members().iter().zip(&self.places) {
            if let Some(enemy) = seat.handle.enemy.as_ref().filter(|_| is_first || dt > 0.0) {
                let travel = transform.transform_point2(seat.position) - was_at;
                enemy.borrow_mut().driven_velocity = if is_first {
                    heading
                } else {
                    travel / dt as f32
                };
            }
        }
    }

    fn place_members(this: &Shared<Self>) {
        for index in 0.. {
            let squadron = this.borrow();
            let Some(seat) = squadron.formation.members().get(index) else {
                return;
            };
            let (member, position) = (direct::Id::of(&seat.handle.node), seat.position);
            let is_animatable = seat.handle.is_animatable;
            // Moving a member can run its script.
            drop(squadron);
            if is_animatable {
                direct::set_position(&member, position.engine());
            } else {
                direct::move_to(&member, position);
            }
        }
    }
}

impl Ticked for Squadron {
    type Node = Node2D;
    const PHASE: Phase = Phase::Formations;

    fn entered(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        let mut squadron = this.borrow_mut();
        squadron.roster.mark_changed();
        squadron.last_transform = None;
        if !std::mem::replace(&mut squadron.watches_children, true) {
            let changed = squadron.roster.changed.clone();
            let on_changed =
                Callable::from_fn("arcade_motion_children_changed", move |_| changed.set(true));
            node.connect("child_order_changed", &on_changed);
            // After a script's `_enter_tree`, and in time for its `_ready`.
            let (state, mut formation) = (this.clone(), node.clone());
            let spawn = move |_: &[&Variant]| Roster::spawn(&state, &mut formation);
            node.connect(
                "tree_entered",
                &Callable::from_fn("arcade_motion_spawn", spawn),
            );
        }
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
