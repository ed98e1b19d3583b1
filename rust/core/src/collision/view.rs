//! Swept tests against the colliders that pass one filter.

use std::sync::LazyLock;

use glam::Vec2;

use super::broad_phase::{BroadPhase, Terrain};
use super::collider::{Collider, Surface};
use super::piece::Piece;
use super::pose::Pose;
use super::screening::Screening;
use super::{BLOCK, ColliderId, Contact, Filter, Owner, SKIN, Sweep, Touch, WHOLE_TICK};
use crate::math::lanes::{LANES, Vec2x4, low_bits, ones};

/// Pixels. A circle that is deeper in a one-way shape came from behind, and may go on through.
const ONE_WAY_MARGIN: f32 = 1.0;

/// A [`CollisionWorld`](super::CollisionWorld) as one user sees it. The default holds nothing.
#[derive(Clone, Copy, Debug)]
pub struct WorldView<'a> {
    colliders: &'a [Option<Collider>],
    broad_phase: &'a BroadPhase,
}

impl Default for WorldView<'_> {
    fn default() -> Self {
        static NOTHING: LazyLock<BroadPhase> = LazyLock::new(|| BroadPhase::new(Filter::ALL, 0.0));
        Self::new(&[], &NOTHING)
    }
}

impl<'a> WorldView<'a> {
    pub(super) fn new(colliders: &'a [Option<Collider>], broad_phase: &'a BroadPhase) -> Self {
        Self {
            colliders,
            broad_phase,
        }
    }

    /// Whether there is nothing to hit.
    pub fn is_empty(&self) -> bool {
        let broad_phase = self.broad_phase;
        broad_phase.static_grid.is_empty()
            && broad_phase.dynamic_grid.is_empty()
            && broad_phase.terrains.is_empty()
            && broad_phase.half_planes.is_empty()
    }

    /// Sorts up to [`BLOCK`] sweeps quickly, and gives a bit for each that needs a real test.
    ///
    /// The others touch nothing, but for those that start inside one owner and enter nothing.
    /// `was_inside` gets the index of each of those, the owner, and whether it is still inside at
    /// the end; it may ask for a real test by saying no. `radii` are the least and the greatest
    /// radius among the sweeps, and `time` is the [`Sweep::time`] of all.
    #[inline]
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
                !broad_phase.has_moving || time == WHOLE_TICK,
            ),
        ] {
            if !grid.is_empty() {
                grid.screen([starts, displacements], radii, use_proxies, &mut known);
            }
        }
        if !(broad_phase.terrains.is_empty() && broad_phase.half_planes.is_empty()) {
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
        for Terrain { collider, grid, .. } in &self.broad_phase.terrains {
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
            if let Piece::HalfPlane { normal, distance } = collider.pieces[piece as usize] {
                for first in fours.clone() {
                    let ends = ends_seen_from(poses, first);
                    let [a, b] = ends.map(|end| end.dot(Vec2x4::splat(normal)));
                    let near = a.fast_min(b).simd_le(distance + radii.y + SKIN);
                    known.unsure |= u64::from(near.to_bitmask()) << first & low_bits(starts.len());
                }
            }
        }
    }

    /// Replaces `touches` with every piece that `sweep` overlaps, ordered by owner, then by entry.
    #[inline]
    pub fn touches(&self, sweep: &Sweep, touches: &mut Vec<Touch>) {
        touches.clear();
        self.each_touch(sweep, |touch| touches.push(touch));
        if touches.len() > 1 {
            let key = |touch: &Touch| {
                (
                    touch.owner,
                    touch.enter.to_bits(),
                    touch.collider,
                    touch.piece,
                )
            };
            touches.sort_unstable_by_key(key);
            touches.dedup();
        }
    }

    /// In no order, and perhaps more than once.
    #[inline(always)]
    pub(crate) fn each_touch(&self, sweep: &Sweep, mut found: impl FnMut(Touch)) {
        let mut test = |local: Sweep, collider: &Collider, id: ColliderId, piece: u32| {
            if let Some(touch) = local.touch(collider, id, piece) {
                found(touch);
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
        for terrain in &broad_phase.terrains {
            let (collider, poses) = self.collider(terrain.collider, sweep.time);
            let local = sweep.seen_from(poses);
            terrain.grid.near(&local, |item| {
                test(local, collider, item.collider, item.piece)
            });
        }
        for &(id, piece) in &broad_phase.half_planes {
            let (collider, poses) = self.collider(id, sweep.time);
            test(sweep.seen_from(poses), collider, id, piece);
        }
    }

    /// Where a touch that `sweep` found begins.
    pub fn contact(&self, sweep: &Sweep, touch: &Touch) -> Contact {
        let (collider, poses) = self.collider(touch.collider, sweep.time);
        sweep.contact(collider, poses, touch)
    }

    /// Whether a touch is of a one-way shape, and from a side that lets the sweep through.
    #[inline]
    pub fn lets_through(&self, sweep: &Sweep, touch: &Touch) -> bool {
        let one_way = self.surface(touch).one_way;
        if one_way == Vec2::ZERO {
            return false;
        }
        let (collider, poses) = self.collider(touch.collider, sweep.time);
        let (down, contact) = (
            poses[1].turn(one_way),
            sweep.contact(collider, poses, touch),
        );
        let (depth, closing) = (
            sweep.radius - contact.distance,
            sweep.displacement - contact.surface_travel,
        );
        let arrives = touch.enter > 0.0 || depth <= 0.0 && closing.dot(contact.normal) < 0.0;
        let sinks_in = depth <= ONE_WAY_MARGIN && closing.dot(down) > 0.0;
        !(contact.normal.dot(down) < -1e-3 && (arrives || sinks_in))
    }

    /// The physics layers of what was touched.
    #[inline]
    pub fn layers(&self, touch: &Touch) -> u32 {
        self.surface(touch).layers
    }

    /// Whose it is.
    #[inline]
    pub fn owner(&self, touch: &Touch) -> &'a Owner {
        &self.collider(touch.collider, WHOLE_TICK).0.owner
    }

    #[inline]
    fn surface(&self, touch: &Touch) -> Surface {
        self.collider(touch.collider, WHOLE_TICK).0.surfaces[touch.piece as usize]
    }

    #[inline(always)]
    fn collider(&self, id: ColliderId, time: [f32; 2]) -> (&'a Collider, [Pose; 2]) {
        let collider = self.colliders[id.index()]
            .as_ref()
            .expect("a listed collider exists");
        (
            collider,
            collider.poses(time, self.broad_phase.filter.teleport_distance),
        )
    }
}
