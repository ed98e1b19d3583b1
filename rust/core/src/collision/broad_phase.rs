//! Grids over the colliders that pass one filter, which catch up with the world when asked.

use std::ops::Range;

use glam::Vec2;

use super::collider::Collider;
use super::grid::{Grid, GridItem};
use super::pose::Pose;
use super::proxy::{Outline, Proxy};
use super::world::ColliderSet;
use super::{ColliderId, WHOLE_TICK};
use crate::math::Aabb;

/// A collider with this many pieces, such as a tile map, gets a grid that moves along with it.
const LOCAL_GRID_PIECES: usize = 256;
/// How often, in updates, colliders that have stopped join the static grid.
const SETTLE_UPDATES: u64 = 16;
/// Links that a seldom rebuilt grid may have, however few its items.
const FINE_BUDGET: usize = 1 << 15;
/// Fewer sweeps than this are cheap in a grid that fits them only loosely.
const FEW_SWEEPS: usize = 64;

/// Which colliders a sweep meets, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColliderFilter {
    /// The physics layers.
    pub mask: u32,
    /// Areas count, as well as what is solid.
    pub areas: bool,
    /// A collider that moved further in a tick is met only where it ended. Finite.
    pub teleport_distance: f32,
}

impl ColliderFilter {
    /// Every collider, along all of its way.
    pub const ALL: Self = Self {
        mask: u32::MAX,
        areas: true,
        teleport_distance: f32::MAX,
    };

    /// What is solid on these layers, standing where it is now.
    pub fn obstacles(mask: u32) -> Self {
        Self {
            mask,
            areas: false,
            teleport_distance: -1.0,
        }
    }

    fn admits(&self, collider: &Collider) -> bool {
        collider.layers & self.mask != 0 && (self.areas || !collider.owner.is_area)
    }
}

/// What the coming sweeps are like. It affects speed only, never a result.
#[derive(Clone, Copy, Debug, Default)]
pub struct SweepHint {
    /// Radius plus half the displacement, in pixels, that most sweeps stay within.
    pub margin: f32,
    /// About how many there will be.
    pub sweeps: usize,
}

/// A large collider's own grid, in its own frame, with an item for each piece.
#[derive(Debug)]
pub(super) struct LocalGrid {
    pub collider: ColliderId,
    pub grid: Grid,
    /// How many of the collider's removed pieces have been withdrawn.
    withdrawn: usize,
    /// How many items the grid was sized for.
    built_for: usize,
}

/// Which grid a collider is in.
#[derive(Clone, Debug, PartialEq)]
enum GridChoice {
    Absent,
    Static(Range<usize>),
    Dynamic,
    LocalGrid,
}

#[derive(Debug)]
pub(super) struct BroadPhase {
    pub filter: ColliderFilter,
    margin: f32,
    /// Still colliders. The items of those that have since moved or gone are withdrawn.
    pub static_grid: Grid,
    /// The rest, rebuilt whenever one of them changes.
    pub dynamic_grid: Grid,
    /// Some item of the dynamic grid moves, so that its proxy holds only for a whole tick.
    pub has_moving: bool,
    pub local_grids: Vec<LocalGrid>,
    pub half_planes: Vec<(ColliderId, u32)>,
    /// By collider.
    places: Vec<GridChoice>,
    /// Of the world, when this last caught up.
    revision: u64,
    next_settling: u64,
    pub used_at: u64,
    /// By all users in the update at `used_at`.
    sweeps: usize,
}

impl BroadPhase {
    pub fn new(filter: ColliderFilter, margin: f32) -> Self {
        Self {
            filter,
            margin,
            static_grid: Grid::default(),
            dynamic_grid: Grid::default(),
            has_moving: false,
            local_grids: Vec::new(),
            half_planes: Vec::new(),
            places: Vec::new(),
            revision: 0,
            next_settling: 0,
            used_at: 0,
            sweeps: 0,
        }
    }

    pub fn suits(&self, filter: ColliderFilter, hint: SweepHint) -> bool {
        let [least, most] = if hint.sweeps < FEW_SWEEPS {
            [0.25, 4.0]
        } else {
            [1.0, 1.25]
        };
        filter == self.filter && (least * hint.margin..=most * hint.margin).contains(&self.margin)
    }

    pub fn update(&mut self, colliders: &ColliderSet, sweeps: usize) {
        let expected_sweeps = self.sweeps.max(sweeps);
        if std::mem::replace(&mut self.used_at, colliders.updates) != colliders.updates {
            self.sweeps = 0;
        }
        self.sweeps += sweeps;

        let mut is_stale = false;
        if self.revision != colliders.revision {
            self.places
                .resize(colliders.slots.len(), GridChoice::Absent);
            for (id, slot) in (0..).map(ColliderId).zip(&colliders.slots) {
                if slot
                    .as_ref()
                    .is_none_or(|collider| collider.revision > self.revision)
                {
                    is_stale |= self.place(id, slot.as_ref());
                }
            }
            self.revision = colliders.revision;
        }
        if colliders.updates >= self.next_settling {
            self.next_settling = colliders.updates + SETTLE_UPDATES;
            is_stale |= self.settle(colliders);
        }
        if is_stale {
            self.build_dynamic_grid(colliders, expected_sweeps);
        }
    }

    /// Takes in a collider that has changed or gone. Returns whether the dynamic grid is affected.
    fn place(&mut self, id: ColliderId, collider: Option<&Collider>) -> bool {
        let collider = collider.filter(|collider| self.filter.admits(collider));
        let place = match collider {
            None => GridChoice::Absent,
            Some(collider) if collider.pieces.len() < LOCAL_GRID_PIECES => GridChoice::Dynamic,
            Some(_) => GridChoice::LocalGrid,
        };
        let before = std::mem::replace(&mut self.places[id.index()], place.clone());
        if before != GridChoice::Absent {
            self.half_planes.retain(|&(other, _)| other != id);
        }
        match &before {
            GridChoice::Static(items) => {
                self.static_grid.items[items.clone()]
                    .iter_mut()
                    .for_each(GridItem::withdraw);
            }
            GridChoice::LocalGrid if place != GridChoice::LocalGrid => {
                self.local_grids
                    .retain(|local_grid| local_grid.collider != id);
            }
            _ => {}
        }
        if let Some(collider) = collider {
            let counts =
                |piece: &&u32| collider.surfaces[**piece as usize].layers & self.filter.mask != 0;
            let half_planes = collider.half_planes.iter().filter(counts);
            self.half_planes
                .extend(half_planes.map(|&piece| (id, piece)));
            if place == GridChoice::LocalGrid {
                self.update_local_grid(id, collider);
            }
        }
        before == GridChoice::Dynamic || place == GridChoice::Dynamic
    }

    fn update_local_grid(&mut self, id: ColliderId, collider: &Collider) {
        let known = self
            .local_grids
            .iter()
            .position(|local_grid| local_grid.collider == id);
        let index = known.unwrap_or_else(|| {
            self.local_grids.push(LocalGrid {
                collider: id,
                grid: Grid::default(),
                withdrawn: 0,
                built_for: 0,
            });
            self.local_grids.len() - 1
        });
        let LocalGrid {
            grid,
            withdrawn,
            built_for,
            ..
        } = &mut self.local_grids[index];
        if collider.cut_revision > self.revision {
            grid.items.clear();
            (*withdrawn, *built_for) = (0, 0);
        }
        let mut holds = collider.pieces.len() <= 2 * *built_for;
        for piece in grid.items.len()..collider.pieces.len() {
            let item = item(id, collider, piece, self.filter.mask, [Pose::IDENTITY; 2]);
            if holds {
                holds = grid.push(item);
            } else {
                grid.items.push(item);
            }
        }
        for &piece in &collider.removed[std::mem::replace(withdrawn, collider.removed.len())..] {
            grid.items[piece as usize].withdraw();
        }
        if !holds {
            *built_for = grid.items.len();
            grid.build(
                self.margin,
                (16 * *built_for).max(FINE_BUDGET),
                |_, _, _| true,
            );
        }
    }

    /// Moves colliders that have stopped to the static grid. Returns whether there were any.
    fn settle(&mut self, colliders: &ColliderSet) -> bool {
        let is_still =
            |collider: &Collider| colliders.updates - collider.changed_at >= SETTLE_UPDATES / 2;
        if !in_dynamic_grid(&self.places, colliders).any(|(_, collider)| is_still(collider)) {
            return false;
        }
        let items = &mut self.static_grid.items;
        items.clear();
        for ((id, place), slot) in (0..)
            .map(ColliderId)
            .zip(&mut self.places)
            .zip(&colliders.slots)
        {
            if let (Some(collider), GridChoice::Static(_) | GridChoice::Dynamic) = (slot, &place)
                && is_still(collider)
            {
                let first = items.len();
                items.extend(world_items(id, collider, self.filter));
                *place = GridChoice::Static(first..items.len());
            }
        }
        let teleport_distance = self.filter.teleport_distance;
        self.static_grid
            .build(self.margin, FINE_BUDGET, |item, point, distance| {
                colliders.slots[item.collider.index()]
                    .as_ref()
                    .is_some_and(|collider| {
                        let point =
                            collider.poses(WHOLE_TICK, teleport_distance)[1].to_local(point);
                        collider.pieces[item.piece as usize].shape.nearest(point).0 <= distance
                    })
            });
        true
    }

    fn build_dynamic_grid(&mut self, colliders: &ColliderSet, sweeps: usize) {
        self.dynamic_grid.items.clear();
        self.has_moving = false;
        for (id, collider) in in_dynamic_grid(&self.places, colliders) {
            self.has_moving |= collider.is_swept(self.filter.teleport_distance);
            self.dynamic_grid
                .items
                .extend(world_items(id, collider, self.filter));
        }
        self.dynamic_grid
            .build(self.margin, sweeps / 4, |_, _, _| true);
    }
}

fn in_dynamic_grid<'a>(
    places: &'a [GridChoice],
    colliders: &'a ColliderSet,
) -> impl Iterator<Item = (ColliderId, &'a Collider)> {
    let all = (0..).map(ColliderId).zip(places).zip(&colliders.slots);
    all.filter(|((_, place), _)| **place == GridChoice::Dynamic)
        .filter_map(|((id, _), slot)| Some((id, slot.as_ref()?)))
}

/// With its box in the collider's own frame, and its proxy at `poses`. It is withdrawn if the piece
/// is off the mask or has no end.
#[inline]
fn item(
    id: ColliderId,
    collider: &Collider,
    piece: usize,
    mask: u32,
    poses: [Pose; 2],
) -> GridItem {
    let is_on_mask = collider.surfaces[piece].layers & mask != 0;
    let extent = collider.pieces[piece].extent.filter(|_| is_on_mask);
    let nothing = (
        Aabb::EMPTY,
        Outline::round(Vec2::ZERO, [f32::NEG_INFINITY; 2]),
    );
    let (bounds, outline) = extent.unwrap_or(nothing);
    GridItem {
        collider: id,
        piece: piece as u32,
        owner: collider.owner.id,
        bounds,
        proxy: Proxy::new(outline, poses),
    }
}

fn world_items(
    id: ColliderId,
    collider: &Collider,
    filter: ColliderFilter,
) -> impl Iterator<Item = GridItem> {
    let poses = collider.poses(WHOLE_TICK, filter.teleport_distance);
    (0..collider.pieces.len())
        .map(move |piece| item(id, collider, piece, filter.mask, poses))
        .filter(|item| !item.is_withdrawn())
        .map(move |item| GridItem {
            bounds: poses[0].swept_bounds(poses[1], item.bounds),
            ..item
        })
        // Past this a box's area would overflow, and no member can be there.
        .filter(|GridItem { bounds, .. }| {
            let furthest = bounds.min.abs().max(bounds.max.abs());
            furthest.cmplt(Vec2::splat(1e12)).all()
        })
}
