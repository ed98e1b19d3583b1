//! The logic of Arcade Motion, with no engine in it.
//!
//! Units are pixels, seconds and radians, with y pointing down as in Godot.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod boat;
pub mod bulletml;
pub mod collision;
pub mod enemy;
pub mod formation;
pub mod geometry;
pub mod health;
pub mod math;
pub mod motion;
pub mod nearest;
pub mod predict;
pub mod swarm;
