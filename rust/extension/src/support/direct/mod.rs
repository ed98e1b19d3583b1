//! The engine calls that are made for every node in every tick, or for every shape in a prediction.
//!
//! godot-rust checks twice in each call that the object is alive, each time under a global lock,
//! which costs several times what these methods do. These check at most once, and then call the
//! engine's method themselves. A freed object gives `None`. Use godot-rust's own methods everywhere
//! else.
//!
//! It also amends a few of the calls that come the other way.

mod handle;
mod method;
mod nodes;
mod registration;
mod singletons;
mod turns;

pub use handle::{Handle, Id, Presence, object_variant};
pub use nodes::*;
pub use registration::{Amendment, Amendments, Callbacks, amend};
pub use singletons::*;
pub use turns::turn_to_read;
