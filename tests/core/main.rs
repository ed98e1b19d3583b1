//! Tests of the inner logic. They need no Godot.

mod boat;
mod broad_phase;
mod bulletml;
mod collision;
mod combining;
mod departure;
mod emitter;
mod enemies;
mod flight;
mod formation;
mod offsets;
mod prediction;
mod prediction3d;
mod steering;
mod swarm;
mod trig;
