//! Vectors, boxes, angles, rounding, random numbers and SIMD lanes.

mod aabb;
pub mod angle;
pub mod carry;
pub mod intercept;
pub(crate) mod lanes;
pub(crate) mod plane;
pub(crate) mod random;
pub(crate) mod sum;
pub mod trig;
mod vector;
pub(crate) mod widest;
pub(crate) mod words;

pub use aabb::Aabb;
pub use vector::Vector;
