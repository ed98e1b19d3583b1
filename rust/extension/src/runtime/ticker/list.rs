//! The loop's list of all the nodes with one kind of state.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use godot::prelude::*;

use super::{Frame, Phase, Ticked};
use crate::runtime::shared::{Shared, WeakShared};
use crate::runtime::{direct, schedule};

struct Entry<State: Ticked> {
    state: Shared<State>,
    node: Gd<State::Node>,
    in_physics: bool,
    /// The count of [`schedule::changes`] at which `in_physics` was worked out.
    as_of: u64,
}

pub struct TickList<State: Ticked> {
    /// In the order that they came. One that has left stays until its next turn.
    entries: RefCell<Vec<Entry<State>>>,
    unsettled: RefCell<Vec<Entry<State>>>,
    in_tree: RefCell<HashMap<InstanceId, WeakShared<State>>>,
}

pub trait AnyTickList: Any {
    fn phase(&self) -> Phase;
    fn is_empty(&self) -> bool;
    fn settle(&self);
    fn run(&self, frame: &Frame);
    fn clear(&self);
}

impl<State: Ticked> Default for TickList<State> {
    fn default() -> Self {
        Self {
            entries: RefCell::default(),
            unsettled: RefCell::default(),
            in_tree: RefCell::default(),
        }
    }
}

impl<State: Ticked> TickList<State> {
    /// Takes on a node that has entered the tree.
    pub fn add(&self, state: &Shared<State>, node: &Gd<State::Node>) {
        state.schedule().set_in_tree(true);
        self.in_tree
            .borrow_mut()
            .insert(node.instance_id_unchecked(), state.downgrade());
        let entry = || Entry {
            state: state.clone(),
            node: node.clone(),
            in_physics: false,
            as_of: 0,
        };
        if !state.schedule().set_listed(true) {
            self.entries.borrow_mut().push(entry());
        }
        self.unsettled.borrow_mut().push(entry());
        super::request_settling();
    }

    /// Stops ticking a node that is leaving the tree, and gives its state.
    pub fn remove(&self, id: InstanceId) -> Option<Shared<State>> {
        let state = self.in_tree.borrow_mut().remove(&id)?.upgrade()?;
        state.schedule().set_in_tree(false);
        Some(state)
    }
}

impl<State: Ticked> Entry<State> {
    /// Returns whether to keep the entry.
    #[inline(always)]
    fn run(&mut self, frame: &Frame) -> bool {
        let changes = schedule::changes();
        if self.as_of != changes {
            self.in_physics = self.state.schedule().runs_in_physics(frame.is_interpolated);
            self.as_of = changes;
        }
        // Most of the time goes on memory, so the other pass's states are not even looked at.
        if self.in_physics != frame.is_physics {
            return true;
        }
        let schedule = self.state.schedule();
        let is_kept = schedule.is_in_tree() && {
            let tick = || {
                if (schedule.is_active() || State::ticks_while_inactive(&self.state))
                    && direct::can_process(&self.node) == Some(true)
                {
                    State::tick(&self.state, &mut self.node, frame);
                }
            };
            // godot-rust logs the panic. The node then stops until it next enters the tree.
            catch_unwind(AssertUnwindSafe(tick)).is_ok()
        };
        if !is_kept {
            schedule.set_listed(false);
        }
        is_kept
    }
}

impl<State: Ticked> AnyTickList for TickList<State> {
    fn phase(&self) -> Phase {
        State::PHASE
    }

    fn is_empty(&self) -> bool {
        self.entries.borrow().is_empty()
    }

    fn clear(&self) {
        drop((self.entries.take(), self.unsettled.take()));
    }

    fn settle(&self) {
        for mut entry in self.unsettled.take() {
            if entry.state.schedule().is_in_tree() {
                let settle = || State::settled(&entry.state, &mut entry.node);
                catch_unwind(AssertUnwindSafe(settle)).ok();
            }
        }
    }

    fn run(&self, frame: &Frame) {
        // Taken out while it runs, because handlers add nodes. Those start on the next pass.
        let mut entries = self.entries.take();
        entries.retain_mut(|entry| entry.run(frame));
        entries.append(&mut self.entries.borrow_mut());
        self.entries.replace(entries);
    }
}
