//! Shapes, and questions about one or two of them.
//!
//! A 2D [`Shape`] is as the engine holds it. Swarms and prediction both cut it into
//! [`ConvexShape`]s, and ask their questions of those.

mod cast;
mod convex;
pub mod dim3;
mod distance;
mod shape;

pub use cast::CircleCast;
pub(crate) use convex::signed_area;
pub use convex::{ConvexShape, Vertex};
pub use distance::Separation;
pub use shape::Shape;
