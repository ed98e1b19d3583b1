//! What lies round a character body, at places where it is not.

use glam::Vec2;

use super::{BodyRole, SimWorld2D};
use crate::geometry::ConvexShape;
use crate::math::Aabb;
use crate::predict::{AreaOverlap, Clearance, Coverage};

/// What is near is gathered for this many motions at a time.
const LOOKAHEAD: f32 = 24.0;

/// The box, fixture and index of a piece.
type NearPiece = (Aabb, usize, usize);

/// Answers for the world's first body.
pub(super) struct Clearance2D<'a> {
    world: &'a mut SimWorld2D,
    coverage: Coverage<'a, SimWorld2D>,
    /// The body's pieces, turned as the body is.
    pieces: Vec<ConvexShape>,
    reach: f32,
    margin: f32,
    range: Aabb,
    /// All that `range` touches and that could stop the body.
    solids: Vec<NearPiece>,
    /// The same of the areas that would notice it.
    areas: Vec<NearPiece>,
}

impl<'a> Clearance2D<'a> {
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
            solids: Vec::new(),
            areas: Vec::new(),
        }
    }

    /// The box of a motion, once all that it touches has been gathered.
    #[inline]
    fn cover(&mut self, from: Vec2, motion: Vec2) -> Aabb {
        let to = from + motion;
        let swept = Aabb::new(from.min(to) - self.reach, from.max(to) + self.reach);
        if !self.range.encloses(swept) {
            self.gather(swept.swept(motion * LOOKAHEAD).grown(self.reach));
        }
        swept
    }

    fn gather(&mut self, range: Aabb) {
        self.range = range;
        self.coverage.cover_box(self.world, range);
        self.solids.clear();
        self.areas.clear();
        let (bodies, fixtures) = (&self.world.bodies, self.world.fixtures.iter().enumerate());
        for (index, fixture) in
            fixtures.filter(|(_, fixture)| fixture.body != 0 && fixture.bounds.overlaps(range))
        {
            let (shot, other) = (&bodies[0], &bodies[fixture.body]);
            let (list, shared_layers) = match other.role {
                BodyRole::Area(_) => (&mut self.areas, other.mask & shot.layer),
                _ => (&mut self.solids, shot.mask & other.layer),
            };
            let pieces = fixture.pieces.iter().enumerate();
            let boxes = pieces.map(|(at, piece)| (piece.bounds(), index, at));
            list.extend(boxes.filter(|near| shared_layers != 0 && near.0.overlaps(range)));
        }
    }

    /// Whether the body stays more than `margin` from a piece as it moves from `from` by `motion`.
    #[inline]
    fn misses(
        &self,
        &(_, fixture, piece): &NearPiece,
        [from, motion]: [Vec2; 2],
        margin: f32,
    ) -> bool {
        self.pieces.iter().all(|mine| {
            let separation = mine
                .placed(Vec2::X, from)
                .separation(&self.world.fixtures[fixture].pieces[piece]);
            separation.distance - motion.dot(separation.axis).max(0.0) > margin
        })
    }
}

impl Clearance<Vec2> for Clearance2D<'_> {
    #[inline]
    fn is_clear(&mut self, from: Vec2, motion: Vec2) -> bool {
        let swept = self.cover(from, motion);
        // Far from the origin, the engine's own rounding is wider than any fixed allowance.
        let margin = self.margin + from.abs().max_element() * 4.0 * f32::EPSILON;
        let mut near = self.solids.iter().filter(|near| near.0.overlaps(swept));
        // A shape that is not modelled can only be swept by the engine.
        self.world.bodies[0].unmodelled.is_none()
            && near.all(|near| self.misses(near, [from, motion], margin))
    }

    #[inline]
    fn find_areas(&mut self, at: Vec2, found: &mut Vec<AreaOverlap<Vec2>>) {
        let bounds = self.cover(at, Vec2::ZERO);
        for near in self.areas.iter().filter(|near| near.0.overlaps(bounds)) {
            let area = &self.world.bodies[self.world.fixtures[near.1].body];
            if let BodyRole::Area(effect) = area.role
                && !self.misses(near, [at, Vec2::ZERO], 0.0)
            {
                found.push(AreaOverlap {
                    id: area.id,
                    layer: area.layer,
                    effect,
                });
            }
        }
    }
}
