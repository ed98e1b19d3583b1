//! The shot predictors. This level holds what 2D and 3D share.

#![allow(
    clippy::duplicate_mod,
    reason = "`common` is compiled for each dimension"
)]

mod aiming;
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
mod inspector;
mod launching;
mod moving_statics;
mod parenting;
mod path;
mod physics;
mod projectile;
mod search;
mod settings;
mod shot_body;
mod stand_in;
mod state;
mod version;
mod watch;

pub use moving_statics::start_watching;
