//! Runs godot_project/bench in a release export (see bench.gd), and prints a table.

mod table;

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
pub fn run(filters: &[String], list_only: bool) -> Result<()> {
    let mut runs = annotations::discover("bench", "bench_")?;
    runs.retain(|run| filters.is_empty() || filters.iter().any(|f| run.name.contains(f)));
    ensure!(!runs.is_empty(), "no benchmark matches; see --list");
    if list_only {
        runs.iter().for_each(|run| println!("{}", run.name));
        return Ok(());
    }

    let scratch = files::scratch()?;
    let program = export_benchmarks(scratch.path())?;
    let mut rows = Vec::new();
    let mut failed = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let count = runs.len();
        process::progress("Timing", format!("{} ({}/{count})", run.name, index + 1));
        if let Err(error) = measure(&program, scratch.path(), run, &mut rows) {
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
    export::scratch_project(&godot, &project, &scratch.join("export"))
}

fn measure(program: &Path, scratch: &Path, run: &Run, rows: &mut Vec<Value>) -> Result<()> {
    let overrides = program.with_file_name("override.cfg");
    files::write(&overrides, project::settings_text(&run.settings)?)?;
    let mut command = export::command(program, scratch, run.fps);
    let _screen = Screen::attach_if(run.drawn, &mut command)?;
    command.env("BENCH_SCRIPT", &run.script);
    command.env("BENCH_FUNCTION", &run.function);
    let log = process::capture(&mut command, run.timeout.unwrap_or(TIMEOUT))?;

    let before = rows.len();
    for row in log.marked("@row ") {
        rows.push(serde_json::from_str(row).context("unreadable row")?);
    }
    ensure!(rows.len() > before, "it reported no row\n{log}");
    log.expect_problems(0)
}
