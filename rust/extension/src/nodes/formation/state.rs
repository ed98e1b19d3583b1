//! One formation's tick: update the members, step the shape, place the members, send the signals.

use std::sync::atomic::Ordering::Relaxed;

use arcade_motion_core::formation::{Activity, Formation, FormationEvent};
use glam::{Affine2, Vec2};

use super::Formation2D;
use super::member::{self, MemberNode};
use super::roster::Roster;
use super::slots::Slots;
use super::surroundings::SceneLinks;
use crate::nodes::enemy;
use crate::nodes::screen::{self, View};
use crate::runtime::convert::any_thread_callable;
use crate::runtime::prelude::*;
use crate::runtime::progress::Progress;

#[derive(Default)]
pub struct FormationState {
    pub formation: Formation<MemberNode>,
    pub roster: Roster,
    pub links: SceneLinks,
    pub face_velocity: bool,
    pub forward_angle: f32,
    /// The way that a mover is flying it, which a new snake's tail points away from.
    pub heading: Vec2,
    pub progress: Progress,
    /// Since the last tick, which has yet to say so.
    pub(super) lost: Vec<MemberNode>,
    /// Children that are dead, and join again if they are revived.
    pub(super) fallen: Vec<MemberNode>,
    watches_children: bool,
    is_wiped_out: bool,
    has_reported_mover: bool,
    /// It has taken a tick.
    pub(super) has_run: bool,
    has_been_seen: bool,
    /// How far a member's art reaches, for a formation that waits for the screen.
    reach: Option<f32>,
    /// Where the formation was at its last step, globally and in its parent's space.
    last_transforms: Option<[Affine2; 2]>,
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

/// Whether `node` is a formation that has lost all its members, or is waiting for the screen.
pub fn holds_fire(node: &Gd<Node>) -> bool {
    state_of(node).is_some_and(|state| {
        let state = state.borrow();
        state.is_wiped_out || state.is_waiting()
    })
}

/// Whether its formation holds `member`. True once for each formation, so that all its members'
/// movers make one warning.
pub fn first_held_mover(member: &Gd<Node>) -> bool {
    let Some(state) = member.get_parent().as_ref().and_then(state_of) else {
        return false;
    };
    let mut state = state.borrow_mut();
    let index = state.index_of(member.instance_id());
    index.is_none_or(|index| state.formation.members()[index].activity() != Activity::Released)
        && !std::mem::replace(&mut state.has_reported_mover, true)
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
    pub fn is_waiting(&self) -> bool {
        self.links.waits && !self.has_been_seen
    }

    /// A global velocity, as the formation `node` sees it.
    pub(super) fn local_velocity(&self, node: &Node2D, global: Vec2) -> Vec2 {
        let basis = node.get_global_transform().glam().matrix2;
        basis.inverse_or_zero() * (global - self.heading)
    }

    fn advance(this: &Shared<Self>, node: &mut Gd<Node2D>, dt: f64) {
        Self::update_members(this, node);
        if !this.schedule().is_in_tree() {
            return;
        }
        let mut state = this.borrow_mut();
        let is_first = !state.formation.is_occupied() && !state.formation.members().is_empty();
        let mut events = Vec::new();
        let moved = node.get_global_transform().is_finite();
        let moved = moved.then(|| state.step(node, is_first, dt, &mut events));
        let lost = std::mem::take(&mut state.lost);
        let (has_lost, is_empty) = (!lost.is_empty(), state.formation.members().is_empty());
        state.is_wiped_out = is_empty && (has_lost || state.is_wiped_out);
        drop(state);
        if let Some(undo_move) = moved {
            Self::place_members(this, node.instance_id(), undo_move, dt as f32);
        }
        if is_first && this.schedule().is_in_tree() {
            node.reset_physics_interpolation();
        }
        for (event, member) in events {
            if this.schedule().is_in_tree() && member.is_instance_valid() {
                let (this, mut node) = (this.clone(), node.clone());
                match event {
                    FormationEvent::DiveStarted(_) => Slots { this, node }.announce_dive(&member),
                    FormationEvent::Arrived(_) => {
                        node.emit_signal("member_arrived", vslice![member]);
                    }
                }
            }
        }
        for mut member in lost {
            member.set_released(false);
            if member.look.is_hidden && member.node.is_instance_valid() {
                member::set_hidden(&mut member.node, false);
            }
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

    /// Whether any slot shows on the screen.
    fn is_on_screen(&mut self, node: &Node2D) -> bool {
        let (view, pose) = (View::of(node), node.get_global_transform().glam());
        if let (None, Some(first)) = (self.reach, self.formation.members().first()) {
            let first = &first.handle.node;
            let scale = screen::scale_of(first.get_transform().glam());
            self.reach = Some(screen::reach_of(first) * scale);
        }
        let reach = self.reach.unwrap_or(0.0) * screen::scale_of(pose);
        (0..self.formation.slots())
            .filter_map(|slot| self.formation.slot_position(slot))
            .chain([Vec2::ZERO])
            .any(|slot| view.shows(pose.transform_point2(slot), reach, [Vec2::ZERO; 2]))
    }

    /// Steps the shape, and tells each enemy how fast it is going. Returns what undoes the
    /// formation's own move for a child, if it has moved.
    fn step(
        &mut self,
        node: &Node2D,
        is_first: bool,
        mut dt: f64,
        events: &mut Vec<(FormationEvent, Gd<Node2D>)>,
    ) -> Option<Affine2> {
        // One that is filled again waits again.
        self.has_been_seen &= !is_first;
        // In its first tick, a camera that follows something may not be in place yet.
        if self.is_waiting() && self.has_run && dt > 0.0 {
            self.has_been_seen = self.is_on_screen(node);
        }
        self.has_run |= dt > 0.0;
        dt *= f64::from(!self.is_waiting());
        let is_flying = !self.formation.is_calm() || self.formation.flights.dive_interval > 0.0;
        let around = self.links.read(node, self.heading, is_flying);
        let now @ [transform, local] = [around.to_world, around.to_parent];
        let [before, local_before] = self.last_transforms.replace(now).unwrap_or(now);
        self.places.clear();
        let members = self.formation.members().iter();
        self.places
            .extend(members.map(|member| before.transform_point2(member.position)));
        self.formation.step(&around, dt);
        self.progress.advance(Vec2::ZERO, dt);
        let members = self.formation.members();
        events.extend(self.formation.events().iter().map(|&event| {
            let (FormationEvent::Arrived(index) | FormationEvent::DiveStarted(index)) = event;
            (event, members[index].handle.node.clone())
        }));
        // A spin or a breath brings a member back from beyond the edge of the screen.
        let sway = match self.formation.spin {
            0.0 => 2.0 * self.formation.breath_amount,
            _ => 2.0,
        };
        for (member, &was_at) in members.iter().zip(&self.places) {
            let Some(enemy) = &member.handle.enemy else {
                continue;
            };
            let (mut enemy, activity) = (enemy.borrow_mut(), member.activity());
            enemy.is_in_waiting_formation = self.is_waiting();
            enemy.presence.slack = match activity {
                Activity::Holding if member.is_in_slot() => sway * member.position.length(),
                Activity::Released if !member.is_diving() => 0.0,
                _ => f32::INFINITY,
            };
            let displacement = transform.transform_point2(member.position) - was_at;
            enemy.driven_velocity = match activity {
                Activity::Released => continue,
                _ if member.handle.look.is_hidden => transform.matrix2 * member.velocity,
                _ if is_first => self.heading,
                _ if dt > 0.0 => displacement / dt as f32,
                _ => continue,
            };
        }
        let undo = (local != local_before).then(|| local.inverse() * local_before);
        undo.filter(Affine2::is_finite)
    }
}

impl Ticked for FormationState {
    type Node = Node2D;
    const PHASE: Phase = Phase::Formations;

    fn entered(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        let mut state = this.borrow_mut();
        state.roster.mark_changed();
        state.last_transforms = None;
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
        // Members that will enter are hidden at once, even if the wave is to be started later.
        if this.schedule().is_active() || this.borrow().links.entry_path.get().is_some() {
            Self::advance(this, node, 0.0);
        }
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        Self::advance(this, node, frame.delta);
    }
}
