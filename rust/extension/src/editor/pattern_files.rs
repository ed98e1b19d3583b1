//! BulletML files that were in the project before the addon was.
//!
//! The editor remembers those as text files until they change, and so would neither assign nor
//! export them.

use godot::classes::EditorInterface;
use godot::classes::object::ConnectFlags;

use crate::bulletml::is_pattern;
use crate::runtime::prelude::*;

/// Calls `callable` once, when the editor next has its list of files.
pub fn after_scan(callable: &Callable) {
    if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
        files.connect_flags("filesystem_changed", callable, ConnectFlags::ONE_SHOT);
    }
}

/// Has the editor look again at each text file that is a pattern.
pub fn retype() {
    let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() else {
        return;
    };
    let mut folders = vec![files.call("get_filesystem", &[])];
    while let Some(folder) = folders.pop() {
        let count = |method: &str| 0..folder.call(method, &[]).to::<i64>();
        folders.extend(count("get_subdir_count").map(|i| folder.call("get_subdir", vslice![i])));
        for index in count("get_file_count") {
            let text = |method: &str| folder.call(method, vslice![index]).stringify();
            if text("get_file_type") == "TextFile" && is_pattern(&text("get_file_path")) {
                files.update_file(&text("get_file_path"));
            }
        }
    }
}
