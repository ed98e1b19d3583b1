//! All that can be hit, and how it moves in this tick.

use std::ops::Range;

use glam::{Affine2, Vec2};

use super::grid::{Grid, Item};
use super::part::{Part, Pose};
use super::piece::Piece;
use super::proxy::Proxy;
use super::screening::Screening;
use super::{BLOCK, Contact, SKIN, Sweep, TaggedShape, Touch};
use crate::lanes::{LANES, Vec2x4, low_bits, ones};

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
    /// Still parts. The items of those that have since moved or gone are withdrawn.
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
            let items = part.settled.take().unwrap_or_default();
            self.settled.items[items]
                .iter_mut()
                .for_each(Item::withdraw);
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
            .filter(|(_, piece)| piece.extent().is_none());
        self.half_planes
            .extend(unbounded.map(|(piece, _)| (id, piece)));
        if part.pieces.len() >= TERRAIN_PIECES {
            let mut grid = Grid::default();
            grid.items.extend(items(id, part, [Pose::IDENTITY; 2]));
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
            self.restless.items.clear();
            for (id, part) in small_parts(&mut self.parts) {
                if part.settled.is_none() {
                    self.restless.items.extend(world_items(id, part));
                }
            }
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
        let tick = self.tick;
        let is_still = |part: &Part| tick - part.changed_at >= SETTLE_TICKS / 2;
        let mut any_settled = false;
        self.unsettled_since_rebuild = false;
        for (_, part) in small_parts(&mut self.parts).filter(|(_, part)| part.settled.is_none()) {
            any_settled |= is_still(part);
            self.unsettled_since_rebuild |= !is_still(part);
        }
        if !(any_settled || resized) {
            return;
        }
        self.restless_stale = true;
        let items = &mut self.settled.items;
        items.clear();
        for (id, part) in small_parts(&mut self.parts).filter(|(_, part)| is_still(part)) {
            let first = items.len();
            items.extend(world_items(id, part));
            part.settled = Some(first..items.len());
        }
        let parts = &self.parts;
        self.settled
            .build(self.margin, FINE_BUDGET, |item, point, distance| {
                parts[item.part.index()].as_ref().is_some_and(|part| {
                    let point = part.window[1].to_local(point);
                    part.pieces[item.piece as usize].nearest(point).0 <= distance
                })
            });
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

    /// Sorts up to [`BLOCK`] sweeps quickly, and gives a bit for each that needs a real test.
    ///
    /// The others touch nothing, but for those that start inside one owner and enter nothing.
    /// `was_inside` gets the index of each of those, the owner, and whether it is still inside at
    /// the end; it may ask for a real test by saying no. `radii` are the least and the greatest
    /// radius among the sweeps.
    #[inline]
    pub fn screen(
        &self,
        starts: &[Vec2],
        travels: &[Vec2],
        radii: Vec2,
        mut was_inside: impl FnMut(usize, u64, bool) -> bool,
    ) -> u64 {
        let mut known = Screening::new();
        for grid in [&self.settled, &self.restless] {
            if !grid.items.is_empty() {
                grid.screen(starts, travels, radii, &mut known);
            }
        }
        if !(self.terrains.is_empty() && self.half_planes.is_empty()) {
            self.screen_in_own_frames(starts, travels, radii, &mut known);
        }
        let mut unsure = known.unsure;
        for index in ones(known.start_inside & !unsure) {
            if !was_inside(
                index,
                known.owners[index],
                known.end_inside >> index & 1 != 0,
            ) {
                unsure |= 1 << index;
            }
        }
        unsure
    }

    fn screen_in_own_frames(
        &self,
        starts: &[Vec2],
        travels: &[Vec2],
        radii: Vec2,
        known: &mut Screening,
    ) {
        let fours = (0..starts.len()).step_by(LANES);
        let ends_seen_from = |[before, after]: [Pose; 2], first| {
            let start = Vec2x4::load(starts, first);
            let end = start + Vec2x4::load(travels, first);
            [before.each_to_local(start), after.each_to_local(end)]
        };
        for Terrain { part, grid, .. } in &self.terrains {
            if grid.items.is_empty() {
                continue;
            }
            let (window, mut local) = (self.part(*part).window, [[Vec2::ZERO; BLOCK]; 2]);
            for first in fours.clone() {
                let [start, end] = ends_seen_from(window, first);
                start.store(&mut local[0], first);
                (end - start).store(&mut local[1], first);
            }
            let [starts, travels] = local.each_ref().map(|block| &block[..starts.len()]);
            grid.screen(starts, travels, radii, known);
        }
        for &(id, piece) in &self.half_planes {
            let part = self.part(id);
            if let Piece::HalfPlane { normal, distance } = part.pieces[piece as usize] {
                for first in fours.clone() {
                    let ends = ends_seen_from(part.window, first);
                    let [a, b] = ends.map(|end| end.dot(Vec2x4::splat(normal)));
                    let near = a.fast_min(b).simd_le(distance + radii.y + SKIN);
                    known.unsure |= u64::from(near.to_bitmask()) << first & low_bits(starts.len());
                }
            }
        }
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
        for grid in [&self.settled, &self.restless] {
            if !grid.items.is_empty() {
                grid.near(sweep, |item| {
                    let part = self.part(item.part);
                    test(sweep.seen_from(part), part, item.part, item.piece);
                });
            }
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

/// The parts that belong in the two shared grids.
fn small_parts(parts: &mut [Option<Part>]) -> impl Iterator<Item = (PartId, &mut Part)> {
    let parts = (0..).map(PartId).zip(parts);
    parts
        .filter_map(|(id, part)| Some((id, part.as_mut()?)))
        .filter(|(_, part)| part.pieces.len() < TERRAIN_PIECES)
}

/// With their boxes in the part's own frame, and their proxies in `window`.
fn items(id: PartId, part: &Part, window: [Pose; 2]) -> impl Iterator<Item = Item> {
    (0..).zip(&part.pieces).filter_map(move |(piece, shape)| {
        let (bounds, outline) = shape.extent()?;
        Some(Item {
            part: id,
            piece,
            owner: part.owner,
            bounds,
            proxy: Proxy::new(outline, window),
        })
    })
}

fn world_items(id: PartId, part: &Part) -> impl Iterator<Item = Item> {
    let swept = items(id, part, part.window).map(|item| Item {
        bounds: part.swept_bounds(item.bounds),
        ..item
    });
    // Past this a box's area would overflow, and no member can be there.
    swept.filter(|Item { bounds, .. }| {
        let furthest = bounds.min.abs().max(bounds.max.abs());
        furthest.cmplt(Vec2::splat(1e12)).all()
    })
}
