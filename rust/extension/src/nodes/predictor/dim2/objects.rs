//! What is known of each body and area from one prediction to the next, and the ways to read them.

use std::collections::BTreeMap;

use arcade_motion_core::geometry::CircleCast;
use arcade_motion_core::predict::backends::godot_2d::SimWorld2D;
use godot::classes::{CollisionObject2D, PhysicsBody2D};
use godot::prelude::*;

use super::Dim2;
use super::importer::{BodyImporter, ObjectRecord};
use super::large_polygons::LargePolygons;
use crate::nodes::predictor::bodies::MAX_REMEMBERED;
use crate::nodes::predictor::context::ImportRequest;
use crate::nodes::predictor::moving_statics::MovingStatics;
use crate::runtime::direct::physics;
use crate::scene::shapes::{PhysicsObject, is_enabled};

/// The most rigid bodies that one prediction moves. Any more only end its certainty.
const MAX_RIGID_BODIES: usize = 96;

/// The most that it moves of those that are not yet near the shot.
const MAX_DISTANT_BODIES: usize = 32;

#[derive(Default)]
pub struct ObjectTable {
    records: BTreeMap<Rid, ObjectRecord>,
    importer: BodyImporter,
}

impl ObjectTable {
    /// Starts afresh, with a world of the body `rid` alone. `None` if it has no shape.
    pub fn open(
        &mut self,
        body: &Gd<PhysicsBody2D>,
        rid: Rid,
        reading: (ImportRequest, MovingStatics<Dim2>),
        mut world: SimWorld2D,
    ) -> Option<SimWorld2D> {
        if self.records.len() > MAX_REMEMBERED {
            self.records.clear();
        }
        let record = self
            .records
            .entry(rid)
            .or_insert_with(|| ObjectRecord::new(rid, Some(body.clone().upcast())));
        self.importer.begin(rid, record, reading, &mut world)?;
        (!world.fixtures.is_empty()).then_some(world)
    }

    pub fn moving_statics(&self) -> &MovingStatics<Dim2> {
        &self.importer.moving_statics
    }

    pub fn large_polygons(&mut self) -> &mut LargePolygons {
        &mut self.importer.large_polygons
    }

    /// Adds one result of a query, unless it is known.
    pub fn import_shape(
        &mut self,
        rid: Rid,
        index: i64,
        collider: impl FnOnce() -> Option<Gd<Object>>,
        world: &mut SimWorld2D,
    ) {
        let record = self
            .records
            .entry(rid)
            .or_insert_with(|| ObjectRecord::new(rid, collider()));
        self.importer.enter(rid, record, MAX_RIGID_BODIES, world);
        self.importer.add_shape(rid, record, index, world);
    }

    /// Adds a node with all its shapes, unless it is known.
    pub fn import_node(&mut self, node: Gd<CollisionObject2D>, world: &mut SimWorld2D) {
        let rid = node.get_rid();
        let record = self
            .records
            .entry(rid)
            .or_insert_with(|| ObjectRecord::new(rid, Some(node.clone().upcast())));
        self.importer.enter(rid, record, MAX_DISTANT_BODIES, world);
        if record.is_placed() {
            for index in record.object(rid).enabled_indices(&node) {
                self.importer.add_shape(rid, record, index, world);
            }
        }
    }

    /// Adds the ball that came first on `cast` when it was last seen, as it is now.
    pub fn import_likely_ball(&mut self, cast: &CircleCast, space: Rid, world: &mut SimWorld2D) {
        let Some((rid, index)) = self.importer.balls.first_on(cast) else {
            return;
        };
        let object = PhysicsObject::Body(rid);
        // All that a query would have checked.
        let is_there = |record: &&mut ObjectRecord| {
            record.identity.node.as_ref().is_some_and(|node| {
                node.is_instance_valid()
                    && object.space() == space
                    && physics::body_get_collision_layer(rid) as u32 & world.bodies[0].mask != 0
                    && index < object.shape_count()
                    && is_enabled(node, index)
            })
        };
        match self.records.get_mut(&rid).filter(is_there) {
            Some(record) => {
                self.importer.enter(rid, record, MAX_RIGID_BODIES, world);
                self.importer.add_shape(rid, record, index, world);
            }
            None => self.importer.balls.forget(rid),
        }
    }
}
