//! Long sums in single precision.

use std::ops::{Add, AddAssign};

use super::words::words;

words! {
    /// A number as two `f32`s, good to 14 digits. An `f64` would halve the lanes of any vector loop
    /// that it was in.
    pub struct Sum {
        /// The nearest `f32`.
        pub high: f32,
        low: f32,
    }
}

impl Sum {
    #[inline(always)]
    pub fn new(value: f64) -> Self {
        let high = value as f32;
        Self {
            high,
            low: (value - f64::from(high)) as f32,
        }
    }

    #[inline(always)]
    pub fn exactly(high: f32) -> Self {
        Self { high, low: 0.0 }
    }

    /// What it lacks of `goal`. The result is the more exact the nearer it is.
    #[inline(always)]
    pub fn short_of(self, goal: Self) -> f32 {
        (goal.high - self.high) + (goal.low - self.low)
    }
}

impl Add for Sum {
    type Output = Self;

    /// Knuth's two-sum finds what rounding took.
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let rounded = self.high + other.high;
        let taken = rounded - self.high;
        let lost = (self.high - (rounded - taken)) + (other.high - taken) + (self.low + other.low);
        let high = rounded + lost;
        Self {
            high,
            low: lost - (high - rounded),
        }
    }
}

impl AddAssign for Sum {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
