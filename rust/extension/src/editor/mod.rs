//! What the 2D editor shows for our nodes: the paths to come, ghosts on them, and drag handles.
//!
//! Thirty times a second each node is read into a [`plan::Plan`]. One that differs from the last is
//! rehearsed with the core code that the game will run. All of it is drawn on the editor's overlay
//! and kept in the plugin, so the scene is never touched.

mod barrage;
mod drag;
mod ghosts;
mod handles;
mod likeness;
mod paths;
mod plan;
mod plugin;
mod rehearsal;
mod settings;
mod stage;
