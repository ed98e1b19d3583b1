//! An array that is left out until it is needed.

/// An array that takes no memory or time until some member differs from the usual value.
#[derive(Debug)]
pub(super) struct OptionalColumn<T> {
    pub values: Option<Vec<T>>,
    usual: T,
}

impl<T: Copy + PartialEq> OptionalColumn<T> {
    pub fn new(usual: T) -> Self {
        Self {
            values: None,
            usual,
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.values
            .as_ref()
            .map_or(self.usual, |values| values[index])
    }

    /// Empty if it is not in use.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        self.values.as_deref().unwrap_or_default()
    }

    /// Empty if it is not in use.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.values.as_deref_mut().unwrap_or_default()
    }

    /// Makes it as long and as roomy as `like`, if it is not in use yet.
    pub fn in_use<U>(&mut self, like: &Vec<U>) -> &mut Vec<T> {
        self.values.get_or_insert_with(|| {
            let mut values = Vec::with_capacity(like.capacity());
            values.resize(like.len(), self.usual);
            values
        })
    }

    /// Puts it in use, or drops it.
    #[inline]
    pub fn keep_if<U>(&mut self, is_needed: bool, like: &Vec<U>) {
        if is_needed {
            self.in_use(like);
        } else {
            self.values = None;
        }
    }

    #[inline]
    pub fn set<U>(&mut self, index: usize, value: T, like: &Vec<U>) {
        if self.values.is_some() || value != self.usual {
            self.in_use(like)[index] = value;
        }
    }

    /// Gives `value` to the members from `first` on, which have the usual one.
    #[inline]
    pub fn fill_new<U>(&mut self, first: usize, value: T, like: &Vec<U>) {
        if value != self.usual {
            self.in_use(like)[first..].fill(value);
        }
    }

    #[inline]
    pub fn resize(&mut self, count: usize) {
        if let Some(values) = &mut self.values {
            values.resize(count, self.usual);
        }
    }

    pub fn reserve_exact(&mut self, more: usize) {
        if let Some(values) = &mut self.values {
            values.reserve_exact(more);
        }
    }

    pub fn truncate(&mut self, count: usize) {
        if let Some(values) = &mut self.values {
            values.truncate(count);
        }
    }

    #[inline]
    pub fn swap_remove(&mut self, index: usize) {
        if let Some(values) = &mut self.values {
            values.swap_remove(index);
        }
    }
}
