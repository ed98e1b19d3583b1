//! A motion, flattened for stepping.

use std::fmt;
use std::mem::discriminant;

use glam::Vec2;

use super::behaviour::{Behaviour, view_mut, words_of};
use super::mix::Instruction;
use super::schedule::{Clock, NodeKind, ScheduleNode};
use super::step::Header;
use super::{Flock, Leaf, Motion, MotionKind};

/// The most behaviours that one motion may hold, in all its stacks and sequences.
pub const MAX_LEAVES: usize = 64;

/// A motion holds more than [`MAX_LEAVES`] behaviours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooManyMotions;

impl fmt::Display for TooManyMotions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "it holds more than {MAX_LEAVES} motions")
    }
}

impl std::error::Error for TooManyMotions {}

/// A [`Motion`], ready to step. The default one goes straight.
///
/// A member's state holds, in order and each only if needed: its last offset, the rest of the
/// header, the schedule's clocks, and each behaviour's state.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(super) instructions: Vec<Instruction<Leaf>>,
    /// `None` if every instruction runs for ever.
    pub(super) schedule: Option<ScheduleNode>,
    /// A bit for each instruction that has any weight.
    pub(super) weighted: u64,
    pub(super) has_offset: bool,
    pub(super) has_sequence: bool,
    words: usize,
}

impl Program {
    /// Compiles `motion`.
    pub fn new(motion: &Motion) -> Result<Self, TooManyMotions> {
        let mut program = Self::default();
        let mut is_timed = false;
        let root = program.add(motion, 1.0, 0, &mut is_timed)?;
        program.has_offset = program
            .instructions
            .iter()
            .any(|instruction| instruction.behaviour.has_offset());
        program.words = usize::from(program.has_offset);
        if is_timed || program.has_sequence {
            program.words = words_of::<Header>() + root.clocks.len() * words_of::<Clock>();
            program.schedule = Some(root);
        }
        for instruction in &mut program.instructions {
            instruction.state = program.words;
            program.words += instruction.behaviour.words();
        }
        Ok(program)
    }

    /// Whether it leaves every velocity as it is, and adds nothing.
    pub fn is_straight(&self) -> bool {
        self.instructions.is_empty() && self.schedule.is_none()
    }

    fn add(
        &mut self,
        motion: &Motion,
        weight: f32,
        clock: usize,
        is_timed: &mut bool,
    ) -> Result<ScheduleNode, TooManyMotions> {
        *is_timed |= motion.duration > 0.0;
        let mut end = clock + 1;
        let mut add_all = |motions: &[Motion]| {
            let nodes = motions.iter().map(|inner| {
                // Bounded, so that nested weights can't overflow.
                let node = self.add(inner, (weight * inner.weight).min(1e6), end, is_timed)?;
                end = node.clocks.end;
                Ok(node)
            });
            nodes.collect::<Result<Vec<_>, _>>()
        };
        let node_kind = match &motion.kind {
            MotionKind::Stack(motions) => NodeKind::Stack(add_all(motions)?),
            &MotionKind::Sequence {
                ref steps,
                looping,
                blend_time,
            } => {
                let steps = add_all(steps)?;
                self.has_sequence = true;
                NodeKind::Sequence {
                    steps,
                    looping,
                    blend_time,
                }
            }
            MotionKind::Leaf(_) if self.instructions.len() == MAX_LEAVES => {
                return Err(TooManyMotions);
            }
            MotionKind::Leaf(leaf) => {
                *is_timed |= matches!(leaf, Leaf::Path(path) if !path.looping);
                let bit = u64::from(weight > 1e-9) << self.instructions.len();
                self.weighted |= bit;
                self.instructions.push(Instruction {
                    behaviour: leaf.clone(),
                    weight,
                    state: 0,
                });
                NodeKind::Leaf(bit)
            }
        };
        Ok(ScheduleNode {
            node_kind,
            duration: motion.duration,
            clocks: clock..end,
        })
    }

    /// The words of state that each member needs. Zero them to start, or to start again.
    pub fn state_words(&self) -> usize {
        self.words
    }

    /// Whether state from `other` means the same here, as it does after a change of parameters.
    pub fn shares_layout_with(&self, other: &Self) -> bool {
        let layout = |instruction: &Instruction<Leaf>| {
            (discriminant(&instruction.behaviour), instruction.state)
        };
        self.words == other.words
            && self
                .instructions
                .iter()
                .map(layout)
                .eq(other.instructions.iter().map(layout))
    }

    /// Every behaviour in it, running or not.
    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.instructions
            .iter()
            .map(|instruction| &instruction.behaviour)
    }

    /// Whether some steering in it takes no notice of the velocity that a member has.
    pub fn sets_velocity(&self) -> bool {
        self.leaves().any(|leaf| match leaf {
            Leaf::Chase(_) | Leaf::Wander(_) => true,
            Leaf::Orbit(orbit) => orbit.around_target,
            Leaf::Path(path) => path.absolute,
            _ => false,
        })
    }

    /// Whether any part of it pulls steadily one way.
    pub fn has_gravity(&self) -> bool {
        self.leaves().any(|leaf| leaf.gravity() != Vec2::ZERO)
    }

    /// Whether, started afresh, it picks up from wherever the member stands on its way.
    pub fn resumes_in_place(&self) -> bool {
        !self.has_sequence
            && self.leaves().any(|leaf| match leaf {
                Leaf::Orbit(orbit) => orbit.around_target,
                Leaf::Path(path) => path.absolute && path.looping,
                _ => false,
            })
    }

    /// Whether it needs [`Member::heading`](super::Member::heading) kept from step to step.
    pub fn keeps_heading(&self) -> bool {
        self.leaves().any(|leaf| match leaf {
            Leaf::Accelerate(accelerate) => accelerate.thrust != 0.0,
            Leaf::Homing(_) => self.instructions.len() > 1,
            _ => false,
        })
    }

    /// The physics layers that its [`Avoid`](super::Avoid)s look at.
    pub fn obstacle_mask(&self) -> u32 {
        self.leaves().fold(0, |mask, leaf| match leaf {
            Leaf::Avoid(avoid) => mask | avoid.mask,
            _ => mask,
        })
    }

    /// How far from a member its [`Avoid`](super::Avoid)s look, px.
    pub fn lookout(&self) -> f32 {
        self.leaves().fold(0.0, |furthest, leaf| match leaf {
            Leaf::Avoid(avoid) => furthest.max(avoid.look_ahead + avoid.radius),
            _ => furthest,
        })
    }

    /// Each flock in it, with the slot to pass to [`Program::set_nudge`].
    pub fn flocks(&self) -> impl Iterator<Item = (&Flock, usize)> {
        self.instructions
            .iter()
            .filter_map(|instruction| match &instruction.behaviour {
                Leaf::Flock(flock) => Some((flock, instruction.state)),
                _ => None,
            })
    }

    /// Gives one member, whose state this is, its nudge for the coming step.
    #[inline]
    pub fn set_nudge(state: &mut [u64], slot: usize, nudge: Vec2) {
        *view_mut(&mut state[slot..]) = nudge;
    }
}
