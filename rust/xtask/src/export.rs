//! Exports a Godot project for this machine.

use crate::godot::{self, Godot};
use crate::{files, process, project};
use anyhow::{Context, Result};
use std::env::consts::OS;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// Exports the sample game into `out`, and returns its program. The libraries must be built.
pub fn game(godot: &Godot, out: &Path) -> Result<PathBuf> {
    let scratch = files::scratch()?;
    files::copy_folder(&files::project(), scratch.path())?;
    with_presets(godot, scratch.path(), out, presets()?)
}

/// Exports all that is in `project`, writing export presets there.
pub fn scratch_project(godot: &Godot, project: &Path, out: &Path) -> Result<PathBuf> {
    with_presets(
        godot,
        project,
        out,
        presets()?.replace("tests/*, bench/*", ""),
    )
}

fn presets() -> Result<String> {
    files::read(&files::project().join("export_presets.cfg"))
}

fn with_presets(godot: &Godot, project: &Path, out: &Path, presets: String) -> Result<PathBuf> {
    // The numbers are those in export_presets.cfg.
    let (number, preset, suffix, architecture) = match OS {
        "windows" => (1, "Windows", "exe", "x86_64"),
        "macos" => (2, "macOS", "app", "universal"),
        _ => (0, "Linux", godot::architecture(), godot::architecture()),
    };
    let template = godot.release_template()?;
    let presets = presets
        + &format!(
            "\n[preset.{number}.options]\ncustom_template/release={}\n\
             binary_format/architecture=\"{architecture}\"\n",
            serde_json::to_string(&template)?,
        );
    files::write(&project.join("export_presets.cfg"), presets)?;
    project::announce_extension(project)?;

    files::create_folder(out)?;
    let exported = std::path::absolute(out)?.join(format!("arcade_motion.{suffix}"));
    process::progress("Exporting", exported.display());
    let settings = files::scratch()?;
    let mut command = godot.command(project);
    godot::isolate(&mut command, settings.path());
    command.args(["--headless", "--export-release", preset]);
    let log = process::capture(command.arg(&exported), Duration::from_secs(600))?;
    if OS == "macos" {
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
