//! Asking a group's motion where its members go.

use glam::Vec2;

use super::children::ParentFiring;
use super::group::{Group, Rows};
use super::stage::{Findings, Stage};
use super::{MemberIndex, RemovalReason};
use crate::motion::{Batch, Fire, FireTrigger, Firing, Member, Report};

impl Group {
    /// All in its motion that fires.
    pub fn fires(&self) -> impl Iterator<Item = &Fire> {
        self.program.fires()
    }

    /// What one member fires at a hit, or at its removal.
    pub fn firings(
        &self,
        row: usize,
        trigger: FireTrigger,
        member: &Member,
    ) -> impl Iterator<Item = Firing> {
        self.program
            .firings(trigger, self.state.member(row), member)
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
            state: rows.state.reborrow(),
            targets: self.targets,
            target_numbers: (!rows.targets.is_empty()).then_some(rows.targets),
            statuses: (!rows.statuses.is_empty()).then_some(rows.statuses),
            displacements,
        };
        let report = &mut |index: usize, report| match report {
            Report::Event(event) => findings.motion_events.push((rows.ids[index], event)),
            Report::Firing(firing) => {
                let parent = MemberIndex::new(self.group, rows.first + index);
                let moment = self.slice.start + f64::from(firing.time);
                let timed = ParentFiring {
                    parent,
                    firing,
                    moment,
                };
                findings.firings.push(timed, self.room);
                if firing.removes_parent {
                    findings.mark(parent, RemovalReason::Motion, moment);
                }
            }
        };
        self.program
            .step_batch(batch, self.slice.seconds, self.obstacles, report);
    }

    /// What pulls one member steadily, in the swarm's own space.
    pub fn gravity(&self, rows: &Rows, index: usize) -> Vec2 {
        self.program.gravity(rows.state.member(index))
    }
}
