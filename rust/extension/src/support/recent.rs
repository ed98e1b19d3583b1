//! The states of the few objects of a class that were called last. Binding an object to reach its
//! state takes a system call, which costs ten times as much as spawning a swarm's member.

use std::cell::RefCell;

use godot::prelude::*;

use super::shared::{Shared, WeakShared};

const KEPT: usize = 8;

pub struct Recent<State>(RefCell<Vec<(InstanceId, WeakShared<State>)>>);

impl<State> Recent<State> {
    pub const fn new() -> Self {
        Self(RefCell::new(Vec::new()))
    }

    #[inline]
    pub fn get_or(&self, id: InstanceId, bind: impl FnOnce() -> Shared<State>) -> Shared<State> {
        let mut kept = self.0.borrow_mut();
        let found = kept.iter().find(|entry| entry.0 == id);
        if let Some(state) = found.and_then(|entry| entry.1.upgrade()) {
            return state;
        }
        let state = bind();
        // Any other object may be on its way to another thread.
        if state.schedule().is_in_tree() {
            kept.truncate(KEPT - 1);
            kept.insert(0, (id, state.downgrade()));
        }
        state
    }
}
