//! The peer that `--peer` names: a build of BlastBullets2D, made elsewhere.

use crate::files;
use crate::platform::Platform;
use anyhow::{Context, Result, ensure};
use std::env::consts::OS;
use std::path::{Path, PathBuf};

const MANIFEST: &str = "blastbullets2d.gdextension";

/// The peer's `.gdextension` file in `folder`, if the release library that it names is there too.
pub fn find(folder: &Path) -> Result<PathBuf> {
    let shown = folder.display();
    ensure!(folder.is_dir(), "--peer: {shown} is not a folder");
    let manifest = std::path::absolute(folder.join(MANIFEST))?;
    ensure!(
        manifest.is_file(),
        "--peer: {shown} has no {MANIFEST}; name the folder of BlastBullets2D that holds it"
    );
    let library = release_library(&files::read(&manifest)?)
        .with_context(|| format!("--peer: {MANIFEST} names no release library for this machine"))?;
    ensure!(
        folder.join(&library).exists(),
        "--peer: {shown} has no {library}; build the peer with target=template_release"
    );
    Ok(manifest)
}

/// The first library whose feature tags all hold in a release export on this machine.
fn release_library(manifest: &str) -> Option<String> {
    let features = [OS, "release", Platform::host().architecture()];
    let mut entries = manifest.lines().filter_map(|line| line.split_once('='));
    let (_, path) =
        entries.find(|(tags, _)| tags.trim().split('.').all(|tag| features.contains(&tag)))?;
    Some(
        path.trim()
            .trim_matches('"')
            .trim_start_matches("./")
            .into(),
    )
}
