//! Entries and dives, over seeded layouts.

use arcade_motion_core::formation::{Formation, FormationShape, Surroundings};
use arcade_motion_core::motion::Polyline;
use glam::{Affine2, Vec2};
use proptest::prelude::*;

use crate::flight::{seeded, vector};

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn members_never_jump_and_always_come_home(
        points in prop::collection::vec(vector(600.0), 2..5), target in vector(500.0),
        count in 1..12usize, turn_radius in 0f32..200.0, rate in 30u32..150,
    ) {
        let line = Polyline::new(points).unwrap();
        let around = Surroundings {
            entry: Some((&line, Affine2::IDENTITY)),
            target: Some(target),
            ..Surroundings::default()
        };
        let mut formation = Formation::default();
        (formation.layout.shape, formation.flights.turn_radius) = (FormationShape::Grid, turn_radius);
        for index in 0..count {
            formation.add(index, Vec2::ZERO);
        }
        formation.step(&around, 0.0);
        for tick in 0..45 * rate {
            formation.flights.dive_interval = if tick < 30 * rate { 0.4 } else { 0.0 };
            let before: Vec<_> = formation.members().iter().map(|member| member.position).collect();
            formation.step(&around, 1.0 / f64::from(rate));
            for (member, before) in formation.members().iter().zip(before) {
                prop_assert!(member.position.distance(before) <= 400.0 / rate as f32 + 0.01);
            }
        }
        for member in formation.members() {
            prop_assert!(member.is_in_slot());
            prop_assert_eq!(Some(member.position), formation.slot_position(member.handle));
        }
    }
}
