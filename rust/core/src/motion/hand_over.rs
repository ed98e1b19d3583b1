//! Passing one member from the motions that have ended to those that follow.

use glam::Vec2;

use super::behaviour::{Behaviour, Offset, Role, with_leaf};
use super::mix::Slice;
use super::schedule::{Header, Progress};
use super::step::Outcome;
use super::tile::{LeafSet, Tile};
use super::{Blend, DEFAULT_BLEND_TIME, Leaf, Member, NoObstacles, Program, Step};
use crate::math::lanes::ones;
use crate::math::words::Words;

impl Program {
    /// Whether a member's first step must begin with [`Program::ease_in`].
    #[inline]
    pub(super) fn eases_in(&self) -> bool {
        let opening = self.schedule.as_ref().map_or(0, |root| root.opening);
        self.in_sequence != 0
            && ones(opening & self.with_role(Role::Offsets))
                .any(|index| matches!(self.instructions[index].behaviour, Leaf::Orbit(_)))
    }

    /// A sequence never jumps, not even onto the circle of an orbit that it opens with.
    #[inline]
    pub(super) fn ease_in(&self, member: &Member, state: &mut [u32]) {
        if let Some(root) = self.schedule.as_ref().filter(|_| self.eases_in()) {
            let mut header = Header::load(state);
            if header.clock.high == 0.0 && header.changed.bits() == 0 {
                let opening = self
                    .look(root.opening, member, header.offset, state)
                    .position;
                header.blend = Blend::new(-opening, Vec2::ZERO, DEFAULT_BLEND_TIME);
                header.store(state);
            }
        }
    }

    /// Moves the schedule on after a slice, at whose end `member` stands. Returns the slice's step,
    /// and the instructions that have stopped.
    pub(super) fn hand_over(
        &self,
        member: &mut Member,
        outcome: Outcome,
        state: &mut [u32],
    ) -> (Step, u64) {
        let Outcome {
            mut step,
            momentum,
            mut arrived,
        } = outcome;
        let Some(root) = &self.schedule else {
            return (step, 0);
        };
        let mut header = Header::load(state);
        let running = header.changed.bits() ^ root.opening;
        let mut spent = 0;
        for index in ones(running & self.with_role(Role::Ends)) {
            let (leaf, word) = (
                &self.instructions[index].behaviour,
                self.instructions[index].state,
            );
            let bit = u64::from(with_leaf!(leaf, leaf => leaf.is_spent(&state[word..]))) << index;
            spent |= bit;
            arrived |= if matches!(leaf, Leaf::Path(_)) {
                bit
            } else {
                0
            };
        }
        step.arrived = arrived != 0;
        let mut progress = Progress {
            clock: header.clock,
            running,
            arrived,
            spent,
            hand_overs: header.hand_overs,
            ..Progress::default()
        };
        root.advance(&mut progress, state);
        let Progress {
            running,
            retired,
            begun,
            ..
        } = progress;
        if retired == 0 {
            return (step, 0);
        }
        (header.changed, header.hand_overs) =
            (LeafSet::new(running ^ root.opening), progress.hand_overs);

        // What a motion has added stays when it ends: it becomes part of the base.
        let offsets = self.with_role(Role::Offsets);
        let mut carried = Vec2::ZERO;
        for index in ones(retired) {
            let instruction = &self.instructions[index];
            if offsets >> index & 1 != 0 {
                let last = self.look(1 << index, member, header.offset, state);
                header.offset -= last.position;
                if matches!(&instruction.behaviour, Leaf::Path(path) if path.flies_on()) {
                    carried += last.velocity - member.velocity;
                }
            }
            state[instruction.state..][..instruction.words].fill(0);
        }
        member.velocity += carried;
        if begun & self.changes() != 0 && member.velocity == Vec2::ZERO && momentum != Vec2::ZERO {
            member.heading = momentum;
        }

        let time = progress.blend_time.unwrap_or(DEFAULT_BLEND_TIME);
        if (retired | begun) & self.changes() != 0 {
            // The velocity is just what the change makes it. Only a jump onto a circle is smoothed.
            let kept = self.look(running & !begun & offsets, member, header.offset, state);
            let new = self.look(begun & offsets, member, kept.position, state);
            (header.offset, header.blend) =
                (kept.position, Blend::new(-new.position, Vec2::ZERO, time));
            step.velocity = kept.velocity + (new.velocity - member.velocity);
        } else if running != 0 {
            let next = self.look(running, member, header.offset, state);
            header.blend = Blend::new(
                header.offset - next.position,
                momentum - next.velocity,
                time,
            );
            step.velocity = momentum;
        } else {
            step.velocity = member.velocity + header.blend.advance(0.0).velocity;
        }
        step.offset = header.offset;
        header.store(state);
        (step, retired)
    }

    /// The offset that these instructions give right now, with the whole velocity, base included.
    /// The member is `offset` from its base.
    #[inline]
    fn look(&self, instructions: u64, member: &Member, offset: Vec2, state: &mut [u32]) -> Offset {
        let instructions = instructions & !self.changes();
        if instructions == 0 {
            return Offset {
                position: Vec2::ZERO,
                velocity: member.velocity,
            };
        }
        let mut base = Member {
            position: member.position - offset,
            target: member.target.map(|target| target.during(1.0, 1.0)),
            ..*member
        };
        let tile = &mut { Tile::<1>::EMPTY };
        tile.set_member(0, &base);
        tile.begin(0, LeafSet::new(instructions), 0.0);
        let slice = Slice::new(0.0, member.up, member.flip);
        self.mix(
            tile,
            state.as_chunks_mut().0,
            instructions,
            slice,
            &NoObstacles,
        );
        let step = tile.outcome(0, &mut base).step;
        Offset {
            position: step.offset,
            velocity: step.velocity,
        }
    }
}
