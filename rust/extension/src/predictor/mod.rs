//! The shot predictors. This level holds what 2D and 3D share.

mod ball;
mod bodies;
mod class;
mod dimension;
mod drag;
mod flight;
mod launching;
mod parenting;
mod path;
mod planar;
mod scenery;
mod settings;
mod shared;
mod spatial;
mod state;
mod version;
