//! The node classes. Each imports only those before it here: enemy, formation, boat, mover, swarm.

pub mod boat;
pub mod body;
pub mod enemy;
pub mod formation;
pub mod mover;
pub mod predictor;
mod screen;
pub mod swarm;
