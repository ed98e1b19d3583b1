//! Changes of speed and heading, and the hand-overs between them.

use std::f32::consts::{FRAC_PI_2, PI};

use arcade_motion_core::motion::*;
use glam::{Vec2, vec2};

use crate::flight::*;
use crate::offsets::corner_path;

pub fn speed(speed: f32, seconds: f32) -> Motion {
    Motion::from(Speed { speed, curve: None }).lasting(seconds)
}

pub fn aim(mode: AimMode, angle: f32, seconds: f32) -> Motion {
    Motion::from(Aim { mode, angle }).lasting(seconds)
}

#[test]
fn stop_aim_and_go_is_exact_at_any_tick_rate() {
    let steps = [
        speed(0.0, 0.51),
        aim(AimMode::Target, 0.0, 0.0),
        speed(300.0, 0.0),
    ];
    for rate in [7, 30, 60, 144] {
        let mut flyer = Flyer::new(
            Motion::sequence(steps.clone(), false),
            vec2(200.0, 0.0),
            rate,
        )
        .towards(vec2(51.0, 900.0));
        assert_near(flyer.end_after(1.0), vec2(51.0, 300.0 * 0.49), 0.002);
        assert_near(flyer.member.velocity, vec2(0.0, 300.0), 0.002);
    }
}

#[test]
fn steps_that_take_no_time_are_all_reported() {
    let steps = [
        speed(0.0, 0.1),
        aim(AimMode::Absolute, 1.0, 0.0),
        speed(300.0, 0.0),
    ];
    let mut flyer = Flyer::new(Motion::sequence(steps, false), Vec2::X, 60);
    let (mut status, mut events) = (MotionStatus::default(), Vec::new());
    for (step, _) in flyer.fly(0.5) {
        events.extend(
            step.status()
                .events_since(std::mem::replace(&mut status, step.status())),
        );
    }
    let started = [0, 1, 2].map(MotionEvent::StepStarted);
    assert_eq!(events, [&started[..], &[MotionEvent::Finished]].concat());
}

#[test]
fn a_step_of_no_time_makes_no_change() {
    let mut flyer = Flyer::new(aim(AimMode::Relative, FRAC_PI_2, 0.0), vec2(100.0, 0.0), 60);
    (0..3).for_each(|_| _ = flyer.step_by(0.0));
    assert_near(flyer.end_after(1.0), vec2(0.0, 100.0), 0.001);
}

#[test]
fn a_change_of_speed_carries_on_from_a_velocity_that_is_set_meanwhile() {
    let mut flyer = Flyer::new(speed(0.0, 1.0), vec2(200.0, 0.0), 60);
    flyer.fly(0.5);
    flyer.member.velocity = vec2(0.0, 400.0);
    assert_near(flyer.end_after(1.0), vec2(75.0, 100.0), 0.01);
}

#[test]
fn a_speed_follows_its_curve() {
    let curve = Some(SpeedCurve::new(2.0, |share| 1.0 - share * share));
    let motion = Motion::from(Speed {
        speed: 300.0,
        curve,
    });
    for (duration, way) in [(0.0, 400.0), (0.5, 100.0)] {
        let mut flyer = Flyer::new(motion.clone().lasting(duration), Vec2::Y, 60);
        assert_near(flyer.end_after(3.0), Vec2::Y * way, 0.05);
    }
}

#[test]
fn a_gradual_aim_turns_evenly() {
    // Three quarters of a circle, which a turn by the short way would not make.
    let radius = 100.0 / (1.5 * PI);
    let mut flyer = Flyer::new(aim(AimMode::Relative, 1.5 * PI, 1.0), vec2(100.0, 0.0), 240);
    assert_near(flyer.end_after(1.0), vec2(-radius, radius), 0.01);
    let mut flyer = Flyer::new(aim(AimMode::Absolute, 1.5 * PI, 1.0), vec2(100.0, 0.0), 60);
    flyer.fly(0.5);
    assert_near(
        flyer.member.velocity,
        Vec2::from_angle(-0.25 * PI) * 100.0,
        0.01,
    );
    flyer.fly(1.0);
    assert_near(flyer.member.velocity, vec2(0.0, -100.0), 0.001);
}

#[test]
fn with_no_target_an_aim_keeps_the_heading() {
    let mut flyer = Flyer::new(aim(AimMode::Target, 1.0, 0.3), vec2(100.0, 0.0), 60);
    assert_near(flyer.end_after(1.0), vec2(100.0, 0.0), 0.001);
}

#[test]
fn a_change_does_not_end_the_stack_that_it_is_in() {
    let both = Motion::stack([speed(50.0, 0.0), Wave::default().into()]).lasting(1.0);
    let mut flyer = Flyer::new(
        Motion::sequence([both, speed(0.0, 0.0)], false),
        Vec2::NEG_X,
        60,
    );
    assert_near(flyer.end_after(2.0), vec2(-50.0, 100.0 * 3f32.sin()), 0.01);
}

#[test]
fn after_a_path_a_speed_sets_off_the_way_that_it_led() {
    let steps = [corner_path(false, false).into(), speed(50.0, 0.0)];
    let mut flyer = Flyer::new(Motion::sequence(steps, false), Vec2::ZERO, 60);
    assert_near(flyer.end_after(5.0), vec2(100.0, 300.0), 0.01);
}

#[test]
fn a_loop_of_changes_lets_time_pass() {
    let steps = [aim(AimMode::Target, 0.0, 0.0), speed(100.0, 0.0)];
    let mut flyer =
        Flyer::new(Motion::sequence(steps, true), Vec2::X, 60).towards(vec2(0.0, 900.0));
    let path = flyer.fly(1.0);
    assert_near(path[59].1, vec2(0.0, 100.0), 0.01);
    assert!(path[59].0.steps_begun.0 <= 4 * 60);
}
