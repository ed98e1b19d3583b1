//! Builds, runs, tests and ships Arcade Motion. The engine tests share this library.

pub mod annotations;
pub mod bench;
pub mod bindings;
pub mod export;
pub mod files;
pub mod godot;
pub mod library;
pub mod licenses;
pub mod package;
pub mod process;
pub mod project;
