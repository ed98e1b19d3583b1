//! The enemies' flight and health, against the tutorials' formulas.

use arcade_motion_core::enemy::EnemyFlight;
use arcade_motion_core::health::Health;
use glam::{Vec2, vec2};
use proptest::prelude::*;

use crate::flight::{assert_near, seeded};

const START: Vec2 = vec2(1200.0, 300.0);

fn wave_formula(t: f64) -> Vec2 {
    (START.as_dvec2() + glam::dvec2(-200.0 * t, 100.0 * (3.0 * t).sin())).as_vec2()
}

#[test]
fn a_wave_is_on_its_formula_after_an_hour() {
    let mut flight = EnemyFlight::waving();
    let end = (0..3600 * 144).fold(START, |at, _| flight.step(at, 1.0 / 144.0));
    assert_near(end, wave_formula(3600.0), 0.1);
}

#[test]
fn an_orbiter_starts_on_its_circle_with_the_derivative_as_velocity() {
    let mut flight = EnemyFlight::orbiting();
    assert_eq!(flight.velocity(), vec2(0.0, 200.0));
    assert_eq!(flight.step(START, 0.0), START + vec2(100.0, 0.0));
}

#[test]
fn dying_enemies_drift_and_fall() {
    for (mut flight, after_a_second) in [
        (EnemyFlight::waving(), vec2(-100.0, 250.0)),
        (EnemyFlight::orbiting(), vec2(0.0, 700.0)),
    ] {
        flight.fall(flight.dying_velocity(), Vec2::Y);
        assert_near(
            (0..30).fold(Vec2::ZERO, |at, _| flight.step(at, 1.0 / 30.0)),
            after_a_second,
            0.01,
        );
    }
}

#[test]
fn a_flash_lasts_from_the_last_hit() {
    let mut health = Health::default();
    for _ in 0..2 {
        assert!(health.damage(1));
        health.advance(0.08);
        assert!(health.is_flashing());
    }
    health.advance(0.02);
    assert!(!health.is_flashing());
}

#[test]
fn the_dead_take_no_hits_and_go_after_a_second() {
    let mut health = Health::default();
    assert!(!health.damage(0));
    assert!(health.damage(99) && health.is_doomed());
    assert!(health.die() && !health.die() && !health.damage(1));
    health.advance(0.99);
    assert!(!health.is_gone());
    health.advance(0.01);
    assert!(health.is_gone());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_path_is_the_same_at_any_step_size(steps in prop::collection::vec(0f64..0.2, 1..100)) {
        let fly = |mut flight: EnemyFlight| steps.iter().fold(START, |at, &dt| flight.step(at, dt));
        let time: f64 = steps.iter().sum();
        prop_assert!(fly(EnemyFlight::waving()).distance(wave_formula(time)) < 0.01);
        prop_assert!(fly(EnemyFlight::orbiting()).distance(START + Vec2::from_angle(2.0 * time as f32) * 100.0) < 0.01);
    }
}

#[test]
fn steady_fire_makes_it_blink_and_spaced_hits_each_flash() {
    let lit_share = |frames_between_hits: u32| {
        let mut health = Health::default();
        health.hp = 1000;
        let is_lit = |frame: &u32| {
            if frame.is_multiple_of(frames_between_hits) {
                health.damage(1);
            }
            let is_lit = health.is_flashing();
            health.advance(1.0 / 60.0);
            is_lit
        };
        (0..720).filter(is_lit).count() as f32 / 720.0
    };
    assert_eq!(
        [1, 3, 6, 9, 24].map(lit_share),
        [0.5, 0.5, 0.5, 6.0 / 9.0, 0.25]
    );
}
