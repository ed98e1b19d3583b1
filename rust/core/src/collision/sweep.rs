//! One moving circle against one piece.

use glam::Vec2;

use super::ColliderId;
use super::collider::Collider;
use super::pose::Pose;
use crate::math::Aabb;

/// Pixels. Closer than this counts as touching, so that rounding never makes two entries of one.
pub const SKIN: f32 = 0.02;

/// The [`CircleSweep::time`] of a sweep that lasts as long as the colliders' movement.
pub const WHOLE_TICK: [f32; 2] = [0.0, 1.0];

/// A circle that moves in a straight line.
#[derive(Clone, Copy, Debug)]
pub struct CircleSweep {
    /// Its centre when it starts.
    pub start: Vec2,
    /// From there to where it ends.
    pub displacement: Vec2,
    /// Pixels.
    pub radius: f32,
    /// The shares of the colliders' movement in this tick that are over when it starts and ends.
    pub time: [f32; 2],
}

/// The stretch of a [`CircleSweep`] in which it overlaps one convex piece of a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intersection {
    /// The id of the collider's owner.
    pub owner: u64,
    /// The collider that was touched.
    pub collider: ColliderId,
    pub(super) piece: u32,
    /// The share of the sweep before it: exactly 0 if it overlaps from the start.
    pub enter: f32,
    /// The share of the sweep at which it ends: exactly 1 if it overlaps to the end.
    pub exit: f32,
}

/// Where an [`Intersection`] begins.
#[derive(Clone, Copy, Debug)]
pub struct SweepContact {
    /// The circle's centre.
    pub centre: Vec2,
    /// Out of the collider, at the point of its surface nearest to `centre`.
    pub normal: Vec2,
    /// From that point to `centre`: the circle's radius, or less if it overlapped from the start.
    pub distance: f32,
    /// How far that point moves over the whole sweep.
    pub surface_displacement: Vec2,
}

impl CircleSweep {
    /// A sweep that lasts as long as the colliders' movement.
    #[inline]
    pub fn new(start: Vec2, displacement: Vec2, radius: f32) -> Self {
        Self {
            start,
            displacement,
            radius,
            time: WHOLE_TICK,
        }
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Aabb {
        Aabb::between(self.start, self.start + self.displacement).grown(self.radius)
    }

    /// As someone sees it who rides from one pose to the other.
    #[inline(always)]
    pub(super) fn seen_from(&self, [before, after]: [Pose; 2]) -> Self {
        let start = before.to_local(self.start);
        Self {
            start,
            displacement: after.to_local(self.start + self.displacement) - start,
            ..*self
        }
    }

    /// `self` is [`Self::seen_from`] the collider.
    #[inline(always)]
    pub(super) fn intersection(
        &self,
        collider: &Collider,
        id: ColliderId,
        piece: u32,
    ) -> Option<Intersection> {
        let length = self.displacement.length();
        let per_pixel = 1.0 / length;
        let direction = if length > 1e-12 {
            self.displacement * per_pixel
        } else {
            Vec2::X
        };
        let (first, last) =
            collider.pieces[piece as usize]
                .shape
                .span(self.start, direction, self.radius)?;
        (first <= length && last >= 0.0).then(|| Intersection {
            owner: collider.owner.id,
            collider: id,
            piece,
            enter: if first <= SKIN { 0.0 } else { first / length },
            exit: if last >= length - SKIN {
                1.0
            } else {
                last * per_pixel
            },
        })
    }

    pub(super) fn contact(
        &self,
        collider: &Collider,
        poses: [Pose; 2],
        intersection: &Intersection,
    ) -> SweepContact {
        let local = self.seen_from(poses);
        let point = local.start + local.displacement * intersection.enter;
        let (distance, normal) = collider.pieces[intersection.piece as usize]
            .shape
            .nearest(point);
        let [before, after] = poses;
        let surface = point - normal * distance;
        let pose = before.towards(after, intersection.enter);
        SweepContact {
            centre: self.start + self.displacement * intersection.enter,
            normal: pose.turn(normal),
            distance,
            surface_displacement: after.to_world(surface) - before.to_world(surface),
        }
    }
}
