//! The scenarios and the sample game, exported for one platform: `cargo xtask test --platform NAME`.

use crate::{exported, scenarios};
use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use libtest_mimic::Trial;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use xtask::annotations::{self, Run};
use xtask::export::{self, Destination};
use xtask::launch::{Game, Launch};
use xtask::library::Library;
use xtask::platform::Platform;
use xtask::{files, project};

/// Emulated and unoptimised engines are many times slower.
const TIMEOUT: Duration = Duration::from_secs(900);

/// The platform that `cargo xtask test` was given.
pub fn destination() -> Result<Option<Destination>> {
    let Ok(name) = std::env::var("TEST_PLATFORM") else {
        return Ok(None);
    };
    Ok(Some(Destination {
        platform: Platform::from_str(&name, false).map_err(|error| anyhow!(error))?,
        template: std::env::var_os("TEST_TEMPLATE").map(PathBuf::from),
    }))
}

/// Whether it was given `--trimmed`.
pub fn is_trimmed() -> bool {
    std::env::var_os("TEST_TRIMMED").is_some()
}

/// The exports, each made when a test first needs it.
struct Exports {
    destination: Destination,
    scratch: PathBuf,
    scenarios: OnceLock<Result<Game>>,
    sample: OnceLock<Result<Game>>,
}

pub fn trials(destination: &Destination, scratch: &Path) -> Result<Vec<Trial>> {
    let exports = Arc::new(Exports {
        destination: destination.clone(),
        scratch: scratch.into(),
        scenarios: OnceLock::new(),
        sample: OnceLock::new(),
    });
    let mut trials = Vec::new();
    for level in exported::levels()? {
        let exports = exports.clone();
        trials.push(crate::trial(
            format!("exported::{level}_autoplays"),
            move || play_sample(exports.sample()?, &["--level", &level, "--autoplay"]),
        ));
    }
    if destination.platform.has_editor() && !is_trimmed() {
        let exports = exports.clone();
        trials.push(crate::trial(
            "exported::loads_the_editors_library",
            move || exports.load_editor_library(),
        ));
    }
    for run in annotations::discover("tests", "test_")? {
        let lacks_threads =
            run.needs_threads() && (destination.platform == Platform::Web || is_trimmed());
        let is_left_out = run.editor || run.drawn || run.needs_source || lacks_threads;
        let exports = exports.clone();
        let trial = crate::trial(run.name.clone(), move || {
            play_scenario(exports.scenarios()?, &run)
        });
        trials.push(trial.with_ignored_flag(is_left_out));
    }
    Ok(trials)
}

impl Exports {
    fn once<'a>(
        &self,
        game: &'a OnceLock<Result<Game>>,
        export: impl FnOnce() -> Result<PathBuf>,
    ) -> Result<&'a Game> {
        let platform = self.destination.platform;
        let game = game.get_or_init(|| Ok(Game::new(platform, export()?)));
        game.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    fn sample(&self) -> Result<&Game> {
        self.once(&self.sample, || {
            export::game(
                crate::godot(),
                &self.destination,
                &self.scratch.join("sample"),
            )
        })
    }

    fn scenarios(&self) -> Result<&Game> {
        self.once(&self.scenarios, || {
            let project = self.scratch.join("project");
            files::copy_folder(&files::project(), &project)?;
            let settings = [
                &format!("application/run/main_scene=\"{}.tscn\"", scenarios::RUNNER),
                // The saved scenes are to be read as users have them.
                "editor/export/convert_text_resources_to_binary=false",
            ];
            project::override_settings(&project, &settings)?;
            export::scratch_project(
                crate::godot(),
                &self.destination,
                &project,
                &self.scratch.join("scenarios"),
            )
        })
    }

    /// Without an editor for the platform, the game is given the editor's library to start with.
    fn load_editor_library(&self) -> Result<()> {
        let platform = self.destination.platform;
        let out = self.scratch.join("with the editor's library");
        let program = export::game(crate::godot(), &self.destination, &out)?;
        let release = Library::Release.path(platform);
        let shipped = files::walk(&out)?
            .into_iter()
            .find(|file| file.file_name() == release.file_name());
        files::copy(
            &Library::Editor.path(platform),
            &shipped.ok_or(anyhow!("no library was exported"))?,
        )?;
        let arguments = ["--quit-after", "60", "--", "--level", "shooter"]
            .map(String::from)
            .into();
        let launch = Launch {
            arguments,
            limit: TIMEOUT,
            ..Launch::default()
        };
        let log = Game::new(platform, program).play(60, &launch)?;
        // A game has nowhere to put the F1 help, and warns of that.
        let is_loaded = log.0.contains("Initialize godot-rust")
            && log.problems().all(|line| line.starts_with("WARNING"));
        ensure!(is_loaded, "it did not load\n{log}");
        Ok(())
    }
}

fn play_sample(game: &Game, arguments: &[&str]) -> Result<()> {
    let frames = (exported::SECONDS * exported::FPS).to_string();
    let all = ["--quit-after", &frames, "--"]
        .into_iter()
        .chain(arguments.iter().copied());
    let launch = Launch {
        arguments: all.map(String::from).collect(),
        limit: TIMEOUT,
        ..Launch::default()
    };
    game.play(exported::FPS, &launch)?.expect_problems(0)
}

fn play_scenario(game: &Game, run: &Run) -> Result<()> {
    let mut arguments = scenarios::frame_limit(run);
    arguments.push("--".into());
    arguments.extend(scenarios::variables(run).map(|(name, value)| format!("{name}={value}")));
    let limit = run.timeout.unwrap_or_default().max(TIMEOUT);
    let log = game.play(
        run.fps,
        &Launch {
            arguments,
            settings: run.settings.clone(),
            limit,
            is_drawn: false,
        },
    )?;
    scenarios::conclude(run, &log)
}
