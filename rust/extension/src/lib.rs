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
use godot::sys;
use support::direct::{self, Amendment, Amendments};
use ticker::enrol;

struct ArcadeMotion;

#[gdextension(entry_symbol = load_godot_rust)]
unsafe impl ExtensionLibrary for ArcadeMotion {
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            ticker::shut_down();
            scene::shut_down();
            enemy::shut_down();
        }
    }
}

fn ticked_classes() -> Vec<Amendment> {
    vec![
        enrol::<boat::SteeredBoat>(),
        enrol::<enemy::EnemyOrbital>(),
        enrol::<enemy::EnemyWave>(),
        enrol::<formation::Formation2D>(),
        enrol::<mover::Mover2D>(),
        enrol::<predictor::ShotPredictor>(),
        enrol::<predictor::ShotPredictor3D>(),
        enrol::<swarm::Swarm2D>(),
        enrol::<swarm::emitter::SwarmEmitter2D>(),
    ]
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gdext_rust_init(
    look_up: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    init: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    let amendments = Amendments {
        nodes: ticked_classes,
        resources: motions::motion_classes,
    };
    // SAFETY: the engine's arguments are passed on, and `amend` keeps to its interface.
    unsafe { load_godot_rust(direct::amend(look_up, amendments), library, init) }
}
