//! The engine's rigid-body tick over a [`SimWorld2D`].
//!
//! The order of its stages is that of Godot 4.6.3's `godot_step_2d.cpp`.

mod areas;
mod coast;
mod contacts;
mod hazards;
mod history;
mod pairing;

use glam::Vec2;

use self::hazards::Hazard;
use super::body::BodySim;
use super::hidden::HiddenState;
use super::pair::{FixturePair, PairKind};
use super::{BodyRole, Ccd, Fixture, History, SimWorld2D};
use crate::math::Aabb;
use crate::predict::{
    AreaEntry, Backend, Coverage, Doubt, Field, PathContact, Perturbation, Simulation, TickOutcome,
};

/// The solver stops early once a pass changes speeds by less than this, in px/s.
const SETTLED: f32 = 1e-3;

/// Whether a fixture is a round one that stays put. Each bounce off that magnifies an error.
fn is_peg(world: &SimWorld2D, fixture: &Fixture) -> bool {
    fixture.is_round() && world.bodies[fixture.body].role == BodyRole::Fixed
}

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
    entries: Vec<AreaEntry>,
    /// Whether the shot meets shapes that magnify rounding errors, and the engine's are known.
    follows_rounding: bool,
    /// Whether a body started in contact. What the engine remembers of that is only guessed.
    has_old_contacts: bool,
    /// Whether any body has a course.
    has_driven: bool,
    /// Whether a body was found that would have changed the run from the start.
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
        perturbation: Perturbation,
    ) -> Self {
        let follows_rounding = world.rounds_alike
            && (!world.is_ball(0) || world.fixtures.iter().any(|at| is_peg(world, at)));
        let mut run = Self {
            states: Vec::with_capacity(world.bodies.capacity()),
            world,
            coverage,
            hidden: HiddenState::new(perturbation, follows_rounding),
            entries: Vec::new(),
            follows_rounding,
            has_old_contacts: false,
            has_driven: false,
            tick: 0,
            rigids: Vec::new(),
            contacts: Vec::with_capacity(8),
            outdated: false,
            is_sensitive: false,
            first_field: None,
            pairs: Vec::with_capacity(8),
            touching: Vec::new(),
            links: Vec::new(),
            hazards: Vec::new(),
            known_fixtures: 0,
        };
        run.admit();
        run.states[0].velocity.linear = velocity;
        run.states[0].awake = true;
        let shot = &run.world.bodies[0];
        run.states[0].doubt = shot.unmodelled.map(|reason| (1, reason.at(shot.id)));
        run
    }

    /// Takes in what has been added to the world.
    fn admit(&mut self) {
        let world = &*self.world;
        for (index, body) in world.bodies.iter().enumerate().skip(self.states.len()) {
            let mut state = BodySim::new(world, index, self.hidden.is_exact);
            if let Some(dynamics) = body.dynamics() {
                let is_still = world
                    .sleep
                    .is_still(body.velocity.length_squared(), body.spin);
                let is_timed = is_still && matches!(dynamics.history, History::Stepped(_));
                if dynamics.asleep || (is_timed && self.hidden.about_to_sleep) {
                    state.still_time = world.sleep.time;
                }
                state.position +=
                    self.hidden
                        .nudge(state.position, index, self.follows_rounding && index == 0);
                state.range = state.padded_bounds();
                self.outdated |= state.awake && self.tick > 0;
                self.rigids.push(index);
            } else if let Some(course) = &body.course {
                state.range = Aabb::around(course.poses.iter().map(|pose| pose.translation));
                self.has_driven = true;
            }
            self.states.push(state);
        }
        for fixture in &world.fixtures[self.known_fixtures..] {
            let (body, state) = (&world.bodies[fixture.body], &mut self.states[fixture.body]);
            let arm = body
                .course
                .as_ref()
                .map_or(0.0, |_| body.arm_within(fixture.bounds));
            if body.course.is_some() && arm > state.reach {
                (state.range, state.reach) = (state.range.grown(arm - state.reach), arm);
            }
            self.outdated |= world.rounds_alike && !self.follows_rounding && is_peg(world, fixture);
            if let Some(hazard) = self.hazard_of(fixture) {
                self.outdated |= hazard.speed > 0.0 && self.tick > 0;
                self.hazards.push(hazard);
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
            }
        }
        if self.has_driven {
            self.drive();
        }
        for at in 0..self.rigids.len() {
            if self.states[self.rigids[at]].awake {
                self.accelerate(self.rigids[at]);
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
            let is_known = self.follows_rounding && pair.kind == PairKind::Fixed;
            // The engine tests a pair from further off, and keeps the axis that parts it.
            let keeps_axis = self.hidden.is_exact
                && pair.kind == PairKind::Fixed
                && self.states[a].padded_bounds().overlaps(pair.bounds);
            if !pair.overlaps
                && !pair.is_close(&self.states)
                && !(keeps_axis
                    && pair.padded_separation(self.world, &mut self.states)
                        <= self.hidden.link_margin)
            {
                continue;
            }
            if pair.kind == PairKind::Area {
                self.is_sensitive |=
                    matches!(self.world.bodies[b].role, BodyRole::Area(effect) if effect.acts());
                if self.track_area(index) {
                    self.note_entry(index);
                }
                continue;
            }
            self.is_sensitive = true;
            if self.world.fixtures[pair.fixtures[1]].is_stretched() {
                self.watch_stretched(index);
            }
            let pair = &mut self.pairs[index];
            let blur = self.hidden.blur(self.tick, is_known);
            if pair.is_solid()
                && let Some(frame) = pair.collide(self.world, &mut self.states, blur)
                && let Ok(states) = self.states.get_disjoint_mut(pair.ordered([a, b]))
                && (pair.manifold).prepare(&frame, states, self.world.solver.slop, self.world.step)
            {
                self.touching.push(index);
            }
        }
    }

    fn solve(&mut self) {
        if self.hidden.shuffled && self.touching.len() == 3 {
            self.touching.rotate_left(1);
        } else if self.hidden.shuffled && self.touching.len() > 3 {
            self.touching
                .sort_by_key(|&index| (index as u32).wrapping_mul(0x9E37_79B9));
        }
        let settled = if self.hidden.is_exact { 0.0 } else { SETTLED };
        for _ in 0..self.world.solver.iterations {
            let mut change = 0.0;
            for &index in &self.touching {
                let pair = &mut self.pairs[index];
                if let Ok(states) = self.states.get_disjoint_mut(pair.ordered(pair.bodies)) {
                    change += pair.manifold.solve(states);
                }
            }
            if change <= settled {
                break;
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
            || self.pairs.iter().any(|pair| pair.kind == PairKind::Driven)
            || self.hazards.iter().any(|hazard| hazard.speed > 0.0)
    }

    fn is_struck(&self, body: usize) -> bool {
        self.states[body].struck
    }

    #[inline]
    fn doubt(&self) -> Option<(usize, Doubt)> {
        let states = self.rigids.iter().map(|&rigid| &self.states[rigid]);
        let doubts = states.filter_map(|state| state.doubt.filter(|_| state.struck));
        doubts.min_by_key(|doubt| doubt.0)
    }

    fn sensitive_from(&self, _: Perturbation) -> usize {
        if self.is_sensitive || self.rigids.len() > 1 {
            0
        } else {
            usize::MAX
        }
    }

    fn areas(&self) -> &[AreaEntry] {
        &self.entries
    }

    fn contacts(&self) -> &[(usize, PathContact<Vec2>)] {
        &self.contacts
    }

    fn first_field(&self) -> Option<Field<Vec2>> {
        self.first_field
    }
}
