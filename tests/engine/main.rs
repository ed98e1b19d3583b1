//! Tests that need Godot. Run them with `cargo xtask test [FILTER]`.

mod exported;
mod harness;
mod on_request;
mod package;
mod platforms;
mod scenarios;
mod snippets;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use std::process::ExitCode;
use std::sync::{Mutex, OnceLock};
use xtask::godot::Godot;
use xtask::library::Library;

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

/// libtest-mimic takes one filter, where `cargo test` takes any number.
fn arguments_and_filters() -> (Arguments, Vec<String>) {
    const TAKE_A_VALUE: [&str; 5] = [
        "--skip",
        "--test-threads",
        "--format",
        "--color",
        "--logfile",
    ];
    let (mut options, mut filters) = (Vec::<String>::new(), Vec::new());
    for word in std::env::args() {
        let is_due = |last: &String| TAKE_A_VALUE.contains(&last.as_str());
        if word.starts_with('-') || options.last().is_none_or(is_due) {
            options.push(word);
        } else {
            filters.push(word);
        }
    }
    (Arguments::from_iter(options), filters)
}

fn all_trials(scratch: &std::path::Path) -> Result<Vec<Trial>> {
    // The slowest go first, so that the rest can run beside them.
    let mut trials = package::trials();
    trials.extend(scenarios::trials()?);
    trials.extend(snippets::trials()?);
    trials.extend(on_request::trials()?);
    trials.extend(harness::trials());
    trials.extend(exported::trials(scratch)?);
    Ok(trials)
}

fn main() -> Result<ExitCode> {
    let (mut arguments, filters) = arguments_and_filters();
    let scratch = xtask::files::scratch()?;
    let destination = platforms::destination()?;
    let mut trials = match &destination {
        Some(destination) => platforms::trials(destination, scratch.path())?,
        None => all_trials(scratch.path())?,
    };

    if !filters.is_empty() {
        trials.retain(|trial| {
            filters.iter().any(|filter| {
                arguments.filter = Some(filter.clone());
                !arguments.is_filtered_out(trial)
            })
        });
        arguments.filter = None;
    }
    if !arguments.list {
        let chosen = || trials.iter().filter(|t| !arguments.is_filtered_out(t));
        ensure!(chosen().next().is_some(), "no test matches; see --list");
        let godot = xtask::project::prepare()?;
        GODOT.get_or_init(|| godot);
        let exports = |name: &str| name.starts_with("exported::") || name.starts_with("package::");
        if let Some(platform) = destination.map(|destination| destination.platform) {
            for library in Library::for_game(platforms::is_trimmed()).with_editor(platform) {
                library.build_for(Some(platform))?;
            }
        } else if chosen().any(|trial| exports(trial.name())) {
            Library::Release.build()?;
        }
    }
    let conclusion = libtest_mimic::run(&arguments, trials);
    for note in NOTES.lock().unwrap().iter() {
        println!("note: {note}");
    }
    Ok(conclusion.exit_code())
}
