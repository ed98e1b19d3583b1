//! Builds, runs, tests and ships Arcade Motion. The engine tests share this library.

pub mod files;
pub mod godot;
pub mod library;
pub mod process;
pub mod project;
