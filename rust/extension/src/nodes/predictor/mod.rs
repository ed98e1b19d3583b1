//! The shot predictors. This level holds what 2D and 3D share.

#![allow(
    clippy::duplicate_mod,
    reason = "`common` is compiled for each dimension"
)]

mod bodies;
mod calls;
mod class;
mod context;
mod courses;
mod dim2;
mod dim3;
mod dimension;
mod display;
mod flight;
mod launching;
mod moving_statics;
mod parenting;
mod path;
mod physics;
mod settings;
mod shot_body;
mod state;
mod version;

pub use moving_statics::start_watching;
