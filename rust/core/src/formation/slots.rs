//! Where a formation's slots are now, and who has which.

use glam::{Affine2, Vec2};

use super::flight::{Flight, inverse};
use super::{Formation, FormationShape, assign};
use crate::math::trig;

/// How the shape is turned and stretched at one moment.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    /// As a complex factor.
    turn: Vec2,
    /// For a snake with a trail: the way from the world to the formation, and its spacing there.
    trail: Option<(Affine2, f32)>,
}

impl<Handle> Formation<Handle> {
    pub(super) fn pose(&self) -> Pose {
        let breath = 1.0 + self.breath_amount * trig::direction(self.breath.radians()).y;
        let has_trail = self.layout.shape == FormationShape::Snake && self.trail.has_started();
        Pose {
            turn: trig::direction(self.angle + self.spun.radians()) * breath,
            trail: has_trail.then(|| (inverse(self.to_world), self.world_spacing())),
        }
    }

    pub(super) fn world_spacing(&self) -> f32 {
        self.layout.spacing * self.to_world.matrix2.determinant().abs().sqrt()
    }

    #[inline]
    pub(super) fn place(&self, slot: usize, pose: &Pose) -> Vec2 {
        match pose.trail {
            Some((from_world, spacing)) => {
                from_world.matrix2
                    * (self.trail.behind(slot as f32 * spacing) - self.to_world.translation)
            }
            None => pose.turn.rotate(self.layout.slot(slot, self.slots)),
        }
    }

    /// How many slots the shape has, as of the last [`arrange`](Self::arrange).
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Where `slot` is, if there is such a slot.
    pub fn slot_position(&self, slot: usize) -> Option<Vec2> {
        (slot < self.slots).then(|| self.place(slot, &self.pose()))
    }

    /// The index of the member that has `slot`.
    pub fn holder_of(&self, slot: usize) -> Option<usize> {
        self.members
            .iter()
            .position(|member| member.slot == Some(slot))
    }

    /// The lowest slot that nobody has. It may be one more than the shape has now.
    pub fn first_free_slot(&self) -> usize {
        let free = self.free_slots(self.slots + 1);
        free.first().copied().unwrap_or(self.slots)
    }

    fn free_slots(&self, slots: usize) -> Vec<usize> {
        let mut is_free = vec![true; slots];
        for slot in self.members.iter().filter_map(|member| member.slot) {
            if let Some(is_free) = is_free.get_mut(slot) {
                *is_free = false;
            }
        }
        (0..slots).filter(|&slot| is_free[slot]).collect()
    }

    /// Gives member `index` the free `slot`, whose number it keeps as the shape changes.
    pub fn set_slot(&mut self, index: usize, slot: usize) {
        let member = &mut self.members[index];
        member.has_new_slot |= member.slot.replace(slot) != Some(slot);
        member.is_pinned = true;
        self.least_slots = self.least_slots.max(slot + 1);
    }

    /// Sizes the shape, and gives each member a slot. Nobody moves until the next step. `enters`
    /// says that new members will fly in along a path.
    pub fn arrange(&mut self, enters: bool) {
        let asked = std::mem::take(&mut self.least_slots).max(self.members.len());
        let is_recounted = std::mem::replace(&mut self.counted, self.slot_count) != self.slot_count;
        let kept = self.slots * usize::from(!self.close_gaps && !is_recounted);
        let slots = asked.max(kept).max(self.slot_count);
        let resized = std::mem::replace(&mut self.slots, slots) != slots;
        let shown = self.shown.replace(self.layout);
        let reshaped = shown.is_some_and(|shown| shown.reshapes_into(&self.layout));
        if !(std::mem::take(&mut self.has_newcomers) || resized || reshaped) {
            return;
        }

        // A snake that crosses itself must keep its order, whoever is nearest.
        let keeps_order = resized && !reshaped && self.layout.shape == FormationShape::Snake;
        let (mut by_distance, mut in_order) = (Vec::new(), Vec::new());
        for (index, member) in self.members.iter_mut().enumerate() {
            member.has_new_slot |= resized || reshaped;
            member.is_pinned &= member.slot.is_some_and(|slot| slot < slots);
            if member.slot.is_none() || member.has_new_slot && !member.is_pinned {
                let is_nowhere = match member.flight {
                    Flight::New => enters || !self.is_occupied,
                    _ => matches!(member.flight, Flight::Waiting),
                };
                let slot = member.slot.take().unwrap_or(usize::MAX);
                match keeps_order || is_nowhere {
                    true => in_order.push((slot, index)),
                    false => by_distance.push(index),
                }
                member.has_new_slot = true;
            }
        }
        if !by_distance.is_empty() {
            let (free, pose) = (self.free_slots(slots), self.pose());
            let to: Vec<_> = free.iter().map(|&slot| self.place(slot, &pose)).collect();
            let from = by_distance.iter().map(|&index| self.members[index].place);
            let chosen = assign::assign(&from.collect::<Vec<_>>(), &to);
            for (index, choice) in by_distance.into_iter().zip(chosen) {
                self.members[index].slot = Some(free[choice]);
            }
        }
        in_order.sort_unstable();
        for ((_, index), slot) in in_order.into_iter().zip(self.free_slots(slots)) {
            self.members[index].slot = Some(slot);
        }
    }
}
