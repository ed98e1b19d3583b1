use godot::prelude::*;
struct ArcadeMotion;
#[gdextension]
unsafe impl ExtensionLibrary for ArcadeMotion {}
