//! From a live body to a path, in each mode.

use std::rc::Rc;

use arcade_motion_core::geometry::ConvexShape;
use arcade_motion_core::math::Aabb;
use arcade_motion_core::predict::dim2::{self, Scenery, World};
use arcade_motion_core::predict::{Path, tick_count};
use glam::Vec2;

use super::character::{MARGIN, Sweeper, rules_of};
use super::plane::Plane2D;
use super::survey::{Instruments, Survey};
use super::visit::Detail;
use crate::nodes::predictor::ball::{Ball, Kind};
use crate::nodes::predictor::dimension::Forecast;
use crate::nodes::predictor::flight::SweepLog;
use crate::nodes::predictor::settings::Settings;
use crate::nodes::predictor::shared::{Mode, Unusable, check_access, tick_length};

/// The last rigid-body prediction, and all that it came from.
struct Memo {
    world: World,
    /// Whether `world` is the whole scene, and if not, what was surveyed to fill it.
    is_complete: bool,
    regions: Vec<Aabb>,
    velocity: Vec2,
    ticks: usize,
    path: Rc<Path<Vec2>>,
}

impl Memo {
    /// Reads the scene as it was read then, for as long as it proves the same.
    fn is_current(&self, world: &mut World, survey: &mut Survey) -> bool {
        let (mut bodies, mut parts) = (0, 0);
        for &region in &self.regions {
            let is_same = self.world.bodies[bodies..].starts_with(&world.bodies[bodies..])
                && self.world.parts[parts..].starts_with(&world.parts[parts..]);
            if !is_same {
                return false;
            }
            (bodies, parts) = (world.bodies.len(), world.parts.len());
            survey.survey(region, world);
        }
        self.is_complete == survey.is_complete() && self.world == *world
    }
}

pub struct Forecaster {
    instruments: Instruments,
    sweeper: Sweeper,
    /// Of the last character body predicted.
    pub sweep_log: SweepLog<Vec2>,
    memo: Option<Memo>,
}

impl Default for Forecaster {
    fn default() -> Self {
        Self {
            instruments: Instruments::new(),
            sweeper: Sweeper::default(),
            sweep_log: SweepLog::default(),
            memo: None,
        }
    }
}

impl Forecaster {
    pub fn predict(
        &mut self,
        ball: &Ball<Plane2D>,
        velocity: Vec2,
        settings: &Settings,
    ) -> Result<Forecast<Vec2>, Unusable> {
        check_access("2D")?;
        let step = tick_length();
        let ticks = tick_count(settings.duration, step);
        let detail = match (settings.mode, &ball.kind) {
            (Mode::Physics, Kind::Rigid(_)) => Detail::Physics,
            (Mode::Physics, Kind::Character(_)) => Detail::Character,
            (Mode::Geometric, _) => Detail::Obstacles,
            (Mode::Line, _) => Detail::Shapes,
        };
        let space = ball.space()?;
        let (mut world, mut survey) = self
            .instruments
            .open(ball, space, step, detail)
            .ok_or(Unusable::Shapeless)?;
        let start = world.bodies[0].position;
        let radius = match &world.parts[..] {
            [part]
                if let [
                    ConvexShape::Circle {
                        centre: Vec2::ZERO,
                        radius,
                    },
                ] = part.pieces[..] =>
            {
                radius
            }
            _ => 0.0,
        };
        let path = match (settings.mode, &ball.kind) {
            (Mode::Line, _) => Rc::new(Path::line(start, velocity, step, ticks)),
            (Mode::Geometric, _) => Rc::new(dim2::guide(
                &mut world,
                &mut survey,
                velocity,
                ticks,
                &settings.guide,
            )),
            (Mode::Physics, Kind::Character(body)) => {
                let rules = rules_of(body, space, &settings.ball);
                survey.read_if_small(&mut world);
                survey.read_unseen(&mut world, velocity.length(), settings.duration);
                let sweep = self.sweep_log.recording(self.sweeper.for_body(body));
                let (scene, rules) = ((&mut world, &mut survey as _), (&rules, 1.125 * MARGIN));
                let path = dim2::predict_character(scene, rules, velocity, ticks, sweep);
                Rc::new(path)
            }
            (Mode::Physics, Kind::Rigid(_)) => {
                survey.read_if_small(&mut world);
                survey.read_unseen(&mut world, velocity.length(), settings.duration);
                let is_current = |memo: &&Memo| {
                    (memo.velocity, memo.ticks) == (velocity, ticks)
                        && memo.is_current(&mut world, &mut survey)
                };
                if let Some(memo) = self.memo.as_ref().filter(is_current) {
                    return Ok(Forecast {
                        path: memo.path.clone(),
                        radius,
                    });
                }
                let path = Rc::new(dim2::predict(&mut world, &mut survey, velocity, ticks));
                self.memo = Some(Memo {
                    world,
                    is_complete: survey.is_complete(),
                    regions: survey.into_regions(),
                    velocity,
                    ticks,
                    path: path.clone(),
                });
                path
            }
        };
        Ok(Forecast { path, radius })
    }

    /// The launches of `speed` that meet a target which is now at `target`.
    pub fn solve(
        &mut self,
        ball: &Ball<Plane2D>,
        target: Vec2,
        target_velocity: Vec2,
        speed: f32,
        settings: &Settings,
    ) -> Result<Vec<Vec2>, Unusable> {
        check_access("2D")?;
        let (space, step) = (ball.space()?, tick_length());
        let detail = if matches!(ball.kind, Kind::Rigid(_)) {
            Detail::Areas
        } else {
            Detail::Shapes
        };
        let (mut world, mut survey) = self
            .instruments
            .open(ball, space, step, detail)
            .ok_or(Unusable::Shapeless)?;
        Ok(match &ball.kind {
            Kind::Rigid(_) => {
                survey.read_areas(&mut world, |_| true);
                dim2::solve_in_world(&mut world, target, target_velocity, speed)
            }
            Kind::Character(body) => {
                let rules = rules_of(body, space, &settings.ball);
                rules.solve(target - world.bodies[0].position, target_velocity, speed)
            }
        })
    }
}
