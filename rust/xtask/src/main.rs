//! The `cargo xtask` commands.

use anyhow::{Result, ensure};
use clap::{Args, Parser};
use std::path::PathBuf;
use std::process::ExitCode;
use xtask::export::Destination;
use xtask::godot::Godot;
use xtask::library::Library;
use xtask::package::Libraries;
use xtask::platform::Platform;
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
        /// Run the scenarios and the sample game as exported for this platform
        #[arg(long, value_name = "NAME")]
        platform: Option<Platform>,
        /// A release template to use in place of the official one
        #[arg(long, value_name = "FILE", requires = "platform")]
        template: Option<PathBuf>,
        /// Use the library for a template that lacks classes which the addon uses
        #[arg(long, requires = "template")]
        trimmed: bool,
        /// Filters, and options of the test harness such as --list, --exact and --skip
        #[arg(allow_hyphen_values = true, value_name = "FILTER")]
        harness_arguments: Vec<String>,
    },
    /// Run clippy on all the Rust code
    Clippy,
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
        #[command(flatten)]
        platforms: Platforms,
    },
    /// Export the sample game
    Export {
        #[command(flatten)]
        platforms: Platforms,
        /// A release template to use in place of the official one
        #[arg(long, value_name = "FILE")]
        template: Option<PathBuf>,
        /// The folder to write it in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Write the addon as a zip file
    Package {
        #[command(flatten)]
        platforms: Platforms,
        /// The folder to write it in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Build nothing, and take the libraries of every platform from this folder
        #[arg(long, value_name = "DIR", conflicts_with_all = ["platform", "trimmed"])]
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
        /// Time an export for this platform, in place of this machine's own build
        #[arg(long, value_name = "NAME", conflicts_with = "peer")]
        platform: Option<Platform>,
        /// A release template to use in place of the official one
        #[arg(long, value_name = "FILE")]
        template: Option<PathBuf>,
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

#[derive(Args)]
struct Platforms {
    /// Build for this platform, in place of this machine. It may be repeated
    #[arg(long, value_name = "NAME")]
    platform: Vec<Platform>,
    /// Build the game's library for a template that lacks classes which the addon uses, as one
    /// without 3D does. Only the main thread may then use the addon
    #[arg(long)]
    trimmed: bool,
}

impl Platforms {
    fn game_library(&self) -> Library {
        Library::for_game(self.trimmed)
    }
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
        Task::Test {
            platform: None,
            harness_arguments,
            ..
        } => test(&harness_arguments)?,
        Task::Test {
            platform: Some(platform),
            template,
            trimmed,
            harness_arguments,
        } => {
            let mut cargo = engine_tests(&harness_arguments);
            cargo.env("TEST_PLATFORM", platform.to_string());
            cargo.envs(trimmed.then_some(("TEST_TRIMMED", "1")));
            let template = template.map(std::path::absolute).transpose()?;
            process::run(cargo.envs(template.map(|file| ("TEST_TEMPLATE", file))))?;
        }
        Task::Clippy => {
            let mut cargo = process::cargo();
            cargo.env(
                xtask::bindings::VARIABLE,
                xtask::bindings::write(true, true)?,
            );
            cargo.args([
                "clippy",
                "--workspace",
                "--all-targets",
                "--no-default-features",
            ]);
            cargo.args([
                "--features",
                "arcade-motion/trimmed-api,arcade-motion/threads,arcade-motion/editor",
            ]);
            process::run(cargo.args(["--", "--deny", "warnings"]))?;
        }
        Task::Soak { level } => {
            let filter = format!("soak::{}", level.unwrap_or_default());
            test(&[filter, "--ignored".into()])?;
        }
        Task::Pin => test(&["pin::new".into(), "--ignored".into()])?,
        Task::Build { release, platforms } => {
            for platform in Platform::or_host(&platforms.platform) {
                let is_for_games = release || platforms.trimmed || platform.is_some();
                let all = platforms
                    .game_library()
                    .with_editor(platform.unwrap_or(Platform::host()));
                all.filter(|&library| is_for_games || library == Library::Editor)
                    .try_for_each(|library| library.build_for(platform))?;
            }
        }
        Task::Export {
            platforms,
            template,
            out,
        } => {
            let library = platforms.game_library();
            let platforms = Platform::or_host(&platforms.platform);
            ensure!(
                template.is_none() || platforms.len() == 1,
                "a --template is for one --platform"
            );
            files::create_folder(&out)?;
            let godot = project::prepare()?;
            for &asked in &platforms {
                library.build_for(asked)?;
                let platform = asked.unwrap_or(Platform::host());
                let destination = Destination {
                    platform,
                    template: template.clone(),
                };
                let folder = if platforms.len() > 1 {
                    out.join(platform.to_string())
                } else {
                    out.clone()
                };
                println!("{}", export::game(&godot, &destination, &folder)?.display());
            }
        }
        Task::Package {
            platforms,
            out,
            prebuilt,
        } => {
            let libraries = prebuilt.as_deref().map_or(
                Libraries::Built(&platforms.platform, platforms.game_library()),
                Libraries::Prebuilt,
            );
            println!("{}", package::write(&out, libraries)?.display());
        }
        Task::Bench {
            filters,
            peer,
            platform,
            template,
            list,
        } => {
            let options = bench::Options {
                peer,
                platform,
                template,
            };
            bench::run(&filters, &options, list)?;
        }
        Task::Godot { template } => {
            let godot = Godot::find_or_install()?;
            let path = match template {
                true => godot.release_template(Platform::host())?,
                false => godot.program().into(),
            };
            println!("{}", path.display());
        }
    }
    Ok(())
}

fn test(harness_arguments: &[String]) -> Result<()> {
    if harness_arguments.is_empty() {
        xtask::system::prepare_for_drawing()?;
        process::run(process::cargo().arg("test"))?;
        process::run(process::cargo().args(["test", "--package", "xtask"]))?;
    }
    process::run(&mut engine_tests(harness_arguments))
}

fn engine_tests(harness_arguments: &[String]) -> std::process::Command {
    let mut cargo = process::cargo();
    cargo.args(["test", "--package", "arcade-motion-engine-tests", "--"]);
    cargo.args(harness_arguments);
    cargo
}
