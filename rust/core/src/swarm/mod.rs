//! Many moving, colliding things in flat arrays.
//!
//! A [`Swarm`] has no object for each member. A step takes them a few hundred at a time, while
//! they are in cache: the motion gives each its displacement, a grid picks out the few near a
//! collider, those are swept, and all move. Cost is linear in the members, and a step allocates
//! nothing once warm.
//!
//! ```
//! use arcade_motion_core::collision::{CollisionWorld, ColliderFilter};
//! use arcade_motion_core::geometry::Shape;
//! use arcade_motion_core::motion::Program;
//! use arcade_motion_core::swarm::{Environment, Appearance, Swarm};
//! use glam::{Affine2, vec2};
//!
//! let mut world = CollisionWorld::default();
//! let ball = Shape::Circle { radius: 16.0 }.into();
//! world.insert(7, vec![ball], Affine2::from_translation(vec2(100.0, 0.0)));
//!
//! let (mut swarm, straight) = (Swarm::default(), Program::default());
//! swarm.spawn(&[vec2(0.0, 0.0)], &[vec2(12_000.0, 0.0)], Appearance::default()).unwrap();
//! let colliders = world.prepare_view(ColliderFilter::ALL, swarm.sweep_hint());
//! let events = swarm.step(1.0 / 60.0, &Environment { colliders, ..Environment::new(&straight) });
//! assert_eq!(events.hits[0].position, vec2(84.0, 0.0));
//! assert!(swarm.members.is_empty());
//! ```

mod advance;
mod collide;
mod emitter;
mod hits;
mod ids;
mod instances;
mod margin;
mod members;
mod rebound;
mod shooters;
mod spawn;
mod tick;

use glam::Vec2;

pub use emitter::{DueVolley, Volley, VolleyPattern, VolleyTimer};
pub use hits::{MemberHit, OnHit};
pub use ids::MemberId;
pub use instances::{InstanceLayout, InstancePlacement, SpriteSheet};
pub use members::{Appearance, MemberValues, Members};
pub use shooters::Shooter;
pub use spawn::SpawnError;
pub use tick::{Environment, StepEvents};

use crate::math::Aabb;
use crate::math::lanes::{LANES, Vec2x4};
use crate::motion::{DEFAULT_PUSH_DAMP, MotionEvent, Neighbours, Target};

/// No coordinate of a position or a velocity may be larger. A member that flies further is removed.
pub const FURTHEST: f32 = 1e9;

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

/// What holds for all members. Any of it may change between ticks.
#[derive(Clone, Copy, Debug)]
pub struct SwarmSettings {
    /// Of a member at scale 1, in pixels.
    pub radius: f32,
    /// Seconds; 0 is for ever.
    pub lifetime: f64,
    /// Where members' centres may be.
    pub bounds: Option<Aabb>,
    /// What happens past them.
    pub at_bounds: AtBounds,
    /// What a hit does to a member.
    pub on_hit: OnHit,
    /// Per second: a push falls by a factor e in `1 / push_damp` seconds.
    pub push_damp: f32,
    /// Spawning past this is refused.
    pub max_members: usize,
    /// Members are drawn turned the way that they move.
    pub face_velocity: bool,
    /// Members are drawn between ticks.
    pub interpolated: bool,
    /// A step lists [`StepEvents::motion`], for which it does without its fastest loops.
    pub reports_motion_events: bool,
}

impl Default for SwarmSettings {
    fn default() -> Self {
        Self {
            radius: 4.0,
            lifetime: 0.0,
            bounds: None,
            at_bounds: AtBounds::default(),
            on_hit: OnHit::default(),
            push_damp: DEFAULT_PUSH_DAMP,
            max_members: 1_000_000,
            face_velocity: true,
            interpolated: false,
            reports_motion_events: false,
        }
    }
}

/// Whether a vector will do as a member's position or velocity.
#[inline]
pub fn in_range(vector: Vec2) -> bool {
    (vector.x.abs() <= FURTHEST) & (vector.y.abs() <= FURTHEST)
}

/// Members, and the rules that they move by.
#[derive(Default)]
pub struct Swarm {
    /// The rules.
    pub settings: SwarmSettings,
    /// The members.
    pub members: Members,
    clock: f64,
    /// In the last tick there was no motion, so each member faces along its velocity.
    flew_straight: bool,
    pending: spawn::PendingShots,
    shooters: shooters::Shooters,
    resolver: hits::HitResolver,
    /// Of the last step.
    motion_events: Vec<(MemberId, MotionEvent)>,
    /// Those that hit something in the last step and did not outlive it, by id.
    last_values: Vec<(MemberId, MemberValues)>,
    margin: margin::MarginEstimator,
    neighbours: Neighbours,
    /// During the current slice.
    targets: Vec<Option<Target>>,
    to_remove: Vec<u32>,
}

impl Swarm {
    /// Removes every member, and those still to appear.
    pub fn clear(&mut self) {
        self.members.clear();
        self.pending.clear();
    }

    /// The indices of the members that touch a circle, in rising order.
    pub fn in_circle(&self, centre: Vec2, radius: f32) -> Vec<usize> {
        let members = &self.members;
        let reach_squared = |scale: f32| (radius + self.settings.radius * scale).powi(2);
        let furthest = reach_squared(members.largest_scale);
        let mut inside = Vec::new();
        for first in (0..members.len()).step_by(LANES) {
            let distances =
                (Vec2x4::load(&members.positions, first) - Vec2x4::splat(centre)).length_squared();
            if distances.simd_le(furthest).any() {
                let four = (first..members.len()).zip(distances.to_array());
                let touching = four.filter(|&(index, distance)| {
                    distance <= reach_squared(members.scales.get(index))
                });
                inside.extend(touching.map(|(index, _)| index));
            }
        }
        inside
    }

    /// Has every member start its motion afresh from where it is.
    pub fn restart_motion(&mut self) {
        self.members.state.fill(0);
        self.members.statuses.values = None;
    }

    /// Whether a step would have nothing to move.
    pub fn is_idle(&self) -> bool {
        self.members.is_empty() && self.pending.volleys.is_empty()
    }

    /// Whether a member has [`values`](Self::values).
    #[inline]
    pub fn knows(&self, id: MemberId) -> bool {
        self.members.index(id).is_some() || self.values(id).is_some()
    }

    /// A member's values, if it is alive or if the last step removed it after a hit.
    #[inline]
    pub fn values(&self, id: MemberId) -> Option<MemberValues> {
        match self.members.index(id) {
            Some(index) => Some(self.members.values(index)),
            None => {
                let place = self.last_values.binary_search_by_key(&id, |(id, _)| *id);
                place.ok().map(|place| self.last_values[place].1)
            }
        }
    }

    /// For a tick with no step, after which the members that the last one removed are forgotten.
    pub fn skip_step(&mut self) {
        self.last_values.clear();
    }

    /// Brings the arrays that only drawing needs into line with the settings.
    #[inline]
    pub fn sync_drawing_columns(&mut self) {
        self.members
            .sync_drawing_columns(self.settings.face_velocity, self.settings.interpolated);
    }
}
