//! Ids that stay dead.

/// Names one member for good: a slot, and how many times that slot has been used. Always positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemberId(pub i64);

impl MemberId {
    fn slot(self) -> usize {
        self.0 as u32 as usize
    }
}

const NO_SLOT: u32 = u32::MAX;
/// A slot is retired here, before its ids could turn negative or repeat.
const LAST_GENERATION: u32 = i32::MAX as u32;

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// Odd while a member has the slot.
    generation: u32,
    /// That member's place in the arrays; or, while vacant, the next vacant slot.
    link: u32,
}

#[derive(Debug)]
pub(super) struct Slots {
    slots: Vec<Slot>,
    first_vacant: u32,
}

impl Default for Slots {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            first_vacant: NO_SLOT,
        }
    }
}

impl Slots {
    pub fn reserve(&mut self, capacity: usize) {
        self.slots
            .reserve_exact(capacity.saturating_sub(self.slots.len()));
    }

    /// An id for the member at `index`.
    #[inline]
    pub fn claim(&mut self, index: usize) -> MemberId {
        let id =
            |number: usize, generation: u32| MemberId(i64::from(generation) << 32 | number as i64);
        let (number, link) = (self.first_vacant as usize, index as u32);
        let Some(slot) = self.slots.get_mut(number) else {
            self.slots.push(Slot {
                generation: 1,
                link,
            });
            return id(self.slots.len() - 1, 1);
        };
        self.first_vacant = std::mem::replace(&mut slot.link, link);
        slot.generation += 1;
        id(number, slot.generation)
    }

    pub fn release(&mut self, id: MemberId) {
        let slot = &mut self.slots[id.slot()];
        slot.generation += 1;
        if slot.generation < LAST_GENERATION {
            slot.link = std::mem::replace(&mut self.first_vacant, id.slot() as u32);
        }
    }

    pub fn relocate(&mut self, id: MemberId, index: usize) {
        self.slots[id.slot()].link = index as u32;
    }

    #[inline]
    pub fn index(&self, id: MemberId) -> Option<usize> {
        let slot = self.slots.get(id.slot())?;
        let alive = slot.generation % 2 == 1 && i64::from(slot.generation) == id.0 >> 32;
        alive.then_some(slot.link as usize)
    }
}
