//! Ids that stay dead.

/// Names one member for good: a slot, and how many times that slot has been used. Always positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemberId(pub i64);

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
pub(super) struct Ids {
    slots: Vec<Slot>,
    first_vacant: u32,
}

impl Default for Ids {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            first_vacant: NO_SLOT,
        }
    }
}

impl Ids {
    pub fn reserve(&mut self, capacity: usize) {
        self.slots
            .reserve_exact(capacity.saturating_sub(self.slots.len()));
    }

    /// A slot for the member at `index`.
    #[inline]
    pub fn claim(&mut self, index: usize) -> u32 {
        let number = self.first_vacant;
        let link = index as u32;
        let Some(slot) = self.slots.get_mut(number as usize) else {
            self.slots.push(Slot {
                generation: 1,
                link,
            });
            return self.slots.len() as u32 - 1;
        };
        self.first_vacant = std::mem::replace(&mut slot.link, link);
        slot.generation += 1;
        number
    }

    pub fn release(&mut self, number: u32) {
        let slot = &mut self.slots[number as usize];
        slot.generation += 1;
        if slot.generation < LAST_GENERATION {
            slot.link = std::mem::replace(&mut self.first_vacant, number);
        }
    }

    pub fn relocate(&mut self, number: u32, index: usize) {
        self.slots[number as usize].link = index as u32;
    }

    #[inline]
    pub fn id(&self, number: u32) -> MemberId {
        MemberId(i64::from(self.slots[number as usize].generation) << 32 | i64::from(number))
    }

    #[inline]
    pub fn index(&self, id: MemberId) -> Option<usize> {
        let slot = self.slots.get(id.0 as u32 as usize)?;
        let alive = slot.generation % 2 == 1 && i64::from(slot.generation) == id.0 >> 32;
        alive.then_some(slot.link as usize)
    }
}
