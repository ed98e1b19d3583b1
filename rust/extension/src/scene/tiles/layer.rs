//! One `TileMapLayer`, and those of its bodies that have been found.

use std::collections::BTreeMap;

use arcade_motion_core::collision::{ColliderId, ColliderShape, CollisionWorld};
use arcade_motion_core::geometry::Shape;
use arcade_motion_core::math::Aabb;
use glam::{Affine2, IVec2, Vec2};
use godot::classes::tile_set::TileShape;
use godot::classes::{PhysicsServer2D, TileMapLayer};
use godot::prelude::*;

use super::area::{CellRect, SearchedRects};
use super::one_way::is_one_way;
use super::overhang::Overhang;
use crate::runtime::convert::ToGlam;
use crate::runtime::direct;
use crate::scene::key;
use crate::scene::shapes::PhysicsObject;

/// Cells along the side of a block, before that is rounded up to whole physics quadrants.
pub(super) const BLOCK_CELLS: i32 = 16;
/// No cell further out than this is looked for.
const FURTHEST_CELL: f32 = 1e6;
/// A layer's way is swept for as many updates as there can be in one tick of a swarm.
const UPDATES_IN_MOTION: u32 = 16;
/// Cells. A layer that has moved further has jumped.
const LONGEST_MOVE: f32 = 64.0;

/// When any of this changes, so does every body.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct LayerSetup {
    tile_set: u64,
    physics_layers: u32,
    /// From cells to the layer's coordinates. Staggered rows or columns are half a cell from it.
    grid: Affine2,
    is_square: bool,
    /// Cells that a polygon may stick out of its own.
    overhang: i32,
    quadrant_cells: i32,
    pub block_cells: i32,
}

#[derive(Default)]
struct TileBlock {
    /// The bodies of each quadrant that has any. The first stands for the rest.
    quadrants: Vec<(IVec2, Vec<(Rid, usize)>)>,
    checked_at: u32,
}

/// An upper bound on how many shapes a layer has in a box of the world.
pub(super) struct ShapeDensity {
    bounds: Aabb,
    /// The size of a block.
    block: Vec2,
    densest_block: usize,
    total: usize,
}

impl ShapeDensity {
    pub fn shapes_in(&self, area: Aabb) -> usize {
        if !area.overlaps(self.bounds) {
            return 0;
        }
        let overlap = area.max.min(self.bounds.max) - area.min.max(self.bounds.min);
        let blocks = (overlap / self.block + 1.0).element_product();
        self.total
            .min((blocks * self.densest_block as f32) as usize)
    }
}

pub(super) struct TileLayer {
    pub node: Gd<TileMapLayer>,
    /// `node`, ready for signals.
    pub variant: Variant,
    /// While it has anything to hit.
    setup: Option<(LayerSetup, ColliderId)>,
    overhang: Overhang,
    transform: Affine2,
    /// Where it was before its last move, and how many updates ago that was.
    earlier: (Affine2, u32),
    /// Those that have any body.
    blocks: BTreeMap<[i32; 2], TileBlock>,
    pub searched: SearchedRects,
    updates: u32,
    extent: Option<CellRect>,
    densest_block: usize,
    shape_count: usize,
    body_count: usize,
}

impl TileLayer {
    pub fn new(node: Gd<TileMapLayer>) -> Self {
        Self {
            variant: node.to_variant(),
            node,
            setup: None,
            overhang: Overhang::default(),
            transform: Affine2::IDENTITY,
            earlier: (Affine2::IDENTITY, u32::MAX),
            blocks: BTreeMap::new(),
            searched: SearchedRects::default(),
            updates: 0,
            extent: None,
            densest_block: 0,
            shape_count: 0,
            body_count: 0,
        }
    }

    pub fn setup(&self) -> Option<LayerSetup> {
        self.setup.map(|(setup, _)| setup)
    }

    pub fn physics_layers(&self) -> u32 {
        self.setup().map_or(0, |setup| setup.physics_layers)
    }

    /// Of those that are known to have a body.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn body_count(&self) -> usize {
        self.body_count
    }

    pub fn bodies(&self) -> impl Iterator<Item = Rid> {
        let quadrants = self.blocks.values().flat_map(|block| &block.quadrants);
        quadrants
            .flat_map(|(_, bodies)| bodies)
            .map(|(body, _)| *body)
    }

    /// Whether a query for some of its cells has a box that holds no others.
    pub fn is_upright(&self) -> bool {
        let axes = self.transform.matrix2;
        self.setup()
            .is_some_and(|setup| setup.is_square && setup.overhang == 0)
            && axes.x_axis.y == 0.0
            && axes.y_axis.x == 0.0
    }

    pub fn density(&self) -> Option<ShapeDensity> {
        let (setup, extent) = (self.setup()?, self.extent?);
        let block = (self.transform * setup.grid).matrix2 * setup.block_cells as f32;
        Some(ShapeDensity {
            bounds: enclose(self.square_over(extent.finer(setup.block_cells))),
            block: Vec2::splat(block.determinant().abs().sqrt()),
            densest_block: self.densest_block,
            total: self.shape_count,
        })
    }

    pub fn unload(&mut self, world: &mut CollisionWorld) {
        if let Some((_, collider)) = self.setup {
            world.remove(collider);
        }
        (self.setup, self.extent) = (None, None);
        self.blocks.clear();
        self.searched.clear();
        (self.densest_block, self.shape_count, self.body_count) = (0, 0, 0);
    }

    /// Returns whether it forgot its bodies.
    pub fn update(&mut self, space: Rid, world: &mut CollisionWorld) -> bool {
        self.updates = self.updates.wrapping_add(1);
        let transform = direct::global_transform(&self.node).filter(Affine2::is_finite);
        let setup = transform.and_then(|_| self.read_setup(space));
        let transform = transform.unwrap_or(self.transform);
        let before = std::mem::replace(&mut self.transform, transform);
        self.earlier.1 = self.earlier.1.saturating_add(1);
        if setup != self.setup() {
            self.unload(world);
            self.setup =
                setup.map(|setup| (setup, world.insert(key(&self.node), Vec::new(), transform)));
            self.earlier = (transform, 0);
            return true;
        }
        if let Some((_, collider)) = self.setup.filter(|_| before != transform) {
            world.set_transform(collider, transform);
            self.earlier = (before, 0);
        }
        false
    }

    fn read_setup(&mut self, space: Rid) -> Option<LayerSetup> {
        let (node, tile_set) = (&self.node, self.node.get_tile_set()?);
        let physics_layers = (0..tile_set.get_physics_layers_count()).fold(0, |all, index| {
            all | tile_set.get_physics_layer_collision_layer(index)
        });
        let counts = physics_layers != 0
            && node.is_enabled()
            && node.is_collision_enabled()
            && node.get_world_2d()?.get_space() == space;
        counts.then(|| {
            let [origin, x, y] = [(0, 0), (2, 0), (0, 2)]
                .map(|(x, y)| node.map_to_local(Vector2i::new(x, y)).glam());
            let quadrant_cells = node
                .get_physics_quadrant_size()
                .clamp(1, FURTHEST_CELL as i32);
            let grid = Affine2::from_cols((x - origin) / 2.0, (y - origin) / 2.0, origin);
            LayerSetup {
                tile_set: key(&tile_set),
                physics_layers,
                grid,
                overhang: self.overhang.of(&tile_set, grid.matrix2),
                is_square: tile_set.get_tile_shape() == TileShape::SQUARE,
                quadrant_cells,
                block_cells: (BLOCK_CELLS + quadrant_cells - 1) / quadrant_cells * quadrant_cells,
            }
        })
    }

    /// The blocks whose tiles can be in a box of the world during this tick.
    pub fn blocks_under(&self, bounds: Aabb) -> Option<CellRect> {
        let setup = self.setup()?;
        let cells_under = |transform: Affine2| {
            let size = Affine2::from_scale_angle_translation(
                bounds.max - bounds.min,
                0.0,
                bounds.min.midpoint(bounds.max),
            );
            enclose((transform * setup.grid).inverse() * size)
        };
        let mut cells = cells_under(self.transform);
        if self.earlier.1 < UPDATES_IN_MOTION {
            let moved = cells_under(self.earlier.0).min.distance(cells.min);
            cells = cells.grown(if moved < LONGEST_MOVE { moved } else { 0.0 });
        }
        // The 2 allows for staggered cells and for rounding.
        let cells = cells.grown((2 + setup.overhang) as f32);
        let [first, last] = [cells.min, cells.max].map(|corner| {
            corner
                .clamp(Vec2::splat(-FURTHEST_CELL), Vec2::splat(FURTHEST_CELL))
                .round()
                .as_ivec2()
        });
        (cells.min.is_finite() && cells.max.is_finite())
            .then(|| CellRect { first, last }.coarser(setup.block_cells))
    }

    /// Places a unit square over the polygons of these cells, in the world.
    pub fn square_over(&self, cells: CellRect) -> Affine2 {
        let Some(setup) = self.setup() else {
            return Affine2::ZERO;
        };
        // Just short of the next square tiles, which a query would otherwise list too.
        let size = (cells.size() + 2 * setup.overhang).as_vec2()
            + if setup.is_square { -0.01 } else { 2.0 };
        let centre = cells.first.as_vec2().midpoint(cells.last.as_vec2());
        self.transform * setup.grid * Affine2::from_scale_angle_translation(size, 0.0, centre)
    }

    /// Moves its bodies to where the node now is, if the engine has yet to.
    pub fn settle_bodies(&self) {
        if self.earlier.1 < UPDATES_IN_MOTION && self.node.is_instance_valid() {
            self.node.clone().force_update_transform();
        }
    }

    /// The blocks in an area that have any body, each with whether all of its quadrants have.
    pub fn known_blocks(&mut self, area: CellRect) -> Vec<(IVec2, bool)> {
        let across = self
            .setup()
            .map_or(1, |setup| setup.block_cells / setup.quadrant_cells);
        let mut known = Vec::new();
        each_block(&mut self.blocks, area, |place, block| {
            known.push((place, block.quadrants.len() as i32 == across * across));
        });
        known
    }

    pub fn drop_replaced_bodies(&mut self, area: CellRect, world: &mut CollisionWorld) {
        let Some((_, collider)) = self.setup else {
            return;
        };
        let mut emptied = Vec::new();
        each_block(&mut self.blocks, area, |place, block| {
            if std::mem::replace(&mut block.checked_at, self.updates) == self.updates {
                return;
            }
            let is_replaced = |(_, bodies): &mut (_, Vec<(Rid, _)>)| {
                direct::has_body_rid(&self.node, bodies[0].0) != Some(true)
            };
            for (body, shapes) in block
                .quadrants
                .extract_if(.., is_replaced)
                .flat_map(|(_, bodies)| bodies)
            {
                world.set_shapes(collider, body.to_u64(), Vec::new());
                self.shape_count -= shapes;
                self.body_count -= 1;
            }
            if block.quadrants.is_empty() {
                emptied.push(place.to_array());
            }
        });
        for place in emptied {
            self.blocks.remove(&place);
        }
    }

    /// The block and the quadrant of a body, if it is this layer's and has not been added.
    pub fn place_of_new(&self, body: Rid) -> Option<[IVec2; 2]> {
        let setup = self
            .setup()
            .filter(|_| direct::has_body_rid(&self.node, body) == Some(true))?;
        let quadrant = IVec2::from(self.node.get_coords_for_body_rid(body).to_tuple());
        let place = CellRect::at(quadrant)
            .coarser(setup.block_cells / setup.quadrant_cells)
            .first;
        let quadrants = self
            .blocks
            .get(&place.to_array())
            .into_iter()
            .flat_map(|block| &block.quadrants);
        let mut bodies = quadrants
            .filter(|(other, _)| *other == quadrant)
            .flat_map(|(_, bodies)| bodies);
        bodies
            .all(|(known, _)| *known != body)
            .then_some([place, quadrant])
    }

    pub fn add_body(
        &mut self,
        body: Rid,
        [place, quadrant]: [IVec2; 2],
        world: &mut CollisionWorld,
    ) {
        let Some((_, collider)) = self.setup else {
            return;
        };
        let shapes = self.read_shapes(body, quadrant);
        let block = self.blocks.entry(place.to_array()).or_default();
        let entry = (body, shapes.len());
        match block
            .quadrants
            .iter_mut()
            .find(|(other, _)| *other == quadrant)
        {
            Some((_, bodies)) => bodies.push(entry),
            None => block.quadrants.push((quadrant, vec![entry])),
        }
        let in_block = block
            .quadrants
            .iter()
            .flat_map(|(_, bodies)| bodies)
            .map(|(_, shapes)| shapes);
        self.densest_block = self.densest_block.max(in_block.sum());
        self.extent = Some(
            self.extent
                .unwrap_or(CellRect::at(place))
                .union(CellRect::at(place)),
        );
        self.shape_count += shapes.len();
        self.body_count += 1;
        world.set_shapes(collider, body.to_u64(), shapes);
    }

    fn read_shapes(&self, body: Rid, quadrant: IVec2) -> Vec<ColliderShape> {
        // The engine puts a quadrant's bodies at the cell that has the quadrant's coordinates.
        let origin = self
            .node
            .map_to_local(Vector2i::new(quadrant.x, quadrant.y))
            .glam();
        let layers = PhysicsServer2D::singleton().body_get_collision_layer(body);
        let overhang = self.setup().map_or(0, |setup| setup.overhang);
        let (object, mut one_way) = (PhysicsObject::Body(body), None);
        let shapes = (0..object.shape_count()).filter_map(|index| object.shape(index));
        let placed = shapes.map(|(shape, local)| {
            let transform = Affine2::from_translation(origin) * local;
            // A body's shapes are all of one kind.
            let one_way = *one_way.get_or_insert_with(|| match &shape {
                Shape::ConvexPolygon(corners) => {
                    let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
                    is_one_way(
                        &self.node,
                        layers,
                        overhang,
                        transform.transform_point2(middle),
                    )
                }
                _ => false,
            });
            ColliderShape {
                shape,
                transform,
                layers,
                one_way: one_way.then_some(Vec2::Y),
            }
        });
        placed.collect()
    }
}

fn each_block(
    blocks: &mut BTreeMap<[i32; 2], TileBlock>,
    area: CellRect,
    mut visit: impl FnMut(IVec2, &mut TileBlock),
) {
    let CellRect { first, last } = area;
    // A few columns are looked up one by one, and many are gone through in one go.
    let width = if area.size().x <= 16 {
        1
    } else {
        area.size().x
    };
    for x in (first.x..=last.x).step_by(width as usize) {
        for (place, block) in blocks.range_mut([x, first.y]..=[x + width - 1, last.y]) {
            if (first.y..=last.y).contains(&place[1]) {
                visit(IVec2::from(*place), block);
            }
        }
    }
}

/// The box round a unit square that is placed by `square`.
pub(super) fn enclose(square: Affine2) -> Aabb {
    let half = 0.5 * (square.x_axis.abs() + square.y_axis.abs());
    Aabb {
        min: square.translation - half,
        max: square.translation + half,
    }
}
