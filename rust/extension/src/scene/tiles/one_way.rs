//! Whether a body of a tile map is one-way, which the physics server doesn't tell.

use glam::{IVec2, Vec2};
use godot::classes::{Geometry2D, TileMapLayer};
use godot::prelude::*;

use super::area::CellRect;
use crate::runtime::convert::ToEngine;

/// Asks the tile whose polygon holds a point, in the layer's coordinates, that is inside a body on
/// these `layers`. That tile's cell is at most `overhang` cells from the point's.
pub(super) fn is_one_way(map: &Gd<TileMapLayer>, layers: u32, overhang: i32, inside: Vec2) -> bool {
    let cell = IVec2::from(map.local_to_map(inside.engine()).to_tuple());
    let polygons_at = |cell: IVec2| polygons(map, layers, Vector2i::new(cell.x, cell.y));
    let own = polygons_at(cell);
    if overhang == 0
        && own
            .iter()
            .all(|polygon| polygon.is_one_way == own[0].is_one_way)
    {
        return own.first().is_some_and(|polygon| polygon.is_one_way);
    }
    // Staggered cells are numbered up to twice as densely.
    let near = CellRect {
        first: cell - 2 * overhang,
        last: cell + 2 * overhang,
    };
    let holder = (own.iter().cloned())
        .chain(near.places().flat_map(polygons_at))
        .find(|polygon| polygon.holds(map, inside.engine()));
    holder
        .as_ref()
        .or(own.first())
        .is_some_and(|polygon| polygon.is_one_way)
}

#[derive(Clone)]
struct TilePolygon {
    cell: Vector2i,
    /// Before the cell's flips.
    points: PackedVector2Array,
    is_one_way: bool,
}

fn polygons(map: &Gd<TileMapLayer>, layers: u32, cell: Vector2i) -> Vec<TilePolygon> {
    let (Some(tile), Some(tile_set)) = (map.get_cell_tile_data(cell), map.get_tile_set()) else {
        return Vec::new();
    };
    let tile = &tile;
    (0..tile_set.get_physics_layers_count())
        .filter(|&layer| tile_set.get_physics_layer_collision_layer(layer) == layers)
        .flat_map(|layer| {
            (0..tile.get_collision_polygons_count(layer)).map(move |polygon| TilePolygon {
                cell,
                points: tile.get_collision_polygon_points(layer, polygon),
                is_one_way: tile.is_collision_polygon_one_way(layer, polygon),
            })
        })
        .collect()
}

impl TilePolygon {
    fn holds(&self, map: &Gd<TileMapLayer>, point: Vector2) -> bool {
        let sign = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
        let flips = Vector2::new(
            sign(map.is_cell_flipped_h(self.cell)),
            sign(map.is_cell_flipped_v(self.cell)),
        );
        let mut point = (point - map.map_to_local(self.cell)) * flips;
        if map.is_cell_transposed(self.cell) {
            point = Vector2::new(point.y, point.x);
        }
        Geometry2D::singleton().is_point_in_polygon(point, &self.points)
    }
}
