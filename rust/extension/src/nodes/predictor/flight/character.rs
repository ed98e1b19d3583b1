//! Flying a character body, which has no physics of its own.

use std::collections::VecDeque;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{
    Character, CharacterRules, CharacterStep, MotionTest, REST_TIME, ScriptMove,
};
use godot::prelude::*;

use super::FlightTick;
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::physics::tick_length;
use crate::nodes::predictor::settings::{BodyStep, CharacterSettings};
use crate::nodes::predictor::shot_body::ShotBody;

/// The engine's answers in one prediction, in order.
///
/// Wedged between two shapes, a body is pushed out by whichever the engine finds first, and that
/// changes from tick to tick. So a flight keeps to these answers for as long as they still hold.
#[derive(Clone, Default)]
pub struct MotionTestLog<V>(VecDeque<([V; 2], MotionTest<V>)>);

impl<V: Vector> MotionTestLog<V> {
    /// Starts `log` afresh, and gives `sweep` back so that each use of it is logged there.
    pub fn recording(
        mut log: Option<&mut Self>,
        mut sweep: impl FnMut(V, V) -> MotionTest<V>,
    ) -> impl FnMut(V, V) -> MotionTest<V> {
        if let Some(log) = &mut log {
            log.0.clear();
        }
        move |from, motion| {
            let result = sweep(from, motion);
            if let Some(log) = &mut log {
                log.0.push_back(([from, motion], result));
            }
            result
        }
    }

    /// The logged answer to this sweep if it is as good as `fresh`, and otherwise `fresh`.
    fn prefer(&mut self, asked: [V; 2], fresh: MotionTest<V>, margin: f32) -> MotionTest<V> {
        let logged = self
            .0
            .pop_front_if(|entry| entry.0 == asked)
            .map(|entry| entry.1);
        logged
            .filter(|logged| (logged.displacement - fresh.displacement).length() < 2.0 * margin)
            .unwrap_or(fresh)
    }
}

/// Who moves a character body.
#[derive(Clone, Copy, PartialEq)]
enum Pilot {
    Predictor,
    /// Its script may. It has been given this many ticks to do so.
    Undecided(usize),
    /// Its script does, and it has been all but still for this long, in seconds.
    Script(f32),
}

/// A script that is launched late in one tick makes its first move in the next.
const TICKS_FOR_SCRIPT: usize = 1;

pub struct CharacterFlight<D: Dimension> {
    body: Gd<D::Character>,
    pub step: BodyStep,
    pilot: Pilot,
    character: Character<D::Vector>,
    /// Where its node said it was once it had been put there. That differs from the character's
    /// position by rounding under a turned or scaled parent.
    left_at: D::Vector,
    log: MotionTestLog<D::Vector>,
    /// The last step that its own script took, or `Placed` if there has been none.
    last_step: ScriptMove,
}

impl<D: Dimension> CharacterFlight<D> {
    pub fn new(
        (ball, body): (&ShotBody<D>, Gd<D::Character>),
        velocity: D::Vector,
        step: BodyStep,
        log: MotionTestLog<D::Vector>,
    ) -> Self {
        let node = ball.node();
        let position = D::position_of(&node);
        let mut character = Character::new(position, D::along_free_axes(&body, velocity));
        character.is_on_floor = step.step == CharacterStep::Slide && D::is_on_floor(&body);
        let node = node.upcast::<Node>();
        let may_move_itself =
            step.is_scripted && (node.is_physics_processing() || node.is_processing());
        Self {
            body,
            step,
            pilot: if may_move_itself {
                Pilot::Undecided(0)
            } else {
                Pilot::Predictor
            },
            character,
            left_at: position,
            log,
            last_step: ScriptMove::Placed,
        }
    }

    /// Where the flight last put it, unless it is left to its script.
    pub fn position(&self) -> Option<D::Vector> {
        (self.pilot == Pilot::Predictor).then_some(self.character.position)
    }

    fn rules(&self, space: Rid, settings: &CharacterSettings) -> CharacterRules<D::Vector> {
        settings.rules(self.step.step, D::context_of(&self.body, space))
    }

    /// Carries on from where a script has put or steered it, but takes back a script's own step,
    /// which would move it twice.
    pub fn reconcile(&mut self, ball: &ShotBody<D>, space: Rid, settings: &CharacterSettings) {
        let position = D::position_of(&ball.node());
        let velocity = D::velocity_of(ball).unwrap_or(self.character.velocity);
        if self.pilot != Pilot::Predictor
            || (position, velocity) == (self.left_at, self.character.velocity)
        {
            return;
        }
        if !(position + velocity).length().is_finite() {
            self.character.at_rest = true;
            return;
        }
        let change = (position - self.left_at, velocity);
        let ballistics = self.rules(space, settings).ballistics(position, &[]);
        let script = (self.character).classify(&ballistics, change, self.last_step);
        match script {
            ScriptMove::Placed => {
                (self.character, self.left_at) = (Character::new(position, velocity), position);
                return;
            }
            ScriptMove::Repeated | ScriptMove::RepeatedWithGravity => {}
            ScriptMove::RepeatedAndSteered => self.character.velocity = velocity,
        }
        self.last_step = script;
        self.place(ball);
    }

    /// One physics step. Returns whether it has come to rest.
    pub fn step(&mut self, ball: &ShotBody<D>, space: Rid, tick: &mut FlightTick<D>) -> bool {
        let steps = match self.pilot {
            Pilot::Predictor => 1,
            Pilot::Undecided(waited) if D::position_of(&ball.node()) == self.left_at => {
                if waited < TICKS_FOR_SCRIPT {
                    self.pilot = Pilot::Undecided(waited + 1);
                    return false;
                }
                self.pilot = Pilot::Predictor;
                waited + 1
            }
            Pilot::Undecided(_) => return self.watch(ball, 0.0, tick.settings.rest_speed),
            Pilot::Script(still_time) => {
                return self.watch(ball, still_time, tick.settings.rest_speed);
            }
        };
        if self.character.at_rest {
            return true;
        }
        let in_space = ball.enter(space);
        let rules = CharacterRules {
            rest_speed: tick.settings.rest_speed,
            ..self.rules(space, &tick.settings)
        };
        for _ in 0..steps {
            let areas = tick.area_effects((ball, space), self.character.felt_position(&rules));
            let step = (rules.step, self.character.is_on_floor);
            let mut fresh = D::sweep(&mut tick.context.tester, (ball, &self.body), space, step);
            let log = &mut self.log;
            let mut sweep =
                |from, motion| log.prefer([from, motion], fresh(from, motion), D::MARGIN);
            self.character.step(&rules, &areas, &mut sweep, |_| {});
        }
        drop(in_space);
        self.place(ball);
        self.character.at_rest
    }

    /// Follows a body that its script moves, and says whether it has stopped or landed.
    fn watch(&mut self, ball: &ShotBody<D>, still_time: f32, rest_speed: f32) -> bool {
        let before = self.left_at;
        self.note_place(ball);
        let is_still = (self.left_at - before).length() <= rest_speed * tick_length();
        let still_time = f32::from(is_still) * (still_time + tick_length());
        self.pilot = Pilot::Script(still_time);
        still_time > REST_TIME
            || (self.step.step == CharacterStep::Slide && D::is_on_floor(&self.body))
    }

    /// Takes the node's place as the flight's own, once it has been put back there.
    pub fn note_place(&mut self, ball: &ShotBody<D>) {
        self.left_at = D::position_of(&ball.node());
    }

    fn place(&mut self, ball: &ShotBody<D>) {
        D::set_velocity(ball, self.character.velocity);
        D::set_position(&mut ball.node(), self.character.position);
        self.note_place(ball);
    }
}
