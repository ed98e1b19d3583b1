//! Ids that stay dead.

/// Names one member for good: a slot, and how many times that slot has been used. Always positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemberId(pub i64);

impl MemberId {
    fn slot(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Where a member is in the arrays. It holds only until the next removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemberIndex(u64);

impl MemberIndex {
    #[inline]
    pub(super) fn new(group: usize, row: usize) -> Self {
        Self((group as u64) << 32 | row as u64)
    }

    #[inline]
    pub(super) fn group(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    pub(super) fn row(self) -> usize {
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
    /// That member's row in its group; or, while vacant, the next vacant slot.
    link: u32,
}

#[derive(Debug)]
pub(super) struct Slots {
    slots: Vec<Slot>,
    /// By slot. Those past its end are in group 0, so a swarm with one motion has none of these.
    groups: Vec<u32>,
    first_vacant: u32,
}

impl Default for Slots {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            groups: Vec::new(),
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
    pub fn claim(&mut self, index: MemberIndex) -> MemberId {
        let id = self.claim_slot(index.row());
        self.set_group(id, index.group());
        id
    }

    #[inline]
    pub fn set_group(&mut self, id: MemberId, group: usize) {
        if group > 0 && id.slot() >= self.groups.len() {
            self.groups.resize(self.slots.capacity(), 0);
        }
        if let Some(known) = self.groups.get_mut(id.slot()) {
            *known = group as u32;
        }
    }

    #[inline]
    fn claim_slot(&mut self, row: usize) -> MemberId {
        let id =
            |number: usize, generation: u32| MemberId(i64::from(generation) << 32 | number as i64);
        let (number, link) = (self.first_vacant as usize, row as u32);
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

    pub fn relocate(&mut self, id: MemberId, row: usize) {
        self.slots[id.slot()].link = row as u32;
    }

    #[inline]
    pub fn index(&self, id: MemberId) -> Option<MemberIndex> {
        let slot = self.slots.get(id.slot())?;
        let alive = slot.generation % 2 == 1 && i64::from(slot.generation) == id.0 >> 32;
        let group = self.groups.get(id.slot()).map_or(0, |&group| group);
        alive.then(|| MemberIndex::new(group as usize, slot.link as usize))
    }
}
