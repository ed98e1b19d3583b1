//! Steering that the owner works out, before the step, for many members at once.

use glam::Vec2;

use super::behaviour::{Behaviour, DesiredVelocity, Role};
use super::pass::Pass;
use super::{Leaf, Member, MemberState, Program, StatesMut};
use crate::math::plane::direction_or;
use crate::math::sum::Sum;
use crate::math::words::{Words, words};

/// Takes the velocity that its owner gives each member, or with none keeps the one that it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Script {
    /// For the owner: whom to ask.
    pub identity: u64,
}

words! {
    struct Answer {
        velocity: Vec2,
        is_new: bool,
    }
}

words! {
    struct ScriptState {
        answer: Answer,
        age: Sum,
    }
}

impl Behaviour for Script {
    fn roles(&self) -> &'static [Role] {
        &[Role::Steers]
    }

    fn words(&self) -> usize {
        ScriptState::COUNT
    }

    #[inline]
    fn desire<const N: usize>(&self, pass: &mut Pass<N>) {
        let seconds = Sum::new(pass.slice.seconds);
        pass.desire(
            #[inline(always)]
            move |member, state: &mut ScriptState| {
                let wanted = if state.answer.is_new {
                    state.answer.velocity
                } else {
                    member.velocity
                };
                // The later slices of a tick must not undo a bounce or a force.
                state.answer.is_new &= seconds.high == 0.0;
                state.age += seconds;
                (DesiredVelocity::new(wanted), false)
            },
        );
    }
}

/// One [`Script`] in a program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScriptSlot {
    /// See [`Script::identity`].
    pub identity: u64,
    index: usize,
    word: usize,
}

impl ScriptSlot {
    /// Gives a lone member, whose state this is, its velocity for the coming step.
    pub fn answer(self, state: &mut [u32], velocity: Vec2) {
        Answer {
            velocity,
            is_new: true,
        }
        .store(&mut state[self.word..]);
    }

    /// The same for one of many.
    #[inline]
    pub fn answer_in(self, states: &mut StatesMut, index: usize, velocity: Vec2) {
        states.write(
            index,
            self.word,
            Answer {
                velocity,
                is_new: true,
            },
        );
    }
}

impl Program {
    /// Each script in it, running or not.
    pub fn scripts(&self) -> impl Iterator<Item = ScriptSlot> {
        self.instructions
            .iter()
            .enumerate()
            .filter_map(|(index, instruction)| match instruction.behaviour {
                Leaf::Script(Script { identity }) => Some(ScriptSlot {
                    identity,
                    index,
                    word: instruction.state,
                }),
                _ => None,
            })
    }

    /// For how many seconds a script has been moving the member whose state this is, if it is.
    #[inline]
    pub fn script_age(&self, slot: ScriptSlot, state: MemberState) -> Option<f32> {
        (self.running(state) >> slot.index & 1 != 0)
            .then(|| state.read::<ScriptState>(slot.word).age.high)
    }
}

/// What a script is told, with one entry for each member that it is moving.
#[derive(Clone, Debug, Default)]
pub struct ScriptInput {
    /// Px.
    pub positions: Vec<Vec2>,
    /// Px/s, without offsets.
    pub velocities: Vec<Vec2>,
    /// Of length 1, for a member at rest too.
    pub headings: Vec<Vec2>,
    /// See [`Program::script_age`].
    pub ages: Vec<f32>,
    /// A member with no target has its own position here.
    pub targets: Vec<Vec2>,
    /// See [`Member::seed`].
    pub seeds: Vec<u32>,
}

impl ScriptInput {
    /// Adds a member that the script has been moving for `age` seconds.
    #[inline]
    pub fn push(&mut self, member: &Member, age: f32) {
        let course = if member.is_moving() {
            member.velocity
        } else {
            member.heading
        };
        self.positions.push(member.position);
        self.velocities.push(member.velocity);
        self.headings.push(direction_or(course, Vec2::X));
        self.ages.push(age);
        self.targets.push(
            member
                .target
                .map_or(member.position, |target| target.position),
        );
        self.seeds.push(member.seed);
    }
}
