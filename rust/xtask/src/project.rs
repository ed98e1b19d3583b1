//! Importing a Godot project, and changing its settings.

use crate::godot::Godot;
use crate::library::Library;
use crate::{files, process};
use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use std::fs;
use std::path::Path;
use std::time::Duration;

/// Makes the sample project ready to run: gets Godot, builds the editor's library and imports.
pub fn prepare() -> Result<Godot> {
    let godot = Godot::find_or_install()?;
    Library::Editor.build()?;
    import(&godot, &files::project())?;
    Ok(godot)
}

/// Imports `project`, unless nothing that an import reads has changed since the last one.
pub fn import(godot: &Godot, project: &Path) -> Result<()> {
    let stamp = project.join(".godot/xtask_import_stamp");
    if files::read(&stamp).ok() == Some(import_inputs(godot, project)?) {
        return Ok(());
    }
    let log = try_import(godot, project)?;
    // A script that does not parse must not keep the editor, where it can be mended, from opening.
    if log.problems().next().is_some() {
        eprint!("{log}");
    }
    files::write(&stamp, import_inputs(godot, project)?)
}

/// Imports `project`, and returns what Godot logged.
pub fn try_import(godot: &Godot, project: &Path) -> Result<process::Log> {
    process::progress("Importing", project.display());
    announce_extension(project)?;
    let mut command = godot.command(project);
    command.args(["--headless", "--import"]);
    process::capture(&mut command, Duration::from_secs(600))
}

/// Godot 4.6 aborts on exit from a headless run in which it first discovers an extension.
pub fn announce_extension(project: &Path) -> Result<()> {
    files::write(
        &project.join(".godot/extension_list.cfg"),
        format!("res://{}/arcade_motion.gdextension\n", files::ADDON),
    )
}

/// A digest of the project's file names, assets, resource ids and global class names.
fn import_inputs(godot: &Godot, project: &Path) -> Result<String> {
    let mut digest = Sha256::new_with_prefix(godot.program().as_os_str().as_encoded_bytes());
    let binaries = format!("{}/bin/", files::ADDON);
    for file in files::walk(project)? {
        let name = files::relative(&file, project);
        if name.starts_with('.') || name.starts_with(&binaries) {
            continue;
        }
        digest.update(&name);
        if name.ends_with(".gd") || name.ends_with(".tscn") || name.ends_with(".tres") {
            let declarations = ["class_name ", "extends ", "[gd_"];
            files::read(&file)?
                .lines()
                .filter(|line| declarations.iter().any(|start| line.starts_with(start)))
                .for_each(|line| digest.update(line));
        } else if name != "project.godot" {
            digest.update(fs::read(&file)?);
        }
    }
    Ok(hex::encode(digest.finalize()))
}

/// Makes `folder` a project with Godot's default settings, but for a renderer that needs no GPU.
pub fn create(folder: &Path, main_scene: &str) -> Result<()> {
    files::write(&folder.join("project.godot"), "config_version=5\n")?;
    let settings = [
        "application/config/name=\"Scratch\"",
        &format!("application/run/main_scene=\"{main_scene}\""),
        "rendering/renderer/rendering_method=\"gl_compatibility\"",
        // An export for macOS insists on it.
        "rendering/textures/vram_compression/import_etc2_astc=true",
    ];
    override_settings(folder, &settings)
}

/// Overrides settings in a scratch project.
pub fn override_settings(project: &Path, settings: &[impl AsRef<str>]) -> Result<()> {
    let path = project.join("project.godot");
    files::write(&path, files::read(&path)? + &settings_text(settings)?)
}

/// Settings, each of which reads `section/name=value`, as Godot's files have them.
pub fn settings_text(settings: &[impl AsRef<str>]) -> Result<String> {
    let mut text = String::new();
    for setting in settings.iter().map(AsRef::as_ref) {
        let (section, assignment) = setting
            .split_once('/')
            .with_context(|| format!("the setting `{setting}` is not section/name=value"))?;
        text += &format!("\n[{section}]\n{assignment}\n");
    }
    Ok(text)
}
