//! Noticing what a script does to the body between launches.

use std::sync::Arc;

use arcade_motion_core::math::Vector;

use super::dimension::Dimension;
use super::flight::Flight;
use super::physics::{check_access, tick_length};
use super::settings::StepChoice;
use super::shot_body::{BodyKind, ShotBody};
use super::state::PredictorState;
use crate::runtime::prelude::*;

/// A loop that keeps the speed may still change it at a bounce, in this many ticks running.
const UNSTEADY_TICKS: u8 = 1;

/// A body that has swept itself for this many ticks is taken to do so again after a wait.
const KNOWN_TICKS: u8 = 10;

/// How the body was moving at the start of the last tick.
#[derive(Clone, Copy, Default)]
pub struct BodyWatch<V> {
    body: Option<InstanceId>,
    position: V,
    velocity: V,
    /// For how many ticks it has not kept its speed, or not moved by it.
    unsteady_ticks: u8,
    /// For how many ticks its own `move_and_collide` has kept it steady. It stays at
    /// [`KNOWN_TICKS`] once it gets there.
    swept_ticks: u8,
}

impl<V: Vector> BodyWatch<V> {
    /// Whether a script is moving a character by `move_and_collide`, with no gravity or damp. One
    /// that has only just been given a velocity is taken to be.
    pub fn sweeps_itself<D: Dimension<Vector = V>>(&self, ball: &ShotBody<D>) -> bool {
        let (BodyKind::Character(body), None) = (&ball.kind, &ball.stands_for) else {
            return false;
        };
        let node = body.upcast_ref::<Node>();
        let watch = self.of(ball);
        watch.unsteady_ticks <= UNSTEADY_TICKS
            && (watch.swept_ticks == KNOWN_TICKS || D::velocity_of(ball) != Some(V::ZERO))
            && (node.is_physics_processing() || node.is_processing())
            && !D::has_slid(body)
    }

    /// Whether a rigid body has gained more speed than gravity or another ball explains.
    fn has_been_shot<D: Dimension<Vector = V>>(&self, ball: &ShotBody<D>) -> bool {
        let (velocity, before) = (
            D::velocity_of(ball).unwrap_or_default(),
            self.of(ball).velocity,
        );
        let gain = velocity.length() - before.length() - 2.0 * D::DEFAULTS.rest_speed;
        if !(gain > 0.0 && ball.rigid().is_some() && check_access(D::NAME).is_ok()) {
            return false;
        }
        let fall = || D::felt(ball.rid).map_or(0.0, |(field, _)| field.gravity.length());
        ball.space().is_ok_and(|space| {
            let step = tick_length();
            gain > 1.5 * fall() * step && !D::has_striker(ball, space, (velocity - before) * step)
        })
    }

    fn of<D: Dimension<Vector = V>>(&self, ball: &ShotBody<D>) -> Self {
        Some(*self)
            .filter(|watch| watch.body == Some(ball.id()))
            .unwrap_or_default()
    }
}

impl<D: Dimension> Shared<PredictorState<D>> {
    /// Looks at the body once in a physics tick. A rigid one that has been given an impulse is
    /// followed until it rests, as if it had been launched.
    pub fn watch_body(&self, node: &Gd<D::Node>) {
        let Some(ball) = self.own_body(node) else {
            return;
        };
        let (watch, is_flying) = (
            self.borrow().watch.of(&ball),
            self.borrow().has_flight(ball.id()),
        );
        let velocity = D::velocity_of(&ball).unwrap_or_default();
        let mut next = BodyWatch {
            body: Some(ball.id()),
            velocity,
            swept_ticks: watch.swept_ticks / KNOWN_TICKS * KNOWN_TICKS,
            ..BodyWatch::default()
        };
        if let Some(body) = ball.rigid().cloned() {
            if !is_flying && watch.has_been_shot(&ball) {
                self.borrow_mut().flights.push(Flight::follow(ball, body));
            }
        } else if velocity != Vector::ZERO {
            next.position = D::position_of(&ball.node());
            let (speed, before) = (velocity.length(), watch.velocity.length());
            let has_moved = (next.position - watch.position).length() > 0.5 * speed * tick_length();
            if before > 0.0 && !(has_moved && (speed - before).abs() < 1e-4 * speed) {
                next.unsteady_ticks = watch.unsteady_ticks.saturating_add(1);
            } else if !is_flying && watch.sweeps_itself(&ball) {
                next.swept_ticks = (watch.swept_ticks + 1).min(KNOWN_TICKS);
            }
        }
        self.borrow_mut().watch = next;
        let is_auto = self.borrow().settings.character.choice == StepChoice::Auto;
        if is_auto && next.swept_ticks == KNOWN_TICKS && watch.swept_ticks < KNOWN_TICKS {
            log_warning!(
                "{}: The body's own script moves it by `move_and_collide`. Set `character_step` to \
                 Bounce or Remainder, so that its line is right before it moves and past a hit.",
                D::CLASS
            );
        }
    }

    /// Whether the body has been shot, by a launch or by an impulse that no tick has seen yet.
    pub fn is_flying(&self, node: &Gd<D::Node>) -> bool {
        let state = self.borrow();
        let (is_followed, watch) = (state.is_flying(node), state.watch);
        drop(state);
        let is_shot = |ball: Arc<ShotBody<D>>| watch.has_been_shot(&ball);
        is_followed || (godot::init::is_main_thread() && self.own_body(node).is_some_and(is_shot))
    }

    /// The rigid or character body that is shot, if it is in the tree and the node is active.
    fn own_body(&self, node: &Gd<D::Node>) -> Option<Arc<ShotBody<D>>> {
        let is_watched = self.borrow().projectile.is_none() && self.schedule().is_active();
        let ball = is_watched.then(|| self.ball(node).ok()).flatten()?;
        (ball.stands_for.is_none() && ball.body.upcast_ref::<Node>().is_inside_tree())
            .then_some(ball)
    }
}
