//! Downloads Godot's official release into the user's cache.

use crate::platform::Platform;
use crate::{files, process};
use anyhow::{Context, Result, ensure};
use digest_io::IoWrapper;
use sha2::{Digest, Sha512};
use std::env::{self, consts::OS};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::{NamedTempFile, TempDir};
use zip::ZipArchive;

const TAG: &str = "4.6.3-stable";
const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";

/// The address that the user wants releases from, in place of the official one.
pub fn mirror() -> Option<String> {
    env::var("GODOT4_MIRROR").ok().filter(|url| !url.is_empty())
}

fn cache(tag: &str) -> Result<PathBuf> {
    Ok(files::cache()?.join(format!("godot-{tag}")))
}

/// The editor's archive for this machine, and the program inside it.
fn editor_names() -> (String, String) {
    let stem = format!("Godot_v{TAG}");
    match (OS, Platform::host().architecture()) {
        ("macos", _) => (
            format!("{stem}_macos.universal.zip"),
            "Godot.app/Contents/MacOS/Godot".into(),
        ),
        ("windows", _) => (
            format!("{stem}_win64.exe.zip"),
            format!("{stem}_win64_console.exe"),
        ),
        (_, architecture) => (
            format!("{stem}_linux.{architecture}.zip"),
            format!("{stem}_linux.{architecture}"),
        ),
    }
}

/// Where the editor is, once installed.
pub fn editor() -> Result<PathBuf> {
    Ok(cache(TAG)?.join("editor").join(editor_names().1))
}

/// Installs the editor. An interrupted install leaves nothing that a later run would take for it.
pub fn install_editor() -> Result<PathBuf> {
    let cache = cache(TAG)?;
    let mut archive = download(TAG, &editor_names().0)?;
    let staged = TempDir::new_in(&cache)?;
    archive.extract(staged.path())?;
    fs::rename(staged.path(), cache.join("editor"))
        .with_context(|| format!("cannot install into {}", cache.display()))?;
    editor()
}

/// The release template of the version `tag`, downloaded unless it is in the cache.
pub fn install_template(tag: &str, platform: Platform) -> Result<PathBuf> {
    let cache = cache(tag)?;
    let template = cache.join(platform.template_name());
    if !template.exists() {
        let mut archive = download(tag, &format!("Godot_v{tag}_export_templates.tpz"))?;
        let mut entry = archive.by_name(&format!("templates/{}", platform.template_name()))?;
        let mut staged = NamedTempFile::new_in(&cache)?;
        io::copy(&mut entry, &mut staged)?;
        staged.persist(&template)?;
    }
    Ok(template)
}

/// Fetches a zip file of a release, and checks it against the release's list of checksums.
fn download(tag: &str, name: &str) -> Result<ZipArchive<NamedTempFile>> {
    let cache = cache(tag)?;
    files::create_folder(&cache)?;
    let base = mirror().unwrap_or(RELEASES.into());
    let base = format!("{}/{tag}", base.trim_end_matches('/'));

    let sums = files::read(fetch(&format!("{base}/SHA512-SUMS.txt"), &cache)?.path())?;
    let expected = sums
        .lines()
        .filter_map(|line| line.split_once(' '))
        .find(|(_, file)| file.trim_start_matches([' ', '*']) == name)
        .with_context(|| format!("SHA512-SUMS.txt has no checksum for {name}"))?
        .0;

    let file = fetch(&format!("{base}/{name}"), &cache)?;
    let mut digest = IoWrapper(Sha512::new());
    io::copy(&mut File::open(file.path())?, &mut digest)?;
    ensure!(
        hex::encode(digest.0.finalize()).eq_ignore_ascii_case(expected),
        "{name} does not match its checksum, so it was discarded; try again"
    );
    Ok(ZipArchive::new(file)?)
}

/// Windows, macOS and nearly every Linux ship curl, which knows the system's proxy and
/// certificates and shows progress.
fn fetch(url: &str, folder: &Path) -> Result<NamedTempFile> {
    process::progress("Downloading", url);
    let file = NamedTempFile::new_in(folder)?;
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--location", "--progress-bar", "--retry", "2"]);
    process::run(curl.args(["--url", url]).stdout(file.reopen()?)).with_context(|| {
        format!("cannot download {url}; install Godot yourself and set GODOT4_BIN, or name a template with --template")
    })?;
    Ok(file)
}
