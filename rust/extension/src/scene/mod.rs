//! Reading the scene's 2D colliders from the engine.

pub mod shapes;
