//! Swept tests against parry, and the broad phase against brute force.

use std::collections::BTreeSet;

use arcade_motion_core::collision::{Colliders, Reach, Shape, Sweep, TaggedShape, Touch};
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

fn alone(shape: Shape, at: Affine2) -> Colliders {
    let mut colliders = Colliders::default();
    colliders.insert(1, vec![shape.into()], at);
    colliders.prepare(0.0..1.0, Reach::default());
    colliders
}

fn touches(colliders: &Colliders, sweep: &Sweep) -> Vec<Touch> {
    let mut touches = Vec::new();
    colliders.touches(sweep, &mut touches);
    touches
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
        let sweep = Sweep::new(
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
                sweep.travel,
                &ball,
                &pose,
                Vec2::ZERO,
                &*theirs,
                options,
            )
            .unwrap()
        };
        let colliders = alone(shape.clone(), at);
        // parry iterates to a tolerance, so a graze may go either way.
        let Some(touch) = touches(&colliders, &sweep).pop() else {
            assert!(
                cast(sweep.radius - 0.1).is_none(),
                "missed {shape:?} with {sweep:?}"
            );
            continue;
        };
        hits += 1;
        let first = cast(sweep.radius + 0.1).expect("a hit that parry misses");
        assert!(first.time_of_impact <= touch.enter + 1e-3);
        if let Some(deeper) = cast(sweep.radius - 0.1) {
            assert!(
                touch.enter <= deeper.time_of_impact + 1e-3,
                "late on {shape:?}"
            );
        }
        let contact = colliders.contact(&sweep, &touch);
        let nearest = theirs.project_point(&pose, contact.centre, false).point;
        let surface = contact.centre - contact.normal * contact.distance;
        assert!(
            surface.distance(nearest) < 0.05,
            "{shape:?}: {surface} for {nearest}"
        );
        if touch.exit < 1.0 {
            let gap =
                theirs.distance_to_point(&pose, sweep.start + sweep.travel * touch.exit, true);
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
        let colliders = alone(shape, Affine2::from_scale(scale));
        let sweep = Sweep::new(from, -from, 1.0);
        from.length() * (1.0 - touches(&colliders, &sweep)[0].enter) - 1.0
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
    let meets = |shape: Shape, to: Affine2, longest_sweep: f32| {
        let mut colliders = Colliders::default();
        let part = colliders.insert(1, vec![shape.into()], Affine2::IDENTITY);
        colliders.move_to(part, to, longest_sweep);
        colliders.prepare(0.0..1.0, Reach::default());
        !touches(&colliders, &Sweep::new(vec2(200.0, 30.0), Vec2::ZERO, 2.0)).is_empty()
    };
    let ball = || Shape::Circle { radius: 5.0 };
    let across = Affine2::from_translation(vec2(400.0, 60.0));
    assert!(meets(ball(), across, 500.0));
    assert!(!meets(ball(), across, 300.0));
    let blade = || Shape::Segments(vec![[Vec2::ZERO, vec2(300.0, 0.0)]]);
    assert!(meets(blade(), Affine2::from_angle(0.4), 500.0));
    assert!(!meets(blade(), Affine2::from_angle(-0.4), 500.0));
}

/// Each piece is also kept in a set of its own, where no grid can hide it behind another.
#[test]
fn the_broad_phase_finds_what_brute_force_finds() {
    let mut found = 0;
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let extent = [300.0, 2000.0, 50_000.0][usize::from(seed % 3)];
        let mut all = Colliders::default();
        let mut parts = Vec::new();
        for owner in 0..40 {
            let shapes: Vec<TaggedShape> = match owner {
                0 => (0..300)
                    .map(|tag| TaggedShape {
                        tag,
                        shape: dice.shape(20.0),
                        transform: dice.pose(extent),
                    })
                    .collect(),
                1 => vec![
                    Shape::WorldBoundary {
                        normal: Vec2::Y,
                        distance: -extent,
                    }
                    .into(),
                ],
                2 => vec![dice.shape(extent).into()],
                _ => vec![dice.shape(60.0).into()],
            };
            let at = dice.pose(extent);
            let singles = shapes.iter().map(|shape| {
                let mut single = Colliders::default();
                let part = single.insert(owner, vec![shape.clone()], at);
                (single, part)
            });
            let singles: Vec<_> = singles.collect();
            let spots: Vec<Vec2> = shapes
                .iter()
                .map(|shape| shape.transform.translation)
                .collect();
            parts.push((all.insert(owner, shapes, at), at, singles, spots));
        }

        for tick in 0..40 {
            if tick % 9 == 8 {
                all.remove(parts.swap_remove(dice.between(3.0, 30.0) as usize).0);
            }
            for (part, at, singles, _) in &mut parts {
                if dice.between(0.0, 1.0) < 0.04 {
                    at.translation += dice.point(80.0);
                    all.move_to(*part, *at, 100.0);
                    singles
                        .iter_mut()
                        .for_each(|(single, part)| single.move_to(*part, *at, 100.0));
                }
            }
            all.prepare(
                0.0..1.0,
                Reach {
                    margin: 4.0 + f32::from(seed),
                    sweeps: 5000,
                },
            );
            // With so wide a margin a set of one has a few cells, and lists its piece in all.
            let everywhere = Reach {
                margin: 1e6,
                sweeps: 0,
            };
            let singles = parts.iter_mut().flat_map(|part| &mut part.2);
            singles.for_each(|(single, _)| single.prepare(0.0..1.0, everywhere));

            for _ in 0..30 {
                let (_, at, _, spots) =
                    &parts[dice.between(0.0, 6.0).powi(2) as usize % parts.len()];
                let spot =
                    at.transform_point2(spots[dice.between(0.0, spots.len() as f32) as usize]);
                let length = [0.0, 3.0, 10.0, 600.0][dice.between(0.0, 4.0) as usize];
                let sweep = Sweep::new(spot + dice.point(70.0), dice.point(length), 3.0);
                let summary =
                    |touch: Touch| (touch.owner, touch.enter.to_bits(), touch.exit.to_bits());
                let singles = parts.iter().flat_map(|part| &part.2);
                let expected: BTreeSet<_> = singles
                    .flat_map(|(single, _)| touches(single, &sweep))
                    .map(summary)
                    .collect();
                let actual: BTreeSet<_> = touches(&all, &sweep).into_iter().map(summary).collect();
                assert_eq!(actual, expected, "seed {seed}, tick {tick}, {sweep:?}");
                check_screening(&all, &sweep);
                found += expected.len();
            }
            all.end_tick();
            parts
                .iter_mut()
                .flat_map(|part| &mut part.2)
                .for_each(|(single, _)| single.end_tick());
        }
    }
    assert!(found > 5000, "only {found} touches");
}

/// Returns whether the screening spared the sweep a real test.
fn check_screening(colliders: &Colliders, sweep: &Sweep) -> bool {
    let mut sure = Vec::new();
    let was_inside = |_, owner, lasts| {
        sure.push((owner, lasts));
        true
    };
    let radii = Vec2::splat(sweep.radius);
    if colliders.screen(&[sweep.start], &[sweep.travel], radii, was_inside) != 0 {
        return false;
    }
    let real = touches(colliders, sweep);
    assert!(real.iter().all(|touch| touch.enter == 0.0), "{sweep:?}");
    let lasts = real.iter().any(|touch| touch.exit == 1.0);
    let owners: BTreeSet<_> = real.iter().map(|touch| (touch.owner, lasts)).collect();
    assert_eq!(sure, Vec::from_iter(owners), "{sweep:?}");
    true
}

#[test]
fn screening_agrees_with_real_tests_round_moving_and_swinging_shapes() {
    let mut dice = Dice::new(2);
    let (mut spared, mut spared_inside) = (0, 0);
    for _ in 0..500 {
        let mut colliders = Colliders::default();
        for owner in [1, 1, 2] {
            let at = dice.pose(30.0);
            let part = colliders.insert(owner, vec![dice.shape(30.0).into()], at);
            if dice.between(0.0, 1.0) < 0.5 {
                let nudge =
                    Affine2::from_angle_translation(dice.between(-0.2, 0.2), dice.point(5.0));
                colliders.move_to(part, at * nudge, 100.0);
            }
        }
        let reach = Reach {
            margin: 20.0,
            sweeps: 1000,
        };
        colliders.prepare(0.0..1.0, reach);
        for _ in 0..400 {
            let length = dice.between(0.0, 4.0).powi(2);
            let sweep = Sweep::new(dice.point(60.0), dice.point(length), dice.between(0.1, 6.0));
            if check_screening(&colliders, &sweep) {
                spared += 1;
                spared_inside += usize::from(!touches(&colliders, &sweep).is_empty());
            }
        }
    }
    assert!(
        spared > 120_000 && spared_inside > 15_000,
        "{spared}, {spared_inside} inside"
    );
}
