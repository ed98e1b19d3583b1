//! Direct calls to nodes.

use glam::{Affine2, Vec2};
use godot::classes::{Area2D, CanvasItem, CollisionObject2D, PhysicsBody2D, TileMapLayer};

use super::handle::{Checked, Handle, Id};
use super::method::prelude::*;
use crate::runtime::convert::{ToEngine, ToGlam};

methods! {
    /// For a node in the tree.
    pub fn Node::can_process() -> bool = 36873697;
    pub fn Node::is_inside_tree() -> bool = 36873697;
    fn CanvasItem::is_set_as_top_level() -> bool = 36873697;
    fn CanvasItem::get_global_transform() -> Transform2D = 3814499831;
    fn Node2D::get_global_position() -> Vector2 = 3341600327;
    fn Node2D::get_position() -> Vector2 = 3341600327;
    pub fn Node2D::get_rotation() -> f64 = 1740695150;
    fn Node2D::get_scale() -> Vector2 = 3341600327;
    /// This can run a script.
    pub fn Node2D::set_position(position: Vector2) -> () = 743155724;
    /// This can run a script.
    pub fn Node2D::set_rotation(radians: f64) -> () = 373806689;
    pub fn CollisionObject2D::get_collision_layer() -> i64 = 3905245786;
    pub fn CollisionObject2D::shape_find_owner(index: i64) -> i64 = 923996154;
    pub fn CollisionObject2D::is_shape_owner_disabled(owner: i64) -> bool = 1116898809;
    pub fn CollisionObject2D::is_shape_owner_one_way_collision_enabled(owner: i64) -> bool = 1116898809;
    pub fn PhysicsBody2D::get_collision_exceptions() -> AnyArray = 2915620761;
    fn Area2D::is_monitorable() -> bool = 36873697;
    pub fn TileMapLayer::has_body_rid(body: Rid) -> bool = 4155700596;
}

#[inline]
pub fn position<T: Inherits<Node2D>>(node: impl Handle<T>) -> Option<Vec2> {
    get_position(node).map(ToGlam::glam)
}

/// Its position, and whether it is top level.
#[inline]
pub fn placing<T>(node: impl Handle<T>) -> Option<(Vec2, bool)>
where
    T: Inherits<Node2D> + Inherits<CanvasItem>,
{
    let node = &Checked(node.live()?);
    position(node).zip(is_set_as_top_level(node))
}

#[inline]
pub fn scale<T: Inherits<Node2D>>(node: &Gd<T>) -> Option<Vec2> {
    get_scale(node).map(ToGlam::glam)
}

/// `None` also for a node that is not in the tree.
#[inline]
pub fn global_position(node: &Gd<Node2D>) -> Option<Vec2> {
    let node = &Checked(node.live()?);
    if !is_inside_tree(node)? {
        return None;
    }
    get_global_position(node).map(ToGlam::glam)
}

#[inline]
pub fn global_transform<T: Inherits<CanvasItem>>(item: impl Handle<T>) -> Option<Affine2> {
    get_global_transform(item).map(ToGlam::glam)
}

/// The physics layers on which an area can be detected.
#[inline]
pub fn monitorable_layers(area: &Gd<Area2D>) -> Option<i64> {
    let area = &Checked(area.live()?);
    Some(get_collision_layer(area)? * i64::from(is_monitorable(area)?))
}

/// Sets its position unless it is there already. This can run a script.
#[inline]
pub fn move_to(node: &Id<Node2D>, place: Vec2) {
    if let Some(node) = &node.live().map(Checked)
        && position(node) != Some(place)
    {
        set_position(node, place.engine());
    }
}
