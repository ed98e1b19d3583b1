//! Finding what is near a shot, and copying it into core's world.

use std::rc::Rc;

use arcade_motion_core::prediction::planar::{Aabb, BoundingVolume, Scenery, World};
use glam::{Affine2, Vec2};
use godot::classes::physics_server_2d::BodyState;
use godot::classes::{
    Area2D, Engine, PhysicsBody2D, PhysicsServer2D, PhysicsShapeQueryParameters2D,
};
use godot::prelude::*;

use super::parameters;
use super::reader::{Detail, Reader, add_unknown};
use crate::predictor::census::Census;
use crate::scene::shapes::PhysicsObject;
use crate::support::convert::ToEngine;

/// A scene of fewer shapes than this is read whole, which is quicker than asking as the shot goes.
const SMALL_SCENE: usize = 48;

/// A scene that proved too large for that is not tried again for this many ticks.
const LARGE_SCENE_TICKS: u64 = 600;

/// Enough results for nearly every query along a shot's way.
const FEW_RESULTS: usize = 32;

/// The engine's own limit on the results of one query.
const MAX_RESULTS: usize = 2048;

/// How far a query of a large scene reaches past what was asked for, in pixels.
const OVERREACH: f32 = 48.0;

/// Half the side of a box that holds any scene, in pixels.
const EVERYWHERE: f32 = 1e7;

/// What a query looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Filter {
    mask: u32,
    has_areas: bool,
}

impl Filter {
    const ALL: Self = Self {
        mask: u32::MAX,
        has_areas: true,
    };
}

/// The engine objects that queries need, kept from one prediction to the next.
pub struct Instruments {
    query: Gd<PhysicsShapeQueryParameters2D>,
    /// What `query` is set to look for, and the body that it is set to leave out.
    filter: Option<Filter>,
    shot: Rid,
    /// A square of side two, which each query stretches over its region.
    square: Rid,
    /// A body in no space. An impulse on it makes the server file the shapes that have been added
    /// or changed since its last step, which queries would otherwise miss.
    stirrer: Rid,
    keys: [Variant; 3],
    large_until: u64,
    census: Option<Rc<Census>>,
    reader: Reader,
}

impl Instruments {
    pub fn new() -> Self {
        let mut server = PhysicsServer2D::singleton();
        let square = server.rectangle_shape_create();
        server.shape_set_data(square, &Vector2::ONE.to_variant());
        let mut query = PhysicsShapeQueryParameters2D::new_gd();
        query.set_shape_rid(square);
        Self {
            query,
            filter: None,
            shot: Rid::Invalid,
            square,
            stirrer: server.body_create(),
            keys: ["rid", "collider", "shape"].map(|key| key.to_variant()),
            large_until: 0,
            census: None,
            reader: Reader::new(),
        }
    }

    /// A world of `body` alone, and the survey that will fill it. `None` if the body has no shape.
    pub fn open(
        &mut self,
        body: &Gd<PhysicsBody2D>,
        space: Rid,
        step: f32,
        detail: Detail,
    ) -> Option<(World, Survey<'_>)> {
        PhysicsServer2D::singleton().body_apply_torque_impulse(self.stirrer, 0.0);
        let mut world = World {
            step,
            bodies: Vec::with_capacity(8),
            parts: Vec::with_capacity(8),
            ..World::default()
        };
        if detail.has_dynamics() {
            world.field = parameters::read_field(space);
            self.census
                .get_or_insert_with(|| Census::of(&body.get_tree()));
        }
        if detail == Detail::Physics {
            parameters::read_solver(space, &mut world);
        }
        let rid = body.get_rid();
        let world = self.reader.open(body, rid, detail, world)?;
        // What the shot hits may in turn hit things on any layer.
        let filter = if detail.has_dynamics() {
            Filter::ALL
        } else {
            Filter {
                mask: world.bodies[0].mask,
                has_areas: false,
            }
        };
        if std::mem::replace(&mut self.shot, rid) != rid {
            self.query.set_exclude(&array![rid]);
        }
        Some((
            world,
            Survey {
                instruments: self,
                space,
                filter,
                covered: Vec::new(),
                is_complete: false,
            },
        ))
    }

    fn census_and_reader(&mut self) -> Option<(&Census, &mut Reader)> {
        Some((self.census.as_deref()?, &mut self.reader))
    }

    /// What `square` touches once it is stretched and moved by `transform`.
    fn ask(
        &mut self,
        space: Rid,
        filter: Filter,
        transform: Affine2,
        limit: usize,
    ) -> Array<VarDictionary> {
        if self.filter.replace(filter) != Some(filter) {
            self.query.set_collision_mask(filter.mask);
            self.query.set_collide_with_areas(filter.has_areas);
        }
        self.query.set_transform(transform.engine());
        let Some(mut state) = PhysicsServer2D::singleton().space_get_direct_state(space) else {
            return Array::new();
        };
        state
            .intersect_shape_ex(&self.query)
            .max_results(limit as i32)
            .done()
    }
}

impl Drop for Instruments {
    fn drop(&mut self) {
        let mut server = PhysicsServer2D::singleton();
        server.free_rid(self.square);
        server.free_rid(self.stirrer);
    }
}

/// The live scene, for the length of one prediction.
pub struct Survey<'a> {
    instruments: &'a mut Instruments,
    space: Rid,
    filter: Filter,
    covered: Vec<Aabb>,
    is_complete: bool,
}

impl Survey<'_> {
    /// Whether the world holds the whole scene.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Reads the whole scene if it is small.
    pub fn read_if_small(&mut self, world: &mut World) {
        let now = Engine::singleton().get_physics_frames();
        if now < self.instruments.large_until {
            return;
        }
        // With any narrower filter, the engine's own limit could make a large scene look small.
        let everywhere = Affine2::from_scale(Vec2::splat(EVERYWHERE));
        let found = self
            .instruments
            .ask(self.space, Filter::ALL, everywhere, SMALL_SCENE);
        self.is_complete = found.len() < SMALL_SCENE;
        if self.is_complete {
            self.read(&found, world);
        } else {
            self.instruments.large_until = now + LARGE_SCENE_TICKS;
        }
    }

    /// Reads what no query along the way would find: areas on no layer, and (unless the scene has
    /// been read whole) the moving bodies that could cross the shot's way within `duration`.
    pub fn read_unseen(&mut self, world: &mut World, speed: f32, duration: f32) {
        self.read_areas(world, |area| area.get_collision_layer() == 0);
        let Some((census, reader)) = self.instruments.census_and_reader() else {
            return;
        };
        if !self.is_complete {
            let server = PhysicsServer2D::singleton();
            let reach = (speed + world.field.gravity.length() * duration) * duration;
            let can_move = |body: &Gd<PhysicsBody2D>| {
                !body.is_class("StaticBody2D") || body.is_class("AnimatableBody2D")
            };
            let is_coming = |body: &Gd<PhysicsBody2D>| {
                let rid = body.get_rid();
                let state = |state| server.body_get_state(rid, state);
                if state(BodyState::SLEEPING).to() || server.body_get_space(rid) != self.space {
                    return false;
                }
                let its_reach =
                    state(BodyState::LINEAR_VELOCITY).to::<Vector2>().length() * duration;
                PhysicsObject::Body(rid)
                    .transform()
                    .translation
                    .distance(world.bodies[0].position)
                    < reach + its_reach
            };
            for body in census.select(can_move, is_coming) {
                reader.read_node(body.upcast(), world);
            }
        }
        reader.finish(world);
    }

    /// Reads the area nodes that are `wanted`, wherever they are.
    pub fn read_areas(&mut self, world: &mut World, wanted: impl Fn(&Area2D) -> bool) {
        let Some((census, reader)) = self.instruments.census_and_reader() else {
            return;
        };
        let is_here = |area: &Area2D| {
            PhysicsServer2D::singleton().area_get_space(area.get_rid()) == self.space
        };
        for area in census.select::<Area2D>(|_| true, |area| wanted(area) && is_here(area)) {
            reader.read_node(area.upcast(), world);
        }
    }

    fn read(&mut self, found: &Array<VarDictionary>, world: &mut World) {
        let Instruments {
            keys: [rid, collider, shape],
            reader,
            ..
        } = self.instruments;
        for result in (0..found.len()).map(|index| found.at(index)) {
            let collider = || result.get_or_nil(&*collider).try_to().ok();
            reader.read_shape(
                result.get_or_nil(&*rid).to(),
                result.get_or_nil(&*shape).to(),
                collider,
                world,
            );
        }
        reader.finish(world);
    }
}

impl Scenery for Survey<'_> {
    fn survey(&mut self, mut region: Aabb, motion: Vec2, world: &mut World) {
        if self.is_complete {
            return;
        }
        if motion == Vec2::ZERO {
            if self
                .covered
                .iter()
                .rev()
                .any(|covered| covered.contains(&region))
            {
                return;
            }
            region.loosen(OVERREACH);
            self.covered.push(region);
        }
        let half = region.half_extents().max(Vec2::splat(0.01));
        let along = motion.normalize_or(Vec2::X);
        let strip = Affine2::from_cols(
            along * half.x + motion * 0.5,
            along.perp() * half.y,
            region.center() + motion * 0.5,
        );
        // The engine clears room for as many results as are allowed, so start with few.
        for limit in [FEW_RESULTS, MAX_RESULTS] {
            let found = self.instruments.ask(self.space, self.filter, strip, limit);
            if found.len() < limit {
                return self.read(&found, world);
            }
            if limit == MAX_RESULTS {
                self.read(&found, world);
                add_unknown(region, world);
            }
        }
    }
}
