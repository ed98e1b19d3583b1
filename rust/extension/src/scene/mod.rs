//! Reading the scene's 2D colliders from the engine.

pub mod shapes;
mod tracked_object;
mod tracked_tiles;
pub mod watcher;
