//! Who fired each member, and so what it flies through.

use std::collections::HashMap;

use super::NumberTable;
use crate::collision::Owner;

/// What a gun is mounted on. The default is nothing, and its shots hit everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shooter {
    /// The owners that carry the gun.
    pub carriers: Vec<u64>,
    /// Those of them whose attached areas are part of the shooter too.
    pub hosts: Vec<u64>,
    /// Its shots fly through enemies.
    pub spares_enemies: bool,
    /// And through all that is in the formation with this id.
    pub formation: Option<u64>,
}

impl Shooter {
    #[inline]
    pub(super) fn spares(&self, owner: &Owner) -> bool {
        self.spares_enemies && owner.is_enemy
            || self.formation.is_some() && self.formation == owner.formation
            || self.carriers.contains(&owner.id)
            || owner.host.is_some_and(|host| self.hosts.contains(&host))
    }
}

/// Shooters by number, so that a member needs four bytes for its own. 0 is the default.
#[derive(Debug, Default)]
pub(super) struct Shooters {
    pub table: NumberTable<Shooter>,
    numbers: HashMap<Shooter, u32>,
}

impl Shooters {
    pub fn number_of(&mut self, shooter: &Shooter) -> u32 {
        if *shooter == Shooter::default() {
            return 0;
        }
        self.numbers.get(shooter).copied().unwrap_or_else(|| {
            let number = self.table.insert(shooter.clone());
            self.numbers.insert(shooter.clone(), number);
            number
        })
    }

    /// A member's shooter, by an array of numbers that may be out of use.
    #[inline]
    pub fn get(&self, numbers: &[u32], index: usize) -> Option<&Shooter> {
        self.table.get(*numbers.get(index)?)
    }

    pub fn release_unused(&mut self, in_use: impl Iterator<Item = u32>) {
        for shooter in self.table.release_unused(in_use) {
            self.numbers.remove(&shooter);
        }
    }
}
