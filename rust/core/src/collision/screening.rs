//! What is known so far about a block of sweeps, a bit for each.

use std::hint::select_unpredictable;

use super::proxy::OverlapClass;

/// The most sweeps that are screened at once.
pub const BLOCK: usize = u64::BITS as usize;

pub(super) struct Screening {
    /// Those that need a real test, whatever the rest says of them.
    pub unsure: u64,
    pub start_inside: u64,
    pub end_inside: u64,
    /// What each of `start_inside` is in.
    pub owners: [u64; BLOCK],
}

impl Screening {
    pub fn new() -> Self {
        Self {
            unsure: 0,
            start_inside: 0,
            end_inside: 0,
            owners: [0; BLOCK],
        }
    }

    #[inline(always)]
    pub fn note(&mut self, index: usize, class: OverlapClass, owner: u64) {
        let known = &mut self.owners[index];
        let is_in_another = (self.start_inside >> index & 1 != 0) & (*known != owner);
        self.unsure |= u64::from(class.unsure | class.starts_inside & is_in_another) << index;
        self.start_inside |= u64::from(class.starts_inside) << index;
        self.end_inside |= u64::from(class.ends_inside) << index;
        *known = select_unpredictable(class.starts_inside, owner, *known);
    }
}
