//! The areas and bodies that hurt an enemy by touching it.

use godot::classes::object::ConnectFlags;
use godot::classes::{Area2D, CollisionObject2D};

use super::{Enemy, HIT_POINTS, take_damage};
use crate::nodes::body;
use crate::runtime::prelude::*;

pub struct Projectiles {
    pub group: StringName,
    pub damage_property: StringName,
    has_reported_damage: bool,
}

impl Default for Projectiles {
    fn default() -> Self {
        Self {
            group: "projectiles".into(),
            damage_property: "damage".into(),
            has_reported_damage: false,
        }
    }
}

/// Has projectiles hurt the enemy `node` from now on.
pub fn watch(this: &Shared<Enemy>, node: &mut Gd<Area2D>) {
    let (state, enemy) = (this.clone(), node.clone());
    let on_entered = Callable::from_fn("arcade_motion_touched", move |arguments| {
        // Either may have been freed since. A TileMapLayer is a body to this signal.
        if let (Ok(other), true) = (arguments[0].try_to(), enemy.is_instance_valid()) {
            on_touched(&state, &mut enemy.clone(), other);
        }
    });
    for signal in ["area_entered", "body_entered"] {
        // Deferred, so that handlers of `damaged` and `died` may add and remove colliders.
        node.connect_flags(signal, &on_entered, ConnectFlags::DEFERRED);
    }
}

fn on_touched(this: &Shared<Enemy>, node: &mut Gd<Area2D>, mut other: Gd<CollisionObject2D>) {
    let enemy = this.borrow();
    let is_projectile = if enemy.projectiles.group.is_empty() {
        // Walls and the player are bodies.
        other.is_dynamic_class_of::<Area2D>() && super::state_of(&other.clone().upcast()).is_none()
    } else {
        other.is_in_group(&enemy.projectiles.group)
    };
    // One that is queued for deletion has been spent on another enemy in this tick.
    if !is_projectile || !enemy.can_be_shot() || other.is_queued_for_deletion() {
        return;
    }
    let name = enemy.projectiles.damage_property.clone();
    drop(enemy);
    other.queue_free();
    let given = body::property_or_meta(other.upcast_ref(), &name);
    let amount = given.map_or(1, |given| damage_from(this, &name, &given));
    if node.is_instance_valid() {
        take_damage(this, node, amount);
    }
}

fn damage_from(this: &Shared<Enemy>, name: &StringName, given: &Variant) -> u32 {
    let number = given.try_to_relaxed::<f64>().ok();
    if let Some(number) = number.filter(|number| (0.0..=*HIT_POINTS.end() as f64).contains(number))
    {
        return number.ceil() as u32;
    }
    if !std::mem::replace(&mut this.borrow_mut().projectiles.has_reported_damage, true) {
        log_error!(
            "A projectile's {name} can't be {given}: it must be a number from 0 to {}. It costs an \
             EnemyWave or an EnemyOrbital 1 hit point instead.",
            HIT_POINTS.end()
        );
    }
    1
}
