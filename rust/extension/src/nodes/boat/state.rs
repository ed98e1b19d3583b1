//! One boat's tick: read the controls and the water, step, move, collide, send the signals.

use std::f32::consts::TAU;

use arcade_motion_core::boat::{Boat, Controls, Handling, Steering};
use arcade_motion_core::math::angle::turn_towards;
use arcade_motion_core::motion::{Anchor, Step};
use glam::{Affine2, Vec2};
use godot::classes::CharacterBody2D;

use super::contacts::{Contact, Shove};
use super::currents;
use super::input::PlayerInput;
use crate::nodes::body::{self, ParentSpace};
use crate::runtime::prelude::*;

pub struct BoatState {
    pub handling: Handling,
    /// What scripts ask for.
    pub controls: Controls,
    pub boat: Boat,
    pub input: PlayerInput,
    pub turn_speed: f32,
    pub forward_angle: f32,
    pub shoves_bodies: bool,
    pub current: Vec2,
    pub current_group: StringName,
    /// The water's velocity in the last tick: `current`, and that of the areas.
    pub flow: Vec2,
    /// What a shore has left of that.
    pub drift: Vec2,
    /// What the body's `velocity` was last set to.
    pub shown_velocity: Vec2,
    pub impact_speed: f32,
    /// Seconds.
    pub boost_left: f32,
    pub is_boosting: bool,
    pub(super) last_shove: Option<Shove>,
    space: ParentSpace,
    anchor: Anchor,
}

impl Default for BoatState {
    fn default() -> Self {
        Self {
            handling: Handling::default(),
            controls: Controls::default(),
            boat: Boat::default(),
            input: PlayerInput::default(),
            turn_speed: 2.0 * TAU,
            forward_angle: 0.0,
            shoves_bodies: true,
            current: Vec2::ZERO,
            current_group: "currents".into(),
            flow: Vec2::ZERO,
            drift: Vec2::ZERO,
            shown_velocity: Vec2::ZERO,
            impact_speed: 0.0,
            boost_left: 0.0,
            is_boosting: false,
            last_shove: None,
            space: ParentSpace::default(),
            anchor: Anchor::default(),
        }
    }
}

/// The global direction of the bow, of length 1.
pub fn heading_of(pose: Affine2, forward_angle: f32) -> Vec2 {
    (pose.matrix2 * Vec2::from_angle(forward_angle)).normalize_or(Vec2::X)
}

impl BoatState {
    /// Takes on a velocity that a script has given the body.
    pub(super) fn adopt_velocity(&mut self, node: &CharacterBody2D) {
        let given = node.get_velocity();
        if given.glam() != self.shown_velocity
            && accepts("SteeredBoat.velocity", &given, limits::SIGNED)
        {
            self.boat.shove(given.glam() - self.drift);
            self.shown_velocity = given.glam();
        }
    }

    pub(super) fn show_velocity(&mut self, node: &mut CharacterBody2D) {
        self.shown_velocity = self.boat.velocity + self.drift;
        node.set_velocity(self.shown_velocity.engine());
    }

    /// Steps the boat through the water, and returns its displacement.
    fn sail(&mut self, node: &Gd<CharacterBody2D>, dt: f32) -> Vec2 {
        self.adopt_velocity(node);
        if let Some(shove) = &mut self.last_shove {
            shove.age += dt;
        }
        let mut controls = self.controls;
        controls.boost = self.boost_left > 0.5 * dt;
        self.boost_left = (self.boost_left - dt).max(0.0);
        self.input.read(node, &self.handling, &mut controls);
        self.is_boosting = controls.boost;
        if controls.boost || self.handling.steering == Steering::Rudder {
            let pose = direct::global_transform(node).unwrap_or_default();
            self.boat.heading = heading_of(pose, self.forward_angle);
        }
        self.boat.step(&self.handling, &controls, dt)
    }

    /// The rotation that the hull should have after this tick, if it turns.
    fn rotation(&self, node: &Gd<CharacterBody2D>, dt: f32) -> Option<f32> {
        let (direction, most) = match self.handling.steering {
            Steering::Direction => (self.boat.direction()?, self.turn_speed * dt),
            Steering::Rudder if self.boat.throttle == 0.0 && self.boat.velocity == Vec2::ZERO => {
                return None;
            }
            Steering::Rudder => (self.boat.heading, TAU),
        };
        let local = self.anchor.local_direction(direction).try_normalize()?;
        let facing = body::rotation_facing(node, self.forward_angle, local);
        Some(turn_towards(
            direct::get_rotation(node)? as f32,
            facing,
            most,
        ))
    }

    fn announce(this: &Shared<Self>, node: &mut Gd<CharacterBody2D>, contact: Contact) {
        if this.schedule().is_in_tree() {
            this.borrow_mut().impact_speed = contact.impact_speed;
            node.emit_signal("collided", vslice![contact.collision]);
        }
        if let Some((mut other, state)) = contact.shoved
            && state.schedule().is_in_tree()
            && node.is_instance_valid()
        {
            state.borrow_mut().impact_speed = contact.impact_speed;
            other.emit_signal("shoved", vslice![node.clone()]);
        }
    }
}

impl Ticked for BoatState {
    type Node = CharacterBody2D;
    const PHASE: Phase = Phase::Boats;

    fn entered(this: &Shared<Self>, node: &mut Gd<CharacterBody2D>) {
        this.schedule().set_moves_physics_body(true);
        let mut state = this.borrow_mut();
        state.space = ParentSpace::of(node);
        state.anchor.change_space();
    }

    fn settled(this: &Shared<Self>, node: &mut Gd<CharacterBody2D>) {
        PlayerInput::listen(this, node);
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<CharacterBody2D>, frame: &Frame) {
        let dt = frame.delta as f32;
        if dt == 0.0 {
            return;
        }
        PlayerInput::listen(this, node);
        let group = this.borrow().current_group.clone();
        let area_current = currents::of_areas(node, &group);

        let mut state = this.borrow_mut();
        let Some((position, space)) = state.space.locate(node) else {
            return;
        };
        if !space.transform_point2(position).is_finite() {
            return;
        }
        let flow = state.current + area_current;
        let step = Step {
            displacement: state.sail(node, dt) + flow * dt,
            ..Step::default()
        };
        // A boat that a shore holds against the current does not strike it anew in each tick.
        let change = flow - std::mem::replace(&mut state.flow, flow);
        state.drift += change;
        let seen = body::unrounded(position, space, &state.anchor);
        state.anchor.locate(seen, space, dt);
        let way = [state.anchor.position(), state.anchor.advance(&step)];
        let last_shove = state.last_shove;
        drop(state);
        let pusher = last_shove.and_then(|shove| shove.follow_up(node));

        // Moving it can run a script that frees it.
        let displacement = body::displacement(node, position, way, space);
        let mut collisions = body::move_and_slide(node, displacement - flow * dt, dt);
        currents::carry(node, flow * dt, &mut collisions);
        collisions.extend(pusher.filter(|pusher| {
            let mut known = collisions.iter().map(|known| known.get_collider_rid());
            !known.any(|body| body == pusher.get_collider_rid())
        }));
        if !node.is_instance_valid() {
            return;
        }
        let mut state = this.borrow_mut();
        let mut drift = flow;
        let mut contacts = Vec::new();
        for collision in collisions {
            contacts.push(state.resolve(collision, dt, &mut drift));
        }
        state.drift = drift;
        state.show_velocity(node);
        let rotation = state.rotation(node, dt);
        let velocity = state.shown_velocity;
        drop(state);
        // To the engine a boat has no give, so it stops a body that is faster than the boat's move.
        for normal in contacts.iter().filter_map(|contact| contact.way_out) {
            let now = direct::global_transform(&*node)
                .unwrap_or_default()
                .translation;
            let moved = (now - space.transform_point2(position)).dot(normal);
            let short = velocity.dot(normal).max(0.0) * dt - moved.max(0.0);
            currents::carry(node, normal * short.max(0.0), &mut Vec::new());
        }
        if let Some(rotation) = rotation {
            direct::set_rotation(&*node, rotation.into());
        }
        for contact in contacts {
            Self::announce(this, node, contact);
        }
    }
}
