//! Finding what is near a shot, and copying it into core's world.

use arcade_motion_core::geometry::CircleCast;
use arcade_motion_core::math::Aabb;
use arcade_motion_core::predict::dim2::{Scenery, World};
use glam::Vec2;
use godot::classes::physics_server_2d::BodyState;
use godot::classes::{Area2D, CollisionObject2D, PhysicsBody2D};
use godot::prelude::*;

use super::parameters;
use super::plane::Plane2D;
use super::query::{Filter, Query};
use super::reader::Reader;
use super::visit::{Detail, add_unknown};
use crate::nodes::predictor::ball::Ball;
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::scenery::Movers;
use crate::runtime::direct::engine;
use crate::scene::index;
use crate::scene::shapes::{PhysicsObject, body_state};

/// A scene of fewer shapes than this is read whole, which is quicker than asking as the shot goes.
const SMALL_SCENE: usize = 48;

/// A scene that proved too large for that is not tried again for this many ticks.
const LARGE_SCENE_TICKS: u64 = 600;

/// Enough results for nearly every query along a shot's way.
const FEW_RESULTS: usize = 32;

/// The engine's own limit on the results of one query.
const MAX_RESULTS: usize = 2048;

/// How far a query of a large scene reaches past what was asked for, in pixels.
const OVERREACH: f32 = 16.0;

/// Half the side of a box that holds any scene, in pixels.
const EVERYWHERE: f32 = 1e7;

/// What surveys keep from one prediction to the next.
pub struct Instruments {
    query: Query,
    large_until: u64,
    reader: Reader,
}

impl Instruments {
    pub fn new() -> Self {
        Self {
            query: Query::new(),
            large_until: 0,
            reader: Reader::new(),
        }
    }

    /// A world of `ball` alone, and the survey that will fill it. `None` if the body has no shape.
    pub fn open(
        &mut self,
        ball: &Ball<Plane2D>,
        space: Rid,
        step: f32,
        detail: Detail,
    ) -> Option<(World, Survey<'_>)> {
        self.query.open(space, ball.rid);
        let mut world = World {
            step,
            bodies: Vec::with_capacity(8),
            parts: Vec::with_capacity(8),
            ..World::default()
        };
        if detail.has_dynamics() {
            world.field = parameters::read_field(space);
        }
        if detail == Detail::Physics {
            parameters::read_solver(space, &mut world);
        }
        let movers = detail.has_movement().then(|| Movers::of(&ball.body));
        let movers = movers.unwrap_or(Movers(Vec::new()));
        let world = (self.reader).open(&ball.body, ball.rid, (detail, movers), world)?;
        // What the shot hits may in turn hit things on any layer.
        let filter = if detail.has_dynamics() {
            Filter::ALL
        } else {
            Filter {
                mask: world.bodies[0].mask,
                has_areas: false,
            }
        };
        Some((
            world,
            Survey {
                instruments: self,
                space,
                body: ball.body.clone(),
                filter,
                regions: Vec::new(),
                overreach: OVERREACH,
                is_complete: false,
            },
        ))
    }
}

/// The live scene, for the length of one prediction.
pub struct Survey<'a> {
    instruments: &'a mut Instruments,
    space: Rid,
    body: Gd<PhysicsBody2D>,
    filter: Filter,
    regions: Vec<Aabb>,
    /// How far a query reaches past what was asked for.
    overreach: f32,
    is_complete: bool,
}

impl Survey<'_> {
    /// Reads the whole scene if it is small.
    pub fn read_if_small(&mut self, world: &mut World) {
        let now = engine::get_physics_frames() as u64;
        if now < self.instruments.large_until {
            return;
        }
        // With any narrower filter, the engine's own limit could make a large scene look small.
        let everywhere = Aabb::from_half_size(Vec2::ZERO, Vec2::splat(EVERYWHERE));
        self.instruments.query.cover_box(everywhere);
        self.is_complete = self.read_if_under(SMALL_SCENE, Filter::ALL, world);
        if !self.is_complete {
            self.instruments.large_until = now + LARGE_SCENE_TICKS;
        }
    }

    /// Reads what no query along the way would find: areas on no layer, and (unless the scene has
    /// been read whole) the moving bodies that could cross the shot's way within `duration`.
    pub fn read_unseen(&mut self, world: &mut World, speed: f32, duration: f32) {
        self.read_areas(world, |area| area.get_collision_layer() == 0);
        let reader = &mut self.instruments.reader;
        if !self.is_complete {
            let start = world.bodies[0].position;
            let reach = (speed + world.field.at(start).gravity.length() * duration) * duration;
            let is_coming = |body: &Gd<PhysicsBody2D>| {
                let rid = body.get_rid();
                if body_state(rid, BodyState::SLEEPING)
                    || PhysicsObject::Body(rid).space() != self.space
                {
                    return false;
                }
                let its_reach =
                    body_state::<Vector2>(rid, BodyState::LINEAR_VELOCITY).length() * duration;
                PhysicsObject::Body(rid)
                    .transform()
                    .translation
                    .distance(start)
                    < reach + its_reach
            };
            for body in index::select(&self.body.get_tree(), Plane2D::can_move, is_coming) {
                reader.read_node(body.upcast(), world);
            }
            self.overreach += reader.movers().margin(start, reach, duration);
            for (node, _) in reader.movers().0.clone() {
                if let Ok(node) = node.try_cast::<CollisionObject2D>()
                    && PhysicsObject::of(&node).space() == self.space
                {
                    reader.read_node(node, world);
                }
            }
        }
    }

    /// Reads the area nodes that are `wanted`, wherever they are.
    pub fn read_areas(&mut self, world: &mut World, wanted: impl Fn(&Area2D) -> bool) {
        let reader = &mut self.instruments.reader;
        let is_here = |area: &Area2D| PhysicsObject::Area(area.get_rid()).space() == self.space;
        for area in index::select::<Area2D>(
            &self.body.get_tree(),
            |_| true,
            |area| wanted(area) && is_here(area),
        ) {
            reader.read_node(area.upcast(), world);
        }
    }

    /// The boxes that have been asked for, in order.
    pub fn into_regions(self) -> Vec<Aabb> {
        self.regions
    }

    /// Says whether the query covers fewer than `limit` shapes, and if so reads them. At
    /// [`MAX_RESULTS`] it reads them either way, as there is no larger query to try.
    fn read_if_under(&mut self, limit: usize, filter: Filter, world: &mut World) -> bool {
        let Instruments { query, reader, .. } = self.instruments;
        let all = query.ask(filter, limit);
        let is_under = all.len() < limit;
        if is_under || limit == MAX_RESULTS {
            for found in all {
                reader.read_shape(found.rid(), found.shape(), || found.collider(), world);
            }
        }
        is_under
    }

    /// Reads what the query covers, which lies within `bounds`.
    fn read(&mut self, bounds: Aabb, world: &mut World) {
        // The engine clears room for as many results as are allowed, so start with few.
        let mut limits = [FEW_RESULTS, MAX_RESULTS].into_iter();
        if !limits.any(|limit| self.read_if_under(limit, self.filter, world)) {
            add_unknown(bounds, world);
        }
    }
}

impl Scenery for Survey<'_> {
    fn survey(&mut self, region: Aabb, world: &mut World) {
        let covers = |asked: &Aabb| asked.grown(OVERREACH).encloses(region);
        if !(self.is_complete || self.regions.iter().rev().any(covers)) {
            self.regions.push(region);
            let region = region.grown(self.overreach);
            self.instruments.query.cover_box(region);
            self.read(region, world);
        }
    }

    fn is_complete(&self) -> bool {
        self.is_complete
    }

    fn survey_way(&mut self, way: &CircleCast, world: &mut World) {
        self.instruments.query.cover_way(way);
        self.read(way.bounds(), world);
    }

    fn foresee(&mut self, way: &CircleCast, world: &mut World) {
        self.instruments.reader.recall(way, self.space, world);
    }
}
