//! Finds Godot, or installs it.

use crate::{files, process};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A Godot editor of a version that can load the extension.
pub struct Godot {
    program: PathBuf,
    version: String,
}

impl Godot {
    /// Takes Godot from `GODOT4_BIN`, or else from Debian testing.
    pub fn find_or_install() -> Result<Self> {
        let program = match std::env::var_os("GODOT4_BIN") {
            Some(program) => PathBuf::from(program),
            None => {
                let script = files::root().join("rust/xtask/install-godot-debian");
                process::output(Command::new("bash").arg(script))?
                    .trim()
                    .into()
            }
        };
        let version = process::output(Command::new(&program).arg("--version"))?;
        Ok(Self { program, version })
    }

    /// What `--version` prints.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The editor's program, set to work on `project`.
    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        command.arg("--path").arg(project);
        command
    }
}

/// Gives a test run its own saved games and editor settings, under `folder`.
pub fn isolate(command: &mut Command, folder: &Path) {
    for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "APPDATA"] {
        command.env(variable, folder);
    }
    if cfg!(target_os = "macos") {
        command.env("HOME", folder);
    }
    command.env("GODOT_SILENCE_ROOT_WARNING", "1");
}
