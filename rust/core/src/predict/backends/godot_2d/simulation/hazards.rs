//! Watching for what the simulation does not model.

use glam::Vec2;

use super::{BodySim, Ccd, Simulation2D};
use crate::math::Aabb;
use crate::predict::Simulation;

/// A place that something unpredictable may spread from.
pub(super) struct Hazard {
    pub body: usize,
    pub bounds: Aabb,
    /// In pixels a tick.
    pub speed: f32,
    pub since: usize,
}

impl Simulation2D<'_> {
    /// The engine slows a fast body that is about to hit something, if it has ray CCD on.
    pub(super) fn watch_ray(&mut self, index: usize) {
        let pair = &self.pairs[index];
        let [a, b] = pair.bodies.map(|body| &self.states[body]);
        let step = self.world.step;
        let is_fast = |state: &BodySim| {
            state.ccd == Ccd::Ray
                && (!state.is_ball
                    || state.centre_of_mass != Vec2::ZERO
                    || state.velocity.linear.length() * step > 0.55 * state.reach)
        };
        if pair.is_solid() && (is_fast(a) || is_fast(b)) {
            let stride = (a.velocity.linear - b.velocity.linear) * step;
            let mut may_hit = false;
            pair.each_separation(self.world, &mut self.states, |_, _, separation| {
                may_hit |=
                    separation.distance > 0.0 && separation.distance < stride.dot(separation.axis)
            });
            if may_hit {
                self.doubt_about(pair.bodies);
            }
        }
    }

    /// Something that is not modelled has happened between two bodies in this tick.
    pub(super) fn doubt_about(&mut self, bodies: [usize; 2]) {
        for body in bodies {
            // A crate that only lies on the floor stays there.
            let state = &self.states[body];
            let is_moving = state.previous.linear.length() > self.world.sleep.linear;
            if self.world.bodies[body].dynamics().is_some() && (state.struck || is_moving) {
                self.mark_unsure(body, self.tick.max(1), 0.0);
            }
        }
    }

    /// Makes a body unsure from `tick` on, and so a hazard to the rest. It may have been given
    /// `more_speed`, in pixels a tick.
    fn mark_unsure(&mut self, body: usize, tick: usize, more_speed: f32) {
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
        if self.unsure_from() <= self.tick {
            return;
        }
        for at in 0..self.rigids.len() {
            let rigid = self.rigids[at];
            let (bodies, state) = (&self.world.bodies, &self.states[rigid]);
            let threatens = |hazard: &&Hazard| {
                let spread = hazard.speed * (self.tick + 1 - hazard.since) as f32;
                hazard.body != rigid
                    && (state.awake || spread > 0.0)
                    && hazard.bounds.grown(spread).overlaps(state.bounds())
                    && bodies[rigid].is_affected_by(&bodies[hazard.body])
            };
            if state.unsure_from == usize::MAX
                && let Some(hazard) = self.hazards.iter().find(threatens)
            {
                self.mark_unsure(rigid, self.tick + 1, hazard.speed);
            }
        }
    }
}
