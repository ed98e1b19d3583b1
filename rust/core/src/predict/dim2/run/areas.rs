//! Keeping track of the areas that each moving body is in.

use super::{Pair, Role, Run};

impl Run<'_> {
    /// Notes a body's entering or leaving an area.
    pub(super) fn track_area(&mut self, index: usize) {
        let overlaps = self.pairs[index].test_overlap(self.world, &mut self.states);
        if std::mem::replace(&mut self.pairs[index].overlaps, overlaps) == overlaps {
            return;
        }
        let Pair {
            bodies: bodies @ [mover, area],
            parts,
            ..
        } = self.pairs[index];
        if parts.iter().any(|&part| self.world.parts[part].distorted) {
            self.doubt_about(bodies);
        }
        let priority = |area: usize| match self.world.bodies[area].role {
            Role::Area(effect) => effect.priority,
            _ => 0,
        };
        let state = &mut self.states[mover];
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
