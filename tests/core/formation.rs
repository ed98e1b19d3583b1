//! Formations' slots, and the glides between them.

use arcade_motion_core::formation::{Formation, FormationShape, Surroundings};
use glam::{Affine2, Vec2, vec2};
use proptest::prelude::*;

use crate::flight::{assert_near, seeded};

const SHAPES: [FormationShape; 7] = [
    FormationShape::Line,
    FormationShape::Column,
    FormationShape::V,
    FormationShape::Ring,
    FormationShape::Polygon,
    FormationShape::Grid,
    FormationShape::Snake,
];

fn formation(shape: FormationShape, count: usize) -> Formation<usize> {
    let mut formation = Formation::default();
    formation.layout.shape = shape;
    for index in 0..count {
        formation.add(index, Vec2::ZERO);
    }
    formation.step(&Surroundings::default(), 0.0);
    formation
}

fn places(formation: &Formation<usize>) -> Vec<Vec2> {
    formation
        .members()
        .iter()
        .map(|seat| seat.position)
        .collect()
}

/// Stands still for a second, and returns the largest move that a member made in a tick.
fn settle(formation: &mut Formation<usize>) -> f32 {
    let mut largest = 0f32;
    for _ in 0..60 {
        let before = places(formation);
        formation.step(&Surroundings::default(), 1.0 / 60.0);
        largest = before
            .iter()
            .zip(places(formation))
            .fold(largest, |most, (from, to)| most.max(from.distance(to)));
    }
    largest
}

#[test]
fn shapes_have_their_slots() {
    let side = 60.0 * 0.5f32.sqrt();
    for (shape, expected) in [
        (
            FormationShape::Line,
            [(-90.0, 0.0), (-30.0, 0.0), (30.0, 0.0), (90.0, 0.0)],
        ),
        (
            FormationShape::Column,
            [(0.0, -90.0), (0.0, -30.0), (0.0, 30.0), (0.0, 90.0)],
        ),
        (
            FormationShape::V,
            [
                (0.0, 0.0),
                (-side, -side),
                (-side, side),
                (-2.0 * side, -2.0 * side),
            ],
        ),
        (
            FormationShape::Ring,
            [(100.0, 0.0), (0.0, 100.0), (-100.0, 0.0), (0.0, -100.0)],
        ),
        (
            FormationShape::Grid,
            [(-30.0, -30.0), (30.0, -30.0), (-30.0, 30.0), (30.0, 30.0)],
        ),
        (
            FormationShape::Snake,
            [(0.0, 0.0), (-60.0, 0.0), (-120.0, 0.0), (-180.0, 0.0)],
        ),
    ] {
        for (at, expected) in places(&formation(shape, 4)).into_iter().zip(expected) {
            assert_near(at, expected.into(), 1e-3);
        }
    }
}

#[test]
fn a_polygon_has_members_along_its_edges_and_spins() {
    let mut square = formation(FormationShape::Polygon, 8);
    assert_near(places(&square)[1], vec2(50.0, 50.0), 1e-3);
    square.spin = 0.5;
    settle(&mut square);
    assert_near(places(&square)[0], Vec2::from_angle(0.5) * 100.0, 1e-3);
}

#[test]
fn a_snake_follows_the_way_that_its_leader_came() {
    for rate in [30, 240] {
        let mut snake = formation(FormationShape::Snake, 5);
        let on_circle = |distance: f32| (Vec2::from_angle(distance / 200.0) - Vec2::X) * 200.0;
        for tick in 1..=rate * 4 {
            let leader = on_circle(150.0 * tick as f32 / rate as f32);
            snake.step(
                &Surroundings {
                    to_world: Affine2::from_translation(leader),
                    ..Surroundings::default()
                },
                1.0 / f64::from(rate),
            );
        }
        for (index, at) in places(&snake).into_iter().enumerate() {
            assert_near(
                on_circle(600.0) + at,
                on_circle(600.0 - 60.0 * index as f32),
                0.1,
            );
        }
    }
}

#[test]
fn a_gap_closes_only_if_asked_and_a_newcomer_fills_it() {
    let mut line = formation(FormationShape::Line, 3);
    assert_eq!(line.remove_if(|member| member.handle == 1), [1]);
    assert_eq!(settle(&mut line), 0.0);
    line.add(3, vec2(0.0, 90.0));
    assert!(settle(&mut line) < 2.5);
    assert_eq!(
        places(&line),
        [vec2(-60.0, 0.0), vec2(60.0, 0.0), Vec2::ZERO]
    );
    line.close_gaps = true;
    line.remove_if(|member| member.handle == 3);
    assert!(settle(&mut line) < 1.0);
    assert_eq!(places(&line), [vec2(-30.0, 0.0), vec2(30.0, 0.0)]);
}

#[test]
fn a_new_shape_sends_each_member_to_a_near_slot() {
    let mut ring = formation(FormationShape::Ring, 2);
    ring.layout.shape = FormationShape::Line;
    settle(&mut ring);
    assert_eq!(places(&ring), [vec2(30.0, 0.0), vec2(-30.0, 0.0)]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn every_member_glides_to_a_slot_of_its_own(from in 0..7usize, to in 0..7usize, count in 1..200usize) {
        let mut changing = formation(SHAPES[from], count);
        let before = places(&changing);
        changing.layout.shape = SHAPES[to];
        let largest = settle(&mut changing);
        let after = places(&changing);
        let furthest = before.iter().zip(&after).map(|(from, to)| from.distance(*to)).fold(0.0, f32::max);
        prop_assert!(largest <= furthest * 1.51 / 60.0 + 0.01);
        for slot in places(&formation(SHAPES[to], count)) {
            prop_assert_eq!(after.iter().filter(|at| at.distance(slot) < 0.01).count(), 1);
        }
    }
}
