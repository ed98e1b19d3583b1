//! Plays a web export in headless Chromium, served on loopback.

use crate::files;
use crate::process::{self, Log, Running};
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;
use tiny_http::{Header, Response, Server};

const PAGE: &str = include_str!("browser.html");
const FLAGS: &str = "--headless --enable-unsafe-swiftshader --use-angle=swiftshader --disable-quic \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync";
/// A page that is isolated from other sites gets a finer clock.
const ISOLATION: [(&str, &str); 2] = [
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Embedder-Policy", "require-corp"),
];

/// A browser with one page, which loads itself again after each game. Starting a browser takes
/// longer than most scenarios do.
pub struct Browser {
    server: Server,
    _process: Running,
    _profile: TempDir,
}

impl Browser {
    /// Starts one.
    pub fn new() -> Result<Self> {
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!("{error}"))?;
        let profile = files::scratch()?;
        Ok(Self {
            _process: open(&format!("http://{}/", server.server_addr()), profile.path())?,
            _profile: profile,
            server,
        })
    }

    /// Plays the export in `folder` until it quits, and returns what it logged. After an error the
    /// browser is of no more use.
    pub fn play(
        &self,
        folder: &Path,
        arguments: &[String],
        overrides: &str,
        limit: Duration,
    ) -> Result<Log> {
        let launch = json!({"arguments": arguments, "overrides": overrides});

        let deadline = Instant::now() + limit;
        let mut log = Log(String::new());
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let Some(mut request) = self.server.recv_timeout(left)? else {
                bail!("the page timed out after {limit:?}\n{log}");
            };
            let (body, kind) = match request.url().trim_start_matches('/') {
                "" => (PAGE.into(), "text/html"),
                "launch" => (launch.to_string().into_bytes(), "application/json"),
                "report" => {
                    let report: Value = serde_json::from_reader(request.as_reader())?;
                    log.0 += report["text"].as_str().unwrap_or_default();
                    if let Some(code) = report["exit_code"].as_i64() {
                        ensure!(code == 0, "the game failed (exit code {code})\n{log}");
                        request.respond(Response::empty(200))?;
                        return Ok(log);
                    }
                    (Vec::new(), "text/plain")
                }
                // An export has no folders, and nothing outside it is served.
                name => {
                    let file = folder.join(Path::new(name).file_name().unwrap_or_default());
                    let kind = if name.ends_with(".wasm") {
                        "application/wasm"
                    } else {
                        "text/javascript"
                    };
                    (std::fs::read(file).unwrap_or_default(), kind)
                }
            };
            let mut response = Response::from_data(body);
            for (name, value) in ISOLATION.into_iter().chain([("Content-Type", kind)]) {
                response.add_header(
                    Header::from_bytes(name, value).map_err(|()| anyhow!("bad header"))?,
                );
            }
            // The page may have dropped a request that it no longer needs.
            request.respond(response).ok();
        }
    }
}

fn open(address: &str, profile: &Path) -> Result<Running> {
    let names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
    let program = names.into_iter().flat_map(process::on_path).next();
    let mut browser =
        Command::new(program.context("a web game needs Chromium; install it, on PATH")?);
    browser.args(FLAGS.split_whitespace());
    browser.arg(format!("--user-data-dir={}", profile.display()));
    // It will not start as root with its sandbox on.
    browser.args(process::is_root().then_some("--no-sandbox"));
    Running::start(
        browser
            .arg(address)
            .stdout(Stdio::null())
            .stderr(Stdio::null()),
    )
}
