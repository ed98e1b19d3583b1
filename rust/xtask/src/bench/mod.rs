//! Runs godot_project/bench in a release export (see bench.gd), and prints a table.

pub mod peer;
pub mod table;

use crate::annotations::{self, Run};
use crate::launch::{Game, Launch};
use crate::library::Library;
use crate::platform::Platform;
use crate::{export, files, process, project};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(900);

/// What to time, besides the addon on this machine.
pub struct Options {
    /// The folder of an addon that some benchmarks time too.
    pub peer: Option<PathBuf>,
    /// The platform to export for. Its benchmarks draw nothing.
    pub platform: Option<Platform>,
    /// A release template to use in place of the official one.
    pub template: Option<PathBuf>,
}

/// Runs the benchmarks whose names contain one of `filters`, or all if there is none.
pub fn run(filters: &[String], options: &Options, list_only: bool) -> Result<()> {
    let peer = options.peer.as_deref().map(peer::find).transpose()?;
    let peer = peer.as_deref();
    let mut runs = annotations::discover("bench", "bench_")?;
    runs.retain(|run| filters.is_empty() || filters.iter().any(|f| run.name.contains(f)));
    runs.retain(|run| !run.drawn || options.platform.is_none());
    ensure!(!runs.is_empty(), "no benchmark matches; see --list");
    if list_only {
        runs.iter().for_each(|run| println!("{}", run.name));
        return Ok(());
    }

    let scratch = files::scratch()?;
    let game = export_benchmarks(scratch.path(), options)?;
    if let Some(manifest) = peer {
        check_peer_loads(&game.program, scratch.path(), manifest)?;
    }
    let mut rows = Vec::new();
    let mut failed = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let count = runs.len();
        process::progress("Timing", format!("{} ({}/{count})", run.name, index + 1));
        if let Err(error) = measure(&game, peer, run, &mut rows) {
            eprintln!("{}: {error:#}", run.name);
            failed.push(run.name.as_str());
        }
    }
    print!("{}", table::markdown(&rows, game.platform));
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

/// Exports the addon and bench/ alone, so that the sample game's settings change no figure.
fn export_benchmarks(scratch: &Path, options: &Options) -> Result<Game> {
    let godot = project::prepare()?;
    Library::Release.build_for(options.platform)?;
    let project = scratch.join("project");
    for folder in [files::ADDON, "bench"] {
        files::copy_folder(&files::project().join(folder), &project.join(folder))?;
    }
    project::create(&project, "res://bench/harness/runner.tscn")?;
    let platform = options.platform.unwrap_or(Platform::host());
    let template = options.template.clone();
    let destination = export::Destination { platform, template };
    let program = export::scratch_project(&godot, &destination, &project, &scratch.join("export"))?;
    Ok(Game::new(platform, program))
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

fn measure(game: &Game, peer: Option<&Path>, run: &Run, rows: &mut Vec<Value>) -> Result<()> {
    let mut arguments = vec![
        "--".into(),
        format!("BENCH_SCRIPT={}", run.script),
        format!("BENCH_FUNCTION={}", run.function),
    ];
    arguments.extend(peer.map(|manifest| format!("BENCH_PEER={}", manifest.display())));
    let launch = Launch {
        arguments,
        settings: run.settings.clone(),
        limit: run.timeout.unwrap_or(TIMEOUT),
        is_drawn: run.drawn,
    };
    let log = game.play(run.fps, &launch)?;

    let before = rows.len();
    for row in log.marked("@row ") {
        rows.push(serde_json::from_str(row).context("unreadable row")?);
    }
    ensure!(rows.len() > before, "it reported no row\n{log}");
    log.expect_problems(0)
}
