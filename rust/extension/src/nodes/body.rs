//! Moving and turning nodes in the engine.

use arcade_motion_core::motion::Anchor;
use glam::{Affine2, Mat2, Vec2};
use godot::classes::{CanvasItem, CharacterBody2D, KinematicCollision2D};

use crate::runtime::limits::Bounded;
use crate::runtime::prelude::*;

/// Moves `body` by `displacement` in `delta` seconds, sliding along what it meets. Takes from `velocity`
/// the part that points into those surfaces, and returns the collisions.
pub fn slide(
    body: &mut Gd<CharacterBody2D>,
    displacement: Vec2,
    delta: f32,
    velocity: &mut Vec2,
) -> Vec<Gd<KinematicCollision2D>> {
    let collisions = move_and_slide(body, displacement, delta);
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

/// As [`slide`], for a caller that sees to the velocity.
pub fn move_and_slide(
    body: &mut Gd<CharacterBody2D>,
    displacement: Vec2,
    delta: f32,
) -> Vec<Gd<KinematicCollision2D>> {
    if !body.is_instance_valid() {
        return Vec::new();
    }
    body.set_velocity((displacement / delta).engine());
    if !body.move_and_slide() {
        return Vec::new();
    }
    (0..body.get_slide_collision_count())
        .filter_map(|index| body.get_slide_collision(index))
        .collect()
}

/// The script variable `name` of a user's node, or else its metadata. This can run a script.
pub fn property_or_meta(node: &Node, name: &StringName) -> Option<Variant> {
    let property = Some(node.get(name)).filter(|value| !value.is_nil());
    property.or_else(|| node.has_meta(name).then(|| node.get_meta(name)))
}

/// The Mover2D children of `node`, for the classes that the mover's own module imports.
pub fn movers_of(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    let children: Vec<_> = node.get_children().iter_shared().collect();
    children
        .into_iter()
        .filter(|child| child.is_class("Mover2D"))
}

/// `position`, or where `anchor` put the body if the two differ by no more than the rounding that
/// comes from the engine's moving it in global space.
#[inline]
pub fn unrounded(position: Vec2, space: Affine2, anchor: &Anchor) -> Vec2 {
    let size = space
        .transform_point2(position)
        .abs()
        .max(position.abs())
        .max_element();
    let is_as_placed = |placed: &Vec2| position.abs_diff_eq(*placed, 2.0 * f32::EPSILON * size);
    anchor.placed().filter(is_as_placed).unwrap_or(position)
}

/// The global travel that takes a body at `position` to `to`. It first jumps to `from`, where its
/// anchor has it, so it does not sweep through an ancestor's flip or turn. This can run scripts.
#[inline]
pub fn displacement<T>(body: &Gd<T>, position: Vec2, [from, to]: [Vec2; 2], space: Affine2) -> Vec2
where
    T: Inherits<Node2D> + Inherits<CanvasItem>,
{
    if from.abs_diff_eq(position, 1e-3 + 1e-6 * from.abs().max_element()) {
        return space.matrix2 * (to - position);
    }
    // A body tells the server of a move only if its global transform has been read since the last.
    direct::global_transform(body);
    direct::set_position(body, from.engine());
    space.matrix2 * (to - from)
}

/// Whether a velocity that a script gave a body is within the limits of a mover's own.
pub fn is_usable_velocity(velocity: Vec2) -> bool {
    velocity.engine().lies_in(&limits::SIGNED)
}

/// The space that a node's `position` is in, for as long as the node stays in the tree.
#[derive(Default)]
pub struct ParentSpace(Option<Gd<CanvasItem>>);

impl ParentSpace {
    pub fn of(node: &Node) -> Self {
        Self(node.get_parent().and_then(|parent| parent.try_cast().ok()))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let id = |space: &Self| space.0.as_ref().map(Gd::instance_id_unchecked);
        self.0.is_some() && id(self) == id(other)
    }

    /// The position of `node` in that space, and the way from there to global space.
    #[inline]
    pub fn locate<T>(&self, node: &Gd<T>) -> Option<(Vec2, Affine2)>
    where
        T: Inherits<Node2D> + Inherits<CanvasItem>,
    {
        let (position, is_top_level) = direct::placing(node)?;
        let parent = self.0.as_ref().filter(|_| !is_top_level);
        let space = parent.and_then(direct::global_transform);
        Some((position, space.unwrap_or_default()))
    }
}

/// The way from the space that `node`'s position is in to global space.
pub fn parent_transform(node: &Node2D) -> Affine2 {
    let is_carried = node.is_inside_tree() && !node.is_set_as_top_level();
    let parent = node.get_parent().filter(|_| is_carried);
    let parent = parent.and_then(|parent| parent.try_cast::<CanvasItem>().ok());
    parent
        .as_ref()
        .and_then(direct::global_transform)
        .unwrap_or_default()
}

/// The turn and scale of [`parent_transform`].
pub fn parent_basis(node: &Node2D) -> Mat2 {
    parent_transform(node).matrix2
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
