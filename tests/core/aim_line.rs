//! Dragging to aim, and the points of a drawn line.

use crate::prediction::STEP;
use arcade_motion_core::predict::*;
use glam::{Vec2, vec2};

#[test]
fn a_drag_pulls_back_and_is_capped() {
    assert_eq!(drag_velocity(vec2(10.0, 0.0), 4.0, 100.0), vec2(-40.0, 0.0));
    assert_eq!(
        drag_velocity(vec2(0.0, -90.0), 4.0, 100.0),
        vec2(0.0, 100.0)
    );
    assert_eq!(drag_velocity(Vec2::ZERO, 4.0, 100.0), Vec2::ZERO);
}

#[test]
fn points_are_evenly_spaced_and_keep_a_bounce_between_ticks() {
    let corner = vec2(25.0, 0.0);
    let contact = PathContact {
        tick: 2,
        position: corner,
        normal: Vec2::NEG_X,
        body_position: corner,
        collider: 1,
        speed: 0.0,
    };
    let points = spaced_points(
        &[Vec2::ZERO, vec2(20.0, 0.0), vec2(25.0, 15.0)],
        &[contact],
        10.0,
    );
    let expected = [
        (0.0, 0.0),
        (10.0, 0.0),
        (20.0, 0.0),
        (25.0, 0.0),
        (25.0, 10.0),
        (25.0, 15.0),
    ];
    assert_eq!(points.len(), expected.len());
    assert!(
        points
            .iter()
            .zip(expected)
            .all(|(point, at)| point.position.abs_diff_eq(at.into(), 1e-4))
    );
}

#[test]
fn a_line_fades_out_after_its_certain_ticks() {
    let points = Trajectory::line(Vec2::ZERO, vec2(600.0, 0.0), STEP, 100).points(0.0);
    let opacities: Vec<f32> = fading(&points, 11, 45.0)
        .map(|(_, opacity)| opacity)
        .collect();
    assert_eq!(opacities[..11], [1.0; 11]);
    assert!(opacities[10..].windows(2).all(|pair| pair[1] < pair[0]));
    assert_eq!((opacities.len(), opacities.last()), (16, Some(&0.0)));
}
