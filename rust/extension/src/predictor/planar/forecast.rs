//! From a live body to a path, in each mode.

use std::rc::Rc;

use arcade_motion_core::prediction::planar::{self, Clearance, Form, Guide, World};
use arcade_motion_core::prediction::{Character, Path, Sweep, tick_count};
use glam::Vec2;
use godot::classes::{CharacterBody2D, PhysicsBody2D, PhysicsServer2D, RigidBody2D};
use godot::prelude::*;

use super::character::{BallSettings, MARGIN, SweepLog, Sweeper};
use super::reader::Detail;
use super::survey::Instruments;
use crate::predictor::shared::{Mode, Unusable, check_access, tick_length};
use crate::scene::shapes::enabled_shapes;

/// A body that can be shot.
#[derive(Clone)]
pub enum Ball {
    Rigid(Gd<RigidBody2D>),
    Character(Gd<CharacterBody2D>),
}

impl Ball {
    pub fn of(node: Gd<Node>) -> Result<Self, Unusable> {
        let character = |node: Gd<Node>| node.try_cast().map(Self::Character);
        node.try_cast()
            .map(Self::Rigid)
            .or_else(character)
            .map_err(|_| Unusable::WrongKind)
    }

    pub fn body(&self) -> Gd<PhysicsBody2D> {
        match self {
            Self::Rigid(body) => body.clone().upcast(),
            Self::Character(body) => body.clone().upcast(),
        }
    }

    /// Whether it has a shape, and is in the physics world.
    pub fn check(&self) -> Result<(), Unusable> {
        enabled_shapes(&self.body().upcast())
            .next()
            .ok_or(Unusable::Shapeless)?;
        self.space().map(|_| ())
    }

    /// The physics space that it is in.
    pub fn space(&self) -> Result<Rid, Unusable> {
        let space = PhysicsServer2D::singleton().body_get_space(self.body().get_rid());
        if space.is_valid() {
            Ok(space)
        } else {
            Err(Unusable::OutsideWorld)
        }
    }
}

/// The predictor's properties that shape a path.
#[derive(Clone, Copy)]
pub struct Settings {
    pub mode: Mode,
    pub duration: f32,
    pub ball: BallSettings,
    pub guide: Guide,
}

/// A path, with what drawing it needs.
#[derive(Clone, Default, PartialEq)]
pub struct Forecast {
    pub path: Rc<Path<Vec2>>,
    /// The body's radius if it is one circle, else zero.
    pub radius: f32,
}

/// The last rigid-body prediction of a scene that was read whole, and all that it came from.
struct Memo {
    world: World,
    velocity: Vec2,
    ticks: usize,
    path: Rc<Path<Vec2>>,
}

pub struct Forecaster {
    instruments: Instruments,
    sweeper: Sweeper,
    /// Of the last character body predicted.
    pub sweep_log: SweepLog,
    memo: Option<Memo>,
}

impl Forecaster {
    pub fn new() -> Self {
        Self {
            instruments: Instruments::new(),
            sweeper: Sweeper::new(),
            sweep_log: SweepLog::default(),
            memo: None,
        }
    }

    pub fn predict(
        &mut self,
        ball: &Ball,
        velocity: Vec2,
        settings: &Settings,
    ) -> Result<Forecast, Unusable> {
        check_access("2D")?;
        let step = tick_length();
        let ticks = tick_count(settings.duration, step);
        let is_rigid = settings.mode == Mode::Physics && matches!(ball, Ball::Rigid(_));
        let detail = if is_rigid {
            Detail::Physics
        } else {
            Detail::Outline
        };
        let space = ball.space()?;
        let (mut world, mut survey) = self
            .instruments
            .open(&ball.body(), space, step, detail)
            .ok_or(Unusable::Shapeless)?;
        let start = world.bodies[0].position;
        let radius = match &world.parts[..] {
            [part]
                if let [
                    Form::Disc {
                        centre: Vec2::ZERO,
                        radius,
                    },
                ] = part.forms[..] =>
            {
                radius
            }
            _ => 0.0,
        };
        let path = match (settings.mode, ball) {
            (Mode::Line, _) => Rc::new(Path::line(start, velocity, step, ticks)),
            (Mode::Geometric, _) => Rc::new(planar::guide(
                &mut world,
                &mut survey,
                velocity,
                ticks,
                &settings.guide,
            )),
            (Mode::Physics, Ball::Character(body)) => {
                let rules = settings.ball.rules(body, space, step);
                // A shape that core doesn't know can only be swept by the engine.
                let is_known = !world.bodies[0].erratic;
                survey.read_if_small(&mut world);
                let mut clearance = Clearance::new(&mut world, &mut survey, 2.0 * MARGIN);
                let mut sweep = self.sweeper.for_body(body);
                let mut sweeps = Vec::new();
                let path =
                    Character::new(start, velocity).predict(&rules, ticks, |from, motion| {
                        if is_known && clearance.is_clear(from, motion) {
                            return Sweep {
                                travel: motion,
                                hit: None,
                            };
                        }
                        let result = sweep(from, motion);
                        sweeps.push(([from, motion], result));
                        result
                    });
                self.sweep_log = SweepLog::new(sweeps);
                Rc::new(path)
            }
            (Mode::Physics, Ball::Rigid(_)) => {
                survey.read_if_small(&mut world);
                survey.read_unseen(&mut world, velocity.length(), settings.duration);
                let is_current = |memo: &&Memo| {
                    (memo.velocity, memo.ticks) == (velocity, ticks) && memo.world == world
                };
                if let Some(memo) = self.memo.as_ref().filter(is_current) {
                    return Ok(Forecast {
                        path: memo.path.clone(),
                        radius,
                    });
                }
                let path = Rc::new(planar::predict(&mut world, &mut survey, velocity, ticks));
                self.memo = survey.is_complete().then(|| Memo {
                    world,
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
        ball: &Ball,
        target: Vec2,
        target_velocity: Vec2,
        speed: f32,
        settings: &Settings,
    ) -> Result<Vec<Vec2>, Unusable> {
        check_access("2D")?;
        let (space, step) = (ball.space()?, tick_length());
        let detail = if matches!(ball, Ball::Rigid(_)) {
            Detail::Areas
        } else {
            Detail::Outline
        };
        let (mut world, mut survey) = self
            .instruments
            .open(&ball.body(), space, step, detail)
            .ok_or(Unusable::Shapeless)?;
        Ok(match ball {
            Ball::Rigid(_) => {
                survey.read_areas(&mut world);
                planar::solve_in_world(&mut world, target, target_velocity, speed)
            }
            Ball::Character(body) => {
                let rules = settings.ball.rules(body, space, step);
                rules.solve(target - world.bodies[0].position, target_velocity, speed)
            }
        })
    }
}
