//! Predicts a character body, asking the engine only where something is near.

use glam::Vec3;

use super::{Explorer, World};
use crate::predict::{Character, CharacterRules, Path, Sweep};

/// The path of the world's first ball, flown as a character whose shapes and safe margin all lie
/// within its outer radius. `sweep(from, motion)` is the engine's test; it is left out in open space.
pub fn predict_character(
    world: &mut World,
    rules: &CharacterRules<Vec3>,
    ticks: usize,
    explorer: &mut Explorer,
    mut sweep: impl FnMut(Vec3, Vec3) -> Sweep<Vec3>,
) -> Path<Vec3> {
    let (motion, radius) = (world.balls[0].motion, world.balls[0].outer_radius);
    let mut path =
        Character::new(motion.position, motion.velocity).predict(rules, ticks, |from, motion| {
            let (middle, reach) = (from + motion * 0.5, radius + motion.length() * 0.5);
            explorer.cover(world, middle, reach, motion / rules.flight.step);
            let is_near = |solid: &super::Solid| solid.placed.overlaps(middle, reach);
            if !explorer.is_complete || world.solids.iter().any(is_near) {
                return sweep(from, motion);
            }
            Sweep {
                displacement: motion,
                hit: None,
            }
        });
    for solid in &world.solids {
        let Some(speed) = solid
            .unmodelled
            .filter(|_| world.balls[0].is_stopped_by(solid))
        else {
            continue;
        };
        path.doubt_from(|tick, start, stride| {
            let reach = radius + stride + speed * world.step * tick as f32;
            solid.placed.overlaps(start, reach)
        });
    }
    path
}
