//! Predicts a character body, asking the engine only where something is near.

use glam::Vec2;

use super::{Role, Scenery, World};
use crate::geometry::ConvexShape;
use crate::math::Aabb;
use crate::predict::{Character, CharacterRules, Path, Sweep};

/// What is near is gathered for this many motions at a time.
const LOOKAHEAD: f32 = 24.0;

/// The path of the world's first body, flown as a character. `sweep(from, motion)` is the engine's
/// test; it is left out where nothing is within `margin` pixels.
pub fn predict_character(
    (world, scenery): (&mut World, &mut dyn Scenery),
    (rules, margin): (&CharacterRules<Vec2>, f32),
    velocity: Vec2,
    ticks: usize,
    mut sweep: impl FnMut(Vec2, Vec2) -> Sweep<Vec2>,
) -> Path<Vec2> {
    let character = Character::new(world.bodies[0].position, velocity);
    // A shape that is not modelled can only be swept by the engine.
    let is_known = !world.bodies[0].erratic;
    let mut clearance = Clearance::new(world, scenery, margin);
    let reach = clearance.reach;
    let mut path = character.predict(rules, ticks, |from, motion| {
        if is_known && clearance.is_clear(from, motion) {
            return Sweep {
                displacement: motion,
                hit: None,
            };
        }
        sweep(from, motion)
    });
    for part in world.parts.iter().filter(|part| part.body != 0) {
        let body = &world.bodies[part.body];
        if body.erratic && world.bodies[0].is_stopped_by(body) {
            let speed = body.speed_within(part.bounds);
            let may_fall = body.role == Role::Ball && speed > world.sleep.linear;
            let gravity = f32::from(may_fall) * rules.flight.acceleration.length();
            path.doubt_from(|tick, start, stride| {
                let time = tick as f32 * world.step;
                let spread = reach + stride + (speed + 0.5 * gravity * time) * time;
                part.bounds.grown(spread).contains(start)
            });
        }
    }
    path
}

/// Answers whether motions of the world's first body are sure to touch nothing.
struct Clearance<'a> {
    world: &'a mut World,
    scenery: &'a mut dyn Scenery,
    /// The body's forms, turned as the body is.
    pieces: Vec<ConvexShape>,
    reach: f32,
    margin: f32,
    range: Aabb,
    /// The box, part and form of all that `range` touches.
    near: Vec<(Aabb, usize, usize)>,
}

impl<'a> Clearance<'a> {
    /// Anything within `margin` pixels counts as touched.
    fn new(world: &'a mut World, scenery: &'a mut dyn Scenery, margin: f32) -> Self {
        let facing = Vec2::from_angle(world.bodies[0].angle);
        let pieces = world.parts_of(0).flat_map(|part| &part.pieces);
        Self {
            pieces: pieces
                .map(|piece| piece.placed(facing, Vec2::ZERO))
                .collect(),
            reach: world.reach(0) + margin,
            world,
            scenery,
            margin,
            range: Aabb::EMPTY,
            near: Vec::new(),
        }
    }

    /// Whether the body is sure to touch nothing as it moves from `from` by `motion`.
    #[inline]
    fn is_clear(&mut self, from: Vec2, motion: Vec2) -> bool {
        let to = from + motion;
        let swept = Aabb::new(from.min(to) - self.reach, from.max(to) + self.reach);
        if !self.range.encloses(swept) {
            self.gather(swept.swept(motion * LOOKAHEAD).grown(self.reach));
        }
        // Far from the origin, the engine's own rounding is wider than any fixed allowance.
        let margin = self.margin + from.abs().max_element() * 4.0 * f32::EPSILON;
        self.near
            .iter()
            .filter(|near| near.0.overlaps(swept))
            .all(|&(_, part, piece)| {
                self.pieces.iter().all(|mine| {
                    let gap = mine
                        .placed(Vec2::X, from)
                        .separation(&self.world.parts[part].pieces[piece]);
                    gap.distance - motion.dot(gap.axis).max(0.0) > margin
                })
            })
    }

    fn gather(&mut self, range: Aabb) {
        self.range = range;
        self.scenery.survey(range, self.world);
        self.near.clear();
        let parts = self.world.parts.iter().enumerate();
        for (index, part) in parts.filter(|(_, part)| part.body != 0 && part.bounds.overlaps(range))
        {
            let boxes = part
                .pieces
                .iter()
                .enumerate()
                .map(|(at, piece)| (piece.bounds(), index, at));
            self.near
                .extend(boxes.filter(|near| near.0.overlaps(range)));
        }
    }
}
