//! Tests of the inner logic. They need no Godot.

mod collision;
mod prediction;
mod prediction3d;
mod swarm;
