//! The zip of all platforms that a release holds.

use std::fs::File;
use xtask::{files, package};
use zip::ZipArchive;

#[test]
fn a_release_needs_and_holds_every_library_that_the_gdextension_names() {
    let addon = files::project().join(files::ADDON);
    let gdextension = files::read(&addon.join("arcade_motion.gdextension")).unwrap();
    let libraries = package::named_libraries(&gdextension);
    for platform in [
        ".linux.",
        ".windows.",
        ".macos.",
        ".web.",
        ".android.",
        ".ios.",
    ] {
        assert!(libraries.iter().any(|name| name.contains(platform)));
    }

    let scratch = files::scratch().unwrap();
    let (out, bin) = (scratch.path().join("out"), scratch.path().join("bin"));
    for library in &libraries {
        let error = package::write(&out, package::Libraries::Prebuilt(&bin))
            .unwrap_err()
            .to_string();
        assert!(error.contains("is missing") && !out.exists(), "{error}");
        files::write(&scratch.path().join(library), library).unwrap();
    }
    let zip = package::write(&out, package::Libraries::Prebuilt(&bin)).unwrap();
    let mut zip = ZipArchive::new(File::open(zip).unwrap()).unwrap();
    for library in libraries {
        let entry = zip.by_name(&format!("{}/{library}", files::ADDON)).unwrap();
        assert_eq!(std::io::read_to_string(entry).unwrap(), library);
    }
}
