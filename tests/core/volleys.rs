//! The angles and times of volleys.

use arcade_motion_core::swarm::{Shot, Volley, VolleyPattern, VolleyTimer};
use std::f32::consts::{PI, TAU};

#[test]
fn fans_are_centred_and_rings_are_even() {
    let angles = |count, spread| -> Vec<f32> {
        let pattern = VolleyPattern {
            count,
            spread,
            ..VolleyPattern::default()
        };
        let mut shots = Vec::new();
        Volley {
            pattern,
            ..Volley::default()
        }
        .write_shots(&mut shots);
        let angle = |shot: &Shot| shot.direction.to_angle().to_degrees().round();
        shots.iter().map(angle).collect()
    };
    assert_eq!(angles(1, PI), [0.0]);
    assert_eq!(angles(3, PI), [-90.0, 0.0, 90.0]);
    assert_eq!(angles(3, TAU), [0.0, 120.0, -120.0]);
    assert_eq!(angles(4, 6.2), [-135.0, -45.0, 45.0, 135.0]);
}

#[test]
fn volleys_fall_at_the_same_times_at_any_tick_rate() {
    let pattern = VolleyPattern {
        interval: 0.07,
        ..VolleyPattern::default()
    };
    for rate in [1, 7, 60, 1000] {
        let (mut timer, delta) = (VolleyTimer::default(), 1.0 / f64::from(rate));
        let mut times = Vec::new();
        for tick in 0..2 * rate {
            times.extend(
                timer
                    .advance(&pattern, true, delta)
                    .map(|volley| f64::from(tick) * delta + volley.delay),
            );
        }
        assert_eq!(times.len(), 29);
        assert!(
            (0..)
                .zip(times)
                .all(|(number, time)| (time - f64::from(number) * 0.07).abs() < 1e-6)
        );
    }
}
