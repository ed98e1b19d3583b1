//! Playing a plan ahead, step for step as the game will.

use std::rc::Rc;

use arcade_motion_core::boat::{Boat, Controls, Pilot};
use arcade_motion_core::motion::{Agent, Anchor, Step, TargetTracker};
use glam::{Affine2, Mat2, Vec2};

use super::formation_preview::FormationSim;
use super::plan::{BoatPlan, MoverPlan, Plan};
use crate::nodes::mover::obstacles::MoverStep;
use crate::resources::{ask_scripts, script_inputs};
use crate::runtime::prelude::*;
use crate::scene::world::SceneWorld;

/// Steps a second.
pub const RATE: f64 = 60.0;

/// A node's global transform at the start, and after each step.
pub struct PoseTrack {
    pub poses: Vec<Affine2>,
    /// The inverse of its global transform in the editor.
    pub from_rest: Affine2,
    /// It, or what it rides on, is after a target.
    pub has_target: bool,
}

impl PoseTrack {
    pub fn pose(&self, step: usize) -> Affine2 {
        self.poses[step.min(self.poses.len() - 1)]
    }

    /// Takes whatever rides on the node from where it is in the editor to where it is at `step`.
    pub fn carry(&self, step: usize) -> Affine2 {
        self.pose(step) * self.from_rest
    }

    fn moves(&self) -> bool {
        self.poses.iter().any(|pose| *pose != self.poses[0])
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.poses.iter().map(|pose| pose.translation)
    }
}

/// Where a mover's motion, or one step of its sequence, first begins.
#[derive(Clone, Copy)]
pub struct StepStart {
    pub index: u32,
    pub step: usize,
    pub position: Vec2,
    /// Without offsets, once it has settled.
    pub velocity: Vec2,
}

pub struct PreviewSim {
    pub track: Rc<PoseTrack>,
    /// For each of the plan's movers.
    pub step_starts: Vec<Vec<StepStart>>,
    pub formation: FormationSim,
    /// The global velocity that it sets off with.
    pub heading: Vec2,
    /// Whether the node or any member ever leaves its first pose.
    pub moves: bool,
}

/// One mover under way.
struct MoverSim<'a> {
    mover_plan: &'a MoverPlan,
    agent: Agent,
    anchor: Anchor,
    tracker: TargetTracker,
    /// What it steers round, if it avoids anything.
    world: Option<SceneWorld>,
    step_starts: Vec<StepStart>,
}

impl<'a> MoverSim<'a> {
    const SETTLING_STEPS: usize = RATE as usize / 2;

    fn new(mover_plan: &'a MoverPlan) -> Self {
        let mut agent = Agent::default();
        (agent.member.velocity, agent.member.seed) = (mover_plan.velocity, mover_plan.seed);
        agent.start(&mover_plan.program);
        Self {
            mover_plan,
            agent,
            anchor: Anchor::default(),
            tracker: TargetTracker::default(),
            world: None,
            step_starts: Vec::new(),
        }
    }

    fn advance(&mut self, node: &Gd<Node2D>, position: Vec2, number: usize, dt: f64) -> Step {
        let followed = self.mover_plan.target.as_ref();
        let target = followed.map(|followed| {
            let carry = followed.track.as_ref().map(|track| track.carry(number));
            let position = carry
                .unwrap_or_default()
                .transform_point2(followed.position);
            self.tracker.observe(position, dt as f32)
        });
        (self.agent.member.position, self.agent.member.target) = (position, target);
        let (program, mask) = (
            &self.mover_plan.program,
            self.mover_plan.program.obstacle_mask(),
        );
        if number == 1 && mask != 0 {
            self.world = SceneWorld::snapshot(node, mask);
        }
        if dt > 0.0 {
            for (slot, velocity) in ask_scripts(script_inputs(&self.agent, program), dt) {
                slot.answer(&mut self.agent.state, velocity);
            }
        }
        let mut step = MoverStep {
            program,
            agent: &mut self.agent,
            dt,
            moved: node,
            target: followed.and_then(|followed| followed.node),
        };
        let step = match &mut self.world {
            Some(world) => step.take_in(world),
            None => step.take(None),
        };

        let (index, velocity) = (step.sequence_step.unwrap_or(0), self.agent.member.velocity);
        match self
            .step_starts
            .iter_mut()
            .find(|step_start| step_start.index == index)
        {
            Some(step_start)
                if number <= step_start.step + Self::SETTLING_STEPS && !step.arrived =>
            {
                step_start.velocity = velocity
            }
            Some(_) => {}
            None => {
                let position = if number == 0 {
                    position
                } else {
                    position + step.displacement
                };
                self.step_starts.push(StepStart {
                    index,
                    step: number,
                    position,
                    velocity,
                });
            }
        }
        step
    }
}

/// The first step takes no time: it only places things, as the game does before it first draws.
pub fn duration_of(step: usize) -> f64 {
    if step == 0 { 0.0 } else { 1.0 / RATE }
}

impl PreviewSim {
    pub fn of(plan: &Plan, node: &Gd<Node2D>) -> Self {
        let mut runs: Vec<_> = plan.mover_plans.iter().map(MoverSim::new).collect();
        let mut flight = plan.flight.as_ref().map(|flight| flight.0);
        let (mut pilot, mut boat) = (Pilot::default(), Boat::default());
        boat.heading = plan.boat.as_ref().map_or(Vec2::X, |boat| boat.heading);
        let (mut local, mut heading) = (plan.local, Vec2::ZERO);
        let mut poses = Vec::with_capacity(plan.steps + 1);
        for number in 0..=plan.steps {
            let dt = duration_of(number);
            let carry = plan.carrier.as_ref().map(|track| track.carry(number));
            let space = carry.unwrap_or_default() * plan.space;
            let to_local = space.matrix2.inverse_or_zero();
            if let Some(flight) = &mut flight {
                local.translation = flight.step(local.translation, dt);
            }
            for run in &mut runs {
                let (velocity, direction) = if let Some(BoatPlan {
                    handling, current, ..
                }) = &plan.boat
                {
                    let position = space.transform_point2(local.translation);
                    let (lead, pace) = pilot.lead(position, handling, *current, dt as f32);
                    let step = run.advance(node, lead, number, dt * f64::from(pace));
                    let input =
                        pilot.steer(step.displacement, step.velocity * pace - current, handling);
                    let displacement = (number > 0).then(|| {
                        boat.step(handling, &Controls::towards(input), dt as f32)
                            + current * dt as f32
                    });
                    local.translation += to_local * displacement.unwrap_or_default();
                    (boat.velocity, boat.direction())
                } else {
                    let position = run.anchor.locate(local.translation, space, dt as f32);
                    run.agent.member.flip = run.anchor.flip();
                    let step = run.advance(node, position, number, dt);
                    local.translation = run.anchor.advance(&step);
                    (step.velocity, step.direction())
                };
                if let Some((facing, direction)) = run.mover_plan.facing.zip(direction) {
                    let turn = (to_local * direction).to_angle() + facing;
                    local.matrix2 = Mat2::from_angle(turn) * plan.local.matrix2;
                }
                if number == 0 && heading == Vec2::ZERO {
                    heading = if run.agent.member.velocity == Vec2::ZERO {
                        velocity
                    } else {
                        run.agent.member.velocity
                    };
                }
            }
            poses.push(space * local);
        }

        let has_target = plan
            .mover_plans
            .iter()
            .any(|mover_plan| mover_plan.target.is_some())
            || plan.carrier.as_ref().is_some_and(|track| track.has_target);
        let track = PoseTrack {
            poses,
            from_rest: plan.rest().inverse(),
            has_target,
        };
        let formation = plan
            .formation_plan
            .as_ref()
            .map(|formation_plan| FormationSim::of(formation_plan, plan, &track, heading));
        let formation = formation.unwrap_or_default();
        Self {
            moves: track.moves() || formation.members.iter().any(|member| member.track.moves()),
            formation,
            track: Rc::new(track),
            step_starts: runs.into_iter().map(|run| run.step_starts).collect(),
            heading,
        }
    }
}
