//! Finds the scenarios in a script, and reads the `# @` lines above them (see scenario.gd).

use anyhow::{Context, Result, bail, ensure};
use std::time::Duration;

/// One run of one `func test_*`.
#[derive(Clone)]
pub struct Run {
    pub function: String,
    /// Tells apart the runs of one function, as in `@30fps`.
    pub suffix: String,
    pub fps: u32,
    pub settings: Vec<String>,
    pub drawn: bool,
    pub editor: bool,
    pub timeout: Option<Duration>,
}

/// Every run that `script` asks for.
pub fn runs(script: &str) -> Result<Vec<Run>> {
    let mut all = Vec::new();
    let mut annotations = Vec::new();
    for line in script.lines() {
        if let Some(annotation) = line.strip_prefix("# @") {
            annotations.push(annotation);
        } else if let Some(rest) = line.strip_prefix("func test_") {
            let name = rest.split('(').next().unwrap_or(rest);
            let mut runs = vec![Run {
                function: format!("test_{name}"),
                suffix: String::new(),
                fps: 60,
                settings: Vec::new(),
                drawn: false,
                editor: false,
                timeout: None,
            }];
            for annotation in annotations.drain(..) {
                runs = apply(annotation, &runs).with_context(|| format!("`# @{annotation}`"))?;
            }
            all.append(&mut runs);
        } else if let (Some(stray), false) = (annotations.first(), line.starts_with('#')) {
            bail!("`# @{stray}` is not just above a `func test_`");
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
        "drawn" | "editor" => ("", vec![rest]),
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
                "editor" => run.editor = true,
                _ => bail!("unknown annotation"),
            }
            if values.len() > 1 {
                run.suffix += &format!("@{label}");
            }
            product.push(run);
        }
    }
    Ok(product)
}
