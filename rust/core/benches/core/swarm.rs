//! A swarm's tick, and one sweep against parry's.

use arcade_motion_core::collision::{CircleSweep, ColliderFilter, CollisionWorld, SweepHint, Tick};
use arcade_motion_core::geometry::Shape;
use arcade_motion_core::motion::{self, Motion, Program, Target};
use arcade_motion_core::swarm::{
    Appearance, Environment, InstancePlacement, MotionKey, OnHit, SpriteSheet, Swarm,
};
use divan::{Bencher, black_box};
use glam::{Affine2, Vec2, vec2};
use parry2d::math::Pose;
use parry2d::query::{ShapeCastOptions, cast_shapes};
use parry2d::shape::{Ball, Cuboid};

const FIELD: Vec2 = vec2(1920.0, 1080.0);
const MOTIONS: [&str; 13] = [
    "straight",
    "homing",
    "wave",
    "orbit",
    "accelerate",
    "chase",
    "arrive",
    "wander",
    "flock",
    "stack",
    "flee",
    "path",
    "sequence",
];

fn motion(name: &str) -> Motion {
    match name {
        "homing" => motion::Homing::default().into(),
        "wave" => motion::Wave::default().into(),
        "orbit" => motion::Orbit::default().into(),
        "accelerate" => motion::Accelerate {
            drag: 0.1,
            ..Default::default()
        }
        .into(),
        "chase" => motion::Chase::default().into(),
        "arrive" => motion::Arrive::default().into(),
        "wander" => motion::Wander::default().into(),
        "flock" => motion::Flock::default().into(),
        "stack" => Motion::stack([motion("homing"), motion("wave")]),
        "flee" => motion::Flee::default().into(),
        "path" => {
            let corners = (0..200).map(|n| vec2(n as f32 * 6.0, (n as f32 * 0.1).sin() * 50.0));
            motion::Path::along(motion::Polyline::new(corners).unwrap()).into()
        }
        "sequence" => Motion::sequence([motion("flee").lasting(1.0), motion("accelerate")], false),
        _ => Motion::stack([]),
    }
}

/// Scattered evenly but with no pattern in the order, which a branch predictor could learn.
fn scatter(index: u32) -> f32 {
    let mixed = index
        .wrapping_mul(0x9e37_79b9)
        .rotate_left(15)
        .wrapping_mul(0x85eb_ca6b);
    (mixed >> 8) as f32 / (1 << 24) as f32
}

/// 100 ticks of 10,000 piercing members among 100 targets, each with its drawing buffer filled.
#[divan::bench(args = MOTIONS, sample_count = 10, sample_size = 1)]
fn hundred_ticks(bencher: Bencher, name: &str) {
    let program = Program::new(&motion(name)).unwrap();
    let places = (0..100).map(|n| (vec2((n % 10) as f32, (n / 10) as f32) + 0.5) * FIELD / 10.0);
    let targets: Vec<_> = places
        .clone()
        .map(|place| Some(Target::at(place)))
        .collect();
    let field = if name == "flock" {
        Vec2::splat(3000.0)
    } else {
        FIELD
    };
    let tick = |(swarm, colliders, buffer): &mut (Swarm, CollisionWorld, Vec<f32>)| {
        colliders.begin_update();
        colliders.begin_tick(&Tick::new(1.0 / 60.0));
        let environment = Environment {
            targets: &targets,
            colliders: colliders.prepare_view(ColliderFilter::ALL, swarm.sweep_hint()),
            ..Environment::default()
        };
        swarm.step(1.0 / 60.0, &environment);
        swarm.write_instances(
            SpriteSheet {
                frames: 1,
                frame_rate: 0.0,
            },
            InstancePlacement::default(),
            0..swarm.instance_count(),
            buffer,
            None,
            || {},
        );
    };
    let scene = || {
        let (mut swarm, mut colliders) = (Swarm::default(), CollisionWorld::default());
        swarm.set_motion(MotionKey::SWARM, program.clone().into());
        swarm.settings.on_hit = OnHit::Pierce;
        for (owner, place) in (0..).zip(places.clone()) {
            let ball = Shape::Circle { radius: 16.0 }.into();
            colliders.insert(owner, vec![ball], Affine2::from_translation(place));
        }
        for n in 0..10_000 {
            let position = vec2(scatter(3 * n), scatter(3 * n + 1)) * field;
            let velocity = Vec2::from_angle(scatter(3 * n + 2) * std::f32::consts::TAU) * 120.0;
            let id = swarm
                .spawn(&[position], &[velocity], Appearance::default())
                .unwrap()[0];
            let index = swarm.members.index(id).unwrap();
            swarm.members.set_target(index, n / 100);
        }
        let mut scene = (swarm, colliders, vec![0.0; 80_000]);
        (0..30).for_each(|_| tick(&mut scene));
        scene
    };
    bencher
        .with_inputs(scene)
        .bench_local_refs(|scene| (0..100).for_each(|_| tick(scene)));
}

const HALF_BOX: Vec2 = vec2(20.0, 10.0);
const SHOT: (Vec2, Vec2) = (vec2(-26.0, 3.0), vec2(4.0, 1.0));

#[divan::bench]
fn sweep_against_a_box(bencher: Bencher) {
    let mut colliders = CollisionWorld::default();
    let shape = Shape::Rectangle {
        half_extents: HALF_BOX,
    };
    colliders.insert(1, vec![shape.into()], Affine2::IDENTITY);
    let colliders = colliders.prepare_view(
        ColliderFilter::ALL,
        SweepHint {
            margin: 8.0,
            sweeps: 1,
        },
    );
    let mut intersections = Vec::new();
    bencher.bench_local(|| {
        colliders.intersections(
            &black_box(CircleSweep::new(SHOT.0, SHOT.1, 4.0)),
            &mut intersections,
        );
        intersections[0].enter
    });
}

/// It finds only the entry, with no broad phase.
#[divan::bench]
fn sweep_against_a_box_with_parry() -> f32 {
    let (start, displacement) = black_box(SHOT);
    let (ball, target) = (Ball::new(4.0), Cuboid::new(HALF_BOX));
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let hit = cast_shapes(
        &Pose::new(start, 0.0),
        displacement,
        &ball,
        &Pose::IDENTITY,
        Vec2::ZERO,
        &target,
        options,
    );
    hit.unwrap().unwrap().time_of_impact
}
