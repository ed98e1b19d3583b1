//! Runs each `func test_*` under godot_project/tests in a Godot of its own.

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use std::time::Duration;
use xtask::annotations::{self, Run};
use xtask::process::{self, Log, Screen};
use xtask::{files, godot, project};

pub const RUNNER: &str = "res://tests/harness/runner";
const TIMEOUT: Duration = Duration::from_secs(180);
/// Ends an `await` that never resumes much sooner than the clock would.
const FRAME_LIMIT: u32 = 200_000;

pub fn trials() -> Result<Vec<Trial>> {
    let runs = annotations::discover("tests", "test_")?;
    Ok(runs
        .into_iter()
        .map(|run| trial(run, String::new()))
        .collect())
}

/// A scenario, which may read `input` from the environment variable SCENARIO_INPUT.
pub fn trial(run: Run, input: String) -> Trial {
    crate::trial(run.name.clone(), move || {
        conclude(&run, &play(&run, &input)?)
    })
}

/// Keeps a scenario's notes, and judges it.
pub fn conclude(run: &Run, log: &Log) -> Result<()> {
    log.marked("@note ")
        .for_each(|text| crate::note(&run.name, text));
    judge(log)
}

/// Godot's arguments that end a scenario which never would.
pub fn frame_limit(run: &Run) -> Vec<String> {
    let limit = ["--quit-after".into(), FRAME_LIMIT.to_string()];
    if run.timeout.is_none() {
        limit.into()
    } else {
        Vec::new()
    }
}

/// What tells the runner which scenario to play.
pub fn variables(run: &Run) -> [(&'static str, String); 3] {
    [
        ("SCENARIO_SCRIPT", run.script.clone()),
        ("SCENARIO_FUNCTION", run.function.clone()),
        ("SCENARIO_FPS", run.fps.to_string()),
    ]
}

pub fn play(run: &Run, input: &str) -> Result<Log> {
    let project = &files::project();
    let scratch = files::scratch()?;
    let copy = scratch.path().join("project");
    // Settings are read from the project's file, and the editor writes all over its project.
    let project = if run.editor || !run.settings.is_empty() {
        files::copy_folder(project, &copy)?;
        project::override_settings(&copy, &run.settings)?;
        &copy
    } else {
        project
    };

    let mut command = crate::godot().command(project);
    godot::isolate(&mut command, scratch.path());
    let _screen = Screen::attach_if(run.drawn, &mut command)?;
    if run.editor {
        // The editor plays no scene, but it does run a tool script that is an autoload.
        let autoload = format!("autoload/ScenarioRunner=\"{RUNNER}.gd\"");
        project::override_settings(project, &[autoload])?;
        command.arg("--editor");
    } else {
        command.arg(format!("{RUNNER}.tscn"));
    }
    command
        .args(frame_limit(run))
        .args(["--fixed-fps", &run.fps.to_string()])
        .envs(variables(run))
        .env("SCENARIO_INPUT", input)
        .env("SCENARIO_CHECKOUT", files::root());
    process::capture(&mut command, run.timeout.unwrap_or(TIMEOUT))
}

pub fn judge(log: &Log) -> Result<()> {
    let failures: Vec<_> = log.marked("@fail ").take(20).collect();
    ensure!(failures.is_empty(), "{}\n{log}", failures.join("\n"));
    let expected = log.marked("@finished ").next().with_context(|| {
        format!("the scenario never finished: Godot quit, or {FRAME_LIMIT} frames passed\n{log}")
    })?;
    log.expect_problems(expected.parse()?)
}
