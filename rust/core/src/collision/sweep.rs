//! One moving circle or capsule against one piece.

use glam::Vec2;

use super::ColliderId;
use super::capsule;
use super::collider::Collider;
use super::pose::Pose;
use crate::math::Aabb;

/// Pixels. Closer than this counts as touching, so that rounding never makes two entries of one.
pub const SKIN: f32 = 0.02;

/// The [`CircleSweep::time`] of a sweep that lasts as long as the colliders' movement.
pub const WHOLE_TICK: [f32; 2] = [0.0, 1.0];

/// A circle that moves in a straight line, and may be drawn out into a capsule.
#[derive(Clone, Copy, Debug)]
pub struct CircleSweep {
    /// Its centre when it starts.
    pub start: Vec2,
    /// From there to where it ends.
    pub displacement: Vec2,
    /// Pixels.
    pub radius: f32,
    /// From its centre to that of one cap, when it starts and when it ends. Zero for a circle.
    pub axes: [Vec2; 2],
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
    /// From there to the point of a capsule's axis that is nearest to the collider.
    pub offset: Vec2,
    /// Out of the collider, at the nearest point of its surface.
    pub normal: Vec2,
    /// From that point to the axis: the radius, or less if it overlapped from the start.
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
            axes: [Vec2::ZERO; 2],
            time: WHOLE_TICK,
        }
    }

    /// The share of the tick that is over after this share of the sweep.
    #[inline]
    pub fn time_at(&self, share: f32) -> f32 {
        self.time[0] + (self.time[1] - self.time[0]) * share
    }

    /// Its axis after this share of the sweep.
    #[inline]
    pub fn axis_at(&self, share: f32) -> Vec2 {
        let [from, to] = self.axes;
        if from == to {
            return to;
        }
        from.lerp(to, share).normalize_or_zero() * to.length()
    }

    #[inline(always)]
    fn is_capsule(&self) -> bool {
        self.axes[1] != Vec2::ZERO
    }

    /// From its centre to its furthest point.
    #[inline(always)]
    pub(super) fn reach(&self) -> f32 {
        match self.is_capsule() {
            true => self.radius + self.axes[1].length(),
            false => self.radius,
        }
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Aabb {
        Aabb::between(self.start, self.start + self.displacement).grown(self.reach())
    }

    /// As someone sees it who rides from one pose to the other.
    #[inline(always)]
    pub(super) fn seen_from(&self, [before, after]: [Pose; 2]) -> Self {
        let start = before.to_local(self.start);
        Self {
            start,
            displacement: after.to_local(self.start + self.displacement) - start,
            axes: match self.is_capsule() {
                true => [
                    before.direction_to_local(self.axes[0]),
                    after.direction_to_local(self.axes[1]),
                ],
                false => self.axes,
            },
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
        let shape = &collider.pieces[piece as usize].shape;
        let (enter, exit) = match self.is_capsule() {
            true => capsule::overlap_shares(self, shape)?,
            false => overlap(self.displacement, |direction| {
                shape.span(self.start, direction, self.radius)
            })?,
        };
        Some(Intersection {
            owner: collider.owner.id,
            collider: id,
            piece,
            enter,
            exit,
        })
    }

    pub(super) fn contact(
        &self,
        collider: &Collider,
        poses: [Pose; 2],
        intersection: &Intersection,
    ) -> SweepContact {
        let local = self.seen_from(poses);
        let shape = &collider.pieces[intersection.piece as usize].shape;
        let centre = local.start + local.displacement * intersection.enter;
        let offset = match self.is_capsule() {
            true => capsule::nearest_offset(shape, centre, local.axis_at(intersection.enter)),
            false => Vec2::ZERO,
        };
        let point = centre + offset;
        let (distance, normal) = shape.nearest(point);
        let [before, after] = poses;
        let surface = point - normal * distance;
        let pose = before.towards(after, intersection.enter);
        SweepContact {
            centre: self.start + self.displacement * intersection.enter,
            offset: pose.turn(offset),
            normal: pose.turn(normal),
            distance,
            surface_displacement: after.to_world(surface) - before.to_world(surface),
        }
    }
}

/// [`Intersection::enter`] and [`Intersection::exit`], from the `span` along an endless line.
#[inline(always)]
pub(super) fn overlap(
    displacement: Vec2,
    span: impl FnOnce(Vec2) -> Option<(f32, f32)>,
) -> Option<(f32, f32)> {
    let length = displacement.length();
    let per_pixel = 1.0 / length;
    let direction = if length > 1e-12 {
        displacement * per_pixel
    } else {
        Vec2::X
    };
    let (first, last) = span(direction)?;
    let enter = if first <= SKIN { 0.0 } else { first / length };
    let exit = if last >= length - SKIN {
        1.0
    } else {
        last * per_pixel
    };
    (first <= length && last >= 0.0).then_some((enter, exit))
}
