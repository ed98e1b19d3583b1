//! An emitter's preview: a small swarm of core's own, with nothing to hit.

use arcade_motion_core::math::Aabb;
use arcade_motion_core::motion::{Program, Target};
use arcade_motion_core::swarm::{
    AtBounds, Environment, Members, MotionKey, Swarm, VolleyPattern, VolleyTimer,
};
use glam::Vec2;

use super::ghost_sprite::GhostSprite;
use super::plan::{ByIdentity, PlanReader};
use super::preview_sim::{PoseTrack, RATE};
use crate::nodes::swarm::Swarm2D;
use crate::nodes::swarm::emitter::{SwarmEmitter2D, shots_of};
use crate::runtime::prelude::*;

const MOST_MEMBERS: usize = 2000;
const MOST_TRAILS: usize = 72;
/// Every volley flies alike, so a short trail tells all, and long ones would cover the scene.
const TRAIL_STEPS: usize = 2 * RATE as usize;

/// What decides where an emitter's shots go.
#[derive(PartialEq)]
pub struct EmitterPlan {
    emitter: Gd<SwarmEmitter2D>,
    pattern: VolleyPattern,
    aim: Option<Vec2>,
    program: ByIdentity<Program>,
    target: Option<Vec2>,
    lifetime: f64,
    bounds: Option<(Aabb, AtBounds)>,
}

impl EmitterPlan {
    /// `None` unless `node` is an emitter. One that has no swarm yet shows straight shots.
    pub fn read(node: &Gd<Node2D>, context: &mut PlanReader) -> Option<Self> {
        let emitter = node.clone().try_cast::<SwarmEmitter2D>().ok()?;
        let shared = SwarmEmitter2D::state_of(&emitter);
        let state = shared.borrow();
        let place = |node: &NodeRef<Node2D>| node.sight().map(|(position, _)| position);
        let mut emitter_plan = Self {
            emitter,
            pattern: state.pattern,
            aim: place(&state.target),
            program: context.program(&Default::default()),
            target: None,
            lifetime: 0.0,
            bounds: None,
        };
        if let Some(swarm) = state.swarm(node) {
            let swarm = Swarm2D::state_of(&swarm);
            let swarm = swarm.borrow();
            let settings = swarm.swarm.settings;
            emitter_plan.program = context.program(&swarm.motions.own);
            emitter_plan.target = place(&swarm.targets.shared);
            emitter_plan.lifetime = settings.lifetime;
            emitter_plan.bounds = settings.bounds.map(|bounds| (bounds, settings.at_bounds));
        }
        Some(emitter_plan)
    }

    /// How one shot looks, flying right; and whether it turns the way that it flies.
    pub fn shot_likeness(&self) -> (GhostSprite, bool) {
        let shared = SwarmEmitter2D::state_of(&self.emitter);
        let state = shared.borrow();
        let Some(swarm) = state.swarm(&self.emitter.clone().upcast()) else {
            return (
                GhostSprite::disc(4.0 * state.member_scale, state.color),
                false,
            );
        };
        let swarm = Swarm2D::state_of(&swarm);
        let swarm = swarm.borrow();
        let (style, settings) = (&swarm.sprite, swarm.swarm.settings);
        let Some(texture) = &style.texture else {
            return (
                GhostSprite::disc(settings.radius * state.member_scale, state.color),
                false,
            );
        };
        let turn = if settings.face_velocity {
            -style.forward_angle
        } else {
            0.0
        };
        let scale = Vec2::splat(style.texture_scale * state.member_scale);
        let transform = glam::Affine2::from_scale_angle_translation(scale, turn, Vec2::ZERO);
        let sheet = [style.hframes, style.vframes, state.frame];
        (
            GhostSprite::frame(texture, sheet, transform, state.color),
            settings.face_velocity,
        )
    }

    /// The paths of the first volley. A path that wraps round the bounds is cut there.
    pub fn trails(&self, track: &PoseTrack) -> Vec<Vec<Vec2>> {
        let mut emitter_sim = EmitterSim::new(self);
        emitter_sim.fire(self, track, 0.0, 0.0);
        emitter_sim.tick(self, 1e-6);
        let members = &emitter_sim.swarm.members;
        let stride = members.len().div_ceil(MOST_TRAILS).max(1);
        let mut open: Vec<_> = (members.ids().zip(members.positions()))
            .step_by(stride)
            .map(|(id, position)| (id, vec![position]))
            .collect();
        let jump = self.bounds.map_or(f32::INFINITY, |(bounds, _)| {
            (bounds.max - bounds.min).min_element() / 2.0
        });
        let mut trails = Vec::new();
        for _ in 0..TRAIL_STEPS.min(track.poses.len() - 1) {
            emitter_sim.tick(self, 1.0 / RATE);
            let members = &emitter_sim.swarm.members;
            for (id, trail) in &mut open {
                let Some(index) = members.index(*id) else {
                    continue;
                };
                let position = members.position(index);
                if trail
                    .last()
                    .is_some_and(|last| last.distance(position) > jump)
                {
                    trails.push(std::mem::take(trail));
                }
                trail.push(position);
            }
        }
        trails.extend(open.into_iter().map(|(_, trail)| trail));
        trails
    }
}

/// A gun's shots in flight.
pub struct EmitterSim {
    swarm: Swarm,
    timer: VolleyTimer,
    step: usize,
}

impl EmitterSim {
    pub fn new(emitter_plan: &EmitterPlan) -> Self {
        let mut swarm = Swarm::default();
        swarm.set_motion(
            MotionKey::SWARM,
            Program::clone(&emitter_plan.program).into(),
        );
        swarm.settings.max_members = MOST_MEMBERS;
        swarm.settings.lifetime = emitter_plan.lifetime;
        swarm.settings.bounds = emitter_plan.bounds.map(|(bounds, _)| bounds);
        swarm.settings.at_bounds = emitter_plan
            .bounds
            .map(|(_, rule)| rule)
            .unwrap_or_default();
        Self {
            swarm,
            timer: VolleyTimer::default(),
            step: 0,
        }
    }

    /// The shots at `step`, for an emitter that moves along `track`.
    pub fn at(&mut self, step: usize, emitter_plan: &EmitterPlan, track: &PoseTrack) -> &Members {
        if step < self.step {
            *self = Self::new(emitter_plan);
        }
        while self.step < step {
            for volley in self.timer.advance(&emitter_plan.pattern, true, 1.0 / RATE) {
                if !self.fire(emitter_plan, track, volley.turn, volley.delay) {
                    break;
                }
            }
            self.tick(emitter_plan, 1.0 / RATE);
            self.step += 1;
        }
        &self.swarm.members
    }

    /// Returns whether there was room for the volley.
    fn fire(
        &mut self,
        emitter_plan: &EmitterPlan,
        track: &PoseTrack,
        turn: f32,
        delay: f64,
    ) -> bool {
        let mut pose = track.pose(self.step);
        let next = track.pose(self.step + 1).translation;
        pose.translation = pose.translation.lerp(next, (delay * RATE) as f32);
        let mut volley = SwarmEmitter2D::state_of(&emitter_plan.emitter)
            .borrow()
            .volley(pose, turn, 0.0);
        volley.pattern.count = volley.pattern.count.min(MOST_MEMBERS as u32 / 4);
        let (shots, style) = shots_of(&volley, 0);
        self.swarm.fire_later(None, &shots, style, delay).is_ok()
    }

    fn tick(&mut self, emitter_plan: &EmitterPlan, dt: f64) {
        let targets = [emitter_plan.target.map(Target::at)];
        let environment = Environment {
            targets: &targets,
            ..Environment::default()
        };
        self.swarm.step(dt, &environment);
    }
}
