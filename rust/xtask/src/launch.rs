//! Plays an exported game on this machine, whichever platform it is for.

use crate::browser::Browser;
use crate::platform::Platform;
use crate::process::{self, Log, Screen};
use crate::{files, godot, project};
use anyhow::{Context, Result, bail};
use std::env::consts::OS;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

/// An exported game.
pub struct Game {
    pub platform: Platform,
    /// Its program or page.
    pub program: PathBuf,
    idle_browsers: Mutex<Vec<Browser>>,
}

/// How to play a game once.
#[derive(Default)]
pub struct Launch {
    /// Godot's own, then `--` and the game's.
    pub arguments: Vec<String>,
    /// Project settings to override, each as `section/name=value`.
    pub settings: Vec<String>,
    pub limit: Duration,
    /// With real drawing, which a page in a browser never gets.
    pub is_drawn: bool,
}

impl Game {
    /// The game whose program or page is `program`.
    pub fn new(platform: Platform, program: PathBuf) -> Self {
        Self {
            platform,
            program,
            idle_browsers: Mutex::default(),
        }
    }

    /// Plays it at a fixed frame rate, and returns what it logged.
    pub fn play(&self, fps: u32, launch: &Launch) -> Result<Log> {
        let overrides = project::settings_text(&launch.settings)?;
        let mut arguments = vec!["--fixed-fps".to_string(), fps.to_string()];
        arguments.extend(launch.arguments.iter().cloned());
        let folder = self.program.parent().context("the game has no folder")?;
        if self.platform == Platform::Web {
            // The page's dummy audio driver plays streams, but not the web's default of samples.
            let streams = ["audio/general/default_playback_type.web=0"];
            let overrides = overrides + &project::settings_text(&streams)?;
            let idle = self.idle_browsers.lock().unwrap().pop();
            let browser = idle.map_or_else(Browser::new, Ok)?;
            let log = browser.play(folder, &arguments, &overrides, launch.limit)?;
            self.idle_browsers.lock().unwrap().push(browser);
            return Ok(log);
        }

        // Settings are overridden beside the program, so each run gets a folder of its own.
        let scratch = files::scratch()?;
        let depth = if self.platform == Platform::Macos {
            3
        } else {
            0
        };
        let top = folder.ancestors().nth(depth).unwrap_or(folder);
        files::link_folder(top, scratch.path())?;
        let program = scratch.path().join(files::relative(&self.program, top));
        files::write(&program.with_file_name("override.cfg"), overrides)?;
        let mut command = self.command(&program)?;
        godot::isolate(&mut command, scratch.path());
        let _screen = Screen::attach_if(launch.is_drawn, &mut command)?;
        command.current_dir(scratch.path()).args(arguments);
        process::capture(&mut command, launch.limit)
    }

    fn command(&self, program: &Path) -> Result<Command> {
        let (names, package): (&[&str], _) = match (self.platform, OS) {
            (platform, _) if platform == Platform::host() => return Ok(Command::new(program)),
            (Platform::Windows, _) => (&["wine"], "Wine 9 or later"),
            (Platform::LinuxArm64, "linux") => {
                (&["qemu-aarch64", "qemu-aarch64-static"], "qemu-user")
            }
            (platform, _) => bail!("a game for {platform} cannot be run on this machine"),
        };
        let runner = names.iter().flat_map(process::on_path).next();
        let runner = runner
            .with_context(|| format!("a game for {} needs {package}; install it", self.platform))?;
        let mut command = Command::new(runner);
        command.env("WINEDEBUG", "-all").arg(program);
        Ok(command)
    }
}
