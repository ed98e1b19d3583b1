//! Builds the extension and puts it where the .gdextension file says.

use crate::{files, godot, process};
use anyhow::{Context, Result};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

/// The two builds of the extension.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Library {
    /// For the editor and games started from it. It has the F1 help.
    Editor,
    /// For exported games, debug and release alike.
    Release,
}

impl Library {
    /// Its place in the addon's folder, for this machine.
    pub fn file(self) -> String {
        let kind = match self {
            Self::Editor => "editor",
            Self::Release => "release",
        };
        // Godot knows a macOS library by no architecture, so that one file may hold both.
        let architecture = match OS {
            "macos" => String::new(),
            _ => format!(".{}", godot::architecture()),
        };
        format!("bin/{DLL_PREFIX}arcade_motion.{OS}.{kind}{architecture}{DLL_SUFFIX}")
    }

    /// Compiles it and puts it in the addon.
    pub fn build(self) -> Result<()> {
        let mut cargo = process::cargo();
        cargo.args(["build", "--package", "arcade-motion"]);
        cargo.arg("--message-format=json-render-diagnostics");
        cargo.args(["--no-default-features", "--features", "trimmed-api,threads"]);
        cargo.env(
            "GDRUST_GODOT_API_JSON",
            crate::bindings::write(self == Self::Editor)?,
        );
        match self {
            Self::Editor => cargo.args(["--features", "editor"]),
            Self::Release => cargo.arg("--release"),
        };
        let built = built_library(&process::output(&mut cargo)?)?;
        install(
            &built,
            &files::project().join(files::ADDON).join(self.file()),
        )
    }
}

/// Finds the library in cargo's messages, which know the target folder however it was set.
fn built_library(messages: &str) -> Result<PathBuf> {
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
        .filter(|message| message["target"]["name"] == "arcade_motion")
        .filter_map(|message| message["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|name| name.as_str().map(String::from))
        .find(|name| name.ends_with(DLL_SUFFIX))
        .map(PathBuf::from)
        .context("cargo built no library")
}

/// Replaces by rename, as writing into a library would crash an editor that has it loaded.
fn install(built: &Path, destination: &Path) -> Result<()> {
    if fs::read(destination).ok() == Some(fs::read(built)?) {
        return Ok(());
    }
    let staged = destination.with_extension("new");
    files::copy(built, &staged)?;
    fs::rename(&staged, destination)
        .with_context(|| format!("cannot replace {}", destination.display()))
}
