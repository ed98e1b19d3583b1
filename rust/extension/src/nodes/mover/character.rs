//! Moving a `CharacterBody2D`, whose spawner and own script may set its velocity and move it too.

use std::sync::Arc;

use arcade_motion_core::motion::Step;
use glam::{Mat2, Vec2};
use godot::classes::CharacterBody2D;
use godot::classes::character_body_2d::MotionMode;

use crate::nodes::body;
use crate::runtime::prelude::*;
use crate::runtime::registry::Registry;

/// Ticks in which the script and the mover must both push one way before the user is told.
const TICKS_BEFORE_WARNING: u32 = 5;
/// Px/s². A script that adds more than this to the fall is setting a velocity, not applying gravity.
const STRONGEST_GRAVITY: f32 = 5000.0;

/// How a body was left by the last of its movers.
#[derive(Clone, Copy)]
struct LastMove {
    position: Vec2,
    velocity: Vec2,
    /// The part of `velocity` that offsets gave.
    from_offsets: Vec2,
}

thread_local! {
    /// Shared by the movers of one body, so that none takes another for a script.
    static LAST_MOVES: Registry<InstanceId, Option<LastMove>> = Registry::default();
}

pub struct CharacterDriver {
    body: Gd<CharacterBody2D>,
    left: Arc<Lock<Option<LastMove>>>,
    /// The velocity that the mover last took from the body.
    pub adopted: Vec2,
    /// A script moves the body by its `velocity`, which is therefore the script's alone.
    is_scripted: bool,
    /// A script has just added to the fall, as it does for gravity of its own.
    is_pulled_down: bool,
    /// The mover's velocity after the last move.
    stepped: Vec2,
    /// How it really moved in the last tick, if it touched anything.
    pub blocked_velocity: Option<Vec2>,
    /// What a slope took from the last move along the ground.
    shortfall: Vec2,
    doubled_ticks: u32,
}

impl CharacterDriver {
    pub fn new(body: Gd<CharacterBody2D>) -> Self {
        Self {
            left: LAST_MOVES.with(|all| all.share(body.instance_id())),
            body,
            adopted: Vec2::ZERO,
            is_scripted: false,
            is_pulled_down: false,
            stepped: Vec2::ZERO,
            blocked_velocity: None,
            shortfall: Vec2::ZERO,
            doubled_ticks: 0,
        }
    }

    /// Its up direction if it is Grounded, or else zero.
    pub fn up(&self) -> Vec2 {
        match self.body.get_motion_mode() {
            MotionMode::GROUNDED => self.body.get_up_direction().glam(),
            _ => Vec2::ZERO,
        }
    }

    /// Notes the body's velocity and position as they are, and returns the velocity.
    pub fn observe(&mut self) -> Vec2 {
        self.leave(Vec2::ZERO).velocity
    }

    fn leave(&self, from_offsets: Vec2) -> LastMove {
        *self.left.borrow_mut().insert(LastMove {
            position: self.body.get_position().glam(),
            velocity: self.velocity(),
            from_offsets,
        })
    }

    fn velocity(&self) -> Vec2 {
        self.body.get_velocity().glam()
    }

    /// Takes into the mover's `velocity` what a script has given the body since the last tick.
    /// It is at `position`, in a space with this `basis`. Returns whether there was anything to take.
    pub fn adopt_velocity(
        &mut self,
        velocity: &mut Vec2,
        position: Vec2,
        basis: Mat2,
        dt: f32,
    ) -> bool {
        let Some(last) = *self.left.borrow() else {
            return false;
        };
        let (left, moved) = (last.velocity, basis * (position - last.position));
        let given = self.velocity();
        if !self.is_scripted && moved.length_squared() > 1e-4 {
            let explains = |speed: Vec2| (speed * dt).distance(moved) < 0.1 * moved.length();
            self.is_scripted = explains(given) || explains(self.body.get_real_velocity().glam());
            if self.is_scripted {
                let ours = (given.dot(left) / left.length_squared().max(1e-6)).clamp(0.0, 1.0);
                // A velocity that came from the body goes back to it, for the script to steer.
                let own = if *velocity == self.adopted {
                    std::mem::take(velocity)
                } else {
                    Vec2::ZERO
                };
                self.body
                    .set_velocity((given + (own - left) * ours).engine());
                return false;
            }
        }
        if self.is_scripted {
            self.warn_if_doubled(*velocity, moved);
            return false;
        }
        let change = given - left;
        let pull = change + (*velocity - self.stepped);
        self.is_pulled_down =
            pull != Vec2::ZERO && (1e-3..STRONGEST_GRAVITY * dt).contains(&-pull.dot(self.up()));
        if change != Vec2::ZERO && body::is_usable_velocity(given) {
            // A small change is an acceleration; anything larger is a new velocity.
            let is_small = change.length() < 0.25 * last.from_offsets.length();
            let wanted = if is_small { *velocity + change } else { given };
            *velocity = Vec2::select(change.cmpne(Vec2::ZERO), wanted, *velocity);
            self.adopted = *velocity;
        }
        change != Vec2::ZERO
    }

    /// The way to face. On a floor that is level, whatever gravity adds in each tick.
    pub fn direction(&self, step: &Step) -> Option<Vec2> {
        let up = self.up() * f32::from(self.body.is_on_floor());
        let level = |vector: Vec2| vector.reject_from_normalized(up);
        Step {
            velocity: level(step.velocity),
            displacement: level(step.displacement),
            ..*step
        }
        .direction()
    }

    fn warn_if_doubled(&mut self, velocity: Vec2, moved: Vec2) {
        if self.doubled_ticks == TICKS_BEFORE_WARNING {
            return;
        }
        let is_doubled = velocity.normalize_or_zero().dot(moved.normalize_or_zero()) > 0.7;
        self.doubled_ticks = if is_doubled {
            self.doubled_ticks + 1
        } else {
            0
        };
        if self.doubled_ticks == TICKS_BEFORE_WARNING {
            log_warning!(
                "{}: Both a script and a Mover2D move this body, so their speeds add up. Remove \
                 the script's move_and_slide() or move_and_collide(), or the mover's velocity.",
                self.body.get_path()
            );
        }
    }

    /// Moves the body by `displacement`, and takes from `velocity` what a wall or the floor has stopped.
    /// `falls` says that the motion has gravity. This can run scripts.
    pub fn slide(&mut self, displacement: Vec2, dt: f32, velocity: &mut Vec2, falls: bool) {
        let (up, base) = (self.up(), *velocity);
        let scripts_own = self.is_scripted.then(|| self.body.get_velocity());
        // Grounded is the engine's default, so bodies that are seen from above have it too. There
        // it would make a floor of whatever they touch from above, and ride on it.
        let floats = up != Vec2::ZERO && !falls && !self.is_scripted && !self.is_pulled_down;
        let slide_angle = floats.then(|| self.body.get_wall_min_slide_angle());
        if floats {
            self.body.set_motion_mode(MotionMode::FLOATING);
            self.body.set_wall_min_slide_angle(0.0);
        }
        let wanted = displacement + std::mem::take(&mut self.shortfall);
        let has_touched = !body::slide(&mut self.body, wanted, dt, velocity).is_empty();
        if !self.body.is_instance_valid() {
            return;
        }
        self.blocked_velocity = has_touched.then(|| self.body.get_real_velocity().glam());
        if let Some(slide_angle) = slide_angle {
            self.body.set_wall_min_slide_angle(slide_angle);
            self.body.set_motion_mode(MotionMode::GROUNDED);
        } else if up != Vec2::ZERO && self.body.is_on_floor() && base.dot(up) <= 0.0 {
            // A floor stops the fall, and does not turn it into a slide down the slope.
            let along = if self.body.is_on_wall() {
                self.velocity()
            } else {
                base
            };
            let level = base.reject_from_normalized(up);
            *velocity = level.clamp_length_max(along.reject_from_normalized(up).length());
            // A path keeps no account of where the body is, so what a slope takes is made up for.
            let follows_offset = (displacement / dt)
                .reject_from_normalized(up)
                .distance(level)
                > 1.0;
            if follows_offset && !self.body.is_on_wall() {
                let carried = self.body.get_platform_velocity().glam() * dt;
                let moved = self.body.get_position_delta().glam() - carried;
                let shortfall = (wanted - moved).reject_from_normalized(up);
                self.shortfall = shortfall.clamp_length_max(2.0 * displacement.length());
            }
        }
        if let Some(own) = scripts_own {
            self.body.set_velocity(own);
        }
        self.stepped = *velocity;
        self.leave(displacement / dt - base);
    }
}
