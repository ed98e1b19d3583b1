//! Working out what the engine remembers from the tick before a run.

use glam::Vec2;

use super::{BodyRole, History, PairKind, Simulation2D};

impl Simulation2D<'_> {
    /// Steps a newly paired body back a tick, to find the areas and contacts that it had then.
    /// Areas act a tick late, and a contact outlasts its tick.
    pub(super) fn restore_history(&mut self, rigid: usize) {
        let gravity = match self.world.bodies[rigid].dynamics().map(|d| d.history) {
            None | Some(History::Fresh) => return,
            Some(History::Frozen) => None,
            Some(History::Stepped(gravity)) => Some(gravity),
        };
        let mut mine: Vec<usize> = (0..self.pairs.len())
            .filter(|&index| self.pairs[index].bodies[0] == rigid)
            .collect();
        if self.hidden.reversed {
            mine.reverse();
        }
        let now = self.step_back(rigid);
        for index in mine {
            let other = self.pairs[index].bodies[1];
            match (self.pairs[index].kind, gravity) {
                (PairKind::Area, _) => {
                    let role = &self.world.bodies[other].role;
                    if rigid != 0 || matches!(role, BodyRole::Area(area) if area.has_found_shot) {
                        self.track_area(index);
                    }
                }
                (PairKind::Fixed, Some(gravity)) => self.restore_contact(index, gravity),
                (PairKind::Rigid, Some(_)) if self.tick == 0 => {
                    let now = self.step_back(other);
                    self.restore_contact(index, Vec2::ZERO);
                    (self.states[other].position, self.states[other].angle) = now;
                }
                _ => {}
            }
        }
        (self.states[rigid].position, self.states[rigid].angle) = now;
    }

    /// Returns the position and angle that the body had.
    fn step_back(&mut self, index: usize) -> (Vec2, f32) {
        let (body, state) = (&self.world.bodies[index], &mut self.states[index]);
        let now = (state.position, state.angle);
        state.position -= body.velocity * self.world.step;
        state.angle -= body.spin * self.world.step;
        now
    }

    fn restore_contact(&mut self, index: usize, gravity: Vec2) {
        let pair = &mut self.pairs[index];
        if !pair.is_solid() {
            return;
        }
        let Some(frame) = pair.collide(self.world, &mut self.states, 0.0) else {
            return;
        };
        self.is_sensitive = true;
        let (depth, normal) = pair.manifold.deepest(&frame);
        if pair
            .fixtures
            .iter()
            .any(|&fixture| self.world.fixtures[fixture].one_way.is_some())
        {
            // A shape that was stopping the body would have taken its speed and pushed it out.
            let [a, b] = pair.bodies.map(|body| self.world.bodies[body].velocity);
            let is_sinking = (a - b).dot(normal) > self.world.sleep.linear;
            let is_deep = depth > 2.0 * self.world.solver.slop;
            pair.passing = is_sinking || (is_deep && self.hidden.just_moved);
        }
        if !self.hidden.just_moved {
            pair.manifold.warm_start(gravity * self.world.step);
        }
    }
}
