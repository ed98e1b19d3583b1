//! Who fired each member, and so what it flies through.

use std::collections::HashMap;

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
    /// From number 1.
    list: Vec<Shooter>,
    numbers: HashMap<Shooter, u32>,
    /// How many were left when the unused were last dropped.
    kept: usize,
}

impl Shooters {
    pub fn number_of(&mut self, shooter: &Shooter) -> u32 {
        if *shooter == Shooter::default() {
            return 0;
        }
        self.numbers.get(shooter).copied().unwrap_or_else(|| {
            self.list.push(shooter.clone());
            self.numbers.insert(shooter.clone(), self.list.len() as u32);
            self.list.len() as u32
        })
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<&Shooter> {
        self.list.get(number.checked_sub(1)? as usize)
    }

    /// Now and then drops those that no member has, and renumbers the rest.
    pub fn drop_unused(&mut self, in_use: &mut [u32]) {
        if self.list.len() <= 2 * self.kept + 256 {
            return;
        }
        let old = std::mem::take(self).list;
        let mut renumbered = vec![None; old.len()];
        for number in in_use.iter_mut().filter(|number| **number != 0) {
            let index = *number as usize - 1;
            *number = *renumbered[index].get_or_insert_with(|| self.number_of(&old[index]));
        }
        self.kept = self.list.len();
    }
}
