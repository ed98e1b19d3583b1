//! Moving an `AnimatableBody2D`.
//!
//! With `sync_to_physics` the engine takes back each change to the node until the next physics step,
//! so a mover could neither see nor keep a move that a script makes. While it drives the body it
//! does the same work in the engine's place: the physics server gets each pose a tick before the node.

use glam::{Affine2, Vec2};
use godot::classes::physics_server_2d::BodyState;
use godot::classes::{AnimatableBody2D, PhysicsServer2D};

use crate::runtime::prelude::*;

/// Marks a body whose `sync_to_physics` a mover has turned off, so that a copy is synced too.
const WAS_SYNCED: &str = "_was_synced_to_physics";

pub struct AnimatableDriver {
    body: Gd<AnimatableBody2D>,
    /// The position that the node was last given.
    pub shown: Option<Vec2>,
    /// The rotation that the server has and the node has not.
    due_rotation: Option<f32>,
}

impl AnimatableDriver {
    pub fn new(body: Gd<AnimatableBody2D>) -> Self {
        Self {
            body,
            shown: None,
            due_rotation: None,
        }
    }

    pub fn take_over_sync(&mut self) {
        if self.body.is_sync_to_physics_enabled() {
            self.body.set_sync_to_physics(false);
            self.body.set_meta(WAS_SYNCED, &true.to_variant());
        }
    }

    pub fn hand_back_sync(&mut self) {
        if self.body.is_instance_valid() && self.body.has_meta(WAS_SYNCED) {
            self.body.remove_meta(WAS_SYNCED);
            self.body.set_sync_to_physics(true);
            if self.body.is_inside_tree() {
                // The engine learns where the node is from the body's next move.
                self.send(self.body.get_global_transform());
            }
        }
    }

    /// Moves the body `from` one position in `space` `to` another. This can run scripts.
    pub fn glide(&mut self, from: Vec2, to: Vec2, rotation: Option<f32>, space: Affine2, dt: f32) {
        let is_late = dt > 0.0 && self.body.has_meta(WAS_SYNCED);
        let due = std::mem::replace(&mut self.due_rotation, rotation.filter(|_| is_late));
        let (position, turn) = if is_late { (from, due) } else { (to, rotation) };
        let body = &mut self.body;
        let pose = Transform2D::from_angle_scale_skew_origin(
            rotation.or(turn).unwrap_or_else(|| body.get_rotation()),
            body.get_scale(),
            body.get_skew(),
            to.engine(),
        );
        self.shown = Some(position);
        direct::set_position(&*body, position.engine());
        turn.and_then(|turn| direct::set_rotation(&*body, turn.into()));
        if is_late && direct::is_inside_tree(&*body) == Some(true) {
            // Now, or the node would send the server its own pose later in the tick.
            body.force_update_transform();
            self.send(space.engine() * pose);
        }
    }

    fn send(&self, global: Transform2D) {
        let body = self.body.get_rid();
        PhysicsServer2D::singleton().body_set_state(
            body,
            BodyState::TRANSFORM,
            &global.to_variant(),
        );
    }
}
