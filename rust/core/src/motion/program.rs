//! A motion, flattened for stepping.

use std::fmt;
use std::mem::discriminant;

use glam::Vec2;

use super::behaviour::{Behaviour, Coast, Role, with_leaf};
use super::mix::Instruction;
use super::schedule::{Header, NodeKind, ScheduleNode, start_word};
use super::{Flock, Leaf, MemberState, Motion, MotionKind};
use crate::math::lanes::ones;
use crate::math::words::Words;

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

/// A motion that ends after a time.
#[derive(Clone, Debug)]
pub(super) struct Timer {
    /// The instructions in it.
    pub leaves: u64,
    /// Where its starting time is kept.
    pub word: usize,
    pub duration: f32,
}

/// A [`Motion`], ready to step. The default one goes straight.
///
/// A member's state holds, in order and each only if needed: its last offset, the rest of the
/// schedule's header, each motion's starting time, and each behaviour's state. The masks have a bit
/// for each instruction.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(super) instructions: Vec<Instruction>,
    /// `None` if every instruction runs for ever.
    pub(super) schedule: Option<ScheduleNode>,
    pub(super) timers: Vec<Timer>,
    /// Those that have any weight.
    pub(super) weighted: u64,
    /// Those that have any weight, by role.
    roles: [u64; Role::COUNT],
    /// Steering that can run together with other steering, or with avoidance.
    pub(super) rivals: u64,
    /// Those that are in a sequence, and so end a step of it by arriving.
    pub(super) in_sequence: u64,
    /// Those that read where the target is, and how it moves.
    pub(super) targeted: u64,
    pub(super) tracking: u64,
    words: usize,
}

impl Program {
    /// Compiles `motion`.
    pub fn new(motion: &Motion) -> Result<Self, TooManyMotions> {
        let mut program = Self::default();
        let root = program.add(motion, 1.0, 0)?;
        root.walk(&mut |node| program.note(node));
        let mut may_end = 0;
        for (index, instruction) in program.instructions.iter().enumerate() {
            let leaf = &instruction.behaviour;
            may_end |= u64::from(!matches!(leaf, Leaf::Chase(_))) << index;
            program.targeted |= u64::from(leaf.uses_target()) << index;
            program.tracking |= u64::from(leaf.tracks_target()) << index;
        }
        // A chase only arrives, which changes nothing outside a sequence.
        program.roles[Role::Ends as usize] &= may_end | program.in_sequence;
        program.rivals |= program.with_role(Role::Deflects);
        if !program.timers.is_empty() || program.in_sequence | program.with_role(Role::Ends) != 0 {
            program.words = start_word(root.numbers.end);
            program.schedule = Some(root);
        } else if program
            .leaves()
            .any(|leaf| with_leaf!(leaf, leaf => leaf.roles()).contains(&Role::Offsets))
        {
            program.words = Vec2::COUNT;
        }
        for instruction in &mut program.instructions {
            instruction.state = program.words;
            program.words += instruction.words;
        }
        Ok(program)
    }

    fn add(
        &mut self,
        motion: &Motion,
        weight: f32,
        number: usize,
    ) -> Result<ScheduleNode, TooManyMotions> {
        let lasting = |default: f32| {
            if motion.duration > 0.0 {
                motion.duration
            } else {
                default
            }
        };
        let (motions, sequence) = match &motion.kind {
            MotionKind::Leaf(leaf) => {
                return self.add_leaf(leaf, weight, lasting(leaf.default_duration()), number);
            }
            MotionKind::Stack(motions) => (motions, None),
            MotionKind::Sequence {
                steps,
                looping,
                blend_time,
            } => (steps, Some((*looping, *blend_time))),
        };
        if motions.is_empty() {
            let duration = if sequence.is_some() {
                0.0
            } else {
                lasting(f32::INFINITY)
            };
            return self.add_leaf(&Leaf::Coast(Coast), weight, duration, number);
        }
        let (mut nodes, mut end) = (Vec::new(), number + 1);
        for inner in motions {
            // Bounded, so that nested weights can't overflow.
            let node = self.add(inner, (weight * inner.weight).min(1e6), end)?;
            end = node.numbers.end;
            nodes.push(node);
        }
        let at_first = &nodes[..if sequence.is_some() { 1 } else { nodes.len() }];
        Ok(ScheduleNode {
            duration: lasting(f32::INFINITY),
            numbers: number..end,
            leaves: nodes.iter().fold(0, |all, node| all | node.leaves),
            opening: at_first.iter().fold(0, |all, node| all | node.opening),
            node_kind: match sequence {
                Some((looping, blend_time)) => NodeKind::Sequence {
                    steps: nodes,
                    looping,
                    blend_time,
                },
                None => NodeKind::Stack(nodes),
            },
        })
    }

    fn add_leaf(
        &mut self,
        leaf: &Leaf,
        weight: f32,
        duration: f32,
        number: usize,
    ) -> Result<ScheduleNode, TooManyMotions> {
        if self.instructions.len() == MAX_LEAVES {
            return Err(TooManyMotions);
        }
        let bit = 1 << self.instructions.len();
        let (roles, words) = with_leaf!(leaf, leaf => (leaf.roles(), leaf.words()));
        if weight > 1e-9 {
            self.weighted |= bit;
            roles
                .iter()
                .for_each(|&role| self.roles[role as usize] |= bit);
        }
        self.instructions.push(Instruction {
            behaviour: leaf.clone(),
            weight,
            duration,
            state: 0,
            words,
        });
        Ok(ScheduleNode {
            node_kind: NodeKind::Leaf,
            duration,
            numbers: number..number + 1,
            leaves: bit,
            opening: bit,
        })
    }

    /// Records what one motion's place in the tree means for stepping.
    fn note(&mut self, node: &ScheduleNode) {
        if node.duration.is_finite() {
            let word = start_word(node.numbers.start);
            self.timers.push(Timer {
                leaves: node.leaves,
                word,
                duration: node.duration,
            });
        }
        let steering =
            node.leaves & (self.with_role(Role::Steers) | self.with_role(Role::Deflects));
        match &node.node_kind {
            NodeKind::Sequence { .. } => self.in_sequence |= node.leaves,
            NodeKind::Stack(nodes)
                if nodes
                    .iter()
                    .filter(|node| node.leaves & steering != 0)
                    .count()
                    > 1 =>
            {
                self.rivals |= steering;
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub(super) fn with_role(&self, role: Role) -> u64 {
        self.roles[role as usize]
    }

    /// Whether a member's state starts with its last offset.
    #[inline]
    pub(super) fn keeps_offset(&self) -> bool {
        self.instructions
            .first()
            .is_some_and(|first| first.state > 0)
    }

    /// The instructions that are running for the member whose state this is, and have any weight.
    pub(super) fn running(&self, state: MemberState) -> u64 {
        self.weighted
            & self.schedule.as_ref().map_or(u64::MAX, |root| {
                state.read::<Header>(0).changed.bits() ^ root.opening
            })
    }

    /// Whether it leaves every velocity as it is, and adds nothing.
    pub fn is_straight(&self) -> bool {
        self.schedule.is_none() && !self.keeps_offset() && self.roles == [0; Role::COUNT]
    }

    /// The words of state that each member needs. Zero them to start, or to start again.
    pub fn state_words(&self) -> usize {
        self.words
    }

    /// Whether state from `other` means the same here, as it does after a change of parameters.
    pub fn shares_layout_with(&self, other: &Self) -> bool {
        let layout =
            |instruction: &Instruction| (discriminant(&instruction.behaviour), instruction.state);
        let schedules = self.schedule.as_ref().zip(other.schedule.as_ref());
        self.words == other.words
            && self
                .instructions
                .iter()
                .map(layout)
                .eq(other.instructions.iter().map(layout))
            && schedules.is_none_or(|(own, other)| own.has_shape_of(other))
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

    /// The gravity of the motions that are running for the member whose state this is, px/s².
    pub fn gravity(&self, state: MemberState) -> Vec2 {
        let running = ones(self.running(state)).map(|index| &self.instructions[index]);
        running
            .map(|instruction| instruction.behaviour.gravity() * instruction.weight)
            .sum()
    }

    /// Whether, at any time, gravity pulls a member with this `up` towards its floor.
    pub fn falls(&self, up: Vec2) -> bool {
        ones(self.weighted).any(|index| self.walks(1 << index, up))
    }

    /// Whether, started afresh, it picks up from wherever the member stands on its way.
    pub fn resumes_in_place(&self) -> bool {
        self.in_sequence == 0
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
            Leaf::Orbit(orbit) => orbit.follow_heading,
            Leaf::Path(path) => path.follow_heading,
            Leaf::Speed(_) | Leaf::Aim(_) | Leaf::Fire(_) | Leaf::Script(_) => true,
            _ => false,
        })
    }

    /// Whether it can turn a member that is at rest.
    pub fn aims(&self) -> bool {
        self.with_role(Role::Aims) != 0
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
    pub fn set_nudge(state: &mut [u32], slot: usize, nudge: Vec2) {
        nudge.store(&mut state[slot..]);
    }
}
