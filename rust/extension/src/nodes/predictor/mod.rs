//! The shot predictors. This level holds what 2D and 3D share.

mod ball;
mod bodies;
mod class;
mod dim2;
mod dim3;
mod dimension;
mod drag;
mod flight;
mod launching;
mod parenting;
mod path;
mod scenery;
mod settings;
mod shared;
mod state;
mod version;
