//! Finding the bodies that a layer has gained, with few queries where it has none.

use std::collections::BTreeSet;

use arcade_motion_core::collision::CollisionWorld;
use glam::IVec2;

use super::area::CellRect;
use super::layer::{BLOCK_CELLS, ShapeDensity, TileLayer, enclose};
use super::query::{BodyQuery, MOST_SHAPES};

/// With more shapes than this in it, by an estimate, one query is not trusted with an area.
const CROWD: usize = MOST_SHAPES * 3 / 4;
/// Results that tell whether an area has anything new. With as many, it may have.
const SAMPLE: usize = 64;
/// So few blocks are read one by one, once any of them has something new.
const FEW_BLOCKS: i64 = 16;
/// Where all must be read one by one, more blocks than this are first cut down to those in use.
const MANY_BLOCKS: i64 = 4096;

pub(super) struct BodySearch<'a> {
    pub layer: &'a mut TileLayer,
    pub query: &'a mut BodyQuery,
    pub world: &'a mut CollisionWorld,
    /// Of the world's bodies and areas, which may be anywhere.
    pub object_shapes: usize,
    /// Of the tile maps that a query has to get past.
    pub densities: Vec<ShapeDensity>,
}

impl BodySearch<'_> {
    /// `area` is in blocks.
    pub fn run(mut self, area: CellRect) {
        let Some(setup) = self.layer.setup() else {
            return;
        };
        self.layer.settle_bodies();
        let parts = if self.object_shapes > CROWD && area.count() > MANY_BLOCKS {
            self.parts_in_use(area, setup.block_cells)
        } else {
            vec![area]
        };
        for part in parts.into_iter().filter(|part| part.count() > 0) {
            let mut known = self.layer.known_blocks(part);
            self.search(part, &mut known, setup.block_cells);
        }
        self.layer.searched.insert(area);
    }

    /// The engine goes through every cell to answer this.
    fn parts_in_use(&self, area: CellRect, block_cells: i32) -> Vec<CellRect> {
        let used = self.layer.node.get_used_rect();
        let [first, end] = [used.position, used.end()].map(|cell| IVec2::from(cell.to_tuple()));
        let area = area.intersection(
            CellRect {
                first,
                last: end - 1,
            }
            .coarser(block_cells),
        );
        if area.count() <= 4 * MANY_BLOCKS {
            return vec![area];
        }
        let cells = self.layer.node.get_used_cells();
        let blocks = cells
            .iter_shared()
            .map(|cell| CellRect::at(cell.to_tuple().into()).coarser(block_cells));
        let blocks: BTreeSet<_> = blocks.map(|block| block.first.to_array()).collect();
        blocks
            .into_iter()
            .map(|block| CellRect::at(block.into()).intersection(area))
            .collect()
    }

    /// Halves an area until each part is one block, or has no known block and shows nothing new.
    fn search(&mut self, area: CellRect, known: &mut [(IVec2, bool)], block_cells: i32) {
        let is_full =
            known.len() as i64 == area.count() && known.iter().all(|(_, is_full)| *is_full);
        if is_full || self.layer.searched.is_in_large(area) {
            return;
        }
        if area.count() == 1 {
            return self.read_block(area.first, block_cells);
        }
        if known.is_empty() && !self.is_crowded(area.finer(block_cells)) {
            if !self.may_have_new(area, block_cells) {
                return;
            }
            if area.count() <= FEW_BLOCKS {
                return area
                    .places()
                    .for_each(|place| self.read_block(place, block_cells));
            }
        }
        let [near, far] = area.halves();
        let mut in_near = 0;
        for index in 0..known.len() {
            if near.contains(CellRect::at(known[index].0)) {
                known.swap(in_near, index);
                in_near += 1;
            }
        }
        let (known_near, known_far) = known.split_at_mut(in_near);
        self.search(near, known_near, block_cells);
        self.search(far, known_far, block_cells);
    }

    fn is_crowded(&self, cells: CellRect) -> bool {
        let bounds = enclose(self.layer.square_over(cells));
        let tiles = self
            .densities
            .iter()
            .map(|density| density.shapes_in(bounds));
        self.object_shapes + tiles.sum::<usize>() > CROWD
    }

    fn may_have_new(&mut self, area: CellRect, block_cells: i32) -> bool {
        let bodies = self
            .query
            .bodies_in(self.layer.square_over(area.finer(block_cells)), SAMPLE);
        let is_new = |body: &_| {
            self.layer
                .place_of_new(*body)
                .is_some_and(|[place, _]| area.contains(CellRect::at(place)))
        };
        let has_new = bodies.iter().any(is_new);
        self.query.wasted += if has_new { 0 } else { bodies.len() };
        has_new || bodies.len() == SAMPLE
    }

    fn read_block(&mut self, place: IVec2, block_cells: i32) {
        let cells = CellRect::at(place).finer(block_cells);
        if block_cells < 2 * BLOCK_CELLS {
            return self.read_cells(cells, place);
        }
        // One large quadrant may have more shapes than a query can give.
        if self.is_crowded(cells) || self.may_have_new(CellRect::at(place), block_cells) {
            for part in cells.coarser(BLOCK_CELLS).places() {
                self.read_cells(
                    CellRect::at(part).finer(BLOCK_CELLS).intersection(cells),
                    place,
                );
            }
        }
    }

    fn read_cells(&mut self, cells: CellRect, block: IVec2) {
        // The engine fills room for as many results as are allowed, which takes longer than a query.
        let square = self.layer.square_over(cells);
        let mut bodies = self.query.bodies_in(square, SAMPLE);
        if bodies.len() == SAMPLE {
            bodies = self.query.bodies_in(square, MOST_SHAPES);
        }
        bodies.sort_unstable();
        for shapes in bodies.chunk_by(|a, b| a == b) {
            match self
                .layer
                .place_of_new(shapes[0])
                .filter(|[place, _]| *place == block)
            {
                Some(place) => self.layer.add_body(shapes[0], place, self.world),
                None => self.query.wasted += shapes.len(),
            }
        }
    }
}
