//! The system's packages that the tests need on Linux.

use crate::process;
use anyhow::{Context, Result};
use std::process::Command;

/// Debian's and Ubuntu's names.
const FOR_DRAWING: [&str; 5] = ["libgl1", "libgl1-mesa-dri", "libglx-mesa0", "xauth", "xvfb"];

/// Installs Xvfb and Mesa, on which scenarios are drawn, if the machine lacks them.
pub fn prepare_for_drawing() -> Result<()> {
    if !cfg!(target_os = "linux") || process::on_path("Xvfb").next().is_some() {
        return Ok(());
    }
    process::progress("Installing", FOR_DRAWING.join(" "));
    let apt = |arguments: &[&str]| {
        let mut command = Command::new(if process::is_root() { "env" } else { "sudo" });
        process::run(
            command
                .args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"])
                .args(arguments),
        )
    };
    apt(&["update"])
        .and_then(|()| apt(&[&["install", "--no-install-recommends"], &FOR_DRAWING[..]].concat()))
        .context("the tests need Xvfb and Mesa's OpenGL; install them")
}
