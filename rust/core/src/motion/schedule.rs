//! Which of a program's behaviours are running: durations, and sequences.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

/// Durations are `f32`, so a clock may fall this short of one that it should just reach.
const SLACK: f64 = 1e-6;

/// One member's progress through one [`ScheduleNode`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Clock {
    elapsed: f64,
    pub step: u32,
    pub ended: u32,
}

#[derive(Clone, Debug)]
pub(super) struct ScheduleNode {
    pub node_kind: NodeKind,
    /// Zero is never.
    pub duration: f32,
    /// Its own clock, then those of all below it.
    pub clocks: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum NodeKind {
    /// The bit of an instruction; none for one whose weight is zero.
    Leaf(u64),
    Stack(Vec<ScheduleNode>),
    Sequence {
        steps: Vec<ScheduleNode>,
        looping: bool,
        blend_time: f32,
    },
}

/// What happened in a slice of time. Masks have a bit for each instruction.
pub(super) struct ScheduleEvents {
    pub arrived: u64,
    pub spent: u64,
    /// Set by [`ScheduleNode::advance`]: the instructions that stopped, even if they start again at once.
    pub retired: u64,
    /// Set by the sequence that moved on.
    pub blend_time: Option<f32>,
}

impl ScheduleNode {
    /// The instructions that are running.
    pub fn active(&self, clocks: &[Clock]) -> u64 {
        let clock = clocks[self.clocks.start];
        match &self.node_kind {
            _ if clock.ended != 0 => 0,
            NodeKind::Leaf(bit) => *bit,
            NodeKind::Stack(nodes) => nodes
                .iter()
                .fold(0, |mask, node| mask | node.active(clocks)),
            NodeKind::Sequence { steps, .. } => steps
                .get(clock.step as usize)
                .map_or(0, |step| step.active(clocks)),
        }
    }

    /// Seconds until the next duration runs out.
    pub fn time_left(&self, clocks: &[Clock]) -> f64 {
        let clock = clocks[self.clocks.start];
        let running = match &self.node_kind {
            _ if clock.ended != 0 => return f64::INFINITY,
            NodeKind::Leaf(_) => &[],
            NodeKind::Stack(nodes) => nodes.as_slice(),
            NodeKind::Sequence { steps, .. } => steps
                .get(clock.step as usize)
                .map_or(&[][..], std::slice::from_ref),
        };
        let own = if self.duration > 0.0 {
            f64::from(self.duration) - clock.elapsed
        } else {
            f64::INFINITY
        };
        running
            .iter()
            .fold(own, |least, node| least.min(node.time_left(clocks)))
    }

    fn has_ended(&self, clocks: &[Clock]) -> bool {
        clocks[self.clocks.start].ended != 0
    }

    /// Moves the clocks on by `dt`, and returns whether this node has arrived.
    pub fn advance(&self, clocks: &mut [Clock], dt: f64, events: &mut ScheduleEvents) -> bool {
        let own = self.clocks.start;
        if self.has_ended(clocks) {
            return false;
        }
        clocks[own].elapsed += dt;
        let (arrived, done) = match &self.node_kind {
            NodeKind::Leaf(bit) => (
                (events.arrived | events.spent) & bit != 0,
                events.spent & bit != 0,
            ),
            NodeKind::Stack(nodes) => {
                let mut arrived = false;
                for node in nodes {
                    arrived |= node.advance(clocks, dt, events);
                }
                let done = !nodes.is_empty() && nodes.iter().all(|node| node.has_ended(clocks));
                (arrived, done)
            }
            NodeKind::Sequence {
                steps,
                looping,
                blend_time,
            } => {
                if let Some(step) = steps.get(clocks[own].step as usize)
                    && (step.advance(clocks, dt, events) || step.has_ended(clocks))
                {
                    events.retired |= step.active(clocks);
                    events.blend_time = Some(*blend_time);
                    clocks[step.clocks.clone()].fill(Clock::zeroed());
                    clocks[own].step += 1;
                    if *looping {
                        clocks[own].step %= steps.len() as u32;
                    }
                }
                let done = clocks[own].step as usize >= steps.len();
                (done, done)
            }
        };
        if done || (self.duration > 0.0 && clocks[own].elapsed >= f64::from(self.duration) - SLACK)
        {
            events.retired |= self.active(clocks);
            clocks[own].ended = 1;
        }
        arrived
    }
}
