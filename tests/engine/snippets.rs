//! Runs each `gdscript` block of the README and the manual, and has its result checked.

use anyhow::Result;
use libtest_mimic::Trial;
use xtask::annotations::Run;
use xtask::files;

pub fn trials() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    let mut pages = files::walk(&files::root().join("docs"))?;
    pages.extend(Some(files::root().join("README.md")).filter(|page| page.exists()));
    for page in pages {
        let path = files::relative(&page, files::root());
        let Some(topic) = path.trim_start_matches("docs/").strip_suffix(".md") else {
            continue;
        };
        for (line, source) in blocks(&files::read(&page)?) {
            let name = format!("docs::{topic}::line_{line}");
            let run = Run::new(name, "tests/recipes/blocks.gd", "play".into());
            trials.push(crate::scenarios::trial(run, source));
        }
    }
    Ok(trials)
}

/// Each block's line number and text. A block may be indented, as in a list.
fn blocks(page: &str) -> Vec<(usize, String)> {
    let mut blocks = Vec::new();
    let mut lines = page.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        if let Some(indent) = line.trim_end().strip_suffix("```gdscript") {
            let body = lines.by_ref().map(|(_, line)| line);
            let body = body.take_while(|line| line.trim() != "```");
            let body = body.map(|line| format!("{}\n", line.strip_prefix(indent).unwrap_or(line)));
            blocks.push((index + 1, body.collect()));
        }
    }
    blocks
}
