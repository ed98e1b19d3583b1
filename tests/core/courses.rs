//! Foreseeing a body's poses from those that it has had.

use std::f32::consts::TAU;

use arcade_motion_core::predict::PoseHistory;
use glam::{Affine3A, Quat, Vec3, vec3};

fn watched(ticks: usize, pose_at: impl Fn(f32) -> Affine3A) -> PoseHistory {
    let mut history = PoseHistory::default();
    (0..=ticks).for_each(|tick| history.push(pose_at(tick as f32)));
    history
}

/// Whether the next 180 poses are foreseen after `ticks`. They have to be right if they are.
fn is_foreseen(ticks: usize, pose_at: impl Fn(f32) -> Affine3A) -> bool {
    let forecast = watched(ticks, &pose_at).forecast(180);
    for (ahead, pose) in forecast.iter().flatten().enumerate() {
        let real = pose_at((ticks + ahead) as f32);
        assert!(pose.abs_diff_eq(real, 0.02), "{pose} is not {real}");
    }
    forecast.is_some()
}

fn at(x: f32) -> Affine3A {
    Affine3A::from_translation(vec3(x, 300.0, 0.0))
}

fn blade(angle: f32) -> Affine3A {
    at(500.0) * Affine3A::from_rotation_z(angle) * Affine3A::from_translation(Vec3::X * 80.0)
}

#[test]
fn steady_motion_is_foreseen_once_it_has_been_watched() {
    assert!(!is_foreseen(5, |tick| at(tick * 1.7)));
    for ticks in [30, 2500] {
        assert!(is_foreseen(ticks, |tick| at(tick * 0.7)));
        assert!(is_foreseen(ticks, |tick| blade(tick * 0.03 % TAU)));
        assert!(is_foreseen(ticks, |tick| {
            let turn = Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), tick * -0.01);
            Affine3A::from_scale_rotation_translation(vec3(-2.0, 1.0, 3.0), turn, Vec3::X * tick)
        }));
    }
}

#[test]
fn a_shuttle_is_not_foreseen_between_its_first_turn_and_its_repeating() {
    let shuttle = |tick: f32| at((tick % 300.0 - 150.0).abs().min(100.0));
    for ticks in (60..440).step_by(20) {
        assert!(!is_foreseen(ticks, shuttle), "after {ticks} ticks");
    }
    for ticks in (460..1000).step_by(20) {
        assert!(is_foreseen(ticks, shuttle), "after {ticks} ticks");
    }
}

#[test]
fn what_speeds_up_or_grows_or_has_stopped_is_not_foreseen() {
    assert!(!is_foreseen(60, |tick| at(tick + tick * tick * 1e-3)));
    assert!(!is_foreseen(60, |tick| blade(
        tick * 0.02 + tick * tick * 1e-5
    )));
    assert!(!is_foreseen(60, |tick| at(tick)
        * Affine3A::from_scale(Vec3::splat(1.0 + tick * 0.01))));
    assert!(!is_foreseen(900, |tick| at(tick.min(100.0))));
}

#[test]
fn a_door_has_a_pivot_and_a_rolling_wheel_has_none() {
    let pivot = watched(100, |tick| blade((tick * 0.037).sin())).pivot();
    assert!(pivot.is_some_and(|pivot| pivot.distance(vec3(500.0, 300.0, 0.0)) < 0.01));
    assert_eq!(
        watched(100, |tick| at(tick)
            * Affine3A::from_rotation_z(tick * 0.02))
        .pivot(),
        None
    );
}
