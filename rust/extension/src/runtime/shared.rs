//! State that a class and the loop both hold.

use std::ops::Deref;
use std::sync::{Arc, Weak};

use super::lock::Lock;
use super::schedule::Schedule;

/// A class's state, reached without binding the object. Drop every borrow before a call that can
/// run a script: emitting a signal, or moving, adding or removing a node.
pub struct Shared<State>(Arc<(Schedule, Lock<State>)>);

impl<State> Shared<State> {
    pub fn new(state: State) -> Self {
        Self(Arc::new((Schedule::default(), Lock::new(state))))
    }

    /// When the loop ticks this state.
    #[inline]
    pub fn schedule(&self) -> &Schedule {
        &self.0.0
    }

    pub fn downgrade(&self) -> WeakShared<State> {
        WeakShared(Arc::downgrade(&self.0))
    }
}

/// A [`Shared`] that doesn't keep the state.
pub struct WeakShared<State>(Weak<(Schedule, Lock<State>)>);

impl<State> WeakShared<State> {
    #[inline]
    pub fn upgrade(&self) -> Option<Shared<State>> {
        self.0.upgrade().map(Shared)
    }
}

impl<State> Clone for Shared<State> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<State> Deref for Shared<State> {
    type Target = Lock<State>;

    #[inline]
    fn deref(&self) -> &Lock<State> {
        &self.0.1
    }
}
