//! Calls into the engine that are spelt alike in 2D and in 3D, whose classes share no trait.
//!
//! `dim2` and `dim3` each compile this folder as a module of their own. Their `own.rs` gives it
//! their classes under one set of names, and the few functions that really differ.

pub mod character;
mod dimension;
mod overlaps;
pub mod server;
mod slider;
mod stand_in;

use super::own;
