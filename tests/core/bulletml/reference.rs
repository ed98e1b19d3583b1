//! Every BulletML file in Debian, against libbulletml.
//!
//! The test is ignored unless asked for, since it needs g++ and [`PACKAGES`]:
//! `cargo test --test core libbulletml -- --ignored --nocapture`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use arcade_motion_core::bulletml::decode;
use glam::Vec2;

use super::{Scene, TARGET, widest_gap};

const PACKAGES: [&str; 7] = [
    "libbulletml-dev",
    "mu-cade-data",
    "noiz2sa-data",
    "parsec47-data",
    "rrootage-data",
    "torus-trooper-data",
    "tumiki-fighters-data",
];
const FRAMES: usize = 600;
/// Positions are compared once in this many frames.
const EVERY: usize = 6;
const TOLERANCE: f32 = 0.5;

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed: {errors}");
    output.stdout
}

/// The packages' files that differ from each other, by their contents.
fn files() -> BTreeMap<Vec<u8>, PathBuf> {
    let listing = output(Command::new("dpkg-query").arg("--listfiles").args(PACKAGES));
    let listing = String::from_utf8(listing).unwrap();
    let paths = listing.lines().filter(|path| path.ends_with(".xml"));
    let read = |path| std::fs::read(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    paths.map(|path| (read(path), path.into())).collect()
}

fn build_driver() -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/core/bulletml/reference.cpp");
    let driver = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bulletml-reference");
    let mut compile = Command::new("g++");
    compile.args(["-std=c++20", "-O2", "-w"]).arg(source);
    output(compile.arg("-o").arg(&driver).arg("-lbulletml"));
    driver
}

/// The widest gap, and the number of positions compared.
fn compare(driver: &Path, path: &Path, mut scene: Scene) -> Result<(f32, usize), String> {
    let (rank, seed) = (scene.rank, scene.repeat.seed as f32);
    let numbers = [rank, seed, FRAMES as f32, EVERY as f32, TARGET.x, TARGET.y];
    let arguments = numbers.map(|number| f64::from(number).to_string());
    let trace = output(Command::new(driver).arg("trace").arg(path).args(arguments));
    let mut numbers = trace.as_chunks().0.iter().copied().map(f32::from_ne_bytes);
    let mut next = || numbers.next().expect("the trace ends early");
    let (mut widest, mut compared) = (0.0_f32, 0);
    for frame in (EVERY..=FRAMES).step_by(EVERY) {
        let expected: Vec<_> = (0..next() as usize)
            .map(|_| Vec2::new(next(), next()))
            .collect();
        let gap = widest_gap(scene.after(EVERY), &expected, TOLERANCE);
        widest = widest.max(gap.map_err(|cause| format!("frame {frame}: {cause}"))?);
        compared += expected.len();
    }
    scene.faults.pop().map_or(Ok((widest, compared)), Err)
}

#[test]
#[ignore = "needs Debian's libbulletml-dev and six games' data packages"]
fn every_debian_file_agrees_with_libbulletml() {
    let (files, driver) = (files(), build_driver());
    assert!(files.len() >= 341, "only {} files", files.len());
    let (mut failures, mut widest, mut compared) = (Vec::new(), 0.0_f32, 0);
    for (bytes, path) in &files {
        let text = decode(bytes).unwrap();
        if let Err(error) = arcade_motion_core::bulletml::Pattern::parse(&text) {
            failures.push(format!("{}: {error}", path.display()));
            continue;
        }
        for (seed, rank) in [(1, 0.0), (2, 0.5), (3, 1.0)] {
            let mut scene = Scene::new(&text);
            (scene.repeat.seed, scene.rank) = (seed, rank);
            match compare(&driver, path, scene) {
                Ok((gap, count)) => (widest, compared) = (widest.max(gap), compared + count),
                Err(cause) => failures.push(format!("{} at rank {rank}: {cause}", path.display())),
            }
        }
    }
    let files = files.len();
    println!("{files} files, {compared} positions, widest gap {widest} px");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(compared > 1_000_000, "only {compared} positions");
}
