//! Copying bodies, areas and their shapes into core's world.
//!
//! Each call into the engine costs as much as a few ticks of flight, so nothing is read that the
//! [`ImportDetail`] doesn't need.

use arcade_motion_core::geometry::Shape;
use arcade_motion_core::predict::backends::godot_2d::{BodyRole, Fixture, SimBody, SimWorld2D};
use arcade_motion_core::predict::{AreaEffect, DoubtReason, MotionTracker};
use glam::{Affine2, Mat2, Vec2};
use godot::classes::physics_server_2d::{BodyMode, BodyState};
use godot::classes::{Area2D, PhysicsBody2D, PhysicsServer2D, StaticBody2D};
use godot::prelude::*;

use super::Dim2;
use super::common::server::read_area;
use super::identity::{ObjectIdentity, ObjectKind};
use super::large_polygons::LargePolygons;
use super::seen::SeenBalls;
use super::{parameters, tiles};
use crate::nodes::predictor::bodies::{
    CachedNames, are_overlaps_current, is_listed, object_of, read_exceptions,
};
use crate::nodes::predictor::context::{ImportDetail, ImportRequest};
use crate::nodes::predictor::courses::{Outlook, flattened};
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::moving_statics::MovingStatics;
use crate::nodes::predictor::physics::physics_tick;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::direct::{self, physics};
use crate::scene::shapes::{PhysicsObject, body_state, one_way_direction};

pub struct ObjectRecord {
    pub identity: ObjectIdentity,
    tracker: MotionTracker<Vec2>,
    /// The last prediction that read it. The rest is from that one.
    read_in: u64,
    /// Its index in the world and its transform, if its shapes are read as they are found.
    placed: Option<(usize, Affine2)>,
    /// The shapes that have been read, sorted.
    shapes: Vec<i64>,
}

/// The reading for one prediction.
#[derive(Default)]
pub struct BodyImporter {
    number: u64,
    /// The physics tick, if `detail` needs it.
    tick: u64,
    detail: ImportDetail,
    trusts_scripts: bool,
    names: CachedNames,
    rigid_count: usize,
    shot: Option<Gd<PhysicsBody2D>>,
    pub moving_statics: MovingStatics<Dim2>,
    pub balls: SeenBalls,
    pub large_polygons: LargePolygons,
}

impl ObjectRecord {
    pub fn new(rid: Rid, collider: Option<Gd<Object>>) -> Self {
        Self {
            identity: ObjectIdentity::of(rid, collider),
            tracker: MotionTracker::default(),
            read_in: 0,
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
            ObjectKind::Area => PhysicsObject::Area(rid),
            _ => PhysicsObject::Body(rid),
        }
    }
}

impl BodyImporter {
    /// Starts the next reading with the body that is shot.
    pub fn begin(
        &mut self,
        rid: Rid,
        record: &mut ObjectRecord,
        (request, moving_statics): (ImportRequest, MovingStatics<Dim2>),
        world: &mut SimWorld2D,
    ) -> Option<()> {
        let detail = request.detail;
        self.trusts_scripts = request.trusts_scripts;
        (self.number, self.detail, self.rigid_count) = (self.number + 1, detail, 0);
        if detail.has_movement() {
            self.tick = physics_tick();
        }
        let body = record.identity.node.as_ref()?;
        (record.read_in, record.placed) = (self.number, None);
        let rigid = match &record.identity.kind {
            ObjectKind::Rigid(rigid) => Some(rigid),
            _ => None,
        };
        let transform = parameters::launch_pose(body, rid, rigid);
        (self.shot, self.moving_statics) = (Some(body.clone()), moving_statics);
        self.add_whole(rid, &record.identity, transform, world);
        if let Some(spin) = request.spin
            && rigid.is_some_and(|rigid| !rigid.is_lock_rotation_enabled())
        {
            world.bodies[0].spin = spin.z;
        }
        Some(())
    }

    /// Adds a body or an area, unless it has been.
    pub fn enter(
        &mut self,
        rid: Rid,
        record: &mut ObjectRecord,
        max_rigid: usize,
        world: &mut SimWorld2D,
    ) {
        if std::mem::replace(&mut record.read_in, self.number) != self.number {
            record.shapes.clear();
            let index = world.bodies.len();
            let transform = match record.identity.kind {
                ObjectKind::Area => self.add_area(rid, record.identity.id, world),
                _ => self.add_body(rid, record, max_rigid, world),
            };
            record.placed = transform.map(|transform| (index, transform));
        }
    }

    /// Returns its transform, unless it is of no interest.
    fn add_area(&self, rid: Rid, id: u64, world: &mut SimWorld2D) -> Option<Affine2> {
        if !self.detail.has_dynamics() && !self.detail.has_movement() {
            return None;
        }
        let node = object_of::<Area2D>(id);
        if let Some(mut node) = node.clone() {
            node.force_update_transform();
        }
        let mut effect =
            read_area(rid, || PhysicsObject::Area(rid).transform().engine()).or_else(|| {
                let (area, shot) = (node.as_ref()?, self.shot.as_ref()?);
                let is_wanted = self.detail.has_movement()
                    && is_listed(&area.clone().upcast(), area.is_monitoring(), shot);
                is_wanted.then_some(AreaEffect::NONE)
            })?;
        if let (Some(area), Some(shot), true) = (node, &self.shot, effect.acts()) {
            let is_still = world.bodies[0].velocity == Vec2::ZERO;
            if area.is_monitoring() && are_overlaps_current(is_still) {
                effect.has_found_shot = area.overlaps_body(shot);
            }
        }
        let transform = PhysicsObject::Area(rid).transform();
        let motion_seen = self.moving_statics.motion_of_node(id);
        world.bodies.push(SimBody {
            id,
            role: BodyRole::Area(effect),
            layer: PhysicsServer2D::singleton().area_get_collision_layer(rid),
            mask: PhysicsServer2D::singleton().area_get_collision_mask(rid),
            position: transform.translation,
            velocity: motion_seen.unwrap_or_default().velocity,
            spin: motion_seen.unwrap_or_default().spin,
            unmodelled: motion_seen.map(|_| DoubtReason::Moving),
            ..SimBody::default()
        });
        Some(transform)
    }

    /// Returns its transform, unless its shapes have been added with it.
    fn add_body(
        &mut self,
        rid: Rid,
        ObjectRecord {
            identity, tracker, ..
        }: &mut ObjectRecord,
        max_rigid: usize,
        world: &mut SimWorld2D,
    ) -> Option<Affine2> {
        if let Some(node) = identity
            .node
            .as_mut()
            .filter(|node| node.is_instance_valid())
        {
            node.force_update_transform();
        }
        let transform = PhysicsObject::Body(rid).transform();
        let mode = match identity.kind {
            _ if !self.detail.has_movement() => BodyMode::STATIC,
            ObjectKind::Static => BodyMode::STATIC,
            _ => PhysicsServer2D::singleton().body_get_mode(rid),
        };
        let is_physics = self.detail == ImportDetail::Physics;
        let is_rigid = mode == BodyMode::RIGID || mode == BodyMode::RIGID_LINEAR;
        let is_moved_here = is_physics && is_rigid && self.rigid_count < max_rigid;
        if is_moved_here && matches!(identity.kind, ObjectKind::Rigid(_)) {
            self.add_whole(rid, identity, transform, world);
            return None;
        }
        let mut body = SimBody {
            id: identity.id,
            position: transform.translation,
            layer: u32::MAX,
            ..SimBody::default()
        };
        if is_physics {
            body.material = parameters::read_material(rid);
        } else if matches!(identity.kind, ObjectKind::Rigid(_) | ObjectKind::Character) {
            body.role = BodyRole::Ball;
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
            let moves = moves_by_itself || matches!(identity.kind, ObjectKind::Platform);
            let is_kinematic = mode == BodyMode::KINEMATIC;
            body.unmodelled =
                (is_rigid || (is_kinematic && moves)).then_some(match identity.kind {
                    ObjectKind::Rigid(_) if is_physics && is_rigid => DoubtReason::Crowded,
                    _ => DoubtReason::Moving,
                });
            let outlook = self.moving_statics.outlook(identity.id);
            if let Some(Outlook::Foreseen(course)) = outlook
                && is_physics
                && !(is_kinematic && identity.node.as_ref().is_some_and(has_belt))
            {
                (body.course, body.unmodelled) = (Some(flattened(course)), None);
                self.push(identity, body, world);
                return Some(transform);
            }
            let placement = Dim2::placement(transform.engine());
            if matches!(identity.kind, ObjectKind::Character) {
                tracker.forget_if_stopped(self.tick, world.step);
            }
            let motion_seen = tracker.observe(placement, self.tick, world.step);
            let motion_seen =
                motion_seen.or_else(|| self.moving_statics.motion_of_node(identity.id));
            if let Some(motion_seen) =
                motion_seen.filter(|_| mode == BodyMode::STATIC || !moves_by_itself)
            {
                (body.velocity, body.spin, body.unmodelled) = (
                    motion_seen.velocity,
                    motion_seen.spin,
                    Some(DoubtReason::Moving),
                );
            }
            if let (Some(Outlook::Pivot(pivot)), Some(_)) = (outlook, body.unmodelled) {
                (body.position, body.velocity) = (pivot.truncate(), Vec2::ZERO);
            }
        }
        self.push(identity, body, world);
        Some(transform)
    }

    fn push(&self, identity: &ObjectIdentity, mut body: SimBody, world: &mut SimWorld2D) {
        if let Some(node) = identity
            .node
            .as_ref()
            .filter(|_| self.detail.has_contacts())
        {
            body.exceptions = read_exceptions(|| direct::get_collision_exceptions(node));
        }
        world.bodies.push(body);
    }

    pub fn add_shape(
        &mut self,
        rid: Rid,
        record: &mut ObjectRecord,
        index: i64,
        world: &mut SimWorld2D,
    ) {
        let (Some((body, transform)), Err(at)) =
            (record.placed, record.shapes.binary_search(&index))
        else {
            return;
        };
        record.shapes.insert(at, index);
        let (shape, local) = shape_or_stand_in(record.object(rid), index, &mut world.bodies[body]);
        self.large_polygons.note(record.identity.id, &shape);
        let mut fixture = Fixture::in_body(body, shape, transform, local);
        let transform = transform * local;
        if let Some(node) = &record.identity.node {
            self.read_settings(node, index, transform, &mut fixture);
        } else if let ObjectKind::Bare(Some(owner)) = &record.identity.kind
            && self.detail.has_contacts()
            && owner.is_instance_valid()
        {
            match tiles::is_one_way(owner, rid, &fixture.shape, transform) {
                Some(is_one_way) => fixture.one_way = is_one_way.then(|| down_of(transform)),
                None => fixture.inexact = true,
            }
        }
        // When its script next slides it, a character is pushed out of a ball that has hit it.
        fixture.inexact |= matches!(record.identity.kind, ObjectKind::Character);
        if self.detail == ImportDetail::Obstacles && world.bodies[body].role == BodyRole::Ball {
            self.balls.note(rid, index, &fixture);
        }
        world.fixtures.push(fixture);
    }

    /// Adds a body that is going to move, with all its shapes in its own coordinates.
    fn add_whole(
        &mut self,
        rid: Rid,
        identity: &ObjectIdentity,
        transform: Affine2,
        world: &mut SimWorld2D,
    ) {
        let angle = transform.matrix2.x_axis.to_angle();
        let mut body = SimBody {
            id: identity.id,
            position: transform.translation,
            angle,
            ..SimBody::default()
        };
        let Some(node) = &identity.node else { return };
        body.mask = PhysicsServer2D::singleton().body_get_collision_mask(rid);
        if self.detail != ImportDetail::Obstacles {
            body.layer = physics::body_get_collision_layer(rid) as u32;
        }
        // The server has already dropped a rigid body's scale. Any other keeps it.
        let scale = Affine2::from_mat2(Mat2::from_angle(-angle) * transform.matrix2);
        let scale = if scale.abs_diff_eq(Affine2::IDENTITY, 1e-5) {
            Affine2::IDENTITY
        } else {
            scale
        };
        let object = PhysicsObject::Body(rid);
        let first = world.fixtures.len();
        for index in object.enabled_indices(node) {
            let (shape, local) = shape_or_stand_in(object, index, &mut body);
            self.large_polygons.note(identity.id, &shape);
            let mut fixture = Fixture::in_body(world.bodies.len(), shape, scale, local);
            if self.detail == ImportDetail::Physics {
                self.read_settings(node, index, local, &mut fixture);
            }
            world.fixtures.push(fixture);
        }
        if let ObjectKind::Rigid(node) = &identity.kind
            && self.detail.has_dynamics()
        {
            self.rigid_count += 1;
            body.basis = (scale == Affine2::IDENTITY).then_some(transform.matrix2);
            let fixtures = &mut world.fixtures[first..];
            if !parameters::read_rigid(node, rid, fixtures, &mut body) {
                fixtures
                    .iter_mut()
                    .for_each(|fixture| fixture.inexact = true);
            }
            if self.detail == ImportDetail::Physics {
                body.material = parameters::read_material(rid);
                body.unmodelled =
                    parameters::unmodelled(node, rid, (&self.names, self.trusts_scripts))
                        .or(body.unmodelled);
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
        fixture: &mut Fixture,
    ) {
        if !self.detail.has_contacts() {
            return;
        }
        let Some(owner) = direct::shape_find_owner(node, index) else {
            return;
        };
        fixture.one_way = one_way_direction(node, owner)
            .map(|own| transform.transform_vector2(own).normalize_or_zero());
        if self.detail == ImportDetail::Physics {
            fixture.bias = node
                .shape_owner_get_shape(owner as u32, 0)
                .map_or(0.0, |shape| shape.get_custom_solver_bias());
        }
    }
}

/// Whether a body's surface moves, as a conveyor's does.
fn has_belt(node: &Gd<PhysicsBody2D>) -> bool {
    node.clone().try_cast::<StaticBody2D>().is_ok_and(|body| {
        body.get_constant_linear_velocity() != Vector2::ZERO
            || body.get_constant_angular_velocity() != 0.0
    })
}

fn down_of(transform: Affine2) -> Vec2 {
    transform.matrix2.y_axis.normalize_or_zero()
}

/// A shape, or for one that is not modelled (a separation ray) a point that marks its body as such.
fn shape_or_stand_in(object: PhysicsObject, index: i64, body: &mut SimBody) -> (Shape, Affine2) {
    object.shape(index).unwrap_or_else(|| {
        body.unmodelled = Some(DoubtReason::Shape);
        (Shape::Circle { radius: 0.0 }, Affine2::IDENTITY)
    })
}
