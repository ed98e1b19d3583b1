//! Values that members refer to by number.

/// Values that are too large for each member to hold. Their numbers start from 1.
#[derive(Debug)]
pub struct NumberTable<T> {
    values: Vec<Option<T>>,
    vacant: Vec<u32>,
    /// How many were left when the unused were last released.
    kept: usize,
}

impl<T> Default for NumberTable<T> {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            vacant: Vec::new(),
            kept: 0,
        }
    }
}

impl<T> NumberTable<T> {
    /// Keeps `value`, and gives its number.
    pub fn insert(&mut self, value: T) -> u32 {
        let number = self.vacant.pop().unwrap_or_else(|| {
            self.values.push(None);
            self.values.len() as u32
        });
        self.values[number as usize - 1] = Some(value);
        number
    }

    /// `None` for 0.
    #[inline]
    pub fn get(&self, number: u32) -> Option<&T> {
        self.values.get(number.checked_sub(1)? as usize)?.as_ref()
    }

    /// How many values it holds.
    pub fn len(&self) -> usize {
        self.values.len() - self.vacant.len()
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it has grown so much that [`Self::release_unused`] is worth its cost.
    pub fn has_doubled(&self) -> bool {
        self.len() > 2 * self.kept + 256
    }

    /// Takes out the values whose numbers are not among these.
    pub fn release_unused(&mut self, in_use: impl Iterator<Item = u32>) -> Vec<T> {
        let mut is_used = vec![false; self.values.len() + 1];
        in_use.for_each(|number| is_used[number as usize] = true);
        let mut released = Vec::new();
        for (number, value) in (1..).zip(&mut self.values) {
            if let Some(value) = value.take_if(|_| !is_used[number as usize]) {
                released.push(value);
                self.vacant.push(number);
            }
        }
        self.kept = self.len();
        released
    }
}
