//! Keeping track of the areas that each moving body is in.

use super::{History, Pair, Partner, Role, Run};

impl Run<'_> {
    /// Areas act a tick late, so those of a body's first tick are the ones that it was in before.
    pub(super) fn recall_areas(&mut self, mover: usize) {
        let body = &self.world.bodies[mover];
        let Some(&dynamics) = body.dynamics() else {
            return;
        };
        let History::Stepped(reported) = dynamics.history else {
            return;
        };
        let now = self.states[mover].position;
        let before = now - body.velocity * self.world.step;
        self.states[mover].position = before;
        for index in 0..self.pairs.len() {
            if self.pairs[index].bodies[0] == mover && self.pairs[index].partner == Partner::Area {
                self.track_area(index);
            }
        }
        let state = &mut self.states[mover];
        state.position = now;
        // If the engine last applied another field, the body may have been put here just now, and
        // then the areas that it came from still hold it.
        let felt = state.felt(self.world, &dynamics, before);
        let agrees = felt.gravity.abs_diff_eq(reported.gravity, 0.5)
            && (felt.linear_damp - reported.linear_damp).abs() < 1e-3;
        if !agrees
            && self
                .world
                .bodies
                .iter()
                .any(|body| matches!(body.role, Role::Area(_)))
        {
            self.guessed = true;
            if self.guess.just_moved {
                state.first_field = Some(reported);
            }
        }
    }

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
            state.areas.retain(|&mut other| other != area);
        } else if !state.areas.contains(&area) {
            // Of equal priorities, the area entered last applies first.
            let before = state
                .areas
                .partition_point(|&other| priority(other) > priority(area));
            state.areas.insert(before, area);
        }
    }
}
