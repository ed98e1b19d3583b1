//! Keeping track of the areas that each moving body is in.

use super::{BodyRole, FixturePair, Simulation2D};

impl Simulation2D<'_> {
    /// Notes a body's entering or leaving an area.
    pub(super) fn track_area(&mut self, index: usize) {
        let overlaps = self.pairs[index].test_overlap(self.world, &mut self.states);
        if std::mem::replace(&mut self.pairs[index].overlaps, overlaps) == overlaps {
            return;
        }
        let FixturePair {
            bodies: bodies @ [rigid, area],
            fixtures,
            ..
        } = self.pairs[index];
        if fixtures
            .iter()
            .any(|&fixture| self.world.fixtures[fixture].inexact)
        {
            self.doubt_about(bodies);
        }
        let priority = |area: usize| match self.world.bodies[area].role {
            BodyRole::Area(effect) => effect.priority,
            _ => 0,
        };
        let state = &mut self.states[rigid];
        state.field_is_stale = true;
        if !self
            .pairs
            .iter()
            .any(|pair| pair.bodies == bodies && pair.overlaps)
        {
            state.areas.retain(|&other| other != area);
        } else if !state.areas.contains(&area) {
            // Of equal priorities, the area entered last applies first.
            let before = state
                .areas
                .partition_point(|&other| priority(other) > priority(area));
            state.areas.insert(before, area);
        }
    }
}
