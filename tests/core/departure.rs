//! Noticing that a launched body has left its predicted path.

use arcade_motion_core::predict::{DepartureCause, PathCheck, Trajectory};
use glam::{Vec2, vec2};

use crate::prediction::STEP;

#[test]
fn a_body_that_waits_and_is_then_knocked_on_as_predicted_has_not_left_its_path() {
    let x = |tick: usize| 0.01 * tick.min(50) as f32 + 10.0 * tick.saturating_sub(50) as f32;
    let path = Trajectory {
        positions: (0..=60).map(|tick| Vec2::X * x(tick)).collect(),
        certain_ticks: 61,
        ..Trajectory::default()
    };
    let mut check = PathCheck::new(path.into(), 2.0);
    for tick in 1..60 {
        assert_eq!(check.follow(Vec2::X * (x(tick) - 0.2), 10.0, 1), None);
    }
    let departure = check.follow(vec2(x(60), 5.0), 10.0, 1).unwrap();
    assert_eq!(
        (departure.tick, departure.cause),
        (60, DepartureCause::Force)
    );
}

#[test]
fn a_slow_body_that_falls_behind_on_its_own_line_has_left_its_path() {
    let path = Trajectory::line(Vec2::ZERO, vec2(30.0, 0.0), STEP, 60);
    let mut check = PathCheck::new(path.into(), 2.0);
    let departure = (1..=60).find_map(|tick| check.follow(Vec2::X * 0.2 * tick as f32, 0.2, 1));
    // It is 2 px behind from tick 7, but its first tick may have been a pause.
    assert_eq!(departure.map(|departure| departure.tick), Some(8));
}

#[test]
fn a_pause_at_the_top_of_a_lob_is_no_departure() {
    let at = |tick: usize| Vec2::Y * 0.14 * (tick as f32 - 20.0).powi(2);
    let path = Trajectory {
        positions: (0..=60).map(at).collect(),
        certain_ticks: 61,
        ..Trajectory::default()
    };
    let mut check = PathCheck::new(path.into(), 2.0);
    for tick in 1..50 {
        let ticks = if tick == 18 { 9 } else { 1 };
        assert_eq!(check.follow(at(tick), 5.0, ticks), None);
    }
}
