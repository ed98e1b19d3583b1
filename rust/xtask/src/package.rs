//! Writes the zip that users unpack into their own project.

use crate::library::Library;
use crate::platform::Platform;
use crate::{files, licenses, process};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Godot 4.6's Asset Library leaves out a zip's top folder, `addons`, unless a file lies beside it.
pub const TOP_FILE: &str = "arcade_motion.txt";
const TOP_TEXT: &str = "Arcade Motion is in addons/arcade_motion. Its manual starts at README.md there.\n\
                        You may delete this file.\n";

/// Where a zip's libraries come from.
pub enum Libraries<'a> {
    /// Built now, for these platforms or else for this machine: the editor's, and this one.
    Built(&'a [Platform], Library),
    /// Those of every platform, from this folder.
    Prebuilt(&'a Path),
}

/// Zips the addon into `out`, with its manual and these `libraries`.
pub fn write(out: &Path, libraries: Libraries) -> Result<PathBuf> {
    let addon = files::project().join(files::ADDON);
    let mut entries = Vec::new();
    match libraries {
        Libraries::Prebuilt(folder) => {
            for name in named_libraries(&files::read(&addon.join("arcade_motion.gdextension"))?) {
                let file = folder.join(name.trim_start_matches("bin/"));
                ensure!(file.is_file(), "{} is missing", file.display());
                entries.push((name.to_string(), fs::read(file)?));
            }
        }
        Libraries::Built(platforms, for_game) => {
            for asked in Platform::or_host(platforms) {
                let platform = asked.unwrap_or(Platform::host());
                for library in for_game.with_editor(platform) {
                    library.build_for(asked)?;
                    entries.push((library.file(platform), fs::read(library.path(platform))?));
                }
            }
        }
    }
    let manual = files::walk(&files::root().join("docs"))?;
    let pages = ["README.md", "CHANGELOG.md"].map(|page| files::root().join(page));
    for file in manual.iter().chain(&pages) {
        entries.push((files::relative(file, files::root()), fs::read(file)?));
    }
    // Godot would import the manual's pictures, and export them with the game.
    entries.push(("docs/.gdignore".into(), Vec::new()));
    for file in files::walk(&addon)? {
        let name = files::relative(&file, &addon);
        if !name.starts_with("bin/") {
            entries.push((name, fs::read(file)?));
        }
    }
    entries.push(("LICENSE".into(), fs::read(files::root().join("LICENSE"))?));
    entries.push(("THIRD_PARTY.txt".into(), licenses::notices()?.into()));
    entries.sort();

    let path = out.join(concat!("arcade_motion-", env!("CARGO_PKG_VERSION"), ".zip"));
    process::progress("Packaging", path.display());
    files::create_folder(out)?;
    let staged = NamedTempFile::new_in(out)?;
    let mut zip = ZipWriter::new(staged.as_file());
    for (name, contents) in entries {
        let name = format!("{}/{name}", files::ADDON);
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&contents)?;
    }
    zip.start_file(TOP_FILE, SimpleFileOptions::default())?;
    zip.write_all(TOP_TEXT.as_bytes())?;
    zip.finish()?;
    // A temporary file is readable by its owner alone.
    let readable = fs::metadata(files::root().join("LICENSE"))?.permissions();
    staged.as_file().set_permissions(readable)?;
    staged.persist(&path).context("cannot write the zip")?;
    Ok(path)
}

/// The libraries in a .gdextension file, relative to it.
pub fn named_libraries(gdextension: &str) -> Vec<&str> {
    let quoted = gdextension.split('"');
    quoted.filter(|text| text.starts_with("bin/")).collect()
}
