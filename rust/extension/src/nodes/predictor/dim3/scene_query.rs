//! Finds what is near a 3D shot, and copies it into core's world.

use std::cmp::Reverse;
use std::collections::HashMap;

use arcade_motion_core::predict::backends::spheres::{
    Fidelity, ForceArea, Region3D, RigidSphere, SimWorld3D,
};
use arcade_motion_core::predict::{AreaEffect, MotionTracker, SceneQuery};
use glam::Vec3;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{
    Area3D, CharacterBody3D, CollisionShape3D, ConcavePolygonShape3D, PhysicsBody3D,
    PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, SoftBody3D,
    SphereShape3D,
};
use godot::prelude::*;

use super::Dim3;
use super::bodies::{self, pose_of};
use super::common::server::{read_area, read_field};
use super::engine::SpaceKind;
use super::shapes::{ImportedShape, ShapeImporter};
use crate::nodes::predictor::bodies::{
    CachedNames, MAX_REMEMBERED, are_overlaps_current, is_listed,
};
use crate::nodes::predictor::context::{ImportDetail, ImportRequest};
use crate::nodes::predictor::courses::Outlook;
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::moving_statics::MovingStatics;
use crate::nodes::predictor::physics::physics_tick;
use crate::nodes::predictor::shot_body::ShotBody;
use crate::runtime::convert::{ToEngine, ToGlam, id_of};
use crate::scene::index;

/// The most rigid spheres that one prediction moves. Any more only end its certainty.
const MAX_BALLS: usize = 96;

/// The most of those that are taken on just for being awake, nearest first.
const MAX_AWAKE_BALLS: usize = 32;

/// Godot Physics looks at no more shapes than this in one query.
const MAX_RESULTS: usize = 2048;

/// What reading the scene needs, kept from one prediction to the next.
pub struct QueryCache3D {
    query: Gd<PhysicsShapeQueryParameters3D>,
    probe: Gd<SphereShape3D>,
    keys: [Variant; 2],
    names: CachedNames,
    shapes: ShapeImporter,
    trackers: HashMap<Rid, MotionTracker<Vec3>>,
    kind: Option<SpaceKind>,
}

impl Default for QueryCache3D {
    fn default() -> Self {
        let (mut query, probe) = (
            PhysicsShapeQueryParameters3D::new_gd(),
            SphereShape3D::new_gd(),
        );
        query.set_shape(&probe);
        Self {
            query,
            probe,
            keys: ["rid", "collider"].map(|key| key.to_variant()),
            names: CachedNames::default(),
            shapes: ShapeImporter::default(),
            trackers: HashMap::new(),
            kind: None,
        }
    }
}

impl QueryCache3D {
    /// As [`Dimension::open`].
    pub fn open(
        &mut self,
        shot: &ShotBody<Dim3>,
        space: Rid,
        request: ImportRequest,
    ) -> Option<(SimWorld3D, SceneQuery3D<'_>)> {
        let detail = request.detail;
        let (mut server, body, rid) = (PhysicsServer3D::singleton(), &shot.body, shot.rid);
        let state = server.space_get_direct_state(space)?;
        self.kind = self.kind.filter(|kind| kind.space == space);
        let kind = *self
            .kind
            .get_or_insert_with(|| SpaceKind::of(space, &state));
        let tree = body.get_tree();
        self.shapes.begin_reading();
        if self.trackers.len() > MAX_REMEMBERED {
            self.trackers.clear();
        }

        let rigid = shot.rigid();
        let mut pose = bodies::launch_pose(body, rid, rigid);
        // Godot Physics lets a rigid body be scaled only while it is frozen.
        if !kind.is_jolt() && rigid.is_some_and(|rigid| rigid.is_freeze_enabled()) {
            pose = bodies::unscaled(pose);
        }
        let pieces = self
            .shapes
            .pieces(&kind, (rid, false), Some(&body.clone().upcast()), pose);
        pieces.first()?;
        let mut ball = bodies::read_outline(body, pose, &pieces);
        let mut world = SimWorld3D::new(kind.engine(&server), request.step, read_field(space));
        let moving_statics = detail
            .has_movement()
            .then(|| MovingStatics::of(&tree, &request));
        let mut query = SceneQuery3D {
            cache: self,
            kind,
            state,
            detail,
            trusts_scripts: request.trusts_scripts,
            seen: vec![rid],
            moving_statics: moving_statics.unwrap_or_default(),
            overreach: 0.0,
        };
        if detail.has_dynamics() || detail.has_movement() {
            query.read_areas(&tree, body, &mut world);
        }
        if let Some(rigid) = &rigid {
            let context = (&kind, (&query.cache.names, request.trusts_scripts));
            bodies::read_dynamics(
                &mut ball,
                rigid,
                (pose, &pieces),
                context,
                request.spin,
                &world,
            );
            ball.motion.asleep = false;
        }
        if rigid.is_none() && !world.areas.is_empty() {
            world.shot_shapes = pieces.into_iter().map(|piece| piece.placed).collect();
        }
        world.balls.push(ball);
        if detail.has_movement() || detail.has_contacts() {
            query.read_unseen(&tree, &mut world);
        }
        // Queries have to reach far enough to find the moving maps that could get in the way.
        let start = world.balls[0].motion.position;
        let reach = request.reach(&world.field, start);
        query.overreach = query.moving_statics.margin(start, reach, request.duration);
        Some((world, query))
    }
}

/// The live scene, for the length of one prediction.
pub struct SceneQuery3D<'a> {
    cache: &'a mut QueryCache3D,
    kind: SpaceKind,
    state: Gd<PhysicsDirectSpaceState3D>,
    detail: ImportDetail,
    trusts_scripts: bool,
    /// The bodies that need no more reading, in order.
    seen: Vec<Rid>,
    moving_statics: MovingStatics<Dim3>,
    /// How far a query reaches past what was asked for.
    overreach: f32,
}

impl SceneQuery<SimWorld3D> for SceneQuery3D<'_> {
    fn import(&mut self, Region3D { centre, radius, .. }: Region3D, world: &mut SimWorld3D) {
        world.is_truncated |= !self.read_sphere(centre, radius, world);
    }
}

impl SceneQuery3D<'_> {
    /// Adds the bodies that reach into a sphere. Returns whether it found them all.
    fn read_sphere(&mut self, centre: Vec3, radius: f32, world: &mut SimWorld3D) -> bool {
        if !(centre.is_finite() && radius < 1e6) {
            return false;
        }
        let QueryCache3D { query, probe, .. } = self.cache;
        probe.set_radius(radius + self.overreach);
        query.set_transform(Transform3D::IDENTITY.translated(centre.engine()));
        // Jolt gives a result for each triangle of a mesh. So ask for few, then again without them.
        let (mut limit, solids_before) = (8, world.solids.len());
        loop {
            let query = &mut self.cache.query;
            query.set_exclude(&self.seen.iter().copied().collect::<Array<Rid>>());
            let found = self
                .state
                .intersect_shape_ex(&*query)
                .max_results(limit)
                .done();
            let seen_before = self.seen.len();
            for result in found.iter_shared() {
                let [rid, collider] = &self.cache.keys;
                let rid = result.get_or_nil(rid).try_to().unwrap_or(Rid::Invalid);
                if self.seen.binary_search(&rid).is_err() {
                    self.read_body(rid, result.get_or_nil(collider).try_to().ok(), world);
                }
            }
            if found.len() < limit as usize {
                return self.kind.is_jolt() || world.solids.len() - solids_before < MAX_RESULTS;
            }
            limit = limit.max(4 * (self.seen.len() - seen_before) as i32);
        }
    }

    /// An area acts on bodies whatever its own layer, so no query is sure to find it.
    fn read_areas(
        &mut self,
        tree: &Gd<SceneTree>,
        shot: &Gd<PhysicsBody3D>,
        world: &mut SimWorld3D,
    ) {
        let server = PhysicsServer3D::singleton();
        for area in index::all::<Area3D>(tree, |_| true) {
            let rid = area.get_rid();
            // Jolt lets an area act only on the bodies that it monitors.
            let is_idle = || self.kind.is_jolt() && !area.is_monitoring();
            if server.area_get_space(rid) != self.kind.space || is_idle() {
                continue;
            }
            let effect = read_area(rid, || area.get_global_transform()).or_else(|| {
                let is_wanted = self.detail.has_movement()
                    && is_listed(&area.clone().upcast(), area.is_monitoring(), shot);
                is_wanted.then_some(AreaEffect::NONE)
            });
            let Some(mut effect) = effect else { continue };
            let is_still = || bodies::velocities_of(&server, shot.get_rid())[0] == Vec3::ZERO;
            if effect.acts() && area.is_monitoring() && are_overlaps_current(is_still()) {
                effect.has_found_shot = area.overlaps_body(shot);
            }
            let id = id_of(area.instance_id());
            let motion_seen = self.moving_statics.motion_of_node(id);
            let (pose, mask) = (
                area.get_global_transform(),
                server.area_get_collision_mask(rid),
            );
            let pieces =
                (self.cache.shapes).pieces(&self.kind, (rid, true), Some(&area.upcast()), pose);
            let arms = pieces
                .iter()
                .map(|piece| piece.placed.reach_from(pose.origin.glam()));
            let arm = arms.fold(0.0, f32::max);
            world.areas.push(ForceArea {
                id,
                layer: server.area_get_collision_layer(rid),
                speed: motion_seen.map_or(0.0, |motion_seen| {
                    motion_seen.velocity.length() + motion_seen.spin * arm
                }),
                shapes: pieces.into_iter().map(|piece| piece.placed).collect(),
                mask,
                effect,
            });
        }
        world
            .areas
            .sort_by_key(|area| Reverse(area.effect.priority));
    }

    /// Reads bodies that may come into the shot's way from afar, and meshes, which a query made
    /// from behind them misses.
    fn read_unseen(&mut self, tree: &Gd<SceneTree>, world: &mut SimWorld3D) {
        let server = PhysicsServer3D::singleton();
        let is_mesh = |node: &Gd<CollisionShape3D>| {
            let mesh = node.get_shape().map(Gd::try_cast::<ConcavePolygonShape3D>);
            matches!(mesh, Some(Ok(_)))
        };
        let owners = index::all(tree, is_mesh).into_iter();
        let mut unseen: Vec<Gd<PhysicsBody3D>> = owners
            .filter_map(|node| node.get_parent()?.try_cast().ok())
            .collect();
        let is_here = |rid| server.body_get_space(rid) == self.kind.space;
        unseen.retain(|body| is_here(body.get_rid()));
        if self.detail != ImportDetail::Obstacles {
            let mut moving = index::all(tree, Dim3::can_move);
            moving.retain(|body| {
                let rid = body.get_rid();
                self.seen.binary_search(&rid).is_err()
                    && is_here(rid)
                    && !bodies::is_asleep(&server, rid)
            });
            let start = world.balls[0].motion.position;
            moving.sort_by_cached_key(|body| {
                body.get_global_position().glam().distance(start).to_bits()
            });
            unseen.extend(moving);
            let moved = self
                .moving_statics
                .nodes()
                .into_iter()
                .filter_map(|node| node.try_cast().ok());
            unseen.extend(moved.filter(|body: &Gd<PhysicsBody3D>| is_here(body.get_rid())));
        }
        for body in unseen {
            self.read_body(body.get_rid(), Some(body.upcast()), world);
        }
    }

    fn read_body(&mut self, rid: Rid, collider: Option<Gd<Object>>, world: &mut SimWorld3D) {
        let Err(place) = self.seen.binary_search(&rid) else {
            return;
        };
        self.seen.insert(place, rid);
        let server = PhysicsServer3D::singleton();
        let id = collider
            .as_ref()
            .map_or(0, |object| id_of(object.instance_id()));
        let node = match collider.map(Gd::try_cast::<PhysicsBody3D>) {
            Some(Ok(node)) => Some(node),
            Some(Err(other)) => match other.try_cast::<SoftBody3D>() {
                Ok(soft) => return world.solids.push(bodies::read_soft(&soft)),
                Err(_) => None,
            },
            None => None,
        };
        if let Some(node) = &node {
            node.clone().force_update_transform();
        }
        let pose = pose_of(&server, rid);
        let object = node.clone().map(Gd::upcast);
        let mut pieces =
            (self.cache.shapes).pieces(&self.kind, (rid, false), object.as_ref(), pose);
        world.has_bare_meshes |=
            node.is_none() && pieces.iter().any(|piece| piece.placed.is_one_sided());
        let mode = server.body_get_mode(rid);
        let is_loose = mode == BodyMode::RIGID || mode == BodyMode::RIGID_LINEAR;
        if let Some(node) = node
            .as_ref()
            .filter(|_| mode != BodyMode::STATIC && !pieces.is_empty())
        {
            let ball = bodies::read_outline(node, pose, &pieces);
            if let Some(ball) = self.admit(ball, node, is_loose, (pose, &pieces), world) {
                return world.balls.push(ball);
            }
        }
        let placement = Dim3::placement(pose);
        let tracker = self.cache.trackers.entry(rid).or_default();
        let is_character = (node.as_ref()).is_some_and(Gd::is_dynamic_class_of::<CharacterBody3D>);
        if is_character {
            tracker.forget_if_stopped(physics_tick(), world.step);
        }
        let motion_seen = tracker.observe(placement, physics_tick(), world.step);
        let motion_seen = motion_seen.or_else(|| self.moving_statics.motion_of_node(id));
        // When its script next slides it, a character is pushed out of a ball that has hit it.
        if self.detail == ImportDetail::Physics && is_character {
            pieces.iter_mut().for_each(|piece| piece.is_exact = false);
        }
        // Only a rigid body's path follows a course.
        let is_followed = |outlook: &&Outlook| {
            self.detail == ImportDetail::Physics || matches!(outlook, Outlook::Pivot(_))
        };
        let outlook = self.moving_statics.outlook(id).filter(is_followed);
        (world.solids).extend(bodies::read_solids(
            (rid, id),
            node.as_ref(),
            (pose, pieces),
            is_loose,
            (motion_seen, outlook),
        ));
    }

    /// `ball` made ready, if this prediction moves such a body.
    fn admit(
        &self,
        mut ball: RigidSphere,
        node: &Gd<PhysicsBody3D>,
        is_loose: bool,
        shapes: (Transform3D, &[ImportedShape]),
        world: &SimWorld3D,
    ) -> Option<RigidSphere> {
        if ball.fidelity != Fidelity::Exact || world.balls.len() >= MAX_BALLS {
            return None;
        }
        if self.detail != ImportDetail::Physics {
            return (self.detail == ImportDetail::Obstacles).then_some(ball);
        }
        let rigid = node.clone().try_cast().ok().filter(|_| is_loose)?;
        let context = (&self.kind, (&self.cache.names, self.trusts_scripts));
        bodies::read_dynamics(&mut ball, &rigid, shapes, context, None, world);
        (ball.motion.asleep || world.balls.len() <= MAX_AWAKE_BALLS).then_some(ball)
    }
}
