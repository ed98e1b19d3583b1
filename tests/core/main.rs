//! Tests of the inner logic. They need no Godot.

mod prediction;
mod prediction3d;
