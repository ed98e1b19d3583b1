//! One body or area that a watcher follows.

use std::collections::BTreeSet;

use arcade_motion_core::collision::{Colliders, PartId, TaggedShape};
use glam::Affine2;
use godot::classes::{Area2D, CollisionObject2D, CollisionPolygon2D, CollisionShape2D};
use godot::prelude::*;

use super::shapes::{PhysicsObject, read_shape};
use super::watcher::{Filter, Subscription, Survey, key};
use crate::enemy::{self, Enemy};
use crate::support::convert::ToGlam;
use crate::support::direct;
use crate::support::shared::Shared;

/// The shapes of one CollisionShape2D or CollisionPolygon2D, or of an owner made by a script.
struct ShapeOwner {
    id: u32,
    /// Its global transform is the shapes', in one call.
    node: Option<Gd<Node2D>>,
    enabled: bool,
    /// While it can be hit.
    part: Option<PartId>,
    transform: Affine2,
}

pub(super) struct TrackedObject {
    node: Gd<CollisionObject2D>,
    area: Option<Gd<Area2D>>,
    /// Whether it is one of our enemies, once a hit has asked.
    enemy: Option<Option<Shared<Enemy>>>,
    physics: PhysicsObject,
    owners: Vec<ShapeOwner>,
    /// As the server had them when `owners` was read.
    shape_rids: Vec<Rid>,
    /// To the changes of its shapes and their nodes, each with the id that it reports.
    subscriptions: Vec<(u64, Subscription)>,
    /// `owners` has to be read again, and its nodes may be gone.
    pub outdated: bool,
    /// It is on the mask and in the space.
    counts: bool,
    /// Every shape is in the colliders, so there is no change that a hit would find too late.
    complete: bool,
    inspected_at: Option<u64>,
}

impl TrackedObject {
    pub fn new(node: Gd<CollisionObject2D>) -> Self {
        Self {
            area: node.clone().try_cast().ok(),
            enemy: None,
            physics: PhysicsObject::of(&node),
            node,
            owners: Vec::new(),
            shape_rids: Vec::new(),
            subscriptions: Vec::new(),
            outdated: true,
            counts: false,
            complete: false,
            inspected_at: None,
        }
    }

    /// Its state and node, if it is one of our enemies. It must not have been freed.
    pub fn enemy(&mut self) -> Option<(Shared<Enemy>, Gd<Area2D>)> {
        let area = self.area.as_ref()?;
        let find = || enemy::state_of(&area.clone().upcast());
        Some((self.enemy.get_or_insert_with(find).clone()?, area.clone()))
    }

    pub fn is_or_uses_any(&self, ids: &BTreeSet<u64>) -> bool {
        self.subscriptions.iter().any(|(id, _)| ids.contains(id)) || ids.contains(&key(&self.node))
    }

    pub fn forget_shapes(&mut self, colliders: &mut Colliders) {
        for part in self.owners.drain(..).filter_map(|owner| owner.part) {
            colliders.remove(part);
        }
        self.outdated = true;
    }

    pub fn is_solid(&mut self, part: PartId, survey: &Survey) -> bool {
        self.inspect(survey, false);
        let enabled = |owner: &ShapeOwner| owner.part == Some(part) && owner.enabled;
        self.counts && !self.outdated && self.owners.iter().any(enabled)
    }

    #[inline]
    pub fn update(
        &mut self,
        survey: &Survey,
        inspect: bool,
        colliders: &mut Colliders,
        on_changed: &Callable,
    ) {
        if inspect || self.outdated || !self.complete {
            self.inspect(survey, true);
            if !self.counts {
                return self.forget_shapes(colliders);
            }
            if self.outdated {
                self.read_owners(colliders, on_changed);
            }
            self.match_parts_to_owners(colliders);
        }
        for owner in &mut self.owners {
            if let Some(part) = owner.part {
                let transform = owner.global_transform(&self.node);
                if transform != owner.transform {
                    owner.transform = transform;
                    colliders.move_to(part, transform, survey.longest_sweep);
                }
            }
        }
    }

    /// Reads whether it counts, and which of its shapes are enabled, at most once in a tick.
    fn inspect(&mut self, survey: &Survey, shapes_too: bool) {
        if self.inspected_at.replace(survey.tick) == Some(survey.tick) {
            return;
        }
        let Filter { space, mask, areas } = survey.filter;
        self.counts = direct::get_collision_layer(&self.node)
            .is_some_and(|layer| layer as u32 & mask != 0)
            && self
                .area
                .as_ref()
                .is_none_or(|area| areas && direct::is_monitorable(area) == Some(true))
            && self.physics.space() == space;
        self.outdated = self.outdated || !self.counts || shapes_too && self.has_other_shapes();
        if !self.outdated {
            for owner in &mut self.owners {
                owner.enabled =
                    direct::is_shape_owner_disabled(&self.node, owner.id.into()) == Some(false);
                self.complete &= owner.enabled;
            }
        }
    }

    fn has_other_shapes(&self) -> bool {
        self.physics.shape_count() as usize != self.shape_rids.len()
            || (0..)
                .zip(&self.shape_rids)
                .any(|(index, rid)| self.physics.shape_rid(index) != *rid)
    }

    /// Parts that are already there are kept, so that their movement in this tick still counts.
    fn read_owners(&mut self, colliders: &mut Colliders, on_changed: &Callable) {
        let mut earlier = std::mem::take(&mut self.owners);
        self.outdated = false;
        self.subscriptions.clear();
        self.shape_rids.clear();
        let indices = 0..self.physics.shape_count();
        self.shape_rids
            .extend(indices.map(|index| self.physics.shape_rid(index)));

        for &id in self.node.get_shape_owners().as_slice() {
            let id = id as u32;
            let node = self.shape_node(id);
            // A shape node that is given another shape, or outline, asks to be drawn again.
            let redrawn = node
                .iter()
                .map(|node| (key(&self.node), Signal::from_object_signal(node, "draw")));
            let edited = shapes_of(&self.node, id)
                .map(|shape| (key(&shape), Signal::from_object_signal(&shape, "changed")));
            self.subscriptions
                .extend(redrawn.chain(edited).map(|(id, signal)| {
                    (
                        id,
                        Subscription::new(signal, on_changed.bind(vslice![id as i64])),
                    )
                }));
            if self.node.shape_owner_get_shape_count(id) == 0 {
                continue;
            }
            let kept = earlier.iter().position(|owner| owner.id == id);
            let kept = kept.map(|index| earlier.swap_remove(index));
            let part = kept.as_ref().and_then(|owner| owner.part);
            if let Some(part) = part {
                colliders.edit(part, |_| true, read_shapes(&self.node, id));
            }
            self.owners.push(ShapeOwner {
                id,
                node,
                enabled: !self.node.is_shape_owner_disabled(id),
                part,
                transform: kept.map_or(Affine2::IDENTITY, |owner| owner.transform),
            });
        }
        for part in earlier.into_iter().filter_map(|owner| owner.part) {
            colliders.remove(part);
        }
    }

    fn shape_node(&self, owner: u32) -> Option<Gd<Node2D>> {
        let node = self
            .node
            .shape_owner_get_owner(owner)?
            .try_cast::<Node>()
            .ok()?;
        let is_shape = node.is_dynamic_class_of::<CollisionShape2D>()
            || node.is_dynamic_class_of::<CollisionPolygon2D>();
        let is_child = node
            .get_parent()
            .is_some_and(|parent| key(&parent) == key(&self.node));
        let node = node.try_cast::<Node2D>().ok()?;
        (is_shape && is_child && !node.is_set_as_top_level()).then_some(node)
    }

    fn match_parts_to_owners(&mut self, colliders: &mut Colliders) {
        self.complete = !self.owners.is_empty();
        for owner in &mut self.owners {
            // A script can take its own shape owner away unannounced.
            self.complete &= owner.enabled && owner.node.is_some();
            if !owner.enabled {
                owner
                    .part
                    .take()
                    .into_iter()
                    .for_each(|part| colliders.remove(part));
            } else if owner.part.is_none() {
                owner.transform = owner.global_transform(&self.node);
                let shapes = read_shapes(&self.node, owner.id);
                owner.part = Some(colliders.insert(key(&self.node), shapes, owner.transform));
            }
        }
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
}

fn shapes_of(
    object: &Gd<CollisionObject2D>,
    owner: u32,
) -> impl Iterator<Item = Gd<godot::classes::Shape2D>> {
    let indices = 0..object.shape_owner_get_shape_count(owner);
    indices.filter_map(move |index| object.shape_owner_get_shape(owner, index))
}

fn read_shapes(object: &Gd<CollisionObject2D>, owner: u32) -> Vec<TaggedShape> {
    let shapes = shapes_of(object, owner).filter_map(|shape| read_shape(shape.get_rid()));
    shapes.map(TaggedShape::from).collect()
}
