//! Core's own trigonometry, against the system's in double precision.

use arcade_motion_core::math::trig;
use glam::{DVec2, Vec2};

fn angles() -> impl Iterator<Item = f32> {
    (-20_000..20_000).flat_map(|n| [n as f32 * 3.7e-4, n as f32 * 49.9])
}

#[test]
fn directions_are_accurate() {
    for angle in angles() {
        let error = trig::direction(angle).as_dvec2() - DVec2::from_angle(angle.into());
        assert!(error.abs().max_element() < 1.5e-7, "{error} at {angle}");
    }
    assert_eq!(trig::direction(0.0), Vec2::X);
}

#[test]
fn angles_are_accurate() {
    for vector in angles().map(|angle| Vec2::from_angle(angle) * (1.0 + angle.abs())) {
        let error = f64::from(trig::angle_of(vector)) - vector.as_dvec2().to_angle();
        assert!(error.abs() < 3e-7, "{error} at {vector}");
    }
    assert_eq!(trig::angle_of(Vec2::ZERO), 0.0);
}
