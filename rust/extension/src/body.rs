//! Moving and turning nodes in the engine.

use glam::{Affine2, Mat2, Vec2};
use godot::classes::{CanvasItem, CharacterBody2D, KinematicCollision2D};

use crate::support::prelude::*;

/// Moves `body` by `travel` in `delta` seconds, sliding along what it meets. Takes from `velocity`
/// the part that points into those surfaces, and returns the collisions.
pub fn slide(
    body: &mut Gd<CharacterBody2D>,
    travel: Vec2,
    delta: f32,
    velocity: &mut Vec2,
) -> Vec<Gd<KinematicCollision2D>> {
    body.set_velocity((travel / delta).engine());
    body.move_and_slide();
    let collisions: Vec<_> = (0..body.get_slide_collision_count())
        .filter_map(|index| body.get_slide_collision(index))
        .collect();
    for collision in &collisions {
        let normal = collision.get_normal().glam();
        // A surface that is moving away only slows the body to its own pace.
        let retreat = collision
            .get_collider_velocity()
            .glam()
            .dot(normal)
            .min(0.0);
        *velocity -= normal * (velocity.dot(normal) - retreat).min(0.0);
    }
    collisions
}

/// The space that a node's `position` is in. It holds while the node stays in the tree.
#[derive(Clone, Default)]
pub struct ParentSpace(Option<Gd<CanvasItem>>);

impl ParentSpace {
    pub fn of(node: &Node2D) -> Self {
        let parent = node.get_parent().filter(|_| node.is_inside_tree());
        Self(parent.and_then(|parent| parent.try_cast().ok()))
    }

    /// The position of `node` in that space, and the way from there to global space.
    #[inline]
    pub fn locate<T>(&self, node: &Gd<T>) -> Option<(Vec2, Affine2)>
    where
        T: Inherits<Node2D> + Inherits<CanvasItem>,
    {
        let (position, is_top_level) = direct::placing(node)?;
        Some((position, self.transform(is_top_level)))
    }

    #[inline]
    pub fn transform(&self, is_top_level: bool) -> Affine2 {
        let parent = self.0.as_ref().filter(|_| !is_top_level);
        parent
            .and_then(direct::global_transform)
            .unwrap_or_default()
    }
}

/// The turn and scale from the space that `node`'s position is in to global space.
pub fn parent_basis(node: &Node2D) -> Mat2 {
    ParentSpace::of(node)
        .transform(node.is_set_as_top_level())
        .matrix2
}

/// The rotation at which `node`'s art, drawn pointing at `forward_angle`, points along `heading`
/// (in its parent's space), even if the node is mirrored.
pub fn rotation_facing<T: Inherits<Node2D>>(
    node: &Gd<T>,
    forward_angle: f32,
    heading: Vec2,
) -> f32 {
    let art = Vec2::from_angle(forward_angle) * direct::scale(node).unwrap_or_default().signum();
    heading.to_angle() - art.to_angle()
}
