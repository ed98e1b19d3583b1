//! Builds, runs, tests and ships Arcade Motion. The engine tests share this library.

pub mod annotations;
pub mod bench;
pub mod bindings;
pub mod browser;
pub mod export;
pub mod files;
pub mod godot;
pub mod inspect;
pub mod launch;
pub mod library;
pub mod licenses;
pub mod package;
pub mod platform;
pub mod process;
pub mod project;
pub mod system;
pub mod toolchain;
