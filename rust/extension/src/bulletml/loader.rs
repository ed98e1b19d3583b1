//! Makes a BulletML file a resource, in the editor and in an exported game.
//!
//! An importer would claim every `.xml` file in the project, and keep them out of exports. A loader
//! can look at each one's root, and leave the others alone.

use std::cell::Cell;

use arcade_motion_core::bulletml::{MOST_BYTES, decode, is_bulletml};
use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, IResourceFormatLoader, ResourceLoader};

use super::{BulletML, Document, Status};
use crate::runtime::prelude::*;

/// An `.xml` file's root must start within this many bytes.
const LONGEST_PROLOGUE: usize = 1 << 16;

thread_local! {
    /// The engine owns it.
    static LOADER: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

pub fn add_loader() {
    let loader = BulletMLLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    LOADER.set(Some(loader.instance_id()));
}

pub fn remove_loader() {
    let find = |id| Gd::<BulletMLLoader>::try_from_instance_id(id).ok();
    if let Some(loader) = LOADER.take().and_then(find) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

fn extension(path: &GString) -> String {
    path.get_extension().to_string().to_ascii_lowercase()
}

pub(super) fn has_extension(path: &GString) -> bool {
    matches!(extension(path).as_str(), "xml" | "bulletml")
}

/// Up to `most` bytes from the start of a file.
fn read(path: &GString, most: usize) -> Option<PackedByteArray> {
    let mut file = FileAccess::open(path, ModeFlags::READ)?;
    let length = file.get_length().min(most as u64);
    Some(file.get_buffer(length as i64))
}

/// A pattern file in a form that the web build can read, if it can be decoded.
#[cfg(feature = "editor")]
pub fn read_as_utf8(path: &GString) -> Option<PackedByteArray> {
    use arcade_motion_core::bulletml::BYTE_ORDER_MARK;

    let text = decode(read(path, MOST_BYTES + 1)?.as_slice()).ok()?;
    Some([BYTE_ORDER_MARK, &text].concat().as_bytes().into())
}

pub fn is_pattern(path: &GString) -> bool {
    match extension(path).as_str() {
        "xml" => read(path, LONGEST_PROLOGUE).is_some_and(|start| is_bulletml(start.as_slice())),
        other => other == "bulletml",
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct BulletMLLoader;

#[godot_api]
impl IResourceFormatLoader for BulletMLLoader {
    /// The editor already scans `.xml` files, as text. If they were listed here, those that are not
    /// BulletML would stop being text files.
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [GString::from("bulletml")].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "BulletML" || class == "Resource"
    }

    fn recognize_path(&self, path: GString, class: StringName) -> bool {
        (class.is_empty() || self.handles_type(class)) && is_pattern(&path)
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if is_pattern(&path) { "BulletML" } else { "" }.into()
    }

    /// A wrong file still loads, as a pattern that fires nothing, so that its scenes open.
    fn load(&self, path: GString, _original: GString, _threads: bool, _cache: i32) -> Variant {
        let Some(bytes) = read(&path, MOST_BYTES + 1) else {
            return Status::ERR_FILE_CANT_OPEN.ord().to_variant();
        };
        let document = match decode(bytes.as_slice()) {
            Ok(text) => Document::read(GString::from(&text), &path.to_string()),
            Err(error) => Document {
                error: Some(error),
                ..Document::default()
            },
        };
        if let Some(error) = &document.error {
            log_error!("BulletML: {path}, {error}. The pattern fires nothing.");
        }
        Gd::from_init_fn(|base| BulletML::with_state(base, document)).to_variant()
    }
}
