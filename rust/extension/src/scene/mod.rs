//! Reading the scene from the engine. All that is kept here belongs to the main thread.
//!
//! The [`index`] follows which nodes are in the tree. From it, [`world`] keeps one collision world
//! for each `World2D`, which all swarms and avoiding movers share.

pub mod avoiders;
mod collider_node;
pub mod index;
pub mod owner;
pub mod shapes;
pub mod subscription;
mod tiles;
pub mod world;

use godot::prelude::*;

use crate::runtime::convert::id_of;

/// Core's id for an object, which need not be alive.
pub fn key<Class: GodotClass>(object: &Gd<Class>) -> u64 {
    id_of(object.instance_id_unchecked())
}

/// Lets go of every Godot object, while the engine is still there to take them back.
pub fn shut_down() {
    world::shut_down();
    index::shut_down();
}
