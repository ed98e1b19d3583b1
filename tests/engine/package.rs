//! The zip, used as its users do: unpacked into a new project, imported, run and exported.

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;
use xtask::library::Library;
use xtask::platform::Platform;
use xtask::{export, files, godot, package, process, project};
use zip::ZipArchive;

pub fn trials() -> Vec<Trial> {
    vec![
        crate::trial("package::from_a_clone_works_in_a_new_project", from_a_clone),
        crate::trial("package::works_from_another_folder", from_another_folder),
        crate::trial("package::works_in_a_new_project", || {
            let out = files::scratch()?;
            use_in_a_new_project(&package::write(
                out.path(),
                package::Libraries::Built(&[], Library::Release),
            )?)
        }),
    ]
}

fn from_a_clone() -> Result<()> {
    let scratch = files::scratch()?;
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@localhost"]);
        git.args(["-c", "commit.gpgsign=false"]);
        process::output(git.current_dir(scratch.path()).args(arguments))
    };
    // A repository of the checkout as it stands, so that uncommitted work is tested too.
    let work_tree = format!("--work-tree={}", files::root().display());
    git(&["init", "--quiet", "--bare", "origin.git"])?;
    git(&["--git-dir=origin.git", &work_tree, "add", "--all"])?;
    git(&["--git-dir=origin.git", &work_tree, "commit", "-m", "Test"])?;
    let origin = scratch.path().join("origin.git").display().to_string();
    let url = format!(
        "file:///{}",
        origin.replace('\\', "/").trim_start_matches('/')
    );
    git(&["clone", "--quiet", &url, "clone"])?;

    let target = target_with_built_dependencies()?;
    let out = scratch.path().join("out");
    let mut cargo = process::cargo();
    cargo.current_dir(scratch.path().join("clone"));
    cargo.env("CARGO_TARGET_DIR", target.path());
    cargo.args(["xtask", "package", "--out"]).arg(&out);
    process::capture(&mut cargo, Duration::from_secs(3600))?;
    let written = files::walk(&out)?;
    ensure!(written.len() == 1, "expected one zip, got {written:?}");
    use_in_a_new_project(&written[0])
}

fn from_another_folder() -> Result<()> {
    let scratch = files::scratch()?;
    let zip = package::write(
        scratch.path(),
        package::Libraries::Built(&[], Library::Release),
    )?;
    ZipArchive::new(File::open(zip)?)?.extract(scratch.path())?;
    let project = scratch.path().join("addons");
    project::create(&project, "")?;
    let list = "res://arcade_motion/arcade_motion.gdextension\n";
    files::write(&project.join(".godot/extension_list.cfg"), list)?;
    let run = |arguments: &[&str]| {
        let mut command = crate::godot().command(&project);
        godot::isolate(&mut command, scratch.path());
        process::capture(
            command.arg("--headless").args(arguments),
            Duration::from_secs(180),
        )?
        .expect_problems(0)
    };
    run(&["--import"])?;
    let mut examples = files::walk(&project.join("arcade_motion/examples"))?;
    examples.retain(|file| file.extension() == Some("tscn".as_ref()));
    ensure!(!examples.is_empty(), "there are no examples");
    examples
        .iter()
        .try_for_each(|scene| run(&["--quit-after", "10", &files::relative(scene, &project)]))
}

/// A target folder with other people's crates already built, as gdext takes minutes. Sharing
/// ours would leave it holding the clone's build of our own crates.
fn target_with_built_dependencies() -> Result<TempDir> {
    let temporary = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let ours = temporary.parent().unwrap_or(temporary);
    let target = TempDir::new_in(temporary)?;
    for profile in ["debug", "release"] {
        for file in files::walk(&ours.join(profile).join("build"))? {
            let name = files::relative(&file, ours);
            if !name.contains("arcade") && !name.contains("xtask") {
                let link = target.path().join(name);
                link.parent().map_or(Ok(()), files::create_folder)?;
                fs::hard_link(file, link)?;
            }
        }
    }
    Ok(target)
}

fn use_in_a_new_project(zip: &Path) -> Result<()> {
    let scratch = files::scratch()?;
    let project = scratch.path().join("my game");
    let mut archive = ZipArchive::new(File::open(zip)?)?;
    for name in archive.file_names() {
        let name = name?;
        let inside = name.starts_with(&format!("{}/", files::ADDON));
        let is_expected = inside || name == package::TOP_FILE;
        ensure!(is_expected, "{name} is outside the addon's folder");
    }
    archive.extract(&project)?;
    ensure!(
        project.join(package::TOP_FILE).is_file(),
        "the Asset Library would leave out addons/"
    );
    check_contents(&project.join(files::ADDON))?;

    files::copy_folder(&files::root().join("tests/engine/new_project"), &project)?;
    project::create(&project, "res://main.tscn")?;
    project::try_import(crate::godot(), &project)?.expect_problems(0)?;

    let mut from_the_editor = crate::godot().command(&project);
    godot::isolate(&mut from_the_editor, scratch.path());
    play(from_the_editor.args(["--fixed-fps", "60"]))?;

    let game = export::scratch_project(
        crate::godot(),
        &export::Destination::host(),
        &project,
        &scratch.path().join("out"),
    )?;
    fs::remove_dir_all(&project)?;
    play(&mut export::command(&game, scratch.path(), 60))
}

fn check_contents(addon: &Path) -> Result<()> {
    let gdextension = files::read(&addon.join("arcade_motion.gdextension"))?;
    let named = package::named_libraries(&gdextension);
    for file in [Library::Editor, Library::Release].map(|library| library.file(Platform::host())) {
        ensure!(named.contains(&file.as_str()), "{file} is not named");
    }
    ensure!(files::read(&addon.join("LICENSE"))?.contains("MIT License"));
    for page in [
        "README.md",
        "docs/getting-started.md",
        "docs/images/getting-started.png",
    ] {
        ensure!(addon.join(page).is_file(), "{page} is missing");
    }
    let notices = files::read(&addon.join("THIRD_PARTY.txt"))?;
    for text in [
        "mozilla.org/MPL/2.0",
        "godot-core v",
        "glam v",
        "Apache License",
    ] {
        ensure!(notices.contains(text), "the notices lack `{text}`");
    }
    ensure!(!notices.contains("clap"), "the notices list a tool's crate");
    Ok(())
}

fn play(game: &mut Command) -> Result<()> {
    game.args(["--headless", "--quit-after", "6000"]);
    let log = process::capture(game, Duration::from_secs(180))?;
    let flown: Vec<_> = log.marked("flown in a second: ").collect();
    ensure!(flown == ["-200"], "the enemy did not fly 200 px\n{log}");
    log.expect_problems(0)
}
