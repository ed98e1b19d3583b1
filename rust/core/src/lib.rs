//! The logic of Arcade Motion, with no engine in it.
//!
//! Units are pixels, seconds and radians, with y pointing down as in Godot.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod angle;
pub mod boat;
pub mod carry;
pub mod collision;
pub mod enemy;
pub mod formation;
pub mod health;
pub mod intercept;
mod lanes;
pub mod motion;
pub mod nearest;
pub mod prediction;
mod random;
pub mod swarm;
