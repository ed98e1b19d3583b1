//! Tests that need Godot. Run them with `cargo xtask test [FILTER]`.

mod annotations;
mod scenarios;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use std::process::ExitCode;
use std::sync::{Mutex, OnceLock};
use xtask::godot::Godot;

static GODOT: OnceLock<Godot> = OnceLock::new();
static NOTES: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn godot() -> &'static Godot {
    GODOT.get().expect("Godot is found before any test runs")
}

/// Keeps a measured figure, to show after the results.
fn note(test: &str, text: &str) {
    NOTES.lock().unwrap().push(format!("{test}: {text}"));
}

fn trial(name: impl Into<String>, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::from_args();
    let trials = scenarios::trials()?;

    if !arguments.list {
        let mut chosen = trials.iter().filter(|t| !arguments.is_filtered_out(t));
        ensure!(chosen.next().is_some(), "no test matches; see --list");
        let godot = xtask::project::prepare()?;
        GODOT.get_or_init(|| godot);
    }
    let conclusion = libtest_mimic::run(&arguments, trials);
    for note in NOTES.lock().unwrap().iter() {
        println!("note: {note}");
    }
    Ok(conclusion.exit_code())
}
