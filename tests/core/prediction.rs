//! Prediction's inner logic. Agreement with the real engine is checked by the engine scenarios.

use std::sync::Arc;

use arcade_motion_core::geometry::{ConvexShape, Shape};
use arcade_motion_core::predict::backends::godot_2d::*;
use arcade_motion_core::predict::*;
use glam::{Affine2, Vec2, vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub const STEP: f32 = 1.0 / 60.0;
const BALL: Shape = Shape::Circle { radius: 16.0 };
const GUIDE: GuideLimits = GuideLimits {
    max_bounces: 2,
    departure_length: 100.0,
};

fn add(world: &mut SimWorld2D, role: BodyRole, shape: &Shape, position: Vec2, bounce: f32) {
    let index = world.bodies.len();
    let is_placed = index > 0 && !matches!(role, BodyRole::Rigid(_));
    let offset = if is_placed { position } else { Vec2::ZERO };
    world.fixtures.push(Fixture::new(
        index,
        shape,
        Affine2::from_translation(offset),
    ));
    let material = SurfaceMaterial {
        friction: 0.0,
        bounce,
    };
    world.bodies.push(SimBody {
        id: index as u64,
        role,
        position,
        material,
        layer: 1,
        mask: 1,
        ..SimBody::default()
    });
}

fn predict(
    world: &SimWorld2D,
    kind: PathKind<Vec2>,
    velocity: Vec2,
    ticks: usize,
) -> Arc<Trajectory<Vec2>> {
    PathDriver::default().predict(world.clone(), &mut WholeScene, kind, velocity, ticks)
}

fn rigid() -> BodyRole {
    BodyRole::Rigid(Dynamics {
        inverse_inertia: 1.0 / 128.0,
        ..Dynamics::default()
    })
}

/// A ball at the origin, with no gravity or damp.
fn table() -> SimWorld2D {
    let mut world = SimWorld2D {
        field: SpaceField::uniform(Vec2::ZERO, 0.0, 0.0),
        ..SimWorld2D::default()
    };
    add(&mut world, rigid(), &BALL, Vec2::ZERO, 0.5);
    world
}

fn wall() -> Shape {
    Shape::Rectangle {
        half_extents: vec2(50.0, 5000.0),
    }
}

fn area(mode: SpaceOverride, damp: f32) -> AreaEffect<Vec2> {
    AreaEffect {
        priority: 0,
        gravity: (SpaceOverride::Disabled, Gravity::Uniform(Vec2::ZERO)),
        linear_damp: (mode, damp),
        angular_damp: (SpaceOverride::Disabled, 0.0),
        has_found_shot: true,
    }
}

#[test]
fn areas_combine_by_their_modes() {
    let world = SpaceField::uniform(Vec2::ZERO, 1.0, 0.0);
    for (mode, total) in [
        (SpaceOverride::Disabled, 1011.0),
        (SpaceOverride::Combine, 1111.0),
        (SpaceOverride::CombineReplace, 1100.0),
        (SpaceOverride::Replace, 100.0),
        (SpaceOverride::ReplaceCombine, 111.0),
    ] {
        let areas = [
            area(SpaceOverride::Combine, 1000.0),
            area(mode, 100.0),
            area(SpaceOverride::Combine, 10.0),
        ];
        assert_eq!(
            world.inside(areas.iter(), Vec2::ZERO).linear_damp,
            total,
            "{mode:?}"
        );
    }
}

#[test]
fn rough_and_absorbent_materials_win() {
    let plain = SurfaceMaterial {
        friction: 0.2,
        bounce: 0.75,
    };
    assert_eq!(
        plain.against(plain),
        SurfaceMaterial {
            friction: 0.2,
            bounce: 1.0
        }
    );
    let odd = SurfaceMaterial {
        friction: -0.9,
        bounce: -0.5,
    };
    assert_eq!(
        plain.against(odd),
        SurfaceMaterial {
            friction: 0.9,
            bounce: 0.25
        }
    );
}

#[test]
fn a_disc_and_a_box_have_their_textbook_inertia() {
    let at = Affine2::from_translation(vec2(5.0, 0.0));
    let part = |shape| [Fixture::in_body(0, shape, Affine2::IDENTITY, at)];
    assert_eq!(
        mass_distribution(&part(BALL), 1.0, None),
        (vec2(5.0, 0.0), 128.0)
    );
    let plank = Shape::Rectangle {
        half_extents: vec2(6.0, 3.0),
    };
    assert_eq!(
        mass_distribution(&part(plank), 1.0, Some(Vec2::ZERO)).1,
        15.0 + 25.0
    );
}

#[test]
fn a_head_on_hit_passes_all_the_speed_on() {
    let mut world = table();
    add(&mut world, rigid(), &BALL, vec2(105.0, 0.0), 0.5);
    let path = predict(&world, PathKind::Rigid, vec2(600.0, 0.0), 20);
    let (cue, ball) = (&path.positions, &path.track_of(1).unwrap().positions);
    assert!(cue[20].abs_diff_eq(cue[19], 1e-3));
    assert!((ball[20] - ball[19]).abs_diff_eq(vec2(10.0, 0.0), 1e-3));
    assert_eq!(
        (path.contacts[0].tick, path.contacts[0].normal),
        (9, Vec2::NEG_X)
    );
    assert_eq!(path.certain_ticks, 21);
}

#[test]
fn a_touch_that_hangs_on_rounding_is_not_certain() {
    let mut world = table();
    add(&mut world, BodyRole::Fixed, &wall(), vec2(166.0, 0.0), 0.5);
    // After ten ticks the ball is exactly at the wall.
    assert_eq!(
        predict(&world, PathKind::Rigid, vec2(600.0, 0.0), 30).certain_ticks,
        11
    );
    assert_eq!(
        predict(&world, PathKind::Rigid, vec2(630.0, 0.0), 30).certain_ticks,
        31
    );
}

#[test]
fn doubt_names_its_reason_and_what_was_met() {
    let doubt_after = |change: fn(&mut SimWorld2D), speed| {
        let mut world = table();
        add(&mut world, BodyRole::Fixed, &wall(), vec2(166.0, 0.0), 0.5);
        change(&mut world);
        predict(&world, PathKind::Rigid, vec2(speed, 0.0), 30).doubt
    };
    assert_eq!(doubt_after(|_| (), 630.0), None);
    assert_eq!(
        doubt_after(|_| (), 600.0),
        Some(DoubtReason::Sensitive.at(1))
    );
    let inexact = doubt_after(|world| world.fixtures[1].inexact = true, 630.0);
    assert_eq!(inexact, Some(DoubtReason::Shape.at(1)));
    let moving = doubt_after(
        |world| world.bodies[1].unmodelled = Some(DoubtReason::Moving),
        630.0,
    );
    assert_eq!(moving, Some(DoubtReason::Moving.at(1)));
}

#[test]
fn the_guide_has_the_closed_form_contact_and_square_departures() {
    let mut world = table();
    add(&mut world, BodyRole::Ball, &BALL, vec2(200.0, 16.0), 0.0);
    let path = predict(&world, PathKind::Guide(GUIDE), vec2(600.0, 0.0), 120);
    let ghost = path.contacts[0].body_position;
    assert!(ghost.abs_diff_eq(vec2(200.0 - 768f32.sqrt(), 0.0), 1e-3));
    let cue = path.positions[120] - ghost;
    let ball = path.track_of(1).unwrap().positions[120] - vec2(200.0, 16.0);
    assert!((ball.to_angle().to_degrees() - 30.0).abs() < 1e-3 && cue.dot(ball).abs() < 0.05);
    assert!((cue + ball).abs_diff_eq(vec2(100.0, 0.0), 1e-2));
}

#[test]
fn the_guide_mirrors_at_cushions_until_its_bounces_are_spent() {
    let mut world = table();
    for x in [-166.0, 166.0] {
        add(&mut world, BodyRole::Fixed, &wall(), vec2(x, 0.0), 0.0);
    }
    let path = predict(&world, PathKind::Guide(GUIDE), vec2(600.0, 300.0), 120);
    assert_eq!(path.contacts.len(), 3);
    assert!(path.positions[120].abs_diff_eq(vec2(100.0, 250.0), 0.01));
}

#[test]
fn a_character_ball_bounces_lower_and_comes_to_rest() {
    let ballistics = Ballistics {
        acceleration: vec2(0.0, 980.0),
        damp: 0.1,
        step: STEP,
    };
    let rules = CharacterRules {
        bounce: 0.5,
        friction: 0.2,
        rest_speed: 5.0,
        ..CharacterRules::ball(ballistics)
    };
    let mut floor = |from: Vec2, motion: Vec2| {
        let share = if from.y + motion.y > 0.0 {
            -from.y / motion.y
        } else {
            1.0
        };
        let displacement = motion * share;
        let hit = MotionHit {
            position: from + displacement,
            normal: Vec2::NEG_Y,
            remainder: motion - displacement,
            collider: 1,
        };
        MotionTest {
            displacement,
            hit: (share < 1.0).then_some(hit),
            slide: None,
        }
    };
    let (mut ball, mut has_hit) = (Character::new(vec2(0.0, -400.0), vec2(300.0, 0.0)), false);
    let mut top = 0f32;
    for _ in 0..500 {
        ball.step(&rules, &[], &mut floor, |_| has_hit = true);
        top = top.min(f32::from(has_hit) * ball.position.y);
    }
    assert!(
        (-100.0..-75.0).contains(&top),
        "a quarter of the drop, less damp: {top}"
    );
    assert!(ball.at_rest);
}

fn vector(limit: f32) -> impl Strategy<Value = Vec2> {
    (-limit..limit, -limit..limit).prop_map(Vec2::from)
}

fn shape() -> impl Strategy<Value = Shape> {
    prop_oneof![
        (0.0..60f32).prop_map(|radius| Shape::Circle { radius }),
        vector(80.0).prop_map(|half| Shape::Rectangle {
            half_extents: half.abs()
        }),
        (1.0..30f32, 0.0..90f32).prop_map(|(radius, more)| Shape::Capsule {
            radius,
            height: 2.0 * radius + more
        }),
        prop::collection::vec(vector(80.0), 3).prop_map(Shape::ConvexPolygon),
        prop::collection::vec([vector(80.0), vector(80.0)], 1..4).prop_map(Shape::Segments),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn solved_shots_pass_through_the_target(
        target in vector(900.0), drift in vector(150.0), speed in 200.0..1500f32, damp in 0.0..1.5f32, rate in 30.0..240f32,
    ) {
        let ballistics = Ballistics { acceleration: vec2(0.0, 980.0), damp, step: rate.recip() };
        for shot in solve(&ballistics, target, drift, speed) {
            prop_assert!((shot.length() - speed).abs() < 0.01);
            let (mut gap, mut velocity, mut nearest) = (target, shot, f32::MAX);
            for _ in 0..(30.0 * rate) as usize {
                velocity = ballistics.accelerate(velocity);
                let leg = (drift - velocity) * ballistics.step;
                nearest = nearest.min((gap + leg * (-gap.dot(leg) / leg.length_squared()).clamp(0.0, 1.0)).length());
                gap += leg;
            }
            prop_assert!(nearest < 0.1, "missed by {nearest}");
        }
    }

    #[test]
    fn level_ground_has_two_shots_within_range_and_none_past_it(share in 0.05..1.9f32, speed in 500.0..1500f32) {
        let ballistics = Ballistics { acceleration: vec2(0.0, 980.0), damp: 0.0, step: STEP };
        let shots = solve(&ballistics, vec2(share * speed * speed / 980.0, 0.0), Vec2::ZERO, speed);
        if share < 0.95 {
            prop_assert!(shots.len() == 2 && shots[0].y > shots[1].y);
        } else if share > 1.0 {
            prop_assert!(shots.is_empty());
        }
    }

    #[test]
    fn any_heap_of_shapes_gives_a_whole_finite_path(
        heap in prop::collection::vec((shape(), vector(150.0), any::<bool>()), 1..6), velocity in vector(1500.0),
    ) {
        let mut world = SimWorld2D::default();
        for (index, (shape, position, is_rigid)) in heap.iter().enumerate() {
            add(&mut world, if *is_rigid || index == 0 { rigid() } else { BodyRole::Fixed }, shape, *position, 0.3);
        }
        let paths = [predict(&world, PathKind::Rigid, velocity, 60), predict(&world, PathKind::Guide(GUIDE), velocity, 60)];
        for path in paths {
            prop_assert!((1..=61).contains(&path.certain_ticks));
            for way in path.others.iter().map(|track| &track.positions).chain([&path.positions]) {
                prop_assert!(way.len() == 61 && way.iter().all(|position| position.is_finite()));
            }
        }
    }

    #[test]
    fn two_polygons_are_as_far_apart_as_their_best_edge_says(
        counts in [3..200usize, 3..200usize], sizes in [vector(90.0), vector(90.0)], at in vector(200.0), angle in 0.0..7f32,
    ) {
        let places = [Affine2::IDENTITY, Affine2::from_angle_translation(angle, at)];
        let [a, b] = [0, 1].map(|side| {
            let corner = |index| Vec2::from_angle(index as f32 * std::f32::consts::TAU / counts[side] as f32) * (sizes[side].abs() + 1.0);
            (0..counts[side]).map(|index| places[side].transform_point2(corner(index))).collect::<Vec<_>>()
        });
        let across = |own: &[Vec2], other: &[Vec2]| (0..own.len()).map(|index| {
            let normal = (own[index] - own[(index + 1) % own.len()]).perp().normalize();
            other.iter().map(|point| (point - own[index]).dot(normal)).fold(f32::MAX, f32::min)
        }).fold(f32::MIN, f32::max);
        let expected = across(&a, &b).max(across(&b, &a));
        let [a, b] = [a, b].map(|corners| ConvexShape::polygon(corners, 0.0).unwrap());
        prop_assert!((a.separation(&b).distance - expected).abs() < 0.02);
    }

    #[test]
    fn a_motion_called_clear_meets_nothing(shape in shape(), at in vector(150.0), motion in vector(200.0)) {
        let mut world = table();
        add(&mut world, BodyRole::Fixed, &shape, at, 0.0);
        let ballistics = Ballistics { acceleration: Vec2::ZERO, damp: 0.0, step: STEP };
        let rules = CharacterRules::ball(ballistics);
        let mut is_clear = true;
        let test_motion = &mut |_, displacement| {
            is_clear = false;
            MotionTest::free(displacement)
        };
        predict(&world, PathKind::Character(CharacterShot { rules, is_on_floor: false, margin: 0.16, test_motion }), motion / STEP, 1);
        let path = predict(&world, PathKind::Guide(GUIDE), motion / STEP, 1);
        prop_assert!(!is_clear || path.contacts.is_empty());
    }
}

#[test]
fn a_path_is_reused_until_the_shot_or_what_it_came_near_changes() {
    struct Wall(f32);
    impl SceneQuery<SimWorld2D> for Wall {
        fn import(&mut self, region: Region2D, world: &mut SimWorld2D) {
            if matches!(region, Region2D::Box(bounds) if bounds.max.x > self.0 - 50.0)
                && world.bodies.len() == 1
            {
                add(world, BodyRole::Fixed, &wall(), vec2(self.0, 0.0), 0.5);
            }
        }
    }
    let mut driver = PathDriver::default();
    let mut shoot =
        |x, speed| driver.predict(table(), &mut Wall(x), PathKind::Rigid, vec2(speed, 0.0), 60);
    let first = shoot(400.0, 630.0);
    assert!(Arc::ptr_eq(&first, &shoot(400.0, 630.0)));
    assert!(shoot(300.0, 630.0).contacts[0].tick < first.contacts[0].tick);
    let far = shoot(5000.0, 630.0);
    assert!(far.contacts.is_empty() && Arc::ptr_eq(&far, &shoot(6000.0, 630.0)));
    assert_ne!(far, shoot(6000.0, 500.0));
}

#[test]
fn two_balls_in_one_place_leave_nothing_certain() {
    for walls in 0..4 {
        let mut world = table();
        for _ in 0..walls {
            add(&mut world, BodyRole::Fixed, &wall(), vec2(900.0, 0.0), 0.5);
        }
        add(&mut world, rigid(), &BALL, Vec2::ZERO, 0.5);
        assert_eq!(
            predict(&world, PathKind::Rigid, vec2(300.0, 100.0), 30).certain_ticks,
            1
        );
    }
}
