//! Watching for what the simulation does not model.

use glam::Vec2;

use super::{BodySim, Ccd, Fixture, Simulation2D};
use crate::math::Aabb;
use crate::predict::{Doubt, DoubtReason, Simulation};

/// A place that something unpredictable may spread from.
pub(super) struct Hazard {
    pub body: usize,
    pub bounds: Aabb,
    /// In pixels a tick.
    pub speed: f32,
    pub since: usize,
    /// It can't leave the circle of this centre and radius, but for the speed of that centre.
    pub circle: (Vec2, f32, f32),
    pub doubt: Doubt,
}

impl Hazard {
    /// Whether it may have reached a body by the end of `tick`.
    fn reaches(&self, state: &BodySim, tick: usize) -> bool {
        let (ticks, (centre, radius, speed)) = ((tick + 1 - self.since) as f32, self.circle);
        (state.awake || self.speed > 0.0)
            && self
                .bounds
                .grown(self.speed * ticks)
                .overlaps(state.bounds())
            && centre.distance(state.position) <= radius + speed * ticks + state.reach
    }
}

impl Simulation2D<'_> {
    /// The hazard that a fixture is from the start, if its body is not modelled.
    pub(super) fn hazard_of(&self, fixture: &Fixture) -> Option<Hazard> {
        let (body, step) = (&self.world.bodies[fixture.body], self.world.step);
        let doubt = body.unmodelled.filter(|_| fixture.body != 0)?.at(body.id);
        let bounds =
            (body.dynamics()).map_or(fixture.bounds, |_| self.states[fixture.body].bounds());
        Some(Hazard {
            body: fixture.body,
            bounds,
            speed: body.speed_within(bounds) * step,
            since: 0,
            circle: (
                body.position,
                body.arm_within(bounds),
                body.velocity.length() * step,
            ),
            doubt,
        })
    }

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
            pair.each_separation(self.world, &mut self.states, |separation| {
                may_hit |=
                    separation.distance > 0.0 && separation.distance < stride.dot(separation.axis)
            });
            if may_hit {
                self.doubt_about(pair.bodies, DoubtReason::Ccd);
            }
        }
    }

    /// When the engine finds a round shape that is stretched hangs on the axes that it has tried.
    pub(super) fn watch_stretched(&mut self, index: usize) {
        let pair = &self.pairs[index];
        if pair.is_solid() && pair.test_overlap(self.world, &mut self.states) {
            self.doubt_about(pair.bodies, DoubtReason::Shape);
        }
    }

    /// Something that is not modelled has happened between two bodies in this tick.
    pub(super) fn doubt_about(&mut self, bodies: [usize; 2], reason: DoubtReason) {
        for [body, other] in [bodies, [bodies[1], bodies[0]]] {
            // A crate that only lies on the floor stays there.
            let state = &self.states[body];
            let is_moving = state.previous.linear.length() > self.world.sleep.linear;
            if self.world.bodies[body].dynamics().is_some() && (state.struck || is_moving) {
                let doubt = reason.at(self.world.bodies[other].id);
                self.mark_unsure(body, (self.tick.max(1), doubt), 0.0);
            }
        }
    }

    /// Makes a body unsure from `tick` on, and so a hazard to the rest. It may have been given
    /// `more_speed`, in pixels a tick.
    fn mark_unsure(&mut self, body: usize, (tick, doubt): (usize, Doubt), more_speed: f32) {
        let state = &mut self.states[body];
        if state.doubt.is_none() {
            state.doubt = Some((tick, doubt));
            let speed = state.previous.linear.length() * self.world.step + more_speed;
            self.hazards.push(Hazard {
                body,
                bounds: state.bounds(),
                speed,
                since: self.tick,
                circle: (state.position, f32::INFINITY, 0.0),
                doubt,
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
                hazard.body != rigid
                    && hazard.reaches(state, self.tick)
                    && bodies[rigid].is_affected_by(&bodies[hazard.body])
            };
            if state.doubt.is_none()
                && let Some(hazard) = self.hazards.iter().find(threatens)
            {
                self.mark_unsure(rigid, (self.tick + 1, hazard.doubt), hazard.speed);
            }
        }
    }
}
