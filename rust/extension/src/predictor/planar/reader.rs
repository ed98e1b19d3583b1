//! Copying bodies, areas and their shapes into core's world.
//!
//! Each call into the engine costs as much as a few ticks of flight, so nothing is read that the
//! [`Detail`] doesn't need.

use std::collections::BTreeMap;

use arcade_motion_core::collision::Shape;
use arcade_motion_core::prediction::planar::{Aabb, Body, Part, Role, World};
use glam::{Affine2, Mat2, Vec2};
use godot::classes::physics_server_2d::{BodyMode, BodyState};
use godot::classes::{CollisionObject2D, PhysicsBody2D, PhysicsServer2D};
use godot::prelude::*;

use super::identity::{Identity, Kind};
use super::{parameters, tiles};
use crate::predictor::bodies::{Names, ids_in, without_errors};
use crate::scene::shapes::PhysicsObject;
use crate::support::convert::ToGlam;

/// The most rigid bodies that one prediction moves. Any more only end its certainty.
const MAX_RIGID_BODIES: usize = 96;

/// The most that it moves of those that are not yet near the shot.
const MAX_DISTANT_BODIES: usize = 32;

/// Past this many objects, all that is remembered of them is dropped, as most will be gone.
const MAX_REMEMBERED: usize = 8192;

/// How much of the scene a prediction needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Where the shapes are.
    #[default]
    Shapes,
    /// Also which of them stop the shot, and which are balls.
    Obstacles,
    /// The shot's dynamics, and the areas.
    Areas,
    /// All that the engine's tick depends on.
    Physics,
}

impl Detail {
    pub fn has_dynamics(self) -> bool {
        matches!(self, Self::Areas | Self::Physics)
    }

    fn has_contacts(self) -> bool {
        matches!(self, Self::Obstacles | Self::Physics)
    }
}

struct Entry {
    identity: Identity,
    /// The last prediction that read it. The rest is from that one.
    visit: u64,
    /// Its index in the world and its transform, if its shapes are read as they are found.
    placed: Option<(usize, Affine2)>,
    /// The shapes that have been read, sorted.
    shapes: Vec<i32>,
}

pub struct Reader {
    entries: BTreeMap<Rid, Entry>,
    visit: Visit,
}

/// The reading for one prediction.
struct Visit {
    number: u64,
    detail: Detail,
    names: Names,
    rigid_count: usize,
    /// The bodies whose exceptions are still to be read, with their indices in the world.
    unfinished: Vec<(Rid, usize)>,
}

impl Reader {
    pub fn new() -> Self {
        let visit = Visit {
            number: 0,
            detail: Detail::default(),
            names: Names::new(),
            rigid_count: 0,
            unfinished: Vec::new(),
        };
        Self {
            entries: BTreeMap::new(),
            visit,
        }
    }

    /// Starts afresh, with a world of the body `rid` alone. `None` if it has no shape.
    pub fn open(
        &mut self,
        body: &Gd<PhysicsBody2D>,
        rid: Rid,
        detail: Detail,
        mut world: World,
    ) -> Option<World> {
        if self.entries.len() > MAX_REMEMBERED {
            self.entries.clear();
        }
        let visit = &mut self.visit;
        (visit.number, visit.detail, visit.rigid_count) = (visit.number + 1, detail, 0);
        visit.unfinished.clear();
        let entry = self
            .entries
            .entry(rid)
            .or_insert_with(|| Entry::new(rid, Some(body.clone().upcast())));
        (entry.visit, entry.placed) = (visit.number, None);
        // The server hears of a node's move only at the end of the frame.
        entry.identity.node()?.force_update_transform();
        // A rigid body's node lags the server between ticks; any other leads it.
        let transform = match entry.identity.kind {
            Kind::Rigid(_) => PhysicsObject::Body(rid).transform(),
            _ => body.get_global_transform().glam(),
        };
        visit.add_whole(rid, &mut entry.identity, transform, &mut world);
        (!world.parts.is_empty()).then_some(world)
    }

    /// Adds one result of a query, unless it is known. Call [`Reader::finish`] after the last.
    pub fn read_shape(
        &mut self,
        rid: Rid,
        index: i32,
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

    /// Adds a node with all its shapes, unless it is known. Call [`Reader::finish`] after the last.
    pub fn read_node(&mut self, node: Gd<CollisionObject2D>, world: &mut World) {
        let rid = node.get_rid();
        let entry = self
            .entries
            .entry(rid)
            .or_insert_with(|| Entry::new(rid, Some(node.clone().upcast())));
        self.visit.enter(rid, entry, MAX_DISTANT_BODIES, world);
        if entry.placed.is_some() {
            for index in enabled_indices(&node, entry.object(rid)) {
                self.visit.add_shape(rid, entry, index, world);
            }
        }
    }

    /// Reads the exceptions of the bodies that have been added.
    pub fn finish(&mut self, world: &mut World) {
        if self.visit.unfinished.is_empty() {
            return;
        }
        without_errors(|| {
            for (rid, index) in self.visit.unfinished.drain(..) {
                if let Some(node) = self
                    .entries
                    .get_mut(&rid)
                    .and_then(|entry| entry.identity.node())
                {
                    world.bodies[index].exceptions =
                        ids_in(node.get_collision_exceptions().upcast_any_array());
                }
            }
        });
    }
}

impl Entry {
    fn new(rid: Rid, collider: Option<Gd<Object>>) -> Self {
        Self {
            identity: Identity::of(rid, collider),
            visit: 0,
            placed: None,
            shapes: Vec::new(),
        }
    }

    fn object(&self, rid: Rid) -> PhysicsObject {
        match self.identity.kind {
            Kind::Area => PhysicsObject::Area(rid),
            _ => PhysicsObject::Body(rid),
        }
    }
}

impl Visit {
    /// Adds a body or an area, unless it has been.
    fn enter(&mut self, rid: Rid, entry: &mut Entry, max_rigid: usize, world: &mut World) {
        if std::mem::replace(&mut entry.visit, self.number) != self.number {
            entry.shapes.clear();
            let index = world.bodies.len();
            let transform = match entry.identity.kind {
                Kind::Area => self.add_area(rid, entry.identity.id, world),
                _ => self.add_body(rid, &mut entry.identity, max_rigid, world),
            };
            entry.placed = transform.map(|transform| (index, transform));
        }
    }

    /// Returns its transform, unless it has no effect.
    fn add_area(&self, rid: Rid, id: u64, world: &mut World) -> Option<Affine2> {
        let effect = self
            .detail
            .has_dynamics()
            .then(|| parameters::read_area(rid))??;
        let mask = PhysicsServer2D::singleton().area_get_collision_mask(rid);
        world.bodies.push(Body {
            id,
            role: Role::Area(effect),
            mask,
            ..Body::default()
        });
        Some(PhysicsObject::Area(rid).transform())
    }

    /// Returns its transform, unless its shapes have been added with it.
    fn add_body(
        &mut self,
        rid: Rid,
        identity: &mut Identity,
        max_rigid: usize,
        world: &mut World,
    ) -> Option<Affine2> {
        let server = PhysicsServer2D::singleton();
        if let Some(node) = identity.node() {
            node.force_update_transform();
        }
        let transform = PhysicsObject::Body(rid).transform();
        let mode = match identity.kind {
            _ if self.detail != Detail::Physics => BodyMode::STATIC,
            Kind::Static(_) => BodyMode::STATIC,
            _ => server.body_get_mode(rid),
        };
        let is_rigid = mode == BodyMode::RIGID || mode == BodyMode::RIGID_LINEAR;
        if is_rigid && self.rigid_count < max_rigid && matches!(identity.kind, Kind::Rigid(_)) {
            self.add_whole(rid, identity, transform, world);
            return None;
        }
        let mut body = Body {
            id: identity.id,
            position: transform.translation,
            layer: u32::MAX,
            ..Body::default()
        };
        // Other details need no layer: the query has applied the mask, or the engine will.
        if self.detail == Detail::Physics {
            body.layer = server.body_get_collision_layer(rid);
            body.material = parameters::read_material(rid);
            body.velocity = server
                .body_get_state(rid, BodyState::LINEAR_VELOCITY)
                .to::<Vector2>()
                .glam();
            body.spin = server.body_get_state(rid, BodyState::ANGULAR_VELOCITY).to();
            // A platform that stands still may only be at its turning point.
            let moves = body.velocity != Vec2::ZERO
                || body.spin != 0.0
                || matches!(identity.kind, Kind::Platform(_));
            body.erratic = is_rigid || (mode == BodyMode::KINEMATIC && moves);
        } else if matches!(identity.kind, Kind::Rigid(_) | Kind::Character(_)) {
            body.role = Role::Ball;
        }
        self.push(rid, body, world);
        Some(transform)
    }

    fn push(&mut self, rid: Rid, body: Body, world: &mut World) {
        if self.detail.has_contacts() {
            self.unfinished.push((rid, world.bodies.len()));
        }
        world.bodies.push(body);
    }

    fn add_shape(&self, rid: Rid, entry: &mut Entry, index: i32, world: &mut World) {
        let (Some((body, transform)), Err(at)) = (entry.placed, entry.shapes.binary_search(&index))
        else {
            return;
        };
        entry.shapes.insert(at, index);
        let (shape, local) = shape_or_stand_in(entry.object(rid), index, &mut world.bodies[body]);
        let transform = transform * local;
        let mut part = Part::new(body, &shape, transform);
        if let Some(node) = entry.identity.node() {
            self.read_settings(node, index, transform, &mut part);
        } else if let Kind::Bare(Some(owner)) = &entry.identity.kind
            && self.detail.has_contacts()
            && owner.is_instance_valid()
        {
            match tiles::is_one_way(owner, rid, &shape, transform) {
                Some(is_one_way) => part.one_way = is_one_way.then(|| down_of(transform)),
                None => part.distorted = true,
            }
        }
        world.parts.push(part);
    }

    /// Adds a body that is going to move, with all its shapes in its own coordinates.
    fn add_whole(
        &mut self,
        rid: Rid,
        identity: &mut Identity,
        transform: Affine2,
        world: &mut World,
    ) {
        let angle = transform.matrix2.x_axis.to_angle();
        let mut body = Body {
            id: identity.id,
            position: transform.translation,
            angle,
            ..Body::default()
        };
        let Some(node) = identity.node() else { return };
        body.mask = node.get_collision_mask();
        // The server has already dropped a rigid body's scale. Any other keeps it.
        let scale = Affine2::from_mat2(Mat2::from_angle(-angle) * transform.matrix2);
        let scale = if scale.abs_diff_eq(Affine2::IDENTITY, 1e-5) {
            Affine2::IDENTITY
        } else {
            scale
        };
        let object = PhysicsObject::Body(rid);
        let mut shapes = Vec::new();
        for index in enabled_indices(node, object) {
            let (shape, local) = shape_or_stand_in(object, index, &mut body);
            let mut part = Part::new(world.bodies.len(), &shape, scale * local);
            if self.detail == Detail::Physics {
                self.read_settings(node, index, local, &mut part);
            }
            world.parts.push(part);
            if self.detail.has_dynamics() {
                shapes.push((shape, local));
            }
        }
        if let Kind::Rigid(node) = &identity.kind
            && self.detail.has_dynamics()
        {
            self.rigid_count += 1;
            parameters::read_rigid(node, rid, &shapes, &mut body);
            if self.detail == Detail::Physics {
                body.material = parameters::read_material(rid);
                body.erratic |= parameters::is_erratic(node, &self.names);
            }
        }
        self.push(rid, body, world);
    }

    /// What the node knows of a shape and the server doesn't tell.
    fn read_settings(
        &self,
        node: &CollisionObject2D,
        index: i32,
        transform: Affine2,
        part: &mut Part,
    ) {
        if !self.detail.has_contacts() {
            return;
        }
        let owner = node.shape_find_owner(index);
        part.one_way = node
            .is_shape_owner_one_way_collision_enabled(owner)
            .then(|| down_of(transform));
        if self.detail == Detail::Physics {
            part.bias = node
                .shape_owner_get_shape(owner, 0)
                .map_or(0.0, |shape| shape.get_custom_solver_bias());
        }
    }
}

/// Marks `region` as holding more than could be read.
pub fn add_unknown(region: Aabb, world: &mut World) {
    let point = Part::new(
        world.bodies.len(),
        &Shape::Segments(Vec::new()),
        Affine2::IDENTITY,
    );
    world.parts.push(Part {
        bounds: region,
        ..point
    });
    world.bodies.push(Body {
        layer: u32::MAX,
        erratic: true,
        ..Body::default()
    });
}

fn down_of(transform: Affine2) -> Vec2 {
    transform.matrix2.y_axis.normalize_or_zero()
}

fn enabled_indices(node: &CollisionObject2D, object: PhysicsObject) -> impl Iterator<Item = i32> {
    (0..object.shape_count())
        .filter(|&index| !node.is_shape_owner_disabled(node.shape_find_owner(index)))
}

/// A shape, or for one that is not modelled (a separation ray) a point that marks its body as erratic.
fn shape_or_stand_in(object: PhysicsObject, index: i32, body: &mut Body) -> (Shape, Affine2) {
    object.shape(index).unwrap_or_else(|| {
        body.erratic = true;
        (Shape::Circle { radius: 0.0 }, Affine2::IDENTITY)
    })
}
