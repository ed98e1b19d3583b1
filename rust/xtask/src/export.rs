//! Exports a Godot project.

use crate::godot::{self, Godot};
use crate::platform::Platform;
use crate::{files, process, project};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// Where a game is to run.
#[derive(Clone)]
pub struct Destination {
    pub platform: Platform,
    /// A release template to use in place of the official one.
    pub template: Option<PathBuf>,
}

impl Destination {
    /// This machine.
    pub fn host() -> Self {
        Self {
            platform: Platform::host(),
            template: None,
        }
    }
}

/// Exports the sample game into `out`, and returns its program or page. The libraries must be built.
pub fn game(godot: &Godot, destination: &Destination, out: &Path) -> Result<PathBuf> {
    let scratch = files::scratch()?;
    files::copy_folder(&files::project(), scratch.path())?;
    with_presets(godot, destination, scratch.path(), out, presets()?)
}

/// Exports all that is in `project`, writing export presets there.
pub fn scratch_project(
    godot: &Godot,
    destination: &Destination,
    project: &Path,
    out: &Path,
) -> Result<PathBuf> {
    let presets = presets()?
        .replace("tests/*, bench/*", "")
        .replace("include_filter=\"\"", "include_filter=\"*.cfg\"");
    with_presets(godot, destination, project, out, presets)
}

fn presets() -> Result<String> {
    files::read(&files::project().join("export_presets.cfg"))
}

fn with_presets(
    godot: &Godot,
    destination: &Destination,
    project: &Path,
    out: &Path,
    presets: String,
) -> Result<PathBuf> {
    let platform = destination.platform;
    let architecture = platform.architecture();
    // The numbers are those in export_presets.cfg.
    let (number, preset, file) = match platform.system() {
        "linux" => (0, "Linux", format!("arcade_motion.{architecture}")),
        "windows" => (1, "Windows", "arcade_motion.exe".into()),
        "macos" => (2, "macOS", "arcade_motion.app".into()),
        "web" => (3, "Web", "index.html".into()),
        "android" => (4, "Android", "arcade_motion.apk".into()),
        _ => (5, "iOS", "arcade_motion.ipa".into()),
    };
    let template = match &destination.template {
        Some(own) => own
            .canonicalize()
            .with_context(|| format!("there is no template {}", own.display()))?,
        None => godot.release_template(platform)?,
    };
    let presets = presets
        + &format!(
            "\n[preset.{number}.options]\ncustom_template/release={}\n\
             binary_format/architecture=\"{architecture}\"\n",
            serde_json::to_string(&template)?,
        );
    files::write(&project.join("export_presets.cfg"), presets)?;
    project::announce_extension(project)?;

    files::create_folder(out)?;
    let exported = std::path::absolute(out)?.join(file);
    process::progress("Exporting", exported.display());
    let settings = files::scratch()?;
    let mut command = godot.command(project);
    // The paths of a phone's SDK and keys are in the user's editor settings.
    if !matches!(platform, Platform::Android | Platform::Ios) {
        godot::isolate(&mut command, settings.path());
    }
    command.args(["--headless", "--export-release", preset]);
    let log = process::capture(command.arg(&exported), Duration::from_secs(600))?;
    if platform == Platform::Macos {
        // Godot warns of every game that is not notarised.
        log.problems().for_each(|problem| eprintln!("{problem}"));
        let programs = files::walk(&exported.join("Contents/MacOS"))?;
        return programs.into_iter().next().context("the app is empty");
    }
    log.expect_problems(0).context("the export failed")?;
    Ok(exported)
}

/// An exported program, set to run at a fixed frame rate from `folder`, where it keeps its data.
pub fn command(program: &Path, folder: &Path, fps: u32) -> Command {
    let mut command = Command::new(program);
    godot::isolate(&mut command, folder);
    command.current_dir(folder);
    command.args(["--fixed-fps", &fps.to_string()]);
    command
}
