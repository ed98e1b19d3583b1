//! Watching for what the run does not model.

use super::{Aabb, BoundingVolume, Partner, Run, State};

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
            state.casts_ray
                && (!state.is_ball || state.velocity.linear.length() * step > 0.55 * state.reach)
        };
        // Its box is swept too, which wakes a sleeper at another time.
        let wakes = pair.partner == Partner::Rigid && a.awake != b.awake;
        if pair.is_solid() && (is_fast(a) || is_fast(b) || wakes) {
            let stride = (a.velocity.linear - b.velocity.linear) * step;
            let mut may_hit = false;
            pair.each_gap(self.world, &mut self.states, |_, _, gap| {
                may_hit |= gap.width > 0.0 && gap.width < stride.dot(gap.axis)
            });
            if may_hit {
                self.doubt_about(pair.bodies);
            }
        }
    }

    /// Something that is not modelled has happened between two bodies.
    pub(super) fn doubt_about(&mut self, bodies: [usize; 2]) {
        for body in bodies {
            let state = &self.states[body];
            let speed = state.previous.linear.length();
            if state.struck {
                self.doubt = self.doubt.min(self.tick.max(1));
            } else if speed > self.world.sleep.linear
                && !self.hazards.iter().any(|hazard| hazard.body == body)
            {
                let speed = speed * self.world.step;
                self.hazards.push(Hazard {
                    body,
                    bounds: state.bounds(),
                    speed,
                    since: self.tick,
                });
            }
        }
    }

    pub(super) fn watch_hazards(&mut self) {
        let bodies = &self.world.bodies;
        let is_threatened = |&mover: &usize| {
            let state = &self.states[mover];
            state.struck
                && self.hazards.iter().any(|hazard| {
                    let spread = hazard.speed * (self.tick + 1 - hazard.since) as f32;
                    hazard.bounds.loosened(spread).intersects(&state.bounds())
                        && bodies[mover].is_stopped_by(&bodies[hazard.body])
                })
        };
        if self.doubt > self.tick && self.movers.iter().any(is_threatened) {
            self.doubt = self.tick + 1;
        }
    }
}
