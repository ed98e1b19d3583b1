//! Flying a character body, which has no physics of its own.

use std::collections::VecDeque;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{Character, CharacterRules, MotionTest, ScriptMove};
use godot::prelude::*;

use crate::nodes::predictor::dimension::Dimension;

/// The engine's answers in one prediction, in order.
///
/// Wedged between two shapes, a body is pushed out by whichever the engine finds first, and that
/// changes from tick to tick. So a flight keeps to these answers for as long as they still hold.
#[derive(Clone, Default)]
pub struct MotionTestLog<V>(VecDeque<([V; 2], MotionTest<V>)>);

impl<V: Vector> MotionTestLog<V> {
    /// Starts afresh, and gives `sweep` back so that each use of it is logged.
    pub fn recording(
        &mut self,
        mut sweep: impl FnMut(V, V) -> MotionTest<V>,
    ) -> impl FnMut(V, V) -> MotionTest<V> {
        self.0.clear();
        move |from, motion| {
            let result = sweep(from, motion);
            self.0.push_back(([from, motion], result));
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

pub struct CharacterFlight<D: Dimension> {
    pub body: Gd<D::Character>,
    character: Character<D::Vector>,
    /// Where its node said it was once it had been put there. That differs from the character's
    /// position by rounding under a turned or scaled parent.
    left_at: D::Vector,
    log: MotionTestLog<D::Vector>,
    /// The last step that its own script took, or `Placed` if there has been none.
    last_step: ScriptMove,
}

impl<D: Dimension> CharacterFlight<D> {
    pub fn new(body: Gd<D::Character>, log: MotionTestLog<D::Vector>) -> Self {
        let [position, velocity] = D::motion_of(&body);
        Self {
            body,
            character: Character::new(position, velocity),
            left_at: position,
            log,
            last_step: ScriptMove::Placed,
        }
    }

    /// Where the flight last put it.
    pub fn position(&self) -> D::Vector {
        self.character.position
    }

    /// Carries on from where a script has put or steered it, but takes back a script's own step,
    /// which would move it twice.
    pub fn reconcile(&mut self, rules: impl FnOnce() -> CharacterRules<D::Vector>) {
        let [position, velocity] = D::motion_of(&self.body);
        if (position, velocity) == (self.left_at, self.character.velocity) {
            return;
        }
        if !(position + velocity).length().is_finite() {
            self.character.at_rest = true;
            return;
        }
        let change = (position - self.left_at, velocity);
        let script = (self.character).classify(&rules().ballistics, change, self.last_step);
        match script {
            ScriptMove::Placed => {
                (self.character, self.left_at) = (Character::new(position, velocity), position);
                return;
            }
            ScriptMove::Repeated | ScriptMove::RepeatedWithGravity => {}
            ScriptMove::RepeatedAndSteered => self.character.velocity = velocity,
        }
        self.last_step = script;
        self.place();
    }

    /// One physics step. Returns whether it has come to rest.
    pub fn step(
        &mut self,
        rules: &CharacterRules<D::Vector>,
        tester: &mut D::MotionTester,
    ) -> bool {
        if self.character.at_rest {
            return true;
        }
        let (log, mut fresh) = (&mut self.log, D::sweep(tester, &self.body));
        let mut sweep =
            move |from, motion| log.prefer([from, motion], fresh(from, motion), D::MARGIN);
        self.character.step(rules, &mut sweep, |_, _| {});
        drop(sweep);
        self.place();
        self.character.at_rest
    }

    /// Takes the node's place as the flight's own, once it has been put back there.
    pub fn note_place(&mut self) {
        self.left_at = D::motion_of(&self.body)[0];
    }

    fn place(&mut self) {
        D::place(&mut self.body, &self.character);
        self.note_place();
    }
}
