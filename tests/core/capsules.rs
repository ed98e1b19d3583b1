//! Swept capsules, against parry's distances.

use arcade_motion_core::collision::CircleSweep;
use glam::Vec2;
use parry2d::math::Pose;
use parry2d::query;
use parry2d::shape::Capsule;

use crate::collision::{Dice, alone, for_parry, intersections, view};

#[test]
fn a_capsule_overlaps_a_shape_from_its_entry_to_its_exit_and_at_no_other_time() {
    let (mut dice, mut hits) = (Dice::new(4), 0);
    for _ in 0..2000 {
        let (shape, at) = (dice.shape(40.0), dice.pose(30.0));
        let (axis, radius) = (dice.point(60.0), dice.between(0.5, 10.0));
        let sweep = CircleSweep {
            axes: [axis; 2],
            ..CircleSweep::new(dice.point(150.0), dice.point(300.0), radius)
        };
        let (theirs, pose) = (
            for_parry(&shape),
            Pose::new(at.translation, at.x_axis.to_angle()),
        );
        let spine = Capsule::new(-axis, axis, 0.0);
        let gap = |share: f32| {
            let place = Pose::new(sweep.start + sweep.displacement * share, 0.0);
            query::distance(&place, &spine, &pose, &*theirs)
                .unwrap()
                .distance
                - radius
        };
        let mut world = alone(shape.clone(), at);
        let colliders = view(&mut world);
        let found = intersections(&colliders, &sweep).pop();
        for share in (0..=40).map(|step| step as f32 / 40.0) {
            let is_inside = found.is_some_and(|it| (it.enter..=it.exit).contains(&share));
            let gap = gap(share);
            assert!(
                is_inside == (gap < 0.0) || gap.abs() < 0.1,
                "{shape:?} is {gap} from {sweep:?} at {share}"
            );
        }
        if let Some(entry) = found.filter(|it| it.enter > 0.0) {
            hits += 1;
            let contact = colliders.contact(&sweep, &entry);
            assert!((contact.distance - radius).abs() < 0.02, "{contact:?}");
            assert!(contact.offset.perp_dot(axis.normalize_or(Vec2::X)).abs() < 0.01);
            assert!(contact.normal.dot(sweep.displacement.normalize()) < 0.05);
        }
    }
    assert!(hits > 100);
}
