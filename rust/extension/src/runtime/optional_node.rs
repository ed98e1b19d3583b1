//! A node as an argument that may be left out. godot-rust allows no default for an object.

use godot::meta::{AsArg, GodotImmutable, owned_into_arg};
use godot::prelude::*;

/// Declare it with `#[opt(default = OptionalNode::none())]`.
#[derive(Clone, Debug, GodotConvert)]
#[godot(transparent)]
pub struct OptionalNode(pub Option<Gd<Node>>);

impl OptionalNode {
    pub fn none() -> impl AsArg<Self> {
        owned_into_arg(Self(None))
    }
}

// SAFETY: the trait is for default values, which all calls share and must not be able to change.
// `into_runtime_immutable` makes each such value null.
unsafe impl GodotImmutable for OptionalNode {
    fn into_runtime_immutable(self) -> Self {
        Self(None)
    }
}
