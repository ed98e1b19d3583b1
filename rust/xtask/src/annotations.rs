//! Finds scenarios and benchmarks in their scripts, and reads the `# @` lines above them, which
//! tests/scenario.gd describes.

use crate::files;
use anyhow::{Context, Result, bail, ensure};
use std::time::Duration;

/// One run of one function.
#[derive(Clone)]
pub struct Run {
    /// As in `area::topic::function@30fps`.
    pub name: String,
    /// The script's `res://` path.
    pub script: String,
    pub function: String,
    pub fps: u32,
    pub settings: Vec<String>,
    pub drawn: bool,
    pub editor: bool,
    /// It reads files of the checkout, or scripts as text, which an export leaves out.
    pub needs_source: bool,
    pub starts_threads: bool,
    pub timeout: Option<Duration>,
}

impl Run {
    /// A headless run at 60 fps.
    pub fn new(name: String, script: &str, function: String) -> Self {
        Self {
            name,
            script: format!("res://{script}"),
            function,
            fps: 60,
            settings: Vec::new(),
            drawn: false,
            editor: false,
            needs_source: false,
            starts_threads: false,
            timeout: None,
        }
    }

    /// Whether it can run only in an engine that has threads.
    pub fn needs_threads(&self) -> bool {
        self.starts_threads
            || self
                .settings
                .iter()
                .any(|setting| setting.ends_with("thread=true"))
    }
}

/// The runs of each function that starts with `prefix`, in the sample project's `folder`.
pub fn discover(folder: &str, prefix: &str) -> Result<Vec<Run>> {
    let mut all = Vec::new();
    for file in files::walk(&files::project().join(folder))? {
        let script = files::relative(&file, &files::project());
        if script.ends_with(".gd") {
            all.extend(parse(&script, &files::read(&file)?, prefix).context(script)?);
        }
    }
    Ok(all)
}

/// The runs that `source`, the text of the file `script`, asks for.
pub fn parse(script: &str, source: &str, prefix: &str) -> Result<Vec<Run>> {
    let path: Vec<_> = script.trim_end_matches(".gd").split('/').skip(1).collect();
    let start = format!("func {prefix}");
    let mut all = Vec::new();
    let mut annotations = Vec::new();
    for line in source.lines() {
        if let Some(annotation) = line.strip_prefix("# @") {
            annotations.push(annotation);
        } else if let Some(rest) = line.strip_prefix(&start) {
            let rest = rest.split('(').next().unwrap_or(rest);
            let name = format!("{}::{rest}", path.join("::"));
            let mut runs = vec![Run::new(name, script, format!("{prefix}{rest}"))];
            for annotation in annotations.drain(..) {
                runs = apply(annotation, &runs).with_context(|| format!("`# @{annotation}`"))?;
            }
            all.append(&mut runs);
        } else if let (Some(stray), false) = (annotations.first(), line.starts_with('#')) {
            bail!("`# @{stray}` is not just above a `{start}`");
        }
    }
    Ok(all)
}

/// Multiplies `runs` by the annotation's alternatives.
fn apply(annotation: &str, runs: &[Run]) -> Result<Vec<Run>> {
    let (word, rest) = annotation.split_once(' ').unwrap_or((annotation, ""));
    let (key, values): (&str, Vec<&str>) = match word {
        "setting" => {
            let (key, values) = rest.split_once('=').context("expected name=value")?;
            (key.trim(), values.split('|').map(str::trim).collect())
        }
        "drawn" | "editor" | "source" | "threads" => ("", vec![rest]),
        _ => ("", rest.split_whitespace().collect()),
    };
    ensure!(!values.is_empty(), "expected a value");

    let mut product = Vec::new();
    for run in runs {
        for value in &values {
            let mut run = run.clone();
            let mut label = value.replace(['"', ' '], "");
            match word {
                "fps" => {
                    run.fps = value.parse()?;
                    label += "fps";
                }
                "tick_rate" => {
                    let rate: u32 = value.parse()?;
                    let setting = format!("physics/common/physics_ticks_per_second={rate}");
                    run.settings.push(setting);
                    label += "Hz";
                }
                "setting" => run.settings.push(format!("{key}={value}")),
                "timeout" => run.timeout = Some(Duration::from_secs(value.parse()?)),
                "drawn" => run.drawn = true,
                "source" => run.needs_source = true,
                "threads" => run.starts_threads = true,
                "editor" => run.editor = true,
                _ => bail!("unknown annotation"),
            }
            if values.len() > 1 {
                run.name += &format!("@{label}");
            }
            product.push(run);
        }
    }
    Ok(product)
}
