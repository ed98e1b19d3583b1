//! Arcade Motion's Godot classes. Each reads the scene, calls core, and writes back.

mod boat;
mod body;
#[cfg(feature = "editor")]
mod editor;
mod enemy;
mod formation;
mod motions;
mod mover;
mod predictor;
mod scene;
mod support;
mod swarm;
mod ticker;

use godot::prelude::*;

struct ArcadeMotion;

#[gdextension]
unsafe impl ExtensionLibrary for ArcadeMotion {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::MainLoop {
            ticker::start();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            ticker::shut_down();
            scene::shut_down();
            enemy::shut_down();
        }
    }
}
