//! Whether a body of a tile map is one-way, which the physics server doesn't tell.

use glam::Vec2;
use godot::classes::{Geometry2D, TileMapLayer};
use godot::prelude::*;

use crate::runtime::convert::ToEngine;

/// Asks the tile at a point, in the layer's coordinates, that is inside a body on these `layers`.
pub(super) fn is_one_way(map: &Gd<TileMapLayer>, layers: u32, inside: Vec2) -> bool {
    let cell = map.local_to_map(inside.engine());
    let (Some(tile), Some(tile_set)) = (map.get_cell_tile_data(cell), map.get_tile_set()) else {
        return false;
    };
    let polygons = (0..tile_set.get_physics_layers_count())
        .filter(|&layer| tile_set.get_physics_layer_collision_layer(layer) == layers)
        .flat_map(|layer| {
            (0..tile.get_collision_polygons_count(layer)).map(move |polygon| (layer, polygon))
        });
    let (one_way, solid): (Vec<_>, Vec<_>) =
        polygons.partition(|&(layer, polygon)| tile.is_collision_polygon_one_way(layer, polygon));
    if one_way.is_empty() || solid.is_empty() {
        return !one_way.is_empty();
    }
    let sign = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
    let flips = Vector2::new(
        sign(map.is_cell_flipped_h(cell)),
        sign(map.is_cell_flipped_v(cell)),
    );
    let mut point = (inside.engine() - map.map_to_local(cell)) * flips;
    if map.is_cell_transposed(cell) {
        point = Vector2::new(point.y, point.x);
    }
    !solid.into_iter().any(|(layer, polygon)| {
        Geometry2D::singleton()
            .is_point_in_polygon(point, &tile.get_collision_polygon_points(layer, polygon))
    })
}
