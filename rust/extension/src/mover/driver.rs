//! Applying a step to a mover's parent, in the way that suits its class.

use arcade_motion_core::angle::shortest_turn;
use arcade_motion_core::boat::Pilot;
use arcade_motion_core::motion::{Anchor, Step};
use glam::{Affine2, Vec2};
use godot::classes::PhysicsBody2D;

use super::animatable::Animatable;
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
    Animatable(Animatable),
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
    pub local: Vec2,
    space: Affine2,
}

/// What the mover asks of its parent in one step.
pub struct Move<'a> {
    pub step: &'a Step,
    /// `None` if the parent is only being placed.
    pub frame: Option<&'a Frame>,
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
    is_steering: bool,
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
                is_steering: false,
            },
        };
        let space = ParentSpace::of(&driver.parent, presence);
        if !std::mem::replace(&mut driver.space, space).is_same(&driver.space) {
            driver.anchor.change_space();
        }
        driver.detach();
        match &mut driver.kind {
            Kind::Enemy(enemy) => enemy.borrow_mut().movers += 1,
            Kind::Animatable(animatable) => animatable.take_over_sync(),
            _ => {}
        }
        driver.is_attached = true;
        driver
    }

    /// Hands the parent back to itself.
    pub fn detach(&mut self) {
        if std::mem::take(&mut self.is_attached) {
            match &mut self.kind {
                Kind::Animatable(animatable) => animatable.hand_back_sync(),
                Kind::Enemy(enemy) => enemy.borrow_mut().movers -= 1,
                Kind::Boat(boat, _) => boat.borrow_mut().steer_input = Vec2::ZERO,
                _ => {}
            }
        }
    }

    /// Notes that the parent already stands at `offset` from its base, as a copy does.
    pub fn inherit_offset(&mut self, offset: Vec2) {
        self.anchor.inherit_offset(offset);
    }

    /// The parent's position. The engine has the last word on a body's.
    #[inline]
    pub fn position(&self, presence: &Presence) -> Vec2 {
        let position = match self.moves_body() {
            true => direct::position(presence.of(&self.parent)),
            false => self.anchor.placed(),
        };
        position.unwrap_or_default()
    }

    pub fn moves_body(&self) -> bool {
        !matches!(self.kind, Kind::Plain | Kind::Enemy(_))
    }

    /// Whether the parent is a body with a velocity of its own.
    pub fn has_velocity(&self) -> bool {
        matches!(self.kind, Kind::Character(_) | Kind::Rigid(_))
    }

    /// Keeps a body or a boat still while the mover is not active. This can run scripts.
    pub fn hold(&mut self, presence: &Presence, frame: &Frame, velocity: &mut Vec2) {
        match &mut self.kind {
            Kind::Character(character) => {
                character.observe();
            }
            Kind::Rigid(rigid) if !rigid.is_frozen() => {
                rigid.adopt_velocity(velocity, frame);
                rigid.launch(Vec2::ZERO, None, frame);
            }
            // The node is still a tick behind its collider.
            Kind::Animatable(animatable) if animatable.shown != Some(self.anchor.position()) => {
                if let Some(start) = self.start(presence, None, velocity)
                    && let Kind::Animatable(animatable) = &mut self.kind
                {
                    let place = self.anchor.position();
                    animatable.glide(place, place, None, start.space, frame.delta as f32);
                }
            }
            Kind::Boat(boat, _) if std::mem::take(&mut self.is_steering) => {
                boat.borrow_mut().steer_input = Vec2::ZERO;
            }
            _ => {}
        }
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
    pub fn start(
        &mut self,
        presence: &Presence,
        frame: Option<&Frame>,
        velocity: &mut Vec2,
    ) -> Option<Start> {
        let dt = frame.map_or(0.0, |frame| frame.delta as f32);
        let (local, space) = self.space.locate(&self.parent, presence)?;
        let global = space.transform_point2(local);
        if !global.is_finite() {
            return None;
        }
        let placed = self.anchor.placed().unwrap_or(local);
        // The engine moves a body in global space, which rounds its position.
        let unless_within = |slack: f32| {
            let size = global.abs().max(local.abs()).max_element();
            let is_as_placed = local.abs_diff_eq(placed, slack + 2.0 * f32::EPSILON * size);
            if is_as_placed { placed } else { local }
        };
        let (mut seen, mut up, mut lead) = (local, Vec2::ZERO, None);
        match &mut self.kind {
            Kind::Enemy(enemy) if enemy.borrow().health.is_dying() => return None,
            Kind::Plain | Kind::Static | Kind::Enemy(_) => {}
            Kind::Boat(boat, pilot) => lead = Some(pilot.lead(global, &boat.borrow().handling, dt)),
            Kind::Animatable(animatable) if self.anchor.placed().is_some() => {
                seen = placed + (local - animatable.shown.unwrap_or(placed));
            }
            Kind::Animatable(_) => {}
            Kind::Character(character) => {
                (seen, up) = (unless_within(0.0), character.up());
                if dt > 0.0 {
                    character.adopt_velocity(velocity, local, space.matrix2, dt);
                }
            }
            Kind::Rigid(rigid) => {
                seen =
                    unless_within(frame.map_or(0.0, |frame| rigid.adopt_velocity(velocity, frame)));
            }
        }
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
        let (step, dt) = (
            next.step,
            next.frame.map_or(0.0, |frame| frame.delta as f32),
        );
        if let Kind::Boat(boat, pilot) = &mut self.kind {
            self.is_steering = true;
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
            // A body tells the server of a move only if its global transform has been read since
            // the last one.
            direct::global_transform(parent);
            direct::set_position(parent, from.engine());
            start.space.matrix2 * (to - from)
        };
        match (&mut self.kind, next.frame) {
            (Kind::Rigid(rigid), Some(frame)) if !rigid.is_frozen() => {
                let mirror = start.space.matrix2.determinant().signum();
                let turn =
                    rotation.map(|to| shortest_turn(self.parent.get_rotation(), to) * mirror);
                return rigid.launch(travel_of_body() / dt, turn.map(|turn| turn / dt), frame);
            }
            (Kind::Character(character), Some(_)) => {
                character.slide(travel_of_body(), dt, velocity, next.falls);
            }
            (Kind::Animatable(animatable), _) => {
                return animatable.glide(from, to, rotation, start.space, dt);
            }
            (kind, _) => {
                if let Kind::Enemy(enemy) = kind {
                    enemy.borrow_mut().driven_velocity = step.velocity;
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
            Self::Animatable(Animatable::new(body))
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
