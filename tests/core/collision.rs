//! Swept tests, against parry and against shapes as they are drawn.

use arcade_motion_core::collision::{
    CircleSweep, ColliderFilter, ColliderShape, CollisionWorld, Intersection, SweepHint, Tick,
    WorldView,
};
use arcade_motion_core::geometry::Shape;
use glam::{Affine2, Vec2, vec2};
use parry2d::math::Pose;
use parry2d::query::{self, ShapeCastOptions};
use parry2d::shape::{Ball, SharedShape};
use proptest::prelude::Rng as _;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn point(&mut self, extent: f32) -> Vec2 {
        vec2(self.between(-extent, extent), self.between(-extent, extent))
    }

    pub fn shape(&mut self, size: f32) -> Shape {
        let (a, b) = (self.between(1.0, size), self.between(1.0, size));
        match self.between(0.0, 5.0) as u32 {
            0 => Shape::Circle { radius: a },
            1 => Shape::Rectangle {
                half_extents: vec2(a, b),
            },
            2 => Shape::Capsule {
                radius: a,
                height: 2.0 * (a + b),
            },
            3 => Shape::Segments(vec![[self.point(size), self.point(size)]]),
            _ => {
                let turn = self.between(-1.0, 1.0).signum() * 1.2;
                let corner = |n| Vec2::from_angle(turn * n as f32) * vec2(a, b);
                Shape::ConvexPolygon((0..5).map(corner).collect())
            }
        }
    }

    pub fn pose(&mut self, extent: f32) -> Affine2 {
        Affine2::from_angle_translation(self.between(-3.0, 3.0), self.point(extent))
    }
}

pub fn alone(shape: Shape, at: Affine2) -> CollisionWorld {
    let mut world = CollisionWorld::default();
    world.insert(1, vec![shape.into()], at);
    world
}

pub fn view(world: &mut CollisionWorld) -> WorldView<'_> {
    world.prepare_view(ColliderFilter::ALL, SweepHint::default())
}

/// Ends an update of the world, and begins the next.
pub fn tick(world: &mut CollisionWorld) {
    world.begin_tick(&Tick::new(1.0 / 60.0));
    world.begin_update();
}

pub fn intersections(view: &WorldView, sweep: &CircleSweep) -> Vec<Intersection> {
    let mut intersections = Vec::new();
    view.intersections(sweep, &mut intersections);
    intersections
}

pub fn for_parry(shape: &Shape) -> SharedShape {
    match shape {
        Shape::Circle { radius } => SharedShape::ball(*radius),
        Shape::Rectangle { half_extents } => SharedShape::cuboid(half_extents.x, half_extents.y),
        Shape::Capsule { radius, height } => SharedShape::capsule_y(height / 2.0 - radius, *radius),
        Shape::ConvexPolygon(corners) => SharedShape::convex_hull(corners).unwrap(),
        Shape::Segments(segments) => SharedShape::segment(segments[0][0], segments[0][1]),
        Shape::WorldBoundary { .. } => unreachable!("the dice roll none"),
    }
}

#[test]
fn sweeps_agree_with_parry() {
    let mut dice = Dice::new(1);
    let mut hits = 0;
    for _ in 0..5000 {
        let (shape, at) = (dice.shape(40.0), dice.pose(30.0));
        let sweep = CircleSweep::new(
            dice.point(100.0),
            dice.point(200.0),
            dice.between(0.5, 10.0),
        );
        let (theirs, pose) = (
            for_parry(&shape),
            Pose::new(at.translation, at.x_axis.to_angle()),
        );
        let cast = |radius| {
            let (start, ball) = (Pose::new(sweep.start, 0.0), Ball::new(radius));
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            query::cast_shapes(
                &start,
                sweep.displacement,
                &ball,
                &pose,
                Vec2::ZERO,
                &*theirs,
                options,
            )
            .unwrap()
        };
        let mut world = alone(shape.clone(), at);
        let colliders = view(&mut world);
        // parry iterates to a tolerance, so a graze may go either way.
        let Some(intersection) = intersections(&colliders, &sweep).pop() else {
            assert!(
                cast(sweep.radius - 0.1).is_none(),
                "missed {shape:?} with {sweep:?}"
            );
            continue;
        };
        hits += 1;
        let first = cast(sweep.radius + 0.1).expect("a hit that parry misses");
        assert!(first.time_of_impact <= intersection.enter + 1e-3);
        if let Some(deeper) = cast(sweep.radius - 0.1) {
            assert!(
                intersection.enter <= deeper.time_of_impact + 1e-3,
                "late on {shape:?}"
            );
        }
        let contact = colliders.contact(&sweep, &intersection);
        let nearest = theirs.project_point(&pose, contact.centre, false).point;
        let surface = contact.centre - contact.normal * contact.distance;
        assert!(
            surface.distance(nearest) < 0.05,
            "{shape:?}: {surface} for {nearest}"
        );
        if intersection.exit < 1.0 {
            let gap = theirs.distance_to_point(
                &pose,
                sweep.start + sweep.displacement * intersection.exit,
                true,
            );
            assert!(
                (gap - sweep.radius).abs() < 0.05,
                "leaves {shape:?} at {gap}"
            );
        }
    }
    assert!(hits > 500);
}

#[test]
fn scaled_and_mirrored_shapes_are_hit_where_they_are_drawn() {
    let entry = |shape, scale: Vec2, from: Vec2| {
        let mut world = alone(shape, Affine2::from_scale(scale));
        let colliders = view(&mut world);
        let sweep = CircleSweep::new(from, -from, 1.0);
        from.length() * (1.0 - intersections(&colliders, &sweep)[0].enter) - 1.0
    };
    let circle = || Shape::Circle { radius: 10.0 };
    let wedge = || Shape::ConvexPolygon(vec![vec2(-5.0, 9.0), vec2(-5.0, -9.0), vec2(20.0, 0.0)]);
    let floor = || Shape::WorldBoundary {
        normal: Vec2::NEG_Y,
        distance: 10.0,
    };
    let (right, up) = (vec2(100.0, 0.0), vec2(0.0, -100.0));
    for (found, expected) in [
        (entry(circle(), vec2(3.0, 3.0), right), 30.0),
        (entry(circle(), vec2(3.0, 1.0), right), 30.0),
        (entry(circle(), vec2(3.0, 1.0), up), 10.0),
        (entry(wedge(), vec2(-2.0, 1.0), right), 10.0),
        (entry(floor(), vec2(1.0, 2.0), up), 20.0),
    ] {
        assert!((found - expected).abs() < 0.1, "{found} for {expected}");
    }
}

#[test]
fn a_fast_or_swinging_collider_does_not_tunnel_but_a_jump_does() {
    let meets = |shape: Shape, to: Affine2, teleport_distance: f32| {
        let mut world = CollisionWorld::default();
        let id = world.insert(1, vec![shape.into()], Affine2::IDENTITY);
        world.set_transform(id, to);
        tick(&mut world);
        let colliders = world.prepare_view(
            ColliderFilter {
                teleport_distance,
                ..ColliderFilter::ALL
            },
            SweepHint::default(),
        );
        !intersections(
            &colliders,
            &CircleSweep::new(vec2(200.0, 30.0), Vec2::ZERO, 2.0),
        )
        .is_empty()
    };
    let ball = || Shape::Circle { radius: 5.0 };
    let across = Affine2::from_translation(vec2(400.0, 60.0));
    assert!(meets(ball(), across, 500.0));
    assert!(!meets(ball(), across, 300.0));
    let blade = || Shape::Segments(vec![[Vec2::ZERO, vec2(300.0, 0.0)]]);
    assert!(meets(blade(), Affine2::from_angle(0.4), 500.0));
    assert!(!meets(blade(), Affine2::from_angle(-0.4), 500.0));
}

/// Since Godot 4.7 the direction is any vector, which the shape's transform turns and mirrors.
#[test]
fn a_one_way_shape_stops_only_what_goes_in_its_direction() {
    let ways = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    let transforms = [
        Affine2::IDENTITY,
        Affine2::from_angle(0.7),
        Affine2::from_scale(vec2(-2.0, 0.5)),
        Affine2::from_scale_angle_translation(vec2(1.0, -1.0), 2.0, vec2(300.0, 50.0)),
    ];
    for transform in transforms {
        for direction in ways {
            let half_extents = Vec2::splat(20.0);
            let shape = ColliderShape {
                one_way: Some(3.0 * direction),
                ..Shape::Rectangle { half_extents }.into()
            };
            let mut world = CollisionWorld::default();
            world.insert(1, vec![shape], transform);
            let view = world.prepare_view(ColliderFilter::ALL, SweepHint::default());
            for way in ways {
                let start = transform.transform_point2(-100.0 * way);
                let sweep = CircleSweep::new(start, transform.transform_vector2(200.0 * way), 4.0);
                let mut found = Vec::new();
                view.intersections(&sweep, &mut found);
                let passes = view.lets_through(&sweep, &found[0]);
                assert_eq!(
                    passes,
                    way != direction,
                    "{way} at {direction}, {transform}"
                );
            }
        }
    }
}
