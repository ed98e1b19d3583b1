//! Crossing empty stretches without looking for contacts.

use glam::Vec2;

use super::{Ccd, PairKind, Simulation2D};
use crate::math::Aabb;

impl Simulation2D<'_> {
    /// Advances up to tick `end` for as long as the shot is the only thing that moves and is near
    /// nothing. Stops at the first position that `visit` refuses, and returns whether there was none.
    #[inline]
    pub(super) fn coast_alone(
        &mut self,
        end: usize,
        mut visit: impl FnMut(usize, Vec2) -> bool,
    ) -> bool {
        let Some(room) = self.room() else { return true };
        let (sleep, state) = (self.world.sleep, &mut self.states[0]);
        // A tick that ends still starts the sleep timer, so leave it and the few before to `step`.
        let slowest = (sleep.linear + 2.0 * state.acceleration().length() * self.world.step)
            / state.speed_kept();
        state.fly(end.saturating_sub(self.tick), (room, slowest), |position| {
            self.tick += 1;
            visit(self.tick, position)
        })
    }

    /// A box in which the shot's origin may be without its being close to anything.
    #[inline]
    fn room(&self) -> Option<Aabb> {
        let state = &self.states[0];
        let is_alone = self.rigids.len() == 1 && self.hazards.is_empty();
        if !is_alone
            || !state.is_restless
            || state.still_time > 0.0
            || state.field_is_stale
            || state.ccd != Ccd::Off
        {
            return None;
        }
        let (at, pad) = (state.position, state.padded_bounds().half_size());
        let mut room = Aabb::new(state.range.min + pad, state.range.max - pad);
        for pair in &self.pairs {
            // Slightly more than the reach, so that rounding can't hide a touch.
            let reach = if self.hidden.is_exact {
                pad.x
            } else {
                state.reach + 0.1
            };
            let (low, high) = (pair.bounds.min - reach, pair.bounds.max + reach);
            let gaps = (low - at).max(at - high);
            let axis = usize::from(gaps.y > gaps.x);
            if pair.overlaps || pair.kind == PairKind::Driven || gaps[axis] <= 0.0 {
                return None;
            } else if at[axis] < low[axis] {
                room.max[axis] = room.max[axis].min(low[axis]);
            } else {
                room.min[axis] = room.min[axis].max(high[axis]);
            }
        }
        Some(room)
    }
}
