//! Finding what is near a shot, and copying it into core's world.

use std::rc::Rc;

use arcade_motion_core::prediction::planar::{Aabb, BoundingVolume, Scenery, World};
use glam::Vec2;
use godot::classes::{
    Area2D, Engine, PhysicsBody2D, PhysicsDirectSpaceState2D, PhysicsServer2D,
    PhysicsShapeQueryParameters2D,
};
use godot::prelude::*;

use super::reader::{Detail, Reader};
use crate::predictor::census::Census;
use crate::support::convert::{ToEngine, ToGlam};
use godot::classes::physics_server_2d::BodyState;

/// A scene of fewer shapes than this is read whole, which is quicker than asking as the shot goes.
const SMALL_SCENE: usize = 48;

/// A scene that proved too large for that is not tried again for this many ticks.
const LARGE_SCENE_TICKS: u64 = 600;

/// The engine's own limit on the results of one query.
const MAX_RESULTS: usize = 2048;

/// How far a query of a large scene reaches past what was asked for, in pixels.
const OVERREACH: f32 = 48.0;

/// Half the side of a box that holds any scene, in pixels.
const EVERYWHERE: f32 = 1e7;

/// The engine objects that queries need, kept from one prediction to the next.
pub struct Instruments {
    query: Gd<PhysicsShapeQueryParameters2D>,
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
        let mut server = PhysicsServer2D::singleton();
        server.body_apply_torque_impulse(self.stirrer, 0.0);
        let world = self.reader.open(body, space, step, detail)?;
        let is_physical = detail != Detail::Outline;
        // What the shot hits may in turn hit things on any layer.
        self.query.set_collision_mask(if is_physical {
            u32::MAX
        } else {
            world.bodies[0].mask
        });
        self.query.set_collide_with_areas(is_physical);
        self.query.set_collide_with_bodies(detail != Detail::Areas);
        if is_physical && self.census.is_none() {
            self.census = Some(Census::of(&body.get_tree()));
        }
        let state = server.space_get_direct_state(space)?;
        Some((
            world,
            Survey {
                instruments: self,
                space,
                state,
                covered: Vec::new(),
                is_complete: false,
            },
        ))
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
    state: Gd<PhysicsDirectSpaceState2D>,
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
        let found = self.ask(everywhere(), Vec2::ZERO, SMALL_SCENE);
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
        let Instruments {
            census: Some(census),
            reader,
            ..
        } = self.instruments
        else {
            return;
        };
        let server = PhysicsServer2D::singleton();
        for area in census.all::<Area2D>(|_| true) {
            if area.get_collision_layer() == 0
                && server.area_get_space(area.get_rid()) == self.space
            {
                reader.read_node(area.upcast(), world);
            }
        }
        if self.is_complete {
            return;
        }
        let reach = (speed + world.field.gravity.length() * duration) * duration;
        let can_move = |body: &Gd<PhysicsBody2D>| {
            !body.is_class("StaticBody2D") || body.is_class("AnimatableBody2D")
        };
        for body in census.all(can_move) {
            let state = |state| server.body_get_state(body.get_rid(), state);
            if server.body_get_space(body.get_rid()) == self.space
                && !state(BodyState::SLEEPING).to::<bool>()
            {
                let its_reach =
                    state(BodyState::LINEAR_VELOCITY).to::<Vector2>().length() * duration;
                if body
                    .get_global_position()
                    .glam()
                    .distance(world.bodies[0].position)
                    < reach + its_reach
                {
                    reader.read_node(body.upcast(), world);
                }
            }
        }
    }

    /// Reads every area.
    pub fn read_areas(&mut self, world: &mut World) {
        let found = self.ask(everywhere(), Vec2::ZERO, MAX_RESULTS);
        self.read(&found, world);
        self.is_complete = true;
        self.read_unseen(world, 0.0, 0.0);
    }

    fn ask(&mut self, region: Aabb, motion: Vec2, limit: usize) -> Array<VarDictionary> {
        let query = &mut self.instruments.query;
        let half = region.half_extents().max(Vec2::splat(0.01));
        let (x, y) = (Vector2::new(half.x, 0.0), Vector2::new(0.0, half.y));
        query.set_transform(Transform2D::from_cols(x, y, region.center().engine()));
        query.set_motion(motion.engine());
        self.state
            .intersect_shape_ex(&*query)
            .max_results(limit as i32)
            .done()
    }

    fn read(&mut self, found: &Array<VarDictionary>, world: &mut World) {
        let Instruments {
            keys: [rid, collider, shape],
            reader,
            ..
        } = self.instruments;
        for result in found.iter_shared() {
            let collider = || result.get_or_nil(&*collider).try_to().ok();
            reader.read_shape(
                result.get_or_nil(&*rid).to(),
                result.get_or_nil(&*shape).to(),
                collider,
                world,
            );
        }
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
        // The engine clears room for as many results as are allowed, so start with few.
        let mut found = self.ask(region, motion, SMALL_SCENE);
        if found.len() == SMALL_SCENE {
            found = self.ask(region, motion, MAX_RESULTS);
        }
        self.read(&found, world);
        if found.len() == MAX_RESULTS {
            self.instruments.reader.add_unknown(region, world);
        }
    }
}

fn everywhere() -> Aabb {
    Aabb::from_half_extents(Vec2::ZERO, Vec2::splat(EVERYWHERE))
}
