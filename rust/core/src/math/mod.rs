//! Angles, rounding, random numbers and SIMD lanes.

pub mod angle;
pub mod carry;
pub mod intercept;
pub(crate) mod lanes;
pub(crate) mod random;
