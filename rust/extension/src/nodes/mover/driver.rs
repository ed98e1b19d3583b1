//! Applying a step to a mover's parent, in the way that suits its class.

use arcade_motion_core::boat::Pilot;
use arcade_motion_core::math::angle::shortest_turn;
use arcade_motion_core::motion::{Anchor, Step};
use glam::{Affine2, Vec2};
use godot::classes::PhysicsBody2D;

use super::animatable::AnimatableDriver;
use super::character::CharacterDriver;
use super::rigid::{PendingMove, RigidDriver};
use crate::nodes::boat::{BoatState, SteeredBoat};
use crate::nodes::body::{self, ParentSpace};
use crate::nodes::enemy::{self, Enemy};
use crate::nodes::formation::{self, FormationState};
use crate::runtime::prelude::*;

pub const NEEDS_PARENT: &str =
    "A Mover2D moves its parent, which must be a Node2D. Make it a child of the node to move.";

enum ParentKind {
    Plain,
    /// A static body, which is placed like a plain node.
    Static,
    Animatable(AnimatableDriver),
    Enemy(Shared<Enemy>),
    Formation(Shared<FormationState>),
    Character(CharacterDriver),
    Rigid(RigidDriver),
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
    /// It is a frozen rigid body.
    pub is_frozen: bool,
    /// What the mover's velocity was, if a script has just given the body another.
    pub velocity_before_script: Option<Vec2>,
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
    kind: ParentKind,
    pub(super) anchor: Anchor,
    is_attached: bool,
    is_steering: bool,
}

impl Driver {
    /// Takes hold of `parent`, carrying on from the mover's `last` hold.
    pub fn attach(parent: Gd<Node2D>, last: Option<Self>) -> Self {
        let mut driver = match last {
            Some(last) if last.parent.instance_id_unchecked() == parent.instance_id() => last,
            last => Self {
                kind: ParentKind::of(&parent),
                parent,
                space: ParentSpace::default(),
                anchor: last.map(|last| last.anchor).unwrap_or_default(),
                is_attached: false,
                is_steering: false,
            },
        };
        let space = ParentSpace::of(&driver.parent);
        if !std::mem::replace(&mut driver.space, space).is_same(&driver.space) {
            driver.anchor.change_space();
        }
        driver.detach();
        match &mut driver.kind {
            ParentKind::Enemy(enemy) => enemy.borrow_mut().movers += 1,
            ParentKind::Animatable(animatable) => animatable.take_over_sync(),
            _ => {}
        }
        driver.is_attached = true;
        driver
    }

    /// Hands the parent back to itself.
    pub fn detach(&mut self) {
        if std::mem::take(&mut self.is_attached) {
            match &mut self.kind {
                ParentKind::Animatable(animatable) => animatable.hand_back_sync(),
                ParentKind::Enemy(enemy) => enemy.borrow_mut().movers -= 1,
                ParentKind::Boat(boat, _) => boat.borrow_mut().controls.direction = Vec2::ZERO,
                _ => {}
            }
        }
    }

    /// Notes that the parent already stands at `offset` from its base, as a copy does.
    pub fn inherit_offset(&mut self, offset: Vec2) {
        self.anchor.inherit_offset(offset);
    }

    /// How the parent's space is mirrored.
    #[inline]
    pub fn flip(&self) -> glam::BVec2 {
        self.anchor.flip()
    }

    /// Tells a formation which way it is flown.
    #[inline]
    pub fn tell_heading(&self, heading: Vec2) {
        if let ParentKind::Formation(formation) = &self.kind {
            formation.borrow_mut().heading = heading;
        }
    }

    /// How a body is really moving, if something is in its way.
    #[inline]
    pub fn blocked_velocity(&self) -> Option<Vec2> {
        match &self.kind {
            ParentKind::Character(character) => character.blocked_velocity,
            ParentKind::Rigid(rigid) => rigid.touching_velocity,
            _ => None,
        }
    }

    pub fn moves_body(&self) -> bool {
        !matches!(
            self.kind,
            ParentKind::Plain | ParentKind::Enemy(_) | ParentKind::Formation(_)
        )
    }

    /// Whether the parent is a body with a velocity of its own.
    pub fn has_velocity(&self) -> bool {
        matches!(self.kind, ParentKind::Character(_) | ParentKind::Rigid(_))
    }

    /// Keeps a body or a boat still while the mover is not active. This can run scripts.
    pub fn hold(&mut self, frame: &Frame, velocity: &mut Vec2) {
        match &mut self.kind {
            ParentKind::Character(character) => {
                character.observe();
            }
            ParentKind::Rigid(rigid) if !rigid.is_frozen() => {
                rigid.adopt_velocity(velocity, frame);
                rigid.sent = None;
                rigid.launch(Vec2::ZERO, None, frame);
            }
            // The node is still a tick behind its collider.
            ParentKind::Animatable(animatable)
                if animatable.shown != Some(self.anchor.position()) =>
            {
                if let Some(start) = self.start(None, velocity)
                    && let ParentKind::Animatable(animatable) = &mut self.kind
                {
                    let place = self.anchor.position();
                    animatable.glide(place, place, None, start.space, frame.delta as f32);
                }
            }
            ParentKind::Boat(boat, _) if std::mem::take(&mut self.is_steering) => {
                boat.borrow_mut().controls.direction = Vec2::ZERO;
            }
            _ => {}
        }
    }

    /// Notes how such a body is moving, so that only what changes from now on is adopted.
    pub fn observe(&mut self) -> Vec2 {
        match &mut self.kind {
            ParentKind::Character(character) => character.observe(),
            ParentKind::Rigid(rigid) => rigid.observe(),
            _ => Vec2::ZERO,
        }
    }

    /// Takes the velocity that a spawner gave such a body, unless the mover has a `velocity`.
    pub fn adopt_first_velocity(&mut self, velocity: &mut Vec2) {
        let given = self.observe();
        if *velocity == Vec2::ZERO && body::is_usable_velocity(given) {
            *velocity = given;
            if let ParentKind::Character(character) = &mut self.kind {
                character.adopted = given;
            }
        }
    }

    /// Reads the parent, and takes into `velocity` what a script has given a body. `None` once the
    /// parent is a dying enemy, which falls by itself, and while it waits for the screen.
    #[inline]
    pub fn start(&mut self, frame: Option<&Frame>, velocity: &mut Vec2) -> Option<Start> {
        let dt = frame.map_or(0.0, |frame| frame.delta as f32);
        let (local, space) = self.space.locate(&self.parent)?;
        let global = space.transform_point2(local);
        if !global.is_finite() {
            return None;
        }
        let placed = self.anchor.placed().unwrap_or(local);
        let (mut lost, mut time_scale, mut is_frozen) = (Vec2::ZERO, 1.0, false);
        let (before, mut is_given) = (*velocity, false);
        let (mut seen, mut up, mut lead) = (local, Vec2::ZERO, None);
        match &mut self.kind {
            ParentKind::Enemy(enemy) if enemy.borrow().health.is_dying() => return None,
            ParentKind::Enemy(enemy) if dt > 0.0 && enemy.borrow().presence.is_waiting() => {
                return None;
            }
            ParentKind::Formation(formation) if dt > 0.0 && formation.borrow().is_waiting() => {
                return None;
            }
            ParentKind::Plain
            | ParentKind::Static
            | ParentKind::Enemy(_)
            | ParentKind::Formation(_) => {}
            ParentKind::Boat(..) if frame.is_none() => return None,
            ParentKind::Boat(boat, pilot) => {
                let boat = boat.borrow();
                lead = Some(pilot.lead(global, &boat.handling, boat.flow, dt))
            }
            ParentKind::Animatable(animatable) if self.anchor.placed().is_some() => {
                seen = placed + (local - animatable.shown.unwrap_or(placed));
            }
            ParentKind::Animatable(_) => {}
            ParentKind::Character(character) => {
                (seen, up) = (body::unrounded(local, space, &self.anchor), character.up());
                if dt > 0.0 {
                    is_given = character.adopt_velocity(velocity, local, space.matrix2, dt);
                }
            }
            ParentKind::Rigid(rigid) => {
                let slack = frame.map_or(0.0, |frame| rigid.adopt_velocity(velocity, frame));
                (is_given, is_frozen) = (rigid.touching_velocity.is_none(), rigid.is_static());
                time_scale = f32::from(!(is_frozen && rigid.has_flown));
                if frame.is_none() {
                    lost = rigid.lost_move(global);
                } else if self.anchor.placed().is_some() {
                    let moved = rigid.deflection(global, space);
                    let moved = moved.unwrap_or_else(|| space.matrix2 * (local - placed));
                    let rounding = 4.0 * f32::EPSILON * global.abs().max_element();
                    let is_real = moved.length() > slack + rounding;
                    seen = placed + self.anchor.local_direction(moved) * f32::from(is_real);
                }
            }
        }
        let position = self.anchor.locate(seen, space, dt) + lost;
        self.anchor.shift(lost);
        let (position, time_scale) = lead.unwrap_or((position, time_scale));
        Some(Start {
            position,
            time_scale,
            up,
            is_frozen,
            velocity_before_script: (is_given && *velocity != before).then_some(before),
            local,
            space,
        })
    }

    /// The rotation at which the parent faces its way, if it is to.
    #[inline]
    fn rotation(&self, next: &Move) -> Option<f32> {
        let forward = next.forward_angle?;
        let direction = match &self.kind {
            ParentKind::Character(character) => character.direction(next.step),
            _ => next.step.direction(),
        };
        Some(body::rotation_facing(
            &self.parent,
            forward,
            self.anchor.local_direction(direction?),
        ))
    }

    /// Where to put a parent that is moved by position. `velocity` is the mover's. It runs no script.
    #[inline]
    pub fn place(&mut self, start: &Start, next: &Move, velocity: Vec2) -> Placement {
        match &self.kind {
            ParentKind::Enemy(enemy) => enemy.borrow_mut().driven_velocity = next.step.velocity,
            _ => self.tell_heading(if velocity == Vec2::ZERO {
                next.step.velocity
            } else {
                velocity
            }),
        }
        let position = self.anchor.advance(next.step);
        Placement {
            node: direct::Id::of(&self.parent),
            position,
            has_moved: position != start.local,
            rotation: self.rotation(next),
        }
    }

    /// Moves and turns a parent that is a body. Takes from `velocity` what a wall has stopped. This
    /// can run scripts.
    pub fn move_body(&mut self, start: &Start, next: &Move, velocity: &mut Vec2) {
        let (step, dt) = (
            next.step,
            next.frame.map_or(0.0, |frame| frame.delta as f32),
        );
        let rotation = self.rotation(next);
        let (parent, anchor) = (&self.parent, &mut self.anchor);
        let mut advance = || [anchor.position(), anchor.advance(step)];
        let displacement = |way| body::displacement(parent, start.local, way, start.space);
        match (&mut self.kind, next.frame) {
            (ParentKind::Boat(boat, pilot), _) => {
                self.is_steering = true;
                let mut boat = boat.borrow_mut();
                boat.controls.direction = pilot.steer(
                    step.displacement,
                    step.velocity * start.time_scale - boat.flow,
                    &boat.handling,
                );
            }
            (ParentKind::Rigid(rigid), Some(frame)) if !rigid.is_frozen() => {
                let mirror = start.space.matrix2.determinant().signum();
                let turn = rotation.map(|to| shortest_turn(parent.get_rotation(), to) * mirror);
                let way = advance();
                let displacement = displacement(way);
                rigid.has_offset = step.offset != Vec2::ZERO;
                rigid.sent = Some(PendingMove {
                    from: way[0],
                    space: start.space,
                    displacement,
                });
                rigid.launch(displacement / dt, turn.map(|turn| turn / dt), frame);
            }
            (ParentKind::Character(character), Some(_)) => {
                character.slide(displacement(advance()), dt, velocity, next.falls);
                rotation.and_then(|rotation| direct::set_rotation(parent, rotation.into()));
            }
            (ParentKind::Animatable(animatable), _) => {
                let [from, to] = advance();
                animatable.glide(from, to, rotation, start.space, dt);
            }
            _ => self.place(start, next, *velocity).apply(),
        }
    }
}

/// A position and a rotation for a node.
pub struct Placement {
    node: direct::Id<Node2D>,
    pub position: Vec2,
    has_moved: bool,
    rotation: Option<f32>,
}

impl Placement {
    /// This can run scripts.
    #[inline]
    pub fn apply(&self) {
        if self.has_moved {
            direct::set_position(&self.node, self.position.engine());
        }
        if let Some(rotation) = self.rotation {
            direct::set_rotation(&self.node, rotation.into());
        }
    }
}

impl ParentKind {
    fn of(parent: &Gd<Node2D>) -> Self {
        if !parent.is_class("CollisionObject2D") {
            formation::state_of(&parent.clone().upcast()).map_or(Self::Plain, Self::Formation)
        } else if let Some(enemy) = enemy::state_of(&parent.clone().upcast()) {
            Self::Enemy(enemy)
        } else if let Ok(boat) = parent.clone().try_cast() {
            Self::Boat(SteeredBoat::state_of(&boat), Pilot::default())
        } else if let Ok(body) = parent.clone().try_cast() {
            Self::Character(CharacterDriver::new(body))
        } else if let Ok(body) = parent.clone().try_cast() {
            Self::Rigid(RigidDriver::new(body))
        } else if let Ok(body) = parent.clone().try_cast() {
            Self::Animatable(AnimatableDriver::new(body))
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
