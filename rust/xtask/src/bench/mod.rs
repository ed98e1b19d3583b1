//! Runs godot_project/bench in a release export (see bench.gd), and prints a table.

pub mod peer;
pub mod table;

use crate::annotations::{self, Run};
use crate::library::Library;
use crate::process::{self, Screen};
use crate::{export, files, project};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::Path;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(900);

/// Runs the benchmarks whose names contain one of `filters`, or all if there is none.
/// With `peer_folder`, some of them time that addon too.
pub fn run(filters: &[String], peer_folder: Option<&Path>, list_only: bool) -> Result<()> {
    let peer = peer_folder.map(peer::find).transpose()?;
    let peer = peer.as_deref();
    let mut runs = annotations::discover("bench", "bench_")?;
    runs.retain(|run| filters.is_empty() || filters.iter().any(|f| run.name.contains(f)));
    ensure!(!runs.is_empty(), "no benchmark matches; see --list");
    if list_only {
        runs.iter().for_each(|run| println!("{}", run.name));
        return Ok(());
    }

    let scratch = files::scratch()?;
    let program = export_benchmarks(scratch.path())?;
    if let Some(manifest) = peer {
        check_peer_loads(&program, scratch.path(), manifest)?;
    }
    let mut rows = Vec::new();
    let mut failed = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let count = runs.len();
        process::progress("Timing", format!("{} ({}/{count})", run.name, index + 1));
        if let Err(error) = measure(&program, scratch.path(), peer, run, &mut rows) {
            eprintln!("{}: {error:#}", run.name);
            failed.push(run.name.as_str());
        }
    }
    print!("{}", table::markdown(&rows));
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

/// Exports the addon and bench/ alone, so that the sample game's settings change no figure.
fn export_benchmarks(scratch: &Path) -> Result<std::path::PathBuf> {
    let godot = project::prepare()?;
    Library::Release.build()?;
    let project = scratch.join("project");
    for folder in [files::ADDON, "bench"] {
        files::copy_folder(&files::project().join(folder), &project.join(folder))?;
    }
    project::create(&project, "res://bench/harness/runner.tscn")?;
    export::scratch_project(
        &godot,
        &export::Destination::host(),
        &project,
        &scratch.join("export"),
    )
}

/// One error now is clearer than the same one from every benchmark.
fn check_peer_loads(program: &Path, scratch: &Path, manifest: &Path) -> Result<()> {
    let mut command = export::command(program, scratch, 60);
    command.arg("--headless").env("BENCH_PEER", manifest);
    let failure = || format!("--peer: Godot cannot load {}", manifest.display());
    let log = process::capture(&mut command, TIMEOUT).with_context(failure)?;
    let cause = log.problems().next().unwrap_or("it has no BulletFactory2D");
    ensure!(
        log.marked("@peer").next().is_some(),
        "{}: {cause}",
        failure()
    );
    Ok(())
}

fn measure(
    program: &Path,
    scratch: &Path,
    peer: Option<&Path>,
    run: &Run,
    rows: &mut Vec<Value>,
) -> Result<()> {
    let overrides = program.with_file_name("override.cfg");
    files::write(&overrides, project::settings_text(&run.settings)?)?;
    let mut command = export::command(program, scratch, run.fps);
    let _screen = Screen::attach_if(run.drawn, &mut command)?;
    command.env("BENCH_SCRIPT", &run.script);
    command.env("BENCH_FUNCTION", &run.function);
    command.envs(peer.map(|manifest| ("BENCH_PEER", manifest)));
    let log = process::capture(&mut command, run.timeout.unwrap_or(TIMEOUT))?;

    let before = rows.len();
    for row in log.marked("@row ") {
        rows.push(serde_json::from_str(row).context("unreadable row")?);
    }
    ensure!(rows.len() > before, "it reported no row\n{log}");
    log.expect_problems(0)
}
