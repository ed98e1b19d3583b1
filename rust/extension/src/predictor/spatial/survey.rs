//! Finds what is near a 3D shot, and copies it into core's world.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use arcade_motion_core::prediction::spatial::{Ball, Fidelity, World, Zone};
use arcade_motion_core::prediction::{Drift, Stand};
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
use crate::predictor::ball::{Ball as Shot, Kind};
use crate::predictor::bodies::{MAX_REMEMBERED, Names};
use crate::predictor::census::Census;
use crate::support::convert::{ToEngine, ToGlam, id_of};
use crate::support::direct::engine;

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
    census: Option<Rc<Census>>,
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
            census: None,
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
        let census = self
            .census
            .get_or_insert_with(|| Census::of(&body.get_tree()))
            .clone();
        self.shapes.begin_reading();
        if self.drifts.len() > MAX_REMEMBERED {
            self.drifts.clear();
        }

        // The server hears of a node's move only at the end of the frame.
        body.clone().force_update_transform();
        let rigid = match shot {
            Kind::Rigid(rigid) => Some(rigid),
            Kind::Character(_) => None,
        };
        let pose = match rigid {
            Some(_) => pose_of(&server, rid),
            None => body.get_global_transform(),
        };
        let pieces = self
            .shapes
            .pieces(&kind, (rid, false), Some(&body.clone().upcast()), pose);
        pieces.first()?;
        let mut ball = bodies::read_outline(body, pose, &pieces);
        if let Some(rigid) = &rigid {
            bodies::read_dynamics(
                &mut ball,
                rigid,
                (pose, &pieces),
                (&kind, &self.names),
                step,
            );
            ball.motion.asleep = false;
        }
        let mut world = World {
            engine: kind.engine(&server),
            step,
            field: world_field(&server, space),
            balls: vec![ball],
            solids: Vec::with_capacity(8),
            zones: Vec::new(),
        };
        let mut survey = Survey {
            instruments: self,
            kind,
            state,
            detail,
            seen: vec![rid],
        };
        if rigid.is_some() && matches!(detail, Detail::Flight | Detail::Physics) {
            survey.read_areas(&census, &mut world);
        }
        if detail != Detail::Flight {
            survey.read_unseen(&census, &mut world);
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
}

impl Survey<'_> {
    /// Adds the bodies that reach into a sphere. Returns whether it found them all.
    pub fn look(&mut self, centre: Vec3, radius: f32, world: &mut World) -> bool {
        if !(centre.is_finite() && radius < 1e6) {
            return false;
        }
        let Instruments { query, probe, .. } = self.instruments;
        probe.set_radius(radius);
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
    fn read_areas(&mut self, census: &Census, world: &mut World) {
        let server = PhysicsServer3D::singleton();
        for area in census.all::<Area3D>(|_| true) {
            let rid = area.get_rid();
            if server.area_get_space(rid) != self.kind.space {
                continue;
            }
            let Some(effect) = bodies::read_effect(&area) else {
                continue;
            };
            let (pose, mask) = (area.get_global_transform(), area.get_collision_mask());
            let pieces = (self.instruments.shapes).pieces(
                &self.kind,
                (rid, true),
                Some(&area.upcast()),
                pose,
            );
            world.zones.push(Zone {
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
    fn read_unseen(&mut self, census: &Census, world: &mut World) {
        let server = PhysicsServer3D::singleton();
        let is_mesh = |node: &Gd<CollisionShape3D>| {
            let mesh = node.get_shape().map(Gd::try_cast::<ConcavePolygonShape3D>);
            matches!(mesh, Some(Ok(_)))
        };
        let owners = census.all(is_mesh).into_iter();
        let mut unseen: Vec<Gd<PhysicsBody3D>> = owners
            .filter_map(|node| node.get_parent()?.try_cast().ok())
            .collect();
        let is_here = |rid| server.body_get_space(rid) == self.kind.space;
        unseen.retain(|body| is_here(body.get_rid()));
        if self.detail != Detail::Guide {
            let can_move = |body: &Gd<PhysicsBody3D>| {
                !body.is_class("StaticBody3D") || body.is_class("AnimatableBody3D")
            };
            let mut moving = census.all(can_move);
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
        let stand = Stand {
            origin: pose.origin.glam(),
            axes: [pose.basis.col_a(), pose.basis.col_b()].map(Vector3::glam),
        };
        let drift = self.instruments.drifts.entry(rid).or_default();
        let pace = drift.observe(stand, engine::get_physics_frames() as u64, world.step);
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
        bodies::read_dynamics(&mut ball, &rigid, shapes, context, world.step);
        (ball.motion.asleep || world.balls.len() <= MAX_AWAKE_BALLS).then_some(ball)
    }
}
