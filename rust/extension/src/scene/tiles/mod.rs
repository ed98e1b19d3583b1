//! The tile maps of one world.
//!
//! A `TileMapLayer` announces no edit and lists no body. So it is read in blocks of cells, by
//! physics queries, where someone is about to look. An edit replaces every body of a physics
//! quadrant, so one body of each is checked in every update. A body where there was none can only
//! be searched for, which is done whenever the engine has made any new RID.

mod area;
mod layer;
mod one_way;
mod overhang;
mod query;
mod search;

use std::collections::BTreeMap;

use arcade_motion_core::collision::CollisionWorld;
use arcade_motion_core::math::Aabb;
use glam::Vec2;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use layer::TileLayer;
use query::BodyQuery;
use search::BodySearch;

use super::key;

/// Pixels round a postponed area that are loaded with it, for what moves in the meantime.
const POSTPONED_MARGIN: f32 = 256.0;
/// So few points are cheap to load round one by one, and one box round them may hold a whole level.
const FEW_POINTS: usize = 64;
/// Loading round one point costs about as much as checking this many blocks.
const BLOCKS_A_POINT: usize = 3;

/// The world's bodies and areas, which a query for tiles has to get past.
pub(super) struct OtherColliders<'a> {
    pub shapes: &'a dyn Fn() -> usize,
    pub bodies: &'a dyn Fn() -> Vec<Rid>,
}

pub(super) struct TileMaps {
    space: Rid,
    /// By instance id.
    layers: BTreeMap<u64, TileLayer>,
    query: BodyQuery,
    /// [`OtherColliders::shapes`], once asked for in this update.
    object_shapes: Option<usize>,
    postponed: Vec<Aabb>,
}

impl TileMaps {
    pub fn new(space: Rid) -> Self {
        Self {
            space,
            layers: BTreeMap::new(),
            query: BodyQuery::new(space),
            object_shapes: None,
            postponed: Vec::new(),
        }
    }

    pub fn insert(&mut self, node: Gd<TileMapLayer>) {
        self.layers
            .entry(key(&node))
            .or_insert_with(|| TileLayer::new(node));
    }

    pub fn remove(&mut self, id: u64, world: &mut CollisionWorld) {
        if let Some(mut layer) = self.layers.remove(&id) {
            layer.unload(world);
        }
    }

    pub fn variant_of(&self, id: u64) -> Variant {
        self.layers
            .get(&id)
            .map(|layer| layer.variant.clone())
            .unwrap_or_default()
    }

    /// The physics layers that any tile can be on.
    pub fn layers(&self) -> u32 {
        self.layers
            .values()
            .fold(0, |all, layer| all | layer.physics_layers())
    }

    /// Whether the box round `points` may hold several blocks of tiles for each of them.
    pub fn are_sparse(&self, points: &[Vec2]) -> bool {
        let enough = BLOCKS_A_POINT * points.len();
        let mut large = self
            .layers
            .values()
            .filter(|layer| layer.block_count() >= enough);
        points.len() <= FEW_POINTS
            || large.any(|layer| {
                let under = layer.blocks_under(Aabb::around(points.iter().copied()));
                under.is_some_and(|under| under.count() >= enough as i64)
            })
    }

    /// Reads where each layer is and how it is set up.
    pub fn update(&mut self, world: &mut CollisionWorld) {
        if self.layers.is_empty() {
            return;
        }
        self.object_shapes = None;
        let may_have_new_bodies = self.query.begin_update();
        for layer in self.layers.values_mut() {
            if layer.update(self.space, world) {
                self.query.exclude(&[]);
            }
            if may_have_new_bodies {
                layer.searched.clear();
            }
        }
    }

    /// Brings the tiles in a box up to date. Unless it `can_query`, new ones wait for
    /// [`Self::take_postponed`].
    pub fn load(
        &mut self,
        bounds: Aabb,
        can_query: bool,
        objects: &OtherColliders,
        world: &mut CollisionWorld,
    ) {
        let mut unsearched = Vec::new();
        for (&id, layer) in &mut self.layers {
            if let Some(area) = layer.blocks_under(bounds) {
                layer.drop_replaced_bodies(area, world);
                if !layer.searched.covers(area) {
                    unsearched.push((id, area));
                }
            }
        }
        if unsearched.is_empty() {
            return;
        }
        if !can_query {
            return self.postponed.push(bounds.grown(POSTPONED_MARGIN));
        }
        let object_shapes = *self.object_shapes.get_or_insert_with(objects.shapes);
        for (id, area) in unsearched {
            let others = self
                .layers
                .iter()
                .filter(|(other, layer)| **other != id || !layer.is_upright());
            let densities = others.filter_map(|(_, layer)| layer.density()).collect();
            if let Some(layer) = self.layers.get_mut(&id) {
                let query = &mut self.query;
                BodySearch {
                    layer,
                    query,
                    world,
                    object_shapes,
                    densities,
                }
                .run(area);
            }
            let known = self
                .layers
                .values()
                .map(TileLayer::body_count)
                .sum::<usize>()
                + object_shapes;
            if self.query.is_worth_excluding(known) {
                let mut bodies = (objects.bodies)();
                bodies.extend(self.layers.values().flat_map(TileLayer::bodies));
                self.query.exclude(&bodies);
            }
        }
    }

    pub fn has_postponed(&self) -> bool {
        !self.postponed.is_empty()
    }

    pub fn take_postponed(&mut self) -> Vec<Aabb> {
        std::mem::take(&mut self.postponed)
    }
}
