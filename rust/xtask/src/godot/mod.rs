//! Finds Godot and its export template, or installs them.

mod official;
mod version;

use crate::files;
use crate::files::{Folder, user_folder};
use crate::platform::Platform;
use crate::process::{self, on_path};
use anyhow::{Context, Result};
use std::env::{self, consts::ARCH, consts::OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use version::Version;

/// A Godot editor of a version that can load the extension.
pub struct Godot {
    program: PathBuf,
    version: Version,
}

impl Godot {
    /// Takes Godot from `GODOT4_BIN`, then PATH, then the cache, where it installs one if needed.
    pub fn find_or_install() -> Result<Self> {
        if let Some(program) = env::var_os("GODOT4_BIN").filter(|value| !value.is_empty()) {
            let program = on_path(program.clone()).next().unwrap_or(program.into());
            return Self::at(&program).context("GODOT4_BIN is unusable");
        }
        for program in ["godot4", "godot"].into_iter().flat_map(on_path) {
            match Self::at(&program) {
                Ok(godot) => return Ok(godot),
                Err(reason) => process::progress("Skipping", format!("{reason:#}")),
            }
        }
        if official::editor()?.exists() {
            Self::at(&official::editor()?)
        } else if is_debian() && official::mirror().is_none() {
            Self::at(&install_from_debian()?)
        } else {
            Self::at(&official::install_editor()?)
        }
    }

    fn at(program: &Path) -> Result<Self> {
        let program = std::path::absolute(program)?;
        let printed = process::output(Command::new(&program).arg("--version"))?;
        let version = Version::parse(&printed).with_context(|| program.display().to_string())?;
        Ok(Self { program, version })
    }

    /// The editor's program.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The editor's program, set to work on `project`.
    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        command.arg("--path").arg(project);
        command
    }

    /// The export template for `platform`: Debian's beside the editor, the one that the user
    /// installed in the editor, or the official one, downloaded.
    pub fn release_template(&self, platform: Platform) -> Result<PathBuf> {
        let beside = self.program.canonicalize()?;
        let installed = user_folder(Folder::Data)?
            .join(if OS == "linux" { "godot" } else { "Godot" })
            .join("export_templates")
            .join(self.version.folder());
        [
            beside.with_file_name("godot-template-release"),
            installed.join(platform.template_name()),
        ]
        .into_iter()
        .skip(usize::from(platform != Platform::host()))
        .find(|path| path.exists())
        .map_or_else(
            || official::install_template(&self.version.tag(), platform),
            Ok,
        )
    }
}

/// Gives a test run its own saved games and editor settings, under `folder`.
pub fn isolate(command: &mut Command, folder: &Path) {
    for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "APPDATA"] {
        command.env(variable, folder);
    }
    if OS == "macos" {
        command.env("HOME", folder);
    }
    command.env("GODOT_SILENCE_ROOT_WARNING", "1");
}

fn is_debian() -> bool {
    let release = files::read(Path::new("/etc/os-release")).unwrap_or_default();
    ARCH == "x86_64" && release.lines().any(|line| line == "ID=debian")
}

fn install_from_debian() -> Result<PathBuf> {
    let folder = user_folder(Folder::Cache)?.join("godot-debian");
    if !folder.join("complete").exists() {
        let what = format!("Godot from Debian testing into {}", folder.display());
        process::progress("Installing", what);
    }
    let script = files::root().join("rust/xtask/install-godot-debian");
    let printed = process::output(Command::new("bash").arg(script).arg(folder))
        .context("cannot install Godot; set GODOT4_BIN to one of your own")?;
    Ok(printed.trim_end().into())
}
