//! One value for all who ask by the same key, for as long as any of them holds it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use super::lock::Lock;

/// Each thread has a registry of its own, but what it gives out may be used on any.
pub struct Registry<Key, Value>(RefCell<HashMap<Key, Weak<Lock<Value>>>>);

impl<Key, Value> Default for Registry<Key, Value> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Key: Eq + Hash, Value: Default> Registry<Key, Value> {
    pub fn share(&self, key: Key) -> Arc<Lock<Value>> {
        let mut values = self.0.borrow_mut();
        values.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            if values.len() == values.capacity() {
                values.retain(|_, value| value.strong_count() > 0);
                // Room for as many again, so that these sweeps stay rare.
                let kept = values.len();
                values.reserve(kept);
            }
            let value = Arc::default();
            values.insert(key, Arc::downgrade(&value));
            value
        })
    }
}
