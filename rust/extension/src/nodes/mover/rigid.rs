//! Moving a `RigidBody2D` by its velocity, so that it still collides.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use godot::classes::physics_server_2d::BodyState;
use godot::classes::{Engine, PhysicsDirectBodyState2D, PhysicsServer2D, RigidBody2D};

use crate::nodes::body;
use crate::runtime::prelude::*;
use crate::runtime::registry::Registry;

/// The velocity that a body will have unless something else changes it.
#[derive(Clone, Copy, Default)]
struct Expected {
    velocity: Vec2,
    /// The gravity that was cancelled.
    gravity: Vec2,
    /// The pass that set it.
    pass: Option<u64>,
}

thread_local! {
    /// Shared by the movers of one body, whose velocities add up.
    static EXPECTED: Registry<InstanceId, Option<Expected>> = Registry::default();
}

/// A move that the engine is to make.
pub struct PendingMove {
    /// A position in `space`.
    pub from: Vec2,
    pub space: Affine2,
    /// Global.
    pub displacement: Vec2,
}

pub struct RigidDriver {
    pub sent: Option<PendingMove>,
    body: Gd<RigidBody2D>,
    expected: Arc<Lock<Option<Expected>>>,
}

impl RigidDriver {
    pub fn new(body: Gd<RigidBody2D>) -> Self {
        let expected = EXPECTED.with(|all| all.share(body.instance_id()));
        Self {
            body,
            expected,
            sent: None,
        }
    }

    /// How far the body, now at `global` and in `space`, is from where its last move should have
    /// left it. The engine carries it with its ancestors in some ticks and not in others.
    pub fn deflection(&mut self, global: Vec2, space: Affine2) -> Option<Vec2> {
        let sent = self.sent.take()?;
        let [left_behind, carried] = [sent.space, space]
            .map(|space| global - (space.transform_point2(sent.from) + sent.displacement));
        Some(if carried.length_squared() < left_behind.length_squared() {
            carried
        } else {
            left_behind
        })
    }

    /// The move that a body, back in the tree at `global`, lost as it left. Its node had not shown
    /// that move yet. In a physics tick the engine is still about to make it.
    pub fn lost_move(&mut self, global: Vec2) -> Vec2 {
        let is_lost = |sent: &PendingMove| {
            sent.space
                .transform_point2(sent.from)
                .abs_diff_eq(global, 0.01)
                && !Engine::singleton().is_in_physics_frame()
        };
        self.sent
            .take()
            .filter(is_lost)
            .map_or(Vec2::ZERO, |sent| sent.displacement)
    }

    pub fn is_frozen(&self) -> bool {
        self.body.is_freeze_enabled()
    }

    fn state(&self) -> Option<Gd<PhysicsDirectBodyState2D>> {
        PhysicsServer2D::singleton().body_get_direct_state(self.body.get_rid())
    }

    /// The gravity and the linear and angular damping that the engine applies to the body.
    fn forces(&self, state: &PhysicsDirectBodyState2D) -> (Vec2, f32, f32) {
        if self.body.is_using_custom_integrator() {
            return Default::default();
        }
        let gravity = state.get_total_gravity().glam();
        (
            gravity,
            state.get_total_linear_damp(),
            state.get_total_angular_damp(),
        )
    }

    /// Notes the body's velocity as it is, and returns it.
    pub fn observe(&mut self) -> Vec2 {
        // The server's, which unlike the node's has any impulse in it.
        let state = PhysicsServer2D::singleton()
            .body_get_state(self.body.get_rid(), BodyState::LINEAR_VELOCITY);
        let velocity = state.try_to::<Vector2>().unwrap_or_default().glam();
        *self.expected.borrow_mut() = Some(Expected {
            velocity,
            ..Expected::default()
        });
        velocity
    }

    /// Takes into the mover's `velocity` a velocity or an impulse that a script has given the body.
    /// What a collision does is left out, so that the body presses on.
    ///
    /// Gravity is known a tick late. Returns how far a change of it may have moved the body.
    pub fn adopt_velocity(&mut self, velocity: &mut Vec2, frame: &Frame) -> f32 {
        let dt = frame.delta as f32;
        let expected = self
            .expected
            .borrow_mut()
            .take_if(|last| last.pass != Some(frame.number));
        let Some((expected, state)) = expected.filter(|_| !self.is_frozen()).zip(self.state())
        else {
            return 0.0;
        };
        let (now, (gravity, damp, _)) = (state.get_linear_velocity().glam(), self.forces(&state));
        let slack = 1.5 * (expected.gravity.length() + gravity.length()) * dt
            + 0.05 * expected.velocity.length()
            + 1.0;
        let is_changed = (now - expected.velocity).abs().cmpgt(Vec2::splat(slack));
        if is_changed.any() && body::is_usable_velocity(now) && !self.has_touched(now, dt) {
            *velocity = Vec2::select(is_changed, (now - gravity * dt) / kept(damp, dt), *velocity);
        }
        1.1 * gravity.distance(expected.gravity) * dt * dt
    }

    /// Whether anything is against the way that it came in the last tick.
    fn has_touched(&mut self, velocity: Vec2, dt: f32) -> bool {
        let from = self.body.get_global_transform();
        let back = self.body.test_move_ex(from, (-velocity * dt).engine());
        back.safe_margin(1.0).recovery_as_collision(true).done()
    }

    /// Sets the velocities that come out as these once the engine has applied gravity and damping.
    pub fn launch(&mut self, velocity: Vec2, spin: Option<f32>, frame: &Frame) {
        let Some(state) = self.state() else {
            return;
        };
        let (dt, pass) = (frame.delta as f32, Some(frame.number));
        let others = self.expected.borrow().filter(|other| other.pass == pass);
        let velocity = velocity + others.unwrap_or_default().velocity;
        let (gravity, linear_damp, angular_damp) = self.forces(&state);
        let linear = (velocity - gravity * dt) / kept(linear_damp, dt);
        self.body.set_linear_velocity(linear.engine());
        if let Some(spin) = spin {
            self.body
                .set_angular_velocity(spin / kept(angular_damp, dt));
        }
        *self.expected.borrow_mut() = Some(Expected {
            velocity,
            gravity,
            pass,
        });
    }
}

/// The share of a velocity that damping leaves after a tick.
fn kept(damp: f32, dt: f32) -> f32 {
    (1.0 - damp * dt).max(0.1)
}
