//! Keeping track of what is near each moving body.

use super::{FixturePair, PairKind, Simulation2D};
use crate::math::Aabb;

/// A body's neighbours are gathered for this many ticks of flight at a time.
const LOOKAHEAD: f32 = 24.0;

/// While the scene has to be asked, they are gathered for only about this many times its reach: in
/// a dense scene, it would be turned aside before it met most of the rest.
const REACHES_WHEN_ASKING: f32 = 8.0;

/// A lone body is paired once and for all in a scene of no more pieces than this.
const FEW_PIECES: usize = 8;

impl Simulation2D<'_> {
    #[inline]
    pub(super) fn keep_paired(&mut self, rigid: usize) {
        let state = &self.states[rigid];
        if !state.paired || !state.range.encloses(state.padded_bounds()) {
            self.pair_up(rigid);
        }
    }

    /// The box that a body is likely to keep to in its next stretch of flight.
    fn range_ahead(&self, rigid: usize) -> Aabb {
        let (state, step) = (&self.states[rigid], self.world.step);
        let (here, stride) = (state.padded_bounds(), state.velocity.linear * step);
        if !self.coverage.is_complete {
            let ticks = REACHES_WHEN_ASKING * state.reach / stride.length().max(1e-6);
            let ticks = ticks.clamp(4.0, LOOKAHEAD);
            let fall = state.acceleration() * (0.5 * (ticks * step).powi(2));
            let near = here.grown(1.0 + 0.1 * state.reach);
            return near
                .swept(stride * ticks)
                .union(near.swept(stride * ticks + fall));
        }
        let pieces = self.world.fixtures.iter().map(|at| at.pieces.len());
        if self.rigids.len() == 1 && pieces.sum::<usize>() <= FEW_PIECES {
            return here.grown(1e9);
        }
        (here.grown(stride.length() * 2.0 + state.reach * 0.5)).swept(stride * LOOKAHEAD)
    }

    /// Gathers what a body may meet in its next stretch of flight.
    fn pair_up(&mut self, rigid: usize) {
        let (mut range, state) = (self.range_ahead(rigid), &mut self.states[rigid]);
        let is_first = !std::mem::replace(&mut state.paired, true);
        if is_first {
            // What it was near a tick ago still counts.
            range = range.swept(self.world.bodies[rigid].velocity * -self.world.step);
        }
        state.range = range;
        // A sleeper may wake a tick before it is hit.
        let stride = state.velocity.linear * self.world.step;
        (self.coverage).cover_box(self.world, range.swept(stride));
        if self.known_fixtures < self.world.fixtures.len()
            || self.states.len() < self.world.bodies.len()
        {
            self.admit();
        }

        let (world, states) = (&*self.world, &self.states);
        let is_alone = self.rigids.len() == 1 && !self.has_driven;
        let range_of = |fixture: usize| {
            let fixture = &world.fixtures[fixture];
            if is_alone && fixture.body != 0 {
                return fixture.bounds;
            }
            let body = &world.bodies[fixture.body];
            if body.dynamics().is_some() || body.course.is_some() {
                states[fixture.body].range
            } else {
                fixture.bounds
            }
        };
        self.pairs.retain(|pair| {
            !pair.bodies.contains(&rigid)
                || range_of(pair.fixtures[0]).overlaps(range_of(pair.fixtures[1]))
        });
        let all = || 0..world.fixtures.len();
        for mine in all().filter(|&fixture| world.fixtures[fixture].body == rigid) {
            for theirs in all().filter(|&fixture| {
                world.fixtures[fixture].body != rigid && range_of(fixture).overlaps(range)
            }) {
                if !self
                    .pairs
                    .iter()
                    .any(|pair| pair.fixtures == [mine, theirs] || pair.fixtures == [theirs, mine])
                {
                    let pair = FixturePair::new(world, [mine, theirs], self.hidden.reversed);
                    self.pairs.extend(pair);
                }
            }
        }
        for pair in self.pairs.iter_mut().filter(|pair| pair.bodies[0] == rigid) {
            pair.cull(world, range, self.hidden.reversed);
        }
        if is_first {
            self.restore_history(rigid);
        }
    }

    /// Moves the driven bodies that are in range. One that moves wakes what is near it: a static one
    /// at once, and a kinematic one if it then pushes.
    pub(super) fn drive(&mut self) {
        let mut placed = usize::MAX;
        for index in 0..self.pairs.len() {
            let pair = &mut self.pairs[index];
            let [rigid, other] = pair.bodies;
            let body = &self.world.bodies[other];
            let Some(course) = &body.course else { continue };
            if std::mem::replace(&mut placed, other) != other {
                self.states[other].follow(body, self.tick);
                self.states[other].position += self.hidden.nudge(body.position, other, false);
            }
            pair.follow(self.world, &mut self.states);
            if !self.states[rigid].awake
                && course.at(self.tick) != course.at(self.tick + 1)
                && pair.padded_separation(self.world, &mut self.states)
                    < self.hidden.link_margin
                        + self.states[other].velocity.linear.length() * self.world.step
            {
                self.states[rigid].awake = !course.is_kinematic;
                self.states[rigid].in_play = true;
            }
        }
    }

    /// Joins near rigid bodies, and brings into play the sleeping ones that are joined to an awake one.
    pub(super) fn link(&mut self) {
        loop {
            self.links.clear();
            let mut newcomers = Vec::new();
            for pair in self
                .pairs
                .iter()
                .filter(|pair| pair.kind == PairKind::Rigid)
            {
                let [a, b] = pair.bodies.map(|body| &self.states[body]);
                // Between two bodies that are both on the move, a link changes nothing.
                let matters = [a, b]
                    .iter()
                    .any(|state| !state.in_play || !state.is_restless);
                if (a.in_play || b.in_play)
                    && matters
                    && a.padded_bounds().overlaps(b.padded_bounds())
                    && pair.padded_separation(self.world, &mut self.states)
                        <= self.hidden.link_margin
                {
                    self.links.push(pair.bodies);
                    newcomers.extend(
                        pair.bodies
                            .into_iter()
                            .filter(|&body| !self.states[body].in_play),
                    );
                }
            }
            if newcomers.is_empty() {
                return;
            }
            for body in newcomers {
                self.states[body].in_play = true;
                self.keep_paired(body);
            }
        }
    }
}
