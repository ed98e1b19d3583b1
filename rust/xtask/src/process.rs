//! Running other programs, and reading what Godot logged.

use crate::files;
use anyhow::{Context, Result, bail, ensure};
use std::env;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

/// Announces a step in the style of cargo's own progress lines.
pub fn progress(verb: &str, what: impl std::fmt::Display) {
    eprintln!("{verb:>12} {what}");
}

/// The cargo that started us, in the top of the checkout.
pub fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(files::root());
    // Cargo describes the running package in these. Build scripts that watch them would rerun.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// The programs of this name on PATH.
pub fn on_path(name: impl AsRef<std::ffi::OsStr>) -> impl Iterator<Item = PathBuf> {
    let mut file = name.as_ref().to_owned();
    file.push(env::consts::EXE_SUFFIX);
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let candidates = folders.into_iter().map(move |folder| folder.join(&file));
    candidates.filter(|path| path.is_file())
}

/// Whether this is the superuser of a Unix.
pub fn is_root() -> bool {
    cfg!(unix) && output(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0")
}

fn name(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

fn start(command: &mut Command) -> Result<Child> {
    command
        .spawn()
        .with_context(|| format!("cannot start {}", name(command)))
}

/// Runs a program with its output shown.
pub fn run(command: &mut Command) -> Result<()> {
    let status = start(command)?.wait()?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a program and returns its standard output. Its standard error is shown.
pub fn output(command: &mut Command) -> Result<String> {
    let output = start(command.stdout(Stdio::piped()))?.wait_with_output()?;
    let status = output.status;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a program for at most `limit`, and returns both its streams in the order written.
/// It is an error, which quotes the log, if the program fails or overruns.
pub fn capture(command: &mut Command, limit: Duration) -> Result<Log> {
    let mut file = tempfile::tempfile()?;
    command.stdin(Stdio::null());
    command.stdout(file.try_clone()?).stderr(file.try_clone()?);
    let mut child = Running(start(command.env("NO_COLOR", "1"))?);
    let status = child.0.wait_timeout(limit)?;
    drop(child);

    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    let log = Log(String::from_utf8_lossy(&bytes).into_owned());
    match status {
        Some(status) if status.success() => Ok(log),
        Some(status) => bail!("{} failed ({status})\n{log}", name(command)),
        None => bail!("{} timed out after {limit:?}\n{log}", name(command)),
    }
}

/// A child process that ends when this is dropped.
pub struct Running(Child);

impl Running {
    /// Starts a program.
    pub fn start(command: &mut Command) -> Result<Self> {
        start(command).map(Self)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// All that a program printed.
pub struct Log(pub String);

impl Log {
    /// The first line of each error and warning. Godot reports leaks as these too.
    pub fn problems(&self) -> impl Iterator<Item = &str> {
        const KINDS: [&str; 4] = ["ERROR:", "WARNING:", "SCRIPT ERROR:", "SHADER ERROR:"];
        // Godot says this of Xvfb's software renderer, before it loads any project.
        const NO_VSYNC: &str = "WARNING: Could not set V-Sync mode";
        // A web build without threads says this of its own task pool as it exits.
        const TASK_POOL: &str =
            "ERROR: Pages in use exist at exit in PagedAllocator: N16WorkerThreadPool";
        let lines = self
            .0
            .lines()
            .filter(|line| !line.starts_with(NO_VSYNC) && !line.starts_with(TASK_POOL));
        lines.filter(|line| KINDS.iter().any(|kind| line.starts_with(kind)))
    }

    /// What follows `marker` on each line that starts with it.
    pub fn marked<'a>(&'a self, marker: &'a str) -> impl Iterator<Item = &'a str> {
        let lines = self.0.lines();
        lines.filter_map(move |line| line.strip_prefix(marker))
    }

    /// Fails on any panic, and unless there are just `expected` errors and warnings.
    pub fn expect_problems(&self, expected: usize) -> Result<()> {
        let is_panic = |line: &&str| line.contains("[panic") || line.contains("panicked");
        if let Some(panic) = self.0.lines().find(is_panic) {
            bail!("Rust code panicked: {panic}\n{self}");
        }
        let found = self.problems().count();
        ensure!(
            found == expected,
            "{found} errors, warnings or leaks were logged, and {expected} expected\n{self}"
        );
        Ok(())
    }
}

/// Shows the start and the end of a long log.
impl std::fmt::Display for Log {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        const KEPT: usize = 60;
        let count = self.0.lines().count();
        for (index, line) in self.0.lines().enumerate() {
            if index < KEPT || index + KEPT >= count {
                writeln!(f, "  | {line}")?;
            } else if index == KEPT {
                writeln!(f, "  ... {} lines left out", count - 2 * KEPT)?;
            }
        }
        Ok(())
    }
}

/// A screen for Godot to draw on, until dropped: Xvfb on Linux, and the desktop elsewhere.
pub struct Screen {
    _server: Option<Running>,
}

impl Screen {
    /// Opens a screen and makes `godot` draw on it if `drawn`, or else run headless.
    pub fn attach_if(drawn: bool, godot: &mut Command) -> Result<Self> {
        if !drawn {
            godot.arg("--headless");
            return Ok(Self { _server: None });
        }
        godot.args(["--audio-driver", "Dummy", "--disable-vsync"]);
        if !cfg!(target_os = "linux") {
            return Ok(Self { _server: None });
        }
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -noreset -nolisten tcp -screen 0 1920x1080x24".split(' '));
        let mut server = start(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()))
            .map(Running)
            .context("drawing needs Xvfb and Mesa (Debian: xvfb libgl1 libgl1-mesa-dri)")?;
        let mut number = String::new();
        let pipe = server.0.stdout.as_mut().context("Xvfb has no output")?;
        BufReader::new(pipe).read_line(&mut number)?;
        ensure!(!number.is_empty(), "Xvfb could not open a display");
        godot.env("DISPLAY", format!(":{}", number.trim()));
        godot.args(["--display-driver", "x11"]);
        Ok(Self {
            _server: Some(server),
        })
    }
}
