//! Where a shot will go.
//!
//! A parabola misses a Godot body by hundreds of pixels, because the engine moves it by a rule of
//! its own, a tick at a time. This module steps that same rule. The types at this level serve 2D
//! and 3D alike, through [`Vector`]; a tick of free flight costs a few nanoseconds.
//!
//! ```
//! use arcade_motion_core::predict::{Flight, solve};
//! use glam::Vec2;
//!
//! let flight = Flight { acceleration: Vec2::new(0.0, 980.0), damp: 0.1, step: 1.0 / 60.0 };
//! let shots = solve(&flight, Vec2::new(400.0, 0.0), Vec2::ZERO, 900.0);
//! assert_eq!(shots.len(), 2, "a low shot and a lob");
//! ```

mod aim;
mod character;
mod departure;
pub mod dim2;
pub mod dim3;
mod drift;
mod field;
mod material;
mod path;
mod sleep;
mod version;

pub use aim::{drag_velocity, solve};
pub use character::{Character, CharacterRules, Hit, ScriptMove, Sweep};
pub use departure::{Cause, Departure, FirstTick, PathCheck};
pub use drift::{Drift, Pace, Stand};
pub use field::{AreaEffect, BodyDamp, Field, Flight, Gravity, Override, SpaceField, damp_factor};
pub use material::Material;
pub use path::{Contact, Guide, Path, Point, Track, fading, spaced_points};
pub use sleep::SleepRule;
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
