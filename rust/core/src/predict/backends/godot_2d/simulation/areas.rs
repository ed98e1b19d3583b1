//! Keeping track of the areas that each moving body is in.

use super::{BodyRole, FixturePair, Simulation2D};
use crate::predict::{AreaEntry, DoubtReason};

impl Simulation2D<'_> {
    /// Notes a body's entering or leaving an area. Returns whether it has entered one.
    pub(super) fn track_area(&mut self, index: usize) -> bool {
        let overlaps = self.pairs[index].test_overlap(self.world, &mut self.states);
        if std::mem::replace(&mut self.pairs[index].overlaps, overlaps) == overlaps {
            return false;
        }
        let FixturePair {
            bodies: bodies @ [rigid, area],
            fixtures,
            ..
        } = self.pairs[index];
        let is_inside = |pair: &&FixturePair| pair.bodies == bodies && pair.overlaps;
        let count = self.pairs.iter().filter(is_inside).count();
        let effect_of = |area: usize| match &self.world.bodies[area].role {
            BodyRole::Area(effect) => Some(effect).filter(|effect| effect.acts()),
            _ => None,
        };
        if let Some(effect) = effect_of(area) {
            let state = &mut self.states[rigid];
            state.field_is_stale = true;
            if count == 0 {
                state.areas.retain(|&other| other != area);
            } else if !state.areas.contains(&area) {
                // Of equal priorities, the area entered last applies first.
                let is_above = |&other: &usize| {
                    effect_of(other).is_some_and(|other| other.priority > effect.priority)
                };
                state
                    .areas
                    .insert(state.areas.partition_point(is_above), area);
            }
            if fixtures.iter().any(|&at| self.world.fixtures[at].inexact) {
                self.doubt_about(bodies, DoubtReason::Shape);
            }
        }
        overlaps && count == 1
    }

    /// Lists the entry that the pair at `index` has just made, unless its body started there.
    pub(super) fn note_entry(&mut self, index: usize) {
        let [body, area] = self.pairs[index].bodies.map(|at| &self.world.bodies[at]);
        if self.tick > 1 && self.states[self.pairs[index].bodies[0]].struck {
            self.entries.push(AreaEntry {
                tick: self.tick - 1,
                area: area.id,
                layer: area.layer,
                body: body.id,
            });
        }
    }
}
