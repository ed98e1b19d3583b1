//! Whether, and in which of the two passes, the loop ticks one node.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};

pub const CALLBACK_AUTO: i64 = 0;
pub const CALLBACK_IDLE: i64 = 1;
pub const CALLBACK_PHYSICS: i64 = 2;

/// Counts the changes to any node's pass, so that the loop can keep each one's between them.
static CHANGES: AtomicU64 = AtomicU64::new(1);

#[inline]
pub fn changes() -> u64 {
    CHANGES.load(Relaxed)
}

pub fn note_change() {
    CHANGES.fetch_add(1, Relaxed);
}

#[derive(Default)]
pub struct Schedule {
    inactive: AtomicBool,
    callback: AtomicI64,
    moves_physics_body: AtomicBool,
    in_tree: AtomicBool,
    /// The loop has an entry for this node, which may outlast a short stay out of the tree.
    listed: AtomicBool,
}

impl Schedule {
    #[inline]
    pub fn is_active(&self) -> bool {
        !self.inactive.load(Relaxed)
    }

    pub fn set_active(&self, active: bool) {
        self.inactive.store(!active, Relaxed);
    }

    pub fn callback(&self) -> i64 {
        self.callback.load(Relaxed)
    }

    pub fn set_callback(&self, callback: i64) {
        if self.callback.swap(callback, Relaxed) != callback && self.listed.load(Relaxed) {
            note_change();
        }
    }

    /// Makes Auto mean each physics tick.
    pub fn set_moves_physics_body(&self, moves: bool) {
        if self.moves_physics_body.swap(moves, Relaxed) != moves && self.listed.load(Relaxed) {
            note_change();
        }
    }

    pub fn runs_in_physics(&self, is_interpolated: bool) -> bool {
        match self.callback() {
            CALLBACK_AUTO => is_interpolated || self.moves_physics_body.load(Relaxed),
            callback => callback == CALLBACK_PHYSICS,
        }
    }

    /// False once the node has left the tree or been freed, as a signal handler may have done.
    #[inline]
    pub fn is_in_tree(&self) -> bool {
        self.in_tree.load(Relaxed)
    }

    pub fn set_in_tree(&self, in_tree: bool) {
        self.in_tree.store(in_tree, Relaxed);
    }

    /// Returns whether it was listed before.
    pub fn set_listed(&self, listed: bool) -> bool {
        self.listed.swap(listed, Relaxed)
    }
}
