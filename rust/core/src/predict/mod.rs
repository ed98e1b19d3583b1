//! Where a shot will go.
//!
//! A parabola misses a Godot body by hundreds of pixels, because the engine moves it by a rule of
//! its own, a tick at a time. This module steps that same rule.
//!
//! The [`PathDriver`] and [`aim`] are written once, over a [`Backend`]: a copy of the part of the scene
//! that the shot comes near, with one engine's tick. That copy starts with the shot's body alone and
//! is filled through a [`SceneQuery`], so the cost follows the path and not the size of the level.
//!
//! ```
//! use arcade_motion_core::predict::{Ballistics, solve};
//! use glam::Vec2;
//!
//! let ballistics = Ballistics { acceleration: Vec2::new(0.0, 980.0), damp: 0.1, step: 1.0 / 60.0 };
//! let shots = solve(&ballistics, Vec2::new(400.0, 0.0), Vec2::ZERO, 900.0);
//! assert_eq!(shots.len(), 2, "a low shot and a lob");
//! ```

mod aim;
mod backend;
pub mod backends;
mod ballistics;
mod cache;
mod certainty;
mod character;
mod clearance;
mod course;
mod departure;
mod doubt;
mod drag;
mod drawing;
mod driver;
mod ending;
mod field;
mod guide;
mod material;
mod pose_history;
mod scene;
mod script_move;
mod search;
mod sleep;
mod tracker;
mod trajectory;
mod version;

pub use aim::{aim, aim_character};
pub use backend::{Backend, CastHit, Perturbation, Simulation, TickOutcome, Tolerances};
pub use ballistics::solve;
pub use character::{
    Character, CharacterRules, CharacterStep, MotionHit, MotionTest, REST_TIME, Slide,
};
pub use clearance::{AreaOverlap, CharacterShot, Clearance, area_effects};
pub use course::Course;
pub use departure::{Departure, DepartureCause, FirstTick, PathCheck};
pub use doubt::{Doubt, DoubtReason};
pub use drag::{drag_on_ground, drag_velocity, steered_velocity};
pub use drawing::{DrawnPoint, PathLayout, PathMark};
pub use driver::{PathDriver, PathKind};
pub use field::{
    AreaEffect, Ballistics, BodyDamp, Field, Gravity, SpaceField, SpaceOverride, damp_factor,
};
pub use guide::GuideLimits;
pub use material::SurfaceMaterial;
pub use pose_history::PoseHistory;
pub use scene::{Coverage, SceneQuery, WholeScene};
pub use script_move::ScriptMove;
pub use search::{Directions, ShotGoal, ShotSearch};
pub use sleep::SleepRule;
pub use tracker::{MotionTracker, ObservedMotion, Placement};
pub use trajectory::{
    AreaEntry, BodyTrack, PathContact, PathPoint, Trajectory, fading, spaced_points,
};
pub use version::GodotVersion;

/// The longest time that a path may cover, and the longest flight that [`solve`] considers, in
/// seconds.
pub const MAX_DURATION: f32 = 30.0;

/// The most ticks that a path may cover, however short a tick is.
pub const MAX_TICKS: usize = 30_000;

/// How many ticks of `step` seconds make up `duration`. None do while time stands still.
pub fn tick_count(duration: f32, step: f32) -> usize {
    if step > 0.0 {
        ((duration / step).round() as usize).min(MAX_TICKS)
    } else {
        0
    }
}
