//! The benchmarks' rows (see harness/row.gd) as Markdown.

use serde_json::Value;

pub fn markdown(rows: &[Value]) -> String {
    let mut text = String::from(
        "| Workload | Arcade Motion | 99th percentile | GDScript | Peer, carried over | Target | Notes |\n\
         |---|---|---|---|---|---|---|\n",
    );
    for row in rows {
        text += &format!("| {} |\n", cells(row).join(" | "));
    }
    let clock = if cfg!(target_os = "linux") {
        "CPU time of all threads, or wall time for a round of under 5 ms"
    } else {
        "wall time"
    };
    text += &format!("\nTimes are {clock}; the 99th-percentile frame is wall time.\n");

    let mut yardsticks: Vec<_> = rows.iter().flat_map(|r| r["yardstick"].as_f64()).collect();
    yardsticks.sort_by(f64::total_cmp);
    yardsticks.dedup();
    if let (Some(least), Some(most)) = (yardsticks.first(), yardsticks.last()) {
        let [least, most] = [*least, *most].map(time);
        text += &format!("The yardstick, timed beside each peer's row, took {least} to {most}.\n");
    }
    text
}

fn cells(row: &Value) -> [String; 7] {
    let number = |key: &str| row[key].as_f64();
    let text = |key: &str| row[key].as_str().unwrap_or_default().to_string();
    let ours = number("seconds").unwrap_or(f64::NAN);
    let yardstick = number("yardstick").unwrap_or(f64::NAN);
    let twin = number("twin");
    let peer = number("peer_yardsticks").map(|count| count * yardstick);
    let against = |other: f64| format!("{} ({}×)", time(other), three_digits(other / ours));

    let verdict = |met: bool| if met { "met" } else { "**missed**" };
    let mut targets = Vec::new();
    if let (Some(ratio), Some(other)) = (number("target"), peer.or(twin)) {
        targets.push(format!("{ratio}×: {}", verdict(other / ours >= ratio)));
    }
    if let Some(budget) = number("budget") {
        let spent = ours / yardstick;
        let (verdict, spent) = (verdict(spent <= budget), three_digits(spent));
        targets.push(format!("{budget} yardsticks: {verdict} at {spent}"));
    }
    if let (Some(limit), Some(plain)) = (number("limit"), number("plain")) {
        let (verdict, spent) = (verdict(ours / plain <= limit), three_digits(ours / plain));
        targets.push(format!("within {limit}×: {verdict} at {spent}"));
    }
    if twin.is_some_and(|twin| twin < ours) {
        targets.push("**slower than GDScript**".into());
    }
    [
        text("title"),
        format!("{} a {}", time(ours), text("unit")),
        number("p99").map(time).unwrap_or_default(),
        twin.map(against).unwrap_or_default(),
        peer.map(|peer| format!("{}: {}", text("peer"), against(peer)))
            .unwrap_or_default(),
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
