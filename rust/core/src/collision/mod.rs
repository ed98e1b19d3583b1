//! Shapes, and swept tests against them.
