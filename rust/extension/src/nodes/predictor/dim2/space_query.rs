//! Asking the physics server which shapes lie in a region.

use arcade_motion_core::geometry::CircleCast;
use arcade_motion_core::math::Aabb;
use glam::{Affine2, Vec2};
use godot::classes::{PhysicsDirectSpaceState2D, PhysicsServer2D, PhysicsShapeQueryParameters2D};
use godot::prelude::*;

use crate::runtime::convert::ToEngine;
use crate::runtime::direct::physics;

/// The engine takes a thinner shape as having no inside. In pixels.
const THINNEST: f32 = 0.01;

/// What a query looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct QueryFilter {
    pub mask: u32,
    pub has_areas: bool,
}

impl QueryFilter {
    pub const ALL: Self = Self {
        mask: u32::MAX,
        has_areas: true,
    };
}

/// One shape that a query found.
pub struct QueryResult<'a> {
    result: VarDictionary,
    keys: &'a [Variant; 3],
}

impl QueryResult<'_> {
    pub fn rid(&self) -> Rid {
        self.result.get_or_nil(&self.keys[0]).to()
    }

    pub fn shape(&self) -> i64 {
        self.result.get_or_nil(&self.keys[1]).to()
    }

    pub fn collider(&self) -> Option<Gd<Object>> {
        self.result.get_or_nil(&self.keys[2]).try_to().ok()
    }
}

/// The engine objects that queries need, kept from one prediction to the next.
pub struct SpaceQuery {
    parameters: Gd<PhysicsShapeQueryParameters2D>,
    /// What `parameters` is set to: what to look for, with which shape, and what to leave out.
    filter: Option<QueryFilter>,
    shape: Rid,
    excluded: (Rid, Vec<Rid>),
    space: Option<(Rid, Gd<PhysicsDirectSpaceState2D>)>,
    /// Of side two, and stretched over each box.
    square: Rid,
    capsule: Rid,
    /// A body in no space. An impulse on it makes the server file the shapes that have been added
    /// or changed since its last step, which queries would otherwise miss.
    flush_body: Rid,
    keys: [Variant; 3],
}

impl Default for SpaceQuery {
    fn default() -> Self {
        let mut server = PhysicsServer2D::singleton();
        let square = server.rectangle_shape_create();
        server.shape_set_data(square, &Vector2::ONE.to_variant());
        Self {
            parameters: PhysicsShapeQueryParameters2D::new_gd(),
            filter: None,
            shape: Rid::Invalid,
            excluded: (Rid::Invalid, Vec::new()),
            space: None,
            square,
            capsule: server.capsule_shape_create(),
            flush_body: server.body_create(),
            keys: ["rid", "shape", "collider"].map(|key| key.to_variant()),
        }
    }
}

impl SpaceQuery {
    /// Readies it for one prediction, of the body `shot`. It will not find that, or the `others`.
    pub fn open(&mut self, space: Rid, shot: Rid, others: Vec<Rid>) {
        physics::body_apply_torque_impulse(self.flush_body, 0.0);
        if (self.excluded.0, &self.excluded.1) != (shot, &others) {
            let all: Array<Rid> = others.iter().copied().chain([shot]).collect();
            self.parameters.set_exclude(&all);
            self.excluded = (shot, others);
        }
        if self.space.as_ref().is_none_or(|known| known.0 != space) {
            let state = PhysicsServer2D::singleton().space_get_direct_state(space);
            self.space = state.map(|state| (space, state));
        }
    }

    pub fn cover_box(&mut self, region: Aabb) {
        let half = region.half_size().max(Vec2::splat(THINNEST));
        let stretch = Affine2::from_cols(Vec2::X * half.x, Vec2::Y * half.y, region.centre());
        self.place(self.square, stretch);
    }

    /// A capsule, since the engine's own sweep misses concave shapes that are turned.
    pub fn cover_cast(&mut self, cast: &CircleCast) {
        let radius = cast.radius.max(THINNEST);
        let size = Vector2::new(radius, cast.length + 2.0 * radius);
        physics::shape_set_data(self.capsule, &size.to_variant());
        let middle = cast.from + cast.direction * (0.5 * cast.length);
        let along = Affine2::from_cols(-cast.direction.perp(), cast.direction, middle);
        self.place(self.capsule, along);
    }

    fn place(&mut self, shape: Rid, transform: Affine2) {
        if std::mem::replace(&mut self.shape, shape) != shape {
            self.parameters.set_shape_rid(shape);
        }
        self.parameters.set_transform(transform.engine());
    }

    /// Up to `limit` of the shapes in the region last covered.
    pub fn ask(
        &mut self,
        filter: QueryFilter,
        limit: usize,
    ) -> impl ExactSizeIterator<Item = QueryResult<'_>> {
        if self.filter.replace(filter) != Some(filter) {
            self.parameters.set_collision_mask(filter.mask);
            self.parameters.set_collide_with_areas(filter.has_areas);
        }
        let results = self.space.as_mut().map_or_else(Array::new, |(_, state)| {
            let query = state.intersect_shape_ex(&self.parameters);
            query.max_results(limit as i32).done()
        });
        let keys = &self.keys;
        (0..results.len()).map(move |index| QueryResult {
            result: results.at(index),
            keys,
        })
    }
}

impl Drop for SpaceQuery {
    fn drop(&mut self) {
        let mut server = PhysicsServer2D::singleton();
        for rid in [self.square, self.capsule, self.flush_body] {
            server.free_rid(rid);
        }
    }
}
