//! A reference to a node that may be freed at any time.

use glam::Vec2;
use godot::prelude::*;

use super::direct;
use super::stored::Stored;

/// Reads as empty once its node is freed, where a plain `Option<Gd<T>>` would panic.
pub struct NodeRef<T: GodotClass>(Option<Gd<T>>);

impl<T: GodotClass> NodeRef<T> {
    pub fn new(node: Option<Gd<T>>) -> Self {
        Self(node)
    }

    /// The node, if it still exists.
    #[inline]
    pub fn get(&self) -> Option<&Gd<T>> {
        self.0.as_ref().filter(|node| node.is_instance_valid())
    }

    /// The node, if it still exists and is in the tree.
    #[inline]
    pub fn in_tree(&self) -> Option<&Gd<T>>
    where
        T: Inherits<Node>,
    {
        self.get()
            .filter(|node| node.upcast_ref::<Node>().is_inside_tree())
    }
}

impl NodeRef<Node2D> {
    /// Where the node is and which it is, if it still exists and is in the tree.
    #[inline]
    pub fn sight(&self) -> Option<(Vec2, InstanceId)> {
        let node = self.0.as_ref()?;
        Some((direct::global_position(node)?, node.instance_id_unchecked()))
    }
}

impl<T: GodotClass> Default for NodeRef<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Inherits<Node>> Stored<Option<Gd<T>>> for NodeRef<T> {
    fn to_property(&self) -> Option<Gd<T>> {
        self.get().cloned()
    }

    fn from_property(value: &Option<Gd<T>>) -> Result<Self, String> {
        Ok(Self::new(value.clone()))
    }
}
