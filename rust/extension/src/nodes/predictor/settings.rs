//! A predictor's properties, in groups.

use std::ops::RangeInclusive;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{Ballistics, CharacterRules, GuideLimits, MAX_DURATION};
use godot::builtin::Color;

/// How a path is worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathMode {
    Physics,
    Geometric,
    Line,
}

/// When a path is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShowPath {
    Auto,
    Always,
    Never,
}

/// The range of `duration`.
pub const DURATION: RangeInclusive<f32> = 0.0..=MAX_DURATION;

/// The default values that depend on the unit of length.
pub struct Defaults<V> {
    pub launch_velocity: V,
    pub deceleration: f32,
    pub rest_speed: f32,
    pub departure_length: f32,
    pub max_speed: f32,
    pub spacing: f32,
    pub width: f32,
    pub fade_length: f32,
}

/// Those that shape a path.
#[derive(Clone, Copy)]
pub struct PathSettings {
    pub mode: PathMode,
    pub duration: f32,
    pub character: CharacterSettings,
    pub guide: GuideLimits,
}

/// Those for character bodies.
#[derive(Clone, Copy)]
pub struct CharacterSettings {
    pub bounce: f32,
    pub friction: f32,
    pub gravity_scale: f32,
    pub linear_damp: f32,
    pub deceleration: f32,
    pub rest_speed: f32,
}

impl CharacterSettings {
    /// A floating body has no `gravity`, and slows by `deceleration` instead.
    pub fn rules<V: Vector>(&self, gravity: Option<V>, step: f32) -> CharacterRules<V> {
        CharacterRules {
            ballistics: Ballistics {
                acceleration: gravity.unwrap_or_default() * self.gravity_scale,
                damp: self.linear_damp,
                step,
            },
            bounce: self.bounce,
            friction: self.friction,
            deceleration: gravity.map_or(self.deceleration, |_| 0.0),
            rest_speed: self.rest_speed,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineStyle {
    Dots,
    Line,
}

/// Those for drawing.
#[derive(Clone, Copy, PartialEq)]
pub struct PathStyle {
    pub line_style: LineStyle,
    pub spacing: f32,
    pub color: Color,
    pub other_color: Color,
    pub width: f32,
    pub fade_length: f32,
}
