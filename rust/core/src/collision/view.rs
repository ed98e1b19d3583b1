//! Swept tests against the colliders that pass one filter.

use std::sync::LazyLock;

use glam::Vec2;

use super::broad_phase::{BroadPhase, LocalGrid};
use super::collider::{Collider, Surface};
use super::pose::Pose;
use super::screening::Screening;
use super::{
    BLOCK, CircleSweep, ColliderFilter, ColliderId, Intersection, Owner, SKIN, SweepContact,
    WHOLE_TICK,
};
use crate::geometry::ConvexShape;
use crate::math::lanes::{LANES, Vec2x4, low_bits, ones};

/// Pixels. A circle that is deeper in a one-way shape came from behind, and may go on through.
const ONE_WAY_MARGIN: f32 = 1.0;

/// A [`CollisionWorld`](super::CollisionWorld) as one user sees it. The default holds nothing.
#[derive(Clone, Copy, Debug)]
pub struct WorldView<'a> {
    colliders: &'a [Option<Collider>],
    broad_phase: &'a BroadPhase,
    /// The filter's, or less than any move.
    teleport_distance: f32,
}

impl Default for WorldView<'_> {
    fn default() -> Self {
        static NOTHING: LazyLock<BroadPhase> =
            LazyLock::new(|| BroadPhase::new(ColliderFilter::ALL, 0.0));
        Self::new(&[], &NOTHING)
    }
}

impl<'a> WorldView<'a> {
    pub(super) fn new(colliders: &'a [Option<Collider>], broad_phase: &'a BroadPhase) -> Self {
        Self {
            colliders,
            broad_phase,
            teleport_distance: broad_phase.filter.teleport_distance,
        }
    }

    /// With every collider standing where it ended the tick, for a user that missed the one before.
    pub fn without_movement(self) -> Self {
        Self {
            teleport_distance: -1.0,
            ..self
        }
    }

    /// Whether there is nothing to hit.
    pub fn is_empty(&self) -> bool {
        let broad_phase = self.broad_phase;
        broad_phase.static_grid.is_empty()
            && broad_phase.dynamic_grid.is_empty()
            && broad_phase.local_grids.is_empty()
            && broad_phase.half_planes.is_empty()
    }

    /// Sorts up to [`BLOCK`] sweeps quickly, and gives a bit for each that needs a real test.
    ///
    /// The others touch nothing, but for those that start inside one owner and enter nothing.
    /// `was_inside` gets the index of each of those, the owner, and whether it is still inside at
    /// the end; it may ask for a real test by saying no. `radii` are the least and the greatest
    /// radius among the sweeps, and `time` is the [`CircleSweep::time`] of all.
    #[inline(always)]
    pub fn screen(
        &self,
        starts: &[Vec2],
        displacements: &[Vec2],
        radii: Vec2,
        time: [f32; 2],
        mut was_inside: impl FnMut(usize, u64, bool) -> bool,
    ) -> u64 {
        let (broad_phase, mut known) = (self.broad_phase, Screening::new());
        for (grid, use_proxies) in [
            (&broad_phase.static_grid, true),
            (
                &broad_phase.dynamic_grid,
                !broad_phase.has_moving || time == WHOLE_TICK && self.teleport_distance >= 0.0,
            ),
        ] {
            if !grid.is_empty() {
                grid.screen([starts, displacements], radii, use_proxies, &mut known);
            }
        }
        if !(broad_phase.local_grids.is_empty() && broad_phase.half_planes.is_empty()) {
            self.screen_in_own_frames([starts, displacements], radii, time, &mut known);
        }
        let mut unsure = known.unsure;
        for index in ones(known.start_inside & !unsure) {
            if !was_inside(
                index,
                known.owners[index],
                known.end_inside >> index & 1 != 0,
            ) {
                unsure |= 1 << index;
            }
        }
        unsure
    }

    fn screen_in_own_frames(
        &self,
        [starts, displacements]: [&[Vec2]; 2],
        radii: Vec2,
        time: [f32; 2],
        known: &mut Screening,
    ) {
        let fours = (0..starts.len()).step_by(LANES);
        let ends_seen_from = |[before, after]: [Pose; 2], first| {
            let start = Vec2x4::load(starts, first);
            let end = start + Vec2x4::load(displacements, first);
            [before.each_to_local(start), after.each_to_local(end)]
        };
        for LocalGrid { collider, grid, .. } in &self.broad_phase.local_grids {
            if grid.is_empty() {
                continue;
            }
            let (_, poses) = self.collider(*collider, time);
            let mut local = [[Vec2::ZERO; BLOCK]; 2];
            for first in fours.clone() {
                let [start, end] = ends_seen_from(poses, first);
                start.store(&mut local[0], first);
                (end - start).store(&mut local[1], first);
            }
            let local = local.each_ref().map(|block| &block[..starts.len()]);
            grid.screen(local, radii, true, known);
        }
        for &(id, piece) in &self.broad_phase.half_planes {
            let (collider, poses) = self.collider(id, time);
            if let ConvexShape::HalfPlane { point, normal } = collider.pieces[piece as usize].shape
            {
                let distance = normal.dot(point);
                for first in fours.clone() {
                    let ends = ends_seen_from(poses, first);
                    let [a, b] = ends.map(|end| end.dot(Vec2x4::splat(normal)));
                    let near = a.fast_min(b).simd_le(distance + radii.y + SKIN);
                    known.unsure |= u64::from(near.to_bitmask()) << first & low_bits(starts.len());
                }
            }
        }
    }

    /// Replaces `intersections` with every piece that `sweep` overlaps, ordered by owner, then by entry.
    #[inline]
    pub fn intersections(&self, sweep: &CircleSweep, intersections: &mut Vec<Intersection>) {
        intersections.clear();
        self.each_intersection(sweep, |intersection| intersections.push(intersection));
        if intersections.len() > 1 {
            let key = |intersection: &Intersection| {
                (
                    intersection.owner,
                    intersection.enter.to_bits(),
                    intersection.collider,
                    intersection.piece,
                )
            };
            intersections.sort_unstable_by_key(key);
            intersections.dedup();
        }
    }

    /// In no order, and perhaps more than once.
    #[inline(always)]
    pub(crate) fn each_intersection(
        &self,
        sweep: &CircleSweep,
        mut found: impl FnMut(Intersection),
    ) {
        let mut test = |local: CircleSweep, collider: &Collider, id: ColliderId, piece: u32| {
            if let Some(intersection) = local.intersection(collider, id, piece) {
                found(intersection);
            }
        };
        let broad_phase = self.broad_phase;
        for grid in [&broad_phase.static_grid, &broad_phase.dynamic_grid] {
            if !grid.is_empty() {
                grid.near(sweep, |item| {
                    let (collider, poses) = self.collider(item.collider, sweep.time);
                    test(sweep.seen_from(poses), collider, item.collider, item.piece);
                });
            }
        }
        for local_grid in &broad_phase.local_grids {
            let (collider, poses) = self.collider(local_grid.collider, sweep.time);
            let local = sweep.seen_from(poses);
            local_grid.grid.near(&local, |item| {
                test(local, collider, item.collider, item.piece)
            });
        }
        for &(id, piece) in &broad_phase.half_planes {
            let (collider, poses) = self.collider(id, sweep.time);
            test(sweep.seen_from(poses), collider, id, piece);
        }
    }

    /// Where an intersection that `sweep` found begins.
    pub fn contact(&self, sweep: &CircleSweep, intersection: &Intersection) -> SweepContact {
        let (collider, poses) = self.collider(intersection.collider, sweep.time);
        sweep.contact(collider, poses, intersection)
    }

    /// Whether an intersection is with a one-way shape, and from a side that lets the sweep through.
    #[inline]
    pub fn lets_through(&self, sweep: &CircleSweep, intersection: &Intersection) -> bool {
        if self.surface(intersection).one_way == Vec2::ZERO {
            return false;
        }
        self.landing(sweep, intersection)
            .is_none_or(|descent| descent < 0.0 && self.is_at_seam(sweep, intersection))
    }

    /// If a one-way shape is met from the side that stops things, how far down the sweep goes.
    fn landing(&self, sweep: &CircleSweep, intersection: &Intersection) -> Option<f32> {
        let (collider, poses) = self.collider(intersection.collider, sweep.time);
        let down = poses[1].turn(self.surface(intersection).one_way);
        let contact = sweep.contact(collider, poses, intersection);
        let depth = sweep.radius - contact.distance;
        let closing = sweep.displacement - contact.surface_displacement;
        let arrives = intersection.enter > 0.0 || depth <= 0.0 && closing.dot(contact.normal) < 0.0;
        let sinks_in = depth <= ONE_WAY_MARGIN && closing.dot(down) > 0.0;
        (contact.normal.dot(down) < -1e-3 && (arrives || sinks_in)).then(|| closing.dot(down))
    }

    /// Whether the sweep is on its way through another one-way shape as it enters this one. The
    /// corner that a rising sweep meets is then inside a longer platform.
    fn is_at_seam(&self, sweep: &CircleSweep, entered: &Intersection) -> bool {
        let mut is_passing = false;
        self.each_intersection(sweep, |other| {
            is_passing = is_passing
                || (other.enter..=other.exit).contains(&entered.enter)
                    && self.surface(&other).one_way != Vec2::ZERO
                    && self.landing(sweep, &other).is_none();
        });
        is_passing
    }

    /// The physics layers of what was touched.
    #[inline]
    pub fn layers(&self, intersection: &Intersection) -> u32 {
        self.surface(intersection).layers
    }

    /// Whose it is.
    #[inline]
    pub fn owner(&self, intersection: &Intersection) -> &'a Owner {
        &self.collider(intersection.collider, WHOLE_TICK).0.owner
    }

    #[inline]
    fn surface(&self, intersection: &Intersection) -> Surface {
        self.collider(intersection.collider, WHOLE_TICK).0.surfaces[intersection.piece as usize]
    }

    #[inline(always)]
    fn collider(&self, id: ColliderId, time: [f32; 2]) -> (&'a Collider, [Pose; 2]) {
        let collider = self.colliders[id.index()]
            .as_ref()
            .expect("a listed collider exists");
        (collider, collider.poses(time, self.teleport_distance))
    }
}
