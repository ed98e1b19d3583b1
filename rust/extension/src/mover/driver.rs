//! Applying a step to a mover's parent, in the way that suits its class.

use arcade_motion_core::angle::shortest_turn;
use arcade_motion_core::boat::Pilot;
use arcade_motion_core::carry::Carry;
use arcade_motion_core::motion::Step;
use glam::{Mat2, Vec2};
use godot::classes::{CharacterBody2D, PhysicsBody2D, PhysicsServer2D, RigidBody2D};

use crate::boat::{BoatState, SteeredBoat};
use crate::body::{self, ParentSpace};
use crate::enemy::{self, Enemy};
use crate::support::direct::Presence;
use crate::support::prelude::*;

pub const NEEDS_PARENT: &str =
    "A Mover2D moves its parent, which must be a Node2D. Make it a child of the node to move.";

enum Kind {
    Plain,
    /// A static or animatable body, which is placed like a plain node.
    Body,
    Enemy(Shared<Enemy>),
    Character(Gd<CharacterBody2D>),
    Rigid(Gd<RigidBody2D>),
    Boat(Shared<BoatState>, Pilot),
}

/// Where the parent stands at the start of a step.
pub struct Stance {
    /// Where the motion is to step from, globally.
    pub position: Vec2,
    /// The share of the tick that the motion should advance by.
    pub pace: f32,
    local: Vec2,
    to_local: Mat2,
}

/// A mover's hold on its parent, which lasts while both are in the tree.
pub struct Driver {
    pub parent: Gd<Node2D>,
    space: ParentSpace,
    kind: Kind,
    carry: Carry,
}

impl Driver {
    pub fn new(parent: Gd<Node2D>, presence: &Presence) -> Self {
        let kind = if !parent.is_class("CollisionObject2D") {
            Kind::Plain
        } else if let Some(enemy) = enemy::state_of(&parent.clone().upcast()) {
            enemy.borrow_mut().movers += 1;
            Kind::Enemy(enemy)
        } else if let Ok(boat) = parent.clone().try_cast() {
            Kind::Boat(SteeredBoat::state_of(&boat), Pilot::default())
        } else if let Ok(body) = parent.clone().try_cast() {
            Kind::Character(body)
        } else if let Ok(body) = parent.clone().try_cast() {
            Kind::Rigid(body)
        } else if parent.is_dynamic_class_of::<PhysicsBody2D>() {
            Kind::Body
        } else {
            Kind::Plain
        };
        Self {
            space: ParentSpace::of(&parent, presence),
            parent,
            kind,
            carry: Carry::default(),
        }
    }

    pub fn moves_body(&self) -> bool {
        !matches!(self.kind, Kind::Plain | Kind::Enemy(_))
    }

    /// `None` once the parent is a dying enemy, which falls by itself.
    #[inline]
    pub fn stance(&mut self, presence: &Presence, dt: f32) -> Option<Stance> {
        let (local, space) = self.space.locate(&self.parent, presence)?;
        let position = space.transform_point2(local);
        let (position, pace) = match &mut self.kind {
            Kind::Enemy(enemy) if enemy.borrow().health.is_dying() => return None,
            Kind::Boat(boat, pilot) => pilot.lead(position, &boat.borrow().handling, dt),
            _ => (position, 1.0),
        };
        let to_local = space.matrix2.inverse_or_zero();
        position.is_finite().then_some(Stance {
            position,
            pace,
            local,
            to_local,
        })
    }

    /// Moves the parent, and turns it to face its way if given its art's `forward_angle`. Takes
    /// from `velocity` what a wall has stopped. This can run scripts.
    #[inline]
    pub fn apply(
        &mut self,
        presence: &Presence,
        stance: &Stance,
        step: &Step,
        dt: f32,
        forward_angle: Option<f32>,
        velocity: &mut Vec2,
    ) {
        // One that lands on its target in every tick ends each at rest, yet has a direction.
        let heading = if step.velocity == Vec2::ZERO && step.travel.length_squared() > 1e-4 {
            step.travel
        } else {
            step.velocity
        };
        let rotation = forward_angle
            .filter(|_| heading.length_squared() > 1e-4)
            .map(|forward| body::rotation_facing(&self.parent, forward, stance.to_local * heading));
        match &mut self.kind {
            Kind::Boat(boat, pilot) => {
                let mut boat = boat.borrow_mut();
                boat.steer_input =
                    pilot.steer(step.travel, step.velocity * stance.pace, &boat.handling);
                return;
            }
            Kind::Rigid(body) if dt > 0.0 && !body.is_freeze_enabled() => {
                let turn = rotation.map(|rotation| shortest_turn(body.get_rotation(), rotation));
                return launch(body, step.travel / dt, turn.map(|turn| turn / dt), dt);
            }
            Kind::Character(body) if dt > 0.0 => {
                body::slide(body, step.travel, dt, velocity);
            }
            kind => {
                if let Kind::Enemy(enemy) = kind {
                    enemy.borrow_mut().driven_velocity = step.velocity;
                }
                if step.travel != Vec2::ZERO {
                    let travel = (stance.to_local * step.travel).as_dvec2();
                    direct::set_position(
                        presence.of(&self.parent),
                        self.carry.add(stance.local, travel).engine(),
                    );
                }
            }
        }
        if let Some(rotation) = rotation {
            direct::set_rotation(presence.of(&self.parent), rotation.into());
        }
    }
}

/// Sets the velocities that come out as these once the engine has applied its gravity and damping.
fn launch(body: &mut Gd<RigidBody2D>, velocity: Vec2, spin: Option<f32>, dt: f32) {
    let Some(state) = PhysicsServer2D::singleton().body_get_direct_state(body.get_rid()) else {
        return;
    };
    let kept = |damp: f32| (1.0 - damp * dt).max(0.1);
    let before_gravity = velocity - state.get_total_gravity().glam() * dt;
    body.set_linear_velocity((before_gravity / kept(state.get_total_linear_damp())).engine());
    if let Some(spin) = spin {
        body.set_angular_velocity(spin / kept(state.get_total_angular_damp()));
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        match &self.kind {
            Kind::Enemy(enemy) => enemy.borrow_mut().movers -= 1,
            Kind::Boat(boat, _) => boat.borrow_mut().steer_input = Vec2::ZERO,
            _ => {}
        }
    }
}
