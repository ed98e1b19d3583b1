#[allow(dead_code)]
mod scene;

use godot::prelude::*;
struct ArcadeMotion;
#[gdextension]
unsafe impl ExtensionLibrary for ArcadeMotion {}
