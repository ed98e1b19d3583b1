//! Stacks, sequences and durations.

use arcade_motion_core::motion::*;
use glam::{Vec2, vec2};
use proptest::prelude::*;

use crate::flight::*;
use crate::offsets::corner_path;

fn weighted(motion: impl Into<Motion>, weight: f32) -> Motion {
    Motion {
        weight,
        ..motion.into()
    }
}

fn fly_in_orbit_flee() -> Motion {
    let orbit = Motion::from(Orbit::default()).lasting(4.0);
    Motion::sequence(
        [
            Chase {
                speed: 150.0,
                stop_distance: 50.0,
                lead: false,
            }
            .into(),
            orbit,
            Flee::default().into(),
        ],
        false,
    )
}

#[test]
fn a_zig_zag_does_not_disturb_a_chase() {
    let both = Motion::stack([Chase::default().into(), Wave::default().into()]);
    let end = Flyer::new(both, Vec2::ZERO, 60)
        .towards(vec2(-1000.0, 0.0))
        .end_after(2.0);
    assert_near(end, vec2(-200.0, 100.0 * 6f32.sin()), 0.01);
}

#[test]
fn weights_average_steering_and_scale_offsets() {
    let (fast, slow) = (
        Chase {
            speed: 200.0,
            ..Chase::default()
        },
        Chase::default(),
    );
    let end = |motions: [Motion; 2]| {
        Flyer::new(Motion::stack(motions), Vec2::ZERO, 60)
            .towards(vec2(-1000.0, 0.0))
            .end_after(1.0)
    };
    assert_near(
        end([weighted(fast, 3.0), slow.into()]),
        vec2(-175.0, 0.0),
        0.01,
    );
    assert_near(
        end([weighted(fast, 0.0), slow.into()]),
        vec2(-100.0, 0.0),
        0.01,
    );
    assert_near(
        end([weighted(Wave::default(), 0.5), slow.into()]),
        vec2(-100.0, 50.0 * 3f32.sin()),
        0.01,
    );
}

#[test]
fn a_sequence_takes_each_step_in_turn() {
    let path = Flyer::new(fly_in_orbit_flee(), Vec2::ZERO, 60)
        .towards(vec2(350.0, 0.0))
        .fly(8.0);
    let step_at = |seconds: f32| path[(seconds * 60.0) as usize].0.sequence_step;
    assert_eq!([1.9, 2.1, 5.9, 6.1].map(step_at), [0, 1, 1, 2].map(Some));
    // Round where the chase stopped.
    assert!(
        path[160..355]
            .iter()
            .all(|(_, at)| (at.distance(vec2(300.0, 0.0)) - 100.0).abs() < 0.05)
    );
    assert!(path[479].1.distance(vec2(350.0, 0.0)) > 300.0);
}

#[test]
fn hand_overs_are_smooth_in_velocity() {
    let wave = Motion::from(Wave::default()).lasting(0.7);
    let nested = Motion::stack([
        Motion::sequence(
            [wave.clone(), Motion::from(Orbit::default()).lasting(1.1)],
            true,
        ),
        wave,
    ]);
    for motion in [fly_in_orbit_flee(), nested] {
        // At a fine rate any jump in velocity would stand far above what acceleration gives.
        let path = Flyer::new(motion, vec2(150.0, 0.0), 1000)
            .towards(vec2(351.0, 0.0))
            .fly(8.0);
        for pair in path.windows(2) {
            let change = (pair[1].0.displacement - pair[0].0.displacement).length() * 1000.0;
            assert!(
                change < 10.0,
                "{change} px/s in a millisecond, at {}",
                pair[1].1
            );
        }
    }
}

#[test]
fn a_sequence_that_opens_with_an_orbit_starts_where_it_stands() {
    let mut flyer = Flyer::new(
        Motion::sequence([Orbit::default().into()], false),
        Vec2::ZERO,
        60,
    );
    assert_eq!(flyer.step_by(0.0).displacement, Vec2::ZERO);
    assert_near(flyer.end_after(1.0), Vec2::from_angle(2.0) * 100.0, 0.01);
}

#[test]
fn a_finished_motion_keeps_what_it_added_and_goes_straight() {
    let mut flyer = Flyer::new(
        Motion::from(Wave::default()).lasting(0.5),
        vec2(-100.0, 0.0),
        60,
    );
    let path = flyer.fly(2.0);
    assert_eq!(path.iter().position(|(step, _)| step.finished), Some(29));
    assert_near(
        flyer.member.position,
        vec2(-200.0, 100.0 * 1.5f32.sin()),
        0.01,
    );
}

#[test]
fn a_hitch_ends_where_small_steps_do() {
    let make = || Flyer::new(fly_in_orbit_flee(), Vec2::ZERO, 60).towards(vec2(350.0, 0.0));
    let mut hitched = make();
    hitched.step_by(3.0);
    assert_near(hitched.member.position, make().end_after(3.0), 0.05);
}

#[test]
fn a_loop_of_instant_steps_does_not_hang() {
    let blink = Motion::from(Wave::default()).lasting(1e-12);
    for steps in [vec![blink], vec![Motion::sequence([], true)], vec![]] {
        let end = Flyer::new(Motion::sequence(steps, true), Vec2::X, 60).end_after(1.0);
        assert!((end.x - 1.0).abs() < 1e-3 && end.is_finite());
    }
}

#[test]
fn too_many_motions_are_refused() {
    let waves = |count| Program::new(&Motion::stack(vec![Wave::default().into(); count]));
    assert!(waves(MAX_LEAVES).is_ok());
    assert_eq!(waves(MAX_LEAVES + 1).unwrap_err(), TooManyMotions);
}

#[test]
fn only_a_change_of_structure_changes_the_layout() {
    let program = |motion: Motion| Program::new(&motion).unwrap();
    let wave = program(Wave::default().into());
    assert!(
        wave.shares_layout_with(&program(
            Wave {
                frequency: 9.0,
                ..Wave::default()
            }
            .into()
        ))
    );
    assert!(!wave.shares_layout_with(&program(Orbit::default().into())));
}

pub fn any_motion() -> impl Strategy<Value = Motion> {
    const MODES: [AimMode; 3] = [AimMode::Target, AimMode::Absolute, AimMode::Relative];
    let size = || prop_oneof![Just(0.0), 1e-30f32..1e-20, 0f32..500.0, Just(1e6)];
    let leaf =
        (0..15, size(), size(), size(), any::<bool>()).prop_map(
            |(kind, a, b, c, flag)| match kind {
                0 => Motion::from(Wave {
                    amplitude: a,
                    frequency: b,
                    phase: c,
                    ..Wave::default()
                }),
                1 => Orbit {
                    radius: vec2(a, b),
                    angular_speed: c,
                    around_target: flag,
                    follow_heading: b > 250.0,
                    ..Orbit::default()
                }
                .into(),
                2 => Path {
                    speed: a,
                    at_end: [AtEnd::Stop, AtEnd::Continue, AtEnd::PingPong][c as usize % 3],
                    follow_heading: c > 250.0,
                    ..corner_path(b > 100.0, flag)
                }
                .into(),
                3 => Accelerate {
                    gravity: vec2(0.0, a),
                    drag: b.min(1000.0),
                    thrust: c,
                    turn: a,
                    max_speed: b,
                }
                .into(),
                4 => Chase {
                    speed: a,
                    stop_distance: b,
                    lead: flag,
                }
                .into(),
                5 => Homing {
                    turn_rate: a,
                    speed: b,
                    lead: flag,
                }
                .into(),
                6 => Arrive {
                    max_speed: a,
                    max_acceleration: b,
                    stop_distance: c,
                    lead: flag,
                }
                .into(),
                7 => Flee {
                    speed: a,
                    max_acceleration: b,
                    safe_distance: c,
                    lead: flag,
                }
                .into(),
                8 => Wander {
                    speed: a,
                    turn_rate: b,
                    turn_time: c.max(0.001),
                    seed: 0,
                }
                .into(),
                9 => Avoid {
                    radius: a,
                    look_ahead: b,
                    mask: 1,
                }
                .into(),
                10 => Speed {
                    speed: a,
                    curve: flag.then(|| SpeedCurve::new(b, |share| share * share)),
                }
                .into(),
                11 => Aim {
                    mode: MODES[a as usize % 3],
                    angle: b,
                }
                .into(),
                12 => Fire {
                    delay: if flag { 0.1 } else { a / 1000.0 },
                    interval: 0.001 + b / 1000.0,
                    volleys: c as u32 % 3,
                    aim: MODES[b as usize % 3],
                    ..Fire::default()
                }
                .into(),
                13 => Script { identity: 1 }.into(),
                _ => Flock {
                    max_speed: a,
                    ..Flock::default()
                }
                .into(),
            },
        );
    let timed = (
        leaf,
        prop_oneof![Just(0.0), Just(0.1), 0f32..0.5],
        0f32..3.0,
    )
        .prop_map(|(motion, duration, weight)| Motion {
            duration,
            weight,
            ..motion
        });
    timed.prop_recursive(3, 12, 3, |inner| {
        (prop::collection::vec(inner, 0..4), 0..3).prop_map(|(motions, kind)| match kind {
            0 => Motion::stack(motions),
            _ => Motion::sequence(motions, kind == 1),
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]

    #[test]
    fn any_motion_stays_finite(
        motion in any_motion(), velocity in prop_oneof![Just(Vec2::ZERO), vector(500.0)],
        goal in prop_oneof![Just(Vec2::ZERO), vector(500.0)], drift in prop_oneof![Just(Vec2::ZERO), vector(500.0)],
        steps in prop::collection::vec(prop_oneof![Just(0.0), Just(1e-9), 0f64..0.05, Just(1.0)], 40),
    ) {
        let mut flyer = Flyer::new(motion, velocity, 60).after(goal, drift);
        for dt in steps {
            let step = flyer.step_by(dt);
            prop_assert!(step.displacement.is_finite() && step.velocity.is_finite(), "{step:?}");
        }
    }
}

#[test]
fn stepping_allocates_nothing() {
    let motion = Motion::stack([
        fly_in_orbit_flee(),
        Wave::default().into(),
        Avoid::default().into(),
    ]);
    let mut flyer = Flyer::new(motion, Vec2::ZERO, 60).towards(vec2(350.0, 0.0));
    let allocations =
        allocation_counter::measure(|| (0..600).for_each(|_| _ = flyer.step_by(1.0 / 60.0)));
    assert_eq!(allocations.count_total, 0);
}
