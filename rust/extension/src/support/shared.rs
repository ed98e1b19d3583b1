//! State that a class and the shared loop both hold.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::{Rc, Weak};

use crate::ticker::Schedule;

/// A class's state, reached without binding the object. Drop every borrow before a call that can
/// run a script: emitting a signal, or moving, adding or removing a node.
pub struct Shared<State>(Rc<(Schedule, RefCell<State>)>);

impl<State> Shared<State> {
    pub fn new(state: State) -> Self {
        Self(Rc::new((Schedule::default(), RefCell::new(state))))
    }

    /// When the loop ticks this state.
    #[inline]
    pub fn schedule(&self) -> &Schedule {
        &self.0.0
    }

    /// Starts bringing the state into the processor's cache.
    #[inline(always)]
    pub fn prefetch(&self) {
        #[cfg(target_arch = "x86_64")]
        for offset in (0..size_of_val(&*self.0).min(512)).step_by(64) {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: it reads nothing, and every such processor has the instruction.
            unsafe {
                _mm_prefetch::<_MM_HINT_T0>(Rc::as_ptr(&self.0).cast::<i8>().wrapping_add(offset))
            };
        }
    }

    pub fn downgrade(&self) -> WeakShared<State> {
        WeakShared(Rc::downgrade(&self.0))
    }
}

/// A [`Shared`] that doesn't keep the state.
pub struct WeakShared<State>(Weak<(Schedule, RefCell<State>)>);

impl<State> WeakShared<State> {
    #[inline]
    pub fn upgrade(&self) -> Option<Shared<State>> {
        self.0.upgrade().map(Shared)
    }
}

impl<State> Clone for Shared<State> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<State> Deref for Shared<State> {
    type Target = RefCell<State>;

    #[inline]
    fn deref(&self) -> &RefCell<State> {
        &self.0.1
    }
}
