//! Gathering the members that a script moves, and taking its answer.

use std::sync::Arc;

use glam::Vec2;

use super::{MemberId, MemberIndex, MotionKey, Swarm};
use crate::motion::{Member, Program, ScriptInput, ScriptSlot, Target};

/// The members that one script is moving. It borrows nothing, so the script may change the swarm.
pub struct ScriptCall {
    /// Whom to ask.
    pub slot: ScriptSlot,
    /// What to tell it, in global coordinates.
    pub input: ScriptInput,
    key: MotionKey,
    program: Arc<Program>,
    ids: Vec<MemberId>,
}

impl Swarm {
    /// The calls to make before a step. `target_at` says where the target with a number is.
    pub fn script_calls(&self, target_at: &dyn Fn(u32) -> Option<Vec2>) -> Vec<ScriptCall> {
        let (mut calls, space) = (Vec::new(), self.members.space.map(|space| space.end));
        for (number, group) in self.members.groups.iter().enumerate() {
            for slot in group.program.scripts() {
                let (mut input, mut ids) = (ScriptInput::default(), Vec::new());
                // Neighbours mostly share a target, and finding one may be slow.
                let mut last = None;
                for row in 0..group.len() {
                    let Some(age) = group.program.script_age(slot, group.state.member(row)) else {
                        continue;
                    };
                    let (index, target) = (MemberIndex::new(number, row), group.targets.get(row));
                    last.take_if(|(known, _)| *known != target);
                    let (_, target) = *last.get_or_insert_with(|| (target, target_at(target)));
                    let heading = group.headings.get(row);
                    let member = Member {
                        position: self.members.position(index),
                        velocity: self.members.velocity(index),
                        heading: space.map_or(heading, |basis| basis.vector_to_global(heading)),
                        target: target.map(Target::at),
                        seed: group.seeds[row],
                        ..Member::default()
                    };
                    input.push(&member, age);
                    ids.push(group.ids[row]);
                }
                if !ids.is_empty() {
                    calls.push(ScriptCall {
                        slot,
                        input,
                        key: group.key,
                        program: group.program.clone(),
                        ids,
                    });
                }
            }
        }
        calls
    }

    /// Gives the members of a `call` their global velocities for the coming step, if they are still
    /// there and still have that motion.
    pub fn answer_script(&mut self, call: &ScriptCall, velocities: &[Vec2]) {
        let space = self.members.space.map(|space| space.end);
        for (&id, &velocity) in call.ids.iter().zip(velocities) {
            let Some(index) = self.members.index(id) else {
                continue;
            };
            let group = &mut self.members.groups[index.group()];
            if group.key == call.key && Arc::ptr_eq(&group.program, &call.program) {
                let velocity = space.map_or(velocity, |basis| basis.vector_to_local(velocity));
                call.slot
                    .answer_in(&mut group.state.all(), index.row(), velocity);
            }
        }
    }
}
