//! The version of the engine that is running.

use std::sync::{LazyLock, Once};

use arcade_motion_core::predict::GodotVersion;
use godot::init::GdextBuild;
use godot::prelude::*;

pub static VERSION: LazyLock<GodotVersion> = LazyLock::new(|| {
    let (major, minor, _) = GdextBuild::godot_runtime_version_triple();
    GodotVersion::new(major, minor)
});

/// Warns, once, of a version that is newer than any checked.
pub fn warn_if_unchecked() {
    static WARNING: Once = Once::new();
    WARNING.call_once(|| {
        if let Some(caveat) = VERSION.caveat() {
            godot_warn!("Arcade Motion: {caveat}");
        }
    });
}
