//! Scenarios that run only when asked for, by `cargo xtask soak` and `cargo xtask pin`.

use crate::{exported, scenarios};
use anyhow::Result;
use libtest_mimic::Trial;
use std::time::Duration;
use xtask::annotations::Run;

pub fn trials() -> Result<Vec<Trial>> {
    let mut pin = Run::new("pin::new".into(), "tests/saved/pin_new.gd", "pin".into());
    pin.editor = true;
    let mut trials = vec![scenarios::trial(pin, String::new())];
    for level in exported::levels()? {
        let name = format!("soak::{level}");
        let mut soak = Run::new(name, "tests/abuse/soak.gd", "play_a_level".into());
        soak.timeout = Some(Duration::from_secs(2 * 3600));
        trials.push(scenarios::trial(soak, level));
    }
    Ok(trials
        .into_iter()
        .map(|t| t.with_ignored_flag(true))
        .collect())
}
