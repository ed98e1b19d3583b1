//! Many moving, colliding things in flat arrays.
//!
//! A [`Swarm`] has no object for each member. A tick takes them a few hundred at a time, while
//! they are in cache: the motion gives each its travel, a grid picks out the few that are near a
//! collider, those are swept, and all move. Cost is linear in the members, and a tick allocates
//! nothing once warm.
//!
//! ```
//! use arcade_motion_core::collision::{Colliders, Shape};
//! use arcade_motion_core::motion::Program;
//! use arcade_motion_core::swarm::{Look, Swarm, World};
//! use glam::{Affine2, vec2};
//!
//! let mut colliders = Colliders::default();
//! let ball = Shape::Circle { radius: 16.0 }.into();
//! colliders.insert(7, vec![ball], Affine2::from_translation(vec2(100.0, 0.0)));
//!
//! let mut swarm = Swarm::default();
//! swarm.spawn(&[vec2(0.0, 0.0)], &[vec2(12_000.0, 0.0)], Look::default()).unwrap();
//! swarm.tick(1.0 / 60.0, World::new(&Program::default(), &mut colliders));
//! assert_eq!(swarm.hits()[0].position, vec2(84.0, 0.0));
//! assert!(swarm.members.is_empty());
//! ```

mod emitter;
mod hits;
mod ids;
mod instances;
mod margin;
mod members;
mod tick;

use std::fmt;
use std::ops::Range;

use glam::Vec2;

pub use emitter::{Cadence, Pattern, Volley};
pub use hits::{Hit, OnHit};
pub use ids::MemberId;
pub use instances::{Layout, Placement, Sheet};
pub use members::{Look, Members};
pub use tick::World;

use crate::collision::Bounds;
use crate::lanes::{LANES, Vec2x4};
use crate::motion::{Neighbours, Target};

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
pub struct Settings {
    /// Of a member at scale 1, in pixels.
    pub radius: f32,
    /// Seconds; 0 is for ever.
    pub lifetime: f64,
    /// Where members' centres may be.
    pub bounds: Option<Bounds>,
    /// What happens past them.
    pub at_bounds: AtBounds,
    /// What a hit does to a member.
    pub on_hit: OnHit,
    /// Spawning past this is refused.
    pub max_members: usize,
    /// Members are drawn turned the way that they move.
    pub face_velocity: bool,
    /// Members are drawn between ticks.
    pub interpolated: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            radius: 4.0,
            lifetime: 0.0,
            bounds: None,
            at_bounds: AtBounds::default(),
            on_hit: OnHit::default(),
            max_members: 1_000_000,
            face_velocity: true,
            interpolated: false,
        }
    }
}

/// Why nothing was spawned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpawnError {
    /// The counts of positions and of velocities.
    UnequalLengths(usize, usize),
    /// Which array, the index in it, and the value there.
    OutOfRange(&'static str, usize, Vec2),
    /// How many there would be, and how many there may be.
    Full(usize, usize),
}

impl fmt::Display for SpawnError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnequalLengths(positions, velocities) => {
                write!(
                    f,
                    "there are {positions} positions but {velocities} velocities"
                )
            }
            Self::OutOfRange(array, index, Vec2 { x, y }) => {
                write!(
                    f,
                    "{array} {index} is ({x}, {y}), but must be finite and within {FURTHEST:e}"
                )
            }
            Self::Full(wanted, most) => {
                write!(
                    f,
                    "that would make {wanted} members, but max_members is {most}"
                )
            }
        }
    }
}

impl std::error::Error for SpawnError {}

/// Whether a vector will do as a member's position or velocity.
#[inline]
pub fn in_range(vector: Vec2) -> bool {
    (vector.x.abs() <= FURTHEST) & (vector.y.abs() <= FURTHEST)
}

/// Members that are to appear part of the way through the coming tick.
#[derive(Debug, Default)]
struct Waiting {
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    /// Each volley's members, look and delay.
    volleys: Vec<(Range<usize>, Look, f64)>,
}

/// Members, and the rules that they move by.
#[derive(Default)]
pub struct Swarm {
    /// The rules.
    pub settings: Settings,
    /// The members.
    pub members: Members,
    clock: f64,
    /// In the last tick there was no motion, so each member faces along its velocity.
    flew_straight: bool,
    waiting: Waiting,
    referee: hits::Referee,
    margin: margin::Margin,
    neighbours: Neighbours,
    /// During the current step.
    targets: Vec<Option<Target>>,
    doomed: Vec<u32>,
}

impl Swarm {
    /// Adds all of these members or none, and gives their indices.
    // Inlined, its loops fold away for a single member.
    #[inline(always)]
    pub fn spawn(
        &mut self,
        positions: &[Vec2],
        velocities: &[Vec2],
        look: Look,
    ) -> Result<Range<usize>, SpawnError> {
        self.admit(positions, velocities, self.waiting.positions.len())?;
        let first = self.members.len();
        self.track();
        self.members.add(positions, velocities, look, self.clock);
        Ok(first..self.members.len())
    }

    /// Adds members `delay` seconds into the coming tick, so that they fly for only the rest of it.
    pub fn spawn_later(
        &mut self,
        shots: impl Iterator<Item = (Vec2, Vec2)>,
        look: Look,
        delay: f64,
    ) -> Result<(), SpawnError> {
        let first = self.waiting.positions.len();
        for (position, velocity) in shots {
            self.waiting.positions.push(position);
            self.waiting.velocities.push(velocity);
        }
        let Waiting {
            positions,
            velocities,
            ..
        } = &self.waiting;
        let (admitted, end) = (
            self.admit(&positions[first..], &velocities[first..], first),
            positions.len(),
        );
        if admitted.is_ok() {
            self.waiting.volleys.push((first..end, look, delay));
        } else {
            self.waiting.positions.truncate(first);
            self.waiting.velocities.truncate(first);
        }
        admitted
    }

    #[inline(always)]
    fn admit(
        &self,
        positions: &[Vec2],
        velocities: &[Vec2],
        waiting: usize,
    ) -> Result<(), SpawnError> {
        if positions.len() != velocities.len() {
            return Err(SpawnError::UnequalLengths(
                positions.len(),
                velocities.len(),
            ));
        }
        let wanted = self.members.len() + waiting + positions.len();
        if wanted > self.settings.max_members && !positions.is_empty() {
            return Err(SpawnError::Full(wanted, self.settings.max_members));
        }
        for (array, vectors) in [("position", positions), ("velocity", velocities)] {
            if let Some(index) = vectors.iter().position(|vector| !in_range(*vector)) {
                return Err(SpawnError::OutOfRange(array, index, vectors[index]));
            }
        }
        Ok(())
    }

    /// Removes every member, and those still to appear.
    pub fn clear(&mut self) {
        self.members.clear();
        self.waiting.clear();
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
        self.members.memory.fill(0);
    }

    /// Whether a tick would have nothing to move.
    pub fn is_idle(&self) -> bool {
        self.members.is_empty() && self.waiting.volleys.is_empty()
    }

    /// The hits of the last tick. One member's are in the order in which they happened.
    pub fn hits(&self) -> &[Hit] {
        &self.referee.hits
    }

    /// Brings the arrays that only drawing needs into line with the settings.
    #[inline]
    pub fn track(&mut self) {
        self.members
            .track(self.settings.face_velocity, self.settings.interpolated);
    }
}

impl Waiting {
    fn clear(&mut self) {
        self.positions.clear();
        self.velocities.clear();
        self.volleys.clear();
    }
}
