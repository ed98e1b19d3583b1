//! A stand-in for a piece, which settles most sweeps near it with no branch.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::SKIN;
use super::pose::Pose;
use crate::math::Aabb;

/// Rounding in a box's area, as a share of it.
const SAME_AREA: f32 = 1e-5;

/// A box, and two distances from it between which a piece's surface lies. They are the same for a
/// disc, a rectangle, a capsule and a segment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outline {
    centre: Vec2,
    x_axis: Vec2,
    half: Vec2,
    /// The first may be negative.
    radii: [f32; 2],
}

impl Outline {
    pub fn round(centre: Vec2, radii: [f32; 2]) -> Self {
        Self {
            centre,
            x_axis: Vec2::X,
            half: Vec2::ZERO,
            radii,
        }
    }

    /// Of a convex polygon with this area, grown by `radius`, if that is a rectangle or a segment.
    pub fn boxed(corners: &[Vec2], area: f32, radius: f32) -> Option<Self> {
        let x_axis = (corners[1] - corners[0]).try_normalize()?;
        let along = |corner: &Vec2| {
            let offset = corner - corners[0];
            Vec2::new(x_axis.dot(offset), x_axis.perp_dot(offset))
        };
        let bounds = Aabb::around(corners.iter().map(along));
        let half = 0.5 * bounds.size();
        // What the box has to spare can be no deeper than this.
        let spare = (4.0 * half.element_product() - area).max(0.0);
        let inset = (2.0 * spare).sqrt();
        (spare <= SAME_AREA * area || corners.len() == 2).then(|| Self {
            centre: corners[0] + x_axis.rotate(bounds.centre()),
            x_axis,
            half,
            radii: [radius - inset, radius],
        })
    }
}

/// An [`Outline`] where it is at the start and at the end of the stretch that is being tested.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proxy {
    centres: Vec4,
    x_axes: Vec4,
    half: Vec2,
    radii: Vec2,
}

/// What is sure about a sweep and a piece.
#[derive(Clone, Copy)]
pub(super) struct OverlapClass {
    /// Nothing else is, if this is set.
    pub unsure: bool,
    /// If not, it never touches.
    pub starts_inside: bool,
    pub ends_inside: bool,
}

impl Proxy {
    pub fn new(outline: Outline, window: [Pose; 2]) -> Self {
        let both = |place: &dyn Fn(Pose) -> Vec2| Vec4::from((place(window[0]), place(window[1])));
        Self {
            centres: both(&|pose| pose.to_world(outline.centre)),
            x_axes: both(&|pose| pose.turn(outline.x_axis)),
            half: outline.half,
            radii: outline.radii.into(),
        }
    }

    /// Makes it clear of every sweep.
    pub fn withdraw(&mut self) {
        self.radii = Vec2::NEG_INFINITY;
    }

    /// `ends` are the sweep's start and end, and `radii` bound its radius.
    #[inline(always)]
    pub fn classify(&self, ends: Vec4, radii: Vec2) -> OverlapClass {
        let offsets = ends - self.centres;
        let local = offsets * self.x_axes.xxzz()
            + offsets.yxwz() * self.x_axes.yyww() * Vec4::new(1.0, -1.0, 1.0, -1.0);
        let beyond = (local.abs() - Vec4::from((self.half, self.half))).max(Vec4::ZERO);
        let (squares, displacement) = (beyond * beyond, local - local.zwxy());
        let distances = squares.xzxz() + squares.ywyw();
        let displacement = displacement * displacement;

        // A sweep's nearest point is within half of its length of an end, at right angles.
        let sag = (displacement + displacement.yxwz()) * Vec4::new(0.0, 0.0, 0.25, 0.25);
        let reach = self.radii + radii + Vec2::new(-2.0 * SKIN, 2.0 * SKIN);
        let reach = Vec4::from((reach, reach)).xxyy();
        let within = distances.cmplt(reach * reach.abs() + sag).bitmask();
        // A bit for the start and one for the end.
        let (inside, close) = (within & 3, within >> 2);
        OverlapClass {
            unsure: (inside != close) | (inside == 2),
            starts_inside: inside & 1 != 0,
            ends_inside: inside == 3,
        }
    }
}
