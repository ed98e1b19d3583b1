//! An enemy's dying, despawning and coming back to life.

use glam::{Mat2, Vec2};
use godot::classes::Area2D;
use godot::init::is_main_thread;

use super::state::{Enemy, show_flash};
use crate::nodes::body;
use crate::runtime::prelude::*;

/// On a dead enemy: the collision layer, the mask and the starting hit points that it had. It is
/// metadata so that a copy can be revived too.
const WHEN_ALIVE: &str = "_when_alive";
/// On an enemy that despawning has hidden.
const HIDDEN: &str = "_hidden_by_despawning";

pub fn die(this: &Shared<Enemy>, node: &mut Gd<Area2D>) {
    let mut enemy = this.borrow_mut();
    let driven_velocity = enemy.is_driven().then_some(enemy.driven_velocity);
    let starting_hp = enemy.starting_hp();
    if !enemy.health.die() {
        return;
    }
    let leaves_formation = enemy.has_formation_parent && node.is_inside_tree();
    enemy.falling_at = leaves_formation.then(|| node.get_global_position().glam());
    let (basis, own) = (body::parent_basis(node), enemy.flight.dying_velocity());
    let (to_parent, own) = match leaves_formation {
        true => (Mat2::IDENTITY, basis * own),
        false => (basis.inverse_or_zero(), own),
    };
    let velocity = driven_velocity.map_or(own, |global| to_parent * global);
    enemy
        .flight
        .fall(velocity, to_parent.y_axis.normalize_or_zero());
    drop(enemy);
    stop_colliding(node, starting_hp);
    node.emit_signal("died", &[]);
}

fn stop_colliding(node: &mut Gd<Area2D>, starting_hp: u32) {
    if !node.has_meta(WHEN_ALIVE) {
        let values = [
            node.get_collision_layer(),
            node.get_collision_mask(),
            starting_hp,
        ];
        let values = PackedInt64Array::from(values.map(i64::from));
        node.set_meta(WHEN_ALIVE, &values.to_variant());
    }
    // Unlike `monitoring`, these may change during a physics callback.
    node.set_collision_layer(0);
    node.set_collision_mask(0);
}

/// Gives its movers the velocities that they started with, which `restart` leaves alone.
fn reset_movers(this: &Shared<Enemy>, node: &Gd<Area2D>) {
    let velocities = this.borrow().mover_velocities.clone();
    for (mut mover, velocity) in body::movers_of(node).zip(velocities) {
        mover.set("velocity", &velocity.engine().to_variant());
    }
}

/// Frees the enemy, or hides it to be revived later.
#[cold]
pub fn despawn(this: &Shared<Enemy>, node: &mut Gd<Area2D>) {
    let mut enemy = this.borrow_mut();
    if std::mem::replace(&mut enemy.is_despawned, true) {
        return;
    }
    let (starting_hp, frees) = (enemy.starting_hp(), enemy.free_on_death);
    enemy.health.die();
    enemy.flight.fall(Vec2::ZERO, Vec2::ZERO);
    let flash = enemy.flash.take();
    drop(enemy);
    if let Some(flash) = flash {
        flash.end();
    }
    stop_colliding(node, starting_hp);
    reset_movers(this, node);
    if frees {
        node.queue_free();
    } else if node.is_visible() {
        node.set_meta(HIDDEN, &true.to_variant());
        node.hide();
    }
    if node.is_instance_valid() {
        node.emit_signal("despawned", &[]);
    }
}

/// Undoes its death, if it has died, and gives it `hp`, or else those that it started with.
fn bring_back(this: &Shared<Enemy>, node: &mut Gd<Area2D>, hp: Option<u32>) {
    let saved = node.has_meta(WHEN_ALIVE).then(|| node.get_meta(WHEN_ALIVE));
    let saved = saved.and_then(|saved| saved.try_to::<PackedInt64Array>().ok());
    let mut enemy = this.borrow_mut();
    if let Some(&[layer, mask, starting_hp]) = saved.as_ref().map(PackedInt64Array::as_slice) {
        enemy.starting_hp = Some(starting_hp as u32);
        node.remove_meta(WHEN_ALIVE);
        // A script may have given it new ones.
        if node.get_collision_layer() == 0 {
            node.set_collision_layer(layer as u32);
        }
        if node.get_collision_mask() == 0 {
            node.set_collision_mask(mask as u32);
        }
    }
    let hp = hp.unwrap_or_else(|| enemy.starting_hp().max(1));
    enemy.health.revive(hp);
    enemy.flight.recover();
    enemy.presence.forget();
    (enemy.falling_at, enemy.is_despawned) = (None, false);
    drop(enemy);
    show_flash(this, node);
    if node.has_meta(HIDDEN) {
        node.remove_meta(HIDDEN);
        node.show();
    }
}

/// Brings it back if it is dead, or a copy of one that is, and has just been given hit points.
pub fn heed_hp(this: &Shared<Enemy>, node: &mut Gd<Area2D>) {
    let health = this.borrow().health;
    if health.hp == 0 {
        return;
    }
    if !is_main_thread() {
        if health.is_dying() {
            node.call_deferred("set_hp", vslice![health.hp]);
        }
    } else if health.is_dying() || node.has_meta(WHEN_ALIVE) {
        bring_back(this, node, Some(health.hp));
    }
}

/// Brings it back, and starts its flight or its movers afresh.
pub fn revive(this: &Shared<Enemy>, node: &mut Gd<Area2D>) {
    if node.is_queued_for_deletion() {
        return log_error!(
            "{}.revive: it is already being freed. Turn off free_on_death to reuse an enemy.",
            node.get_class()
        );
    }
    if !is_main_thread() && this.schedule().is_in_tree() {
        return drop(node.call_deferred("revive", &[]));
    }
    let position = node.get_position().glam();
    let enemy = this.borrow();
    // A living orbiter that has not been put elsewhere keeps its centre.
    let is_on_course = !enemy.is_driven() && enemy.progress.is_at(position);
    let offset = enemy.flight.orbit_offset() * f32::from(is_on_course);
    // One that has despawned was reset then, and may since have been given a new velocity.
    let is_reset = enemy.is_despawned;
    drop(enemy);
    if !is_reset {
        reset_movers(this, node);
    }
    bring_back(this, node, None);
    this.borrow_mut().restart();
    if !node.is_instance_valid() {
        return;
    }
    body::movers_of(node).for_each(|mut mover| drop(mover.call("restart", &[])));
    // Once the script has placed it.
    node.call_deferred("_settle", &[]);
    if offset != Vec2::ZERO {
        node.set_position((position - offset).engine());
    }
}
