//! Arcade Motion's Godot classes. Each reads the scene, calls core, and writes back.

#![allow(
    clippy::redundant_field_names,
    reason = "godot-rust's derive writes `base: base`"
)]

mod bulletml;
#[cfg(feature = "editor")]
mod editor;
mod nodes;
mod resources;
mod runtime;
mod scene;

use godot::prelude::*;

struct ArcadeMotion;

#[gdextension]
unsafe impl ExtensionLibrary for ArcadeMotion {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            bulletml::add_loader();
        }
        if stage == InitStage::MainLoop {
            runtime::ticker::start();
            nodes::predictor::start_watching();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            runtime::ticker::stop();
        }
        if stage == InitStage::Scene {
            runtime::ticker::shut_down();
            scene::shut_down();
            bulletml::remove_loader();
            nodes::enemy::shut_down();
            nodes::swarm::shut_down();
        }
    }
}
