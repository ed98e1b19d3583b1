//! What every class is made from: validated properties, shared state, the loop that ticks it,
//! and glam conversions.

pub mod class;
pub mod convert;
pub mod direct;
pub mod drag;
pub mod limits;
pub mod lock;
pub mod node_ref;
pub mod optional_node;
pub mod progress;
pub mod registry;
pub mod schedule;
pub mod shared;
pub mod stored;
pub mod ticker;

/// The names that a class's file needs.
pub mod prelude {
    pub use godot::prelude::*;
    pub use godot::register::info::PropertyInfo;

    pub(crate) use super::class::{class, node_class};
    pub use super::class::{relist_properties, show_only_if, warnings};
    pub use super::convert::{ToEngine, ToGlam};
    pub use super::direct;
    pub use super::limits::{self, accepts, refuse};
    pub use super::lock::Lock;
    pub(crate) use super::lock::{log_error, log_warning};
    pub use super::node_ref::NodeRef;
    pub use super::shared::Shared;
    pub(crate) use crate::runtime::ticker::{Frame, Phase, Ticked};
}
