//! The exported game, played as a player would get it: moved, and started from another folder.

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::Trial;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use xtask::{export, files, process};

pub const SECONDS: u32 = 30;
pub const FPS: u32 = 60;

pub fn trials(scratch: &Path) -> Result<Vec<Trial>> {
    let mut trials = vec![
        trial(scratch, "menu_opens", |game| play(game, &[])),
        trial(scratch, "holds_no_tests", holds_no_tests),
    ];
    for level in levels()? {
        trials.push(trial(scratch, &format!("{level}_autoplays"), move |game| {
            play(game, &["--level", &level, "--autoplay"])
        }));
    }
    Ok(trials)
}

fn trial(scratch: &Path, name: &str, test: impl Fn(&Path) -> Result<()> + Send + 'static) -> Trial {
    let scratch = scratch.to_owned();
    crate::trial(format!("exported::{name}"), move || test(game(&scratch)?))
}

/// The folders game/NAME that hold NAME.tscn, but for the menu.
pub fn levels() -> Result<Vec<String>> {
    let game = files::project().join("game");
    let paths = files::walk(&game)?.into_iter();
    let levels = paths.filter_map(|path| {
        let path = files::relative(&path, &game);
        let (folder, file) = path.split_once('/')?;
        (file == format!("{folder}.tscn") && folder != "menu").then(|| folder.to_string())
    });
    Ok(levels.collect())
}

/// Exports once, for all the tests.
fn game(scratch: &Path) -> Result<&'static Path> {
    static GAME: OnceLock<Result<PathBuf>> = OnceLock::new();
    let game = GAME.get_or_init(|| {
        let (out, moved) = (scratch.join("out"), scratch.join("mes jeux préférés"));
        let program = export::game(crate::godot(), &export::Destination::host(), &out)?;
        fs::rename(&out, &moved)?;
        Ok(moved.join(program.strip_prefix(&out)?))
    });
    game.as_deref().map_err(|error| anyhow!("{error:#}"))
}

fn play(game: &Path, arguments: &[&str]) -> Result<()> {
    let folder = files::scratch()?;
    let mut command = export::command(game, folder.path(), FPS);
    command.args(["--headless", "--quit-after", &(SECONDS * FPS).to_string()]);
    command.arg("--").args(arguments);
    process::capture(&mut command, Duration::from_secs(300))?.expect_problems(0)
}

fn holds_no_tests(game: &Path) -> Result<()> {
    // On macOS the pack is in Resources, beside the program's folder.
    let depth = if cfg!(target_os = "macos") { 2 } else { 1 };
    let shipped = files::walk(game.ancestors().nth(depth).unwrap_or(game))?;
    let pack = shipped
        .iter()
        .find(|f| f.extension() == Some("pck".as_ref()));
    let pack = fs::read(pack.ok_or(anyhow!("no .pck among {shipped:?}"))?)?;
    let pack = String::from_utf8_lossy(&pack);
    ensure!(pack.contains("game/main.gdc"), "the game is missing");
    for script in ["tests/scenario.gdc", "bench/bench.gdc"] {
        ensure!(!pack.contains(script), "{script} is shipped");
    }
    let is_for_editor = |file: &PathBuf| file.to_string_lossy().contains(".editor.");
    ensure!(!shipped.iter().any(is_for_editor), "shipped: {shipped:?}");
    Ok(())
}
