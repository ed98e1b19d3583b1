//! The `cargo xtask` commands.

use anyhow::Result;
use clap::Parser;
use std::process::ExitCode;
use xtask::library::Library;
use xtask::{files, process, project};

/// Builds, runs, tests and ships Arcade Motion.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Start the sample game
    Run {
        /// For the game, after `--`: `--level NAME`, `--autoplay`
        #[arg(last = true)]
        game_arguments: Vec<String>,
    },
    /// Open the sample game in the Godot editor
    Edit,
    /// Run every test, or only the engine tests whose names contain FILTER
    Test {
        /// A filter, and options of the test harness such as --list, --exact and --skip
        #[arg(allow_hyphen_values = true, value_name = "FILTER")]
        harness_arguments: Vec<String>,
    },
    /// Put the editor's library in the addon's bin/
    Build {
        /// Build the exported game's library too
        #[arg(long)]
        release: bool,
    },
}

fn main() -> ExitCode {
    match perform(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn perform(task: Task) -> Result<()> {
    match task {
        Task::Run { game_arguments } => {
            let mut game = project::prepare()?.command(&files::project());
            process::run(game.arg("--").args(game_arguments))
        }
        Task::Edit => process::run(
            project::prepare()?
                .command(&files::project())
                .arg("--editor"),
        ),
        Task::Test { harness_arguments } => test(&harness_arguments),
        Task::Build { release } => {
            Library::Editor.build()?;
            if release {
                Library::Release.build()?;
            }
            Ok(())
        }
    }
}

fn test(harness_arguments: &[String]) -> Result<()> {
    if harness_arguments.is_empty() {
        process::run(process::cargo().arg("test"))?;
        process::run(process::cargo().args(["test", "--package", "xtask"]))?;
    }
    let mut cargo = process::cargo();
    cargo.args(["test", "--package", "arcade-motion-engine-tests", "--"]);
    process::run(cargo.args(harness_arguments))
}
