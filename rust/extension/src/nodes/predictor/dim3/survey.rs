//! Finds what is near a 3D shot, and copies it into core's world.

use std::cmp::Reverse;
use std::collections::HashMap;

use arcade_motion_core::predict::Drift;
use arcade_motion_core::predict::dim3::{Ball, Fidelity, World, Zone};
use glam::Vec3;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{
    Area3D, CollisionShape3D, ConcavePolygonShape3D, PhysicsBody3D, PhysicsDirectSpaceState3D,
    PhysicsServer3D, PhysicsShapeQueryParameters3D, SoftBody3D, SphereShape3D,
};
use godot::prelude::*;

use super::bodies::{self, pose_of};
use super::engine::{SpaceKind, world_field};
use super::shapes::{Piece, ShapeReader};
use super::space::Space3D;
use crate::nodes::predictor::ball::{Ball as Shot, Kind};
use crate::nodes::predictor::bodies::{MAX_REMEMBERED, Names, are_overlaps_current};
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::scenery::Movers;
use crate::runtime::convert::{ToEngine, ToGlam, id_of};
use crate::runtime::direct::engine;
use crate::scene::index;

/// The most rigid spheres that one prediction moves. Any more only end its certainty.
const MAX_BALLS: usize = 96;

/// The most of those that are taken on just for being awake, nearest first.
const MAX_AWAKE_BALLS: usize = 32;

/// Godot Physics looks at no more shapes than this in one query.
const MAX_RESULTS: usize = 2048;

/// How much of the scene a prediction needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The body and the areas.
    Flight,
    /// Where things are; spheres that can move are balls.
    Guide,
    /// Where things are, and which of them move.
    Character,
    /// All that the engine's tick depends on.
    Physics,
}

/// What reading the scene needs, kept from one prediction to the next.
pub struct Instruments {
    query: Gd<PhysicsShapeQueryParameters3D>,
    probe: Gd<SphereShape3D>,
    keys: [Variant; 2],
    names: Names,
    shapes: ShapeReader,
    drifts: HashMap<Rid, Drift<Vec3>>,
    kind: Option<SpaceKind>,
}

impl Default for Instruments {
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
            names: Names::new(),
            shapes: ShapeReader::default(),
            drifts: HashMap::new(),
            kind: None,
        }
    }
}

impl Instruments {
    /// A world of `body` and of what no query would find, and the survey that will add the rest.
    /// `None` if the body has no shape.
    pub fn open(
        &mut self,
        Shot {
            body,
            rid,
            kind: shot,
        }: &Shot<Space3D>,
        space: Rid,
        step: f32,
        detail: Detail,
    ) -> Option<(World, Survey<'_>)> {
        let (mut server, rid) = (PhysicsServer3D::singleton(), *rid);
        let state = server.space_get_direct_state(space)?;
        self.kind = self.kind.filter(|kind| kind.space == space);
        let kind = *self
            .kind
            .get_or_insert_with(|| SpaceKind::of(space, &state));
        let tree = body.get_tree();
        self.shapes.begin_reading();
        if self.drifts.len() > MAX_REMEMBERED {
            self.drifts.clear();
        }

        let rigid = match shot {
            Kind::Rigid(rigid) => Some(rigid),
            Kind::Character(_) => None,
        };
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
        let mut world = World {
            engine: kind.engine(&server),
            step,
            field: world_field(&server, space),
            balls: Vec::new(),
            solids: Vec::with_capacity(8),
            zones: Vec::new(),
        };
        let has_movement = matches!(detail, Detail::Character | Detail::Physics);
        let movers = has_movement.then(|| Movers::of(body));
        let mut survey = Survey {
            instruments: self,
            kind,
            state,
            detail,
            seen: vec![rid],
            movers: movers.unwrap_or(Movers(Vec::new())),
            overreach: 0.0,
        };
        if let Some(rigid) = &rigid {
            if matches!(detail, Detail::Flight | Detail::Physics) {
                survey.read_areas(&tree, body, &mut world);
            }
            let context = (&kind, &survey.instruments.names);
            bodies::read_dynamics(&mut ball, rigid, (pose, &pieces), context, &world);
            ball.motion.asleep = false;
        }
        world.balls.push(ball);
        if detail != Detail::Flight {
            survey.read_unseen(&tree, &mut world);
        }
        Some((world, survey))
    }
}

/// The live scene, for the length of one prediction.
pub struct Survey<'a> {
    instruments: &'a mut Instruments,
    kind: SpaceKind,
    state: Gd<PhysicsDirectSpaceState3D>,
    detail: Detail,
    /// The bodies that need no more reading, in order.
    seen: Vec<Rid>,
    movers: Movers<Space3D>,
    /// How far a query reaches past what was asked for.
    overreach: f32,
}

impl Survey<'_> {
    /// Has queries reach far enough to find the moving maps that could get in the way of a shot
    /// at `speed` within `duration`.
    pub fn allow_for_movers(&mut self, world: &World, speed: f32, duration: f32) {
        let start = world.balls[0].motion.position;
        let reach = (speed + world.field.at(start).gravity.length() * duration) * duration;
        self.overreach = self.movers.margin(start, reach, duration);
    }

    /// Adds the bodies that reach into a sphere. Returns whether it found them all.
    pub fn look(&mut self, centre: Vec3, radius: f32, world: &mut World) -> bool {
        if !(centre.is_finite() && radius < 1e6) {
            return false;
        }
        let Instruments { query, probe, .. } = self.instruments;
        probe.set_radius(radius + self.overreach);
        query.set_transform(Transform3D::IDENTITY.translated(centre.engine()));
        // Jolt gives a result for each triangle of a mesh. So ask for few, then again without them.
        let (mut limit, solids_before) = (8, world.solids.len());
        loop {
            let query = &mut self.instruments.query;
            query.set_exclude(&self.seen.iter().copied().collect::<Array<Rid>>());
            let found = self
                .state
                .intersect_shape_ex(&*query)
                .max_results(limit)
                .done();
            let seen_before = self.seen.len();
            for result in found.iter_shared() {
                let [rid, collider] = &self.instruments.keys;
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
    fn read_areas(&mut self, tree: &Gd<SceneTree>, shot: &Gd<PhysicsBody3D>, world: &mut World) {
        let server = PhysicsServer3D::singleton();
        for area in index::all::<Area3D>(tree, |_| true) {
            let rid = area.get_rid();
            // Jolt lets an area act only on the bodies that it monitors.
            let is_idle = || self.kind.is_jolt() && !area.is_monitoring();
            if server.area_get_space(rid) != self.kind.space || is_idle() {
                continue;
            }
            let Some(mut effect) = bodies::read_effect(rid, || area.get_global_transform()) else {
                continue;
            };
            let is_still = bodies::velocities_of(&server, shot.get_rid())[0] == Vec3::ZERO;
            if area.is_monitoring() && are_overlaps_current(is_still) {
                effect.has_found_shot = area.overlaps_body(shot);
            }
            let pace = self.movers.pace_of(id_of(area.instance_id()));
            let (pose, mask) = (
                area.get_global_transform(),
                server.area_get_collision_mask(rid),
            );
            let pieces = (self.instruments.shapes).pieces(
                &self.kind,
                (rid, true),
                Some(&area.upcast()),
                pose,
            );
            let arms = pieces
                .iter()
                .map(|piece| piece.placed.reach_from(pose.origin.glam()));
            let arm = arms.fold(0.0, f32::max);
            world.zones.push(Zone {
                speed: pace.map_or(0.0, |pace| pace.velocity.length() + pace.spin * arm),
                shapes: pieces.into_iter().map(|piece| piece.placed).collect(),
                mask,
                effect,
            });
        }
        world
            .zones
            .sort_by_key(|zone| Reverse(zone.effect.priority));
    }

    /// Reads bodies that may come into the shot's way from afar, and meshes, which a query made
    /// from behind them misses.
    fn read_unseen(&mut self, tree: &Gd<SceneTree>, world: &mut World) {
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
        if self.detail != Detail::Guide {
            let mut moving = index::all(tree, Space3D::can_move);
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
                .movers
                .0
                .iter()
                .filter_map(|(node, _)| node.clone().try_cast().ok());
            unseen.extend(moved.filter(|body: &Gd<PhysicsBody3D>| is_here(body.get_rid())));
        }
        for body in unseen {
            self.read_body(body.get_rid(), Some(body.upcast()), world);
        }
    }

    fn read_body(&mut self, rid: Rid, collider: Option<Gd<Object>>, world: &mut World) {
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
        let pieces =
            (self.instruments.shapes).pieces(&self.kind, (rid, false), object.as_ref(), pose);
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
        let stand = Space3D::stand(pose);
        let drift = self.instruments.drifts.entry(rid).or_default();
        let pace = drift.observe(stand, engine::get_physics_frames() as u64, world.step);
        let pace = pace.or_else(|| self.movers.pace_of(id));
        (world.solids).extend(bodies::read_solids(
            (rid, id),
            node.as_ref(),
            (pose, pieces),
            is_loose,
            pace,
        ));
    }

    /// `ball` made ready, if this prediction moves such a body.
    fn admit(
        &self,
        mut ball: Ball,
        node: &Gd<PhysicsBody3D>,
        is_loose: bool,
        shapes: (Transform3D, &[Piece]),
        world: &World,
    ) -> Option<Ball> {
        if ball.fidelity != Fidelity::Exact || world.balls.len() >= MAX_BALLS {
            return None;
        }
        if self.detail != Detail::Physics {
            return (self.detail == Detail::Guide).then_some(ball);
        }
        let rigid = node.clone().try_cast().ok().filter(|_| is_loose)?;
        let context = (&self.kind, &self.instruments.names);
        bodies::read_dynamics(&mut ball, &rigid, shapes, context, world);
        (ball.motion.asleep || world.balls.len() <= MAX_AWAKE_BALLS).then_some(ball)
    }
}
