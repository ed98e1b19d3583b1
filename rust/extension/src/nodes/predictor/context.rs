//! From a live body to a path or a shot: opens the scene, and hands it to core's driver.

use std::sync::Arc;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{
    AreaEffect, Backend, CharacterShot, CharacterStep, DoubtReason, PathDriver, PathKind,
    SceneQuery, ShotSearch, SpaceField, Trajectory, aim, aim_character, area_effects, tick_count,
};
use glam::Vec3;
use godot::prelude::*;

use super::bodies::object_of;
use super::dimension::Dimension;
use super::flight::MotionTestLog;
use super::physics::{Unusable, check_access, tick_length};
use super::settings::{BodyStep, PathMode, PathSettings};
use super::shot_body::{BodyKind, ShotBody};
use crate::runtime::convert::id_of;

/// A path, with what drawing it needs.
#[derive(Clone, Default, PartialEq)]
pub struct Prediction<V> {
    pub path: Arc<Trajectory<V>>,
    /// The body's radius if it is round, else zero.
    pub radius: f32,
    /// The tick at which `stop_at_areas` ends the body's own way.
    pub stopped_at: Option<usize>,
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
    pub spin: Option<Vec3>,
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
    pub tester: D::MotionTester,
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

/// A body, and all else that its path depends on but the launch velocity.
pub struct ShotSetup<'a, D: Dimension> {
    pub ball: &'a ShotBody<D>,
    pub settings: PathSettings,
    pub step: BodyStep,
}

/// The scene, opened for one body.
struct OpenScene<'a, 'b, D: Dimension> {
    world: D::World,
    query: &'a mut dyn SceneQuery<D::World>,
    /// Unless the body is rigid.
    character: Option<CharacterShot<'b, D::Vector>>,
    driver: &'a mut PathDriver<D::World>,
    ticks: usize,
}

impl<D: Dimension> ShotSetup<'_, D> {
    fn physics_detail(&self) -> ImportDetail {
        match self.ball.kind {
            BodyKind::Rigid(_) => ImportDetail::Physics,
            BodyKind::Character(_) => ImportDetail::Character,
        }
    }

    fn request(&self, detail: ImportDetail, speed: f32) -> ImportRequest {
        ImportRequest {
            detail,
            step: tick_length(),
            speed,
            duration: self.settings.duration,
            trusts_scripts: self.settings.trusts_scripts,
            spin: self.settings.launch_spin(),
        }
    }

    /// Allows for what core doesn't know of: stand-ins, and the areas that the body carries.
    fn amend(&self, path: &mut Arc<Trajectory<D::Vector>>) {
        let (stand_in, id) = (self.ball.body.instance_id_unchecked(), self.ball.id());
        if !path.areas.is_empty() {
            let node = self.ball.node().upcast::<Node>();
            let is_carried = |area: Gd<Node>| area == node || node.is_ancestor_of(&area);
            Arc::make_mut(path).areas.retain_mut(|entry| {
                if entry.body == id_of(stand_in) {
                    entry.body = id_of(id);
                }
                !object_of(entry.area).is_some_and(is_carried)
            });
        }
        let is_driven = self
            .ball
            .projectile()
            .is_some_and(|traits| traits.is_driven);
        let doubted_from = match self.ball.kind {
            _ if self.settings.trusts_scripts => None,
            BodyKind::Rigid(_) => is_driven.then_some(1),
            BodyKind::Character(_) => (path.contacts.first())
                .filter(|_| self.step.is_inferred)
                .map(|contact| contact.tick),
        };
        if let Some(tick) = doubted_from {
            Arc::make_mut(path).doubt_at(tick, DoubtReason::Script.at(id_of(id)));
        }
    }
}

impl<D: Dimension> PredictionContext<D> {
    /// Runs `work` on the scene, for launches of at most `speed`.
    fn with_scene<T>(
        &mut self,
        setup: &ShotSetup<D>,
        (detail, speed): (ImportDetail, f32),
        log: Option<&mut MotionTestLog<D::Vector>>,
        work: impl FnOnce(OpenScene<D>) -> T,
    ) -> Result<T, Unusable> {
        check_access(D::NAME)?;
        let (ball, step) = (setup.ball, setup.step.step);
        let space = ball.space()?;
        let _in_space = ball.enter(space);
        let mut test_motion;
        let character = match &ball.kind {
            BodyKind::Character(body) if detail.has_movement() || detail.has_dynamics() => {
                let is_on_floor = step == CharacterStep::Slide && D::is_on_floor(body);
                let sweep = D::sweep(&mut self.tester, (ball, body), space, (step, is_on_floor));
                test_motion = MotionTestLog::recording(log, sweep);
                Some(CharacterShot {
                    rules: setup
                        .settings
                        .character
                        .rules(step, D::context_of(body, space)),
                    is_on_floor,
                    margin: D::CLEARANCE + D::extra_margin(body, step),
                    test_motion: &mut test_motion,
                })
            }
            _ => None,
        };
        let request = setup.request(detail, speed);
        let (world, mut query) =
            D::open(&mut self.cache, ball, space, request).ok_or(Unusable::Shapeless)?;
        Ok(work(OpenScene {
            world,
            query: &mut query,
            character,
            driver: &mut self.driver,
            ticks: tick_count(request.duration, request.step),
        }))
    }

    /// The whole path, which no area stops.
    pub fn predict_whole(
        &mut self,
        setup: &ShotSetup<D>,
        mut velocity: D::Vector,
    ) -> Result<Prediction<D::Vector>, Unusable> {
        let settings = &setup.settings;
        let detail = match settings.mode {
            PathMode::Line => ImportDetail::Shapes,
            PathMode::Geometric => ImportDetail::Obstacles,
            PathMode::Physics => setup.physics_detail(),
        };
        if let (BodyKind::Character(body), PathMode::Physics) = (&setup.ball.kind, settings.mode) {
            velocity = D::along_free_axes(body, velocity);
        }
        let (mut log, asked) = (
            std::mem::take(&mut self.test_log),
            (detail, velocity.length()),
        );
        let prediction = self.with_scene(setup, asked, Some(&mut log), |scene| {
            let radius = scene.world.shot_radius();
            let kind = match settings.mode {
                PathMode::Line => PathKind::Line,
                PathMode::Geometric => PathKind::Guide(settings.guide),
                PathMode::Physics => scene.character.map_or(PathKind::Rigid, PathKind::Character),
            };
            let path =
                (scene.driver).predict(scene.world, scene.query, kind, velocity, scene.ticks);
            Prediction {
                path,
                radius,
                stopped_at: None,
            }
        });
        self.test_log = log;
        let mut prediction = prediction?;
        if settings.mode == PathMode::Physics {
            setup.amend(&mut prediction.path);
        }
        Ok(prediction)
    }

    pub fn predict(
        &mut self,
        setup: &ShotSetup<D>,
        velocity: D::Vector,
    ) -> Result<Prediction<D::Vector>, Unusable> {
        let (mut prediction, mask) = (
            self.predict_whole(setup, velocity)?,
            setup.settings.stop_at_areas,
        );
        if (prediction.path.areas.iter()).any(|entry| entry.layer & mask != 0) {
            let path = Arc::make_mut(&mut prediction.path);
            prediction.stopped_at = path.stop_at_areas(id_of(setup.ball.id()), mask);
        }
        Ok(prediction)
    }

    /// The launches of `speed` that meet a target, given as its position and velocity.
    pub fn solve(
        &mut self,
        setup: &ShotSetup<D>,
        target: [D::Vector; 2],
        speed: f32,
    ) -> Result<Vec<D::Vector>, Unusable> {
        let asked = (ImportDetail::Areas, speed);
        self.with_scene(setup, asked, None, |mut scene| match &scene.character {
            Some(shot) => aim_character(&mut scene.world, shot, target, speed),
            None => aim(&mut scene.world, target[0], target[1], speed),
        })
    }

    /// Takes `search` on by about `count` trials, and says whether it is over.
    pub fn search(
        &mut self,
        setup: &ShotSetup<D>,
        search: &mut ShotSearch<D::Vector>,
        count: usize,
    ) -> Result<bool, Unusable> {
        let asked = (setup.physics_detail(), search.max_speed());
        self.with_scene(setup, asked, None, |scene| {
            search.advance(
                (scene.world, scene.query),
                scene.character,
                scene.ticks,
                count,
            )
        })
    }

    /// The areas that would act on a character body at a place. It must have entered `space`.
    pub fn area_effects(
        &mut self,
        (ball, space): (&ShotBody<D>, Rid),
        at: D::Vector,
    ) -> Vec<AreaEffect<D::Vector>> {
        let request = ImportRequest {
            detail: ImportDetail::Areas,
            step: tick_length(),
            speed: 0.0,
            duration: 0.0,
            trusts_scripts: false,
            spin: None,
        };
        let scene = check_access(D::NAME)
            .ok()
            .and_then(|()| D::open(&mut self.cache, ball, space, request));
        scene.map_or_else(Vec::new, |(mut world, _)| area_effects(&mut world, at))
    }
}
