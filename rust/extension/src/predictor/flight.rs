//! A body between its launch and its rest.

use std::collections::VecDeque;
use std::rc::Rc;

use arcade_motion_core::prediction::{Character, Sweep, Vector};
use godot::prelude::*;

use super::ball::{Ball, Kind};
use super::dimension::Dimension;
use super::settings::BallSettings;

/// The engine's answers in one prediction, in order.
///
/// Wedged between two shapes, a body is pushed out by whichever the engine finds first, and that
/// changes from tick to tick. So a flight keeps to these answers for as long as they still hold.
#[derive(Clone, Default)]
pub struct SweepLog<V>(VecDeque<([V; 2], Sweep<V>)>);

impl<V: Vector> SweepLog<V> {
    /// Starts afresh, and gives `sweep` back so that each use of it is logged.
    pub fn recording(
        &mut self,
        mut sweep: impl FnMut(V, V) -> Sweep<V>,
    ) -> impl FnMut(V, V) -> Sweep<V> {
        self.0.clear();
        move |from, motion| {
            let result = sweep(from, motion);
            self.0.push_back(([from, motion], result));
            result
        }
    }

    /// The logged answer to this sweep if it is as good as `fresh`, and otherwise `fresh`.
    fn prefer(&mut self, asked: [V; 2], fresh: Sweep<V>, margin: f32) -> Sweep<V> {
        let logged = self
            .0
            .pop_front_if(|entry| entry.0 == asked)
            .map(|entry| entry.1);
        logged
            .filter(|logged| (logged.travel - fresh.travel).length() < 2.0 * margin)
            .unwrap_or(fresh)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Flying,
    AtRest,
    /// The body has been freed.
    Lost,
}

pub struct Flight<D: Dimension> {
    ball: Rc<Ball<D>>,
    pub body: InstanceId,
    /// How long a rigid body has been still, in seconds.
    still_time: f32,
    /// A character body's state, and where its node said it was once it had been put there. The
    /// two differ by rounding under a turned or scaled parent.
    character: Option<(Character<D::Vector>, D::Vector)>,
    log: SweepLog<D::Vector>,
}

impl<D: Dimension> Flight<D> {
    pub fn launch(ball: Rc<Ball<D>>, velocity: D::Vector, log: SweepLog<D::Vector>) -> Self {
        D::launch(&ball, velocity);
        Self {
            body: ball.id(),
            ball,
            still_time: 0.0,
            character: None,
            log,
        }
    }

    /// One physics step: moves a character body, and watches a rigid one.
    pub fn step(&mut self, settings: &BallSettings, sweeper: &mut D::Sweeper) -> Progress {
        if !self.body.lookup_validity() {
            return Progress::Lost;
        }
        let can_process = |_: &Rid| self.ball.body.upcast_ref::<Node>().can_process();
        let Some(space) = self.ball.space().ok().filter(can_process) else {
            return Progress::Flying;
        };
        let is_at_rest = match &self.ball.clone().kind {
            Kind::Rigid(body) => D::has_settled(body, space, &mut self.still_time),
            Kind::Character(body) => self.fly(body.clone(), space, settings, sweeper),
        };
        if is_at_rest {
            Progress::AtRest
        } else {
            Progress::Flying
        }
    }

    fn fly(
        &mut self,
        mut body: Gd<D::Character>,
        space: Rid,
        settings: &BallSettings,
        sweeper: &mut D::Sweeper,
    ) -> bool {
        let [position, velocity] = D::motion_of(&body);
        let mut character = match self.character {
            Some((character, left_at)) if left_at == position && character.velocity == velocity => {
                character
            }
            // It has just been launched, or a script has moved or steered it.
            _ if (position + velocity).length().is_finite() => Character::new(position, velocity),
            _ => return true,
        };
        let (log, mut fresh) = (&mut self.log, D::sweep(sweeper, &body));
        let mut sweep =
            move |from, motion| log.prefer([from, motion], fresh(from, motion), D::MARGIN);
        character.step(&D::rules(&body, space, settings), &mut sweep, |_, _| {});
        drop(sweep);
        D::place(&mut body, &character);
        self.character = Some((character, D::motion_of(&body)[0]));
        character.at_rest
    }
}
