//! Moving a `RigidBody2D` by its velocity, so that it still collides.

use glam::Vec2;
use godot::classes::physics_server_2d::BodyState;
use godot::classes::{PhysicsDirectBodyState2D, PhysicsServer2D, RigidBody2D};

use crate::body;
use crate::support::prelude::*;

pub struct Rigid {
    body: Gd<RigidBody2D>,
    /// The velocity that the body will have unless something else changes it.
    expected: Option<Expected>,
}

#[derive(Clone, Copy)]
struct Expected {
    velocity: Vec2,
    /// The speed that gravity adds in a tick.
    fall: f32,
}

impl Rigid {
    pub fn new(body: Gd<RigidBody2D>) -> Self {
        Self {
            body,
            expected: None,
        }
    }

    pub fn is_frozen(&self) -> bool {
        self.body.is_freeze_enabled()
    }

    fn state(&self) -> Option<Gd<PhysicsDirectBodyState2D>> {
        PhysicsServer2D::singleton().body_get_direct_state(self.body.get_rid())
    }

    /// Notes the body's velocity as it is, and returns it.
    pub fn observe(&mut self) -> Vec2 {
        // The server's, which unlike the node's has any impulse in it.
        let state = PhysicsServer2D::singleton()
            .body_get_state(self.body.get_rid(), BodyState::LINEAR_VELOCITY);
        let velocity = state.try_to::<Vector2>().unwrap_or_default().glam();
        self.expected = Some(Expected {
            velocity,
            fall: 0.0,
        });
        velocity
    }

    /// Takes into the mover's `velocity` a velocity or an impulse that a script has given the body.
    /// What a collision does is left out, so that the body presses on.
    pub fn adopt_velocity(&mut self, velocity: &mut Vec2, dt: f32) {
        let Some((expected, state)) = self.expected.take().zip(self.state()) else {
            return;
        };
        if self.is_frozen() {
            return;
        }
        let given = state.get_linear_velocity().glam();
        // Gravity and damping are read a tick late, so a change of them is not quite cancelled.
        let fall = expected.fall + state.get_total_gravity().length() * dt;
        let slack = 1.5 * fall + 0.05 * expected.velocity.length() + 1.0;
        let change = given - expected.velocity;
        if change.length() > slack
            && body::is_usable_velocity(given)
            && !self.has_touched(given, dt)
        {
            *velocity = Vec2::select(change.abs().cmpgt(Vec2::splat(slack)), given, *velocity);
        }
    }

    /// Whether anything is against the way that it came in the last tick.
    fn has_touched(&mut self, velocity: Vec2, dt: f32) -> bool {
        let from = self.body.get_global_transform();
        let back = self.body.test_move_ex(from, (-velocity * dt).engine());
        back.safe_margin(1.0).recovery_as_collision(true).done()
    }

    /// Sets the velocities that come out as these once the engine has applied gravity and damping.
    pub fn launch(&mut self, velocity: Vec2, spin: Option<f32>, dt: f32) {
        let Some(state) = self.state() else {
            return;
        };
        let integrated_for = if self.body.is_using_custom_integrator() {
            0.0
        } else {
            dt
        };
        let kept = |damp: f32| (1.0 - damp * integrated_for).max(0.1);
        let fall = state.get_total_gravity().glam() * integrated_for;
        let linear = (velocity - fall) / kept(state.get_total_linear_damp());
        self.body.set_linear_velocity(linear.engine());
        if let Some(spin) = spin {
            self.body
                .set_angular_velocity(spin / kept(state.get_total_angular_damp()));
        }
        let fall = fall.length();
        self.expected = Some(Expected { velocity, fall });
    }
}
