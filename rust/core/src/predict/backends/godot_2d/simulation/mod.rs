//! The engine's rigid-body tick over a [`SimWorld2D`].
//!
//! The order of its stages is that of Godot 4.6.3's `godot_step_2d.cpp`.

mod areas;
mod coast;
mod hazards;
mod history;
mod pairing;

use glam::Vec2;

use self::hazards::Hazard;
use super::body::BodySim;
use super::hidden::HiddenState;
use super::pair::{FixturePair, PairKind};
use super::{BodyRole, Ccd, History, SimWorld2D};
use crate::predict::{
    Backend, Coverage, Field, PathContact, Perturbation, Simulation, TickOutcome,
};

/// The solver stops early once a pass changes speeds by less than this, in px/s.
const SETTLED: f32 = 1e-3;

/// The engine limits how far pushing a lopsided body out of an overlap turns it, to a little more
/// than this many radians. That is not modelled.
const MAX_PUSH_TURN: f32 = 0.3;

pub(super) struct Simulation2D<'a> {
    world: &'a mut SimWorld2D,
    coverage: Coverage<'a, SimWorld2D>,
    hidden: HiddenState,
    tick: usize,
    /// One for each of the world's bodies.
    states: Vec<BodySim>,
    /// The indices of the rigid ones.
    rigids: Vec<usize>,
    /// Each new touch, with the index of the body that made it.
    contacts: Vec<(usize, PathContact<Vec2>)>,
    /// Whether a body was found that should have been moving since the start.
    outdated: bool,
    /// Whether another [`HiddenState`] could have made any difference so far.
    is_sensitive: bool,
    /// What the shot felt in its first tick.
    first_field: Option<Field<Vec2>>,
    pairs: Vec<FixturePair>,
    /// The pairs with contacts to resolve in this tick.
    touching: Vec<usize>,
    /// The rigid bodies that wake and sleep together in this tick.
    links: Vec<[usize; 2]>,
    hazards: Vec<Hazard>,
    known_fixtures: usize,
}

impl<'a> Simulation2D<'a> {
    /// The moment at which the world's first body, which must be rigid, is launched.
    pub fn new(
        world: &'a mut SimWorld2D,
        coverage: Coverage<'a, SimWorld2D>,
        velocity: Vec2,
        hidden: HiddenState,
    ) -> Self {
        let mut run = Self {
            states: Vec::with_capacity(world.bodies.len()),
            world,
            coverage,
            hidden,
            tick: 0,
            rigids: Vec::new(),
            contacts: Vec::new(),
            outdated: false,
            is_sensitive: false,
            first_field: None,
            pairs: Vec::new(),
            touching: Vec::new(),
            links: Vec::new(),
            hazards: Vec::new(),
            known_fixtures: 0,
        };
        run.admit();
        run.states[0].velocity.linear = velocity;
        run.states[0].awake = true;
        if run.world.bodies[0].unmodelled {
            run.states[0].unsure_from = 1;
        }
        run
    }

    /// Takes in what has been added to the world.
    fn admit(&mut self) {
        let world = &*self.world;
        for (index, body) in world.bodies.iter().enumerate().skip(self.states.len()) {
            let mut state = BodySim::new(world, index);
            if let Some(dynamics) = body.dynamics() {
                let is_still = world
                    .sleep
                    .is_still(body.velocity.length_squared(), body.spin);
                let is_timed = is_still && matches!(dynamics.history, History::Stepped(_));
                if dynamics.asleep || (is_timed && self.hidden.about_to_sleep) {
                    state.still_time = world.sleep.time;
                }
                state.position += self.hidden.nudge(state.position, index);
                state.range = state.padded_bounds();
                self.outdated |= state.awake && self.tick > 0;
                self.rigids.push(index);
            }
            self.states.push(state);
        }
        for fixture in &world.fixtures[self.known_fixtures..] {
            let body = &world.bodies[fixture.body];
            if body.unmodelled && fixture.body != 0 {
                let bounds = body
                    .dynamics()
                    .map_or(fixture.bounds, |_| self.states[fixture.body].bounds());
                let speed = body.speed_within(bounds) * world.step;
                self.outdated |= speed > 0.0 && self.tick > 0;
                self.hazards.push(Hazard {
                    body: fixture.body,
                    bounds,
                    speed,
                    since: 0,
                });
            }
        }
        self.known_fixtures = world.fixtures.len();
    }

    /// Advances one tick, in the engine's order.
    #[inline]
    fn step_bodies(&mut self) {
        // By index, as gathering neighbours may find more rigid bodies.
        let mut at = 0;
        while let Some(&rigid) = self.rigids.get(at) {
            at += 1;
            let state = &mut self.states[rigid];
            state.in_play = state.awake;
            if state.awake {
                self.keep_paired(rigid);
                self.accelerate(rigid);
            }
        }
        if self.rigids.len() > 1 {
            self.link();
        }
        self.tick += 1;
        if !self.pairs.is_empty() {
            self.collide();
        }
        if !self.touching.is_empty() {
            self.solve();
            self.note_contacts();
        }
        self.advance();
        if !self.hazards.is_empty() {
            self.watch_hazards();
        }
    }

    #[inline]
    fn accelerate(&mut self, rigid: usize) {
        let state = &mut self.states[rigid];
        if state.field_is_stale
            && let Some(dynamics) = self.world.bodies[rigid].dynamics()
        {
            // Point gravity differs from place to place.
            state.field_is_stale = !state.areas.is_empty() || !self.world.field.is_uniform();
            let felt = state.felt(self.world, dynamics, state.position);
            state.feel(dynamics, felt);
            if rigid == 0 {
                self.first_field.get_or_insert(felt);
            }
        }
        state.accelerate();
    }

    /// Finds the overlaps at the present positions.
    #[inline]
    fn collide(&mut self) {
        for at in 0..self.pairs.len() {
            let index = if self.hidden.reversed {
                self.pairs.len() - 1 - at
            } else {
                at
            };
            let pair = &mut self.pairs[index];
            let [a, b] = pair.bodies;
            if !self.states[a].in_play && !self.states[b].in_play {
                continue;
            }
            if pair.kind != PairKind::Area
                && [a, b].iter().any(|&body| self.states[body].ccd == Ccd::Ray)
            {
                self.watch_ray(index);
            }
            let pair = &mut self.pairs[index];
            if !pair.overlaps && !pair.is_close(self.world, &self.states) {
                continue;
            }
            self.is_sensitive = true;
            if pair.kind == PairKind::Area {
                self.track_area(index);
            } else if pair.is_solid()
                && let Some(frame) =
                    pair.collide(self.world, &mut self.states, self.hidden.blur(self.tick))
                && let Ok(states) = self.states.get_disjoint_mut([a, b])
                && pair
                    .manifold
                    .prepare(&frame, states, self.world.solver.slop, self.world.step)
            {
                self.touching.push(index);
            }
        }
    }

    fn solve(&mut self) {
        if self.hidden.shuffled && self.touching.len() > 2 {
            self.touching
                .sort_by_key(|&index| (index as u32).wrapping_mul(0x9E37_79B9));
        }
        for _ in 0..self.world.solver.iterations {
            let mut change = 0.0;
            for &index in &self.touching {
                let pair = &mut self.pairs[index];
                if let Ok(states) = self.states.get_disjoint_mut(pair.bodies) {
                    change += pair.manifold.solve(states);
                }
            }
            if change < SETTLED {
                break;
            }
        }
    }

    /// Records this tick's new touches, and what they mean for certainty.
    fn note_contacts(&mut self) {
        let tick = self.tick;
        while let Some(index) = self.touching.pop() {
            let pair = &mut self.pairs[index];
            let Some(strongest) = pair.manifold.strongest() else {
                continue;
            };
            let is_new = pair
                .last_active
                .replace(tick)
                .is_none_or(|last| last + 1 < tick);
            let FixturePair {
                bodies,
                fixtures,
                kind,
                ..
            } = *pair;
            let inverse_masses = pair.manifold.inverse_masses;
            let struck = bodies.iter().any(|&body| self.states[body].struck);
            let mut is_exact = !self.world.fixtures[fixtures[1]].inexact
                && !self.world.bodies[bodies[1]].unmodelled;
            // Of two balls in one place, which goes which way hangs on the order of the pair.
            let [a, b] = bodies.map(|body| self.states[body].position);
            is_exact &= kind != PairKind::Rigid || a != b;
            for side in 0..if kind == PairKind::Rigid { 2 } else { 1 } {
                let BodySim { is_ball, push, .. } = self.states[bodies[side]];
                is_exact &= is_ball && push.angular.abs() * self.world.step < MAX_PUSH_TURN;
                if inverse_masses[side].inverse_mass == 0.0 {
                    continue;
                }
                let other = &mut self.states[bodies[1 - side]];
                let position = other.position
                    + other.facing().rotate(other.centre_of_mass)
                    + strongest.arms[1 - side];
                let state = &mut self.states[bodies[side]];
                let was_free = std::mem::replace(&mut state.last_touch, tick) + 1 < tick;
                state.struck |= struck;
                // Rolling over a seam, or setting off along the floor, is not a hit.
                if is_new
                    && (was_free
                        || strongest.approach
                            > self.world.sleep.linear + state.acceleration() * self.world.step)
                {
                    self.contacts.push((
                        bodies[side],
                        PathContact {
                            tick,
                            position,
                            normal: if side == 0 {
                                -strongest.normal
                            } else {
                                strongest.normal
                            },
                            body_position: state.position,
                            collider: self.world.bodies[bodies[1 - side]].id,
                            speed: strongest.approach.max(0.0),
                        },
                    ));
                    state.position += self.hidden.nudge(state.position, tick);
                }
            }
            if !is_exact {
                self.doubt_about(bodies);
            }
        }
    }

    /// Moves the bodies, then wakes or puts to sleep each linked group as a whole.
    #[inline]
    fn advance(&mut self) {
        let SimWorld2D { sleep, step, .. } = *self.world;
        for &rigid in &self.rigids {
            let state = &mut self.states[rigid];
            if state.awake {
                state.advance();
            }
            if state.in_play {
                let speed_squared = state.velocity.linear.length_squared();
                let is_sleepy = sleep.tick(
                    &mut state.still_time,
                    speed_squared,
                    state.velocity.angular,
                    step,
                );
                state.awake = !(is_sleepy && state.can_sleep);
                state.is_restless = state.still_time == 0.0 || !state.can_sleep;
            }
        }
        while let Some(&link) = self
            .links
            .iter()
            .find(|&&[a, b]| self.states[a].awake != self.states[b].awake)
        {
            for body in link {
                self.states[body].awake = true;
            }
        }
    }
}

impl Simulation<Vec2> for Simulation2D<'_> {
    #[inline]
    fn tick(&self) -> usize {
        self.tick
    }

    fn step(&mut self) -> TickOutcome {
        self.step_bodies();
        if self.outdated {
            TickOutcome::Outdated
        } else {
            TickOutcome::Stepped
        }
    }

    #[inline]
    fn coast(&mut self, end: usize, visit: impl FnMut(usize, Vec2) -> bool) -> bool {
        self.coast_alone(end, visit)
    }

    #[inline]
    fn rigid_bodies(&self) -> impl Iterator<Item = usize> {
        self.rigids.iter().copied()
    }

    fn start_of(&self, body: usize) -> (u64, Vec2) {
        self.world.body(body)
    }

    #[inline]
    fn position(&self, body: usize) -> Vec2 {
        self.states[body].position
    }

    fn is_moving(&self) -> bool {
        self.rigids.iter().any(|&rigid| self.states[rigid].awake)
            || self.hazards.iter().any(|hazard| hazard.speed > 0.0)
    }

    fn is_struck(&self, body: usize) -> bool {
        self.states[body].struck
    }

    fn unsure_from(&self) -> usize {
        let states = self.rigids.iter().map(|&rigid| &self.states[rigid]);
        let struck = states.filter(|state| state.struck);
        struck
            .map(|state| state.unsure_from)
            .min()
            .unwrap_or(usize::MAX)
    }

    fn sensitive_from(&self, _: Perturbation) -> usize {
        if self.is_sensitive || self.rigids.len() > 1 {
            0
        } else {
            usize::MAX
        }
    }

    fn contacts(&self) -> &[(usize, PathContact<Vec2>)] {
        &self.contacts
    }

    fn first_field(&self) -> Option<Field<Vec2>> {
        self.first_field
    }
}
