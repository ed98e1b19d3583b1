//! Running one action, a frame at a time.

use glam::Vec2;
use smallvec::SmallVec;

use super::expression::draw;
use super::op::{LARGEST_VALUE, Mode, Op, Value};
use super::ramp::{DIRECTION, DRIFT, Movement, Ramp, Ramps, SPEED, within_a_turn};
use super::{Error, Expression, Source, Variables};

/// References and repeats that one action may be inside at once.
const MOST_CALLS: usize = 256;
/// The speed of a bullet that is given none.
const DEFAULT_SPEED: f64 = 1.0;
/// In steps, of which any other op takes one.
const COST_OF_FIRING: u32 = 4;

type Parameters = SmallVec<f64, 2>;

/// The steps that actions may take, so that a loop with no wait can't hang a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    spent: u32,
}

impl Budget {
    const MOST: u32 = 2_000_000;
    const EACH_SECOND: f64 = 12_000_000.0;
    /// Steps that an action which has waited may take for nothing. Many short ones are no fault.
    pub(super) const FREE: u32 = 1000;

    pub fn refill(&mut self, seconds: f64) {
        self.spent = (self.spent).saturating_sub((seconds * Self::EACH_SECOND) as u32);
    }
}

/// A bullet as it is fired.
#[derive(Clone, Debug)]
pub struct Bullet {
    pub(super) direction: f64,
    pub(super) speed: f64,
    /// Where its own actions start.
    pub(super) actions: Option<u32>,
    pub(super) parameters: Parameters,
    pub(super) random: u32,
}

/// What a thread reads and changes in one frame.
pub(super) struct Context<'a> {
    pub source: &'a Source,
    pub frame: u32,
    pub movement: &'a Movement,
    /// The way to the target, in the swarm's space; or zero.
    pub toward: Vec2,
    pub random: &'a mut u32,
    pub budget: &'a mut Budget,
    pub free_steps: u32,
    pub fired: &'a mut Vec<Bullet>,
    pub has_vanished: bool,
}

/// A reference or a repeat that the thread is inside.
#[derive(Clone, Copy, Debug)]
struct Nesting {
    /// A reference's op to come back to, or the rounds that a repeat has left.
    count: u32,
    /// Where a reference's caller has its parameters.
    first_parameter: u32,
}

/// An action in progress. The fields that every frame reads come first, in one cache line.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Thread {
    /// `ENDED` once it has run them all.
    next_op: u32,
    /// The frame that its waits have brought it to.
    pub clock: u32,
    /// Those of the innermost reference start here, and go to the end.
    first_parameter: u32,
    nestings: SmallVec<Nesting, 2>,
    parameters: Parameters,
    /// Of the last bullet, for the type `sequence`.
    last_direction: Option<f64>,
    last_speed: Option<f64>,
    pub ramps: Ramps,
}

const ENDED: u32 = u32::MAX;
const TOO_LARGE: &str = "a value divides by zero, or is larger than 1e12";
const TOO_LONG: &str = "too much is done in one frame: a repeat or a reference needs a <wait>";
const TOO_DEEP: &str = "references and repeats nest more than 256 deep";

impl Thread {
    pub fn new(first_op: u32, frame: u32, parameters: Parameters) -> Self {
        Self {
            next_op: first_op,
            clock: frame,
            first_parameter: 0,
            nestings: SmallVec::new(),
            parameters,
            last_direction: None,
            last_speed: None,
            ramps: Ramps::default(),
        }
    }

    /// Whether it has run all its ops. Its ramps may go on.
    pub fn has_ended(&self) -> bool {
        self.next_op == ENDED
    }

    /// Of the op that it runs next, if it has not ended.
    pub fn line(&self, source: &Source) -> u32 {
        source.pattern.lines[self.next_op as usize]
    }

    /// Runs up to its next wait. After an error it has ended.
    #[inline]
    pub fn run(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.has_ended() || self.clock > context.frame {
            return Ok(());
        }
        let mut steps = 0;
        let outcome = self.run_ops(context, &mut steps);
        let spent = context.budget.spent + steps.saturating_sub(context.free_steps);
        context.budget.spent = spent.min(Budget::MOST);
        outcome.map_err(|cause| {
            self.next_op -= 1;
            let line = self.line(context.source);
            self.next_op = ENDED;
            Error::new(line, cause)
        })
    }

    fn run_ops(&mut self, context: &mut Context, steps: &mut u32) -> Result<(), &'static str> {
        let ops = &context.source.pattern.ops[..];
        let most_steps = Budget::MOST - context.budget.spent + context.free_steps;
        let (mut direction, mut speed) = (None, None);
        let mut has_acted = false;
        loop {
            let op = &ops[self.next_op as usize];
            self.next_op += 1;
            *steps += 1;
            match op {
                Op::Speed(value) => speed = Some(self.speed(value, context)?),
                Op::Direction(value) => {
                    direction = Some(self.direction(value, context)?);
                    self.last_direction = direction;
                }
                Op::Fire(actions) => {
                    *steps += COST_OF_FIRING;
                    if *steps > most_steps {
                        return Err(TOO_LONG);
                    }
                    self.fire(direction.take(), speed.take(), *actions, context);
                }
                Op::Wait(frames) => {
                    let frames = self.evaluate(frames, context)? as u32;
                    self.clock = self.clock.saturating_add(frames);
                    if self.clock > context.frame {
                        return Ok(());
                    }
                }
                Op::Vanish => context.has_vanished = true,
                Op::ChangeDirection(term, value) => self.change_direction(term, value, context)?,
                Op::ChangeSpeed(term, value) => {
                    let term = self.evaluate(term, context)? as i32;
                    let to = match value.mode {
                        Mode::Sequence => self.changed(SPEED, term, value, context)?,
                        _ => self.speed(value, context)?,
                    };
                    self.start_ramp(SPEED, term, to, context);
                }
                Op::Accel(term, values) => {
                    let term = self.evaluate(term, context)? as i32;
                    for (index, value) in (DRIFT..).zip(values.iter()) {
                        let Some(value) = value else { continue };
                        let to = self.changed(index, term, value, context)?;
                        self.start_ramp(index, term, to, context);
                    }
                }
                Op::Repeat(times) => {
                    let times = self.evaluate(times, context)? as u32;
                    self.nest(times)?;
                }
                Op::Loop(_) | Op::Call(..) if *steps > most_steps => return Err(TOO_LONG),
                Op::Loop(first) => {
                    match self.nestings.last_mut() {
                        Some(repeat) if repeat.count > 1 => {
                            repeat.count -= 1;
                            self.next_op = *first;
                        }
                        _ => _ = self.nestings.pop(),
                    }
                    continue;
                }
                Op::Call(first, parameters) => {
                    *steps += parameters.len() as u32;
                    let is_last = matches!(ops[self.next_op as usize], Op::Return);
                    self.call(parameters, is_last, context)?;
                    self.next_op = *first;
                }
                Op::Return => {
                    let Some(caller) = self.nestings.pop() else {
                        self.next_op = ENDED;
                        return Ok(());
                    };
                    self.parameters.truncate(self.first_parameter as usize);
                    (self.next_op, self.first_parameter) = (caller.count, caller.first_parameter);
                    continue;
                }
                // An action that ended with a wait has had its frame.
                Op::NextAction if has_acted => return Ok(()),
                Op::NextAction => {}
            }
            has_acted = true;
        }
    }

    #[inline]
    fn evaluate(&self, value: &Expression, context: &mut Context) -> Result<f64, &'static str> {
        match value.constant() {
            Some(number) => Ok(number),
            None => self.evaluate_with(value, self.parameters.len(), context),
        }
    }

    /// With the parameters up to `end`.
    fn evaluate_with(
        &self,
        value: &Expression,
        end: usize,
        context: &mut Context,
    ) -> Result<f64, &'static str> {
        let number = value.evaluate(&mut Variables {
            rank: context.source.rank,
            parameters: &self.parameters[self.first_parameter as usize..end],
            random: context.random,
        });
        (number.abs() <= LARGEST_VALUE)
            .then_some(number)
            .ok_or(TOO_LARGE)
    }

    fn nest(&mut self, count: u32) -> Result<(), &'static str> {
        if self.nestings.len() == MOST_CALLS {
            return Err(TOO_DEEP);
        }
        self.nestings.push(Nesting {
            count,
            first_parameter: self.first_parameter,
        });
        Ok(())
    }

    /// A reference that `is_last` in its action replaces that action, so it may recur for ever.
    fn call(
        &mut self,
        parameters: &[Expression],
        is_last: bool,
        context: &mut Context,
    ) -> Result<(), &'static str> {
        let end = self.parameters.len();
        for parameter in parameters {
            let number = self.evaluate_with(parameter, end, context)?;
            self.parameters.push(number);
        }
        if is_last {
            self.parameters.drain(self.first_parameter as usize..end);
        } else {
            self.nest(self.next_op)?;
            self.first_parameter = end as u32;
        }
        Ok(())
    }

    fn fire(
        &mut self,
        direction: Option<f64>,
        speed: Option<f64>,
        actions: Option<u32>,
        context: &mut Context,
    ) {
        let direction = direction.unwrap_or_else(|| context.source.aim(context.toward));
        let speed = speed.unwrap_or(DEFAULT_SPEED);
        (self.last_direction, self.last_speed) = (Some(direction), Some(speed));
        let (parameters, random) = match actions {
            // Each bullet has random numbers of its own, so the order in which they run is free.
            Some(_) => (
                self.parameters[self.first_parameter as usize..].into(),
                draw(context.random),
            ),
            None => Default::default(),
        };
        context.fired.push(Bullet {
            direction,
            speed,
            actions,
            parameters,
            random,
        });
    }

    fn direction(&self, value: &Value, context: &mut Context) -> Result<f64, &'static str> {
        let amount = self.evaluate(&value.amount, context)?;
        let aim = || context.source.aim(context.toward);
        Ok(within_a_turn(match value.mode {
            Mode::Aim => amount + aim(),
            Mode::Absolute => amount,
            Mode::Relative => amount + context.movement[DIRECTION],
            Mode::Sequence => self.last_direction.map_or_else(aim, |last| amount + last),
        }))
    }

    fn speed(&mut self, value: &Value, context: &mut Context) -> Result<f64, &'static str> {
        let amount = self.evaluate(&value.amount, context)?;
        let speed = match value.mode {
            Mode::Aim | Mode::Absolute => amount,
            Mode::Relative => amount + context.movement[SPEED],
            Mode::Sequence => self.last_speed.map_or(DEFAULT_SPEED, |last| amount + last),
        };
        Ok(*self.last_speed.insert(speed))
    }

    /// What one of the movement's values is to become in `term` frames.
    fn changed(
        &self,
        index: usize,
        term: i32,
        value: &Value,
        context: &mut Context,
    ) -> Result<f64, &'static str> {
        let amount = self.evaluate(&value.amount, context)?;
        Ok(match value.mode {
            Mode::Aim | Mode::Absolute => amount,
            Mode::Relative => context.movement[index] + amount,
            Mode::Sequence => context.movement[index] + amount * f64::from(term),
        })
    }

    fn change_direction(
        &mut self,
        term: &Expression,
        value: &Value,
        context: &mut Context,
    ) -> Result<(), &'static str> {
        let term = self.evaluate(term, context)? as i32;
        let to = if value.mode == Mode::Sequence {
            self.changed(DIRECTION, term, value, context)?
        } else {
            let from = context.movement[DIRECTION];
            let one_way = self.direction(value, context)? - from;
            let other_way = one_way + if one_way > 0.0 { -360.0 } else { 360.0 };
            let is_shorter = one_way.abs() < other_way.abs();
            from + if is_shorter { one_way } else { other_way }
        };
        self.start_ramp(DIRECTION, term, to, context);
        Ok(())
    }

    fn start_ramp(&mut self, index: usize, term: i32, to: f64, context: &Context) {
        let ramp = Ramp {
            from: context.movement[index],
            to,
            start: self.clock,
            end: self.clock.saturating_add(term.max(0) as u32),
        };
        self.ramps.start(index, ramp);
    }
}
