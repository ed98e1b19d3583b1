//! Stepping many members that are held in flat arrays.

use glam::Vec2;

use super::behaviour::with_leaf;
use super::mix::Instruction;
use super::step::{LONGEST_SLICE, run};
use super::{Leaf, Member, MotionEvent, MotionStatus, Neighbours, Obstacles, Program, Target};

/// Members as columns. Every slice has one entry a member, but `state`.
pub struct Batch<'a> {
    /// Px.
    pub positions: &'a [Vec2],
    /// Of each base, px/s. The step updates them.
    pub velocities: &'a mut [Vec2],
    /// See [`Member::heading`]. They are needed if [`Program::keeps_heading`].
    pub headings: Option<&'a mut [Vec2]>,
    /// See [`Member::seed`].
    pub seeds: &'a [u32],
    /// [`Program::state_words`] for each member in turn.
    pub state: &'a mut [u64],
    /// Receives each displacement, px.
    pub displacements: &'a mut [Vec2],
}

impl Batch<'_> {
    #[inline(always)]
    fn for_each(
        mut self,
        words: usize,
        target_of: impl Fn(usize) -> Option<Target>,
        mut step: impl FnMut(usize, &mut Member, &mut [u64]) -> Vec2,
    ) {
        let columns = self
            .positions
            .iter()
            .zip(self.velocities)
            .zip(self.seeds)
            .zip(self.displacements);
        for (index, (((&position, velocity), &seed), displacement)) in columns.enumerate() {
            let mut member = Member {
                position,
                velocity: *velocity,
                heading: self.headings.as_ref().map_or(Vec2::ZERO, |all| all[index]),
                up: Vec2::ZERO,
                target: target_of(index),
                seed,
            };
            *displacement = step(
                index,
                &mut member,
                &mut self.state[index * words..][..words],
            );
            *velocity = member.velocity;
            if let Some(headings) = &mut self.headings {
                headings[index] = member.heading;
            }
        }
    }
}

impl Program {
    /// Gives every member its flock nudges. Call it on all the members before stepping any.
    pub fn sense_flocks(
        &self,
        neighbours: &mut Neighbours,
        positions: &[Vec2],
        velocities: &[Vec2],
        state: &mut [u64],
    ) {
        for (flock, slot) in self.flocks() {
            neighbours.nudges(flock, positions, velocities, |index, nudge| {
                Self::set_nudge(&mut state[index * self.state_words()..], slot, nudge);
            });
        }
    }

    /// As [`Program::step_batch`], and `report`s each event with its member's index. `statuses`
    /// has one for each member, which is kept from step to step.
    pub fn step_batch_with_events(
        &self,
        batch: Batch,
        target_of: impl Fn(usize) -> Option<Target>,
        dt: f64,
        obstacles: &dyn Obstacles,
        statuses: &mut [MotionStatus],
        mut report: impl FnMut(usize, MotionEvent),
    ) {
        batch.for_each(self.state_words(), target_of, |index, member, state| {
            let step = self.step(member, state, dt, obstacles);
            let earlier = std::mem::replace(&mut statuses[index], step.status());
            for event in step.status().events_since(earlier) {
                report(index, event);
            }
            step.displacement
        });
    }

    /// Moves each member as [`Program::step`] moves one. Having no events to find, it is faster.
    pub fn step_batch(
        &self,
        batch: Batch,
        target_of: impl Fn(usize) -> Option<Target>,
        dt: f64,
        obstacles: &dyn Obstacles,
    ) {
        let words = self.state_words();
        match self.instructions.as_slice() {
            // One behaviour alone gets a loop of its own, with the mixing compiled away.
            [only] if self.schedule.is_none() && dt <= LONGEST_SLICE && self.weighted == 1 => {
                if let Leaf::Homing(homing) = &only.behaviour {
                    return homing.step_batch(batch, target_of, dt as f32);
                }
                with_leaf!(&only.behaviour, behaviour => {
                    let instructions = [with_own_type(only, behaviour)];
                    batch.for_each(words, target_of, |_, member, state| {
                        run(&instructions, (1, self.has_offset), member, state, dt, obstacles).displacement
                    })
                })
            }
            _ if self.is_straight() => {
                for (displacement, velocity) in batch.displacements.iter_mut().zip(batch.velocities)
                {
                    *displacement = *velocity * dt as f32;
                }
            }
            _ => batch.for_each(words, target_of, |_, member, state| {
                self.step(member, state, dt, obstacles).displacement
            }),
        }
    }
}

/// An instruction whose behaviour's type is known, so that its calls can be inlined.
#[inline(always)]
fn with_own_type<B: Clone>(instruction: &Instruction<Leaf>, behaviour: &B) -> Instruction<B> {
    Instruction {
        behaviour: behaviour.clone(),
        weight: instruction.weight,
        state: instruction.state,
    }
}
