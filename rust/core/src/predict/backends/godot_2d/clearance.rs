//! Whether a character body's motion is sure to touch nothing.

use glam::Vec2;

use super::{BodyRole, SimWorld2D};
use crate::geometry::ConvexShape;
use crate::math::Aabb;
use crate::predict::Coverage;

/// What is near is gathered for this many motions at a time.
const LOOKAHEAD: f32 = 24.0;

/// Answers whether motions of the world's first body are sure to touch nothing.
pub(super) struct Clearance<'a> {
    world: &'a mut SimWorld2D,
    coverage: Coverage<'a, SimWorld2D>,
    /// The body's pieces, turned as the body is.
    pieces: Vec<ConvexShape>,
    reach: f32,
    margin: f32,
    range: Aabb,
    /// The box, fixture and piece of all that `range` touches.
    near: Vec<(Aabb, usize, usize)>,
}

impl<'a> Clearance<'a> {
    /// Anything within `margin` pixels counts as touched.
    pub fn new(world: &'a mut SimWorld2D, coverage: Coverage<'a, SimWorld2D>, margin: f32) -> Self {
        let facing = Vec2::from_angle(world.bodies[0].angle);
        let pieces = world.fixtures_of(0).flat_map(|fixture| &fixture.pieces);
        Self {
            pieces: pieces
                .map(|piece| piece.placed(facing, Vec2::ZERO))
                .collect(),
            reach: world.reach(0) + margin,
            world,
            coverage,
            margin,
            range: Aabb::EMPTY,
            near: Vec::new(),
        }
    }

    /// Whether the body is sure to touch nothing as it moves from `from` by `motion`.
    #[inline]
    pub fn is_clear(&mut self, from: Vec2, motion: Vec2) -> bool {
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
            .all(|&(_, fixture, piece)| {
                self.pieces.iter().all(|mine| {
                    let separation = mine
                        .placed(Vec2::X, from)
                        .separation(&self.world.fixtures[fixture].pieces[piece]);
                    separation.distance - motion.dot(separation.axis).max(0.0) > margin
                })
            })
    }

    fn gather(&mut self, range: Aabb) {
        self.range = range;
        self.coverage.cover_box(self.world, range);
        self.near.clear();
        let fixtures = self.world.fixtures.iter().enumerate();
        let bodies = &self.world.bodies;
        for (index, fixture) in fixtures.filter(|(_, fixture)| {
            fixture.body != 0
                && fixture.bounds.overlaps(range)
                && bodies[0].mask & bodies[fixture.body].layer != 0
                && !matches!(bodies[fixture.body].role, BodyRole::Area(_))
        }) {
            let boxes = fixture
                .pieces
                .iter()
                .enumerate()
                .map(|(at, piece)| (piece.bounds(), index, at));
            self.near
                .extend(boxes.filter(|near| near.0.overlaps(range)));
        }
    }
}
