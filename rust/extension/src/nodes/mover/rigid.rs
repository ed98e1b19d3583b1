//! Moving a `RigidBody2D` by its velocity, so that it still collides.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use godot::classes::physics_server_2d::BodyState;
use godot::classes::rigid_body_2d::FreezeMode;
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
    /// The velocity that a collision left it with in the last tick.
    pub touching_velocity: Option<Vec2>,
    /// A wave, an orbit or a path has a part in its velocity.
    pub has_offset: bool,
    /// It has been moved by its velocity.
    pub has_flown: bool,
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
            touching_velocity: None,
            has_offset: false,
            has_flown: false,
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

    /// Whether it is frozen in the mode that is not meant to be moved.
    pub fn is_static(&self) -> bool {
        self.is_frozen() && self.body.get_freeze_mode() == FreezeMode::STATIC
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

    /// Takes into the mover's `velocity` what a script or a collision has done to the body's.
    ///
    /// Gravity is known a tick late. Returns how far a change of it may have moved the body.
    pub fn adopt_velocity(&mut self, velocity: &mut Vec2, frame: &Frame) -> f32 {
        let dt = frame.delta as f32;
        self.touching_velocity = None;
        let expected = self
            .expected
            .borrow_mut()
            .take_if(|last| last.pass != Some(frame.number));
        let Some((expected, state)) = expected.filter(|_| !self.is_frozen()).zip(self.state())
        else {
            return 0.0;
        };
        let (now, (gravity, damp, _)) = (state.get_linear_velocity().glam(), self.forces(&state));
        let unforeseen = gravity.distance(expected.gravity) * dt;
        let change = now - expected.velocity;
        let slack = 1.5 * unforeseen + 0.005 * expected.velocity.length() + 1.0;
        if change.length() > slack && body::is_usable_velocity(now) {
            if let Some(normal) = self.touched_surface(now, dt) {
                // The velocity is not to take on the part of a blow that an offset brought about.
                if self.has_offset {
                    *velocity -= normal * velocity.dot(normal).min(0.0);
                } else {
                    *velocity += change;
                }
                self.touching_velocity = Some(now);
            } else {
                let is_changed = change
                    .abs()
                    .cmpgt(Vec2::splat(slack + 1.5 * gravity.length() * dt));
                *velocity =
                    Vec2::select(is_changed, (now - gravity * dt) / kept(damp, dt), *velocity);
            }
        }
        1.1 * unforeseen * dt
    }

    /// The normal of whatever is against the way that it came in the last tick.
    fn touched_surface(&mut self, velocity: Vec2, dt: f32) -> Option<Vec2> {
        let back = self.body.move_and_collide_ex((-velocity * dt).engine());
        let touch = back
            .test_only(true)
            .safe_margin(1.0)
            .recovery_as_collision(true)
            .done()?;
        Some(touch.get_normal().glam())
    }

    /// Sets the velocities that come out as these once the engine has applied gravity and damping.
    pub fn launch(&mut self, velocity: Vec2, spin: Option<f32>, frame: &Frame) {
        let Some(state) = self.state() else {
            return;
        };
        self.has_flown = true;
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
