//! The notices that the crates inside the libraries ask to be passed on.

use crate::{files, process};
use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const PREAMBLE: &str = "\
The libraries in bin/ contain the Rust standard library (MIT OR Apache-2.0,
https://github.com/rust-lang/rust) and the Rust crates listed below. Ship this
file, or its contents, with your game.

The godot crates (godot-rust, or gdext) are used unchanged, under the Mozilla
Public License 2.0. Their source code is at https://github.com/godot-rust/gdext
and the licence is at https://mozilla.org/MPL/2.0/. It covers those crates'
files only, and sets no terms for your game's code.

";

/// A list of the crates that are linked in, then each distinct licence text that they carry.
pub fn notices() -> Result<String> {
    let tree = "tree --package arcade-motion --features editor --edges normal,no-proc-macro \
                --prefix none --format {p}";
    let tree = process::output(process::cargo().args(tree.split(' ')))?;
    let linked: BTreeSet<_> = tree.lines().map(|l| l.trim_end_matches(" (*)")).collect();
    let metadata = "metadata --format-version 1 --filter-platform host-tuple";
    let metadata = process::output(process::cargo().args(metadata.split(' ')))?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut notices = PREAMBLE.to_string();
    let mut users_of_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        // Our own crates are listed with their paths, and so never match.
        if !linked.contains(name.as_str()) {
            continue;
        }
        notices += &format!("{name}: {} <{}>\n", field("license"), field("repository"));
        let folder = Path::new(field("manifest_path")).with_file_name("");
        for text in licence_texts(&folder)? {
            users_of_text.entry(text).or_default().push(name.clone());
        }
    }
    for (text, users) in users_of_text {
        notices += &format!("\n{:=<79}\n{}\n\n{text}\n", "", users.join(", "));
    }
    Ok(notices)
}

fn licence_texts(folder: &Path) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = files::relative(&path, folder).to_uppercase();
        let starts = ["LICEN", "COPYING", "NOTICE"];
        if path.is_file() && starts.iter().any(|start| name.starts_with(start)) {
            texts.insert(files::read(&path)?.replace('\r', "").trim_end().into());
        }
    }
    Ok(texts)
}
