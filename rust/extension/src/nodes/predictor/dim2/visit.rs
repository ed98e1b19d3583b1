//! Copying bodies, areas and their shapes into core's world.
//!
//! Each call into the engine costs as much as a few ticks of flight, so nothing is read that the
//! [`Detail`] doesn't need.

use arcade_motion_core::geometry::Shape;
use arcade_motion_core::math::Aabb;
use arcade_motion_core::predict::Drift;
use arcade_motion_core::predict::dim2::{Body, Part, Role, World};
use glam::{Affine2, Mat2, Vec2};
use godot::classes::physics_server_2d::{BodyMode, BodyState};
use godot::classes::{Area2D, PhysicsBody2D, PhysicsServer2D};
use godot::prelude::*;

use super::identity::{Identity, Kind};
use super::plane::Plane2D;
use super::seen::SeenBalls;
use super::{parameters, tiles};
use crate::nodes::predictor::bodies::{Names, are_overlaps_current, object_of, read_exceptions};
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::scenery::Movers;
use crate::nodes::predictor::version::VERSION;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::direct::{self, engine, physics};
use crate::scene::shapes::{PhysicsObject, body_state};

/// How much of the scene a prediction needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Where the shapes are.
    #[default]
    Shapes,
    /// Also which of them stop the shot, and which are balls.
    Obstacles,
    /// Where the shapes are, and which of them move.
    Character,
    /// The shot's dynamics, and the areas.
    Areas,
    /// All that the engine's tick depends on.
    Physics,
}

impl Detail {
    pub fn has_dynamics(self) -> bool {
        matches!(self, Self::Areas | Self::Physics)
    }

    pub fn has_movement(self) -> bool {
        matches!(self, Self::Character | Self::Physics)
    }

    fn has_contacts(self) -> bool {
        matches!(self, Self::Obstacles | Self::Physics)
    }
}

pub struct Entry {
    pub identity: Identity,
    drift: Drift<Vec2>,
    /// The last prediction that read it. The rest is from that one.
    visit: u64,
    /// Its index in the world and its transform, if its shapes are read as they are found.
    placed: Option<(usize, Affine2)>,
    /// The shapes that have been read, sorted.
    shapes: Vec<i64>,
}

/// The reading for one prediction.
pub struct Visit {
    number: u64,
    detail: Detail,
    names: Names,
    rigid_count: usize,
    shot: Option<Gd<PhysicsBody2D>>,
    pub movers: Movers<Plane2D>,
    pub balls: SeenBalls,
}

impl Entry {
    pub fn new(rid: Rid, collider: Option<Gd<Object>>) -> Self {
        Self {
            identity: Identity::of(rid, collider),
            drift: Drift::default(),
            visit: 0,
            placed: None,
            shapes: Vec::new(),
        }
    }

    /// Whether its shapes are still to be added, one by one.
    pub fn is_placed(&self) -> bool {
        self.placed.is_some()
    }

    pub fn object(&self, rid: Rid) -> PhysicsObject {
        match self.identity.kind {
            Kind::Area => PhysicsObject::Area(rid),
            _ => PhysicsObject::Body(rid),
        }
    }
}

impl Visit {
    pub fn new() -> Self {
        Self {
            number: 0,
            detail: Detail::default(),
            names: Names::new(),
            rigid_count: 0,
            shot: None,
            movers: Movers(Vec::new()),
            balls: SeenBalls::default(),
        }
    }

    /// Starts the next reading with the body that is shot.
    pub fn begin(
        &mut self,
        rid: Rid,
        entry: &mut Entry,
        (detail, movers): (Detail, Movers<Plane2D>),
        world: &mut World,
    ) -> Option<()> {
        (self.number, self.detail, self.rigid_count) = (self.number + 1, detail, 0);
        let body = entry.identity.node.as_ref()?;
        (entry.visit, entry.placed) = (self.number, None);
        let rigid = match &entry.identity.kind {
            Kind::Rigid(rigid) => Some(rigid),
            _ => None,
        };
        let transform = parameters::launch_pose(body, rid, rigid);
        (self.shot, self.movers) = (Some(body.clone()), movers);
        self.add_whole(rid, &entry.identity, transform, world);
        Some(())
    }

    /// Adds a body or an area, unless it has been.
    pub fn enter(&mut self, rid: Rid, entry: &mut Entry, max_rigid: usize, world: &mut World) {
        if std::mem::replace(&mut entry.visit, self.number) != self.number {
            entry.shapes.clear();
            let index = world.bodies.len();
            let transform = match entry.identity.kind {
                Kind::Area => self.add_area(rid, entry.identity.id, world),
                _ => self.add_body(rid, entry, max_rigid, world),
            };
            entry.placed = transform.map(|transform| (index, transform));
        }
    }

    /// Returns its transform, unless it has no effect.
    fn add_area(&self, rid: Rid, id: u64, world: &mut World) -> Option<Affine2> {
        if !self.detail.has_dynamics() {
            return None;
        }
        let node = object_of::<Area2D>(id);
        node.as_ref().map(direct::force_update_transform);
        let mut effect = parameters::read_area(rid)?;
        if let (Some(area), Some(shot)) = (node, &self.shot) {
            let is_still = world.bodies[0].velocity == Vec2::ZERO;
            if area.is_monitoring() && are_overlaps_current(is_still) {
                effect.has_found_shot = area.overlaps_body(shot);
            }
        }
        let transform = PhysicsObject::Area(rid).transform();
        let pace = self.movers.pace_of(id);
        world.bodies.push(Body {
            id,
            role: Role::Area(effect),
            mask: PhysicsServer2D::singleton().area_get_collision_mask(rid),
            position: transform.translation,
            velocity: pace.unwrap_or_default().velocity,
            spin: pace.unwrap_or_default().spin,
            erratic: pace.is_some(),
            ..Body::default()
        });
        Some(transform)
    }

    /// Returns its transform, unless its shapes have been added with it.
    fn add_body(
        &mut self,
        rid: Rid,
        Entry {
            identity, drift, ..
        }: &mut Entry,
        max_rigid: usize,
        world: &mut World,
    ) -> Option<Affine2> {
        if let Some(node) = &identity.node {
            direct::force_update_transform(node);
        }
        let transform = PhysicsObject::Body(rid).transform();
        let mode = match identity.kind {
            _ if !self.detail.has_movement() => BodyMode::STATIC,
            Kind::Static => BodyMode::STATIC,
            _ => PhysicsServer2D::singleton().body_get_mode(rid),
        };
        let is_physics = self.detail == Detail::Physics;
        let is_rigid = mode == BodyMode::RIGID || mode == BodyMode::RIGID_LINEAR;
        let is_moved_here = is_physics && is_rigid && self.rigid_count < max_rigid;
        if is_moved_here && matches!(identity.kind, Kind::Rigid(_)) {
            self.add_whole(rid, identity, transform, world);
            return None;
        }
        let mut body = Body {
            id: identity.id,
            position: transform.translation,
            layer: u32::MAX,
            ..Body::default()
        };
        if is_physics {
            body.material = parameters::read_material(rid);
        } else if matches!(identity.kind, Kind::Rigid(_) | Kind::Character) {
            body.role = Role::Ball;
        }
        // A static body's velocity is its surface's, which only a rigid body feels.
        if is_physics || mode != BodyMode::STATIC {
            body.velocity = body_state::<Vector2>(rid, BodyState::LINEAR_VELOCITY).glam();
            body.spin = body_state(rid, BodyState::ANGULAR_VELOCITY);
        }
        // Other details need no layer: the query has applied the mask.
        if self.detail.has_movement() {
            body.layer = physics::body_get_collision_layer(rid) as u32;
            // A platform that stands still may only be at its turning point.
            let moves_by_itself = body.velocity != Vec2::ZERO || body.spin != 0.0;
            let moves = moves_by_itself || matches!(identity.kind, Kind::Platform);
            body.erratic = is_rigid || (mode == BodyMode::KINEMATIC && moves);
            let stand = Plane2D::stand(transform.engine());
            let pace = drift.observe(stand, engine::get_physics_frames() as u64, world.step);
            let pace = pace.or_else(|| self.movers.pace_of(identity.id));
            if let Some(pace) = pace.filter(|_| mode == BodyMode::STATIC || !moves_by_itself) {
                (body.velocity, body.spin, body.erratic) = (pace.velocity, pace.spin, true);
            }
        }
        self.push(identity, body, world);
        Some(transform)
    }

    fn push(&self, identity: &Identity, mut body: Body, world: &mut World) {
        if let Some(node) = identity
            .node
            .as_ref()
            .filter(|_| self.detail.has_contacts())
        {
            body.exceptions = read_exceptions(|| direct::get_collision_exceptions(node));
        }
        world.bodies.push(body);
    }

    pub fn add_shape(&mut self, rid: Rid, entry: &mut Entry, index: i64, world: &mut World) {
        let (Some((body, transform)), Err(at)) = (entry.placed, entry.shapes.binary_search(&index))
        else {
            return;
        };
        entry.shapes.insert(at, index);
        let (shape, local) = shape_or_stand_in(entry.object(rid), index, &mut world.bodies[body]);
        let transform = transform * local;
        let mut part = Part::new(body, &shape, transform);
        if let Some(node) = &entry.identity.node {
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
        if self.detail == Detail::Obstacles && world.bodies[body].role == Role::Ball {
            self.balls.note(rid, index, &part);
        }
        world.parts.push(part);
    }

    /// Adds a body that is going to move, with all its shapes in its own coordinates.
    fn add_whole(&mut self, rid: Rid, identity: &Identity, transform: Affine2, world: &mut World) {
        let angle = transform.matrix2.x_axis.to_angle();
        let mut body = Body {
            id: identity.id,
            position: transform.translation,
            angle,
            ..Body::default()
        };
        let Some(node) = &identity.node else { return };
        body.mask = PhysicsServer2D::singleton().body_get_collision_mask(rid);
        // The server has already dropped a rigid body's scale. Any other keeps it.
        let scale = Affine2::from_mat2(Mat2::from_angle(-angle) * transform.matrix2);
        let scale = if scale.abs_diff_eq(Affine2::IDENTITY, 1e-5) {
            Affine2::IDENTITY
        } else {
            scale
        };
        let object = PhysicsObject::Body(rid);
        let mut shapes = Vec::new();
        for index in object.enabled_indices(node) {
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
            if !parameters::read_rigid(node, rid, &shapes, &mut body) {
                let parts = world.parts.iter_mut().rev().take(shapes.len());
                parts.for_each(|part| part.distorted = true);
            }
            if self.detail == Detail::Physics {
                body.material = parameters::read_material(rid);
                body.erratic |= parameters::is_erratic(node, rid, &self.names);
            }
        }
        self.push(identity, body, world);
    }

    /// What the node knows of a shape and the server doesn't tell.
    fn read_settings(
        &self,
        node: &Gd<PhysicsBody2D>,
        index: i64,
        transform: Affine2,
        part: &mut Part,
    ) {
        if !self.detail.has_contacts() {
            return;
        }
        let Some(owner) = direct::shape_find_owner(node, index) else {
            return;
        };
        part.one_way = direct::is_shape_owner_one_way_collision_enabled(node, owner)
            .and_then(|is_one_way| is_one_way.then(|| one_way_direction(node, owner, transform)));
        if self.detail == Detail::Physics {
            part.bias = node
                .shape_owner_get_shape(owner as u32, 0)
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

/// The direction of the bodies that a node's one-way shape stops.
fn one_way_direction(node: &Gd<PhysicsBody2D>, owner: i64, transform: Affine2) -> Vec2 {
    if !VERSION.has_one_way_direction() {
        return down_of(transform);
    }
    // By name, as the bindings are those of the oldest version that is supported.
    let own = (node.clone()).try_call(
        "get_shape_owner_one_way_collision_direction",
        vslice![owner],
    );
    let own = own.ok().and_then(|own| own.try_to::<Vector2>().ok());
    (transform.transform_vector2(own.map_or(Vec2::Y, ToGlam::glam))).normalize_or_zero()
}

fn down_of(transform: Affine2) -> Vec2 {
    transform.matrix2.y_axis.normalize_or_zero()
}

/// A shape, or for one that is not modelled (a separation ray) a point that marks its body as erratic.
fn shape_or_stand_in(object: PhysicsObject, index: i64, body: &mut Body) -> (Shape, Affine2) {
    object.shape(index).unwrap_or_else(|| {
        body.erratic = true;
        (Shape::Circle { radius: 0.0 }, Affine2::IDENTITY)
    })
}
