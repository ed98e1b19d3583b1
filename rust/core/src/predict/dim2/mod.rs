//! Shots in 2D: Godot Physics' rigid-body tick, and the textbook pool guide.
//!
//! Both work on a [`World`], a copy of the part of the scene that the shot comes near. It starts
//! with the shot's body alone and is filled on demand through [`Scenery`], so the cost follows the
//! length of the path and not the size of the level.

mod aim;
mod certainty;
mod clearance;
mod clipping;
mod guide;
mod manifold;
mod neighbours;
mod run;
mod state;
mod world;

pub use aim::solve_in_world;
pub use certainty::predict;
pub use clearance::predict_character;
pub use guide::guide;
pub use world::{
    Body, Ccd, Complete, Dynamics, History, Part, Role, Scenery, Solver, World, mass_distribution,
};
