//! The harness itself: each way in which a scenario can go wrong does fail it.

use crate::scenarios;
use anyhow::{Context, ensure};
use libtest_mimic::Trial;
use std::time::Duration;
use xtask::annotations::Run;

/// The functions of tests/harness/faulty.gd, and what the failure of each must say.
const FAULTS: [(&str, &str); 10] = [
    ("a_failed_check", "got 1, expected 2"),
    ("a_nan", "got nan"),
    ("no_check", "made no check"),
    ("a_warning", "logged, but not expected: look out"),
    ("a_missing_error", "expected, but not logged: oops"),
    ("a_repeated_error", "logged, but not expected: oops"),
    ("a_script_error", "a script error stopped"),
    ("a_leak", "leaked at exit"),
    ("an_early_quit", "never finished"),
    ("a_hang", "timed out"),
];

pub fn trials() -> Vec<Trial> {
    let trial = |(function, message): (&'static str, &'static str)| {
        let name = format!("harness::fails_on::{function}");
        let mut run = Run::new(name.clone(), "tests/harness/faulty.gd", function.into());
        run.timeout = (function == "a_hang").then_some(Duration::from_secs(2));
        crate::trial(name, move || {
            let verdict = scenarios::play(&run, "").and_then(|log| scenarios::judge(&log));
            let error = format!("{:#}", verdict.err().context("the scenario passed")?);
            ensure!(error.contains(message), "`{message}` is not in: {error}");
            Ok(())
        })
    };
    FAULTS.map(trial).into()
}
