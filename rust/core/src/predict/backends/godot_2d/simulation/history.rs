//! Working out what the engine remembers from the tick before a run.

use glam::{Mat2, Vec2};

use super::super::rotation::Rotation;
use super::{BodyRole, History, PairKind, Simulation2D};
use crate::predict::DoubtReason;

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
                (PairKind::Driven, Some(gravity)) if self.tick == 0 => {
                    self.states[other].follow(&self.world.bodies[other], 0);
                    self.pairs[index].follow(self.world, &mut self.states);
                    self.step_back(other);
                    self.restore_contact(index, gravity);
                }
                (PairKind::Rigid, Some(_)) if self.tick == 0 => {
                    let now = self.step_back(other);
                    self.restore_contact(index, Vec2::ZERO);
                    (self.states[other].position, self.states[other].rotation) = now;
                }
                _ => {}
            }
        }
        (self.states[rigid].position, self.states[rigid].rotation) = now;
    }

    /// Returns the position and rotation that the body had.
    fn step_back(&mut self, index: usize) -> (Vec2, Rotation) {
        let (body, state) = (&self.world.bodies[index], &mut self.states[index]);
        let now = (state.position, state.rotation);
        state.position -= body.velocity * self.world.step;
        if body.spin != 0.0 {
            let turn = -body.spin * self.world.step;
            let basis = Mat2::from_angle(turn) * state.rotation.basis();
            state.rotation = Rotation::new(state.rotation.angle + turn, Some(basis), false);
        }
        now
    }

    fn restore_contact(&mut self, index: usize, gravity: Vec2) {
        let pair = &mut self.pairs[index];
        if !pair.is_solid() || !pair.is_close(&self.states) {
            return;
        }
        let Some(frame) = pair.collide(self.world, &mut self.states, 0.0) else {
            return;
        };
        (self.is_sensitive, self.has_old_contacts) = (true, true);
        let (depth, normal) = pair.manifold.deepest(&frame);
        if pair
            .fixtures
            .iter()
            .any(|&fixture| self.world.fixtures[fixture].one_way.is_some())
        {
            // A shape that was stopping the body would have taken its speed and pushed it out.
            let [a, b] = pair.bodies.map(|body| self.world.bodies[body].velocity);
            let is_sinking = pair.oriented(a - b).dot(normal) > self.world.sleep.linear;
            let is_deep = depth > 2.0 * self.world.solver.slop;
            pair.passing = is_sinking || (is_deep && self.hidden.just_moved);
        }
        if !self.hidden.just_moved {
            pair.manifold
                .warm_start(pair.oriented(gravity) * self.world.step);
        }
        // Being pushed out of a deep overlap turns a box, so where it was a tick ago is not known.
        let (bodies, is_deep) = (pair.bodies, depth > 2.0 * self.world.solver.slop);
        if is_deep && !pair.passing && bodies[0] == 0 && !self.states[0].is_ball {
            self.doubt_about(bodies, DoubtReason::Sensitive);
        }
    }
}
