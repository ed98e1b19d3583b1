//! One thing that a motion moves by itself, outside any swarm.

use super::{Member, Obstacles, Program, Step};

/// A member together with the state that its motion keeps for it.
#[derive(Clone, Debug, Default)]
pub struct Agent {
    /// Set its position, up direction and target before each step.
    pub member: Member,
    /// See [`Program::state_words`].
    pub state: Vec<u64>,
}

impl Agent {
    /// Starts `program` from its beginning.
    pub fn start(&mut self, program: &Program) {
        self.state.clear();
        self.state.resize(program.state_words(), 0);
    }

    /// Advances by `dt` seconds. A step of no time only places it, and leaves its velocity alone.
    #[inline]
    pub fn step(&mut self, program: &Program, dt: f64, obstacles: &dyn Obstacles) -> Step {
        let mut member = self.member;
        let step = program.step(&mut member, &mut self.state, dt, obstacles);
        if dt > 0.0 {
            member.keep_heading();
            self.member = member;
        }
        step
    }
}
