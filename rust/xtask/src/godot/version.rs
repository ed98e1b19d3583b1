//! Godot's version, as `--version` prints it: `4.6.3.stable.official.1a2b3c4d5`.

use anyhow::{Context, Result, ensure};

/// Before this, Jolt bounced by another rule than the one that is predicted.
const OLDEST: [u32; 3] = [4, 6, 2];

pub struct Version {
    /// `4.7` or `4.6.3`.
    number: String,
    /// `stable`, `rc1` and the like.
    status: String,
}

impl Version {
    /// Fails on a version that cannot load the extension.
    pub fn parse(printed: &str) -> Result<Self> {
        let line = printed.lines().last().unwrap_or_default().trim();
        let parts: Vec<_> = line.split('.').collect();
        let numbers: Vec<u32> = parts.iter().map_while(|part| part.parse().ok()).collect();
        let status = parts
            .get(numbers.len())
            .filter(|_| numbers.len() >= 2)
            .with_context(|| format!("not Godot: its version reads `{line}`"))?;
        let number = parts[..numbers.len()].join(".");
        ensure!(
            numbers[0] == 4 && numbers[..] >= OLDEST[..],
            "this is Godot {number}, and Arcade Motion needs {} or a later 4.x",
            OLDEST.map(|part| part.to_string()).join(".")
        );
        let status = status.to_string();
        Ok(Self { number, status })
    }

    /// The release's name among the official downloads.
    pub fn tag(&self) -> String {
        format!("{}-{}", self.number, self.status)
    }

    /// The editor's folder for this version's export templates.
    pub fn folder(&self) -> String {
        format!("{}.{}", self.number, self.status)
    }
}
