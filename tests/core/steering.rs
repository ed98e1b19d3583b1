//! Chasing, homing, arriving, fleeing, wandering, avoiding and flocking.

use arcade_motion_core::math::angle::shortest_turn;
use arcade_motion_core::math::intercept::intercept_time;
use arcade_motion_core::motion::*;
use glam::{Vec2, vec2};
use proptest::prelude::*;

use crate::flight::*;

/// Round posts, which in a row make a wall.
struct Posts(Vec<Vec2>);

impl Posts {
    const RADIUS: f32 = 10.0;

    fn along(corners: &[Vec2]) -> Self {
        let sides = corners.windows(2).flat_map(|side| {
            let count = (side[0].distance(side[1]) / 5.0) as u32;
            (0..=count).map(move |index| side[0].lerp(side[1], index as f32 / count as f32))
        });
        Self(sides.collect())
    }
}

impl Obstacles for Posts {
    fn blocks(&self, from: Vec2, displacement: Vec2, radius: f32, _mask: u32) -> bool {
        self.0.iter().any(|&post| {
            let share = ((post - from).dot(displacement) / displacement.length_squared()).min(1.0);
            share > 0.0 && post.distance(from + displacement * share) < radius + Self::RADIUS
        })
    }
}

#[test]
fn a_chase_lands_exactly_and_stays() {
    let goal = vec2(123.4, -56.7);
    let mut flyer = Flyer::new(Chase::default(), Vec2::ZERO, 60).towards(goal);
    assert_near(flyer.end_after(1.0), goal.normalize() * 100.0, 0.01);
    flyer.fly(0.5);
    assert!(
        flyer
            .fly(1.0)
            .iter()
            .all(|&(step, at)| at == goal && step.arrived && step.velocity == Vec2::ZERO)
    );
}

#[test]
fn a_chase_stops_at_its_distance_and_does_not_back_away() {
    let chase = Chase {
        stop_distance: 30.0,
        ..Chase::default()
    };
    let end = |goal| {
        Flyer::new(chase, Vec2::ZERO, 60)
            .towards(goal)
            .end_after(3.0)
    };
    assert_near(end(vec2(200.0, 0.0)), vec2(170.0, 0.0), 1e-3);
    assert_eq!(end(vec2(10.0, 0.0)), Vec2::ZERO);
    assert_eq!(end(Vec2::ZERO), Vec2::ZERO);
}

#[test]
fn leading_meets_a_moving_target_on_a_straight_line() {
    let (start, velocity) = (vec2(300.0, 0.0), vec2(0.0, 80.0));
    assert!((intercept_time(start, velocity, 100.0).unwrap() - 5.0).abs() < 1e-4);
    assert_eq!(intercept_time(start, vec2(200.0, 0.0), 100.0), None);
    let time = |lead| {
        Flyer::new(
            Chase {
                lead,
                ..Chase::default()
            },
            Vec2::ZERO,
            60,
        )
        .after(start, velocity)
        .arrival(20.0)
        .unwrap()
    };
    assert!((time(true) - 5.0).abs() < 0.05, "{}", time(true));
    assert!(time(false) > 8.0);
}

#[test]
fn arriving_with_lead_rides_on_a_moving_target() {
    let (start, velocity) = (vec2(300.0, 0.0), vec2(0.0, 80.0));
    let mut flyer = Flyer::new(
        Arrive {
            lead: true,
            ..Arrive::default()
        },
        Vec2::ZERO,
        60,
    )
    .after(start, velocity);
    assert_near(flyer.end_after(5.0), start + velocity * 5.0, 0.05);
}

#[test]
fn turning_from_179_to_minus_179_degrees_goes_the_short_way() {
    let (from, to) = (179f32.to_radians(), -179f32.to_radians());
    assert!((shortest_turn(from, to).to_degrees() - 2.0).abs() < 1e-3);
    let mut flyer = Flyer::new(Homing::default(), Vec2::from_angle(from) * 200.0, 60)
        .towards(Vec2::from_angle(to) * 1000.0);
    assert!(
        flyer
            .fly(1.0)
            .iter()
            .all(|(step, _)| step.velocity.x < -199.0)
    );
}

#[test]
fn without_a_target_steering_flies_on() {
    let all: [Motion; 4] = [
        Chase::default().into(),
        Homing::default().into(),
        Arrive::default().into(),
        Flee::default().into(),
    ];
    for motion in all {
        assert_near(
            Flyer::new(motion, vec2(0.0, 50.0), 60).end_after(1.0),
            vec2(0.0, 50.0),
            0.01,
        );
    }
}

#[test]
fn fleeing_starts_even_from_on_top_of_the_target_and_rests_once_safe() {
    let mut flyer = Flyer::new(
        Flee {
            safe_distance: 150.0,
            ..Flee::default()
        },
        Vec2::ZERO,
        60,
    )
    .towards(Vec2::ZERO);
    let distance = flyer.end_after(3.0).length();
    assert!((150.0..180.0).contains(&distance), "{distance}");
    assert_eq!(flyer.member.velocity, Vec2::ZERO);
}

#[test]
fn wandering_is_seeded_and_keeps_its_speed_and_turn_limit() {
    let fly = |seed| {
        Flyer::new(
            Wander {
                seed,
                ..Wander::default()
            },
            Vec2::X,
            60,
        )
        .fly(20.0)
    };
    assert_eq!(fly(1), fly(1));
    assert!(fly(1)[1199].1.distance(fly(2)[1199].1) > 50.0);
    for pair in fly(1).windows(2) {
        assert!((pair[1].0.velocity.length() - 100.0).abs() < 0.01);
        assert!(pair[0].0.velocity.angle_to(pair[1].0.velocity).abs() * 60.0 < 3.2);
    }
}

#[test]
fn forces_follow_their_closed_forms() {
    let end = |force| Flyer::new(force, vec2(100.0, 0.0), 60).end_after(2.0);
    let none = Accelerate::default();
    assert_near(
        end(Accelerate {
            gravity: vec2(0.0, 980.0),
            ..none
        }),
        vec2(200.0, 1960.0),
        0.01,
    );
    assert_near(
        end(Accelerate { drag: 1.0, ..none }),
        vec2(100.0 * (1.0 - (-2f32).exp()), 0.0),
        0.01,
    );
    assert_near(
        end(Accelerate {
            thrust: -100.0,
            ..none
        }),
        vec2(50.0, 0.0),
        0.01,
    );
    assert_near(
        end(Accelerate {
            thrust: 100.0,
            max_speed: 200.0,
            ..none
        }),
        vec2(350.0, 0.0),
        0.01,
    );
    assert_near(
        end(Accelerate { turn: 1.0, ..none }),
        vec2(2f32.sin(), 1.0 - 2f32.cos()) * 100.0,
        0.01,
    );
}

#[test]
fn avoiding_gets_round_a_long_wall_and_out_of_a_pocket() {
    let wall = [vec2(200.0, -500.0), vec2(200.0, 500.0)];
    let pocket = [
        vec2(50.0, -150.0),
        vec2(300.0, -150.0),
        vec2(300.0, 150.0),
        vec2(50.0, 150.0),
    ];
    for (corners, rate) in [(&wall[..], 30), (&wall, 120), (&pocket, 30), (&pocket, 120)] {
        let steerers: [Motion; 2] = [
            Chase::default().into(),
            Arrive {
                max_speed: 150.0,
                ..Arrive::default()
            }
            .into(),
        ];
        for steerer in steerers {
            let goal = vec2(400.0, 20.0);
            let mut flyer = Flyer::new(
                Motion::stack([steerer, Avoid::default().into()]),
                Vec2::ZERO,
                rate,
            )
            .towards(goal);
            flyer.obstacles = Box::new(Posts::along(corners));
            let (path, posts) = (flyer.fly(20.0), Posts::along(corners));
            assert_near(flyer.member.position, goal, 0.01);
            let clearances = path
                .iter()
                .flat_map(|(_, at)| posts.0.iter().map(|post| post.distance(*at)));
            let least = clearances.fold(f32::MAX, f32::min);
            assert!(least > Posts::RADIUS + 14.0, "came within {least} px");
        }
    }
}

/// Flies a flock for `seconds` at 60 Hz, and returns where its members are and how they move.
fn flock(
    motion: Motion,
    mut positions: Vec<Vec2>,
    mut velocities: Vec<Vec2>,
    target: Option<Target>,
    seconds: u32,
) -> (Vec<Vec2>, Vec<Vec2>) {
    let (program, count) = (Program::new(&motion).unwrap(), positions.len());
    let mut states = States::new(program.state_words(), count);
    let (mut neighbours, mut displacements) = (Neighbours::default(), vec![Vec2::ZERO; count]);
    for _ in 0..seconds * 60 {
        program.sense_flocks(&mut neighbours, &positions, &velocities, states.all());
        let batch = Batch {
            positions: &positions,
            velocities: &mut velocities,
            headings: None,
            seeds: &vec![0; count],
            state: states.all(),
            targets: &[target],
            target_numbers: None,
            statuses: None,
            displacements: &mut displacements,
        };
        program.step_batch(batch, 1.0 / 60.0, &NoObstacles, &mut |_, _| {});
        (positions.iter_mut().zip(&displacements)).for_each(|(position, by)| *position += *by);
    }
    (positions, velocities)
}

fn mean_gap_to_nearest(positions: &[Vec2]) -> f32 {
    let nearest = |(index, at): (usize, &Vec2)| {
        let others = positions
            .iter()
            .enumerate()
            .filter(|other| other.0 != index);
        others
            .map(|other| other.1.distance(*at))
            .fold(f32::MAX, f32::min)
    };
    positions.iter().enumerate().map(nearest).sum::<f32>() / positions.len() as f32
}

#[test]
fn flock_members_on_one_point_part() {
    for count in [2, 200] {
        let still = vec![Vec2::ZERO; count];
        let (positions, _) = flock(Flock::default().into(), still.clone(), still, None, 3);
        let gap = mean_gap_to_nearest(&positions);
        assert!((15.0..1500.0).contains(&gap), "{gap} px among {count}");
    }
}

#[test]
fn a_flock_comes_to_head_one_way_and_keeps_moving() {
    let positions = (0..36)
        .map(|index| vec2((index % 6) as f32, (index / 6) as f32) * 28.0)
        .collect();
    let velocities = (0..36)
        .map(|index| Vec2::from_angle((index * 7 % 10) as f32 * 0.2) * 120.0)
        .collect();
    let (_, velocities) = flock(Flock::default().into(), positions, velocities, None, 8);
    let order = velocities
        .iter()
        .map(|velocity| velocity.normalize())
        .sum::<Vec2>()
        .length()
        / 36.0;
    assert!(order > 0.95, "{order}");
    assert!(
        velocities
            .iter()
            .all(|velocity| (40.0..=240.1).contains(&velocity.length()))
    );
}

#[test]
fn a_chasing_flock_gathers_without_piling_up() {
    let positions: Vec<_> = (0..40)
        .map(|index| Vec2::from_angle(index as f32) * 400.0)
        .collect();
    let horde = Motion::stack([Chase::default().into(), Flock::default().into()]);
    let (positions, _) = flock(
        horde,
        positions,
        vec![Vec2::ZERO; 40],
        Some(Target::default()),
        8,
    );
    assert!(positions.iter().all(|at| at.length() < 120.0));
    let gap = mean_gap_to_nearest(&positions);
    assert!(gap > 10.0, "{gap}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn homing_hits_a_still_target_from_any_launch(
        goal in vector(250.0), angle in -3.2f32..3.2, speed in 50f32..900.0, turn_rate in 0.5f32..10.0,
        rate in prop::sample::select(vec![30, 60, 240]),
    ) {
        let mut flyer = Flyer::new(Homing { turn_rate, ..Homing::default() }, Vec2::from_angle(angle) * speed, rate).towards(goal);
        // Out of the turning circle, once round it, and across.
        let limit = (goal.length() + 4.0 * speed / turn_rate) / speed + std::f32::consts::TAU / turn_rate + 0.1;
        prop_assert!(flyer.arrival(limit).is_some());
        prop_assert!(flyer.member.position.distance(goal) <= 2.0 * speed / rate as f32);
        prop_assert!((flyer.member.velocity.length() - speed).abs() < 0.1);
    }

    #[test]
    fn arriving_stops_on_the_target_without_overshoot(
        goal in vector(800.0), max_speed in 100f32..900.0, max_acceleration in 200f32..4000.0,
        rate in prop::sample::select(vec![30, 60, 240]),
    ) {
        let mut flyer = Flyer::new(Arrive { max_speed, max_acceleration, ..Arrive::default() }, Vec2::ZERO, rate).towards(goal);
        let path = flyer.fly(goal.length() / max_speed + 2.2 * max_speed / max_acceleration + 0.3);
        prop_assert!(path.iter().all(|(_, at)| at.length() <= goal.length() + 0.01));
        prop_assert!(flyer.member.position.distance(goal) < 1e-3);
        prop_assert_eq!(flyer.member.velocity, Vec2::ZERO);
    }

    #[test]
    fn steering_stays_within_two_percent_from_30_to_240_hz(
        bearing in -3.2f32..3.2, distance in 600f32..900.0, drift in vector(40.0), launch in -3.2f32..3.2,
    ) {
        let force = Accelerate { gravity: vec2(0.0, 300.0), drag: 0.8, thrust: 100.0, turn: 1.0, max_speed: 0.0 };
        let all: [Motion; 6] = [
            Chase::default().into(), Homing::default().into(), Arrive::default().into(),
            Flee::default().into(), Wander::default().into(), force.into(),
        ];
        for motion in all {
            let (goal, velocity) = (Vec2::from_angle(bearing) * distance, Vec2::from_angle(launch) * 150.0);
            let (spread, length) = spread_over_rates(|rate| Flyer::new(motion.clone(), velocity, rate).after(goal, drift), 3.0);
            prop_assert!(spread <= 0.02 * length, "{spread} px in {length} under {motion:?}");
        }
    }
}
