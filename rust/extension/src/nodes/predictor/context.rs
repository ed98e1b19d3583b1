//! From a live body to a path or a shot: opens the scene, and hands it to core's driver.

use std::sync::Arc;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{
    Backend, PathDriver, PathKind, SpaceField, Trajectory, aim, tick_count,
};

use super::dimension::Dimension;
use super::flight::MotionTestLog;
use super::physics::{Unusable, check_access, tick_length};
use super::settings::{PathMode, PathSettings};
use super::shot_body::{BodyKind, ShotBody};

/// A path, with what drawing it needs.
#[derive(Clone, Default, PartialEq)]
pub struct Prediction<V> {
    pub path: Arc<Trajectory<V>>,
    /// The body's radius if it is round, else zero.
    pub radius: f32,
}

/// How much of the scene a prediction needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImportDetail {
    /// Where the shapes are.
    #[default]
    Shapes,
    /// Also which of them stop the shot, and which are balls.
    Obstacles,
    /// Where the shapes are, and which of them move.
    Character,
    /// The shot's dynamics, and the areas.
    Areas,
    /// All that the engine's tick depends on.
    Physics,
}

impl ImportDetail {
    pub fn has_dynamics(self) -> bool {
        matches!(self, Self::Areas | Self::Physics)
    }

    pub fn has_movement(self) -> bool {
        matches!(self, Self::Character | Self::Physics)
    }

    pub fn has_contacts(self) -> bool {
        matches!(self, Self::Obstacles | Self::Physics)
    }
}

/// What one prediction asks of the scene.
#[derive(Clone, Copy)]
pub struct ImportRequest {
    pub detail: ImportDetail,
    /// The length of a tick.
    pub step: f32,
    pub speed: f32,
    pub duration: f32,
    /// Whether a body's script is taken to leave its motion alone.
    pub trusts_scripts: bool,
    /// The shot's spin, in place of its own. In 2D it is about the z axis.
    pub spin: Option<glam::Vec3>,
}

impl ImportRequest {
    /// How far a shot from `start` could get.
    pub fn reach<V: Vector>(&self, field: &SpaceField<V>, start: V) -> f32 {
        (self.speed + field.at(start).gravity.length() * self.duration) * self.duration
    }
}

/// What predicting keeps between calls.
pub struct PredictionContext<D: Dimension> {
    cache: D::QueryCache,
    driver: PathDriver<D::World>,
    tester: D::MotionTester,
    /// Of the last character body predicted.
    pub test_log: MotionTestLog<D::Vector>,
}

impl<D: Dimension> Default for PredictionContext<D> {
    fn default() -> Self {
        Self {
            cache: Default::default(),
            driver: Default::default(),
            tester: Default::default(),
            test_log: Default::default(),
        }
    }
}

impl<D: Dimension> PredictionContext<D> {
    pub fn predict(
        &mut self,
        ball: &ShotBody<D>,
        mut velocity: D::Vector,
        settings: &PathSettings,
    ) -> Result<Prediction<D::Vector>, Unusable> {
        check_access(D::NAME)?;
        let space = ball.space()?;
        let mut test_motion;
        let (detail, kind) = match (settings.mode, &ball.kind) {
            (PathMode::Line, _) => (ImportDetail::Shapes, PathKind::Line),
            (PathMode::Geometric, _) => (ImportDetail::Obstacles, PathKind::Guide(settings.guide)),
            (PathMode::Physics, BodyKind::Rigid(_)) => (ImportDetail::Physics, PathKind::Rigid),
            (PathMode::Physics, BodyKind::Character(body)) => {
                velocity = D::along_free_axes(body, velocity);
                test_motion = self.test_log.recording(D::sweep(&mut self.tester, body));
                let kind = PathKind::Character {
                    rules: D::rules(body, space, &settings.character),
                    margin: D::CLEARANCE,
                    test_motion: &mut test_motion,
                };
                (ImportDetail::Character, kind)
            }
        };
        let request = ImportRequest {
            detail,
            step: tick_length(),
            speed: velocity.length(),
            trusts_scripts: false,
            spin: None,
            duration: settings.duration,
        };
        let (world, mut query) =
            D::open(&mut self.cache, ball, space, request).ok_or(Unusable::Shapeless)?;
        let (radius, ticks) = (
            world.shot_radius(),
            tick_count(request.duration, request.step),
        );
        let path = self
            .driver
            .predict(world, &mut query, kind, velocity, ticks);
        Ok(Prediction { path, radius })
    }

    /// The launches of `speed` that meet a target, given as its position and velocity.
    pub fn solve(
        &mut self,
        ball: &ShotBody<D>,
        [target, velocity]: [D::Vector; 2],
        speed: f32,
        settings: &PathSettings,
    ) -> Result<Vec<D::Vector>, Unusable> {
        check_access(D::NAME)?;
        let space = ball.space()?;
        let detail = match ball.kind {
            BodyKind::Rigid(_) => ImportDetail::Areas,
            BodyKind::Character(_) => ImportDetail::Shapes,
        };
        let request = ImportRequest {
            detail,
            step: tick_length(),
            speed,
            trusts_scripts: false,
            spin: None,
            duration: settings.duration,
        };
        let (mut world, _) =
            D::open(&mut self.cache, ball, space, request).ok_or(Unusable::Shapeless)?;
        Ok(match &ball.kind {
            BodyKind::Rigid(_) => aim(&mut world, target, velocity, speed),
            BodyKind::Character(body) => D::rules(body, space, &settings.character).solve(
                target - world.body(0).1,
                velocity,
                speed,
            ),
        })
    }
}
