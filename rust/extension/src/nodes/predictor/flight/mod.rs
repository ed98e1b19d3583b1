//! A body between its launch and its rest.

mod character;
mod rigid;

use std::sync::Arc;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{
    AreaEffect, Departure, DepartureCause, FirstTick, PathCheck, Trajectory,
};
use godot::classes::Engine;
use godot::prelude::*;

use self::character::CharacterFlight;
pub use self::character::MotionTestLog;
use self::rigid::RigidFlight;
use super::bodies::object_of;
use super::context::PredictionContext;
use super::dimension::Dimension;
use super::parenting::{is_carried, parent_pose, set_top_level};
use super::physics::tick_length;
use super::settings::{BodyStep, CharacterSettings, Launch};
use super::shot_body::{BodyKind, ShotBody};
use crate::nodes::predictor::physics::physics_tick;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FlightStatus {
    Flying,
    AtRest,
    /// The body has been freed.
    Lost,
}

enum FlownBy<D: Dimension> {
    Engine(RigidFlight<D>),
    Predictor(CharacterFlight<D>),
}

/// What the predictor has to act on, once a flight has been looked at.
#[derive(Default)]
pub struct FlightEvents {
    /// The bodies whose `top_level` has been turned on.
    pub freed_from_parent: Vec<InstanceId>,
    /// A warning that a body has left its certain path.
    pub departure: Option<String>,
}

/// What the flights of one predictor share in one tick.
pub struct FlightTick<'a, D: Dimension> {
    pub context: &'a mut PredictionContext<D>,
    pub settings: CharacterSettings,
    /// Whether any area changes gravity or damp, once that has been asked.
    pub has_force_areas: Option<bool>,
}

impl<D: Dimension> FlightTick<'_, D> {
    fn area_effects(
        &mut self,
        (ball, space): (&ShotBody<D>, Rid),
        at: D::Vector,
    ) -> Vec<AreaEffect<D::Vector>> {
        let ask = || D::has_force_areas(&ball.body.upcast_ref::<Node>().get_tree());
        match self.has_force_areas.get_or_insert_with(ask) {
            true => self.context.area_effects((ball, space), at),
            false => Vec::new(),
        }
    }
}

pub struct Flight<D: Dimension> {
    ball: Arc<ShotBody<D>>,
    pub body: InstanceId,
    flown: FlownBy<D>,
    /// The launch, until the engine lets the body be unfrozen.
    pending: Option<Launch<D::Vector>>,
    /// Where the body and its parent were when they were last seen.
    pose: D::Pose,
    parent: Option<(InstanceId, D::Pose)>,
    /// The physics frame whose step is the first since then.
    next_step: u64,
    /// For as long as the body is on the certain part of its path, with that path's tick length.
    check: Option<(PathCheck<D::Vector>, f32)>,
    is_launched: bool,
}

/// The physics frame at whose end the engine will next step.
fn next_step() -> u64 {
    physics_tick() + u64::from(!Engine::singleton().is_in_physics_frame())
}

impl<D: Dimension> Flight<D> {
    /// `path` is what was predicted for this launch, if anything was, and `log` its sweeps.
    pub fn launch(
        ball: Arc<ShotBody<D>>,
        (launch, body_step): (Launch<D::Vector>, BodyStep),
        path: Option<Arc<Trajectory<D::Vector>>>,
        log: MotionTestLog<D::Vector>,
        events: &mut FlightEvents,
    ) -> Self {
        let (pending, velocity) = (
            (!D::launch(&ball, launch)).then_some(launch),
            launch.velocity,
        );
        let (pose, step) = (D::pose_of(&ball), tick_length());
        if is_carried(&ball) {
            set_top_level(&ball, true, pose);
            events.freed_from_parent.push(ball.id());
        }
        // A script that flies the body is free to steer it.
        let path = path.filter(|path| path.certain_ticks > 1 && !body_step.is_scripted);
        let flown = match &ball.kind {
            BodyKind::Character(body) => FlownBy::Predictor(CharacterFlight::new(
                (&ball, body.clone()),
                velocity,
                body_step,
                log,
            )),
            BodyKind::Rigid(body) => {
                let first_tick = path.as_ref().and_then(|path| {
                    Some(FirstTick {
                        field: path.first_field?,
                        velocity,
                        end: path.positions[1],
                        step,
                    })
                });
                let mut flight = RigidFlight::new(body.clone(), first_tick);
                flight.mend_first_tick(&ball, || 0);
                FlownBy::Engine(flight)
            }
        };
        Self {
            body: ball.id(),
            flown,
            pending,
            pose,
            parent: parent_pose(&ball),
            next_step: next_step(),
            check: path.map(|path| (PathCheck::new(path, D::TOLERANCE), step)),
            is_launched: true,
            ball,
        }
    }

    /// The flight of a rigid body that a script has shot. It is only watched.
    pub fn follow(ball: Arc<ShotBody<D>>, body: Gd<D::Rigid>) -> Self {
        Self {
            body: ball.id(),
            flown: FlownBy::Engine(RigidFlight::new(body, None)),
            pending: None,
            pose: D::pose_of(&ball),
            parent: None,
            next_step: next_step(),
            check: None,
            is_launched: false,
            ball,
        }
    }

    pub fn ball(&self) -> Arc<ShotBody<D>> {
        self.ball.clone()
    }

    /// The loop that moves a character body.
    pub fn body_step(&self) -> Option<BodyStep> {
        match &self.flown {
            FlownBy::Predictor(flight) => Some(flight.step),
            FlownBy::Engine(_) => None,
        }
    }

    /// Whether the engine flies it, so that it goes on while the predictor is inactive.
    pub fn is_rigid(&self) -> bool {
        matches!(self.flown, FlownBy::Engine(_))
    }

    /// The body's physics space, unless the body is gone, paused or out of the world.
    fn space(&self) -> Option<Rid> {
        let can_process = |_: &Rid| self.ball.node().upcast_ref::<Node>().can_process();
        let space = self.ball.exists().then(|| self.ball.space().ok());
        space.flatten().filter(can_process)
    }

    /// One physics step: moves a character body, and watches a rigid one.
    pub fn step(&mut self, tick: &mut FlightTick<D>, events: &mut FlightEvents) -> FlightStatus {
        if !self.ball.exists() {
            return FlightStatus::Lost;
        }
        let Some(space) = self.space() else {
            return FlightStatus::Flying;
        };
        self.pending
            .take_if(|launch| D::launch(&self.ball, *launch));
        self.undo_scripts(&tick.settings, events);
        let elapsed = self.steps_since_seen();
        let (is_at_rest, ticks) = match &mut self.flown {
            FlownBy::Engine(flight) => {
                let has_moved = || {
                    D::placement(D::pose_of(&self.ball)).origin != D::placement(self.pose).origin
                };
                // The engine takes no steps while the game is paused.
                flight.mend_first_tick(&self.ball, || elapsed * usize::from(has_moved()));
                (
                    D::has_settled(&flight.body, space, &mut flight.still_time),
                    elapsed,
                )
            }
            FlownBy::Predictor(flight) => (flight.step(&self.ball, space, tick), 1),
        };
        (self.pose, self.next_step) = (D::pose_of(&self.ball), next_step());
        self.follow_path(ticks, events);
        if is_at_rest {
            FlightStatus::AtRest
        } else {
            FlightStatus::Flying
        }
    }

    /// Takes back what would move the body twice: its parent's moving, or its own script's step.
    pub fn undo_scripts(&mut self, settings: &CharacterSettings, events: &mut FlightEvents) {
        let Some(space) = self.space().filter(|_| self.is_launched) else {
            return;
        };
        let parent = parent_pose(&self.ball);
        let before = std::mem::replace(&mut self.parent, parent);
        let is_left_to_script =
            matches!(&self.flown, FlownBy::Predictor(flight) if flight.position().is_none());
        if !is_left_to_script
            && matches!((before, parent), (Some(a), Some(b)) if a.0 == b.0 && a.1 != b.1)
        {
            let origin = match (&self.flown, self.steps_since_seen()) {
                (FlownBy::Predictor(flight), _) => flight.position(),
                (_, 0) => Some(D::placement(self.pose).origin),
                (_, 1) => self
                    .check
                    .as_ref()
                    .and_then(|check| check.0.position_after(1)),
                _ => None,
            };
            let origin = origin.unwrap_or_else(|| D::placement(D::pose_of(&self.ball)).origin);
            set_top_level(&self.ball, true, D::moved_to(self.pose, origin));
            events.freed_from_parent.push(self.body);
            self.parent = None;
            match &mut self.flown {
                FlownBy::Predictor(flight) => flight.note_place(&self.ball),
                FlownBy::Engine(flight) => flight.was_put_back = true,
            }
        }
        if let FlownBy::Predictor(flight) = &mut self.flown {
            flight.reconcile(&self.ball, space, settings);
        }
    }

    fn steps_since_seen(&self) -> usize {
        next_step().saturating_sub(self.next_step) as usize
    }

    fn follow_path(&mut self, ticks: usize, events: &mut FlightEvents) {
        // A change of time scale changes the engine's rule, and is no mistake.
        self.check.take_if(|(check, step)| {
            check.position_after(ticks).is_none() || *step != tick_length()
        });
        let Some((check, step)) = &mut self.check else {
            return;
        };
        let stride = D::velocity_of(&self.ball).unwrap_or_default().length() * *step;
        if let Some(departure) = check.follow(D::placement(self.pose).origin, stride, ticks) {
            self.check = None;
            events.departure = events.departure.take().or(self.describe(departure));
        }
    }

    /// `None` for a body that was put somewhere else on purpose.
    fn describe(&self, departure: Departure) -> Option<String> {
        let cause = match departure.cause {
            DepartureCause::Teleport => return None,
            DepartureCause::Collider(id) => match object_of::<Node>(id) {
                Some(node) => format!("\"{}\", which it was to hit, has moved or changed", node.get_name()),
                None => "what it was to hit has been freed".into(),
            },
            DepartureCause::Impulse => "a script changed its velocity, or it hit something that was added or moved after the launch".into(),
            DepartureCause::Force => "a script applies a force or changes its velocity, or an area has changed. \
                A rigid body's `constant_force` and an area's gravity can be predicted".into(),
        };
        Some(format!(
            "\"{}\" left its certain path at tick {}, by {:.2} {}. Most likely {cause}.",
            self.ball.node().upcast_ref::<Node>().get_name(),
            departure.tick,
            departure.distance,
            D::UNIT,
        ))
    }
}
