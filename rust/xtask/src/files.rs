//! Where things are in the checkout, and copying them.

use anyhow::{Context, Result};
use std::env::{self, consts::OS};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use walkdir::WalkDir;

/// The addon's folder, inside any Godot project.
pub const ADDON: &str = "addons/arcade_motion";

/// The top of the checkout.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.ancestors().nth(2).expect("xtask is in rust/xtask")
}

/// The sample game's Godot project.
pub fn project() -> PathBuf {
    root().join("godot_project")
}

/// The user's folder for what these commands download and generate.
pub fn cache() -> Result<PathBuf> {
    Ok(user_folder(Folder::Cache)?.join("arcade-motion"))
}

pub enum Folder {
    Cache,
    Data,
}

/// One of the standard folders of this user.
pub fn user_folder(folder: Folder) -> Result<PathBuf> {
    let (variable, in_home) = match (OS, folder) {
        ("windows", Folder::Cache) => ("LOCALAPPDATA", "AppData/Local"),
        ("windows", Folder::Data) => ("APPDATA", "AppData/Roaming"),
        ("macos", Folder::Cache) => ("XDG_CACHE_HOME", "Library/Caches"),
        ("macos", Folder::Data) => ("XDG_DATA_HOME", "Library/Application Support"),
        (_, Folder::Cache) => ("XDG_CACHE_HOME", ".cache"),
        (_, Folder::Data) => ("XDG_DATA_HOME", ".local/share"),
    };
    match env::var_os(variable).filter(|value| !value.is_empty()) {
        Some(path) => Ok(path.into()),
        None => Ok(env::home_dir().context("no home folder")?.join(in_home)),
    }
}

/// A folder outside the checkout, deleted when dropped. Its name has a space and an accent, so
/// that all which runs there proves it copes with them.
pub fn scratch() -> Result<TempDir> {
    TempDir::with_prefix("arcade motión ").context("cannot create a temporary folder")
}

/// Every file under `folder`, in a fixed order.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// `path` relative to `base`, with forward slashes as Godot and zip files want.
pub fn relative(path: &Path, base: &Path) -> String {
    let inner = path.strip_prefix(base).unwrap_or(path);
    inner.to_string_lossy().replace('\\', "/")
}

/// Reads a text file.
pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Creates a folder and its parents.
pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

/// Writes a file, creating its folder.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), create_folder)?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file so that no other process sees a part of it.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let staged = path.with_added_extension(format!("{}.new", std::process::id()));
    write(&staged, contents)?;
    fs::rename(&staged, path).with_context(|| format!("cannot replace {}", path.display()))
}

/// Copies a file, creating its folder.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), create_folder)?;
    fs::copy(from, to)
        .with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))?;
    Ok(())
}

/// Copies all that is in `from` into `to`.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    walk(from)?
        .iter()
        .try_for_each(|file| copy(file, &to.join(relative(file, from))))
}

/// As [`copy_folder`] by hard links, for large files that will not be changed.
pub fn link_folder(from: &Path, to: &Path) -> Result<()> {
    for file in walk(from)? {
        let link = to.join(relative(&file, from));
        link.parent().map_or(Ok(()), create_folder)?;
        fs::hard_link(&file, &link).with_context(|| format!("cannot link {}", link.display()))?;
    }
    Ok(())
}
