//! What both enemies do: fly, take hits, flash and die.

use arcade_motion_core::enemy::EnemyFlight;
use arcade_motion_core::health::Health;
use glam::Vec2;
use godot::classes::Area2D;

use super::flash::Flash;
use super::life::{despawn, die};
use super::presence::Presence;
use super::projectiles::{self, Projectiles};
use crate::nodes::body;
use crate::runtime::prelude::*;
use crate::runtime::progress::Progress;

pub struct Enemy {
    /// In the space of the enemy's parent.
    pub flight: EnemyFlight,
    pub health: Health,
    pub free_on_death: bool,
    pub projectiles: Projectiles,
    pub presence: Presence,
    /// How many Mover2D children have taken over.
    pub movers: u32,
    /// The global velocity that a mover or formation last gave it.
    pub driven_velocity: Vec2,
    /// Its formation has let it fly by itself.
    pub is_released: bool,
    /// Its formation is waiting for the screen.
    pub is_in_waiting_formation: bool,
    pub progress: Progress,
    /// The velocities that its movers started with.
    pub(super) mover_velocities: Vec<Vec2>,
    /// Its global position, once it has fallen out of a formation, which no longer carries it.
    pub(super) falling_at: Option<Vec2>,
    pub(super) has_formation_parent: bool,
    pub(super) starting_hp: Option<u32>,
    pub(super) is_despawned: bool,
    pub(super) flash: Option<Flash>,
    was_driven: bool,
    has_flown: bool,
    watches_projectiles: bool,
}

impl Enemy {
    pub fn new(flight: EnemyFlight) -> Self {
        Self {
            flight,
            health: Health::default(),
            free_on_death: true,
            projectiles: Projectiles::default(),
            presence: Presence::default(),
            movers: 0,
            driven_velocity: Vec2::ZERO,
            is_released: false,
            is_in_waiting_formation: false,
            progress: Progress::default(),
            mover_velocities: Vec::new(),
            falling_at: None,
            has_formation_parent: false,
            starting_hp: None,
            is_despawned: false,
            flash: None,
            was_driven: false,
            has_flown: false,
            watches_projectiles: false,
        }
    }

    #[inline]
    pub(super) fn is_driven(&self) -> bool {
        (self.has_formation_parent && !self.is_released || self.movers > 0)
            && !self.health.is_dying()
    }

    /// Whether its guns should be silent.
    pub fn holds_fire(&self) -> bool {
        self.health.is_dying() || self.presence.is_waiting()
    }

    /// Whether shots hurt it. They would otherwise clear a level ahead of the camera.
    pub fn can_be_shot(&self) -> bool {
        !self.holds_fire() && !self.is_in_waiting_formation
    }

    /// The hit points that it had when this was first asked.
    pub(super) fn starting_hp(&mut self) -> u32 {
        *self.starting_hp.get_or_insert(self.health.hp)
    }

    /// Whether it has a flash or a death to see through.
    #[inline]
    fn is_hurting(&self) -> bool {
        (self.flash.is_some() || self.health.has_timers()) && !self.is_despawned
    }

    /// Global.
    pub fn velocity(&self, node: &Node2D) -> Vec2 {
        if self.is_driven() {
            self.driven_velocity
        } else if self.falling_at.is_some() {
            self.flight.velocity()
        } else if self.presence.is_waiting() && !self.health.is_dying() {
            Vec2::ZERO
        } else {
            body::parent_basis(node) * self.flight.velocity()
        }
    }

    /// Starts its flight from the beginning, wherever it next is.
    pub(super) fn restart(&mut self) {
        self.flight.restart();
        (self.progress, self.was_driven) = (Progress::default(), false);
    }

    /// Where it flies to by itself, if nothing else is driving.
    #[inline(always)]
    fn fly(&mut self, node: &Gd<Area2D>, dt: f64) -> Option<Vec2> {
        if self.is_driven() || self.falling_at.is_some() || self.is_despawned {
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
        let is_waiting = self.presence.is_waiting() && !self.health.is_dying();
        let dt = if is_waiting { 0.0 } else { dt };
        let position = self.flight.step(position, dt);
        self.progress.advance(position, dt);
        Some(position)
    }

    /// Returns whether it has left the screen for good. One that is dying finishes its fall.
    #[inline(never)]
    fn look(&mut self, node: &Gd<Area2D>) -> bool {
        let swing = if self.is_driven() {
            [Vec2::ZERO; 2]
        } else {
            self.flight.swing()
        };
        self.health.hp > 0 && self.presence.look(&node.clone().upcast(), swing)
    }
}

/// Hurts the enemy `node`, whose state is `this`. Handlers run, so have nothing borrowed.
pub fn take_damage(this: &Shared<Enemy>, node: &mut Gd<Area2D>, amount: u32) {
    let mut enemy = this.borrow_mut();
    enemy.starting_hp();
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

/// As [`take_damage`], if it can be shot.
pub fn take_shot(this: &Shared<Enemy>, node: &mut Gd<Area2D>, amount: u32) {
    if this.borrow().can_be_shot() {
        take_damage(this, node, amount);
    }
}

/// Starts, keeps up or ends the flash, as the enemy's health says.
pub(super) fn show_flash(this: &Shared<Enemy>, node: &Gd<Area2D>) {
    let flash = this.borrow_mut().flash.take();
    if this.borrow().health.is_flashing() {
        let mut flash = flash.unwrap_or_else(|| Flash::of(node.clone().upcast()));
        flash.show();
        this.borrow_mut().flash = Some(flash);
    } else if let Some(flash) = flash {
        flash.end();
    }
}

impl Ticked for Enemy {
    type Node = Area2D;
    const PHASE: Phase = Phase::Enemies;

    fn entered(this: &Shared<Self>, node: &mut Gd<Area2D>) {
        let mut enemy = this.borrow_mut();
        enemy.has_formation_parent = node
            .get_parent()
            .is_some_and(|parent| parent.is_class("Formation2D"))
            && !node.is_set_as_top_level();
        if !std::mem::replace(&mut enemy.watches_projectiles, true) {
            projectiles::watch(this, node);
        }
    }

    fn settled(this: &Shared<Self>, node: &mut Gd<Area2D>) {
        // Its script has had its say by now.
        let mut enemy = this.borrow_mut();
        enemy.has_formation_parent = enemy.has_formation_parent && !node.is_set_as_top_level();
        enemy.starting_hp();
        if enemy.movers > 0 && enemy.mover_velocities.is_empty() {
            let velocities = body::movers_of(node).map(|mover| mover.get("velocity").try_to());
            enemy.mover_velocities = velocities.flatten().map(Vector2::glam).collect();
        }
        drop(enemy);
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
        let is_active = this.schedule().is_active();
        if is_active && enemy.presence.is_watching() && enemy.look(node) {
            drop(enemy);
            return despawn(this, node);
        }
        let place = if is_active {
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
        despawn(this, node);
    } else if health.is_doomed() {
        die(this, node);
    }
}
