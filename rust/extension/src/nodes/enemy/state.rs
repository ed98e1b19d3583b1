//! What both enemies do: fly, take hits, flash and die.

use arcade_motion_core::enemy::EnemyFlight;
use arcade_motion_core::health::Health;
use glam::{Mat2, Vec2};
use godot::classes::Area2D;
use godot::classes::object::ConnectFlags;

use super::flash::Flash;
use crate::nodes::body;
use crate::runtime::prelude::*;
use crate::runtime::progress::Progress;

pub struct Enemy {
    /// In the space of the enemy's parent.
    pub flight: EnemyFlight,
    pub health: Health,
    pub projectile_group: StringName,
    /// How many Mover2D children have taken over.
    pub movers: u32,
    /// The global velocity that a mover or formation last gave it.
    pub driven_velocity: Vec2,
    pub progress: Progress,
    /// Its global position, once it has fallen out of a formation, which no longer carries it.
    falling_at: Option<Vec2>,
    in_formation: bool,
    was_driven: bool,
    has_flown: bool,
    watches_areas: bool,
    flash: Option<Flash>,
}

impl Enemy {
    pub fn new(flight: EnemyFlight) -> Self {
        Self {
            flight,
            health: Health::default(),
            projectile_group: "projectiles".into(),
            movers: 0,
            driven_velocity: Vec2::ZERO,
            progress: Progress::default(),
            falling_at: None,
            in_formation: false,
            was_driven: false,
            has_flown: false,
            watches_areas: false,
            flash: None,
        }
    }

    fn is_driven(&self) -> bool {
        (self.in_formation || self.movers > 0) && !self.health.is_dying()
    }

    /// Whether it has a flash or a death to see through.
    #[inline]
    fn is_hurting(&self) -> bool {
        self.flash.is_some() || self.health.has_timers()
    }

    /// Global.
    pub fn velocity(&self, node: &Node2D) -> Vec2 {
        if self.is_driven() {
            self.driven_velocity
        } else if self.falling_at.is_some() {
            self.flight.velocity()
        } else {
            body::parent_basis(node) * self.flight.velocity()
        }
    }

    /// Where it flies to by itself, if nothing else is driving.
    #[inline(always)]
    fn fly(&mut self, node: &Gd<Area2D>, dt: f64) -> Option<Vec2> {
        if self.is_driven() || self.falling_at.is_some() {
            self.was_driven = true;
            return None;
        }
        if std::mem::take(&mut self.was_driven) {
            self.flight.resume();
        }
        let position = direct::position(node)?;
        let is_first = !std::mem::replace(&mut self.has_flown, true);
        if let Some(seconds) = self.progress.take_inherited(position).filter(|_| is_first) {
            self.flight.step(position, seconds);
        }
        let position = self.flight.step(position, dt);
        self.progress.advance(position, dt);
        Some(position)
    }
}

/// Hurts the enemy `node`, whose state is `this`. Handlers run, so have nothing borrowed.
pub fn take_damage(this: &Shared<Enemy>, node: &mut Gd<Area2D>, amount: u32) {
    let mut enemy = this.borrow_mut();
    if !enemy.health.damage(amount) {
        return;
    }
    drop(enemy);
    node.emit_signal("damaged", vslice![amount]);
    if node.is_instance_valid() {
        show_flash(this, node);
        if this.borrow().health.is_doomed() {
            die(this, node);
        }
    }
}

/// Starts, keeps up or ends the flash, as the enemy's health says.
fn show_flash(this: &Shared<Enemy>, node: &Gd<Area2D>) {
    let flash = this.borrow_mut().flash.take();
    if this.borrow().health.is_flashing() {
        let mut flash = flash.unwrap_or_else(|| Flash::of(node.clone().upcast()));
        flash.show();
        this.borrow_mut().flash = Some(flash);
    } else if let Some(flash) = flash {
        flash.end();
    }
}

pub fn die(this: &Shared<Enemy>, node: &mut Gd<Area2D>) {
    let mut enemy = this.borrow_mut();
    let driven_velocity = enemy.is_driven().then_some(enemy.driven_velocity);
    if !enemy.health.die() {
        return;
    }
    let leaves_formation = enemy.in_formation && node.is_inside_tree();
    enemy.falling_at = leaves_formation.then(|| node.get_global_position().glam());
    let to_parent = match leaves_formation {
        true => Mat2::IDENTITY,
        false => body::parent_basis(node).inverse_or_zero(),
    };
    let velocity =
        driven_velocity.map_or(enemy.flight.dying_velocity(), |global| to_parent * global);
    enemy
        .flight
        .fall(velocity, to_parent.y_axis.normalize_or_zero());
    drop(enemy);
    // Unlike `monitoring`, these may change during a physics callback.
    node.set_collision_layer(0);
    node.set_collision_mask(0);
    node.emit_signal("died", &[]);
}

fn on_area_entered(this: &Shared<Enemy>, node: &mut Gd<Area2D>, mut area: Gd<Area2D>) {
    let enemy = this.borrow();
    let is_projectile = if enemy.projectile_group.is_empty() {
        super::state_of(&area.clone().upcast()).is_none()
    } else {
        area.is_in_group(&enemy.projectile_group)
    };
    // One that is queued for deletion has been spent on another enemy in this tick.
    if is_projectile && !enemy.health.is_dying() && !area.is_queued_for_deletion() {
        drop(enemy);
        area.queue_free();
        take_damage(this, node, 1);
    }
}

impl Ticked for Enemy {
    type Node = Area2D;
    const PHASE: Phase = Phase::Enemies;

    fn entered(this: &Shared<Self>, node: &mut Gd<Area2D>) {
        let mut enemy = this.borrow_mut();
        enemy.in_formation = node
            .get_parent()
            .is_some_and(|parent| parent.is_class("Formation2D"))
            && !node.is_set_as_top_level();
        if !std::mem::replace(&mut enemy.watches_areas, true) {
            let (state, enemy) = (this.clone(), node.clone());
            let on_entered = Callable::from_fn("arcade_motion_area_entered", move |arguments| {
                // Either may have been freed since.
                if let (Ok(area), true) = (arguments[0].try_to(), enemy.is_instance_valid()) {
                    on_area_entered(&state, &mut enemy.clone(), area);
                }
            });
            // Deferred, so that handlers of `damaged` and `died` may add and remove colliders.
            node.connect_flags("area_entered", &on_entered, ConnectFlags::DEFERRED);
        }
    }

    fn settled(this: &Shared<Self>, node: &mut Gd<Area2D>) {
        // Its script has had its say by now.
        let in_formation = this.borrow().in_formation && !node.is_set_as_top_level();
        this.borrow_mut().in_formation = in_formation;
        if !this.schedule().is_active() {
            return;
        }
        let place = this.borrow_mut().fly(&*node, 0.0);
        if let Some(place) = place {
            direct::set_position(&*node, place.engine());
            if node.is_instance_valid() {
                node.reset_physics_interpolation();
            }
        }
    }

    fn exiting(this: &Shared<Self>) {
        let flash = this.borrow_mut().flash.take();
        if let Some(flash) = flash {
            flash.end();
        }
    }

    fn ticks_while_inactive(this: &Shared<Self>) -> bool {
        this.borrow().is_hurting()
    }

    #[inline(always)]
    fn tick(this: &Shared<Self>, node: &mut Gd<Area2D>, frame: &Frame) {
        let mut enemy = this.borrow_mut();
        let place = if this.schedule().is_active() {
            enemy.fly(node, frame.delta)
        } else {
            None
        };
        let is_hurting = enemy.is_hurting();
        drop(enemy);
        if let Some(place) = place {
            direct::set_position(&*node, place.engine());
        }
        if is_hurting && this.schedule().is_in_tree() {
            run_timers(this, node, frame.delta);
        }
    }
}

/// Sees to the flash, and to dying.
#[cold]
fn run_timers(this: &Shared<Enemy>, node: &mut Gd<Area2D>, delta: f64) {
    let mut enemy = this.borrow_mut();
    enemy.health.advance(delta);
    let health = enemy.health;
    let falling_at = enemy.falling_at.filter(|_| this.schedule().is_active());
    let falling_at = falling_at.map(|from| enemy.flight.step(from, delta));
    enemy.falling_at = falling_at.or(enemy.falling_at);
    drop(enemy);
    if let Some(place) = falling_at {
        node.set_global_position(place.engine());
    }
    show_flash(this, node);
    if health.is_gone() {
        node.queue_free();
    } else if health.is_doomed() {
        die(this, node);
    }
}
