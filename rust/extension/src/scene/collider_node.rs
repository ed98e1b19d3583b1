//! One body or area, and the colliders that stand for its shapes.
//!
//! The engine announces an edit of a shape resource, and the coming and going of a shape node. All
//! else is read in every update.

use std::collections::BTreeSet;

use arcade_motion_core::collision::{ColliderId, ColliderShape, CollisionWorld, Owner};
use glam::{Affine2, Vec2};
use godot::classes::{Area2D, CollisionObject2D, CollisionPolygon2D, CollisionShape2D};
use godot::prelude::*;

use super::key;
use super::owner::owner_of;
use super::shapes::{PhysicsObject, one_way_direction, read_shape, shapes_of};
use super::subscription::Subscription;
use crate::runtime::convert::ToGlam;
use crate::runtime::direct;

/// What one update of a world goes by.
pub(super) struct UpdateContext<'a> {
    pub space: Rid,
    /// The layers that anyone looks at.
    pub mask: u32,
    /// Asking the physics server is cheap. It is not while its own thread is stepping.
    pub asks_server: bool,
    /// Takes the instance id of a shape resource that was edited.
    pub on_shape_changed: &'a Callable,
}

/// The shapes of one CollisionShape2D or CollisionPolygon2D, or of an owner made by a script.
struct ShapeOwner {
    id: u32,
    /// The server's index of its first shape.
    first_shape: i64,
    /// Its global transform is the shapes', in one call.
    node: Option<Gd<Node2D>>,
    /// While it is enabled.
    collider: Option<ColliderId>,
    one_way: Option<Vec2>,
    transform: Affine2,
}

pub(super) struct ColliderNode {
    node: Gd<CollisionObject2D>,
    /// `node`, ready for signals.
    pub variant: Variant,
    area: Option<Gd<Area2D>>,
    pub physics: PhysicsObject,
    /// None while it can't be hit.
    layers: u32,
    is_in_space: bool,
    /// `shape_owners` has to be read again, and its nodes may be gone.
    is_outdated: bool,
    shape_owners: Vec<ShapeOwner>,
    /// As the server had them when `shape_owners` was read.
    shape_rids: Vec<Rid>,
    /// To the edits of its shapes, each with the shape's instance id.
    subscriptions: Vec<(u64, Subscription)>,
    owner: Option<Owner>,
}

impl ColliderNode {
    pub fn new(node: Gd<CollisionObject2D>) -> Self {
        Self {
            area: node.clone().try_cast().ok(),
            physics: PhysicsObject::of(&node),
            variant: node.to_variant(),
            node,
            layers: 0,
            is_in_space: false,
            is_outdated: true,
            shape_owners: Vec::new(),
            shape_rids: Vec::new(),
            subscriptions: Vec::new(),
            owner: None,
        }
    }

    pub fn id(&self) -> u64 {
        key(&self.node)
    }

    pub fn is_area(&self) -> bool {
        self.area.is_some()
    }

    /// At least 1, since the shapes of one that can't be hit are not read.
    pub fn shape_count(&self) -> usize {
        self.shape_rids.len().max(1)
    }

    /// Takes note of the objects and shape resources that have been reshaped.
    pub fn note(&mut self, reshaped: &BTreeSet<u64>) {
        self.is_outdated |= reshaped.contains(&self.id())
            || self
                .subscriptions
                .iter()
                .any(|(id, _)| reshaped.contains(id));
    }

    pub fn remove_from(&mut self, world: &mut CollisionWorld) {
        for collider in self
            .shape_owners
            .drain(..)
            .filter_map(|owner| owner.collider)
        {
            world.remove(collider);
        }
        self.is_outdated = true;
    }

    #[inline]
    pub fn update(&mut self, update: &UpdateContext, world: &mut CollisionWorld) {
        let layers = self.read_layers(update);
        if layers == 0 {
            return self.remove_from(world);
        }
        let relayered = std::mem::replace(&mut self.layers, layers) != layers;
        if self.is_outdated || relayered || self.has_other_shapes(update) {
            self.read_shape_owners(update, world);
        }
        let node = &self.node;
        for owner in &mut self.shape_owners {
            if direct::is_shape_owner_disabled(node, owner.id.into()) != Some(false) {
                if let Some(collider) = owner.collider.take() {
                    world.remove(collider);
                }
                continue;
            }
            let transform = owner.global_transform(node);
            let one_way = self
                .area
                .is_none()
                .then(|| one_way_direction(node, owner.id.into()))
                .flatten();
            let moved = std::mem::replace(&mut owner.transform, transform) != transform;
            let turned_one_way = std::mem::replace(&mut owner.one_way, one_way) != one_way;
            let Some(collider) = owner.collider else {
                let whose = *self.owner.get_or_insert_with(|| owner_of(node));
                owner.collider =
                    Some(world.insert(whose, owner.read_shapes(node, layers), transform));
                continue;
            };
            if moved {
                world.set_transform(collider, transform);
            }
            if turned_one_way {
                world.set_shapes(collider, 0, owner.read_shapes(node, layers));
            }
        }
    }

    /// None if it can't be hit.
    #[inline]
    fn read_layers(&mut self, update: &UpdateContext) -> u32 {
        let layers = match &self.area {
            Some(area) => direct::monitorable_layers(area),
            None => direct::get_collision_layer(&self.node),
        };
        let layers = layers.unwrap_or(0) as u32;
        if layers & update.mask == 0 {
            return 0;
        }
        if update.asks_server || self.owner.is_none() {
            self.is_in_space = self.physics.space() == update.space;
        }
        if self.is_in_space { layers } else { 0 }
    }

    #[inline]
    fn has_other_shapes(&self, update: &UpdateContext) -> bool {
        let (owners, physics) = (&self.shape_owners, self.physics);
        // A script can take its own owner away unannounced, and then it must not be asked about.
        let is_scripted = owners.iter().any(|owner| owner.node.is_none());
        let has_moved = |owner: &ShapeOwner| {
            direct::shape_find_owner(&self.node, owner.first_shape) != Some(owner.id.into())
        };
        (update.asks_server || is_scripted)
            && (physics.shape_count() as usize != self.shape_rids.len()
                || (0..)
                    .zip(&self.shape_rids)
                    .any(|(index, rid)| physics.shape_rid(index) != *rid)
                || (is_scripted || owners.len() > 1) && owners.iter().any(has_moved))
    }

    /// Colliders that are already there are kept, so that their movement in this tick still counts.
    #[cold]
    fn read_shape_owners(&mut self, update: &UpdateContext, world: &mut CollisionWorld) {
        let mut earlier = std::mem::take(&mut self.shape_owners);
        self.is_outdated = false;
        self.subscriptions.clear();
        let indices = 0..self.physics.shape_count();
        self.shape_rids = indices.map(|index| self.physics.shape_rid(index)).collect();

        for id in self
            .node
            .get_shape_owners()
            .as_slice()
            .iter()
            .map(|&id| id as u32)
        {
            if self.node.shape_owner_get_shape_count(id) == 0 {
                continue;
            }
            self.subscriptions
                .extend(shapes_of(&self.node, id).map(|shape| {
                    let report = update.on_shape_changed.bind(vslice![key(&shape) as i64]);
                    (
                        key(&shape),
                        Subscription::new(Signal::from_object_signal(&shape, "changed"), report),
                    )
                }));
            let kept = earlier.iter().position(|owner| owner.id == id);
            let kept = kept.map(|index| earlier.swap_remove(index));
            let owner = ShapeOwner {
                id,
                first_shape: self.node.shape_owner_get_shape_index(id, 0).into(),
                node: self.shape_node(id),
                collider: kept.as_ref().and_then(|owner| owner.collider),
                one_way: kept.as_ref().and_then(|owner| owner.one_way),
                transform: kept.map_or(Affine2::IDENTITY, |owner| owner.transform),
            };
            if let Some(collider) = owner.collider {
                world.set_shapes(collider, 0, owner.read_shapes(&self.node, self.layers));
            }
            self.shape_owners.push(owner);
        }
        for collider in earlier.into_iter().filter_map(|owner| owner.collider) {
            world.remove(collider);
        }
    }

    fn shape_node(&self, owner: u32) -> Option<Gd<Node2D>> {
        let node = self
            .node
            .shape_owner_get_owner(owner)?
            .try_cast::<Node2D>()
            .ok()?;
        let is_shape = node.is_dynamic_class_of::<CollisionShape2D>()
            || node.is_dynamic_class_of::<CollisionPolygon2D>();
        let is_child = node
            .get_parent()
            .is_some_and(|parent| key(&parent) == self.id());
        (is_shape && is_child && !node.is_set_as_top_level()).then_some(node)
    }
}

impl ShapeOwner {
    #[inline]
    fn global_transform(&self, object: &Gd<CollisionObject2D>) -> Affine2 {
        match &self.node {
            Some(node) => direct::global_transform(node).unwrap_or(self.transform),
            None => {
                (object.get_global_transform() * object.shape_owner_get_transform(self.id)).glam()
            }
        }
    }

    fn read_shapes(&self, object: &Gd<CollisionObject2D>, layers: u32) -> Vec<ColliderShape> {
        let shapes = shapes_of(object, self.id).filter_map(|shape| read_shape(shape.get_rid()));
        let one_way = self.one_way;
        shapes
            .map(|shape| ColliderShape {
                layers,
                one_way,
                ..shape.into()
            })
            .collect()
    }
}
