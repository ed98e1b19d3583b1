//! Finds or installs what a build for another platform needs, and sets cargo up with it.

use crate::platform::Platform;
use crate::{files, process};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::env::{self, consts::OS};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// The oldest that Godot's own Linux builds run on.
pub const GLIBC: [u32; 2] = [2, 28];
/// Android 15 and later need this, in bytes.
pub const ANDROID_PAGE: u64 = 16384;
/// The first that runs on both of Apple's processors.
const MACOS: &str = "11.0";
/// cargo-zigbuild's name for both of them.
const UNIVERSAL: &str = "universal2-apple-darwin";
const ANDROID_API: u32 = 24;
const ZIG_PACKAGES: [&str; 2] = ["cargo-zigbuild==0.25.1", "ziglang==0.17.1"];
/// The binaryen that conda-forge would pick for this Emscripten fails an optimised link.
const EMSCRIPTEN: (&str, &str) = ("4.0.9", "121");
const INSTALL_TIME: Duration = Duration::from_secs(1200);

/// A cargo command that builds libraries which run on any machine of `platform`.
pub fn cargo_build(platform: Platform) -> Result<Command> {
    let architecture = if platform.architecture() == "arm64" {
        "aarch64"
    } else {
        "x86_64"
    };
    let mut cargo = process::cargo();
    let mut flags: Vec<String> = Vec::new();
    let triple = match (platform.system(), OS) {
        ("linux", _) => format!("{architecture}-unknown-linux-gnu"),
        ("windows", "windows") => {
            // Players may not have the C runtime.
            flags.push("-Ctarget-feature=+crt-static".into());
            format!("{architecture}-pc-windows-msvc")
        }
        ("windows", _) if architecture == "aarch64" => "aarch64-pc-windows-gnullvm".into(),
        ("windows", _) => "x86_64-pc-windows-gnu".into(),
        ("macos", _) => {
            cargo.env("MACOSX_DEPLOYMENT_TARGET", MACOS);
            // By default a library is named by where it was built, and has no room for a signature.
            flags.push("-Clink-arg=-Wl,-install_name,@rpath/libarcade_motion.dylib".into());
            flags.push("-Clink-arg=-Wl,-headerpad,0x1000".into());
            UNIVERSAL.into()
        }
        ("web", _) => {
            use_emscripten(&mut cargo)?;
            // Players download it, so it is worth a slower build and panics with no message.
            cargo.env("CARGO_PROFILE_RELEASE_LTO", "fat");
            cargo.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
            // The time goes in core's loops, which are still vectorised at "s".
            cargo.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "z");
            cargo.args([
                "--config",
                "profile.release.package.arcade-motion-core.opt-level='s'",
            ]);
            let web = "-Clink-arg=-sSIDE_MODULE=2 -Clink-arg=-Oz -Clink-arg=-Wno-version-check -Ctarget-feature=+simd128 -Cpanic=immediate-abort -Zunstable-options \
                       -Zlink-native-libraries=no -Zdefault-visibility=hidden";
            flags.extend(web.split_whitespace().map(String::from));
            "wasm32-unknown-emscripten".into()
        }
        ("android", _) => {
            cargo.env(
                "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER",
                android_linker()?,
            );
            flags.push(format!("-Clink-arg=-Wl,-z,max-page-size={ANDROID_PAGE}"));
            "aarch64-linux-android".into()
        }
        (_, "macos") => "aarch64-apple-ios".into(),
        _ => bail!(
            "the iOS library can be linked only on a Mac; install Xcode on one, and build there"
        ),
    };

    if platform.has_editor() && !triple.ends_with("msvc") {
        use_zig(&mut cargo)?;
        cargo.arg("zigbuild");
    } else {
        cargo.arg("build");
    }
    cargo.arg("--target").arg(match platform.system() {
        "linux" => format!("{triple}.{}.{}", GLIBC[0], GLIBC[1]),
        _ => triple.clone(),
    });
    let has_std = match platform {
        // The one that rustup has is not made for a side module that aborts on a panic.
        Platform::Web => false,
        Platform::Macos => add_target("aarch64-apple-darwin") && add_target("x86_64-apple-darwin"),
        _ => add_target(&triple),
    };
    if !has_std {
        add_source_of_std()?;
        let panic = if platform == Platform::Web {
            "abort"
        } else {
            "unwind"
        };
        cargo
            .env("RUSTC_BOOTSTRAP", "1")
            .arg(format!("-Zbuild-std=std,panic_{panic}"));
    }
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    cargo.env("CARGO_INCREMENTAL", "0");
    cargo.arg("--release");
    Ok(cargo)
}

/// Signs the macOS library that was just built, ad hoc, and returns its path.
pub fn sign_universal_library() -> Result<PathBuf> {
    // cargo-zigbuild keeps cargo's messages to itself when it joins two libraries.
    let metadata = "metadata --format-version 1 --no-deps".split(' ');
    let metadata: Value = serde_json::from_str(&process::output(process::cargo().args(metadata))?)?;
    let target = metadata["target_directory"]
        .as_str()
        .context("cargo named no target folder")?;
    let library = Path::new(target)
        .join(UNIVERSAL)
        .join("release/libarcade_motion.dylib");

    let mut codesign = Command::new("codesign");
    if process::on_path("codesign").next().is_none() {
        let programs = from_conda("sigtool", &["sigtool", "cctools_impl_osx-64"])
            .context("the macOS library needs codesign; build it on a Mac, or install micromamba")?
            .join("bin");
        codesign = Command::new(programs.join("codesign"));
        codesign.env(
            "CODESIGN_ALLOCATE",
            programs.join("x86_64-apple-darwin13.4.0-codesign_allocate"),
        );
    }
    process::run(codesign.args(["-f", "-s", "-"]).arg(&library))?;
    Ok(library)
}

fn rustc_path(arguments: &[&str]) -> Result<PathBuf> {
    Ok(
        process::output(Command::new("rustc").arg("--print").args(arguments))?
            .trim()
            .into(),
    )
}

fn rustup(arguments: &[&str]) -> bool {
    let mut rustup = Command::new("rustup");
    rustup
        .args(arguments)
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}

/// Whether the standard library for `triple` is there, once rustup has been asked for it.
fn add_target(triple: &str) -> bool {
    rustc_path(&["target-libdir", "--target", triple]).is_ok_and(|folder| folder.is_dir())
        || rustup(&["target", "add", triple])
}

fn add_source_of_std() -> Result<()> {
    let source = rustc_path(&["sysroot"])?.join("lib/rustlib/src/rust/library");
    ensure!(
        source.is_dir() || rustup(&["component", "add", "rust-src"]),
        "this platform needs the source of Rust's standard library; install the component rust-src"
    );
    Ok(())
}

fn put_first_on_path(command: &mut Command, folders: &[PathBuf]) -> Result<()> {
    let rest = env::var_os("PATH").unwrap_or_default();
    command.env(
        "PATH",
        env::join_paths(folders.iter().cloned().chain(env::split_paths(&rest)))?,
    );
    Ok(())
}

/// Runs `install` for a folder of the cache, unless an earlier run finished.
fn cached(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = files::cache()?.join(name);
    let complete = folder.with_added_extension("complete");
    if !complete.exists() {
        process::progress("Installing", format!("{name} into {}", folder.display()));
        install(&folder)?;
        files::write(&complete, "")?;
    }
    Ok(folder)
}

/// The folder `name` of the cache, with these `packages` of conda-forge in it.
fn from_conda(name: &str, packages: &[&str]) -> Result<PathBuf> {
    cached(name, |folder| {
        let mut install = Command::new("micromamba");
        install.args("create --quiet --yes --channel conda-forge --prefix".split(' '));
        process::capture(install.arg(folder).args(packages), INSTALL_TIME).map(drop)
    })
}

fn use_zig(cargo: &mut Command) -> Result<()> {
    if process::on_path("cargo-zigbuild").next().is_some() {
        return Ok(());
    }
    let (python, programs) = if OS == "windows" {
        ("python", "Scripts")
    } else {
        ("python3", "bin")
    };
    let folder = cached(&ZIG_PACKAGES[0].replace("==", "-"), |folder| {
        process::capture(
            Command::new(python).args(["-m", "venv"]).arg(folder),
            INSTALL_TIME,
        )?;
        let mut pip = Command::new(folder.join(programs).join("pip"));
        process::capture(pip.arg("install").args(ZIG_PACKAGES), INSTALL_TIME).map(drop)
    })
    .context("this platform needs cargo-zigbuild and Zig; install both, or Python 3 with venv")?;
    put_first_on_path(cargo, &[folder.join(programs)])
}

fn use_emscripten(cargo: &mut Command) -> Result<()> {
    if process::on_path("emcc").next().is_some() {
        return Ok(());
    }
    let (version, binaryen) = EMSCRIPTEN;
    let install = |package: &str, version: &str| {
        from_conda(&format!("{package}-{version}"), &[&format!("{package}={version}")])
            .context("the web library needs Emscripten 4; install emsdk and put emcc on PATH, or install micromamba")
    };
    let emscripten = install("emscripten", version)?;
    cargo.env("EM_BINARYEN_ROOT", install("binaryen", binaryen)?);
    put_first_on_path(
        cargo,
        &[
            emscripten.join(format!("lib/emscripten-{version}")),
            emscripten.join("bin"),
        ],
    )
}

fn android_linker() -> Result<PathBuf> {
    let ndk = ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"]
        .into_iter()
        .find_map(env::var_os);
    let (host, suffix) = match OS {
        "windows" => ("windows", ".cmd"),
        "macos" => ("darwin", ""),
        _ => ("linux", ""),
    };
    let clang = format!(
        "toolchains/llvm/prebuilt/{host}-x86_64/bin/aarch64-linux-android{ANDROID_API}-clang{suffix}"
    );
    ndk.map(|ndk| Path::new(&ndk).join(clang))
        .filter(|clang| clang.is_file())
        .context("the Android library needs the Android NDK; install it, and set ANDROID_NDK_HOME to its folder")
}
