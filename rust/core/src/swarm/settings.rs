//! The rules that hold for all of a swarm's members.

use glam::Vec2;

use super::OnHit;
use crate::math::Aabb;
use crate::motion::DEFAULT_PUSH_DAMP;

/// What becomes of a member that leaves the bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AtBounds {
    /// It is gone, unless it is on its way in.
    #[default]
    Remove,
    /// It comes back in at the opposite side.
    Wrap,
    /// It turns back.
    Bounce,
}

/// How bounds that follow something have moved, in the swarm's own space.
///
/// They may yet come to a member that is outside them. So one is removed only as it goes out, or if
/// it is further from them than they are wide or high, and falling behind.
#[derive(Clone, Copy, Debug)]
pub struct BoundsMovement {
    /// Where they were in the step before.
    pub before: Aabb,
    /// In real time.
    pub velocity: Vec2,
}

/// What holds for all members. Any of it may change between ticks.
#[derive(Clone, Copy, Debug)]
pub struct SwarmSettings {
    /// Of a member at scale 1, in pixels.
    pub radius: f32,
    /// From tip to tip along its heading. Past twice the radius, this makes it a capsule.
    pub length: f32,
    /// A member grazes a collider that comes within this many pixels of it. At 0 none does.
    pub graze_radius: f32,
    /// Seconds; 0 is for ever.
    pub lifetime: f64,
    /// The swarm's seconds in each real one.
    pub time_scale: f32,
    /// Where members' centres may be, in the swarm's own space.
    pub bounds: Option<Aabb>,
    /// What happens past them.
    pub at_bounds: AtBounds,
    /// What a hit does to a member.
    pub on_hit: OnHit,
    /// A member is removed by this many hits; 0 is no limit.
    pub max_hits: u32,
    /// Per second: a push falls by a factor e in `1 / push_damp` seconds.
    pub push_damp: f32,
    /// Spawning past this is refused.
    pub max_members: usize,
    /// Members are drawn turned the way that they move.
    pub face_velocity: bool,
    /// Members are drawn between ticks.
    pub interpolated: bool,
    /// A step lists [`StepEvents::motion`](super::StepEvents), for which it does without its
    /// fastest loops.
    pub reports_motion_events: bool,
    /// [`Swarm::removed`](super::Swarm::removed) lists every member that has gone.
    pub reports_removals: bool,
}

impl Default for SwarmSettings {
    fn default() -> Self {
        Self {
            radius: 4.0,
            length: 0.0,
            graze_radius: 0.0,
            lifetime: 0.0,
            time_scale: 1.0,
            bounds: None,
            at_bounds: AtBounds::default(),
            on_hit: OnHit::default(),
            max_hits: 0,
            push_damp: DEFAULT_PUSH_DAMP,
            max_members: 1_000_000,
            face_velocity: true,
            interpolated: false,
            reports_motion_events: false,
            reports_removals: false,
        }
    }
}

impl SwarmSettings {
    /// From a member's centre to that of either cap, at scale 1. For a circle it is 0.
    #[inline]
    pub fn half_axis(&self) -> f32 {
        (self.length / 2.0 - self.radius).max(0.0)
    }

    #[inline]
    pub(super) fn needs_facings(&self) -> bool {
        self.face_velocity || self.half_axis() > 0.0
    }
}
