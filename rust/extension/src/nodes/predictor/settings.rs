//! A predictor's properties, in groups.

use std::ops::RangeInclusive;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{
    CharacterRules, CharacterStep, DrawnPoint, Gravity, GuideLimits, MAX_DURATION, PathLayout,
    PathMark, SpaceField, Trajectory,
};
use glam::Vec3;
use godot::classes::{Gradient, Texture2D};
use godot::prelude::*;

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
    pub marker_size: f32,
    /// A slower contact is a roll.
    pub least_bounce_speed: f32,
}

/// A launch as the body gets it.
#[derive(Clone, Copy, PartialEq)]
pub struct Launch<V> {
    pub velocity: V,
    /// In place of a rigid body's own. In 2D it is about the z axis.
    pub spin: Option<Vec3>,
}

/// Those that shape a path.
#[derive(Clone, Copy)]
pub struct PathSettings {
    pub mode: PathMode,
    pub duration: f32,
    /// `launch_spin`. In 2D it is about the z axis.
    pub spin: Vec3,
    pub trusts_scripts: bool,
    pub stop_at_areas: u32,
    pub character: CharacterSettings,
    pub guide: GuideLimits,
}

impl PathSettings {
    /// The spin that a launch gives, unless the body keeps its own.
    pub fn launch_spin(&self) -> Option<Vec3> {
        (self.spin != Vec3::ZERO).then_some(self.spin)
    }
}

/// The values of `character_step`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepChoice {
    Auto,
    Ball,
    Bounce,
    Remainder,
    Slide,
    Overlap,
}

/// The loop that moves one body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BodyStep {
    pub step: CharacterStep,
    /// Whether it is the loop of the body's own script, which is then left to fly it.
    pub is_scripted: bool,
    /// Whether that was only seen from how the body moves, so that its bounces are a guess.
    pub is_inferred: bool,
}

impl StepChoice {
    /// `sweeps_itself` tells whether the body's script is moving it steadily by `move_and_collide`.
    pub fn for_body(self, is_area: bool, sweeps_itself: impl FnOnce() -> bool) -> BodyStep {
        let (step, is_scripted) = match self {
            Self::Auto if is_area => (CharacterStep::Overlap, false),
            Self::Auto if sweeps_itself() => (CharacterStep::Bounce, true),
            Self::Auto | Self::Ball => (CharacterStep::Ball, false),
            Self::Bounce => (CharacterStep::Bounce, true),
            Self::Remainder => (CharacterStep::BounceWithRemainder, true),
            Self::Slide => (CharacterStep::Slide, true),
            Self::Overlap => (CharacterStep::Overlap, true),
        };
        BodyStep {
            step,
            is_scripted,
            is_inferred: is_scripted && self == Self::Auto,
        }
    }
}

/// Those for character bodies and areas.
#[derive(Clone, Copy)]
pub struct CharacterSettings {
    pub choice: StepChoice,
    pub bounce: f32,
    pub friction: f32,
    pub gravity_scale: f32,
    pub linear_damp: f32,
    pub deceleration: f32,
    pub rest_speed: f32,
    pub step_gravity_scale: f32,
    pub step_bounce: f32,
}

/// What the rules of a character body take from it and from its space.
pub struct CharacterContext<V> {
    pub field: SpaceField<V>,
    pub floats: bool,
    /// One for each axis that it may move along.
    pub free_axes: V,
    pub tick_length: f32,
}

/// The ticks by which `get_gravity` is behind a script's moves.
const SCRIPT_AREA_LAG: usize = 2;

impl CharacterSettings {
    /// A floating ball is seen from above: it feels only areas, and slows by `deceleration`.
    pub fn rules<V: Vector>(
        &self,
        step: CharacterStep,
        body: CharacterContext<V>,
    ) -> CharacterRules<V> {
        let is_ball = step == CharacterStep::Ball;
        let is_from_above = is_ball && body.floats;
        let gravity_scale = match step {
            CharacterStep::Slide if body.floats => 0.0,
            CharacterStep::Ball | CharacterStep::Slide => self.gravity_scale,
            _ => self.step_gravity_scale,
        };
        CharacterRules {
            step,
            tick_length: body.tick_length,
            field: SpaceField {
                gravity: match is_from_above {
                    true => Gravity::Uniform(V::ZERO),
                    false => body.field.gravity,
                },
                linear_damp: self.linear_damp,
                angular_damp: 0.0,
            },
            gravity_scale: body.free_axes * gravity_scale,
            area_lag: if is_ball { 0 } else { SCRIPT_AREA_LAG },
            bounce: if is_ball {
                self.bounce
            } else {
                self.step_bounce
            },
            friction: self.friction,
            deceleration: f32::from(is_from_above) * self.deceleration,
            // A script's loop goes on however slow the body is.
            rest_speed: f32::from(is_ball) * self.rest_speed,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineStyle {
    Dots,
    Line,
}

/// Where the marker is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkerPlace {
    None,
    Landing,
    End,
}

/// Those for drawing.
#[derive(Clone)]
pub struct PathStyle {
    pub line_style: LineStyle,
    pub spacing: f32,
    pub color: Color,
    pub other_color: Color,
    pub width: f32,
    pub fade_length: f32,
    /// All of them if it is negative.
    pub drawn_bounces: i32,
    pub start_distance: f32,
    pub screen_width: f32,
    pub march_speed: f32,
    pub texture: Option<Gd<Texture2D>>,
    pub gradient: Option<Gd<Gradient>>,
    pub marker: MarkerPlace,
    pub marker_size: f32,
    pub marker_texture: Option<Gd<Texture2D>>,
    pub least_bounce_speed: f32,
}

impl PathStyle {
    /// For points that have marched by `offset`.
    pub fn layout(&self, offset: f32) -> PathLayout {
        let is_plain_line = self.line_style == LineStyle::Line && self.texture.is_none();
        PathLayout {
            bounces: usize::try_from(self.drawn_bounces).ok(),
            least_bounce_speed: self.least_bounce_speed,
            start_distance: self.start_distance,
            spacing: self.spacing,
            offset: (self.march_speed != 0.0 && !is_plain_line).then_some(offset),
            is_joined: self.line_style == LineStyle::Line,
            fade_length: self.fade_length,
        }
    }

    /// The colour of a point of the shot's own way, or of another body's.
    pub fn color_at<V>(&self, point: &DrawnPoint<V>, is_own: bool) -> Color {
        let color = match (&self.gradient, is_own) {
            (Some(gradient), true) => self.color * gradient.clone().sample(point.share),
            (None, true) => self.color,
            (_, false) => self.other_color,
        };
        color.with_alpha(color.a * point.opacity)
    }

    pub fn mark<V: Vector>(&self, path: &Trajectory<V>) -> Option<PathMark<V>> {
        match self.marker {
            MarkerPlace::None => None,
            MarkerPlace::Landing => self.layout(0.0).landing(path),
            MarkerPlace::End => self.layout(0.0).end(path),
        }
    }
}
