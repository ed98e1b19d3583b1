//! Finding what is near a shot, and copying it into core's world.

use arcade_motion_core::math::Aabb;
use arcade_motion_core::predict::SceneQuery;
use arcade_motion_core::predict::backends::godot_2d::{Region2D, SimWorld2D};
use glam::Vec2;
use godot::classes::physics_server_2d::BodyState;
use godot::classes::{Area2D, CollisionObject2D, PhysicsBody2D};
use godot::prelude::*;

use super::Dim2;
use super::common::server::read_field;
use super::objects::ObjectTable;
use super::parameters;
use super::space_query::{QueryFilter, SpaceQuery};
use crate::nodes::predictor::context::{ImportDetail, ImportRequest};
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::moving_statics::MovingStatics;
use crate::nodes::predictor::physics::physics_tick;
use crate::nodes::predictor::shot_body::ShotBody;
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

/// Half the side of a box that holds any scene, in pixels.
const EVERYWHERE: f32 = 1e7;

/// What imports keep from one prediction to the next.
#[derive(Default)]
pub struct QueryCache2D {
    query: SpaceQuery,
    large_until: u64,
    objects: ObjectTable,
}

impl QueryCache2D {
    /// As [`Dimension::open`].
    pub fn open(
        &mut self,
        ball: &ShotBody<Dim2>,
        space: Rid,
        request: ImportRequest,
    ) -> Option<(SimWorld2D, SceneQuery2D<'_>)> {
        let ImportRequest { detail, step, .. } = request;
        let mut world = SimWorld2D {
            step,
            bodies: Vec::with_capacity(16),
            fixtures: Vec::with_capacity(16),
            ..SimWorld2D::default()
        };
        if detail.has_dynamics() {
            world.field = read_field(space);
        }
        if detail == ImportDetail::Physics {
            parameters::read_solver(space, &mut world);
        }
        let tree = ball.body.get_tree();
        let moving = detail
            .has_movement()
            .then(|| MovingStatics::of(&tree, &request));
        let moving = moving.unwrap_or_default();
        let mut world = (self.objects).open(&ball.body, ball.rid, (request, moving), world)?;
        // What the shot hits may in turn hit things on any layer, and an area may be on any.
        let filter = if detail.has_dynamics() || detail.has_movement() {
            QueryFilter::ALL
        } else {
            QueryFilter {
                mask: world.bodies[0].mask,
                has_areas: false,
            }
        };
        let mut query = SceneQuery2D {
            cache: self,
            space,
            tree,
            filter,
            overreach: 0.0,
            is_complete: false,
        };
        match detail {
            ImportDetail::Shapes => {}
            ImportDetail::Areas => query.read_areas(&mut world, |_| true),
            ImportDetail::Obstacles => query.start(ball.rid, &mut world),
            ImportDetail::Character | ImportDetail::Physics => {
                query.start(ball.rid, &mut world);
                query.read_if_small(&mut world);
                query.read_unseen(&mut world, request);
            }
        }
        Some((world, query))
    }
}

/// The live scene, for the length of one prediction.
pub struct SceneQuery2D<'a> {
    cache: &'a mut QueryCache2D,
    space: Rid,
    tree: Gd<SceneTree>,
    filter: QueryFilter,
    /// How far a query reaches past what was asked for.
    overreach: f32,
    is_complete: bool,
}

impl SceneQuery2D<'_> {
    /// Readies the engine's query, and reads the large polygons, which that has to leave out.
    fn start(&mut self, shot: Rid, world: &mut SimWorld2D) {
        let QueryCache2D { query, objects, .. } = self.cache;
        let mut excluded = Vec::new();
        for owner in objects.large_polygons().owners(&self.tree) {
            if PhysicsObject::of(&owner).space() == self.space
                && owner.get_collision_layer() & self.filter.mask != 0
            {
                excluded.push(owner.get_rid());
                objects.import_node(owner, world);
            }
        }
        query.open(self.space, shot, excluded);
    }

    /// Reads the whole scene if it is small.
    fn read_if_small(&mut self, world: &mut SimWorld2D) {
        let now = physics_tick();
        if now < self.cache.large_until {
            return;
        }
        // With any narrower filter, the engine's own limit could make a large scene look small.
        let everywhere = Aabb::from_half_size(Vec2::ZERO, Vec2::splat(EVERYWHERE));
        self.cache.query.cover_box(everywhere);
        self.is_complete = self.read_if_under(SMALL_SCENE, QueryFilter::ALL, world);
        if !self.is_complete {
            self.cache.large_until = now + LARGE_SCENE_TICKS;
        }
    }

    /// Reads what no query along the way would find: areas on no layer, and (unless the scene has
    /// been read whole) the moving bodies that could cross the shot's way in time.
    fn read_unseen(&mut self, world: &mut SimWorld2D, request: ImportRequest) {
        self.read_areas(world, |area| area.get_collision_layer() == 0);
        let objects = &mut self.cache.objects;
        if !self.is_complete {
            let start = world.bodies[0].position;
            let (reach, duration) = (request.reach(&world.field, start), request.duration);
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
            for body in index::select(&self.tree, Dim2::can_move, is_coming) {
                objects.import_node(body.upcast(), world);
            }
            self.overreach += objects.moving_statics().margin(start, reach, duration);
            for node in objects.moving_statics().nodes() {
                if let Ok(node) = node.try_cast::<CollisionObject2D>()
                    && PhysicsObject::of(&node).space() == self.space
                {
                    objects.import_node(node, world);
                }
            }
        }
    }

    /// Reads the area nodes that are `wanted`, wherever they are.
    fn read_areas(&mut self, world: &mut SimWorld2D, wanted: impl Fn(&Area2D) -> bool) {
        let objects = &mut self.cache.objects;
        let is_here = |area: &Area2D| PhysicsObject::Area(area.get_rid()).space() == self.space;
        for area in
            index::select::<Area2D>(&self.tree, |_| true, |area| wanted(area) && is_here(area))
        {
            objects.import_node(area.upcast(), world);
        }
    }

    /// Says whether the query covers fewer than `limit` shapes, and if so reads them. At
    /// [`MAX_RESULTS`] it reads them either way, as there is no larger query to try.
    fn read_if_under(&mut self, limit: usize, filter: QueryFilter, world: &mut SimWorld2D) -> bool {
        let QueryCache2D { query, objects, .. } = self.cache;
        let all = query.ask(filter, limit);
        let is_under = all.len() < limit;
        if is_under || limit == MAX_RESULTS {
            for found in all {
                objects.import_shape(found.rid(), found.shape(), || found.collider(), world);
            }
        }
        is_under
    }

    /// Reads what the query covers, which lies within `bounds`.
    fn read(&mut self, bounds: Aabb, world: &mut SimWorld2D) {
        // The engine clears room for as many results as are allowed, so start with few.
        let mut limits = [FEW_RESULTS, MAX_RESULTS].into_iter();
        if !limits.any(|limit| self.read_if_under(limit, self.filter, world)) {
            world.mark_unread(bounds);
        }
    }
}

impl SceneQuery<SimWorld2D> for SceneQuery2D<'_> {
    fn import(&mut self, region: Region2D, world: &mut SimWorld2D) {
        match region {
            Region2D::Box(bounds) => {
                let bounds = bounds.grown(self.overreach);
                self.cache.query.cover_box(bounds);
                self.read(bounds, world);
            }
            Region2D::Cast(cast) => {
                self.cache.query.cover_cast(&cast);
                self.read(cast.bounds(), world);
            }
            Region2D::LikelyBall(cast) => {
                (self.cache.objects).import_likely_ball(&cast, self.space, world)
            }
        }
    }

    fn is_complete(&self) -> bool {
        self.is_complete
    }
}
