//! One TileMapLayer that a watcher follows.
//!
//! A layer doesn't announce edits and doesn't list its bodies. So it is read in blocks of cells,
//! by physics queries, once members come near. An edit replaces every body of a physics quadrant,
//! which one of them is enough to show; those are checked whenever the engine has made anything
//! new. So are, a few in each tick, the blocks that had none. An edit that empties a quadrant makes
//! nothing, and is found when a member hits it or when its turn comes.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use arcade_motion_core::collision::{Bounds, Colliders, PartId, TaggedShape};
use glam::{Affine2, IVec2, Vec2};
use godot::classes::{
    PhysicsDirectSpaceState2D, PhysicsServer2D, PhysicsShapeQueryParameters2D, RectangleShape2D,
    TileMapLayer,
};
use godot::prelude::*;

use super::shapes::PhysicsObject;
use super::watcher::{Survey, key};
use crate::support::convert::ToGlam;
use crate::support::direct;

/// Cells along a block's side. A query gives at most 2,048 shapes.
const BLOCK: i32 = 16;
const MOST_RESULTS: i32 = 2048;
/// Past this many blocks, only those that have a cell are kept.
const MOST_BLOCKS: i64 = 1 << 14;
/// Queries and their results that a tick spends on looking for new tiles where there were none.
const SEARCH_BUDGET: usize = 32;
/// The engine applies an edit after the tick, so a change is looked into on the next one too.
const LOOKS: u8 = 2;

/// Each block in reach is checked once in this many ticks, even if nothing new has been made.
const TICKS_BETWEEN_CHECKS: u64 = 8;

type Coords = (i32, i32);

thread_local! {
    /// The last RID number that this module took, and how many others have been taken.
    static RIDS: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
}

/// How many RIDs the engine has made. While this stays the same, no tile has gained a body.
fn creations() -> u64 {
    let (last, others) = RIDS.get();
    let number = godot::global::rid_allocate_id() as u64;
    let others = others.wrapping_add(number.wrapping_sub(last + 1));
    RIDS.set((number, others));
    others
}

/// When any of this changes, so may any block.
#[derive(PartialEq)]
struct Setup {
    used: Rect2i,
    tile_set: u64,
    tile_size: Vector2i,
    quadrant_size: i32,
    mask: u32,
}

struct Block {
    /// In the layer's coordinates.
    bounds: Bounds,
    /// The first and last physics quadrant that it overlaps.
    quadrants: [IVec2; 2],
    /// A body from each of those that has any.
    witnesses: Vec<(Coords, Rid)>,
    looks_due: u8,
    /// What [`creations`] gave when its witnesses were last checked, and when it was last searched.
    checked_at: u64,
    searched_at: u64,
}

impl Block {
    fn has_gaps(&self) -> bool {
        let [first, last] = self.quadrants;
        self.witnesses.len() < (last - first + 1).element_product() as usize
    }
}

pub(super) struct TrackedTiles {
    layer: Gd<TileMapLayer>,
    pub part: PartId,
    transform: Transform2D,
    setup: Option<Setup>,
    blocks: Vec<Block>,
    next_to_search: usize,
    /// The bodies whose shapes are in the part, tagged with their RIDs, by quadrant.
    bodies: BTreeMap<Coords, Vec<Rid>>,
    query: Gd<PhysicsShapeQueryParameters2D>,
}

/// What one tick finds.
#[derive(Default)]
struct Changes {
    removed: BTreeSet<u64>,
    added: Vec<TaggedShape>,
}

impl TrackedTiles {
    pub fn new(layer: Gd<TileMapLayer>, colliders: &mut Colliders) -> Self {
        let transform = layer.get_global_transform();
        let mut unit_square = RectangleShape2D::new_gd();
        unit_square.set_size(Vector2::ONE);
        let mut query = PhysicsShapeQueryParameters2D::new_gd();
        query.set_shape(&unit_square);
        Self {
            part: colliders.insert(key(&layer), Vec::new(), transform.glam()),
            layer,
            transform,
            setup: None,
            blocks: Vec::new(),
            next_to_search: 0,
            bodies: BTreeMap::new(),
            query,
        }
    }

    /// Whether the body that a shape came from is still there.
    pub fn is_solid(&self, tag: u64) -> bool {
        direct::has_body_rid(&self.layer, Rid::new(tag)) == Some(true)
    }

    pub fn update(&mut self, survey: &Survey, reach: Bounds, colliders: &mut Colliders) {
        let mut changes = Changes::default();
        let setup = self.read_setup(survey);
        if setup != self.setup {
            self.adopt(setup, &mut changes);
        }
        let before = std::mem::replace(&mut self.transform, self.layer.get_global_transform());
        if self.transform != before {
            colliders.move_to(self.part, self.transform.glam(), survey.longest_sweep);
        }
        if !self.blocks.is_empty() && self.transform.determinant() != 0.0 {
            let (min, max) = (reach.min, reach.max);
            let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
            let local = [before, self.transform].into_iter().flat_map(|transform| {
                let inverse = transform.glam().inverse();
                corners.map(|corner| inverse.transform_point2(corner))
            });
            self.check_blocks(survey, Bounds::around(local), &mut changes);
        }
        if !(changes.removed.is_empty() && changes.added.is_empty()) {
            colliders.edit(
                self.part,
                |tag| changes.removed.contains(&tag),
                changes.added,
            );
        }
    }

    /// `None` if it has nothing to hit.
    fn read_setup(&self, survey: &Survey) -> Option<Setup> {
        let tile_set = self.layer.get_tile_set()?;
        let mut physics_layers = 0..tile_set.get_physics_layers_count();
        let counts = physics_layers.any(|index| {
            tile_set.get_physics_layer_collision_layer(index) & survey.filter.mask != 0
        }) && self.layer.is_enabled()
            && self.layer.is_collision_enabled()
            && self.layer.get_world_2d()?.get_space() == survey.filter.space;
        counts.then(|| Setup {
            used: self.layer.get_used_rect(),
            tile_set: key(&tile_set),
            tile_size: tile_set.get_tile_size(),
            quadrant_size: self.layer.get_physics_quadrant_size(),
            mask: survey.filter.mask,
        })
    }

    fn adopt(&mut self, setup: Option<Setup>, changes: &mut Changes) {
        let mask = setup.as_ref().map_or(0, |setup| setup.mask);
        self.query.set_collision_mask(mask);
        for bodies in self.bodies.values_mut() {
            let server = PhysicsServer2D::singleton();
            let gone = |body: &mut Rid| {
                !self.layer.has_body_rid(*body)
                    || server.body_get_collision_layer(*body) & mask == 0
            };
            changes
                .removed
                .extend(bodies.extract_if(.., gone).map(Rid::to_u64));
        }
        self.blocks = setup
            .iter()
            .flat_map(|setup| self.lay_out_blocks(setup))
            .collect();
        self.setup = setup;
    }

    fn lay_out_blocks(&self, setup: &Setup) -> Vec<Block> {
        let block_of = |cell: Vector2i| (cell.x.div_euclid(BLOCK), cell.y.div_euclid(BLOCK));
        let (first, last) = (
            block_of(setup.used.position),
            block_of(setup.used.end() - Vector2i::ONE),
        );
        let count = i64::from(last.0 - first.0 + 1) * i64::from(last.1 - first.1 + 1);
        let blocks: BTreeSet<Coords> = if count <= MOST_BLOCKS {
            (first.0..=last.0)
                .flat_map(|x| (first.1..=last.1).map(move |y| (x, y)))
                .collect()
        } else {
            self.layer
                .get_used_cells()
                .iter_shared()
                .map(block_of)
                .collect()
        };
        // Just short of the next block's tiles, which a query would otherwise list too.
        let half_tile = setup.tile_size.to_vector2().glam() * 0.495;
        let block = |(x, y): Coords| {
            let first = IVec2::new(x, y) * BLOCK;
            // Every other row or column of a hexagonal or staggered map sticks out.
            let edges = [0, 1, BLOCK - 2, BLOCK - 1];
            let cells = edges.map(|x| edges.map(|y| Vector2i::new(first.x + x, first.y + y)));
            let centres = cells
                .as_flattened()
                .iter()
                .map(|cell| self.layer.map_to_local(*cell));
            let Bounds { min, max } = Bounds::around(centres.map(ToGlam::glam));
            let quadrant_size = IVec2::splat(setup.quadrant_size);
            Block {
                bounds: Bounds::between(min - half_tile, max + half_tile),
                quadrants: [first, first + BLOCK - 1].map(|cell| cell.div_euclid(quadrant_size)),
                witnesses: Vec::new(),
                looks_due: LOOKS,
                checked_at: 0,
                searched_at: 0,
            }
        };
        blocks.into_iter().map(block).collect()
    }

    fn check_blocks(&mut self, survey: &Survey, reach: Bounds, changes: &mut Changes) {
        let mut blocks = std::mem::take(&mut self.blocks);
        let mut space = None;
        let mut spent = 0;
        let (count, first) = (blocks.len(), self.next_to_search);
        let creations = creations();
        for index in (first.min(count)..count).chain(0..first.min(count)) {
            let block = &mut blocks[index];
            if !block.bounds.overlaps(reach) {
                block.looks_due = block.looks_due.max((block.searched_at != creations).into());
                continue;
            }
            let has_turn = (survey.tick + index as u64).is_multiple_of(TICKS_BETWEEN_CHECKS);
            if std::mem::replace(&mut block.checked_at, creations) != creations || has_turn {
                self.drop_replaced_bodies(block, changes);
            }
            let due = block.looks_due > 0;
            block.looks_due = block.looks_due.saturating_sub(1);
            if block.has_gaps() && (due || block.searched_at != creations && spent < SEARCH_BUDGET)
            {
                let Some(space) = space.get_or_insert_with(|| self.open_space(survey.filter.space))
                else {
                    break;
                };
                block.searched_at = creations;
                let cost = self.search(block, space, changes);
                if !due {
                    spent += cost;
                    self.next_to_search = index + 1;
                }
            }
        }
        self.blocks = blocks;
    }

    fn drop_replaced_bodies(&mut self, block: &mut Block, changes: &mut Changes) {
        let is_gone = |body: &mut Rid| direct::has_body_rid(&self.layer, *body) != Some(true);
        for (quadrant, _) in block.witnesses.extract_if(.., |(_, body)| is_gone(body)) {
            block.looks_due = LOOKS;
            self.bodies.entry(quadrant).and_modify(|bodies| {
                let gone = bodies.extract_if(.., is_gone);
                changes.removed.extend(gone.map(Rid::to_u64));
            });
        }
    }

    fn open_space(&mut self, space: Rid) -> Option<Gd<PhysicsDirectSpaceState2D>> {
        self.layer.force_update_transform();
        // Queries miss new shapes until the next physics step, or until any body gets an impulse.
        let mut server = PhysicsServer2D::singleton();
        let body = server.body_create();
        server.body_apply_impulse(body, Vector2::ZERO);
        server.free_rid(body);
        RIDS.with(|rids| rids.update(|(last, others)| (last + 1, others)));
        server.space_get_direct_state(space)
    }

    /// Takes in the bodies that are new in a block, and says how much work that was.
    fn search(
        &mut self,
        block: &mut Block,
        space: &mut Gd<PhysicsDirectSpaceState2D>,
        changes: &mut Changes,
    ) -> usize {
        let (size, centre) = (
            block.bounds.max - block.bounds.min,
            block.bounds.min.midpoint(block.bounds.max),
        );
        let square = Transform2D::from_cols(
            Vector2::RIGHT * size.x,
            Vector2::DOWN * size.y,
            Vector2::new(centre.x, centre.y),
        );
        self.query.set_transform(self.transform * square);
        let results = space
            .intersect_shape_ex(&self.query)
            .max_results(MOST_RESULTS)
            .done();
        for result in results.iter_shared() {
            let body: Rid = result.at("rid").to();
            if !self.layer.has_body_rid(body) {
                continue;
            }
            let coords = self.layer.get_coords_for_body_rid(body);
            let (quadrant, at) = ((coords.x, coords.y), IVec2::new(coords.x, coords.y));
            if at.clamp(block.quadrants[0], block.quadrants[1]) != at {
                continue;
            }
            if block.witnesses.iter().all(|(seen, _)| *seen != quadrant) {
                block.witnesses.push((quadrant, body));
            }
            let known = self.bodies.entry(quadrant).or_default();
            if !known.contains(&body) {
                known.push(body);
                let origin: Vec2 = self.layer.map_to_local(coords).glam();
                let object = PhysicsObject::Body(body);
                let shapes = (0..object.shape_count()).filter_map(|index| object.shape(index));
                changes
                    .added
                    .extend(shapes.map(|(shape, local)| TaggedShape {
                        tag: body.to_u64(),
                        shape,
                        transform: Affine2::from_translation(origin) * local,
                    }));
            }
        }
        1 + results.len()
    }
}
