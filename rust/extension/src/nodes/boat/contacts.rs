//! What a boat does to the things that it runs into, and they to it.

use arcade_motion_core::boat::Obstacle;
use glam::Vec2;
use godot::classes::{
    CharacterBody2D, KinematicCollision2D, PhysicsDirectBodyState2D, PhysicsServer2D, RigidBody2D,
};

use super::{BoatState, SteeredBoat};
use crate::runtime::prelude::*;

/// Seconds for which a boat remembers what it has shoved.
const SHOVE_MEMORY: f32 = 0.1;
/// Seconds for which it looks behind it for a body that has been pushing it.
const PUSHER_MEMORY: f32 = 0.5;
/// Px/s. What a boat leans on a jammed body with, to find out when that comes free.
const NUDGE: f32 = 5.0;

/// The last body that a boat has shoved.
#[derive(Clone, Copy)]
pub struct Shove {
    body: Rid,
    /// How fast it was sent away, px/s.
    speed: f32,
    pub age: f32,
    /// If it is a rigid body that has run into the boat, the way to get clear of it.
    way_out: Option<Vec2>,
}

impl Shove {
    /// The contact with a rigid body that is still pushing the boat from behind. The boat's own
    /// move does not report what it is moving away from.
    pub fn follow_up(self, boat: &mut Gd<CharacterBody2D>) -> Option<Gd<KinematicCollision2D>> {
        let back = -self.way_out.filter(|_| self.age <= PUSHER_MEMORY)?;
        let probe = boat.move_and_collide_ex(back.engine()).test_only(true);
        let collision = probe.recovery_as_collision(true).done()?;
        (collision.get_collider_rid() == self.body).then_some(collision)
    }
}

enum Struck {
    Shore,
    Boat(Gd<CharacterBody2D>, Shared<BoatState>),
    /// With the way from its origin to the contact.
    Rigid(Gd<PhysicsDirectBodyState2D>, Vec2),
}

/// One collision of a tick.
pub struct Contact {
    pub collision: Gd<KinematicCollision2D>,
    /// How fast the two were closing, px/s.
    pub impact_speed: f32,
    /// The way to go to get clear of a rigid body that has run into the boat.
    pub way_out: Option<Vec2>,
    /// The other boat, if it was shoved.
    pub shoved: Option<(Gd<CharacterBody2D>, Shared<BoatState>)>,
}

impl Struck {
    /// Anything that is held still counts as a shore.
    fn by(collision: &KinematicCollision2D) -> Option<Self> {
        let collider = collision.get_collider()?;
        if let Ok(boat) = collider.clone().try_cast::<SteeredBoat>() {
            let state = SteeredBoat::state_of(&boat);
            let boat = boat.upcast::<CharacterBody2D>();
            let schedule = state.schedule();
            let is_loose = schedule.is_in_tree() && schedule.is_active() && boat.can_process();
            return is_loose.then_some(Self::Boat(boat, state));
        }
        let body = collider.try_cast::<RigidBody2D>().ok()?;
        if body.is_freeze_enabled() || !body.can_process() {
            return None;
        }
        let state = PhysicsServer2D::singleton().body_get_direct_state(body.get_rid())?;
        let arm = collision.get_position() - state.get_transform().origin;
        Some(Self::Rigid(state, arm.glam()))
    }
}

impl BoatState {
    /// Changes the boat's velocity, and that of what it has hit. Takes from `drift` what points
    /// into a shore. It runs no script.
    pub(super) fn resolve(
        &mut self,
        collision: Gd<KinematicCollision2D>,
        dt: f32,
        drift: &mut Vec2,
    ) -> Contact {
        let normal = collision.get_normal().glam();
        let struck = self.shoves_bodies.then(|| Struck::by(&collision)).flatten();
        let struck = struck.unwrap_or(Struck::Shore);
        let (velocity, inverse_mass) = match &struck {
            Struck::Shore => (collision.get_collider_velocity().glam(), 0.0),
            Struck::Boat(node, other) => {
                let mut other = other.borrow_mut();
                other.adopt_velocity(node);
                (other.shown_velocity, 1.0 / other.handling.mass)
            }
            Struck::Rigid(body, arm) => {
                let lever = (*arm - body.get_center_of_mass().glam()).perp_dot(normal);
                (
                    body.get_velocity_at_local_position(arm.engine()).glam(),
                    body.get_inverse_mass() + body.get_inverse_inertia() * lever * lever,
                )
            }
        };
        let impact_speed = (velocity - self.boat.velocity - self.drift).dot(normal);
        let obstacle = Obstacle {
            normal,
            velocity: velocity - self.flow,
            inverse_mass,
        };
        // A body that has lost at once the speed that it was given is jammed against something.
        let (body, away) = (collision.get_collider_rid(), -velocity.dot(normal));
        let is_jammed = self.last_shove.is_some_and(|last| {
            last.body == body
                && last.age <= SHOVE_MEMORY
                && last.speed > 0.0
                && away < 0.25 * last.speed
        });
        let impulse = if is_jammed && inverse_mass > 0.0 {
            let shore = Obstacle {
                inverse_mass: 0.0,
                ..obstacle
            };
            let is_pressing = self.boat.collide(&self.handling, &shore, dt) != Vec2::ZERO;
            -normal * (f32::from(is_pressing) * (NUDGE - away).clamp(0.0, NUDGE) / inverse_mass)
        } else {
            self.boat.collide(&self.handling, &obstacle, dt)
        };
        let is_run_into = matches!(struck, Struck::Rigid(..)) && away < 0.0 && !is_jammed;
        let way_out = is_run_into.then_some(normal);
        if inverse_mass > 0.0 && impulse != Vec2::ZERO {
            let (speed, age) = (away + impulse.length() * inverse_mass, 0.0);
            self.last_shove = Some(Shove {
                body,
                speed,
                age,
                way_out,
            });
        }
        if inverse_mass == 0.0 {
            *drift -= normal * drift.dot(normal).min(0.0);
            self.drift -= normal * self.drift.dot(normal).min(0.0);
        }
        let mut shoved = None;
        match struck {
            Struck::Boat(mut node, shared) if impulse != Vec2::ZERO => {
                let mut other = shared.borrow_mut();
                other.boat.push(impulse * inverse_mass);
                other.show_velocity(&mut node);
                drop(other);
                shoved = Some((node, shared));
            }
            Struck::Rigid(mut body, arm) if impulse != Vec2::ZERO => {
                body.apply_impulse_ex(impulse.engine())
                    .position(arm.engine())
                    .done();
            }
            _ => {}
        }
        Contact {
            collision,
            impact_speed: impact_speed.max(0.0),
            way_out,
            shoved,
        }
    }
}
