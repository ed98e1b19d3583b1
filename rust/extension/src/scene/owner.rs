//! What a collider or a gun is part of, which decides whose shots hit what.

use arcade_motion_core::collision::Owner;
use arcade_motion_core::swarm::Shooter;
use godot::classes::{Area2D, CharacterBody2D, CollisionObject2D, RigidBody2D};
use godot::prelude::*;

use super::key;
use crate::nodes::enemy::{EnemyOrbital, EnemyWave};
use crate::nodes::formation::Formation2D;

/// From the parent up.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

/// Whether it is one of our enemies, or a formation.
pub fn is_hostile(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<EnemyWave>()
        || node.is_dynamic_class_of::<EnemyOrbital>()
        || node.is_dynamic_class_of::<Formation2D>()
}

pub(super) fn owner_of(object: &Gd<CollisionObject2D>) -> Owner {
    let is_area = object.is_dynamic_class_of::<Area2D>();
    let mut owner = Owner {
        id: key(object),
        is_area,
        is_enemy: is_hostile(&object.clone().upcast()),
        host: None,
    };
    // An enemy is a target in its own right, whatever it stands on.
    let can_be_attached = is_area && !owner.is_enemy;
    for ancestor in ancestors(object.upcast_ref()) {
        owner.is_enemy = owner.is_enemy || is_hostile(&ancestor);
        if can_be_attached
            && owner.host.is_none()
            && ancestor.is_dynamic_class_of::<CollisionObject2D>()
        {
            owner.host = Some(key(&ancestor));
        }
    }
    owner
}

/// What a gun at this node is mounted on.
pub fn shooter_of(gun: &Node) -> Shooter {
    let mut shooter = Shooter::default();
    for ancestor in ancestors(gun) {
        let is_hostile = is_hostile(&ancestor);
        shooter.spares_enemies |= is_hostile;
        if ancestor.is_dynamic_class_of::<CollisionObject2D>() {
            // Further up, an area or a static body is more likely a room with the target in it.
            let is_character = is_hostile
                || ancestor.is_dynamic_class_of::<CharacterBody2D>()
                || ancestor.is_dynamic_class_of::<RigidBody2D>();
            if is_character || shooter.carriers.is_empty() {
                shooter.hosts.push(key(&ancestor));
            }
            shooter.carriers.push(key(&ancestor));
        }
    }
    shooter
}
