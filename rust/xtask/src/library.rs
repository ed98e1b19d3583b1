//! Builds the extension and puts it where the .gdextension file says.

use crate::platform::Platform;
use crate::{bindings, files, inspect, process, toolchain};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The builds of the extension.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Library {
    /// For the editor and games started from it. It has the F1 help.
    Editor,
    /// For exported games, debug and release alike.
    Release,
    /// In place of that, for a template that lacks classes which the addon uses. It looks each
    /// engine method up when it is first called, which godot-rust cannot combine with threads.
    Trimmed,
}

impl Library {
    /// The one for exported games.
    pub fn for_game(is_trimmed: bool) -> Self {
        if is_trimmed {
            Self::Trimmed
        } else {
            Self::Release
        }
    }

    /// This one, and the editor's if `platform` has an editor.
    pub fn with_editor(self, platform: Platform) -> impl Iterator<Item = Self> {
        let editor = platform.has_editor().then_some(Self::Editor);
        editor.into_iter().chain([self])
    }

    /// Its place in the addon's folder.
    pub fn file(self, platform: Platform) -> String {
        let kind = match self {
            Self::Editor => "editor",
            Self::Release | Self::Trimmed => "release",
        };
        // Godot knows a macOS library by no architecture, so that one file may hold both.
        let architecture = match platform {
            Platform::Macos => String::new(),
            _ => format!(".{}", platform.architecture()),
        };
        let (system, (prefix, suffix)) = (platform.system(), platform.library_affixes());
        format!("bin/{prefix}arcade_motion.{system}.{kind}{architecture}.{suffix}")
    }

    /// Its full path in the sample project.
    pub fn path(self, platform: Platform) -> PathBuf {
        files::project()
            .join(files::ADDON)
            .join(self.file(platform))
    }

    /// Compiles it for this machine alone, with no other tool than cargo, and puts it in the addon.
    pub fn build(self) -> Result<()> {
        let platform = Platform::host();
        // An editor has every method, and with all of them godot-rust is compiled again less often.
        let api = bindings::write(self == Self::Editor, self == Self::Editor)?;
        let mut cargo = process::cargo();
        cargo
            .arg("build")
            .args((self != Self::Editor).then_some("--release"));
        let built = self.compile(&mut cargo, platform, &api)?;
        install(
            &fs::read(built.context("cargo built no library")?)?,
            &self.path(platform),
        )
    }

    /// Compiles it for every machine of `platform`, checks it, and puts it in the addon. With no
    /// platform it is [`build`](Self::build).
    pub fn build_for(self, platform: Option<Platform>) -> Result<()> {
        let Some(platform) = platform else {
            return self.build();
        };
        // With bindings of its own, each library would make the other's build stale.
        let api = bindings::write(platform.has_editor() && self != Self::Trimmed, false)?;
        let built = self.compile(&mut toolchain::cargo_build(platform)?, platform, &api)?;
        let built = match platform {
            Platform::Macos => toolchain::sign_universal_library()?,
            _ => built.context("cargo built no library")?,
        };
        let bytes = fs::read(&built)?;
        inspect::check(&bytes, platform)
            .with_context(|| format!("{} is unfit", built.display()))?;
        install(&bytes, &self.path(platform))
    }

    fn compile(
        self,
        cargo: &mut Command,
        platform: Platform,
        api: &Path,
    ) -> Result<Option<PathBuf>> {
        cargo.args([
            "--package",
            "arcade-motion",
            "--message-format=json-render-diagnostics",
        ]);
        cargo.args([
            "--no-default-features",
            "--features",
            "trimmed-api",
            "--features",
        ]);
        cargo.arg(match (platform, self) {
            (Platform::Web, _) => "web",
            (_, Self::Trimmed) => "lazy-methods",
            _ => "threads",
        });
        cargo.env(bindings::VARIABLE, api);
        if platform == Platform::Macos {
            // macOS can refuse a Rust library that has been stripped.
            cargo.env("CARGO_PROFILE_RELEASE_STRIP", "none");
        }
        cargo.args((self == Self::Editor).then_some("--features=editor"));
        Ok(built_library(&process::output(cargo)?, platform))
    }
}

/// Finds the library in cargo's messages, which know the target folder however it was set.
fn built_library(messages: &str, platform: Platform) -> Option<PathBuf> {
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
        .filter(|message| message["target"]["name"] == "arcade_motion")
        .filter_map(|message| message["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|name| name.as_str().map(PathBuf::from))
        .find(|path| path.extension() == Some(platform.library_affixes().1.as_ref()))
}

/// Replaces by rename, as writing into a library would crash an editor that has it loaded.
fn install(bytes: &[u8], destination: &Path) -> Result<()> {
    if fs::read(destination).is_ok_and(|installed| installed == bytes) {
        return Ok(());
    }
    files::write_atomically(destination, bytes)
}
