//! Predicts a character body, asking the engine only where something is near.

use super::{Backend, Character, CharacterRules, Coverage, MotionTest, Trajectory};
use crate::math::Vector;

/// `test_motion(from, motion)` is the engine's test. It is left out where nothing is within `margin`.
pub(super) fn predict<W: Backend<Vector = V>, V: Vector>(
    world: &mut W,
    mut coverage: Coverage<W>,
    (rules, margin): (&CharacterRules<V>, f32),
    (velocity, ticks): (V, usize),
    test_motion: &mut dyn FnMut(V, V) -> MotionTest<V>,
) -> Trajectory<V> {
    let character = Character::new(world.body(0).1, velocity);
    let mut is_clear = world.clearance(coverage.reborrow(), margin);
    let mut path = character.predict(rules, ticks, move |from, motion| {
        if is_clear(from, motion) {
            MotionTest {
                displacement: motion,
                hit: None,
            }
        } else {
            test_motion(from, motion)
        }
    });
    world.visit_unmodelled(|collider, speed, may_fall, is_within| {
        let gravity = f32::from(may_fall) * rules.ballistics.acceleration.length();
        path.doubt_from(collider, |tick, start, stride| {
            let time = tick as f32 * rules.ballistics.step;
            is_within(
                start,
                margin + stride + (speed + 0.5 * gravity * time) * time,
            )
        });
    });
    path
}
