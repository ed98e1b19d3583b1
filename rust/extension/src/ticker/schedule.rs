//! Whether, and in which of the two passes, the loop ticks one node.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use godot::prelude::*;

use super::Frame;
use crate::support::direct::{self, Presence};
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
            Ok(callback) => {
                self.callback.set(callback);
                if self.listed.get() {
                    reconsider();
                }
            }
            Err(rule) => refuse(subject, &number, &rule),
        }
    }

    /// Makes Auto mean each physics tick. For `Ticked::entered`.
    pub fn set_moves_physics_body(&self, moves: bool) {
        self.moves_physics_body.set(moves);
    }

    /// False once the node has left the tree or been freed, as a signal handler may have done.
    #[inline]
    pub fn is_in_tree(&self) -> bool {
        self.presence.holds()
    }
}

/// Counts the changes to any node's pass or pause.
static CHANGES: AtomicU64 = AtomicU64::new(1);

/// Has every [`Due`] worked out afresh.
pub(super) fn reconsider() {
    CHANGES.fetch_add(1, Relaxed);
}

/// When a node is next ticked, kept because asking the engine costs as much as a motion.
#[derive(Default)]
pub(super) struct Due {
    as_of: u64,
    in_physics: bool,
    can_process: bool,
}

impl Due {
    #[inline]
    pub fn is_in_other_pass(&self, frame: &Frame) -> bool {
        self.in_physics != frame.is_physics && self.as_of == CHANGES.load(Relaxed)
    }

    #[inline]
    pub fn is_now<T: Inherits<Node>>(
        &mut self,
        schedule: &Schedule,
        node: &Gd<T>,
        frame: &Frame,
    ) -> bool {
        let changes = CHANGES.load(Relaxed);
        if self.as_of != changes {
            *self = Self {
                as_of: changes,
                in_physics: match schedule.callback.get() {
                    Callback::Auto => frame.is_interpolated || schedule.moves_physics_body.get(),
                    Callback::Idle => false,
                    Callback::Physics => true,
                },
                can_process: direct::can_process(schedule.presence.of(node)) == Some(true),
            };
        }
        self.can_process && self.in_physics == frame.is_physics
    }
}
