//! A body between its launch and its rest.

mod character;
mod rigid;

use std::rc::Rc;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{Cause, Departure, FirstTick, Path, PathCheck};
use godot::classes::Engine;
use godot::prelude::*;

use self::character::CharacterFlight;
pub use self::character::SweepLog;
use self::rigid::RigidFlight;
use super::ball::{Ball, Kind};
use super::bodies::object_of;
use super::dimension::Dimension;
use super::parenting::{is_carried, parent_pose, set_top_level};
use super::settings::BallSettings;
use super::shared::tick_length;
use crate::runtime::direct::engine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Flying,
    AtRest,
    /// The body has been freed.
    Lost,
}

enum Flown<D: Dimension> {
    ByEngine(RigidFlight<D>),
    ByPredictor(CharacterFlight<D>),
}

/// What the predictor has to act on, once a flight has been looked at.
#[derive(Default)]
pub struct Events {
    /// The bodies whose `top_level` has been turned on.
    pub freed_from_parent: Vec<InstanceId>,
    /// A warning that a body has left its certain path.
    pub departure: Option<String>,
}

pub struct Flight<D: Dimension> {
    ball: Rc<Ball<D>>,
    pub body: InstanceId,
    flown: Flown<D>,
    /// The launch velocity, until the engine lets the body be unfrozen.
    pending: Option<D::Vector>,
    /// Where the body and its parent were when they were last seen.
    pose: D::Pose,
    parent: Option<(InstanceId, D::Pose)>,
    /// The physics frame whose step is the first since then.
    next_step: u64,
    /// For as long as the body is on the certain part of its path, with that path's tick length.
    check: Option<(PathCheck<D::Vector>, f32)>,
}

/// The physics frame at whose end the engine will next step.
fn next_step() -> u64 {
    engine::get_physics_frames() as u64 + u64::from(!Engine::singleton().is_in_physics_frame())
}

impl<D: Dimension> Flight<D> {
    /// `path` is what was predicted for this launch, if anything was, and `log` its sweeps.
    pub fn launch(
        ball: Rc<Ball<D>>,
        velocity: D::Vector,
        (path, log): (Option<Rc<Path<D::Vector>>>, SweepLog<D::Vector>),
        events: &mut Events,
    ) -> Self {
        let pending = (!D::launch(&ball, velocity)).then_some(velocity);
        let (pose, step) = (D::pose_of(&ball), tick_length());
        if is_carried(&ball) {
            set_top_level(&ball, true, pose);
            events.freed_from_parent.push(ball.id());
        }
        let path = path.filter(|path| path.certain_ticks > 1);
        let flown = match &ball.kind {
            Kind::Character(body) => Flown::ByPredictor(CharacterFlight::new(body.clone(), log)),
            Kind::Rigid(body) => {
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
                Flown::ByEngine(flight)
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
            ball,
        }
    }

    /// Whether the engine flies it, so that it goes on while the predictor is inactive.
    pub fn is_rigid(&self) -> bool {
        matches!(self.flown, Flown::ByEngine(_))
    }

    /// The body's physics space, unless the body is gone, paused or out of the world.
    fn space(&self) -> Option<Rid> {
        let can_process = |_: &Rid| self.ball.body.upcast_ref::<Node>().can_process();
        let space = self.body.lookup_validity().then(|| self.ball.space().ok());
        space.flatten().filter(can_process)
    }

    /// One physics step: moves a character body, and watches a rigid one.
    pub fn step(
        &mut self,
        settings: &BallSettings,
        sweeper: &mut D::Sweeper,
        events: &mut Events,
    ) -> Progress {
        if !self.body.lookup_validity() {
            return Progress::Lost;
        }
        let Some(space) = self.space() else {
            return Progress::Flying;
        };
        if let Some(velocity) = self.pending {
            self.pending = (!D::launch(&self.ball, velocity)).then_some(velocity);
        }
        self.undo_scripts(settings, events);
        let elapsed = self.steps_since_seen();
        let (is_at_rest, ticks) = match &mut self.flown {
            Flown::ByEngine(flight) => {
                let has_moved =
                    || D::stand(D::pose_of(&self.ball)).origin != D::stand(self.pose).origin;
                // The engine takes no steps while the game is paused.
                flight.mend_first_tick(&self.ball, || elapsed * usize::from(has_moved()));
                (
                    D::has_settled(&flight.body, space, &mut flight.still_time),
                    elapsed,
                )
            }
            Flown::ByPredictor(flight) => (
                flight.step(&D::rules(&flight.body, space, settings), sweeper),
                1,
            ),
        };
        (self.pose, self.next_step) = (D::pose_of(&self.ball), next_step());
        self.follow_path(ticks, events);
        if is_at_rest {
            Progress::AtRest
        } else {
            Progress::Flying
        }
    }

    /// Takes back what would move the body twice: its parent's moving, or its own script's step.
    pub fn undo_scripts(&mut self, settings: &BallSettings, events: &mut Events) {
        let Some(space) = self.space() else { return };
        let parent = parent_pose(&self.ball);
        let before = std::mem::replace(&mut self.parent, parent);
        if matches!((before, parent), (Some(a), Some(b)) if a.0 == b.0 && a.1 != b.1) {
            let origin = match (&self.flown, self.steps_since_seen()) {
                (Flown::ByPredictor(flight), _) => Some(flight.position()),
                (_, 0) => Some(D::stand(self.pose).origin),
                (_, 1) => self
                    .check
                    .as_ref()
                    .and_then(|check| check.0.position_after(1)),
                _ => None,
            };
            let origin = origin.unwrap_or_else(|| D::stand(D::pose_of(&self.ball)).origin);
            set_top_level(&self.ball, true, D::moved_to(self.pose, origin));
            events.freed_from_parent.push(self.body);
            self.parent = None;
            match &mut self.flown {
                Flown::ByPredictor(flight) => flight.note_place(),
                Flown::ByEngine(flight) => flight.was_put_back = true,
            }
        }
        if let Flown::ByPredictor(flight) = &mut self.flown {
            let body = flight.body.clone();
            flight.reconcile(|| D::rules(&body, space, settings));
        }
    }

    fn steps_since_seen(&self) -> usize {
        next_step().saturating_sub(self.next_step) as usize
    }

    fn follow_path(&mut self, ticks: usize, events: &mut Events) {
        // A change of time scale changes the engine's rule, and is no mistake.
        self.check.take_if(|(check, step)| {
            check.position_after(ticks).is_none() || *step != tick_length()
        });
        let Some((check, step)) = &mut self.check else {
            return;
        };
        let stride = D::velocity_of(&self.ball).length() * *step;
        if let Some(departure) = check.follow(D::stand(self.pose).origin, stride, ticks) {
            self.check = None;
            events.departure = events.departure.take().or(self.describe(departure));
        }
    }

    /// `None` for a body that was put somewhere else on purpose.
    fn describe(&self, departure: Departure) -> Option<String> {
        let cause = match departure.cause {
            Cause::Teleport => return None,
            Cause::Collider(id) => match object_of::<Node>(id) {
                Some(node) => format!("\"{}\", which it was to hit, has moved or changed", node.get_name()),
                None => "what it was to hit has been freed".into(),
            },
            Cause::Impulse => "a script changed its velocity, or it hit something that was added or moved after the launch".into(),
            Cause::Force => "a script applies a force or changes its velocity, or an area has changed. \
                A rigid body's `constant_force` and an area's gravity can be predicted".into(),
        };
        Some(format!(
            "\"{}\" left its certain path at tick {}, by {:.2} {}. Most likely {cause}.",
            self.ball.body.upcast_ref::<Node>().get_name(),
            departure.tick,
            departure.distance,
            D::UNIT,
        ))
    }
}
