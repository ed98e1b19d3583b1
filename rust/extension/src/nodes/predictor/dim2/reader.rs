//! What is known of each body and area from one prediction to the next, and the ways to read them.

use std::collections::BTreeMap;

use arcade_motion_core::geometry::CircleCast;
use arcade_motion_core::predict::dim2::World;
use godot::classes::{CollisionObject2D, PhysicsBody2D};
use godot::prelude::*;

use super::plane::Plane2D;
use super::visit::{Detail, Entry, Visit};
use crate::nodes::predictor::bodies::MAX_REMEMBERED;
use crate::nodes::predictor::scenery::Movers;
use crate::runtime::direct::physics;
use crate::scene::shapes::{PhysicsObject, is_enabled};

/// The most rigid bodies that one prediction moves. Any more only end its certainty.
const MAX_RIGID_BODIES: usize = 96;

/// The most that it moves of those that are not yet near the shot.
const MAX_DISTANT_BODIES: usize = 32;

pub struct Reader {
    entries: BTreeMap<Rid, Entry>,
    visit: Visit,
}

impl Reader {
    pub fn new() -> Self {
        Self {
            entries: BTreeMap::new(),
            visit: Visit::new(),
        }
    }

    /// Starts afresh, with a world of the body `rid` alone. `None` if it has no shape.
    pub fn open(
        &mut self,
        body: &Gd<PhysicsBody2D>,
        rid: Rid,
        reading: (Detail, Movers<Plane2D>),
        mut world: World,
    ) -> Option<World> {
        if self.entries.len() > MAX_REMEMBERED {
            self.entries.clear();
        }
        let entry = self
            .entries
            .entry(rid)
            .or_insert_with(|| Entry::new(rid, Some(body.clone().upcast())));
        self.visit.begin(rid, entry, reading, &mut world)?;
        (!world.parts.is_empty()).then_some(world)
    }

    pub fn movers(&self) -> &Movers<Plane2D> {
        &self.visit.movers
    }

    /// Adds one result of a query, unless it is known.
    pub fn read_shape(
        &mut self,
        rid: Rid,
        index: i64,
        collider: impl FnOnce() -> Option<Gd<Object>>,
        world: &mut World,
    ) {
        let entry = self
            .entries
            .entry(rid)
            .or_insert_with(|| Entry::new(rid, collider()));
        self.visit.enter(rid, entry, MAX_RIGID_BODIES, world);
        self.visit.add_shape(rid, entry, index, world);
    }

    /// Adds a node with all its shapes, unless it is known.
    pub fn read_node(&mut self, node: Gd<CollisionObject2D>, world: &mut World) {
        let rid = node.get_rid();
        let entry = self
            .entries
            .entry(rid)
            .or_insert_with(|| Entry::new(rid, Some(node.clone().upcast())));
        self.visit.enter(rid, entry, MAX_DISTANT_BODIES, world);
        if entry.is_placed() {
            for index in entry.object(rid).enabled_indices(&node) {
                self.visit.add_shape(rid, entry, index, world);
            }
        }
    }

    /// Adds the ball that came first on `way` when it was last seen, as it is now.
    pub fn recall(&mut self, way: &CircleCast, space: Rid, world: &mut World) {
        let Some((rid, index)) = self.visit.balls.first_on(way) else {
            return;
        };
        let object = PhysicsObject::Body(rid);
        // All that a query would have checked.
        let is_there = |entry: &&mut Entry| {
            entry.identity.node.as_ref().is_some_and(|node| {
                node.is_instance_valid()
                    && object.space() == space
                    && physics::body_get_collision_layer(rid) as u32 & world.bodies[0].mask != 0
                    && index < object.shape_count()
                    && is_enabled(node, index)
            })
        };
        match self.entries.get_mut(&rid).filter(is_there) {
            Some(entry) => {
                self.visit.enter(rid, entry, MAX_RIGID_BODIES, world);
                self.visit.add_shape(rid, entry, index, world);
            }
            None => self.visit.balls.forget(rid),
        }
    }
}
