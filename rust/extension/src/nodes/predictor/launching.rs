//! Launching and stopping bodies, and keeping up their flights.

use std::sync::Arc;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{DoubtReason, Trajectory};
use godot::classes::Engine;

use super::dimension::Dimension;
use super::flight::{Flight, FlightEvents, FlightStatus, FlightTick};
use super::parenting::set_top_level;
use super::physics::{Unusable, check_access};
use super::projectile;
use super::settings::{CharacterSettings, Launch, PathMode};
use super::shot_body::{BodyKind, ShotBody};
use super::state::PredictorState;
use crate::runtime::prelude::*;

impl<D: Dimension> Shared<PredictorState<D>> {
    /// Returns the node that it has set off.
    pub fn launch(&self, node: &mut Gd<D::Node>) -> Result<Gd<D::Object>, Unusable> {
        let mut ball = self.ball(node)?;
        let state = self.borrow();
        let (projectile, parent) = (
            state.projectile.clone(),
            state.projectile_parent.in_tree().cloned(),
        );
        let launch = Launch {
            velocity: state.launch_velocity,
            spin: state.settings.launch_spin(),
        };
        drop(state);
        if let Some(scene) = projectile {
            ball = projectile::spawn(&scene, &ball, parent)?.into();
        }
        ball.check()?;
        let (path, step) = (self.path_of_launch(&ball, launch), self.setup(&ball).step);
        let log = self.with_context(|context| std::mem::take(&mut context.test_log));
        let (mut events, body) = (FlightEvents::default(), ball.node().upcast::<Node>().cast());
        let flight = Flight::launch(ball, (launch, step), path, log, &mut events);
        self.end_flight(flight.body);
        self.borrow_mut().flights.push(flight);
        self.act_on(events, node);
        self.undo_scripts_later(node);
        self.invalidate(node);
        node.upcast_mut::<Node>()
            .emit_signal("launched", vslice![launch.velocity.engine()]);
        Ok(body)
    }

    /// What the body is expected to do, if the mode tells.
    fn path_of_launch(
        &self,
        ball: &ShotBody<D>,
        launch: Launch<D::Vector>,
    ) -> Option<Arc<Trajectory<D::Vector>>> {
        if self.borrow().settings.mode != PathMode::Physics {
            return None;
        }
        // A character keeps to the sweeps of the line that was shown. With physics on its own
        // thread, that line is all there is to go by between ticks.
        let may_reuse =
            matches!(ball.kind, BodyKind::Character(_)) || check_access(D::NAME).is_err();
        let start = D::placement(D::pose_of(ball)).origin;
        let shown = (self.borrow().last_shot.as_ref())
            .filter(|last| may_reuse && (last.body, last.launch) == (ball.id(), launch))
            .filter(|last| (last.prediction.path.positions[0] - start).length() < D::MARGIN)
            .map(|last| last.prediction.clone());
        let mut prediction = shown.or_else(|| self.predict(ball, launch.velocity).ok())?;
        // The body goes on from an area that ends its path, unless the game stops it.
        if let Some(tick) = prediction.stopped_at {
            Arc::make_mut(&mut prediction.path).doubt_at(tick + 1, DoubtReason::Script.at(0));
        }
        Some(prediction.path)
    }

    /// Stops the body, or every projectile that is in flight.
    pub fn stop(&self, node: &Gd<D::Node>) {
        let state = self.borrow();
        let spawned = state.flights.iter().filter(|_| state.projectile.is_some());
        let balls: Vec<_> = spawned.map(Flight::ball).collect();
        drop(state);
        let own = self
            .ball(node)
            .ok()
            .filter(|ball| ball.projectile().is_none());
        for ball in balls.into_iter().chain(own).filter(|ball| ball.exists()) {
            self.end_flight(ball.id());
            D::halt(&ball);
            let place = (self.borrow().freed_from_parent.iter()).position(|&id| id == ball.id());
            if let Some(place) = place {
                self.borrow_mut().freed_from_parent.swap_remove(place);
                if ball.node().upcast_ref::<Node>().is_inside_tree() {
                    set_top_level(&ball, false, D::pose_of(&ball));
                } else {
                    D::set_top_level(&mut ball.node(), false);
                }
            }
        }
    }

    fn end_flight(&self, body: InstanceId) {
        self.borrow_mut()
            .flights
            .retain(|flight| flight.body != body);
    }

    /// Advances every flight by one physics step, and returns how many came to rest.
    pub(super) fn step_flights(&self, node: &Gd<D::Node>) -> usize {
        let mut rested = 0;
        let mut context = self.borrow_mut().context.take().unwrap_or_default();
        let mut tick = FlightTick {
            context: &mut context,
            settings: self.borrow().settings.character,
            has_force_areas: None,
        };
        self.retain_flights(node, |flight, _, events| {
            let progress = flight.step(&mut tick, events);
            rested += usize::from(progress == FlightStatus::AtRest);
            progress == FlightStatus::Flying
        });
        self.borrow_mut().context = Some(context);
        rested
    }

    /// Looks at the flights again once this tick's scripts have run, before the engine steps.
    pub(super) fn undo_scripts_later(&self, node: &Gd<D::Node>) {
        if self.borrow().flights.is_empty() || !Engine::singleton().is_in_physics_frame() {
            return;
        }
        let (this, node) = (self.clone(), NodeRef::new(Some(node.clone())));
        let undo = Callable::from_fn("shot predictor flights", move |_| {
            if let Some(node) = node.in_tree() {
                this.retain_flights(node, |flight, settings, events| {
                    flight.undo_scripts(settings, events);
                    true
                });
            }
        });
        undo.call_deferred(&[]);
    }

    /// Runs `keep` with nothing borrowed on each flight that is not being held.
    fn retain_flights(
        &self,
        node: &Gd<D::Node>,
        mut keep: impl FnMut(&mut Flight<D>, &CharacterSettings, &mut FlightEvents) -> bool,
    ) {
        let mut flights = std::mem::take(&mut self.borrow_mut().flights);
        let (settings, is_active) = (
            self.borrow().settings.character,
            self.schedule().is_active(),
        );
        let mut events = FlightEvents::default();
        flights.retain_mut(|flight| {
            !(is_active || flight.is_rigid()) || keep(flight, &settings, &mut events)
        });
        flights.append(&mut self.borrow_mut().flights);
        self.borrow_mut().flights = flights;
        self.act_on(events, node);
    }

    fn act_on(&self, mut events: FlightEvents, node: &Gd<D::Node>) {
        if !events.freed_from_parent.is_empty() {
            let freed = &mut self.borrow_mut().freed_from_parent;
            freed.retain(|id| id.lookup_validity() && !events.freed_from_parent.contains(id));
            freed.append(&mut events.freed_from_parent);
        }
        if let Some(departure) = events.departure
            && node.is_instance_valid()
            && !std::mem::replace(&mut self.borrow_mut().has_warned_of_departure, true)
        {
            log_warning!("{}: {departure}", node.upcast_ref::<Node>().get_class());
        }
    }
}
