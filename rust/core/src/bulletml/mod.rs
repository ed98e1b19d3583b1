//! BulletML: reading a file into a [`Pattern`], and running its actions.
//!
//! A [`Player`] runs a pattern's top actions and gives the [`Bullet`]s that they fire. A swarm takes
//! those, and runs their own actions from there.
//!
//! A pattern has its own units: frames of 1/60 s, and degrees clockwise from up. Where the format's
//! description is silent, it runs as in libbulletml 0.0.6 (`src/bulletmlrunnerimpl.cpp`).

mod compile;
mod expression;
mod gun;
mod op;
mod player;
mod ramp;
mod script;
mod thread;
mod xml;

use std::fmt;

pub use expression::{Expression, MOST_BRACKETS, MOST_TERMS, Variables};
pub(crate) use player::LONGEST_TICK;
pub use player::{Launch, MOST_RUNS, Mounting, Player, Progress, Repeat};
pub use script::Source;
pub(crate) use script::{Course, Script};
pub(crate) use thread::Budget;
pub use thread::Bullet;
pub use xml::{BYTE_ORDER_MARK, MOST_BYTES, MOST_LEVELS, decode, is_bulletml};

/// Frames in a second.
pub const FRAME_RATE: f64 = 60.0;
/// Seconds within which a frame counts as starting with a tick, whatever the rounding.
pub(crate) const SAME_TIME: f64 = 1e-6;

/// What is wrong with a pattern, in reading it or in running it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// From 1.
    pub line: u32,
    /// A sentence without its capital and its full stop.
    pub cause: String,
}

impl Error {
    #[cold]
    fn new(line: u32, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for Error {}

/// A BulletML document, checked and compiled. The default fires nothing.
#[derive(Debug, Default)]
pub struct Pattern {
    name: String,
    ops: Vec<op::Op>,
    /// The line of the document that each op came from.
    lines: Vec<u32>,
    /// Where each top action starts.
    tops: Vec<u32>,
}

impl Pattern {
    /// Reads a document. No DTD or entity is read or fetched.
    pub fn parse(text: &str) -> Result<Self, Error> {
        compile::compile(&xml::read(text)?)
    }

    /// With a name for its faults, such as its file's path.
    pub fn named(self, name: &str) -> Self {
        let name = name.into();
        Self { name, ..self }
    }

    /// Whether it has an action whose label starts with `top`. If not, it fires nothing.
    pub fn has_top_action(&self) -> bool {
        !self.tops.is_empty()
    }

    /// Says what stopped one of its actions.
    pub(crate) fn describe(&self, fault: &Error) -> String {
        let name = if self.name.is_empty() {
            "BulletML"
        } else {
            &self.name
        };
        format!("{name}, {fault}. The action was stopped.")
    }
}
