//! One thing that a motion moves by itself, outside any swarm.

use glam::Vec2;

use super::{
    DEFAULT_PUSH_DAMP, Member, Obstacles, Program, PushFade, ScriptInput, ScriptSlot, Step,
};

/// A member together with the state that its motion keeps for it.
#[derive(Clone, Debug)]
pub struct Agent {
    /// Set its position, up direction and target before each step.
    pub member: Member,
    /// See [`Program::state_words`].
    pub state: Vec<u32>,
    /// Knock-back, px/s.
    pub push: Vec2,
    /// See [`PushFade::over`].
    pub push_damp: f32,
}

impl Default for Agent {
    fn default() -> Self {
        Self {
            member: Member::default(),
            state: Vec::new(),
            push: Vec2::ZERO,
            push_damp: DEFAULT_PUSH_DAMP,
        }
    }
}

impl Agent {
    /// Starts `program` from its beginning.
    pub fn start(&mut self, program: &Program) {
        self.state.clear();
        self.state.resize(program.state_words(), 0);
    }

    /// Makes a velocity that has just been changed from `before` count under `program`. Steering
    /// that sets the velocity outright would erase the change, which so becomes a push.
    pub fn keep_change(&mut self, program: &Program, before: Vec2) {
        if program.sets_velocity() {
            let mut change = self.member.velocity - before;
            if program.falls(self.member.up) {
                change = change.reject_from_normalized(self.member.up);
            }
            self.member.velocity -= change;
            self.push = Vec2::select(change.cmpne(Vec2::ZERO), change, self.push);
        }
    }

    /// What to tell one of its program's scripts before a step, if that script is running.
    pub fn script_input(&self, program: &Program, slot: ScriptSlot) -> Option<ScriptInput> {
        let age = program.script_age(slot, self.state[..].into())?;
        let mut input = ScriptInput::default();
        input.push(&self.member, age);
        Some(input)
    }

    /// Advances by `dt` seconds. A step of no time only places it, and leaves its velocity alone.
    #[inline]
    pub fn step(&mut self, program: &Program, dt: f64, obstacles: &dyn Obstacles) -> Step {
        let mut member = self.member;
        let mut step = program.step(&mut member, &mut self.state, dt, obstacles);
        if dt > 0.0 {
            member.keep_heading();
            self.member = member;
            if self.push != Vec2::ZERO {
                let fade = PushFade::over(dt, self.push_damp);
                step.displacement += self.push * fade.time;
                self.push *= fade.kept * f32::from(self.push.length_squared() > 1e-4);
            }
        }
        step
    }
}
