//! The shapes of volleys.

use std::f32::consts::{FRAC_PI_2, PI};

use arcade_motion_core::swarm::{CurveMode, Shot, Volley, VolleyCounter, VolleyPattern};
use glam::{Vec2, vec2};

fn shots(volley: Volley) -> Vec<Shot> {
    let mut shots = Vec::new();
    volley.write_shots(&mut shots);
    shots
}

/// Each shot's position and velocity, in whole numbers.
fn rounded(volley: Volley) -> Vec<[[f32; 2]; 2]> {
    let both = |shot: Shot| [shot.position, shot.direction * shot.speed];
    let round = |shot| both(shot).map(|vector| vector.round().to_array());
    shots(volley).into_iter().map(round).collect()
}

#[test]
fn layers_step_in_speed_and_angle_from_the_offset_aim() {
    let pattern = VolleyPattern {
        count: 1,
        layers: 3,
        layer_speed_step: -120.0,
        layer_angle_step: FRAC_PI_2,
        aim_offset: FRAC_PI_2,
        muzzle_distance: 10.0,
        ..VolleyPattern::default()
    };
    let volley = Volley {
        pattern,
        ..Volley::default()
    };
    let layers = |side: f32| {
        [
            [[0.0, 10.0 * side], [0.0, 200.0 * side]],
            [[-10.0, 0.0], [-80.0, 0.0]],
            [[0.0, -10.0 * side], [0.0, 0.0]],
        ]
    };
    assert_eq!(rounded(volley), layers(1.0));
    let is_mirrored = true;
    assert_eq!(
        rounded(Volley {
            is_mirrored,
            ..volley
        }),
        layers(-1.0)
    );
}

#[test]
fn a_curve_is_turned_to_the_aim_in_each_mode() {
    let curve = [vec2(40.0, 30.0), vec2(25.0, 0.0), Vec2::ZERO];
    let volley = |curve_mode| Volley {
        pattern: VolleyPattern {
            curve_mode,
            ..VolleyPattern::default()
        },
        curve: &curve,
        aim: FRAC_PI_2,
        ..Volley::default()
    };
    let ([corner, ahead, centre], down) = ([[-30.0, 40.0], [0.0, 25.0], [0.0; 2]], [0.0, 200.0]);
    let slant = [-120.0, 160.0];
    for (mode, expected) in [
        (
            CurveMode::Forward,
            [[corner, down], [ahead, down], [centre, down]],
        ),
        (
            CurveMode::Outward,
            [[corner, slant], [ahead, down], [centre, down]],
        ),
        (
            CurveMode::Grow,
            [[centre, slant], [centre, [0.0, 100.0]], [centre, centre]],
        ),
    ] {
        assert_eq!(rounded(volley(mode)), expected, "{mode:?}");
        assert_eq!(volley(mode).gun().is_some(), mode == CurveMode::Grow);
    }
}

#[test]
fn randomness_fills_its_range_and_follows_the_seed() {
    let volleys = |seed, origin| {
        let pattern = VolleyPattern {
            count: 2000,
            spread: 0.0,
            speed_random: 0.25,
            angle_random: PI / 4.0,
            seed,
            ..VolleyPattern::default()
        };
        let mut counter = VolleyCounter::default();
        [(); 2].map(|()| {
            shots(Volley {
                pattern,
                key: counter.next_key(&pattern, origin),
                ..Volley::default()
            })
        })
    };
    let [first, second] = volleys(7, Vec2::ZERO);
    let mut cells = [[0; 4]; 4];
    for shot in &first {
        let speed = ((shot.speed - 150.0) / 25.0).floor() as isize;
        let angle = (shot.direction.to_angle() / (PI / 8.0) + 2.0).floor() as isize;
        cells[speed as usize][angle as usize] += 1;
    }
    assert!(
        cells.as_flattened().iter().all(|n| (90..160).contains(n)),
        "{cells:?}"
    );
    assert_ne!(first, second);
    assert_eq!(volleys(7, Vec2::ONE)[0], first);
    assert_ne!(volleys(8, Vec2::ZERO)[0], first);
    assert_eq!(volleys(0, Vec2::ONE), volleys(0, Vec2::ONE));
    assert_ne!(volleys(0, Vec2::ONE), volleys(0, Vec2::ZERO));
}
