//! Whether a shape of a tile map is one-way, which the physics server doesn't tell.

use arcade_motion_core::geometry::Shape;
use glam::{Affine2, Vec2};
use godot::classes::{PhysicsServer2D, TileMapLayer};
use godot::prelude::*;

use crate::runtime::convert::ToEngine;

/// Asks the tile under the middle of `shape`, which belongs to the body `rid` of `owner`. `None` if
/// the tile has polygons of both kinds, or if it is missing because a polygon overhangs its cell.
pub fn is_one_way(owner: &Gd<Object>, rid: Rid, shape: &Shape, transform: Affine2) -> Option<bool> {
    let (Some(map), Shape::ConvexPolygon(corners)) = (layer_of(owner, rid), shape) else {
        return Some(false);
    };
    let middle = transform.transform_point2(corners.iter().sum::<Vec2>() / corners.len() as f32);
    let tile = map.get_cell_tile_data(map.local_to_map(map.to_local(middle.engine())))?;
    let tile_set = map.get_tile_set()?;
    let bits = PhysicsServer2D::singleton().body_get_collision_layer(rid);
    let layers = (0..tile_set.get_physics_layers_count())
        .filter(|&layer| tile_set.get_physics_layer_collision_layer(layer) == bits);
    let polygons = layers.flat_map(|layer| {
        (0..tile.get_collision_polygons_count(layer)).map(move |polygon| (layer, polygon))
    });
    let mut kinds =
        polygons.map(|(layer, polygon)| tile.is_collision_polygon_one_way(layer, polygon));
    let first = kinds.next()?;
    kinds.all(|kind| kind == first).then_some(first)
}

/// A `TileMap` node owns the bodies of the layers that are its hidden children.
fn layer_of(owner: &Gd<Object>, rid: Rid) -> Option<Gd<TileMapLayer>> {
    owner.clone().try_cast().ok().or_else(|| {
        let children = owner
            .clone()
            .try_cast::<Node>()
            .ok()?
            .get_children_ex()
            .include_internal(true)
            .done();
        children
            .iter_shared()
            .filter_map(|child| child.try_cast::<TileMapLayer>().ok())
            .find(|layer| layer.has_body_rid(rid))
    })
}
