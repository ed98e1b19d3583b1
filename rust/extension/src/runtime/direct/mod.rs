//! The engine calls that are made for every node in every tick, or for every shape in a prediction.
//!
//! godot-rust checks twice in each call that the object is alive, each time under a global lock,
//! which costs several times what these methods do. These check once, and then call the
//! engine's method themselves. A freed object gives `None`.
//!
//! A group of calls belongs here only if it saves a tenth of a whole frame in some benchmark:
//! docs/performance.md has the figures. Use godot-rust's own methods everywhere else.

mod handle;
mod method;
mod nodes;
pub mod physics;

pub use handle::Id;
pub use nodes::*;
