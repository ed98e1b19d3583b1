//! From a live 3D body to a path, in each mode.

use std::rc::Rc;

use arcade_motion_core::predict::dim3::{self, Explorer, World};
use arcade_motion_core::predict::{Path, tick_count};
use glam::Vec3;

use super::bodies::free_axes;
use super::character::{MARGIN, Sweeper, rules_of};
use super::space::Space3D;
use super::survey::{Detail, Instruments, Survey};
use crate::nodes::predictor::ball::{Ball, Kind};
use crate::nodes::predictor::dimension::Forecast;
use crate::nodes::predictor::flight::SweepLog;
use crate::nodes::predictor::settings::Settings;
use crate::nodes::predictor::shared::{Mode, Unusable, check_access, tick_length};

/// Further from everything than its margin and this, in metres, a character is in open space.
/// Jolt's rounded edges and its tolerances are within it.
const OPEN_SPACE: f32 = 0.03;

/// The last rigid-body prediction, and all that it came from.
struct Memo {
    world: World,
    /// The spheres that were searched to fill `world`.
    looks: Vec<(Vec3, f32)>,
    ticks: usize,
    path: Rc<Path<Vec3>>,
}

#[derive(Default)]
pub struct Forecaster {
    instruments: Instruments,
    sweeper: Sweeper,
    /// Of the last character body predicted.
    pub sweep_log: SweepLog<Vec3>,
    memo: Option<Memo>,
}

impl Forecaster {
    pub fn predict(
        &mut self,
        ball: &Ball<Space3D>,
        velocity: Vec3,
        settings: &Settings,
    ) -> Result<Forecast<Vec3>, Unusable> {
        let detail = match (settings.mode, &ball.kind) {
            (Mode::Line, _) => Detail::Flight,
            (Mode::Geometric, _) => Detail::Guide,
            (Mode::Physics, Kind::Character(_)) => Detail::Character,
            (Mode::Physics, Kind::Rigid(_)) => Detail::Physics,
        };
        let (mut world, mut survey) = open(&mut self.instruments, ball, detail)?;
        let ticks = tick_count(settings.duration, world.step);
        survey.allow_for_movers(&world, velocity.length(), settings.duration);
        let shot = &mut world.balls[0];
        shot.motion.velocity = velocity;
        let (start, radius) = (shot.motion.position, shot.radius);
        let mut look = |centre, radius, world: &mut World| survey.look(centre, radius, world);
        let explorer = &mut Explorer::new(&mut look);
        let path = match (settings.mode, &ball.kind) {
            (Mode::Line, _) => Path::line(start, velocity, world.step, ticks),
            (Mode::Geometric, _) => dim3::guide(&mut world, ticks, &settings.guide, explorer),
            (Mode::Physics, Kind::Character(body)) => {
                shot.outer_radius += MARGIN + OPEN_SPACE;
                shot.motion.velocity *= free_axes(body.upcast_ref());
                let rules = rules_of(body, ball.space()?, &settings.ball);
                let sweep = self.sweep_log.recording(self.sweeper.for_body(body));
                dim3::predict_character(&mut world, &rules, ticks, explorer, sweep)
            }
            (Mode::Physics, Kind::Rigid(_)) => {
                let path = predict_rigid(&mut self.memo, world, &mut survey, ticks);
                return Ok(Forecast { path, radius });
            }
        };
        let path = Rc::new(path);
        Ok(Forecast { path, radius })
    }

    pub fn solve(
        &mut self,
        ball: &Ball<Space3D>,
        [target, velocity]: [Vec3; 2],
        speed: f32,
        settings: &Settings,
    ) -> Result<Vec<Vec3>, Unusable> {
        let (world, _) = open(&mut self.instruments, ball, Detail::Flight)?;
        Ok(match &ball.kind {
            Kind::Rigid(_) => dim3::solve_in_world(&world, target, velocity, speed),
            Kind::Character(body) => {
                let offset = target - world.balls[0].motion.position;
                rules_of(body, ball.space()?, &settings.ball).solve(offset, velocity, speed)
            }
        })
    }
}

fn open<'a>(
    instruments: &'a mut Instruments,
    ball: &Ball<Space3D>,
    detail: Detail,
) -> Result<(World, Survey<'a>), Unusable> {
    check_access("3D")?;
    let opened = instruments.open(ball, ball.space()?, tick_length(), detail);
    opened.ok_or(Unusable::Shapeless)
}

/// Steps the shot only if it, or the part of the scene that it visited, differs from last time.
fn predict_rigid(
    memo: &mut Option<Memo>,
    mut world: World,
    survey: &mut Survey,
    ticks: usize,
) -> Rc<Path<Vec3>> {
    let mut looks = Vec::new();
    if let Some(memo) = memo
        && (memo.ticks, &memo.world.balls[0]) == (ticks, &world.balls[0])
    {
        for &(centre, radius) in &memo.looks {
            survey.look(centre, radius, &mut world);
        }
        if memo.world == world {
            return memo.path.clone();
        }
    }
    let mut look = |centre, radius, world: &mut World| {
        looks.push((centre, radius));
        survey.look(centre, radius, world)
    };
    let path = Rc::new(dim3::predict(
        &mut world,
        ticks,
        &mut Explorer::new(&mut look),
    ));
    let memo = memo.insert(Memo {
        world,
        looks,
        ticks,
        path,
    });
    memo.path.clone()
}
