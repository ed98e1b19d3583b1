//! One member's node: placing it, turning it, and hiding it while it waits to enter.

use std::f32::consts::TAU;

use arcade_motion_core::math::angle::{shortest_turn, turn_towards};
use glam::Vec2;
use godot::classes::node::ProcessMode;
use godot::classes::{AnimatableBody2D, CharacterBody2D, RigidBody2D};

use crate::nodes::body;
use crate::nodes::enemy::{self, Enemy};
use crate::runtime::prelude::*;

/// On a member that waits to enter: its `visible` and its `process_mode`. This and the next are
/// metadata so that a copy is put right too.
pub const BEFORE_WAITING: &str = "_before_waiting";
/// On a member that has been turned to face its way: the rotation that it has in its slot.
const REST_ROTATION: &str = "_rest_rotation";
/// Rad/s.
const TURN_SPEED: f32 = 2.0 * TAU;

#[derive(Clone)]
pub struct MemberNode {
    pub node: Gd<Node2D>,
    pub enemy: Option<Shared<Enemy>>,
    /// An AnimatableBody2D tells the physics engine only of changes to its own position.
    pub is_animatable: bool,
    pub look: Look,
}

/// What a formation has done to a member's node, besides placing it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Look {
    pub is_hidden: bool,
    pub is_turned: bool,
}

impl MemberNode {
    pub fn new(node: Gd<Node2D>) -> Self {
        Self {
            enemy: enemy::state_of(&node.clone().upcast()),
            is_animatable: node.is_dynamic_class_of::<AnimatableBody2D>(),
            look: Look {
                is_hidden: node.has_meta(BEFORE_WAITING),
                is_turned: node.has_meta(REST_ROTATION),
            },
            node,
        }
    }

    pub fn is_dying(&self) -> bool {
        self.enemy
            .as_ref()
            .is_some_and(|enemy| enemy.borrow().health.is_dying())
    }

    /// Notes its rotation, so that it is turned back in its slot.
    pub fn keep_rotation(&mut self) {
        save_rotation(&mut self.node);
        self.look.is_turned = true;
    }

    /// Tells an enemy whether it flies by itself.
    pub fn set_released(&self, is_released: bool) {
        if let Some(enemy) = &self.enemy {
            let mut enemy = enemy.borrow_mut();
            enemy.is_released = is_released;
            (enemy.presence.slack, enemy.is_in_waiting_formation) = (0.0, false);
        }
    }

    /// The node's global velocity, as far as it tells.
    pub fn velocity(&self) -> Vec2 {
        let of_mover = |mover: Gd<Node>| {
            let velocity = mover.get("real_velocity").try_to::<Vector2>().ok();
            velocity.filter(|_| mover.get("active").booleanize())
        };
        let velocity = match &self.enemy {
            Some(enemy) => enemy.borrow().velocity(&self.node).engine(),
            None => match_class! { self.node.clone(),
                body @ CharacterBody2D => body.get_velocity(),
                body @ RigidBody2D => body.get_linear_velocity(),
                _ => body::movers_of(&self.node).find_map(of_mover).unwrap_or_default(),
            },
        };
        Some(velocity.glam())
            .filter(|&velocity| body::is_usable_velocity(velocity))
            .unwrap_or_default()
    }
}

/// Hides and disables a member, or undoes that. This can run scripts.
pub fn set_hidden(node: &mut Gd<Node2D>, is_hidden: bool) {
    let saved = node
        .has_meta(BEFORE_WAITING)
        .then(|| node.get_meta(BEFORE_WAITING));
    let (is_visible, mode) = match (is_hidden, saved.and_then(|saved| saved.try_to().ok())) {
        (true, None) => {
            let before = Vector2i::new(node.is_visible().into(), node.get_process_mode().ord());
            node.set_meta(BEFORE_WAITING, &before.to_variant());
            (false, ProcessMode::DISABLED)
        }
        (false, Some(Vector2i { x, y })) => {
            node.remove_meta(BEFORE_WAITING);
            (
                x != 0,
                ProcessMode::try_from_ord(y).unwrap_or(ProcessMode::INHERIT),
            )
        }
        _ => return,
    };
    node.set_process_mode(mode);
    if node.is_instance_valid() {
        node.set_visible(is_visible);
    }
}

fn save_rotation(node: &mut Gd<Node2D>) {
    if !node.has_meta(REST_ROTATION) {
        let rotation = node.get_rotation();
        node.set_meta(REST_ROTATION, &rotation.to_variant());
    }
}

/// Turns a member for `dt` seconds, so that art that points at `forward_angle` faces `direction`,
/// or with none back to how it was. Returns whether it is still turned. This can run scripts.
pub fn turn(node: &mut Gd<Node2D>, forward_angle: f32, direction: Option<Vec2>, dt: f32) -> bool {
    let rotation = node.get_rotation();
    save_rotation(node);
    let goal = match direction {
        Some(direction) => body::rotation_facing(node, forward_angle, direction),
        None => node.get_meta(REST_ROTATION).try_to().unwrap_or(rotation),
    };
    let is_at_rest = direction.is_none() && shortest_turn(rotation, goal).abs() <= TURN_SPEED * dt;
    if is_at_rest {
        node.remove_meta(REST_ROTATION);
        node.set_rotation(goal);
    } else {
        node.set_rotation(turn_towards(rotation, goal, TURN_SPEED * dt));
    }
    !is_at_rest
}

/// Turns the member's movers on from their beginning, or off. Returns the first.
pub fn set_movers_active(node: &Node2D, is_active: bool) -> Option<Gd<Node>> {
    for mut mover in body::movers_of(node) {
        mover.set("active", &is_active.to_variant());
        if is_active {
            mover.call("restart", &[]);
        }
    }
    body::movers_of(node).next()
}
