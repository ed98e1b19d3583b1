//! A hidden body that is swept or predicted in place of another node.

use godot::classes::node::{InternalMode, PhysicsInterpolationMode, ProcessMode};
use godot::prelude::*;

use super::bodies::without_errors;
use super::dimension::Dimension;
use super::physics::Unusable;

/// Frees the body when it is dropped. That has no owner, so it is never saved.
pub struct StandIn(Gd<Node>);

impl StandIn {
    /// Adds `body` to `host`. It is disabled, and so in no physics space.
    pub fn attach<D: Dimension>(body: Gd<D::Body>, host: &Gd<Node>) -> Result<Self, Unusable> {
        D::hide(&body);
        let mut node = body.upcast::<Node>();
        node.set_process_mode(ProcessMode::DISABLED);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        // A node that is readying its children refuses another. The next call will try again.
        without_errors(|| {
            let mut host = host.clone();
            host.add_child_ex(&node).internal(InternalMode::BACK).done();
        });
        if node.get_parent().is_none() {
            node.free();
            return Err(Unusable::OutsideWorld);
        }
        Ok(Self(node))
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.queue_free();
        }
    }
}
