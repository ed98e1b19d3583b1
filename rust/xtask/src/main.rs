//! The `cargo xtask` commands.

use anyhow::Result;
use clap::Parser;
use std::path::PathBuf;
use std::process::ExitCode;
use xtask::godot::Godot;
use xtask::library::Library;
use xtask::{bench, export, files, package, process, project};

/// Builds, runs, tests and ships Arcade Motion.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Start the sample game
    Run {
        /// For the game, after `--`: `--level NAME`, `--autoplay`
        #[arg(allow_hyphen_values = true)]
        game_arguments: Vec<String>,
    },
    /// Open the sample game in the Godot editor
    Edit,
    /// Run every test, or only the engine tests whose names contain FILTER
    Test {
        /// Filters, and options of the test harness such as --list, --exact and --skip
        #[arg(allow_hyphen_values = true, value_name = "FILTER")]
        harness_arguments: Vec<String>,
    },
    /// Play each level for an hour of game time, watching memory
    Soak {
        /// Only the levels whose names start with this
        level: Option<String>,
    },
    /// Add new classes, properties and constants to the saved scenes that the tests load
    Pin,
    /// Put the editor's library in the addon's bin/
    Build {
        /// Build the exported game's library too
        #[arg(long)]
        release: bool,
    },
    /// Export the sample game for this machine
    Export {
        /// The folder to write it in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Write the addon as a zip file
    Package {
        /// The folder to write it in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Build nothing, and take the libraries of every platform from this folder
        #[arg(long, value_name = "DIR")]
        prebuilt: Option<PathBuf>,
    },
    /// Time the addon in a release export, and print a Markdown table
    Bench {
        /// Run only the benchmarks whose names contain one of these
        #[arg(value_name = "FILTER")]
        filters: Vec<String>,
        /// Time BlastBullets2D too: the folder with its .gdextension file and its release build
        #[arg(long, value_name = "DIR")]
        peer: Option<PathBuf>,
        /// Print their names and run nothing
        #[arg(long)]
        list: bool,
    },
    /// Print the path of the Godot that these commands use, installing it if needed
    Godot {
        /// Print the path of its export template instead
        #[arg(long)]
        template: bool,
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
            process::run(game.arg("--").args(game_arguments))?;
        }
        Task::Edit => {
            let mut editor = project::prepare()?.command(&files::project());
            process::run(editor.arg("--editor"))?;
        }
        Task::Test { harness_arguments } => test(&harness_arguments)?,
        Task::Soak { level } => {
            let filter = format!("soak::{}", level.unwrap_or_default());
            test(&[filter, "--ignored".into()])?;
        }
        Task::Pin => test(&["pin::new".into(), "--ignored".into()])?,
        Task::Build { release } => {
            Library::Editor.build()?;
            if release {
                Library::Release.build()?;
            }
        }
        Task::Export { out } => {
            files::create_folder(&out)?;
            let godot = project::prepare()?;
            Library::Release.build()?;
            println!("{}", export::game(&godot, &out)?.display());
        }
        Task::Package { out, prebuilt } => {
            println!("{}", package::write(&out, prebuilt.as_deref())?.display());
        }
        Task::Bench {
            filters,
            peer,
            list,
        } => bench::run(&filters, peer.as_deref(), list)?,
        Task::Godot { template } => {
            let godot = Godot::find_or_install()?;
            let path = match template {
                true => godot.release_template()?,
                false => godot.program().into(),
            };
            println!("{}", path.display());
        }
    }
    Ok(())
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
