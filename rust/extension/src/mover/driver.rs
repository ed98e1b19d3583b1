//! Applying a step to a mover's parent, in the way that suits its class.

use arcade_motion_core::angle::shortest_turn;
use arcade_motion_core::boat::Pilot;
use arcade_motion_core::motion::{Anchor, Step};
use glam::{Affine2, Vec2};
use godot::classes::{AnimatableBody2D, PhysicsBody2D};

use super::character::Character;
use super::rigid::Rigid;
use crate::boat::{BoatState, SteeredBoat};
use crate::body::{self, ParentSpace};
use crate::enemy::{self, Enemy};
use crate::support::direct::Presence;
use crate::support::prelude::*;

pub const NEEDS_PARENT: &str =
    "A Mover2D moves its parent, which must be a Node2D. Make it a child of the node to move.";

enum Kind {
    Plain,
    /// A static body, which is placed like a plain node.
    Static,
    /// With `sync_to_physics`, a move shows only after the next physics step, at the global place
    /// that it was given. This holds the position before the last move, and that place.
    Animatable(Gd<AnimatableBody2D>, Option<(Vec2, Vec2)>),
    Enemy(Shared<Enemy>),
    Character(Character),
    Rigid(Rigid),
    Boat(Shared<BoatState>, Pilot),
}

/// Where the parent stands at the start of a step.
pub struct Start {
    /// Where the motion is to step from, globally.
    pub position: Vec2,
    /// The share of the tick that the motion should advance by.
    pub time_scale: f32,
    /// The up direction of a body that can stand on a floor, or else zero.
    pub up: Vec2,
    local: Vec2,
    space: Affine2,
}

/// What the mover asks of its parent in one step.
pub struct Move<'a> {
    pub step: &'a Step,
    pub dt: f32,
    /// Where the parent's art points, if it is to face its way.
    pub forward_angle: Option<f32>,
    /// The motion has gravity.
    pub falls: bool,
}

/// A mover's hold on its parent. It is kept while they are out of the tree, so that they resume.
pub struct Driver {
    pub parent: Gd<Node2D>,
    space: ParentSpace,
    kind: Kind,
    anchor: Anchor,
    is_attached: bool,
}

impl Driver {
    /// Takes hold of `parent`, carrying on from the mover's `last` hold.
    pub fn attach(parent: Gd<Node2D>, presence: &Presence, last: Option<Self>) -> Self {
        let mut driver = match last {
            Some(last) if last.parent.instance_id_unchecked() == parent.instance_id() => last,
            last => Self {
                kind: Kind::of(&parent),
                parent,
                space: ParentSpace::default(),
                anchor: last.map(|last| last.anchor).unwrap_or_default(),
                is_attached: false,
            },
        };
        let space = ParentSpace::of(&driver.parent, presence);
        if !std::mem::replace(&mut driver.space, space).is_same(&driver.space) {
            driver.anchor.change_space();
        }
        if let Kind::Enemy(enemy) = &driver.kind {
            enemy.borrow_mut().movers += u32::from(!driver.is_attached);
        }
        driver.is_attached = true;
        driver
    }

    /// Hands an enemy or a boat back to itself.
    pub fn detach(&mut self) {
        if std::mem::take(&mut self.is_attached) {
            match &self.kind {
                Kind::Enemy(enemy) => enemy.borrow_mut().movers -= 1,
                Kind::Boat(boat, _) => boat.borrow_mut().steer_input = Vec2::ZERO,
                _ => {}
            }
        }
    }

    pub fn moves_body(&self) -> bool {
        !matches!(self.kind, Kind::Plain | Kind::Enemy(_))
    }

    /// Whether the parent is a body with a velocity of its own.
    pub fn has_velocity(&self) -> bool {
        matches!(self.kind, Kind::Character(_) | Kind::Rigid(_))
    }

    /// Notes how such a body is moving, so that only what changes from now on is adopted.
    pub fn observe(&mut self) -> Vec2 {
        match &mut self.kind {
            Kind::Character(character) => character.observe(),
            Kind::Rigid(rigid) => rigid.observe(),
            _ => Vec2::ZERO,
        }
    }

    /// Takes the velocity that a spawner gave such a body, unless the mover has a `velocity`.
    pub fn adopt_first_velocity(&mut self, velocity: &mut Vec2) {
        let given = self.observe();
        if *velocity == Vec2::ZERO && body::is_usable_velocity(given) {
            *velocity = given;
            if let Kind::Character(character) = &mut self.kind {
                character.adopted = given;
            }
        }
    }

    /// Reads the parent, and takes into `velocity` what a script has given a body. `None` once the
    /// parent is a dying enemy, which falls by itself.
    #[inline]
    pub fn start(&mut self, presence: &Presence, dt: f32, velocity: &mut Vec2) -> Option<Start> {
        let (local, space) = self.space.locate(&self.parent, presence)?;
        let global = space.transform_point2(local);
        if !global.is_finite() {
            return None;
        }
        let placed = self.anchor.placed().unwrap_or(local);
        // The engine moves a body in global space, which rounds its position.
        let is_rounding = |from: Vec2, to: Vec2| {
            let size = global.abs().max(local.abs()).max_element();
            from.abs_diff_eq(to, 2.0 * f32::EPSILON * size)
        };
        let (mut is_as_placed, mut up, mut lead) = (false, Vec2::ZERO, None);
        match &mut self.kind {
            Kind::Plain | Kind::Static => {}
            Kind::Enemy(enemy) if enemy.borrow().health.is_dying() => return None,
            Kind::Enemy(_) => {}
            Kind::Boat(boat, pilot) => lead = Some(pilot.lead(global, &boat.borrow().handling, dt)),
            Kind::Animatable(_, sent) => {
                is_as_placed = sent.is_some_and(|(before, place)| {
                    is_rounding(local, before) || is_rounding(global, place)
                });
            }
            Kind::Character(character) => {
                (is_as_placed, up) = (is_rounding(local, placed), character.up());
                if dt > 0.0 {
                    let moved = space.matrix2 * (local - character.left_at.unwrap_or(local));
                    character.adopt_velocity(velocity, moved, dt);
                }
            }
            Kind::Rigid(rigid) => {
                is_as_placed = is_rounding(local, placed);
                if dt > 0.0 {
                    rigid.adopt_velocity(velocity, dt);
                }
            }
        }
        let seen = if is_as_placed { placed } else { local };
        let position = self.anchor.locate(seen, space, dt);
        let (position, time_scale) = lead.unwrap_or((position, 1.0));
        Some(Start {
            position,
            time_scale,
            up,
            local,
            space,
        })
    }

    /// Moves and turns the parent. Takes from `velocity` what a wall has stopped. This can run
    /// scripts.
    #[inline]
    pub fn apply(&mut self, presence: &Presence, start: &Start, next: Move, velocity: &mut Vec2) {
        let Move { step, dt, .. } = next;
        if let Kind::Boat(boat, pilot) = &mut self.kind {
            let mut boat = boat.borrow_mut();
            boat.steer_input = pilot.steer(
                step.travel,
                step.velocity * start.time_scale,
                &boat.handling,
            );
            return;
        }
        // One that lands on its target in every tick ends each at rest, yet has a direction.
        let heading = if step.velocity == Vec2::ZERO && step.travel.length_squared() > 1e-4 {
            step.travel
        } else {
            step.velocity
        };
        let rotation = next
            .forward_angle
            .filter(|_| heading.length_squared() > 1e-4)
            .map(|forward| {
                body::rotation_facing(&self.parent, forward, self.anchor.local_direction(heading))
            });
        let parent = presence.of(&self.parent);
        let from = self.anchor.position();
        let to = self.anchor.advance(step);
        // A body does not sweep through the jump that an ancestor's flip or turn calls for.
        let travel_of_body = || {
            if from.abs_diff_eq(start.local, 1e-3 + 1e-6 * from.abs().max_element()) {
                return start.space.matrix2 * (to - start.local);
            }
            direct::set_position(parent, from.engine());
            start.space.matrix2 * (to - from)
        };
        match &mut self.kind {
            Kind::Rigid(rigid) if dt > 0.0 && !rigid.is_frozen() => {
                let turn = rotation.map(|to| shortest_turn(self.parent.get_rotation(), to) / dt);
                return rigid.launch(travel_of_body() / dt, turn, dt);
            }
            Kind::Character(character) if dt > 0.0 => {
                character.slide(travel_of_body(), dt, velocity, next.falls);
                character.left_at = direct::position(parent);
            }
            Kind::Animatable(body, sent) if body.is_sync_to_physics_enabled() => {
                *sent = Some((start.local, start.space.transform_point2(to)));
                // Each change is taken back until the physics step, so there can be only one.
                let pose = Transform2D::from_angle_scale_skew_origin(
                    rotation.unwrap_or_else(|| body.get_rotation()),
                    body.get_scale(),
                    body.get_skew(),
                    to.engine(),
                );
                return body.set_transform(pose);
            }
            kind => {
                match kind {
                    Kind::Enemy(enemy) => enemy.borrow_mut().driven_velocity = step.velocity,
                    Kind::Animatable(_, sent) => *sent = None,
                    _ => {}
                }
                if to != start.local {
                    direct::set_position(parent, to.engine());
                }
            }
        }
        if let Some(rotation) = rotation {
            direct::set_rotation(parent, rotation.into());
        }
    }
}

impl Kind {
    fn of(parent: &Gd<Node2D>) -> Self {
        if !parent.is_class("CollisionObject2D") {
            Self::Plain
        } else if let Some(enemy) = enemy::state_of(&parent.clone().upcast()) {
            Self::Enemy(enemy)
        } else if let Ok(boat) = parent.clone().try_cast() {
            Self::Boat(SteeredBoat::state_of(&boat), Pilot::default())
        } else if let Ok(body) = parent.clone().try_cast() {
            Self::Character(Character::new(body))
        } else if let Ok(body) = parent.clone().try_cast() {
            Self::Rigid(Rigid::new(body))
        } else if let Ok(body) = parent.clone().try_cast() {
            Self::Animatable(body, None)
        } else if parent.is_dynamic_class_of::<PhysicsBody2D>() {
            Self::Static
        } else {
            Self::Plain
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.detach();
    }
}
