//! The benchmarks' rows (see harness/row.gd) as Markdown.

use crate::platform::Platform;
use serde_json::Value;

/// A table of `rows`, without the columns that none of them fills.
pub fn markdown(rows: &[Value], platform: Platform) -> String {
    let peer = rows.iter().find_map(|row| row["peer_name"].as_str());
    let headings = [
        "Workload",
        "Arcade Motion",
        "99th percentile",
        "GPU",
        "GDScript",
        peer.unwrap_or_default(),
        "Target",
        "Notes",
    ];
    let body: Vec<_> = rows.iter().map(cells).collect();
    let filled: Vec<_> = (0..headings.len())
        .filter(|&column| body.iter().any(|line| !line[column].is_empty()))
        .collect();

    let head = [headings, headings.map(|_| "---")].map(|line| line.map(String::from));
    let mut text = String::new();
    for line in head.iter().chain(&body) {
        let kept: Vec<_> = filled.iter().map(|&column| line[column].as_str()).collect();
        text += &format!("| {} |\n", kept.join(" | "));
    }
    text += if platform.system() == "linux" {
        "\nTimes are the CPU time of all threads. Drawn rows, rounds of under 5 ms and the \
         99th-percentile frame are wall time.\n"
    } else {
        "\nTimes are wall time.\n"
    };
    text
}

fn cells(row: &Value) -> [String; 8] {
    let number = |key: &str| row[key].as_f64();
    let text = |key: &str| row[key].as_str().unwrap_or_default().to_string();
    let ours = number("seconds").unwrap_or(f64::NAN);
    let against = |other: f64| format!("{} ({}×)", time(other), three_digits(other / ours));

    let verdict = |met: bool| if met { "met" } else { "**missed**" };
    let mut targets = Vec::new();
    if let (Some(ratio), Some(twin)) = (number("target"), number("twin")) {
        targets.push(format!("{ratio}×: {}", verdict(twin / ours >= ratio)));
    }
    if let (Some(limit), Some(plain)) = (number("limit"), number("plain")) {
        let (verdict, spent) = (verdict(ours / plain <= limit), three_digits(ours / plain));
        targets.push(format!("within {limit}×: {verdict} at {spent}"));
    }
    [
        text("title"),
        format!("{} a {}", time(ours), text("unit")),
        number("p99").map(time).unwrap_or_default(),
        number("gpu").map(time).unwrap_or_default(),
        number("twin").map(against).unwrap_or_default(),
        number("peer").map(against).unwrap_or_default(),
        targets.join("; "),
        text("note"),
    ]
}

fn time(seconds: f64) -> String {
    let (scale, unit) = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")]
        .into_iter()
        .find(|(scale, _)| seconds * scale >= 1.0)
        .unwrap_or((1e9, "ns"));
    format!("{} {unit}", three_digits(seconds * scale))
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
