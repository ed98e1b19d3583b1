//! Asking a group's motion where its members go.

use glam::Vec2;

use super::group::{Group, Rows};
use super::stage::{Findings, Stage};
use crate::motion::{Batch, Fire, FireTrigger, Firing, Member};

impl Group {
    /// All in its motion that fires.
    pub fn fires(&self) -> impl Iterator<Item = &Fire> {
        std::iter::empty()
    }

    /// What one member fires at a hit, or at its removal.
    pub fn firings(
        &self,
        _row: usize,
        _trigger: FireTrigger,
        _member: &Member,
    ) -> impl Iterator<Item = Firing> {
        std::iter::empty()
    }
}

impl Stage<'_> {
    #[inline(never)]
    pub fn steer(&self, rows: &mut Rows, displacements: &mut [Vec2], findings: &mut Findings) {
        let batch = Batch {
            positions: rows.positions,
            velocities: rows.velocities,
            headings: (!rows.headings.is_empty()).then_some(rows.headings),
            seeds: rows.seeds,
            state: rows.state,
            displacements,
        };
        let (program, seconds, numbers) = (self.program, self.slice.seconds, &*rows.targets);
        let target = |number: u32| self.targets.get(number as usize).copied().flatten();
        if !rows.statuses.is_empty() {
            program.step_batch_with_events(
                batch,
                |index| target(numbers.get(index).map_or(0, |number| *number)),
                seconds,
                self.obstacles,
                rows.statuses,
                |index, event| findings.motion_events.push((rows.ids[index], event)),
            );
        } else if numbers.is_empty() {
            let shared = target(0);
            program.step_batch(batch, |_| shared, seconds, self.obstacles);
        } else {
            let own = |index: usize| target(numbers[index]);
            program.step_batch(batch, own, seconds, self.obstacles);
        }
    }

    /// What pulls one member steadily, in the swarm's own space.
    pub fn gravity(&self, rows: &mut Rows, index: usize) -> Vec2 {
        self.program.gravity(rows.state_of(index))
    }
}
