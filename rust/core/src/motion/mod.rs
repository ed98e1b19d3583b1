//! Motions: how a thing's position and velocity change each tick.
//!
//! A [`Motion`] is a tree of parameters with no state. It compiles to a [`Program`], which steps
//! any number of [`Member`]s; each brings its own [`Program::state_words`] of state, all zero at
//! first. A step returns a displacement and leaves applying it to the owner, who may slide a body
//! or sweep a bullet along it. A step allocates nothing.
//!
//! A member has a *base* that steering and forces move, and *offsets* (wave, orbit, path) are
//! added on top. Steering sees the base, so a zig-zag does not disturb a chase.
//!
//! ```
//! use arcade_motion_core::motion::{Chase, Member, NoObstacles, Program, Target};
//! use glam::Vec2;
//!
//! let program = Program::new(&Chase::default().into()).unwrap();
//! let mut state = vec![0; program.state_words()];
//! let goal = Vec2::new(30.0, 40.0);
//! let mut member = Member { target: Some(Target::at(goal)), ..Member::default() };
//! for _ in 0..60 {
//!     let step = program.step(&mut member, &mut state, 1.0 / 60.0, &NoObstacles);
//!     member.position += step.displacement;
//! }
//! assert_eq!(member.position, goal);
//! ```

mod accelerate;
mod agent;
mod aim;
mod anchor;
mod arrive;
mod avoid;
mod axis;
mod batch;
mod behaviour;
mod blend;
mod chase;
mod events;
mod fire;
mod flee;
mod flock;
mod hand_over;
mod homing;
mod member;
mod mix;
mod neighbours;
mod orbit;
mod pass;
mod path;
mod polyline;
mod program;
mod push;
mod schedule;
mod script;
mod slice;
mod speed;
mod spring;
mod states;
mod step;
mod tile;
mod wander;
mod wave;

pub use accelerate::Accelerate;
pub use agent::Agent;
pub use aim::{Aim, AimMode};
pub use anchor::Anchor;
pub use arrive::Arrive;
pub use avoid::{Avoid, NoObstacles, Obstacles};
pub use batch::{Batch, Report};
pub use behaviour::{Coast, Leaf, Offset};
pub(crate) use blend::Blend;
pub use chase::Chase;
pub use events::{MotionEvent, MotionStatus};
pub use fire::{Fire, FireTrigger, Firing, fan};
pub use flee::Flee;
pub use flock::Flock;
pub use homing::Homing;
pub use member::{Member, Target, TargetTracker};
pub use neighbours::Neighbours;
pub use orbit::{Orbit, OrbitState};
pub use path::{AtEnd, Path};
pub use polyline::Polyline;
pub use program::{MAX_LEAVES, Program, TooManyMotions};
pub use push::{DEFAULT_PUSH_DAMP, PushFade};
pub use script::{Script, ScriptInput, ScriptSlot};
pub use speed::{Speed, SpeedCurve};
pub use states::{MemberState, States, StatesMut};
pub(crate) use step::LONGEST_SLICE;
pub use step::Step;
pub use tile::TILE;
pub use wander::Wander;
pub use wave::{Wave, WaveState, Waveform};

/// How long a hand-over takes unless a sequence says otherwise, in seconds.
pub const DEFAULT_BLEND_TIME: f32 = 0.5;

/// One motion, or several combined.
#[derive(Clone, Debug)]
pub struct Motion {
    /// What it does.
    pub kind: MotionKind,
    /// Seconds after which it ends. Zero is never; but a [`Speed`] or an [`Aim`] takes this long, and
    /// with zero no time.
    pub duration: f32,
    /// Its share in a stack: steering is averaged by weight, and offsets and forces scaled by it.
    pub weight: f32,
}

/// What a [`Motion`] does.
#[derive(Clone, Debug)]
pub enum MotionKind {
    /// One behaviour.
    Leaf(Leaf),
    /// All at once. It arrives when any of them does.
    Stack(Vec<Motion>),
    /// One after another; each ends after its duration or on arrival.
    Sequence {
        /// The motions, in turn.
        steps: Vec<Motion>,
        /// Whether the first follows the last.
        looping: bool,
        /// Seconds over which each hand-over is smoothed.
        blend_time: f32,
    },
}

impl Motion {
    /// `motions`, all at once.
    pub fn stack(motions: impl Into<Vec<Motion>>) -> Self {
        MotionKind::Stack(motions.into()).into()
    }

    /// `steps`, one after another.
    pub fn sequence(steps: impl Into<Vec<Motion>>, looping: bool) -> Self {
        Self::from(MotionKind::Sequence {
            steps: steps.into(),
            looping,
            blend_time: DEFAULT_BLEND_TIME,
        })
    }

    /// This motion, ending after `duration` seconds.
    pub fn lasting(self, duration: f32) -> Self {
        Self { duration, ..self }
    }
}

impl From<MotionKind> for Motion {
    fn from(kind: MotionKind) -> Self {
        Self {
            kind,
            duration: 0.0,
            weight: 1.0,
        }
    }
}
