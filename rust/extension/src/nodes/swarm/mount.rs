//! What an emitter is mounted on.

use arcade_motion_core::swarm::Shooter;

use crate::nodes::{enemy, formation};
use crate::runtime::prelude::*;
use crate::scene::owner::{ancestors, is_hostile, shooter_of};

#[derive(Default)]
pub struct Mount {
    pub friendly_fire: bool,
    /// Without friendly fire, and with it.
    shooters: [Shooter; 2],
    /// The enemies and formations above the emitter.
    hostiles: Vec<NodeRef<Node>>,
}

impl Mount {
    /// For an emitter that has entered the tree. Its ancestors stay the same until it leaves.
    pub fn find(&mut self, emitter: &Node) {
        let shooter = shooter_of(emitter);
        let reckless = Shooter {
            spares_enemies: false,
            ..shooter.clone()
        };
        self.shooters = [shooter, reckless];
        let hostiles = ancestors(emitter).filter(is_hostile);
        self.hostiles = hostiles.map(|node| NodeRef::new(Some(node))).collect();
    }

    pub fn shooter(&self) -> &Shooter {
        &self.shooters[usize::from(self.friendly_fire)]
    }

    /// Whether it is on an enemy that is dying, or on a formation that is wiped out.
    pub fn is_dead(&self) -> bool {
        self.hostiles.iter().filter_map(NodeRef::get).any(|node| {
            let is_dying = |enemy: Shared<enemy::Enemy>| enemy.borrow().health.is_dying();
            enemy::state_of(node).is_some_and(is_dying) || formation::is_wiped_out(node)
        })
    }
}
