//! Recording what each body hits, and what that means for certainty.

use super::{FixturePair, PairKind, Simulation2D};
use crate::predict::{DoubtReason, PathContact};

impl Simulation2D<'_> {
    /// Takes in this tick's touches.
    pub(super) fn note_contacts(&mut self) {
        let tick = self.tick;
        // The order of several contacts is hidden, and so is what those from before the launch hold.
        let is_alone = self.touching.len() == 1 && !std::mem::take(&mut self.has_old_contacts);
        while let Some(index) = self.touching.pop() {
            let pair = &mut self.pairs[index];
            let struck = pair.bodies.iter().any(|&body| self.states[body].struck);
            let inverse_masses = pair.ordered(pair.manifold.inverse_masses);
            let pushed = (0..2).filter(|&side| inverse_masses[side].inverse_mass > 0.0);
            for side in pushed.clone() {
                self.states[pair.bodies[side]].struck |= struck;
            }
            let Some(strongest) = pair.manifold.strongest() else {
                continue;
            };
            let is_new = (pair.last_active.replace(tick)).is_none_or(|last| last + 1 < tick);
            let FixturePair { bodies, kind, .. } = *pair;
            let (arms, normal) = (
                pair.ordered(strongest.arms),
                pair.oriented(strongest.normal),
            );
            let is_known = self.follows_rounding && is_alone && kind == PairKind::Fixed;
            let reason = self.reason_to_doubt(index);
            for side in pushed {
                let other = &mut self.states[bodies[1 - side]];
                let position = other.pose().transform_point2(other.centre_of_mass) + arms[1 - side];
                let state = &mut self.states[bodies[side]];
                let was_free = std::mem::replace(&mut state.last_touch, tick) + 1 < tick;
                // Rolling over a seam, or setting off along the floor, is not a hit.
                let least_hit =
                    || self.world.sleep.linear + state.acceleration().length() * self.world.step;
                if is_new && (was_free || strongest.approach > least_hit()) {
                    let contact = PathContact {
                        tick,
                        position,
                        normal: if side == 0 { -normal } else { normal },
                        body_position: state.position,
                        collider: self.world.bodies[bodies[1 - side]].id,
                        speed: strongest.approach.max(0.0),
                    };
                    self.contacts.push((bodies[side], contact));
                    state.position += self.hidden.nudge(state.position, tick, is_known);
                }
            }
            if let Some(reason) = reason {
                self.doubt_about(bodies, reason);
            }
        }
    }

    /// Why the contact of the pair at `index` is not modelled, if it is not.
    fn reason_to_doubt(&self, index: usize) -> Option<DoubtReason> {
        let pair = &self.pairs[index];
        let [a, b] = pair.bodies.map(|body| &self.states[body]);
        let is_rigid = pair.kind == PairKind::Rigid;
        // What the engine remembers of a stack of crates can't be guessed.
        let is_inexact = (is_rigid && !(a.is_ball && b.is_ball))
            || pair
                .fixtures
                .iter()
                .any(|&at| self.world.fixtures[at].inexact);
        // Of two balls in one place, which goes which way hangs on the order of the pair.
        let is_open = is_rigid && a.position == b.position;
        (self.world.bodies[pair.bodies[1]].unmodelled)
            .or(is_inexact.then_some(DoubtReason::Shape))
            .or(is_open.then_some(DoubtReason::Sensitive))
    }
}
