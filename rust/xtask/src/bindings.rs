//! Cuts Godot's API down to the classes and methods that the extension uses.
//!
//! godot-rust binds every class that it is told of, and looks up all their methods at start-up. With
//! the whole API that takes minutes to compile, makes a library several times the size, and panics
//! in an engine that was built without some module.

use crate::files;
use anyhow::{Context, Result};
use regex::Regex;
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::LazyLock;

/// Classes whose methods godot-rust's own code calls. Every build of the engine has them whole.
const KEPT_WHOLE: [&str; 15] = [
    "ClassDB",
    "Engine",
    "FileAccess",
    "Node",
    "OS",
    "Object",
    "PackedScene",
    "RefCounted",
    "Resource",
    "ResourceLoader",
    "ResourceSaver",
    "SceneTree",
    "Script",
    "ScriptLanguage",
    "Time",
];
/// What else godot-rust's own code names, in the form of source code.
const GODOT_RUST: &str = "
    use classes::{EditorPlugin, MultiplayerApi, MultiplayerPeer, Node2D, Node3D,
        ScriptExtension, ScriptLanguageExtension, Window};";

/// Tells godot-rust where the API is.
pub const VARIABLE: &str = "GDRUST_GODOT_API_JSON";

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").unwrap());

/// Writes the API for the editor's library or the game's, and returns its path. The name changes
/// with the contents, which is how godot-rust notices.
pub fn write(for_editor: bool, all_methods: bool) -> Result<PathBuf> {
    let folder = files::root().join("rust/extension/src");
    let mut source = String::from(GODOT_RUST);
    for file in files::walk(&folder)? {
        if for_editor || !file.starts_with(folder.join("editor")) {
            source += &files::read(&file)?;
        }
    }
    let whole = gdextension_api::version_4_6::load_extension_api_json();
    let text = trim(serde_json::from_str(&whole)?, &source, all_methods)?.to_string();
    let name = format!(
        "godot-api-{}.json",
        hex::encode(&Sha256::digest(&text)[..8])
    );
    let path = files::cache()?.join(name);
    if !path.exists() {
        files::write_atomically(&path, text)?;
    }
    Ok(path)
}

/// Keeps the classes that `source` imports, those that the methods it calls take or return, and
/// their ancestors. Of their methods it keeps those that `source` names, unless asked for
/// `all_methods`.
pub fn trim(mut api: Value, source: &str, all_methods: bool) -> Result<Value> {
    let classes = api["classes"]
        .as_array()
        .context("the API has no classes")?;
    let by_name: BTreeMap<_, _> = classes
        .iter()
        .map(|class| (name_of(class), class))
        .collect();
    // godot-rust spells ClassDB as ClassDb, and its module as class_db.
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let imports = Regex::new(r"classes::(\{[^;]*|\w+)")?;
    let imported: BTreeSet<_> = imports
        .find_iter(source)
        .flat_map(|import| WORD.find_iter(import.as_str()))
        .map(|word| plain(word.as_str()))
        .collect();
    let calls = Regex::new(r"\.(\w+?)(?:_ex)?\(")?;
    let called: BTreeSet<_> = calls
        .captures_iter(source)
        .map(|call| call[1].to_string())
        .collect();

    let named: BTreeSet<_> = WORD
        .find_iter(source)
        .map(|word| word.as_str().trim_end_matches("_ex"))
        .collect();

    let is_imported = |name: &&String| {
        imported.contains(&plain(name)) || imported.contains(&format!("i{}", plain(name)))
    };
    let mut due: Vec<String> = by_name.keys().filter(is_imported).cloned().collect();
    due.extend(KEPT_WHOLE.map(String::from));
    let mut kept = BTreeSet::new();
    while let Some(name) = due.pop() {
        let Some(class) = by_name.get(&name).filter(|_| kept.insert(name.clone())) else {
            continue;
        };
        due.extend(class["inherits"].as_str().map(String::from));
        let methods = class["methods"].as_array().into_iter().flatten();
        due.extend(
            methods
                .filter(|method| called.contains(&name_of(method)))
                .flat_map(type_names),
        );
    }

    let dropped: BTreeSet<_> = by_name
        .into_keys()
        .filter(|name| !kept.contains(name))
        .collect();
    let is_usable = |item: &Value| type_names(item).iter().all(|name| !dropped.contains(name));
    retain(&mut api["classes"], |class| kept.contains(&name_of(class)));
    retain(&mut api["singletons"], is_usable);
    for class in api["classes"].as_array_mut().into_iter().flatten() {
        if !all_methods
            && !KEPT_WHOLE.contains(&name_of(class).as_str())
            && let Some(methods) = class.get_mut("methods")
        {
            retain(methods, |method| {
                method["is_virtual"] == true || named.contains(name_of(method).as_str())
            });
        }
        for part in ["methods", "signals", "properties"] {
            if let Some(items) = class.get_mut(part) {
                retain(items, is_usable);
            }
        }
    }
    retain(&mut api["native_structures"], |structure| {
        let format = structure["format"].as_str().unwrap_or_default();
        WORD.find_iter(format)
            .all(|word| !dropped.contains(word.as_str()))
    });
    Ok(api)
}

fn name_of(item: &Value) -> String {
    item["name"].as_str().unwrap_or_default().into()
}

fn retain(list: &mut Value, keep: impl Fn(&Value) -> bool) {
    if let Some(items) = list.as_array_mut() {
        items.retain(keep);
    }
}

/// The words in the types of a method, signal, property or singleton, as in `enum::Node.ProcessMode`.
fn type_names(item: &Value) -> Vec<String> {
    let arguments = item["arguments"].as_array().into_iter().flatten();
    let typed = arguments.chain([item, &item["return_value"]]);
    let types = typed.filter_map(|part| part["type"].as_str());
    types
        .flat_map(|text| WORD.find_iter(text))
        .map(|word| word.as_str().into())
        .collect()
}
