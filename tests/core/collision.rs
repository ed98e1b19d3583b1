//! Swept tests against parry, and the broad phase against brute force.

use std::collections::{BTreeMap, BTreeSet};

use arcade_motion_core::collision::{
    CircleSweep, ColliderFilter, ColliderId, ColliderShape, CollisionWorld, Intersection,
    SweepHint, Tick, WHOLE_TICK, WorldView,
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

    fn shape(&mut self, size: f32) -> Shape {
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

    fn pose(&mut self, extent: f32) -> Affine2 {
        Affine2::from_angle_translation(self.between(-3.0, 3.0), self.point(extent))
    }
}

fn alone(shape: Shape, at: Affine2) -> CollisionWorld {
    let mut world = CollisionWorld::default();
    world.insert(1, vec![shape.into()], at);
    world
}

fn view(world: &mut CollisionWorld) -> WorldView<'_> {
    world.prepare_view(ColliderFilter::ALL, SweepHint::default())
}

/// Ends an update of the world, and begins the next.
pub fn tick(world: &mut CollisionWorld) {
    world.begin_tick(&Tick::new(1.0 / 60.0));
    world.begin_update();
}

fn intersections(view: &WorldView, sweep: &CircleSweep) -> Vec<Intersection> {
    let mut intersections = Vec::new();
    view.intersections(sweep, &mut intersections);
    intersections
}

fn for_parry(shape: &Shape) -> SharedShape {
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

/// A collider, with each of its shapes also in a world of its own, where no grid can hide it.
struct Twinned {
    id: ColliderId,
    owner: u64,
    at: Affine2,
    /// By tag: the world, the shape's collider there, and the shape's place in the collider.
    singles: BTreeMap<u64, (CollisionWorld, ColliderId, Vec2)>,
}

impl Twinned {
    fn set_shape(&mut self, all: &mut CollisionWorld, tag: u64, shape: Option<ColliderShape>) {
        all.set_shapes(self.id, tag, Vec::from_iter(shape.clone()));
        self.singles.remove(&tag);
        if let Some(shape) = shape {
            let (mut single, spot) = (CollisionWorld::default(), shape.transform.translation);
            let id = single.insert(self.owner, vec![shape], self.at);
            self.singles.insert(tag, (single, id, spot));
        }
    }
}

/// Colliders move, come and go, a large one is edited and grows, and two users with different
/// layers look at them, one only now and then.
#[test]
fn the_broad_phase_finds_what_brute_force_finds() {
    let mut found = 0;
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let extent = [300.0, 2000.0, 50_000.0][usize::from(seed % 3)];
        let piece = |dice: &mut Dice, extent: f32| ColliderShape {
            transform: dice.pose(extent),
            layers: dice.between(1.0, 4.0) as u32,
            ..dice.shape(20.0).into()
        };
        let add = |all: &mut CollisionWorld, dice: &mut Dice, owner: u64| {
            let (normal, distance) = (Vec2::Y, -extent);
            let shapes = match owner {
                0 => (0..300).map(|_| piece(dice, extent)).collect(),
                1 => vec![Shape::WorldBoundary { normal, distance }.into()],
                2 => vec![dice.shape(extent).into()],
                _ => vec![ColliderShape {
                    layers: dice.between(1.0, 4.0) as u32,
                    ..dice.shape(60.0).into()
                }],
            };
            let at = dice.pose(extent);
            let mut collider = Twinned {
                id: all.insert(owner, Vec::new(), at),
                owner,
                at,
                singles: BTreeMap::new(),
            };
            for (tag, shape) in (0..).zip(shapes) {
                collider.set_shape(all, tag, Some(shape));
            }
            collider
        };
        let mut all = CollisionWorld::default();
        let mut colliders: Vec<_> = (0..40)
            .map(|owner| add(&mut all, &mut dice, owner))
            .collect();

        for number in 0..60_u16 {
            if number % 9 == 8 {
                all.remove(colliders.swap_remove(dice.between(3.0, 30.0) as usize).id);
                colliders.push(add(&mut all, &mut dice, u64::from(100 + number)));
            }
            for _ in 0..12 {
                let spread = extent * (1.0 + f32::from(number) / 10.0);
                let shape = (dice.between(0.0, 1.0) < 0.8).then(|| piece(&mut dice, spread));
                colliders[0].set_shape(&mut all, dice.between(0.0, 400.0) as u64, shape);
            }
            for collider in &mut colliders {
                if dice.between(0.0, 1.0) < 0.04 {
                    collider.at.translation += dice.point(80.0);
                    all.set_transform(collider.id, collider.at);
                    for (single, id, _) in collider.singles.values_mut() {
                        single.set_transform(*id, collider.at);
                    }
                }
                collider
                    .singles
                    .values_mut()
                    .for_each(|single| tick(&mut single.0));
            }
            tick(&mut all);

            let mask = if number % 5 == 4 { 2 } else { 1 };
            let filter = ColliderFilter {
                mask,
                teleport_distance: 100.0,
                ..ColliderFilter::ALL
            };
            let view = all.prepare_view(
                filter,
                SweepHint {
                    margin: 4.0 + f32::from(seed),
                    sweeps: 5000,
                },
            );
            let spots: Vec<Vec<Vec2>> = colliders
                .iter()
                .map(|collider| {
                    collider
                        .singles
                        .values()
                        .map(|single| collider.at.transform_point2(single.2))
                        .collect()
                })
                .collect();
            // With so wide a margin a world of one has a few cells, and lists its piece in all.
            let everywhere = SweepHint {
                margin: 1e6,
                sweeps: 0,
            };
            let singles = colliders
                .iter_mut()
                .flat_map(|collider| collider.singles.values_mut());
            let singles: Vec<_> = singles
                .map(|single| single.0.prepare_view(filter, everywhere))
                .collect();

            for _ in 0..30 {
                let spots = &spots[(dice.between(0.0, 1.0).powi(3) * 39.0) as usize];
                let spot = spots[dice.between(0.0, spots.len() as f32) as usize];
                let length = [0.0, 3.0, 10.0, 600.0][dice.between(0.0, 4.0) as usize];
                let time = [WHOLE_TICK, [0.25, 0.5]][dice.between(0.0, 1.3) as usize];
                let sweep = CircleSweep {
                    time,
                    ..CircleSweep::new(spot + dice.point(40.0), dice.point(length), 3.0)
                };
                let summary = |intersection: Intersection| {
                    (
                        intersection.owner,
                        intersection.enter.to_bits(),
                        intersection.exit.to_bits(),
                    )
                };
                let expected: BTreeSet<_> = singles
                    .iter()
                    .flat_map(|single| intersections(single, &sweep))
                    .map(summary)
                    .collect();
                let actual: BTreeSet<_> = intersections(&view, &sweep)
                    .into_iter()
                    .map(summary)
                    .collect();
                assert_eq!(actual, expected, "seed {seed}, tick {number}, {sweep:?}");
                check_screening(&view, &sweep);
                found += expected.len();
            }
        }
    }
    assert!(found > 5000, "only {found} touches");
}

/// Returns whether the screening spared the sweep a real test.
fn check_screening(colliders: &WorldView, sweep: &CircleSweep) -> bool {
    let mut sure = Vec::new();
    let was_inside = |_, owner, lasts| {
        sure.push((owner, lasts));
        true
    };
    let radii = Vec2::splat(sweep.radius);
    if colliders.screen(
        &[sweep.start],
        &[sweep.displacement],
        radii,
        sweep.time,
        was_inside,
    ) != 0
    {
        return false;
    }
    let real = intersections(colliders, sweep);
    assert!(
        real.iter().all(|intersection| intersection.enter == 0.0),
        "{sweep:?}"
    );
    let lasts = real.iter().any(|intersection| intersection.exit == 1.0);
    let owners: BTreeSet<_> = real
        .iter()
        .map(|intersection| (intersection.owner, lasts))
        .collect();
    assert_eq!(sure, Vec::from_iter(owners), "{sweep:?}");
    true
}

#[test]
fn screening_agrees_with_real_tests_round_moving_and_swinging_shapes() {
    let mut dice = Dice::new(2);
    let (mut spared, mut spared_inside) = (0, 0);
    for _ in 0..500 {
        let mut world = CollisionWorld::default();
        for owner in [1, 1, 2] {
            let at = dice.pose(30.0);
            let id = world.insert(owner, vec![dice.shape(30.0).into()], at);
            if dice.between(0.0, 1.0) < 0.5 {
                let nudge =
                    Affine2::from_angle_translation(dice.between(-0.2, 0.2), dice.point(5.0));
                world.set_transform(id, at * nudge);
            }
        }
        tick(&mut world);
        let hint = SweepHint {
            margin: 20.0,
            sweeps: 1000,
        };
        let colliders = world.prepare_view(ColliderFilter::ALL, hint);
        for _ in 0..400 {
            let length = dice.between(0.0, 4.0).powi(2);
            let sweep =
                CircleSweep::new(dice.point(60.0), dice.point(length), dice.between(0.1, 6.0));
            if check_screening(&colliders, &sweep) {
                spared += 1;
                spared_inside += usize::from(!intersections(&colliders, &sweep).is_empty());
            }
        }
    }
    assert!(
        spared > 120_000 && spared_inside > 15_000,
        "{spared}, {spared_inside} inside"
    );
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
