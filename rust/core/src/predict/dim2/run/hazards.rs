//! Watching for what the run does not model.

use glam::Vec2;

use super::{Ccd, Run, State};
use crate::math::Aabb;

/// A place that something unpredictable may spread from.
pub(super) struct Hazard {
    pub body: usize,
    pub bounds: Aabb,
    /// In pixels a tick.
    pub speed: f32,
    pub since: usize,
}

impl Run<'_> {
    /// The engine slows a fast body that is about to hit something, if it has ray CCD on.
    pub(super) fn watch_ray(&mut self, index: usize) {
        let pair = &self.pairs[index];
        let [a, b] = pair.bodies.map(|body| &self.states[body]);
        let step = self.world.step;
        let is_fast = |state: &State| {
            state.ccd == Ccd::Ray
                && (!state.is_ball
                    || state.centre_of_mass != Vec2::ZERO
                    || state.velocity.linear.length() * step > 0.55 * state.reach)
        };
        if pair.is_solid() && (is_fast(a) || is_fast(b)) {
            let stride = (a.velocity.linear - b.velocity.linear) * step;
            let mut may_hit = false;
            pair.each_separation(self.world, &mut self.states, |_, _, gap| {
                may_hit |= gap.distance > 0.0 && gap.distance < stride.dot(gap.axis)
            });
            if may_hit {
                self.doubt_about(pair.bodies);
            }
        }
    }

    /// The first tick at which the shot, or a body that it has struck, is unsure.
    pub fn doubt(&self) -> usize {
        let struck = self
            .movers
            .iter()
            .map(|&mover| &self.states[mover])
            .filter(|state| state.struck);
        struck
            .map(|state| state.unsure_from)
            .min()
            .unwrap_or(usize::MAX)
    }

    /// Something that is not modelled has happened between two bodies in this tick.
    pub(super) fn doubt_about(&mut self, bodies: [usize; 2]) {
        for body in bodies {
            // A crate that only lies on the floor stays there.
            let state = &self.states[body];
            let is_moving = state.previous.linear.length() > self.world.sleep.linear;
            if self.world.bodies[body].dynamics().is_some() && (state.struck || is_moving) {
                self.unsettle(body, self.tick.max(1), 0.0);
            }
        }
    }

    /// Makes a body unsure from `tick` on, and so a hazard to the rest. It may have been given
    /// `more_speed`, in pixels a tick.
    fn unsettle(&mut self, body: usize, tick: usize, more_speed: f32) {
        let state = &mut self.states[body];
        if state.unsure_from == usize::MAX {
            state.unsure_from = tick;
            let speed = state.previous.linear.length() * self.world.step + more_speed;
            self.hazards.push(Hazard {
                body,
                bounds: state.bounds(),
                speed,
                since: self.tick,
            });
        }
    }

    pub(super) fn watch_hazards(&mut self) {
        if self.doubt() <= self.tick {
            return;
        }
        for at in 0..self.movers.len() {
            let mover = self.movers[at];
            let (bodies, state) = (&self.world.bodies, &self.states[mover]);
            let threatens = |hazard: &&Hazard| {
                let spread = hazard.speed * (self.tick + 1 - hazard.since) as f32;
                hazard.body != mover
                    && (state.awake || spread > 0.0)
                    && hazard.bounds.grown(spread).overlaps(state.bounds())
                    && bodies[mover].is_affected_by(&bodies[hazard.body])
            };
            if state.unsure_from == usize::MAX
                && let Some(hazard) = self.hazards.iter().find(threatens)
            {
                self.unsettle(mover, self.tick + 1, hazard.speed);
            }
        }
    }
}
