//! The shot predictors. This level holds what 2D and 3D share.

mod bodies;
mod census;
mod drag;
mod planar;
mod shared;
