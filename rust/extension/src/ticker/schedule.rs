//! Whether, and in which of the two passes, the loop ticks one node.

use std::cell::Cell;

use super::Frame;
use crate::support::direct::Presence;
use crate::support::limits::refuse;
use crate::support::stored::{Stored, stored_enum};

#[derive(Clone, Copy, Default)]
enum Callback {
    #[default]
    Auto,
    Idle,
    Physics,
}
stored_enum!(Callback { Auto = 0, Idle = 1, Physics = 2 });

#[derive(Default)]
pub struct Schedule {
    inactive: Cell<bool>,
    callback: Cell<Callback>,
    moves_physics_body: Cell<bool>,
    pub presence: Presence,
    /// The loop has an entry for this node, which may outlast a short stay out of the tree.
    pub(super) listed: Cell<bool>,
    pub(super) exit_connected: Cell<bool>,
}

impl Schedule {
    pub fn is_active(&self) -> bool {
        !self.inactive.get()
    }

    pub fn set_active(&self, active: bool) {
        self.inactive.set(!active);
    }

    pub fn callback(&self) -> i64 {
        self.callback.get().to_property()
    }

    pub fn set_callback(&self, subject: &str, number: i64) {
        match Callback::from_property(&number) {
            Ok(callback) => self.callback.set(callback),
            Err(rule) => refuse(subject, &number, &rule),
        }
    }

    /// Makes Auto mean each physics tick.
    pub fn set_moves_physics_body(&self, moves: bool) {
        self.moves_physics_body.set(moves);
    }

    /// False once the node has left the tree or been freed, as a signal handler may have done.
    #[inline]
    pub fn is_in_tree(&self) -> bool {
        self.presence.holds()
    }

    #[inline]
    pub(super) fn runs_in(&self, frame: &Frame) -> bool {
        frame.is_physics
            == match self.callback.get() {
                Callback::Auto => frame.is_interpolated || self.moves_physics_body.get(),
                Callback::Idle => false,
                Callback::Physics => true,
            }
    }
}
