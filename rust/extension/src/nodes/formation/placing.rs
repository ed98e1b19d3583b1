//! Showing a step's result on the members' nodes.

use arcade_motion_core::formation::Activity;
use glam::Affine2;

use super::FormationState;
use super::member::{self, Look};
use super::membership::is_child;
use crate::runtime::prelude::*;

impl FormationState {
    /// Moving a member can run its script, which may do anything to the formation.
    pub(super) fn place_members(
        this: &Shared<Self>,
        id: InstanceId,
        undo_move: Option<Affine2>,
        dt: f32,
    ) {
        for index in 0.. {
            let state = this.borrow();
            let Some(member) = state.formation.members().get(index) else {
                return;
            };
            let (node, position) = (direct::Id::of(&member.handle.node), member.position);
            let (activity, is_animatable) = (member.activity(), member.handle.is_animatable);
            let is_plain = activity == Activity::Holding && member.handle.look == Look::default();
            drop(state);
            if activity == Activity::Released {
                Self::leave_behind(this, id, index, undo_move);
                continue;
            } else if is_animatable {
                direct::set_position(&node, position.engine());
            } else {
                direct::move_to(&node, position);
            }
            if !is_plain {
                Self::show_flight(this, index, dt);
            }
        }
    }

    /// Keeps the formation's own move from dragging a released child along.
    fn leave_behind(this: &Shared<Self>, id: InstanceId, index: usize, undo: Option<Affine2>) {
        let state = this.borrow();
        let node = &state.formation.members()[index].handle.node;
        if let Some(undo) = undo.filter(|_| node.is_instance_valid() && is_child(node, id)) {
            let mut node = node.clone();
            drop(state);
            let position = undo.transform_point2(node.get_position().glam());
            node.set_position(position.engine());
        }
    }

    /// Hides a member that waits, and turns one that flies.
    fn show_flight(this: &Shared<Self>, index: usize, dt: f32) {
        let mut state = this.borrow_mut();
        let members = state.formation.members();
        let Some(member) = (members.get(index)).filter(|one| one.handle.node.is_instance_valid())
        else {
            return;
        };
        let (mut node, was) = (member.handle.node.clone(), member.handle.look);
        let is_hidden = member.activity() == Activity::Waiting;
        let is_flying = matches!(member.activity(), Activity::Entering | Activity::Diving);
        let direction = member.velocity.try_normalize();
        let direction = direction.filter(|_| is_flying && state.face_velocity);
        let forward_angle = state.forward_angle;
        state.formation.handle_mut(index).look.is_hidden = is_hidden;
        drop(state);
        if !is_hidden && (was.is_turned || direction.is_some()) {
            // One that has just appeared faces its way at once.
            let dt = if was.is_hidden { 1.0 } else { dt };
            let is_turned = member::turn(&mut node, forward_angle, direction, dt);
            let mut state = this.borrow_mut();
            if index < state.formation.members().len() {
                state.formation.handle_mut(index).look.is_turned = is_turned;
            }
        }
        if is_hidden != was.is_hidden && node.is_instance_valid() {
            node.reset_physics_interpolation();
            member::set_hidden(&mut node, is_hidden);
        }
    }
}
