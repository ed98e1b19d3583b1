//! A character body as a ball: its rules, and its sweeps through the engine.

use arcade_motion_core::predict::{CharacterRules, MotionHit, MotionTest};
use glam::Vec2;
use godot::classes::character_body_2d::MotionMode;
use godot::classes::{
    CharacterBody2D, PhysicsServer2D, PhysicsTestMotionParameters2D, PhysicsTestMotionResult2D,
};
use godot::prelude::*;

use super::parameters::read_field;
use crate::nodes::predictor::physics::tick_length;
use crate::nodes::predictor::settings::CharacterSettings;
use crate::runtime::convert::{ToEngine, ToGlam};

/// The gap that a sweep keeps from surfaces, as `move_and_collide` does by default. In pixels.
pub const MARGIN: f32 = 0.08;

pub fn floats(body: &Gd<CharacterBody2D>) -> bool {
    body.get_motion_mode() == MotionMode::FLOATING
}

pub fn rules_of(
    body: &Gd<CharacterBody2D>,
    space: Rid,
    ball: &CharacterSettings,
) -> CharacterRules<Vec2> {
    ball.rules(
        (!floats(body)).then(|| {
            read_field(space)
                .at(body.get_global_position().glam())
                .gravity
        }),
        tick_length(),
    )
}

/// Tries motions in the engine, without making them.
pub struct MotionTester2D {
    parameters: Gd<PhysicsTestMotionParameters2D>,
    result: Gd<PhysicsTestMotionResult2D>,
}

impl Default for MotionTester2D {
    fn default() -> Self {
        let mut parameters = PhysicsTestMotionParameters2D::new_gd();
        parameters.set_margin(MARGIN);
        Self {
            parameters,
            result: PhysicsTestMotionResult2D::new_gd(),
        }
    }
}

impl MotionTester2D {
    /// The `sweep(from, motion)` of `body`, as it is now turned and scaled.
    pub fn for_body<'a>(
        &'a mut self,
        body: &Gd<CharacterBody2D>,
    ) -> impl FnMut(Vec2, Vec2) -> MotionTest<Vec2> + use<'a> {
        let (rid, transform) = (body.get_rid(), body.get_global_transform());
        let mut server = PhysicsServer2D::singleton();
        let Self { parameters, result } = self;
        move |from, motion| {
            parameters.set_from(Transform2D {
                origin: from.engine(),
                ..transform
            });
            parameters.set_motion(motion.engine());
            let is_stopped = server
                .body_test_motion_ex(rid, &*parameters)
                .result(&*result)
                .done();
            if !is_stopped {
                return MotionTest {
                    displacement: result.get_travel().glam(),
                    hit: None,
                };
            }
            let hit = MotionHit {
                position: result.get_collision_point().glam(),
                normal: result.get_collision_normal().glam(),
                remainder: result.get_remainder().glam(),
                collider: result.get_collider_id(),
            };
            // A body that bounces is set just clear, which spares the next sweep from pushing it out.
            let lift = if motion.dot(hit.normal) < -1.0 {
                1.25 * MARGIN
            } else {
                0.0
            };
            MotionTest {
                displacement: result.get_travel().glam() + hit.normal * lift,
                hit: Some(hit),
            }
        }
    }
}
