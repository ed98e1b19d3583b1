//! Copying bodies, areas and their shapes into core's world.

use std::collections::{BTreeMap, BTreeSet};

use arcade_motion_core::collision::Shape;
use arcade_motion_core::prediction::planar::{Aabb, Body, Part, Role, World};
use glam::{Affine2, Vec2};
use godot::classes::physics_server_2d::{BodyMode, BodyState};
use godot::classes::{
    AnimatableBody2D, CollisionObject2D, PhysicsBody2D, PhysicsServer2D, RigidBody2D, StaticBody2D,
};
use godot::prelude::*;

use super::parameters;
use super::tiles;
use crate::predictor::bodies::{Names, id_of};
use crate::scene::shapes::PhysicsObject;
use crate::support::convert::ToGlam;

/// The most rigid bodies that one prediction moves. Any more only end its certainty.
const MAX_RIGID_BODIES: usize = 96;

/// The most that it moves of those that are not yet near the shot.
const MAX_DISTANT_BODIES: usize = 32;

/// How much of the scene a prediction needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only where the shapes in the shot's way are.
    Outline,
    /// The shot's dynamics, and the areas.
    Areas,
    /// All that the engine's tick depends on.
    Physics,
}

/// An object whose shapes are read one by one, as they are found.
#[derive(Clone)]
struct Source {
    index: usize,
    object: PhysicsObject,
    transform: Affine2,
    node: Option<Gd<CollisionObject2D>>,
    /// For a tile map's quadrant, which has no node of its own.
    owner: Option<Gd<Object>>,
}

pub struct Reader {
    names: Names,
    detail: Detail,
    /// `None` for an object that needs no more reading.
    sources: BTreeMap<Rid, Option<Source>>,
    shapes: BTreeSet<(Rid, i32)>,
    rigid_count: usize,
}

impl Reader {
    pub fn new() -> Self {
        Self {
            names: Names::new(),
            detail: Detail::Outline,
            sources: BTreeMap::new(),
            shapes: BTreeSet::new(),
            rigid_count: 0,
        }
    }

    /// Starts afresh, with a world of `body` alone. `None` if it has no shape.
    pub fn open(
        &mut self,
        body: &Gd<PhysicsBody2D>,
        space: Rid,
        step: f32,
        detail: Detail,
    ) -> Option<World> {
        self.detail = detail;
        self.sources.clear();
        self.shapes.clear();
        self.rigid_count = 0;
        let mut world = World {
            step,
            bodies: Vec::with_capacity(8),
            parts: Vec::with_capacity(8),
            ..World::default()
        };
        if detail != Detail::Outline {
            parameters::read_space(space, &mut world);
        }
        // The server hears of a node's move only at the end of the frame.
        body.clone().force_update_transform();
        let rigid = body.clone().try_cast::<RigidBody2D>().ok();
        // A rigid body's node lags the server between ticks; any other leads it.
        let transform = match rigid {
            Some(_) => PhysicsObject::Body(body.get_rid()).transform(),
            None => body.get_global_transform().glam(),
        };
        self.add_whole(
            body,
            rigid.filter(|_| detail != Detail::Outline),
            transform,
            &mut world,
        );
        (!world.parts.is_empty()).then_some(world)
    }

    /// Adds one result of a query, unless it is known.
    pub fn read_shape(
        &mut self,
        rid: Rid,
        index: i32,
        collider: impl FnOnce() -> Option<Gd<Object>>,
        world: &mut World,
    ) {
        if !self.sources.contains_key(&rid) {
            let source = self.add_object(rid, collider(), MAX_RIGID_BODIES, world);
            self.sources.insert(rid, source);
        }
        if let Some(Some(source)) = self.sources.get(&rid)
            && self.shapes.insert((rid, index))
        {
            let (shape, local) =
                shape_or_stand_in(source.object, index, &mut world.bodies[source.index]);
            let mut part = Part::new(source.index, &shape, source.transform * local);
            if matches!(source.object, PhysicsObject::Body(_)) {
                let way = (source.transform * local)
                    .matrix2
                    .y_axis
                    .normalize_or_zero();
                match (&source.node, &source.owner) {
                    (Some(node), _) => self.read_shape_settings(node, index, way, &mut part),
                    (_, Some(owner)) => {
                        match tiles::is_one_way(owner, rid, &shape, source.transform * local) {
                            Some(is_one_way) => part.one_way = is_one_way.then_some(way),
                            None => part.distorted = true,
                        }
                    }
                    _ => {}
                }
            }
            world.parts.push(part);
        }
    }

    /// Adds a node with all its shapes, unless it is known.
    pub fn read_node(&mut self, node: Gd<CollisionObject2D>, world: &mut World) {
        let rid = node.get_rid();
        if self.sources.contains_key(&rid) {
            return;
        }
        let source = self.add_object(rid, Some(node.clone().upcast()), MAX_DISTANT_BODIES, world);
        self.sources.insert(rid, source);
        for index in enabled_indices(&node, PhysicsObject::of(&node)) {
            self.read_shape(rid, index, || None, world);
        }
    }

    /// Marks `region` as holding more than could be read.
    pub fn add_unknown(&self, region: Aabb, world: &mut World) {
        let shape = Shape::Rectangle {
            half_extents: region.half_extents(),
        };
        let mut part = Part::new(
            world.bodies.len(),
            &shape,
            Affine2::from_translation(region.center()),
        );
        part.forms.clear();
        world.parts.push(part);
        world.bodies.push(Body {
            layer: u32::MAX,
            erratic: true,
            ..Body::default()
        });
    }

    /// Adds a body or an area. Returns what is needed to add its shapes, if any are left to add.
    fn add_object(
        &mut self,
        rid: Rid,
        owner: Option<Gd<Object>>,
        max_rigid: usize,
        world: &mut World,
    ) -> Option<Source> {
        let server = PhysicsServer2D::singleton();
        let node = owner
            .clone()
            .and_then(|owner| owner.try_cast::<PhysicsBody2D>().ok());
        let object = match node {
            Some(_) => PhysicsObject::Body(rid),
            None if self.detail == Detail::Areas => PhysicsObject::Area(rid),
            None => PhysicsObject::new(rid, owner.as_ref()),
        };
        let id = owner.as_ref().map_or(0, |owner| id_of(owner.instance_id()));
        let index = world.bodies.len();
        if let PhysicsObject::Area(_) = object {
            let effect = parameters::read_area(rid, object)?;
            let mask = server.area_get_collision_mask(rid);
            world.bodies.push(Body {
                id,
                role: Role::Area(effect),
                mask,
                ..Body::default()
            });
            return Some(Source {
                index,
                object,
                transform: object.transform(),
                node: None,
                owner: None,
            });
        }

        if let Some(node) = &node {
            node.clone().force_update_transform();
        }
        let transform = object.transform();
        let mode = server.body_get_mode(rid);
        let is_rigid = mode == BodyMode::RIGID || mode == BodyMode::RIGID_LINEAR;
        let is_physical = self.detail != Detail::Outline;
        if is_physical
            && is_rigid
            && self.rigid_count < max_rigid
            && let Some(node) = &node
            && let Ok(rigid) = node.clone().try_cast::<RigidBody2D>()
        {
            self.add_whole(node, Some(rigid), transform, world);
            return None;
        }
        let mut body = Body {
            id,
            position: transform.translation,
            layer: server.body_get_collision_layer(rid),
            ..Body::default()
        };
        body.exceptions = node
            .as_ref()
            .map(parameters::read_exceptions)
            .unwrap_or_default();
        if is_physical {
            body.material = parameters::read_material(rid);
            body.velocity = server
                .body_get_state(rid, BodyState::LINEAR_VELOCITY)
                .to::<Vector2>()
                .glam();
            body.spin = server.body_get_state(rid, BodyState::ANGULAR_VELOCITY).to();
            // A platform that stands still may only be at its turning point.
            let is_platform = || {
                node.clone()
                    .is_some_and(|node| node.try_cast::<AnimatableBody2D>().is_ok())
            };
            let moves = body.velocity != Vec2::ZERO || body.spin != 0.0;
            body.erratic = is_rigid || (mode == BodyMode::KINEMATIC && (moves || is_platform()));
        } else if is_rigid
            || node
                .clone()
                .is_some_and(|node| node.try_cast::<StaticBody2D>().is_err())
        {
            body.role = Role::Ball;
        }
        world.bodies.push(body);
        Some(Source {
            index,
            object,
            transform,
            node: node.map(Gd::upcast),
            owner,
        })
    }

    /// Adds a body that is going to move, with all its shapes in its own coordinates.
    fn add_whole(
        &mut self,
        node: &Gd<PhysicsBody2D>,
        rigid: Option<Gd<RigidBody2D>>,
        transform: Affine2,
        world: &mut World,
    ) {
        let rid = node.get_rid();
        self.sources.insert(rid, None);
        let angle = transform.matrix2.x_axis.to_angle();
        let mut body = Body {
            id: id_of(node.instance_id()),
            position: transform.translation,
            angle,
            layer: node.get_collision_layer(),
            mask: node.get_collision_mask(),
            exceptions: parameters::read_exceptions(node),
            ..Body::default()
        };
        // The engine drops a rigid body's scale. Any other keeps it.
        let scale = match rigid {
            Some(_) => Affine2::IDENTITY,
            None => Affine2::from_mat2(glam::Mat2::from_angle(-angle) * transform.matrix2),
        };
        let object = PhysicsObject::Body(rid);
        let node = node.clone().upcast();
        let mut shapes = Vec::new();
        for index in enabled_indices(&node, object) {
            let (shape, local) = shape_or_stand_in(object, index, &mut body);
            let mut part = Part::new(world.bodies.len(), &shape, scale * local);
            if rigid.is_some() {
                self.read_shape_settings(
                    &node,
                    index,
                    local.matrix2.y_axis.normalize_or_zero(),
                    &mut part,
                );
                shapes.push((shape, local));
            }
            world.parts.push(part);
        }
        if let Some(rigid) = rigid {
            self.rigid_count += 1;
            parameters::read_rigid(&rigid, &shapes, &self.names, &mut body);
        }
        world.bodies.push(body);
    }

    /// What the node knows of a shape and the server doesn't tell.
    fn read_shape_settings(
        &self,
        node: &Gd<CollisionObject2D>,
        index: i32,
        way: Vec2,
        part: &mut Part,
    ) {
        let owner = node.shape_find_owner(index);
        part.one_way = node
            .is_shape_owner_one_way_collision_enabled(owner)
            .then_some(way);
        if self.detail == Detail::Physics {
            part.bias = node
                .shape_owner_get_shape(owner, 0)
                .map_or(0.0, |shape| shape.get_custom_solver_bias());
        }
    }
}

fn enabled_indices(
    node: &Gd<CollisionObject2D>,
    object: PhysicsObject,
) -> impl Iterator<Item = i32> {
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
