//! Exports each BulletML file as UTF-8, which is all that the web build reads.

use godot::classes::{EditorExportPlugin, IEditorExportPlugin};

use crate::bulletml::read_as_utf8;
use crate::runtime::prelude::*;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct BulletMLExporter {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for BulletMLExporter {
    fn get_name(&self) -> GString {
        "BulletML".into()
    }

    fn export_file(&mut self, path: GString, class: GString, _features: PackedStringArray) {
        // A `.tres` file may hold one too.
        let is_file = class == "BulletML" && crate::bulletml::is_pattern(&path);
        if let Some(bytes) = is_file.then(|| read_as_utf8(&path)).flatten() {
            self.base_mut().add_file(&path, &bytes, false);
            self.base_mut().skip();
        }
    }

    // godot-rust asks for the rest, but the engine calls them only after a `_begin_customize_*`.
    fn customize_resource(&mut self, _: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
