//! A connection to a signal that ends when it is dropped.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

pub struct Subscription {
    signal: Signal,
    callable: Callable,
}

impl Subscription {
    pub fn new(signal: Signal, callable: Callable) -> Self {
        // Colliders that share a shape share one connection to it.
        signal.connect_flags(&callable, ConnectFlags::REFERENCE_COUNTED);
        Self { signal, callable }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if self.signal.object().is_some() {
            self.signal.disconnect(&self.callable);
        }
    }
}
