//! Tests of the inner logic. They need no Godot.

mod collision;
mod prediction;
mod prediction3d;
mod swarm;
mod boat;
mod combining;
mod enemies;
mod flight;
mod formation;
mod offsets;
mod prediction;
mod prediction3d;
mod steering;
