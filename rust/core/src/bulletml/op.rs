//! The instructions that a pattern is compiled to.

use super::Expression;

/// No value may be larger, so that all that is made from values stays finite.
pub(super) const LARGEST_VALUE: f64 = 1e12;

/// What a value is measured from: an element's `type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Aim,
    Absolute,
    Relative,
    Sequence,
}

#[derive(Debug)]
pub(super) struct Value {
    pub mode: Mode,
    pub amount: Expression,
}

#[derive(Debug)]
pub(super) enum Op {
    /// Of the next bullet.
    Speed(Value),
    /// Of the next bullet.
    Direction(Value),
    /// Fires it. Its own actions, if it has any, start at this op.
    Fire(Option<u32>),
    Wait(Expression),
    Vanish,
    /// The term, and the value.
    ChangeDirection(Expression, Value),
    /// The term, and the value.
    ChangeSpeed(Expression, Value),
    /// The term, and the values along x and y.
    Accel(Expression, Box<[Option<Value>; 2]>),
    /// Starts a loop that runs this many times, and at least once.
    Repeat(Expression),
    /// Ends a loop whose first op is this.
    Loop(u32),
    /// Goes to this op, with these parameters.
    Call(u32, Box<[Expression]>),
    Return,
    /// Between two of a bullet's actions. Each starts in a frame of its own.
    NextAction,
}
