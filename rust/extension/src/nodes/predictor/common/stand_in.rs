//! Making a hidden body like a projectile, an area or a character.

use godot::prelude::*;

use super::overlaps::bodies_near;
use super::own::collision_object::DisableMode;
use super::own::{
    self, BaseNode, CharacterBody, CollisionObject, PhysicsBody, Pose, RigidBody, Shape,
};
use super::server::set_body_state;
use crate::nodes::predictor::bodies::without_errors;
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::physics::check_access;

type Shapes = Vec<(Gd<Shape>, Pose)>;

/// The enabled shapes of a body or an area.
pub fn shapes_of(object: &Gd<CollisionObject>) -> Shapes {
    let mut shapes = Vec::new();
    for &owner in object.clone().get_shape_owners().as_slice() {
        let owner = owner as u32;
        if !object.is_shape_owner_disabled(owner) {
            let indices = 0..object.shape_owner_get_shape_count(owner);
            let own = indices.filter_map(|index| object.shape_owner_get_shape(owner, index));
            shapes.extend(own.map(|shape| (shape, object.shape_owner_get_transform(owner))));
        }
    }
    shapes
}

pub fn set_shapes(body: &Gd<PhysicsBody>, shapes: Shapes) {
    let mut object = body.clone().upcast::<CollisionObject>();
    if shapes_of(&object) != shapes {
        for &owner in object.get_shape_owners().as_slice() {
            object.remove_shape_owner(owner as u32);
        }
        for (shape, pose) in shapes {
            let owner = object.create_shape_owner(body);
            object.shape_owner_set_transform(owner, pose);
            object.shape_owner_add_shape(owner, &shape);
        }
    }
}

/// The bodies that `body` passes through.
pub fn exceptions_of(body: &Gd<PhysicsBody>) -> Vec<Gd<PhysicsBody>> {
    // The engine keeps an exception whose body has been freed, and gives null for it.
    let all = without_errors(|| body.clone().get_collision_exceptions()).upcast_any_array();
    let bodies = (0..all.len()).filter_map(|index| all.at(index).try_to().ok());
    bodies.collect()
}

pub fn set_exceptions(body: &Gd<PhysicsBody>, wanted: &[Gd<PhysicsBody>]) {
    let (mut body, present) = (body.clone(), exceptions_of(body));
    for other in present.iter().filter(|other| !wanted.contains(other)) {
        body.remove_collision_exception_with(other);
    }
    for other in wanted.iter().filter(|other| !present.contains(other)) {
        body.add_collision_exception_with(other);
    }
}

pub fn hide(body: &Gd<PhysicsBody>) {
    let mut body = body.clone();
    body.set_disable_mode(DisableMode::REMOVE);
    body.set_as_top_level(true);
    body.set_visible(false);
}

/// Moves a stand-in, whose node doesn't pass on every move.
fn set_pose(body: &Gd<PhysicsBody>, pose: Pose) {
    let mut body = body.clone();
    body.set_transform(pose);
    body.force_update_transform();
    set_body_state(
        body.get_rid(),
        own::physics_server::BodyState::TRANSFORM,
        pose,
    );
}

fn copy_layers(body: &Gd<PhysicsBody>, original: &Gd<CollisionObject>) {
    let mut body = body.clone();
    body.set_collision_layer(original.get_collision_layer());
    body.set_collision_mask(original.get_collision_mask());
}

/// A body with the shapes and built-in properties of `root`, which is freed.
pub fn bare_copy(root: Gd<CollisionObject>) -> Gd<PhysicsBody> {
    let shapes = shapes_of(&root);
    root.get_children().iter_shared().for_each(Gd::free);
    let mut body = match root.clone().try_cast::<PhysicsBody>() {
        Ok(body) => {
            let flags = godot::classes::node::DuplicateFlags::from_ord(0);
            body.duplicate_node_ex().flags(flags).done()
        }
        Err(_) => CharacterBody::new_alloc().upcast(),
    };
    copy_layers(&body, &root);
    set_shapes(&body, shapes);
    // The scale is all that is kept of its transform. A rigid body can have none.
    body.set_transform(Pose::IDENTITY);
    let mut scale = root.get_scale();
    if let Ok(mut rigid) = body.clone().try_cast::<RigidBody>() {
        rigid.set_freeze_enabled(false);
        scale = own::VectorN::ONE;
    }
    body.set_meta(SCALE, &scale.to_variant());
    root.free();
    body
}

/// The metadata in which a stand-in keeps its projectile's scale.
const SCALE: &str = "projectile_scale";

/// The metadata that marks the stand-in of an area that was spawned as a projectile.
const IS_THROWN: &str = "is_thrown";

/// Lets a spawned projectile, or its own stand-in, pass through what `aimed` does.
pub fn copy_throwers(body: &Gd<PhysicsBody>, aimed: &Gd<PhysicsBody>, is_stand_in: bool) {
    let mut body = body.clone();
    for thrower in exceptions_of(aimed) {
        body.add_collision_exception_with(&thrower);
    }
    if is_stand_in {
        body.set_meta(IS_THROWN, &true.to_variant());
    }
}

pub fn move_to_muzzle(body: &Gd<PhysicsBody>, predictor: &Gd<BaseNode>, space: Rid) {
    let scale = body.get_meta(SCALE).to();
    let pose = own::rigid_part(predictor.get_global_transform());
    set_pose(body, pose.scaled_local(scale));
    pass_through_throwers(body, predictor, space);
}

pub fn imitate_area(body: &Gd<PhysicsBody>, area: &Gd<CollisionObject>, space: Rid) {
    copy_layers(body, area);
    set_shapes(body, shapes_of(area));
    set_pose(body, area.get_global_transform());
    if !body.has_meta(IS_THROWN) {
        pass_through_throwers(body, &area.clone().upcast(), space);
    }
}

/// The throwers are the bodies that `node` is mounted on. A static one may be the very ground, so
/// it counts only while `body` is inside it.
fn pass_through_throwers(body: &Gd<PhysicsBody>, node: &Gd<BaseNode>, space: Rid) {
    let ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
    let throwers: Vec<Gd<PhysicsBody>> = ancestors
        .filter_map(|node| node.try_cast().ok())
        .filter(|mount| own::Dim::can_move(mount) || is_inside(body, mount, space))
        .collect();
    set_exceptions(body, &throwers);
}

fn is_inside(body: &Gd<PhysicsBody>, other: &Gd<PhysicsBody>, space: Rid) -> bool {
    if check_access(own::NAME).is_err() {
        return exceptions_of(body).contains(other);
    }
    let place = (body.get_transform(), space);
    bodies_near(body, place, other.get_collision_layer(), 0.0).contains(other)
}

/// Readies a new projectile, so that its `_ready` finds it in place once it is added to `parent`.
pub fn prepare_projectile(
    projectile: &Gd<CollisionObject>,
    stand_in: &Gd<PhysicsBody>,
    parent: &Gd<Node>,
) {
    let parent = parent.clone().try_cast::<BaseNode>().ok();
    let frame = parent.map_or(Pose::IDENTITY, |parent| parent.get_global_transform());
    let mut projectile = projectile.clone();
    if own::is_flat(frame) {
        projectile.set_as_top_level(true);
    }
    let pose = match projectile.is_set_as_top_level() {
        true => stand_in.get_transform(),
        false => frame.affine_inverse() * stand_in.get_transform(),
    };
    projectile.set_transform(pose);
    if let Ok(mut rigid) = projectile.try_cast::<RigidBody>() {
        rigid.set_freeze_enabled(false);
    }
}
