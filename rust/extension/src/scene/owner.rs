//! What a collider is part of, which decides whose shots hit it.

use arcade_motion_core::collision::Owner;
use godot::classes::{Area2D, CollisionObject2D};
use godot::prelude::*;

use super::key;

/// Marks the addon's enemies, by `#[godot_dyn]`. All of them are areas.
pub trait EnemyClass {}

/// Marks the addon's formations, by `#[godot_dyn]`.
pub trait FormationClass {}

/// From the parent up.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

pub fn is_enemy(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<Area2D>() && node.clone().try_dynify::<dyn EnemyClass>().is_ok()
}

pub fn is_formation(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<Node2D>() && node.clone().try_dynify::<dyn FormationClass>().is_ok()
}

pub(super) fn owner_of(object: &Gd<CollisionObject2D>) -> Owner {
    let is_area = object.is_dynamic_class_of::<Area2D>();
    let mut owner = Owner {
        is_area,
        is_enemy: is_enemy(&object.clone().upcast()),
        ..key(object).into()
    };
    // An enemy is a target in its own right, whatever it stands on.
    let can_be_attached = is_area && !owner.is_enemy;
    for ancestor in ancestors(object.upcast_ref()) {
        if ancestor.is_dynamic_class_of::<CollisionObject2D>() {
            owner.is_enemy = owner.is_enemy || is_enemy(&ancestor);
            owner.host = owner.host.or(can_be_attached.then(|| key(&ancestor)));
        } else if is_formation(&ancestor) {
            owner.formation = Some(key(&ancestor));
        }
    }
    owner
}
