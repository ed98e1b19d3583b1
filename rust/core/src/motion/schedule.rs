//! Which of a program's behaviours are running: durations, and sequences.
//!
//! A member keeps a bit for each running instruction, one clock, and the time at which each motion
//! began. A stack or a sequence is running while any instruction in it is.

use std::ops::Range;

use glam::Vec2;

use super::Blend;
use super::tile::LeafSet;
use crate::math::sum::Sum;
use crate::math::words::{Words, words};

/// Seconds. Durations are `f32`, so a clock may fall this short of one that it should just reach.
pub(super) const SLACK: f32 = 1e-6;

words! {
    /// The start of a scheduled program's state. Each motion's starting time follows it.
    pub(super) struct Header {
        /// From the base to the member, blend included.
        pub offset: Vec2,
        /// Seconds since the program started.
        pub clock: Sum,
        /// Where the running instructions differ from the opening ones.
        pub changed: LeafSet,
        pub blend: Blend,
        /// How often the outermost sequence has moved on.
        pub hand_overs: u32,
    }
}

/// The word at which the starting time of the motion with this `number` is kept.
pub(super) const fn start_word(number: usize) -> usize {
    Header::COUNT + number * Sum::COUNT
}

/// Seconds from `clock` until a motion that began at `start` has had its `duration`.
#[inline(always)]
pub(super) fn time_left(clock: Sum, start: Sum, duration: f32) -> f32 {
    clock.short_of(start + Sum::exactly(duration))
}

/// One motion.
#[derive(Clone, Debug)]
pub(super) struct ScheduleNode {
    pub node_kind: NodeKind,
    /// Seconds, which may be infinite.
    pub duration: f32,
    /// Its own number, then those of all below it.
    pub numbers: Range<usize>,
    /// A bit for each instruction in it, and for each that runs when it begins.
    pub leaves: u64,
    pub opening: u64,
}

#[derive(Clone, Debug)]
pub(super) enum NodeKind {
    Leaf,
    Stack(Vec<ScheduleNode>),
    Sequence {
        steps: Vec<ScheduleNode>,
        looping: bool,
        blend_time: f32,
    },
}

/// One member's schedule as it moves on. Masks have a bit for each instruction.
#[derive(Default)]
pub(super) struct Progress {
    pub clock: Sum,
    pub running: u64,
    pub arrived: u64,
    pub spent: u64,
    /// Those that stopped, even if they start again at once.
    pub retired: u64,
    pub begun: u64,
    /// Set by the sequence that moved on.
    pub blend_time: Option<f32>,
    pub hand_overs: u32,
}

impl ScheduleNode {
    pub fn children(&self) -> &[Self] {
        match &self.node_kind {
            NodeKind::Leaf => &[],
            NodeKind::Stack(nodes) | NodeKind::Sequence { steps: nodes, .. } => nodes,
        }
    }

    /// Calls `visit` for this motion and every one in it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.children().iter().for_each(|node| node.walk(visit));
    }

    /// Whether `other` has the same motions in the same places.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        (self.leaves, self.opening, &self.numbers) == (other.leaves, other.opening, &other.numbers)
            && self
                .children()
                .iter()
                .zip(other.children())
                .all(|(own, other)| own.has_shape_of(other))
    }

    fn retire(&self, progress: &mut Progress) {
        progress.retired |= progress.running & self.leaves & !progress.begun;
        progress.running &= !self.leaves;
        progress.begun &= !self.leaves;
    }

    fn begin(&self, progress: &mut Progress, state: &mut [u32]) {
        progress.running |= self.opening;
        progress.begun |= self.opening;
        for number in self.numbers.clone() {
            progress.clock.store(&mut state[start_word(number)..]);
        }
    }

    /// Ends and begins the motions that are due, and returns whether this one has arrived.
    pub fn advance(&self, progress: &mut Progress, state: &mut [u32]) -> bool {
        let mut arrived = false;
        match &self.node_kind {
            _ if progress.running & self.leaves == 0 => return false,
            NodeKind::Leaf => {
                arrived = progress.arrived & self.leaves != 0;
                if progress.spent & self.leaves != 0 {
                    self.retire(progress);
                }
            }
            NodeKind::Stack(nodes) => {
                for node in nodes {
                    arrived |= node.advance(progress, state);
                }
            }
            NodeKind::Sequence {
                steps,
                looping,
                blend_time,
            } => {
                let mut rest = steps
                    .iter()
                    .skip_while(|step| progress.running & step.leaves == 0);
                if let (Some(step), next) = (rest.next(), rest.next())
                    && (step.advance(progress, state) || progress.running & step.leaves == 0)
                {
                    step.retire(progress);
                    progress.blend_time = Some(*blend_time);
                    match next.or(steps.first().filter(|_| *looping)) {
                        Some(next) if !self.is_over(progress, state) => {
                            next.begin(progress, state);
                            let is_outermost = u32::from(self.numbers.start == 0);
                            progress.hand_overs = progress.hand_overs.wrapping_add(is_outermost);
                        }
                        Some(_) => {}
                        None => arrived = true,
                    }
                }
            }
        }
        if self.is_over(progress, state) {
            self.retire(progress);
        }
        arrived
    }

    fn is_over(&self, progress: &Progress, state: &[u32]) -> bool {
        self.duration.is_finite() && {
            let start = Sum::load(&state[start_word(self.numbers.start)..]);
            time_left(progress.clock, start, self.duration) <= SLACK
        }
    }
}
