//! The platforms that the addon is built for, and what Godot and Rust call each.

use clap::ValueEnum;
use std::env::consts::{ARCH, OS};

/// A system and a processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Platform {
    Linux,
    LinuxArm64,
    Windows,
    WindowsArm64,
    Web,
    Macos,
    Android,
    Ios,
}

impl Platform {
    /// This machine's.
    pub fn host() -> Self {
        match (OS, ARCH) {
            ("macos", _) => Self::Macos,
            ("windows", "aarch64") => Self::WindowsArm64,
            ("windows", _) => Self::Windows,
            (_, "aarch64") => Self::LinuxArm64,
            _ => Self::Linux,
        }
    }

    /// Each of `platforms` once, or just `None` for this machine if there is none.
    pub fn or_host(platforms: &[Self]) -> Vec<Option<Self>> {
        let chosen = Self::value_variants()
            .iter()
            .filter(|one| platforms.contains(one));
        chosen
            .copied()
            .map(Some)
            .chain(platforms.is_empty().then_some(None))
            .collect()
    }

    /// Godot's name for the system.
    pub fn system(self) -> &'static str {
        match self {
            Self::Linux | Self::LinuxArm64 => "linux",
            Self::Windows | Self::WindowsArm64 => "windows",
            Self::Web => "web",
            Self::Macos => "macos",
            Self::Android => "android",
            Self::Ios => "ios",
        }
    }

    /// Godot's name for the processor.
    pub fn architecture(self) -> &'static str {
        match self {
            Self::Linux | Self::Windows => "x86_64",
            Self::LinuxArm64 | Self::WindowsArm64 | Self::Android | Self::Ios => "arm64",
            Self::Web => "wasm32",
            Self::Macos => "universal",
        }
    }

    /// Whether Godot's editor runs there, and so needs a library of its own.
    pub fn has_editor(self) -> bool {
        matches!(self.system(), "linux" | "windows" | "macos")
    }

    /// What goes before and after a library's name.
    pub fn library_affixes(self) -> (&'static str, &'static str) {
        match self.system() {
            "windows" => ("", "dll"),
            "web" => ("", "wasm"),
            "macos" | "ios" => ("lib", "dylib"),
            _ => ("lib", "so"),
        }
    }

    /// The name of its release template among the official ones.
    pub fn template_name(self) -> String {
        let architecture = self.architecture();
        match self.system() {
            "linux" => format!("linux_release.{architecture}"),
            "windows" => format!("windows_release_{architecture}.exe"),
            "web" => "web_dlink_nothreads_release.zip".into(),
            "android" => "android_release.apk".into(),
            system => format!("{system}.zip"),
        }
    }
}

/// As `--platform` takes it.
impl std::fmt::Display for Platform {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.to_possible_value().ok_or(std::fmt::Error)?.get_name())
    }
}
