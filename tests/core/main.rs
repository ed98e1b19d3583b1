//! Tests of the inner logic. They need no Godot.

mod boat;
mod collision;
mod combining;
mod enemies;
mod flight;
mod formation;
mod offsets;
mod prediction;
mod prediction3d;
mod steering;
mod swarm;
