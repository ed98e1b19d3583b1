//! Tests of the inner logic. They need no Godot.

mod aim_line;
mod batches;
mod boat;
mod broad_phase;
mod bulletml;
mod capsules;
mod changes;
mod collision;
mod combining;
mod courses;
mod departure;
mod emitter;
mod enemies;
mod flight;
mod formation;
mod formation_flights;
mod offsets;
mod prediction;
mod prediction3d;
mod steering;
mod swarm;
mod swarm_threads;
mod trig;
mod volleys;
