//! The benchmarks' table, and the folder that `--peer` names.

use serde_json::json;
use std::env::consts::OS;
use xtask::bench::{peer, table};
use xtask::files;
use xtask::platform::Platform;

#[test]
fn the_table_has_a_column_for_a_peer_only_if_one_was_timed() {
    let mut row = json!({"title": "Bullets", "seconds": 5e-5, "unit": "frame"});
    let text = table::markdown(std::slice::from_ref(&row), Platform::Linux);
    let alone = "| Workload | Arcade Motion |\n| --- | --- |\n| Bullets | 50.0 µs a frame |\n";
    assert!(text.starts_with(alone), "{text}");

    row["peer_name"] = "Other".into();
    row["peer"] = 4e-3.into();
    let text = table::markdown(&[row], Platform::Linux);
    assert!(text.contains("| Arcade Motion | Other |\n"), "{text}");
    assert!(text.contains("a frame | 4.00 ms (80.0×) |\n"), "{text}");
}

#[test]
fn a_peer_folder_is_refused_with_what_it_lacks() {
    let scratch = files::scratch().unwrap();
    let folder = scratch.path().join("peer");
    let assert_refused = |cause: &str| {
        let error = format!("{:#}", peer::find(&folder).unwrap_err());
        assert!(error.contains(cause), "{error}");
    };
    assert_refused("is not a folder");
    files::create_folder(&folder).unwrap();
    assert_refused("has no blastbullets2d.gdextension");

    let manifest = folder.join("blastbullets2d.gdextension");
    let others = format!("[libraries]\nweb.release = \"./web\"\n{OS}.debug = \"./debug\"\n");
    files::write(&manifest, &others).unwrap();
    assert_refused("names no release library");
    files::write(&manifest, format!("{others}{OS}.release = \"./bin/fast\"")).unwrap();
    assert_refused("has no bin/fast");
    files::write(&folder.join("bin/fast"), "").unwrap();
    assert_eq!(peer::find(&folder).unwrap(), manifest);
}
