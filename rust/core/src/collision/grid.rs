//! The broad phase: a grid that wraps round, so that its memory never depends on the world's size.

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use glam::{UVec2, Vec2, Vec4};
use wide::{f32x4, u8x16};

use super::proxy::Proxy;
use super::screening::Screening;
use super::{BLOCK, CircleSweep, ColliderId, SKIN};
use crate::math::Aabb;
use crate::math::lanes::ones;
use crate::math::widest::widest;

/// Smaller cells than this, in pixels, cost more in cache than they save in tests.
const SMALLEST_CELL: f32 = 8.0;
/// Cell numbers stay exact in an `f32` up to here.
const MOST_CELLS_ACROSS: f32 = 1e6;
/// How many of the latest links are searched for one to share.
const SHARED_LINKS: usize = 4;
/// What a sweep may find in [`Grid::contents`].
const EMPTY: u8 = 0;
const OCCUPIED: u8 = 1;
const TOO_LONG: u8 = 2;

#[derive(Clone, Copy, Debug)]
pub(super) struct GridItem {
    pub collider: ColliderId,
    pub piece: u32,
    pub owner: u64,
    pub bounds: Aabb,
    pub proxy: Proxy,
}

impl GridItem {
    /// Makes every test pass it by.
    pub fn withdraw(&mut self) {
        self.bounds = Aabb::EMPTY;
        self.proxy.withdraw();
    }

    pub fn is_withdrawn(&self) -> bool {
        self.bounds == Aabb::EMPTY
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Link {
    item: u32,
    /// One more than the index of the cell's next link; 0 ends the list.
    next: u32,
}

/// The list of `item` and then `next`. Neighbouring cells mostly have equal lists, and sharing
/// those keeps the links in cache.
fn link(links: &mut Vec<Link>, item: u32, next: u32) -> u32 {
    let link = Link { item, next };
    let mut latest = links.iter().rev().take(SHARED_LINKS);
    let back = latest.position(|&earlier| earlier == link);
    if back.is_none() {
        links.push(link);
    }
    (links.len() - back.unwrap_or(0)) as u32
}

/// Each item is listed in every cell within `margin` of it. So a sweep that stays within
/// `margin` of its middle, as most do, needs to look in one cell.
#[derive(Debug, Default)]
pub(super) struct Grid {
    pub items: Vec<GridItem>,
    pub margin: f32,
    /// Round all items and their margin.
    bounds: Aabb,
    /// The corner of the first cell. No item is above it or to its left.
    origin: Vec2,
    cells_per_pixel: f32,
    /// Columns and rows, less one. Both counts are powers of two.
    wrap: UVec2,
    row_shift: u32,
    heads: Vec<u32>,
    /// What each cell has: a quarter of the size of `heads`, to stay in cache. Two more follow, for
    /// a sweep that is clear of the grid and for one that is too long for one cell.
    contents: Vec<u8>,
    links: Vec<Link>,
}

impl Grid {
    /// Indexes `items`, in cells as small as about `budget` links allow. `reaches` may leave out a
    /// cell of an item's box: it says whether the item comes within a distance of a point.
    pub fn build(
        &mut self,
        margin: f32,
        budget: usize,
        reaches: impl Fn(&GridItem, Vec2, f32) -> bool,
    ) {
        self.margin = margin;
        self.links.clear();
        let padding = margin + SKIN;
        let listed = || self.items.iter().filter(|item| !item.is_withdrawn());
        let boxes = || listed().map(|item| item.bounds.grown(padding));
        self.bounds = boxes().fold(Aabb::EMPTY, Aabb::union);
        if self.is_empty() {
            return;
        }
        self.origin = self.bounds.min;

        let budget = budget.max(6 * self.items.len());
        let extent = self.bounds.size();
        let smallest = margin.max(SMALLEST_CELL);
        let mut cell = smallest.max(extent.max_element() / MOST_CELLS_ACROSS);
        let (area, girth) = boxes().map(Aabb::size).fold((0.0, 0.0), |sum, size| {
            (sum.0 + size.x * size.y, sum.1 + size.x + size.y)
        });
        while (area / cell + girth) / cell > (budget - self.items.len()) as f32 {
            cell *= 1.25;
        }
        self.cells_per_pixel = 1.0 / cell;
        let mut size = (self.cell_of(self.bounds.max) + 1).map(u32::next_power_of_two);
        while u64::from(size.x) * u64::from(size.y) > 8 * budget as u64 {
            let longer = size.max_position();
            size[longer] /= 2;
        }
        self.wrap = size - 1;
        self.row_shift = size.x.trailing_zeros();
        self.heads.clear();
        self.heads.resize(size.element_product() as usize, 0);
        self.contents.clear();
        self.contents.resize(self.heads.len(), EMPTY);
        self.contents.extend([EMPTY, TOO_LONG]);

        for number in 0..self.items.len() {
            self.list(number, &reaches);
        }
    }

    /// Adds an item to a grid that has been built. Returns false if it must be built again.
    pub fn push(&mut self, item: GridItem) -> bool {
        self.items.push(item);
        if item.is_withdrawn() {
            return true;
        }
        if self.is_empty() {
            return false;
        }
        self.bounds = self.bounds.union(item.bounds.grown(self.margin + SKIN));
        // The cells repeat, so moving the origin by whole periods leaves each list where it is.
        let period = (self.wrap + 1).as_vec2() / self.cells_per_pixel;
        self.origin -= ((self.origin - self.bounds.min).max(Vec2::ZERO) / period).ceil() * period;
        let cells = (self.bounds.max - self.origin) * self.cells_per_pixel;
        let fits = cells.cmplt(4.0 * (self.wrap + 1).as_vec2()).all();
        if fits {
            self.list(self.items.len() - 1, &|_, _, _| true);
        }
        fits
    }

    /// Whether it lists nothing.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.bounds.min.x > self.bounds.max.x
    }

    fn list(&mut self, number: usize, reaches: &impl Fn(&GridItem, Vec2, f32) -> bool) {
        let item = &self.items[number];
        if item.is_withdrawn() {
            return;
        }
        let (padding, cell) = (self.margin + SKIN, 1.0 / self.cells_per_pixel);
        let cell_reach = padding + cell * std::f32::consts::FRAC_1_SQRT_2;
        let grown = item.bounds.grown(padding);
        let wraps = (self.cell_of(grown.max) - self.cell_of(grown.min)).cmpgt(self.wrap);
        let [columns, rows] = self.cells_under(grown);
        for row in rows {
            for column in columns.clone() {
                let at = UVec2::new(column, row);
                let centre = self.origin + (at.as_vec2() + 0.5) * cell;
                if wraps.any() || reaches(item, centre, cell_reach) {
                    let index = self.index(at);
                    self.heads[index] = link(&mut self.links, number as u32, self.heads[index]);
                    self.contents[index] = OCCUPIED;
                }
            }
        }
    }

    #[inline(always)]
    fn cell_of(&self, point: Vec2) -> UVec2 {
        // A saturating cast costs several times as much.
        let cell = (point - self.origin) * self.cells_per_pixel;
        let cell = f32x4::from_array([cell.x, cell.y, 0.0, 0.0]).fast_max(f32x4::ZERO);
        let [column, row, ..] = cell.fast_trunc_int().to_array();
        UVec2::new(column as u32, row as u32)
    }

    #[inline(always)]
    fn index(&self, cell: UVec2) -> usize {
        let cell = cell & self.wrap;
        (cell.y << self.row_shift | cell.x) as usize
    }

    /// Columns and rows, going round at most once.
    fn cells_under(&self, bounds: Aabb) -> [RangeInclusive<u32>; 2] {
        let first = self.cell_of(bounds.min);
        let last = self.cell_of(bounds.max.min(self.bounds.max));
        let last = last.min(first + self.wrap);
        [first.x..=last.x, first.y..=last.y]
    }

    /// The square of the longest sweep for which one cell is enough. Negative if there is none.
    #[inline(always)]
    fn short_sweep_squared(&self, radius: f32) -> f32 {
        let displacement = 2.0 * (self.margin - radius);
        displacement * displacement.abs()
    }

    /// Takes a quick look at a block of sweeps. `radii` are the least and the greatest of theirs.
    ///
    /// No branch here is hard to predict, so a sweep near an item costs a tenth of a real test.
    /// Without `use_proxies`, every sweep near an item is left to a real test.
    #[inline(never)]
    pub fn screen(
        &self,
        [starts, displacements]: [&[Vec2]; 2],
        radii: Vec2,
        use_proxies: bool,
        known: &mut Screening,
    ) {
        let mut cells = [self.heads.len() as u32; BLOCK];
        let short = self.short_sweep_squared(radii.y);
        locate(self, starts, displacements, short, &mut cells);
        let contents: [u8x16; BLOCK / 16] =
            bytemuck::cast(cells.map(|cell| self.contents[cell as usize]));
        let [near, long] = [OCCUPIED, TOO_LONG].map(|content| {
            let bits = contents.map(|some| some.simd_eq(u8x16::splat(content)).to_bitmask());
            (bits.iter().rev()).fold(0, |all, some| all << 16 | u64::from(*some))
        });
        known.unsure |= if use_proxies { long } else { long | near };

        // Each round takes the next item of every list that has one.
        let (mut lists, mut count) = ([(0, 0); BLOCK], 0);
        for index in ones(near & !known.unsure) {
            lists[count] = (index as u32, self.heads[cells[index] as usize]);
            count += 1;
        }
        while count > 0 {
            for place in 0..std::mem::take(&mut count) {
                let (index, next) = lists[place % BLOCK];
                let link = self.links[next as usize - 1];
                lists[count % BLOCK] = (index, link.next);
                count += usize::from(link.next != 0);

                let (item, index) = (&self.items[link.item as usize], index as usize % BLOCK);
                let ends = Vec4::from((starts[index], starts[index] + displacements[index]));
                known.note(index, item.proxy.classify(ends, radii), item.owner);
            }
        }
    }

    /// Calls `visit` with every item whose box the sweep's box overlaps, perhaps more than once.
    #[inline(always)]
    pub fn near(&self, sweep: &CircleSweep, mut visit: impl FnMut(&GridItem)) {
        let bounds = sweep.bounds();
        let middle = sweep.start + sweep.displacement * 0.5;
        let mut check = |item: &GridItem| {
            if item.bounds.overlaps(bounds) {
                visit(item);
            }
        };
        if sweep.displacement.length_squared() > self.short_sweep_squared(sweep.reach()) {
            self.near_box(bounds, &mut check);
        } else if self.bounds.contains(middle) {
            self.listed_in(self.cell_of(middle), check);
        }
    }

    #[inline(never)]
    fn near_box(&self, bounds: Aabb, visit: &mut dyn FnMut(&GridItem)) {
        if !bounds.overlaps(self.bounds) {
            return;
        }
        let [columns, rows] = self.cells_under(bounds);
        if columns.size_hint().0 * rows.size_hint().0 > self.items.len() {
            return self.items.iter().for_each(visit);
        }
        for row in rows {
            for column in columns.clone() {
                self.listed_in(UVec2::new(column, row), &mut *visit);
            }
        }
    }

    #[inline(always)]
    fn listed_in(&self, cell: UVec2, mut visit: impl FnMut(&GridItem)) {
        let mut next = self.heads[self.index(cell)];
        while next != 0 {
            let link = self.links[next as usize - 1];
            visit(&self.items[link.item as usize]);
            next = link.next;
        }
    }
}

widest! {
    /// Finds each sweep's place in [`Grid::contents`]. `short` is [`Grid::short_sweep_squared`].
    fn locate(
        grid: &Grid,
        starts: &[Vec2],
        displacements: &[Vec2],
        short: f32,
        cells: &mut [u32; BLOCK],
    ) {
        /// Adding this leaves the nearest whole number in the low bits. A cast would saturate, which
        /// is slow. A point on the line between two cells may get either, as both list its items.
        const ROUNDER: f32 = (3 << 22) as f32;
        let (Aabb { min, max }, outside) = (grid.bounds, grid.heads.len() as u32);
        let (origin, scale, wrap) = (grid.origin, grid.cells_per_pixel, grid.wrap);
        for ((cell, start), displacement) in cells.iter_mut().zip(starts).zip(displacements) {
            let middle = *start + *displacement * 0.5;
            let rounded = (middle - origin) * scale - 0.5 + ROUNDER;
            let (column, row) = (rounded.x.to_bits() & wrap.x, rounded.y.to_bits() & wrap.y);
            let is_inside =
                (middle.x >= min.x) & (middle.x <= max.x) & (middle.y >= min.y) & (middle.y <= max.y);
            let place = select_unpredictable(is_inside, row << grid.row_shift | column, outside);
            *cell = select_unpredictable(displacement.length_squared() > short, outside + 1, place);
        }
    }
}
