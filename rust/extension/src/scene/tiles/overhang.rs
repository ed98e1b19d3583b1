//! How far a tile set's collision polygons stick out of their cells, as a house's or a tree's do.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{Mat2, Vec2Swizzles};
use godot::classes::{TileData, TileSet};
use godot::prelude::*;

use crate::runtime::convert::{ToGlam, any_thread_callable};
use crate::scene::key;
use crate::scene::subscription::Subscription;

/// Cells. No tile is looked for further from its own cell.
const LONGEST: f32 = 256.0;

#[derive(Default)]
pub(super) struct Overhang {
    cells: i32,
    /// The tile set that was measured, by its instance id.
    measured: Option<(u64, Subscription)>,
    was_edited: Arc<AtomicBool>,
}

impl Overhang {
    /// In whole cells, however a tile is flipped. `grid` is from cells to pixels.
    pub fn of(&mut self, tile_set: &Gd<TileSet>, grid: Mat2) -> i32 {
        let is_another = self.measured.as_ref().map(|(id, _)| *id) != Some(key(tile_set));
        if is_another {
            let was_edited = self.was_edited.clone();
            let note = any_thread_callable("arcade_motion_tile_set_changed", move |_| {
                was_edited.store(true, Relaxed);
            });
            let edits = Subscription::new(Signal::from_object_signal(tile_set, "changed"), note);
            self.measured = Some((key(tile_set), edits));
        }
        if self.was_edited.swap(false, Relaxed) || is_another {
            self.cells = measure(tile_set, grid.inverse().abs());
        }
        self.cells
    }
}

fn measure(tile_set: &Gd<TileSet>, to_cells: Mat2) -> i32 {
    let mut furthest = 0.0_f32;
    for tile in tiles_of(tile_set) {
        for layer in 0..tile_set.get_physics_layers_count() {
            for polygon in 0..tile.get_collision_polygons_count(layer) {
                for point in tile.get_collision_polygon_points(layer, polygon).as_slice() {
                    let point = point.glam().abs();
                    let cells = (to_cells * point).max(to_cells * point.yx());
                    furthest = furthest.max(cells.max_element());
                }
            }
        }
    }
    (furthest - 0.51).ceil().clamp(0.0, LONGEST) as i32
}

/// A collection of scenes has none: its bodies are nodes.
fn tiles_of(tile_set: &Gd<TileSet>) -> Vec<Gd<TileData>> {
    let (mut tiles, mut tile_set) = (Vec::new(), tile_set.clone());
    for index in 0..tile_set.get_source_count() {
        let id = tile_set.get_source_id(index);
        let source = tile_set.call("get_source", vslice![id]);
        let Some(mut atlas) = (source.try_to::<Gd<Object>>().ok())
            .filter(|source| source.has_method("get_tile_data"))
        else {
            continue;
        };
        for tile in 0..atlas.call("get_tiles_count", &[]).to::<i32>() {
            let place = atlas.call("get_tile_id", vslice![tile]);
            let count = atlas.call("get_alternative_tiles_count", vslice![place]);
            for alternative in 0..count.to::<i32>() {
                let id = atlas.call("get_alternative_tile_id", vslice![place, alternative]);
                tiles.extend(
                    atlas
                        .call("get_tile_data", vslice![place, id])
                        .try_to()
                        .ok(),
                );
            }
        }
    }
    tiles
}
