//! The boat, against the tutorial's figures.

use arcade_motion_core::boat::{Boat, Controls, Handling};
use glam::{Vec2, vec2};
use proptest::prelude::*;

use crate::flight::{assert_near, seeded, vector};

/// Where the boat is after each input has been held for 1.5 s, and how far it has sailed.
fn sail(handling: &Handling, inputs: &[Vec2], rate: u32) -> Vec<(Vec2, f32)> {
    let (mut boat, mut at, mut sailed) = (Boat::default(), Vec2::ZERO, 0.0);
    let leg = |&input: &Vec2| {
        for _ in 0..rate * 3 / 2 {
            let displacement = boat.step(handling, &Controls::towards(input), 1.0 / rate as f32);
            at += displacement;
            sailed += displacement.length();
        }
        (at, sailed)
    };
    inputs.iter().map(leg).collect()
}

#[test]
fn it_stands_where_the_tutorial_does() {
    let expected = [vec2(573.6, 0.0), vec2(816.4, 507.2), vec2(510.7, 519.2)];
    for rate in [30, 50, 60, 90, 144, 240] {
        let legs = sail(
            &Handling::default(),
            &[Vec2::X, Vec2::Y, Vec2::NEG_ONE],
            rate,
        );
        for ((at, sailed), expected) in legs.into_iter().zip(expected) {
            assert_near(at, expected, if rate == 60 { 0.1 } else { 0.01 * sailed });
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_course_is_within_one_percent_at_any_rate(
        inputs in prop::collection::vec(prop_oneof![vector(1.5), Just(Vec2::ZERO)], 3),
        mass in 1f32..20.0, rate in 15u32..=120,
    ) {
        let (handling, inputs) = (Handling { mass, ..Handling::default() }, [vec![Vec2::X], inputs].concat());
        let (reference, sailed) = sail(&handling, &inputs, 60)[3];
        prop_assert!(sail(&handling, &inputs, rate * 2)[3].0.distance(reference) <= 0.01 * sailed);
    }
}
