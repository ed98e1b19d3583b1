//! Finding Godot, and downloading it from a server on loopback. The downloads are stand-ins that
//! print a version, so these tests need a shell.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use sha2::{Digest, Sha512};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;
use xtask::files;
use zip::write::{SimpleFileOptions, ZipWriter};

const EDITOR: &str = "Godot_v4.6.3-stable_linux.x86_64.zip";
const TEMPLATES: &str = "Godot_v4.6.3-stable_export_templates.tpz";
const SUMS: &str = "SHA512-SUMS.txt";

/// A machine with no Godot, and a release that it can download.
struct Machine {
    home: TempDir,
    mirror: String,
    served: Arc<Mutex<HashMap<&'static str, Vec<u8>>>>,
    requested: Arc<Mutex<Vec<String>>>,
}

impl Machine {
    fn new() -> Self {
        let editor = zipped(EDITOR.trim_end_matches(".zip"), &stand_in("4.6.3.stable"));
        let templates = zipped("templates/linux_release.x86_64", "the template");
        let sums = format!(
            "{}  {TEMPLATES}\n{}  {EDITOR}\n",
            hex::encode(Sha512::digest(&templates)),
            hex::encode(Sha512::digest(&editor))
        );
        let release = [
            (EDITOR, editor),
            (TEMPLATES, templates),
            (SUMS, sums.into()),
        ];
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let machine = Self {
            home: files::scratch().unwrap(),
            mirror: format!("http://{}", listener.local_addr().unwrap()),
            served: Arc::new(Mutex::new(release.into())),
            requested: Arc::default(),
        };
        machine.serve(listener);

        let path = std::env::var_os("PATH").unwrap();
        let mut curls = std::env::split_paths(&path).map(|folder| folder.join("curl"));
        let curl = curls.find(|curl| curl.exists()).expect("curl is installed");
        files::create_folder(&machine.path("bin")).unwrap();
        std::os::unix::fs::symlink(curl, machine.path("bin/curl")).unwrap();
        machine
    }

    fn serve(&self, listener: TcpListener) {
        let (served, requested) = (self.served.clone(), self.requested.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap();
                let name = path.trim_start_matches("/4.6.3-stable/");
                requested.lock().unwrap().push(name.into());
                let (status, body) = match served.lock().unwrap().get(name) {
                    Some(body) => ("200 OK", body.clone()),
                    None => ("404 Not Found", Vec::new()),
                };
                let head = format!(
                    "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n",
                    body.len()
                );
                stream.write_all(&[head.into_bytes(), body].concat()).ok();
            }
        });
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Written by another process: a file that a thread here had open for writing while another
    /// forked could not be run.
    fn install(&self, name: &str, version: &str) -> PathBuf {
        let source = self.path("source");
        files::write(&source, stand_in(version)).unwrap();
        let mut install = Command::new("install");
        assert!(
            install
                .arg(source)
                .arg(self.path(name))
                .status()
                .unwrap()
                .success()
        );
        self.path(name)
    }

    /// The path that `cargo xtask godot` prints, or its error.
    fn godot(&self, flags: &[&str], chosen: Option<&Path>) -> Result<PathBuf, String> {
        let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
        xtask.arg("godot").args(flags).env_clear();
        xtask.env("HOME", self.home.path());
        xtask.env("PATH", self.path("bin"));
        xtask.env("GODOT4_MIRROR", &self.mirror);
        xtask.envs(chosen.map(|path| ("GODOT4_BIN", path)));
        let output = xtask.output().unwrap();
        match output.status.success() {
            true => Ok(String::from_utf8(output.stdout).unwrap().trim_end().into()),
            false => Err(String::from_utf8(output.stderr).unwrap()),
        }
    }

    fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requested.lock().unwrap())
    }
}

fn stand_in(version: &str) -> String {
    format!("#!/bin/sh\necho {version}.official.1a2b3c\n")
}

fn zipped(name: &str, contents: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let executable = SimpleFileOptions::default().unix_permissions(0o755);
    zip.start_file(name, executable).unwrap();
    zip.write_all(contents.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn the_editor_is_downloaded_once_and_templates_only_to_export() {
    let machine = Machine::new();
    let editor = machine.godot(&[], None).unwrap();
    assert!(editor.starts_with(machine.path(".cache")));
    assert_eq!(machine.take_requests(), [SUMS, EDITOR]);

    let template = machine.godot(&["--template"], None).unwrap();
    assert_eq!(files::read(&template).unwrap(), "the template");
    assert_eq!(machine.take_requests(), [SUMS, TEMPLATES]);

    assert_eq!(machine.godot(&[], None), Ok(editor));
    assert_eq!(machine.godot(&["--template"], None), Ok(template));
    assert!(machine.take_requests().is_empty());
}

#[test]
fn a_damaged_download_is_refused_and_leaves_nothing() {
    let machine = Machine::new();
    let whole = machine.served.lock().unwrap()[EDITOR].clone();
    let half = whole[..whole.len() / 2].to_vec();
    machine.served.lock().unwrap().insert(EDITOR, half);
    let error = machine.godot(&[], None).unwrap_err();
    assert!(error.contains("does not match its checksum"), "{error}");
    assert!(files::walk(&machine.path(".cache")).unwrap().is_empty());

    machine.served.lock().unwrap().insert(EDITOR, whole);
    machine.godot(&[], None).unwrap();
}

#[test]
fn a_download_with_no_checksum_is_not_fetched() {
    let machine = Machine::new();
    machine.served.lock().unwrap().insert(SUMS, Vec::new());
    let error = machine.godot(&[], None).unwrap_err();
    assert!(error.contains("no checksum"), "{error}");
    assert_eq!(machine.take_requests(), [SUMS]);
}

#[test]
fn a_failed_download_names_the_way_out() {
    let machine = Machine::new();
    machine.served.lock().unwrap().remove(EDITOR);
    let error = machine.godot(&[], None).unwrap_err();
    assert!(error.contains("set GODOT4_BIN"), "{error}");
}

#[test]
fn the_variable_comes_before_the_path_and_the_path_before_the_cache() {
    let machine = Machine::new();
    let cached = machine.godot(&[], None).unwrap();
    machine.install("bin/godot", "4.5.1.stable");
    assert_eq!(machine.godot(&[], None), Ok(cached), "4.5 is too old");
    let on_path = machine.install("bin/godot", "4.10.stable");
    assert_eq!(machine.godot(&[], None), Ok(on_path));
    let chosen = machine.install("my godot", "4.7.rc1");
    assert_eq!(machine.godot(&[], Some(&chosen)), Ok(chosen));
}

#[test]
fn an_unusable_variable_is_an_error_and_never_replaced() {
    let machine = Machine::new();
    for (program, cause) in [
        (machine.install("old", "3.6.stable"), "this is Godot 3.6"),
        (machine.install("early", "4.6.stable"), "needs 4.6.2"),
        (machine.install("patched", "4.6.1.stable"), "needs 4.6.2"),
        (machine.install("other", "hello"), "not Godot"),
        (machine.path("missing"), "cannot start"),
    ] {
        let error = machine.godot(&[], Some(&program)).unwrap_err();
        assert!(
            error.contains("GODOT4_BIN") && error.contains(cause),
            "{error}"
        );
    }
    assert!(machine.take_requests().is_empty());
}

#[test]
fn templates_installed_in_the_editor_are_used() {
    let machine = Machine::new();
    machine.install("bin/godot", "4.7.stable");
    let template = ".local/share/godot/export_templates/4.7.stable/linux_release.x86_64";
    let template = machine.path(template);
    files::write(&template, "").unwrap();
    assert_eq!(machine.godot(&["--template"], None), Ok(template));
}
