//! 3D shots. How near the models are to the real engines is for the engine scenarios to say.

use std::sync::Arc;

use arcade_motion_core::geometry::dim3::*;
use arcade_motion_core::predict::backends::godot_3d::GodotSettings;
use arcade_motion_core::predict::backends::jolt::{JoltSettings, heights_in_jolt};
use arcade_motion_core::predict::backends::spheres::*;
use arcade_motion_core::predict::*;
use glam::{Mat3, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const STEP: f32 = 1.0 / 60.0;

fn engines() -> [PhysicsEngine; 2] {
    [
        PhysicsEngine::Godot(GodotSettings::default()),
        PhysicsEngine::Jolt(JoltSettings::default()),
    ]
}

fn solid(shape: Shape3D, origin: Vec3, id: u64) -> Solid {
    Solid::new(PlacedShape::new(shape, Mat3::IDENTITY, origin), id)
}

fn slab(half: Vec3) -> Shape3D {
    Shape3D::Box {
        half,
        rounding: 0.0,
    }
}

fn corners(half: Vec3) -> Vec<Vec3> {
    let side = |bit: usize| if bit == 0 { -1.0 } else { 1.0 };
    (0..8)
        .map(|i| Vec3::new(side(i & 1), side(i & 2), side(i & 4)) * half)
        .collect()
}

/// A ball of radius 0.25 over a floor whose top is at zero.
fn scene(engine: PhysicsEngine, position: Vec3, velocity: Vec3) -> SimWorld3D {
    let mut ball = RigidSphere::new(1, position, 0.25, 1.0);
    ball.motion.velocity = velocity;
    SimWorld3D {
        engine,
        step: STEP,
        field: SpaceField::uniform(Vec3::NEG_Y * 9.8, 0.0, 0.0),
        balls: vec![ball],
        shot_shapes: Vec::new(),
        solids: vec![solid(slab(Vec3::new(90.0, 1.0, 90.0)), Vec3::NEG_Y, 2)],
        areas: Vec::new(),
        is_truncated: false,
        has_bare_meshes: false,
    }
}

/// Launches the first ball at the velocity that it has.
fn predict(
    world: SimWorld3D,
    query: &mut dyn SceneQuery<SimWorld3D>,
    kind: PathKind<Vec3>,
    ticks: usize,
) -> Arc<Trajectory<Vec3>> {
    let velocity = world.balls[0].motion.velocity;
    PathDriver::default().predict(world, query, kind, velocity, ticks)
}

fn shoot(world: SimWorld3D, ticks: usize) -> Arc<Trajectory<Vec3>> {
    predict(world, &mut WholeScene, PathKind::Rigid, ticks)
}

fn guide(world: SimWorld3D, ticks: usize) -> Arc<Trajectory<Vec3>> {
    let limits = GuideLimits {
        max_bounces: 3,
        departure_length: 3.0,
    };
    predict(world, &mut WholeScene, PathKind::Guide(limits), ticks)
}

fn velocity_at(positions: &[Vec3], tick: usize) -> Vec3 {
    (positions[tick] - positions[tick - 1]) / STEP
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(
        actual.distance(expected) <= tolerance,
        "{actual} is not {expected}"
    );
}

#[test]
fn a_sliding_ball_comes_to_roll_at_five_sevenths_of_its_speed() {
    for engine in engines() {
        let path = shoot(scene(engine, Vec3::Y * 0.249, Vec3::X * 7.0), 120);
        assert_near(velocity_at(&path.positions, 120), Vec3::X * 5.0, 0.05);
        assert_eq!(path.certain_ticks, 121);
        assert!(path.contacts.len() <= 1, "rolling on is no new contact");
    }
}

#[test]
fn a_bounce_gives_back_its_share_of_the_speed() {
    for engine in engines() {
        let mut world = scene(engine, Vec3::Y * 1.02, Vec3::NEG_Y * 4.0);
        world.field.gravity = Gravity::Uniform(Vec3::ZERO);
        world.balls[0].material.bounce = 0.5;
        let path = shoot(world, 60);
        assert_near(velocity_at(&path.positions, 60), Vec3::Y * 2.0, 1e-3);
        assert_eq!(path.contacts.len(), 1);
        assert_eq!(
            (path.contacts[0].normal, path.contacts[0].collider),
            (Vec3::Y, 2)
        );
    }
}

#[test]
fn only_jolt_has_no_slow_bounce() {
    let [godot, jolt] = engines().map(|engine| {
        let mut world = scene(engine, Vec3::Y * 0.3, Vec3::NEG_Y * 0.8);
        world.field.gravity = Gravity::Uniform(Vec3::ZERO);
        world.balls[0].material.bounce = 1.0;
        velocity_at(&shoot(world, 20).positions, 20)
    });
    assert_near(godot, Vec3::Y * 0.8, 1e-3);
    assert_near(jolt, Vec3::ZERO, 1e-3);
}

#[test]
fn a_damped_ball_falls_asleep_and_stays() {
    for engine in engines() {
        let mut world = scene(engine, Vec3::Y * 0.249, Vec3::X * 3.0);
        (world.field.linear_damp, world.field.angular_damp) = (2.0, 2.0);
        let path = shoot(world, 600);
        assert_eq!(path.positions.len(), 601);
        assert_eq!(path.positions[240], path.positions[600]);
        assert_ne!(path.positions[60], path.positions[61]);
    }
}

#[test]
fn a_struck_ball_takes_over_the_speed() {
    for engine in engines() {
        let mut world = scene(engine, Vec3::Y * 5.0, Vec3::X * 2.0);
        world.field.gravity = Gravity::Uniform(Vec3::ZERO);
        world.balls[0].material.bounce = 1.0;
        for (id, x) in [(7, 1.01), (8, -3.0)] {
            let mut other = RigidSphere::new(id, Vec3::new(x, 5.0, 0.0), 0.25, 1.0);
            other.motion.asleep = true;
            world.balls.push(other);
        }
        let path = shoot(world, 40);
        assert_near(velocity_at(&path.positions, 40), Vec3::ZERO, 1e-3);
        assert_near(
            velocity_at(&path.track_of(7).unwrap().positions, 40),
            Vec3::X * 2.0,
            1e-3,
        );
        assert!(path.track_of(8).is_none());
    }
}

#[test]
fn layers_and_exceptions_let_a_ball_through() {
    let changes: [fn(&mut SimWorld3D); 3] = [
        |world| world.solids[0].layer = 2,
        |world| world.solids[0].exceptions.push(1),
        |world| world.balls[0].exceptions.push(2),
    ];
    for change in changes {
        let mut world = scene(engines()[0], Vec3::Y, Vec3::ZERO);
        change(&mut world);
        assert!(shoot(world, 60).positions[60].y < -3.0);
    }
}

#[test]
fn certainty_ends_at_what_is_not_modelled() {
    for engine in engines() {
        let with = |change: fn(&mut SimWorld3D)| {
            let mut world = scene(engine, Vec3::Y * 5.0, Vec3::X);
            change(&mut world);
            shoot(world, 90)
        };
        let landing = with(|_| ()).contacts[0].tick;
        assert_eq!(with(|_| ()).certain_ticks, 91);
        assert_eq!(
            with(|w| w.solids[0].unmodelled = Some(Hazard::new(DoubtReason::Shape, 0.0)))
                .certain_ticks,
            landing
        );
        assert_eq!(
            with(|w| w.balls[0].fidelity = Fidelity::FreeFlight).certain_ticks,
            landing
        );
        assert_eq!(
            with(|w| w.balls[0].fidelity = Fidelity::Unmodelled(DoubtReason::Script)).certain_ticks,
            1
        );
        let swept = with(|w| w.balls[0].fidelity = Fidelity::Swept).certain_ticks;
        match engine {
            PhysicsEngine::Godot(_) => assert!((landing - 2..landing).contains(&swept)),
            PhysicsEngine::Jolt(_) => assert_eq!(swept, 91),
        }
        let met = with(|w| w.solids[0].unmodelled = Some(Hazard::new(DoubtReason::Moving, 5.0)))
            .certain_ticks;
        assert!((30..landing - 10).contains(&met));
    }
}

#[test]
fn certainty_ends_where_a_hair_decides() {
    for engine in engines() {
        let mut world = scene(engine, Vec3::Y * 3.0, Vec3::ZERO);
        world.balls[0].material = SurfaceMaterial {
            friction: 0.0,
            bounce: 0.8,
        };
        world.solids.push(solid(Shape3D::sphere(0.3), Vec3::Y, 3));
        let path = shoot(world, 300);
        assert!((path.contacts[0].tick..200).contains(&path.certain_ticks));
    }
}

#[test]
fn a_one_sided_mesh_stops_a_ball_only_from_the_front() {
    let sheet = Triangle([
        Vec3::new(-9.0, 0.0, -9.0),
        Vec3::new(9.0, 0.0, -9.0),
        Vec3::Z * 9.0,
    ]);
    for engine in engines() {
        let height = |two_sided| {
            let mut world = scene(engine, Vec3::Y, Vec3::Y * 7.0);
            let mesh = Shape3D::Mesh(Arc::new(TriangleMesh::new([sheet], two_sided)));
            world.solids.push(solid(mesh, Vec3::Y * 2.0, 3));
            shoot(world, 150).positions[150].y
        };
        assert!((height(false) - 2.25).abs() < 0.03);
        assert!((height(true) - 0.25).abs() < 0.03);
    }
}

#[test]
fn points_in_a_plane_make_no_hull() {
    assert!(Hull::new(&corners(Vec3::new(1.0, 0.0, 1.0)), 0.0).is_none());
    assert!(Hull::new(&[], 0.0).is_none());
}

#[test]
fn the_scene_is_explored_before_the_ball_gets_there() {
    let whole = scene(engines()[0], Vec3::Y * 30.0, Vec3::X * 10.0);
    let empty = SimWorld3D {
        solids: Vec::new(),
        ..whole.clone()
    };
    struct Floor(Vec<Solid>, usize);
    impl SceneQuery<SimWorld3D> for Floor {
        fn import(&mut self, region: Region3D, world: &mut SimWorld3D) {
            self.1 += 1;
            if region.centre.y < region.radius {
                world.solids.append(&mut self.0);
            }
        }
    }
    let mut floor = Floor(whole.solids.clone(), 0);
    let path = predict(empty, &mut floor, PathKind::Rigid, 240);
    assert_eq!(path, shoot(whole, 240));
    assert!((2..10).contains(&floor.1));
}

#[test]
fn a_character_asks_the_engine_only_near_something() {
    let world = scene(engines()[0], Vec3::Y * 5.0, Vec3::X);
    let rules = CharacterRules::ball(world.ballistics().unwrap());
    let mut asked_at = Vec::new();
    let test_motion = &mut |from: Vec3, displacement| {
        asked_at.push(from.y);
        MotionTest::free(displacement)
    };
    let kind = PathKind::Character(CharacterShot {
        rules,
        is_on_floor: false,
        margin: 0.0,
        test_motion,
    });
    predict(world, &mut WholeScene, kind, 62);
    assert!((0.25..0.5).contains(&asked_at[0]), "{asked_at:?}");
}

#[test]
fn the_guide_finds_the_ghost_ball_and_both_departures() {
    let mut world = scene(engines()[0], Vec3::Y * 0.24, Vec3::X * 3.0);
    world
        .balls
        .push(RigidSphere::new(7, Vec3::new(2.0, 0.24, 0.3), 0.25, 1.0));
    let path = guide(world, 60);
    assert_near(
        path.contacts[0].body_position,
        Vec3::new(1.6, 0.24, 0.0),
        1e-4,
    );
    let (cue, struck) = (&path.positions, &path.others[0].positions);
    assert_near(
        velocity_at(struck, 60),
        Vec3::new(0.8, 0.0, 0.6) * 2.4,
        1e-3,
    );
    assert_near(velocity_at(cue, 60), Vec3::new(0.6, 0.0, -0.8) * 1.8, 1e-3);
}

#[test]
fn the_guide_is_mirrored_by_walls_and_not_by_seams() {
    let mut world = scene(engines()[0], Vec3::Y * 0.24, Vec3::new(4.0, 0.0, 1.0));
    world
        .solids
        .push(solid(slab(Vec3::ONE), Vec3::new(2.0, -1.0, 0.0), 3));
    world
        .solids
        .push(solid(slab(Vec3::splat(5.0)), Vec3::X * 8.25, 4));
    let path = guide(world, 60);
    assert_eq!(path.contacts.len(), 1);
    assert_near(path.positions[60], Vec3::new(2.0, 0.24, 1.0), 1e-3);
}

#[test]
fn a_drag_up_the_screen_goes_away_along_the_ground() {
    for pitch in [0.0, 0.3, 1.0, std::f32::consts::FRAC_PI_2] {
        let camera = Mat3::from_rotation_x(-pitch);
        let drag = drag_on_ground(camera.y_axis * 2.0, -camera.z_axis, Vec3::Y, 0.0);
        assert_near(drag, Vec3::NEG_Z * 2.0, 1e-5);
    }
}

fn vector(size: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-size..size).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

    #[test]
    fn the_hull_of_a_box_is_that_box(from in vector(1.0), at in vector(0.4), rounding in 0.0..0.04f32) {
        prop_assume!(from.length() > 0.1);
        let (half, from) = (Vec3::new(1.0, 0.5, 0.7), from.normalize() * 3.0);
        let mut points = corners(half);
        points.extend([at, Vec3::X]);
        let hull = Shape3D::Hull(Arc::new(Hull::new(&points, rounding).unwrap()));
        let [a, b] = [hull, Shape3D::Box { half, rounding }].map(|shape| {
            let mut world = scene(engines()[0], from, at - from);
            world.solids = vec![solid(shape, Vec3::ZERO, 2)];
            guide(world, 60).contacts[0]
        });
        assert_near(a.position, b.position, 1e-4);
        assert_near(a.normal, b.normal, 1e-3);
    }

    #[test]
    fn any_shot_is_finite(position in vector(2.0), velocity in vector(600.0), spin in vector(600.0), bounce in -1.0..1.0f32) {
        for engine in engines() {
            let mut world = scene(engine, position, velocity);
            world.balls[0].motion.spin = spin;
            world.balls[0].material.bounce = bounce;
            world.balls.push(RigidSphere::new(7, position, 0.3, 2.0));
            world.solids.push(solid(Shape3D::sphere(1.0), position, 3));
            let path = shoot(world, 60);
            prop_assert_eq!(path.positions.len(), 61);
            prop_assert!(path.positions.iter().all(|position| position.is_finite()));
        }
    }
}

#[test]
fn each_version_has_its_own_rules() {
    let rules = |minor| {
        let version = GodotVersion::new(4, minor);
        (
            version.jolt_plane_distance(2.0),
            version.jolt_height_bits(),
            version.has_modelled_jolt_friction(),
            version.caveat().is_some(),
        )
    };
    assert_eq!(rules(6), (-2.0, 8, true, false));
    assert_eq!(rules(7), (2.0, 16, true, false));
    assert_eq!(rules(8), (2.0, 16, false, true));
    let caveat = GodotVersion::new(4, 10).caveat().unwrap();
    assert!(caveat.contains("Godot 4.10 is newer than 4.7"), "{caveat}");
}

#[test]
fn a_height_map_is_as_coarse_as_its_bits() {
    let heights: Vec<f32> = (0..64).map(|i| (i as f32 * 0.7).sin()).collect();
    let worst = |bits| {
        let stored = heights_in_jolt(&heights, 8, bits);
        let errors = stored.iter().zip(&heights).map(|(a, b)| (a - b).abs());
        errors.fold(0.0, f32::max)
    };
    // Half a step of a block that spans the whole range of two.
    assert!((0.002..=0.0040).contains(&worst(8)), "{}", worst(8));
    assert!(worst(16) <= 1.6e-5, "{}", worst(16));
}

#[test]
fn friction_that_is_not_modelled_ends_certainty_at_the_contact() {
    let certain_ticks = |has_modelled_friction, friction| {
        let jolt = JoltSettings {
            has_modelled_friction,
            ..JoltSettings::default()
        };
        let mut world = scene(PhysicsEngine::Jolt(jolt), Vec3::Y, Vec3::X * 4.0);
        world.balls[0].material.friction = friction;
        let path = shoot(world, 60);
        (path.certain_ticks, path.contacts[0].tick)
    };
    assert_eq!(certain_ticks(true, 1.0).0, 61);
    assert_eq!(certain_ticks(false, 0.0).0, 61);
    let (certain, contact) = certain_ticks(false, 1.0);
    assert!((contact - 1..=contact).contains(&certain), "{certain}");
}

#[test]
fn certainty_ends_when_a_moving_solid_could_reach_a_ball_at_rest() {
    for engine in engines() {
        let mut world = scene(engine, Vec3::Y * 0.249, Vec3::ZERO);
        world.solids.push(Solid {
            unmodelled: Some(Hazard::new(DoubtReason::Moving, 1.0)),
            ..solid(slab(Vec3::ONE), Vec3::X * 4.25, 3)
        });
        let path = shoot(world, 300);
        assert_eq!(path.positions[90], path.positions[300], "asleep");
        assert!(
            (178..=181).contains(&path.certain_ticks),
            "{}",
            path.certain_ticks
        );
    }
}
