//! Shapes, and swept tests against them.

mod shape;

pub use shape::Shape;
