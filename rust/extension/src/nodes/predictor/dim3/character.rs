//! A character body as a ball: its rules, and its sweeps through the engine.

use arcade_motion_core::predict::{CharacterRules, MotionHit, MotionTest};
use glam::Vec3;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{
    CharacterBody3D, PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D,
};
use godot::prelude::*;

use super::bodies::free_axes;
use super::engine::world_field;
use crate::nodes::predictor::physics::tick_length;
use crate::nodes::predictor::settings::CharacterSettings;
use crate::runtime::convert::{ToEngine, ToGlam};

/// The gap that a sweep keeps from surfaces, as `move_and_collide` does by default. In metres.
pub const MARGIN: f32 = 0.001;

pub fn floats(body: &Gd<CharacterBody3D>) -> bool {
    body.get_motion_mode() == MotionMode::FLOATING
}

pub fn rules_of(
    body: &Gd<CharacterBody3D>,
    space: Rid,
    ball: &CharacterSettings,
) -> CharacterRules<Vec3> {
    let gravity = || {
        world_field(&PhysicsServer3D::singleton(), space)
            .at(body.get_global_position().glam())
            .gravity
    };
    let gravity = (!floats(body)).then(|| gravity() * free_axes(body.upcast_ref()));
    ball.rules(gravity, tick_length())
}

/// Tries motions in the engine, without making them.
pub struct MotionTester3D {
    parameters: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
}

impl Default for MotionTester3D {
    fn default() -> Self {
        let mut parameters = PhysicsTestMotionParameters3D::new_gd();
        parameters.set_margin(MARGIN);
        let result = PhysicsTestMotionResult3D::new_gd();
        Self { parameters, result }
    }
}

impl MotionTester3D {
    /// The `sweep(from, motion)` of `body`, as it is now turned and scaled.
    pub fn for_body(
        &mut self,
        body: &Gd<CharacterBody3D>,
    ) -> impl FnMut(Vec3, Vec3) -> MotionTest<Vec3> {
        let (rid, basis) = (body.get_rid(), body.get_global_basis());
        let free = free_axes(body.upcast_ref());
        let mut server = PhysicsServer3D::singleton();
        let Self { parameters, result } = self;
        move |from, motion| {
            parameters.set_from(Transform3D::new(basis, from.engine()));
            parameters.set_motion(motion.engine());
            let test = server.body_test_motion_ex(rid, &*parameters);
            let is_stopped = test.result(&*result).done();
            MotionTest {
                displacement: result.get_travel().glam() * free,
                hit: is_stopped.then(|| MotionHit {
                    position: result.get_collision_point().glam(),
                    normal: (result.get_collision_normal().glam() * free).normalize_or_zero(),
                    remainder: result.get_remainder().glam(),
                    collider: result.get_collider_id(),
                }),
            }
        }
    }
}
