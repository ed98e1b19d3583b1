//! Many moving, colliding things in flat arrays.
//!
//! A [`Swarm`] has no object for each member, but a group of arrays for each motion in use. A step
//! takes a group's members a few hundred at a time, while they are in cache: the motion gives each
//! its displacement, a grid picks out the few near a collider, those are swept, and all move. Cost
//! is linear in the members, and a step on one thread allocates nothing once warm.
//!
//! ```
//! use arcade_motion_core::collision::{CollisionWorld, ColliderFilter};
//! use arcade_motion_core::geometry::Shape;
//! use arcade_motion_core::swarm::{Environment, Appearance, Swarm};
//! use glam::{Affine2, vec2};
//!
//! let mut world = CollisionWorld::default();
//! let ball = Shape::Circle { radius: 16.0 }.into();
//! world.insert(7, vec![ball], Affine2::from_translation(vec2(100.0, 0.0)));
//!
//! let mut swarm = Swarm::default();
//! swarm.spawn(&[vec2(0.0, 0.0)], &[vec2(12_000.0, 0.0)], Appearance::default()).unwrap();
//! let colliders = world.prepare_view(ColliderFilter::ALL, swarm.sweep_hint());
//! let events = swarm.step(1.0 / 60.0, &Environment { colliders, ..Environment::default() });
//! assert_eq!(events.hits[0].position, vec2(84.0, 0.0));
//! assert!(swarm.members.is_empty());
//! ```

mod advance;
mod children;
mod collide;
mod column;
mod effects;
mod emitter;
mod group;
mod hits;
mod ids;
mod instances;
mod margin;
mod members;
mod numbers;
mod patterns;
mod pictures;
mod queries;
mod rebound;
mod removal;
mod script;
mod settings;
mod shooters;
mod space;
mod spawn;
mod stage;
mod steer;
mod style;
mod tick;
mod workers;

use std::sync::Arc;

use glam::Vec2;

pub use effects::{Effects, Ramp, ScaleRamp, Transition};
pub use emitter::{CurveMode, DueVolley, Volley, VolleyCounter, VolleyPattern, VolleyTimer};
pub use hits::{MemberHit, OnHit};
pub use ids::{MemberId, MemberIndex};
pub use instances::{InstanceLayout, InstancePlacement, SpriteSheet};
pub use members::Members;
pub use numbers::NumberTable;
pub use removal::{Removal, RemovalReason};
pub use script::ScriptCall;
pub use settings::{AtBounds, BoundsMovement, SwarmSettings};
pub use shooters::Shooter;
pub use spawn::SpawnError;
pub use style::{Appearance, MemberValues, MotionKey, Shot, ShotStyle};
pub use tick::{Environment, StepEvents};
pub use workers::Workers;

use crate::motion::{Neighbours, Program, Target};

/// No coordinate of a position or a velocity may be larger. A member that flies further is removed.
pub const FURTHEST: f32 = 1e9;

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
    /// What members' looks go through.
    pub effects: Effects,
    /// The members.
    pub members: Members,
    pending: spawn::PendingShots,
    children: children::Children,
    patterns: patterns::Patterns,
    shooters: shooters::Shooters,
    /// What the current step has found so far, or what the last one found.
    findings: stage::Findings,
    /// One for each part of a group that is shared among threads.
    part_findings: Vec<stage::Findings>,
    /// Who was inside what, and who was grazing what, when the slice before ended.
    were_inside: Vec<hits::Overlap>,
    were_grazing: Vec<hits::Overlap>,
    removals: removal::RemovalLog,
    afterimages: effects::Afterimages,
    margin: margin::MarginEstimator,
    neighbours: Neighbours,
    /// During the current slice, in the swarm's own space and time.
    targets: Vec<Option<Target>>,
}

impl Swarm {
    /// Says how the members with this key move. Until then they fly straight. They carry on if only
    /// parameters have changed, and otherwise start afresh.
    pub fn set_motion(&mut self, key: MotionKey, program: Arc<Program>) {
        let number = self.members.find_or_add_group(key);
        let group = &mut self.members.groups[number];
        let old = std::mem::replace(&mut group.program, program);
        if !old.shares_layout_with(&group.program) {
            group.restart_motion();
        }
    }

    /// Has the members with this key start their motion afresh from where they are.
    pub fn restart_motion(&mut self, key: MotionKey) {
        if let Some(number) = self.members.find_group(key) {
            self.members.groups[number].restart_motion();
        }
    }

    /// Every motion that it knows.
    pub fn motions(&self) -> impl Iterator<Item = (MotionKey, &Arc<Program>)> {
        let groups = self.members.groups.iter();
        groups.map(|group| (group.key, &group.program))
    }

    /// The keys of the motions that members have, or that shots still to appear have.
    pub fn motions_in_use(&self) -> impl Iterator<Item = MotionKey> {
        let groups = self.members.groups.iter().filter(|group| group.len() > 0);
        let held = self.held_styles().map(|style| style.motion);
        groups.map(|group| group.key).chain(held)
    }

    /// Forgets the motions that no member has and that are not wanted.
    pub fn retain_motions(&mut self, is_wanted: impl Fn(MotionKey) -> bool) {
        self.members.retain_groups(is_wanted);
    }

    /// Every [`ShotStyle::target`] in use, perhaps many times over.
    pub fn targets_in_use(&self) -> impl Iterator<Item = u32> {
        let groups = self.members.groups.iter();
        let own = groups.flat_map(|group| group.targets.as_slice()).copied();
        own.chain(self.held_styles().map(|style| style.target))
    }

    /// Every [`ShotStyle::data`] in use, also by the removed members that can still be read.
    pub fn data_in_use(&self) -> impl Iterator<Item = u32> {
        let groups = self.members.groups.iter();
        let own = groups.flat_map(|group| group.data.as_slice()).copied();
        own.chain(self.held_styles().map(|style| style.data))
            .chain(self.removals.all().map(|removal| removal.values.data))
    }

    /// The [`ShotStyle::shooter`] for a gun. It holds until the next step, and while a shot has it.
    pub fn shooter_number(&mut self, shooter: &Shooter) -> u32 {
        self.shooters.number_of(shooter)
    }

    /// The styles of all that may yet become members.
    fn held_styles(&self) -> impl Iterator<Item = ShotStyle> {
        let pending = self.pending.volleys.iter().map(|volley| volley.style);
        pending
            .chain(self.children.styles())
            .chain(self.patterns.styles())
    }

    fn release_unused_shooters(&mut self) {
        if self.shooters.table.has_doubled() {
            let held: Vec<_> = self.held_styles().map(|style| style.shooter).collect();
            let groups = self.members.groups.iter();
            let own = groups.flat_map(|group| group.shooters.as_slice()).copied();
            self.shooters.release_unused(own.chain(held));
        }
    }

    /// Whether a step would have nothing to move.
    pub fn is_idle(&self) -> bool {
        self.members.is_empty() && self.patterns.is_idle() && self.held_styles().next().is_none()
    }

    /// Brings the arrays that drawing needs into line with the settings.
    pub fn sync_drawing_columns(&mut self) {
        for group in &mut self.members.groups {
            group.sync_drawing_columns(&self.settings);
        }
    }
}
