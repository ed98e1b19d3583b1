//! Stepping one member, and cutting its tick into slices.

use glam::Vec2;

use super::behaviour::Role;
use super::mix::Slice;
use super::schedule::{Header, NodeKind, SLACK};
use super::tile::Tile;
use super::{Firing, Member, Obstacles, Program};
use crate::math::words::Words;

/// The longest time that steering is trusted with at once: a 30 Hz tick, and a little over.
pub(crate) const LONGEST_SLICE: f64 = 0.034;
/// Bounds the work for a long hitch, or for a loop of very short durations.
pub(super) const MAX_SLICES: u32 = 128;

/// What one step did to a member.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// The displacement to apply, px.
    pub displacement: Vec2,
    /// From the base to the member at the end of the step, px.
    pub offset: Vec2,
    /// The velocity at the end of the step, offsets included, px/s.
    pub velocity: Vec2,
    /// The member's heading, if its motion [`aims`](Program::aims). Otherwise zero.
    pub aim: Vec2,
    /// It is at its target, or has just reached the end of a path.
    pub arrived: bool,
    /// The whole motion is over, and the member goes straight.
    pub finished: bool,
    /// The running step of the outermost sequence, if the motion is one.
    pub sequence_step: Option<u32>,
    /// How many steps of that sequence have begun so far, and how many it has.
    pub steps_begun: (u32, u32),
}

impl Step {
    /// The way to face, if it is moving or aimed. One that lands on its target in every tick ends
    /// each at rest, yet has a direction.
    #[inline]
    pub fn direction(&self) -> Option<Vec2> {
        let direction = if self.velocity == Vec2::ZERO {
            self.displacement
        } else {
            self.velocity
        };
        let aim = (self.aim != Vec2::ZERO).then_some(self.aim);
        (direction.length_squared() > 1e-4)
            .then_some(direction)
            .or(aim)
    }
}

/// How a slice ended for one member, before any hand-over.
pub(super) struct Outcome {
    pub step: Step,
    /// As the step's velocity, but before any landing stopped it.
    pub momentum: Vec2,
    /// A bit for each instruction that has arrived.
    pub arrived: u64,
}

impl<const N: usize> Tile<N> {
    /// Also gives `member` its new velocity and heading.
    #[inline(always)]
    pub(super) fn outcome(&self, lane: usize, member: &mut Member) -> Outcome {
        let (movement, offset) = (self.movement.get(lane), self.offset.get(lane));
        let (landing, arrived) = (self.landing.get(lane), self.arrived.get(lane).bits());
        (member.velocity, member.heading) = (movement.velocity, self.heading.get(lane));
        Outcome {
            step: Step {
                displacement: movement.displacement,
                offset: offset.position,
                velocity: movement.velocity + offset.velocity,
                arrived: arrived != 0,
                ..Step::default()
            },
            momentum: if landing.x.is_nan() {
                movement.velocity
            } else {
                landing
            } + offset.velocity,
            arrived,
        }
    }
}

impl Program {
    /// Advances one member by `dt` seconds. Updates its velocity and state, but not its position.
    ///
    /// A `dt` of zero only places it: an orbit round its start moves onto its circle.
    ///
    /// # Panics
    /// If `state` is shorter than [`Program::state_words`].
    #[inline]
    pub fn step(
        &self,
        member: &mut Member,
        state: &mut [u32],
        dt: f64,
        obstacles: &dyn Obstacles,
    ) -> Step {
        self.step_firing(member, state, dt, obstacles, None)
    }

    /// As [`Program::step`], and gives each timer's volley to `report`.
    pub(super) fn step_firing(
        &self,
        member: &mut Member,
        state: &mut [u32],
        dt: f64,
        obstacles: &dyn Obstacles,
        mut report: Option<&mut dyn FnMut(Firing)>,
    ) -> Step {
        let tile = &mut { Tile::EMPTY };
        if self.schedule.is_none() && dt <= LONGEST_SLICE {
            return self
                .run_slice(tile, member, state, dt, u64::MAX, obstacles)
                .step;
        }
        self.ease_in(member, state);
        // These take no time, and so must wait for a step that can end them.
        let allowed = if dt > 0.0 { u64::MAX } else { !self.changes() };
        let mut moving = *member;
        // Adding to a negative zero changes no bit of the first slice's displacement.
        let mut whole = Step {
            displacement: -Vec2::ZERO,
            ..Step::default()
        };
        // `just_retired` has the instructions that have taken no time, since any last passed.
        let (mut done, mut just_retired) = (0.0, 0);
        for slices_left in (1..=MAX_SLICES).rev() {
            let left = dt - done;
            let mut slice = if left <= LONGEST_SLICE {
                left
            } else {
                left / (left / LONGEST_SLICE).ceil().min(f64::from(slices_left))
            };
            let target = |slice: f64| match member.target {
                Some(target) if slice < dt => {
                    Some(target.during((done / dt) as f32, ((done + slice) / dt) as f32))
                }
                whole => whole,
            };
            moving.target = target(slice);
            if self.schedule.is_some() && slices_left > 1 {
                let (time_left, running) = self.time_left(tile, &moving, state);
                // A loop of motions that take no time goes round once.
                let is_stuck = time_left <= 0.0 && running & just_retired != 0;
                if f64::from(time_left + 0.5 * SLACK) < slice && !is_stuck {
                    slice = f64::from(time_left).max(0.0);
                    moving.target = target(slice);
                }
            }
            let outcome = self.run_slice(tile, &mut moving, state, slice, allowed, obstacles);
            let mut step = outcome.step;
            moving.position += step.displacement;
            done += slice;
            let mut is_removed = false;
            if self.schedule.is_some() && dt > 0.0 {
                self.fire_due(&moving, &step, state, |firing| {
                    if let Some(report) = &mut report {
                        is_removed |= firing.removes_parent;
                        report(Firing {
                            time: done as f32,
                            ..firing
                        });
                    }
                });
                let retired;
                (step, retired) = self.hand_over(&mut moving, outcome, state);
                just_retired = if slice > 0.0 {
                    0
                } else {
                    just_retired | retired
                };
            }
            whole = Step {
                displacement: whole.displacement + step.displacement,
                arrived: whole.arrived || step.arrived,
                ..step
            };
            if slice >= left || is_removed {
                break;
            }
        }
        (member.velocity, member.heading) = (moving.velocity, moving.heading);
        if self.aims() {
            whole.aim = member.heading;
        }
        if self.schedule.is_some() {
            self.describe_progress(&mut whole, &Header::load(state));
        }
        whole
    }

    /// Says in `step` how far the schedule has got.
    #[inline]
    pub(super) fn describe_progress(&self, step: &mut Step, header: &Header) {
        let Some(root) = &self.schedule else { return };
        step.finished = header.changed.bits() == root.opening;
        if let NodeKind::Sequence { steps, .. } = &root.node_kind {
            let count = steps.len() as u32;
            step.sequence_step = (!step.finished).then(|| header.hand_overs % count);
            step.steps_begun = (header.hand_overs.wrapping_add(1), count);
        }
    }

    /// The instructions that set a speed or a heading, and that a hand-over must not blur.
    #[inline]
    pub(super) fn changes(&self) -> u64 {
        self.with_role(Role::Aims) | self.with_role(Role::SetsSpeed)
    }

    /// Seconds until the running instructions may change, and those instructions.
    #[inline(always)]
    fn time_left(&self, tile: &mut Tile<1>, member: &Member, state: &mut [u32]) -> (f32, u64) {
        let rows = state.as_chunks_mut().0;
        tile.set_member(0, member);
        let running = self.open(tile, rows, 0.0);
        self.find_time_left(tile, rows, running, Slice::new(0.0, member.up, member.flip));
        (tile.time_left.get(0), running)
    }

    #[inline(always)]
    fn run_slice(
        &self,
        tile: &mut Tile<1>,
        member: &mut Member,
        state: &mut [u32],
        seconds: f64,
        allowed: u64,
        obstacles: &dyn Obstacles,
    ) -> Outcome {
        let (rows, slice) = (
            state.as_chunks_mut().0,
            Slice::new(seconds, member.up, member.flip),
        );
        tile.set_member(0, member);
        let running = self.open(tile, rows, slice.dt);
        self.mix(tile, rows, running & allowed, slice, obstacles);
        self.close(tile, rows, slice);
        tile.outcome(0, member)
    }
}
