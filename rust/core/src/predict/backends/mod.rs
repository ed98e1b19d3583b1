//! The three engines whose rigid-body tick is imitated.
//!
//! [`godot_2d`] is whole in itself. [`godot_3d`] and [`jolt`] are two contact solvers over the one
//! world of rigid [`spheres`].

pub mod godot_2d;
pub mod godot_3d;
pub mod jolt;
pub mod spheres;
