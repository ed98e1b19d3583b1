//! Playing a plan ahead, step for step as the game will.

use std::rc::Rc;

use arcade_motion_core::boat::{Boat, Pilot};
use arcade_motion_core::formation::Formation;
use arcade_motion_core::motion::{Agent, Anchor, Step, TargetTracker};
use glam::{Affine2, Mat2, Vec2};

use super::plan::{Course, Plan, Squad};
use crate::mover::obstacles::MoverStep;
use crate::scene::world::SceneWorld;
use crate::support::prelude::*;

/// Steps a second.
pub const RATE: f64 = 60.0;
/// A larger formation is shown by this many of its members, evenly picked.
const MOST_MEMBERS_SHOWN: usize = 256;

/// A node's global transform at the start, and after each step.
pub struct Track {
    pub poses: Vec<Affine2>,
    /// The inverse of its global transform in the editor.
    from_rest: Affine2,
    /// It, or what it rides on, is after a target.
    pub has_target: bool,
}

impl Track {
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
pub struct Leg {
    pub index: u32,
    pub step: usize,
    pub position: Vec2,
    /// Without offsets, once it has settled.
    pub velocity: Vec2,
}

pub struct Rehearsal {
    pub track: Rc<Track>,
    /// For each of the plan's courses.
    pub legs: Vec<Vec<Leg>>,
    /// Each shown member's place in the formation, and its track.
    pub members: Vec<(usize, Rc<Track>)>,
    /// The global velocity that it sets off with.
    pub heading: Vec2,
    /// Whether the node or any member ever leaves its first pose.
    pub moves: bool,
}

/// One mover under way.
struct Run<'a> {
    course: &'a Course,
    agent: Agent,
    anchor: Anchor,
    tracker: TargetTracker,
    /// What it steers round, if it avoids anything.
    world: Option<SceneWorld>,
    legs: Vec<Leg>,
}

impl<'a> Run<'a> {
    const SETTLING_STEPS: usize = RATE as usize / 2;

    fn new(course: &'a Course) -> Self {
        let mut agent = Agent::default();
        (agent.member.velocity, agent.member.seed) = (course.velocity, course.seed);
        agent.start(&course.program);
        Self {
            course,
            agent,
            anchor: Anchor::default(),
            tracker: TargetTracker::default(),
            world: None,
            legs: Vec::new(),
        }
    }

    fn advance(&mut self, node: &Gd<Node2D>, position: Vec2, number: usize, dt: f64) -> Step {
        let quarry = self.course.target.as_ref();
        let target = quarry.map(|quarry| {
            let carry = quarry.track.as_ref().map(|track| track.carry(number));
            let position = carry.unwrap_or_default().transform_point2(quarry.position);
            self.tracker.observe(position, dt as f32)
        });
        (self.agent.member.position, self.agent.member.target) = (position, target);
        let (program, mask) = (&self.course.program, self.course.program.obstacle_mask());
        if number == 1 && mask != 0 {
            self.world = SceneWorld::snapshot(node, mask);
        }
        let mut step = MoverStep {
            program,
            agent: &mut self.agent,
            dt,
            moved: node,
            target: quarry.and_then(|quarry| quarry.node),
        };
        let step = match &mut self.world {
            Some(world) => step.take_in(world),
            None => step.take(None),
        };

        let (index, velocity) = (step.sequence_step.unwrap_or(0), self.agent.member.velocity);
        match self.legs.iter_mut().find(|leg| leg.index == index) {
            Some(leg) if number <= leg.step + Self::SETTLING_STEPS && !step.arrived => {
                leg.velocity = velocity
            }
            Some(_) => {}
            None => {
                let position = if number == 0 {
                    position
                } else {
                    position + step.travel
                };
                self.legs.push(Leg {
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

impl Rehearsal {
    pub fn of(plan: &Plan, node: &Gd<Node2D>) -> Self {
        let mut runs: Vec<_> = plan.courses.iter().map(Run::new).collect();
        let mut flight = plan.flight.as_ref().map(|flight| flight.0);
        let (mut pilot, mut boat) = (Pilot::default(), Boat::default());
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
                let (velocity, direction) = if let Some(handling) = &plan.boat {
                    let position = space.transform_point2(local.translation);
                    let (lead, pace) = pilot.lead(position, handling, dt as f32);
                    let step = run.advance(node, lead, number, dt * f64::from(pace));
                    let input = pilot.steer(step.travel, step.velocity * pace, handling);
                    let travel = (number > 0).then(|| boat.step(handling, input, dt as f32));
                    local.translation += to_local * travel.unwrap_or_default();
                    (boat.velocity, boat.direction())
                } else {
                    let position = run.anchor.locate(local.translation, space, dt as f32);
                    let step = run.advance(node, position, number, dt);
                    local.translation = run.anchor.advance(&step);
                    (step.velocity, step.direction())
                };
                if let Some((facing, direction)) = run.course.facing.zip(direction) {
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

        let has_target = plan.courses.iter().any(|course| course.target.is_some())
            || plan.carrier.as_ref().is_some_and(|track| track.has_target);
        let track = Track {
            poses,
            from_rest: plan.rest().inverse(),
            has_target,
        };
        let members = plan
            .squad
            .as_ref()
            .map(|squad| fly_squad(squad, &track, heading));
        let members = members.unwrap_or_default();
        Self {
            moves: track.moves() || members.iter().any(|(_, track)| track.moves()),
            members,
            track: Rc::new(track),
            legs: runs.into_iter().map(|run| run.legs).collect(),
            heading,
        }
    }
}

fn fly_squad(squad: &Squad, leader: &Track, heading: Vec2) -> Vec<(usize, Rc<Track>)> {
    let mut formation = Formation::default();
    (formation.layout, formation.angle, formation.spin) = (squad.layout, squad.angle, squad.spin);
    (0..squad.count).for_each(|_| formation.join((), Vec2::ZERO));
    let local = |index: usize| {
        squad
            .children
            .get(index)
            .map_or(Affine2::IDENTITY, |child| child.1)
    };
    let stride = squad.count.div_ceil(MOST_MEMBERS_SHOWN).max(1);
    let mut tracks: Vec<_> = (0..squad.count)
        .step_by(stride)
        .map(|index| {
            let track = Track {
                poses: Vec::with_capacity(leader.poses.len()),
                from_rest: local(index).inverse() * leader.from_rest,
                has_target: leader.has_target,
            };
            (index, track)
        })
        .collect();
    for (number, &pose) in leader.poses.iter().enumerate() {
        formation.step(pose, heading, duration_of(number));
        for (index, track) in &mut tracks {
            let translation = formation.members()[*index].position;
            track.poses.push(
                pose * Affine2 {
                    translation,
                    ..local(*index)
                },
            );
        }
    }
    tracks
        .into_iter()
        .map(|(index, track)| (index, Rc::new(track)))
        .collect()
}
