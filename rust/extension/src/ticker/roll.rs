//! The loop's list of all the nodes with one kind of state.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;

use godot::prelude::*;

use super::schedule::{self, Due};
use super::{Frame, Phase, Ticked};
use crate::support::shared::{Shared, WeakShared};

/// How many nodes ahead of its turn a state is fetched from memory.
const LOOKAHEAD: usize = 3;

struct Entry<State: Ticked> {
    state: Shared<State>,
    node: Gd<State::Node>,
    due: Due,
}

pub struct Roll<State: Ticked> {
    /// In the order that they came. One that has left stays until its next turn.
    entries: RefCell<Vec<Entry<State>>>,
    unsettled: RefCell<Vec<Entry<State>>>,
    /// By the address of the instance.
    in_tree: RefCell<HashMap<usize, WeakShared<State>>>,
}

pub trait AnyRoll: Any {
    fn phase(&self) -> Phase;
    fn is_empty(&self) -> bool;
    fn settle(&self);
    fn run(&self, frame: &Frame);
}

impl<State: Ticked> Default for Roll<State> {
    fn default() -> Self {
        Self {
            entries: RefCell::default(),
            unsettled: RefCell::default(),
            in_tree: RefCell::default(),
        }
    }
}

impl<State: Ticked> Roll<State> {
    /// Takes on a node that has entered the tree.
    pub fn admit(&self, address: usize, state: &Shared<State>, node: &Gd<State::Node>) {
        let schedule = state.schedule();
        // SAFETY: `dismiss` ends it, or else `node_class!` does as the node is freed.
        unsafe { schedule.presence.begin(node.instance_id_unchecked()) };
        self.in_tree.borrow_mut().insert(address, state.downgrade());
        let entry = || Entry {
            state: state.clone(),
            node: node.clone(),
            due: Due::default(),
        };
        if schedule.listed.replace(true) {
            // Its new parent may be paused, or a body.
            schedule::reconsider();
        } else {
            self.entries.borrow_mut().push(entry());
        }
        self.unsettled.borrow_mut().push(entry());
        super::expect_arrival(node.upcast_ref());
    }

    /// Stops ticking a node that is leaving the tree, and gives its state.
    pub fn dismiss(&self, address: usize) -> Option<Shared<State>> {
        let state = self.in_tree.borrow_mut().remove(&address)?.upgrade()?;
        state.schedule().presence.end();
        Some(state)
    }
}

impl<State: Ticked> Entry<State> {
    /// Returns whether to keep the entry.
    #[inline(always)]
    fn run(&mut self, frame: &Frame) -> bool {
        let schedule = self.state.schedule();
        if !schedule.is_in_tree() {
            schedule.listed.set(false);
            return false;
        }
        if self.due.is_now(schedule, &self.node, frame)
            && (schedule.is_active() || State::ticks_while_inactive(&self.state))
        {
            State::tick(&self.state, &mut self.node, frame);
        }
        true
    }
}

impl<State: Ticked> AnyRoll for Roll<State> {
    fn phase(&self) -> Phase {
        State::PHASE
    }

    fn is_empty(&self) -> bool {
        self.entries.borrow().is_empty()
    }

    fn settle(&self) {
        for mut entry in self.unsettled.take() {
            if entry.state.schedule().is_in_tree() {
                State::settled(&entry.state, &mut entry.node);
            }
        }
    }

    fn run(&self, frame: &Frame) {
        // Taken out while it runs, because handlers add nodes. Those start on the next pass.
        let mut entries = self.entries.take();
        let mut kept = 0;
        for index in 0..entries.len() {
            // Most of the time goes on memory, so the other pass's nodes are not even looked at.
            let is_skipped = entries[index].due.is_in_other_pass(frame);
            if let Some(coming) = entries.get(index + LOOKAHEAD).filter(|_| !is_skipped) {
                coming.state.prefetch();
            }
            if is_skipped || entries[index].run(frame) {
                if kept < index {
                    entries.swap(kept, index);
                }
                kept += 1;
            }
        }
        entries.truncate(kept);
        entries.append(&mut self.entries.borrow_mut());
        self.entries.replace(entries);
    }
}
