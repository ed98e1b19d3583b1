//! Writes the zip that users unpack into their own project.

use crate::library::Library;
use crate::{files, licenses, process};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Zips the addon into `out` with this machine's libraries, built now, or with those of every
/// platform, taken from the folder `prebuilt`.
pub fn write(out: &Path, prebuilt: Option<&Path>) -> Result<PathBuf> {
    let addon = files::project().join(files::ADDON);
    let mut entries = Vec::new();
    if let Some(folder) = prebuilt {
        for name in named_libraries(&files::read(&addon.join("arcade_motion.gdextension"))?) {
            let file = folder.join(name.trim_start_matches("bin/"));
            ensure!(file.is_file(), "{} is missing", file.display());
            entries.push((name.to_string(), fs::read(file)?));
        }
    } else {
        for library in [Library::Editor, Library::Release] {
            library.build()?;
            entries.push((library.file(), fs::read(addon.join(library.file()))?));
        }
    }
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
