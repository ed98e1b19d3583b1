//! All that can be hit, and how it moves in this tick.

use std::ops::Range;

use glam::{Affine2, Vec2};

use super::grid::{Grid, Item};
use super::part::Part;
use super::piece::Piece;
use super::{Contact, SKIN, Sweep, TaggedShape, Touch};
use crate::lanes::{LANES, Vec2x4, ones};

/// A part with this many pieces, such as a tile map, gets a grid that moves along with it.
const TERRAIN_PIECES: usize = 256;
/// How often, in ticks, parts that have stopped join the grid that is seldom rebuilt.
const SETTLE_TICKS: u64 = 16;
/// Links that a seldom rebuilt grid may have, however few its items.
const FINE_BUDGET: usize = 1 << 15;

/// Names a part until it is removed. After that it may name another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartId(u32);

impl PartId {
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the coming sweeps are like. It affects speed only, never a result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    /// Radius plus half the travel, in pixels, that most sweeps stay within.
    pub margin: f32,
    /// About how many there will be.
    pub sweeps: usize,
}

#[derive(Debug)]
struct Terrain {
    part: PartId,
    grid: Grid,
    stale: bool,
}

/// A set of parts, each made of shapes that move as one.
///
/// In each tick: insert, move and remove parts; [`prepare`](Self::prepare); test sweeps; then
/// [`end_tick`](Self::end_tick).
#[derive(Debug, Default)]
pub struct Colliders {
    parts: Vec<Option<Part>>,
    vacant: Vec<PartId>,
    moved: Vec<PartId>,
    /// Still parts. It may list some that have since moved or gone, which tests skip.
    settled: Grid,
    /// The rest, rebuilt whenever one of them changes.
    restless: Grid,
    restless_stale: bool,
    unsettled_since_rebuild: bool,
    terrains: Vec<Terrain>,
    half_planes: Vec<(PartId, u32)>,
    margin: f32,
    tick: u64,
}

impl Colliders {
    /// Adds a part. Tests give `owner` back.
    pub fn insert(&mut self, owner: u64, shapes: Vec<TaggedShape>, at: Affine2) -> PartId {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.parts.push(None);
            PartId(self.parts.len() as u32 - 1)
        });
        self.parts[id.index()] = Some(Part::new(owner, shapes, at));
        self.list_pieces(id);
        self.unsettle(id);
        id
    }

    /// Takes a part out.
    pub fn remove(&mut self, id: PartId) {
        self.unsettle(id);
        if self.parts[id.index()].take().is_some() {
            self.vacant.push(id);
            self.list_pieces(id);
        }
    }

    /// Takes some shapes out of a part, by their tags, and adds others.
    pub fn edit(&mut self, id: PartId, is_removed: impl Fn(u64) -> bool, added: Vec<TaggedShape>) {
        if let Some(part) = &mut self.parts[id.index()] {
            part.edit(is_removed, added);
            self.list_pieces(id);
            self.unsettle(id);
        }
    }

    /// Says where a part is at the end of this tick. If that is further than `longest_sweep` from
    /// where it was, it has jumped there and touches nothing on the way.
    pub fn move_to(&mut self, id: PartId, transform: Affine2, longest_sweep: f32) {
        let Some(part) = &mut self.parts[id.index()] else {
            return;
        };
        if transform.is_finite() {
            if part.move_to(transform, longest_sweep) {
                self.list_pieces(id);
            }
            self.moved.push(id);
            self.unsettle(id);
        }
    }

    /// Whether there is nothing to hit.
    pub fn is_empty(&self) -> bool {
        self.parts.len() == self.vacant.len()
    }

    fn unsettle(&mut self, id: PartId) {
        if let Some(part) = &mut self.parts[id.index()] {
            part.settled = false;
            part.changed_at = self.tick;
            self.unsettled_since_rebuild |= part.pieces.len() < TERRAIN_PIECES;
            self.restless_stale = true;
        }
    }

    /// Notes the pieces that the two shared grids don't hold.
    fn list_pieces(&mut self, id: PartId) {
        self.half_planes.retain(|&(part, _)| part != id);
        self.terrains.retain(|terrain| terrain.part != id);
        let Some(part) = &self.parts[id.index()] else {
            return;
        };
        let unbounded = (0..)
            .zip(&part.pieces)
            .filter(|(_, piece)| piece.bounds().is_none());
        self.half_planes
            .extend(unbounded.map(|(piece, _)| (id, piece)));
        if part.pieces.len() >= TERRAIN_PIECES {
            let mut grid = Grid::default();
            grid.items.extend(local_items(id, part));
            self.terrains.push(Terrain {
                part: id,
                grid,
                stale: true,
            });
        }
    }

    /// Readies tests for a stretch of this tick: `0.0..1.0` is all of it.
    pub fn prepare(&mut self, window: Range<f32>, reach: Reach) {
        for id in &self.moved {
            if let Some(part) = &mut self.parts[id.index()] {
                part.set_window(&window);
                self.restless_stale = true;
            }
        }
        let resized = reach.margin != self.margin;
        self.margin = reach.margin;
        if resized || self.unsettled_since_rebuild && self.tick % SETTLE_TICKS == SETTLE_TICKS - 1 {
            self.settle(resized);
        }
        if resized || self.restless_stale {
            self.restless_stale = false;
            list_world_items(&self.parts, false, &mut self.restless);
            self.restless
                .build(self.margin, reach.sweeps / 4, |_, _, _| true);
        }
        for terrain in &mut self.terrains {
            // These are dear to build, so one that is a little too roomy is kept.
            let fits = (self.margin..=2.0 * self.margin).contains(&terrain.grid.margin);
            if std::mem::take(&mut terrain.stale) || !fits {
                let budget = (16 * terrain.grid.items.len()).max(FINE_BUDGET);
                terrain.grid.build(self.margin, budget, |_, _, _| true);
            }
        }
    }

    fn settle(&mut self, resized: bool) {
        let mut any_settled = false;
        self.unsettled_since_rebuild = false;
        for part in self.parts.iter_mut().flatten() {
            if !part.settled && part.pieces.len() < TERRAIN_PIECES {
                part.settled = self.tick - part.changed_at >= SETTLE_TICKS / 2;
                any_settled |= part.settled;
                self.unsettled_since_rebuild |= !part.settled;
            }
        }
        if any_settled || resized {
            self.restless_stale = true;
            list_world_items(&self.parts, true, &mut self.settled);
            let parts = &self.parts;
            self.settled
                .build(self.margin, FINE_BUDGET, |item, point, distance| {
                    parts[item.part.index()].as_ref().is_some_and(|part| {
                        let point = part.window[1].to_local(point);
                        part.pieces[item.piece as usize].nearest(point).0 <= distance
                    })
                });
        }
    }

    /// Makes where each part ended this tick the start of the next.
    pub fn end_tick(&mut self) {
        self.tick += 1;
        for id in self.moved.drain(..) {
            if let Some(part) = &mut self.parts[id.index()] {
                part.rest();
                self.restless_stale = true;
            }
        }
    }

    /// Sorts up to 64 sweeps quickly, and gives a bit for each that needs a real test.
    ///
    /// The others touch nothing, but for those that overlap one piece from start to end and nothing
    /// else. `stays_inside` gets the index of each of those and the owner, and may ask for a real
    /// test by saying no. `radii` are the least and the greatest radius among the sweeps.
    #[inline]
    pub fn screen(
        &self,
        starts: &[Vec2],
        travels: &[Vec2],
        radii: [f32; 2],
        mut stays_inside: impl FnMut(usize, u64) -> bool,
    ) -> u64 {
        let all = 1_u64.unbounded_shl(starts.len() as u32).wrapping_sub(1);
        let mut unsure = self.screen_apart_from_grids(starts, travels, radii[1]) & all;
        let mut items = [0; u64::BITS as usize];
        let grids = [(&self.settled, true), (&self.restless, false)];
        let mut inside = [0; 2];
        for ((grid, _), inside) in grids.iter().zip(&mut inside) {
            if grid.items.is_empty() {
                continue;
            }
            let near = each_four(starts, travels, |start, travel| {
                grid.screen(start, travel, radii[1])
            });
            for index in ones(near & all) {
                let glance = grid.glance(starts[index], travels[index], radii);
                *inside |= u64::from(glance.inside) << index;
                unsure |= u64::from(!(glance.inside | glance.clear)) << index;
                items[index] =
                    std::hint::select_unpredictable(glance.inside, glance.item, items[index]);
            }
        }
        unsure |= inside[0] & inside[1];
        for ((grid, settled), inside) in grids.into_iter().zip(inside) {
            for index in ones(inside & !unsure) {
                let part = self.parts[grid.items[items[index] as usize].part.index()].as_ref();
                if !part
                    .is_some_and(|part| part.settled == settled && stays_inside(index, part.owner))
                {
                    unsure |= 1 << index;
                }
            }
        }
        unsure
    }

    fn screen_apart_from_grids(&self, starts: &[Vec2], travels: &[Vec2], radius: f32) -> u64 {
        let mut near = 0;
        for Terrain { part, grid, .. } in &self.terrains {
            if !grid.items.is_empty() {
                let [before, after] = self.part(*part).window;
                near |= each_four(starts, travels, |start, travel| {
                    let local = before.each_to_local(start);
                    grid.screen(local, after.each_to_local(start + travel) - local, radius)
                });
            }
        }
        for &(id, piece) in &self.half_planes {
            let part = self.part(id);
            if let Piece::HalfPlane { normal, distance } = part.pieces[piece as usize] {
                let [before, after] = part.window;
                near |= each_four(starts, travels, |start, travel| {
                    let ends = [
                        before.each_to_local(start),
                        after.each_to_local(start + travel),
                    ];
                    let [a, b] = ends.map(|end| end.dot(Vec2x4::splat(normal)));
                    a.fast_min(b).simd_le(distance + radius + SKIN).to_bitmask()
                });
            }
        }
        near
    }

    /// Replaces `touches` with every piece that `sweep` overlaps, ordered by owner, then by entry.
    #[inline]
    pub fn touches(&self, sweep: &Sweep, touches: &mut Vec<Touch>) {
        touches.clear();
        self.each_touch(sweep, |touch| touches.push(touch));
        if touches.len() > 1 {
            let key = |touch: &Touch| (touch.owner, touch.enter.to_bits(), touch.part, touch.piece);
            touches.sort_unstable_by_key(key);
            touches.dedup();
        }
    }

    /// In no order, and perhaps more than once.
    #[inline(always)]
    pub(crate) fn each_touch(&self, sweep: &Sweep, mut found: impl FnMut(Touch)) {
        let mut test = |local: Sweep, part: &Part, id: PartId, piece: u32| {
            if let Some(touch) = local.touch(part, id, piece) {
                found(touch);
            }
        };
        for (grid, settled) in [(&self.settled, true), (&self.restless, false)] {
            if grid.items.is_empty() {
                continue;
            }
            grid.near(sweep, |item| match &self.parts[item.part.index()] {
                Some(part) if part.settled == settled => {
                    test(sweep.seen_from(part), part, item.part, item.piece);
                }
                _ => {}
            });
        }
        for terrain in &self.terrains {
            let part = self.part(terrain.part);
            let local = sweep.seen_from(part);
            terrain
                .grid
                .near(&local, |item| test(local, part, item.part, item.piece));
        }
        for &(id, piece) in &self.half_planes {
            let part = self.part(id);
            test(sweep.seen_from(part), part, id, piece);
        }
    }

    /// Where a touch that `sweep` found begins.
    pub fn contact(&self, sweep: &Sweep, touch: &Touch) -> Contact {
        sweep.contact(self.part(touch.part), touch)
    }

    fn part(&self, id: PartId) -> &Part {
        self.parts[id.index()]
            .as_ref()
            .expect("a listed part exists")
    }
}

fn local_items(id: PartId, part: &Part) -> impl Iterator<Item = Item> {
    (0..).zip(&part.pieces).filter_map(move |(piece, shape)| {
        let bounds = shape.bounds()?;
        Some(Item {
            part: id,
            piece,
            bounds,
            radii: shape.radii(),
        })
    })
}

fn list_world_items(parts: &[Option<Part>], settled: bool, grid: &mut Grid) {
    grid.items.clear();
    for (id, part) in (0..).map(PartId).zip(parts) {
        let listed = |part: &&Part| part.settled == settled && part.pieces.len() < TERRAIN_PIECES;
        if let Some(part) = part.as_ref().filter(listed) {
            let items = local_items(id, part).map(|item| {
                let (bounds, drift) = part.swept_bounds(item.bounds);
                let radii = [item.radii[0] - drift, item.radii[1] + drift];
                Item {
                    bounds,
                    radii,
                    ..item
                }
            });
            // Past this a box's area would overflow, and no member can be there.
            let near = |item: &Item| {
                item.bounds
                    .min
                    .abs()
                    .max(item.bounds.max.abs())
                    .cmplt(Vec2::splat(1e12))
                    .all()
            };
            grid.items.extend(items.filter(near));
        }
    }
}

#[inline(always)]
fn each_four(starts: &[Vec2], travels: &[Vec2], test: impl Fn(Vec2x4, Vec2x4) -> u32) -> u64 {
    let mut bits = 0;
    for first in (0..starts.len()).step_by(LANES) {
        let four = test(Vec2x4::load(starts, first), Vec2x4::load(travels, first));
        bits |= u64::from(four) << first;
    }
    bits
}
