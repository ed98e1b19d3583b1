//! What the 2D editor shows for our nodes: the paths to come, ghosts on them, and drag handles.
//!
//! Thirty times a second each node is read into a [`plan::Plan`]. One that differs from the last is
//! simulated with the core code that the game will run. All of it is drawn on the editor's overlay
//! and kept in the plugin, so the scene is never touched.

mod boat_preview;
mod drag;
mod emitter_preview;
mod formation_preview;
mod ghost_sprite;
mod ghosts;
mod handles;
mod paths;
mod pattern_export;
mod pattern_files;
mod plan;
mod plugin;
mod predictors;
mod preview_sim;
mod previews;
mod settings;
