//! The broad phase against brute force.

use std::collections::{BTreeMap, BTreeSet};

use arcade_motion_core::collision::{
    CircleSweep, ColliderFilter, ColliderId, ColliderShape, CollisionWorld, Intersection,
    SweepHint, WHOLE_TICK, WorldView,
};
use arcade_motion_core::geometry::Shape;
use glam::{Affine2, Vec2};

use crate::collision::{Dice, intersections, tick};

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
