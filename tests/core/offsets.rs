//! Waves, orbits and paths.

use arcade_motion_core::motion::*;
use glam::{Vec2, vec2};
use proptest::prelude::*;

use crate::flight::*;

pub fn corner_path(looping: bool, absolute: bool) -> Path {
    let line = Polyline::new([vec2(10.0, 10.0), vec2(110.0, 10.0), vec2(110.0, 210.0)]).unwrap();
    Path {
        speed: 100.0,
        looping,
        absolute,
        ..Path::along(line)
    }
}

#[test]
fn with_no_motion_it_goes_straight() {
    let velocity = Vec2::from_angle(60f32.to_radians()) * 100.0;
    assert_near(
        Flyer::new(Motion::stack([]), velocity, 60).end_after(1.0),
        vec2(50.0, 86.6),
        0.01,
    );
}

#[test]
fn a_wave_swings_across_its_heading() {
    let swing = 100.0 * 3f32.sin();
    let end = |velocity| Flyer::new(Wave::default(), velocity, 60).end_after(1.0);
    assert_near(end(vec2(-200.0, 0.0)), vec2(-200.0, swing), 0.01);
    assert_near(end(vec2(0.0, 200.0)), vec2(swing, 200.0), 0.01);
    assert_near(end(Vec2::ZERO), vec2(0.0, swing), 0.01);
}

#[test]
fn a_wave_with_a_phase_starts_where_it_was_placed() {
    let mut flyer = Flyer::new(
        Wave {
            phase: 1.5,
            ..Wave::default()
        },
        Vec2::ZERO,
        60,
    );
    assert_eq!(flyer.step_by(0.0).displacement, Vec2::ZERO);
    assert_near(
        flyer.end_after(1.0),
        Vec2::Y * 100.0 * (4.5f32.sin() - 1.5f32.sin()),
        0.01,
    );
}

#[test]
fn a_triangle_wave_moves_evenly_to_its_peak() {
    let frequency = std::f32::consts::FRAC_PI_2;
    let wave = Wave {
        waveform: Waveform::Triangle,
        frequency,
        ..Wave::default()
    };
    let mut flyer = Flyer::new(wave, Vec2::ZERO, 60);
    for height in [50.0, 100.0, 50.0, 0.0, -50.0, -100.0, -50.0] {
        assert_near(flyer.end_after(0.5), Vec2::Y * height, 0.01);
    }
}

#[test]
fn a_wave_that_turns_back_does_not_jump_across_its_path() {
    let mut flyer = Flyer::new(Wave::default(), vec2(100.0, 0.0), 60);
    flyer.fly(0.5);
    flyer.member.velocity *= -1.0;
    assert!(
        flyer
            .fly(1.0)
            .iter()
            .all(|(step, _)| step.displacement.length() < 15.0)
    );
}

#[test]
fn orbits_make_ellipses_spirals_and_figure_eights() {
    let end = |orbit| Flyer::new(orbit, Vec2::ZERO, 60).end_after(1.0);
    let (circle, unit) = (Orbit::default(), Vec2::from_angle(2.0));
    assert_near(end(circle), unit * 100.0, 0.01);
    assert_near(
        end(Orbit {
            radius: vec2(80.0, 20.0),
            ..circle
        }),
        unit * vec2(80.0, 20.0),
        0.01,
    );
    assert_near(
        end(Orbit {
            radius_growth: 30.0,
            ..circle
        }),
        unit * 130.0,
        0.01,
    );
    assert_near(
        end(Orbit {
            radius_growth: -300.0,
            ..circle
        }),
        Vec2::ZERO,
        0.01,
    );
    assert_near(
        end(Orbit {
            frequency_ratio: 2.0,
            ..circle
        }),
        vec2(unit.x, 4f32.sin()) * 100.0,
        0.01,
    );
}

#[test]
fn an_orbit_glides_to_a_moving_target_and_stays_on_its_circle() {
    let (start, velocity) = (vec2(400.0, 100.0), vec2(0.0, 80.0));
    let orbit = Orbit {
        around_target: true,
        ..Orbit::default()
    };
    let mut flyer = Flyer::new(orbit, Vec2::ZERO, 60).after(start, velocity);
    assert!(
        flyer
            .fly(4.0)
            .iter()
            .all(|(step, _)| step.displacement.length() < 12.0)
    );
    for _ in 0..10 {
        let radius = flyer.end_after(0.3).distance(start + velocity * flyer.time);
        assert!((radius - 100.0).abs() < 0.05, "{radius}");
    }
}

#[test]
fn a_path_is_followed_at_an_even_speed_and_ends_at_its_end() {
    let mut flyer = Flyer::new(corner_path(false, false), Vec2::ZERO, 60);
    assert_near(flyer.end_after(1.5), vec2(100.0, 50.0), 0.01);
    let rest = flyer.fly(3.0);
    assert_eq!(rest.iter().filter(|(step, _)| step.arrived).count(), 1);
    assert!(rest.last().unwrap().0.finished);
    assert_near(flyer.member.position, vec2(100.0, 200.0), 0.01);
}

#[test]
fn an_open_path_that_loops_goes_on_from_its_end() {
    assert_near(
        Flyer::new(corner_path(true, false), Vec2::ZERO, 60).end_after(3.5),
        vec2(150.0, 200.0),
        0.01,
    );
}

#[test]
fn an_absolute_path_is_joined_without_a_jump() {
    let mut flyer = Flyer::new(corner_path(false, true), Vec2::ZERO, 60);
    assert!(
        flyer
            .fly(4.0)
            .iter()
            .all(|(step, _)| step.displacement.length() < 2.5)
    );
    assert_near(flyer.member.position, vec2(110.0, 210.0), 0.01);
}

#[test]
fn a_path_can_fly_on_from_its_end() {
    for (absolute, end) in [(false, vec2(100.0, 400.0)), (true, vec2(110.0, 410.0))] {
        for rate in [30, 144] {
            let path = Path {
                at_end: AtEnd::Continue,
                ..corner_path(false, absolute)
            };
            let mut flyer = Flyer::new(path, Vec2::ZERO, rate);
            assert!(flyer.fly(5.0).last().unwrap().0.finished);
            assert_near(flyer.member.position, end, 0.02);
        }
    }
}

#[test]
fn a_path_can_go_back_and_forth() {
    let path = Path {
        at_end: AtEnd::PingPong,
        ..corner_path(false, false)
    };
    let mut flyer = Flyer::new(path, Vec2::ZERO, 60);
    for (seconds, place) in [
        (4.0, vec2(100.0, 100.0)),
        (1.5, vec2(50.0, 0.0)),
        (1.0, vec2(50.0, 0.0)),
        (3.0, vec2(100.0, 150.0)),
    ] {
        assert_near(flyer.end_after(seconds), place, 0.01);
    }
}

#[test]
fn paths_and_orbits_can_follow_the_heading() {
    let path = Path {
        follow_heading: true,
        ..corner_path(false, false)
    };
    let orbit = Orbit {
        follow_heading: true,
        radius: vec2(80.0, 20.0),
        ..Orbit::default()
    };
    let ends = [vec2(100.0, 50.0), Vec2::from_angle(3.0) * orbit.radius];
    for (motion, end) in [Motion::from(path), orbit.into()].into_iter().zip(ends) {
        for speed in [0.0, 40.0] {
            let mut flyer = Flyer::new(motion.clone(), Vec2::Y * speed, 60);
            flyer.member.heading = Vec2::Y;
            assert_near(
                flyer.end_after(1.5),
                end.perp() + Vec2::Y * speed * 1.5,
                0.01,
            );
        }
    }
}

#[test]
fn a_path_that_follows_the_heading_goes_on_from_where_it_was_turned() {
    let path = Path {
        follow_heading: true,
        ..corner_path(false, false)
    };
    let mut flyer = Flyer::new(path, vec2(10.0, 0.0), 1000);
    flyer.fly(0.5);
    flyer.member.velocity *= -1.0;
    assert_near(flyer.end_after(1.0), vec2(-5.0, -50.0), 0.2);
}

#[test]
fn a_line_is_looked_up_rightly_where_its_points_crowd() {
    let xs = (0..50).map(|n| n as f32 * 0.01).chain([500.0]);
    let line = Polyline::new(xs.map(|x| vec2(x, 0.0))).unwrap();
    for x in [0.0, 0.005, 0.255, 0.49, 3.0, 500.0] {
        assert_near(line.at(x).0, vec2(x, 0.0), 1e-4);
    }
}

#[test]
fn a_line_needs_length_and_finite_points() {
    assert!(Polyline::new([Vec2::ONE, Vec2::ONE]).is_none());
    assert!(Polyline::new([Vec2::ONE, Vec2::NAN]).is_none());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn offsets_give_the_same_path_at_any_tick_rate(
        velocity in vector(300.0), size in 0f32..200.0, rate in -8f32..8.0, phase in -4f32..4.0, time in 0.1f32..1.0,
    ) {
        let wave = Motion::from(Wave { amplitude: size, frequency: rate, phase, ..Wave::default() });
        let orbit = Motion::from(Orbit { radius: Vec2::splat(size), angular_speed: rate, phase, ..Orbit::default() });
        let path = Motion::from(corner_path(false, false));
        let in_turn = Motion::sequence([wave.clone().lasting(time), orbit.clone().lasting(time), path.clone()], true);
        for motion in [Motion::stack([wave, orbit]), path, in_turn] {
            let (spread, _) = spread_over_rates(|rate| Flyer::new(motion.clone(), velocity, rate), 6.0);
            prop_assert!(spread < 0.2, "{spread} px under {motion:?}");
        }
    }
}
