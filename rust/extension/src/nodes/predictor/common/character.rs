//! A character body's sweeps through the engine.

use arcade_motion_core::predict::{MotionHit, MotionTest};
use godot::prelude::*;

use super::own::character_body::MotionMode;
use super::own::{
    CharacterBody, LIFT, MARGIN, PhysicsServer, Pose, TestParameters, TestResult, VecN, free_axes,
};
use crate::runtime::convert::{ToEngine, ToGlam};

pub fn floats(body: &Gd<CharacterBody>) -> bool {
    body.get_motion_mode() == MotionMode::FLOATING
}

/// Tries motions in the engine, without making them.
pub struct MotionTester {
    parameters: Gd<TestParameters>,
    result: Gd<TestResult>,
}

impl Default for MotionTester {
    fn default() -> Self {
        let (mut parameters, result) = (TestParameters::new_gd(), TestResult::new_gd());
        parameters.set_margin(MARGIN);
        Self { parameters, result }
    }
}

impl MotionTester {
    /// The `sweep(from, motion)` of `body`, as it is now turned and scaled.
    pub fn for_body(
        &mut self,
        body: &Gd<CharacterBody>,
    ) -> impl FnMut(VecN, VecN) -> MotionTest<VecN> {
        let (rid, pose, free) = (body.get_rid(), body.get_global_transform(), free_axes(body));
        let mut server = PhysicsServer::singleton();
        let Self { parameters, result } = self;
        move |from, motion| {
            let origin = from.engine();
            parameters.set_from(Pose { origin, ..pose });
            parameters.set_motion(motion.engine());
            let test = server.body_test_motion_ex(rid, &*parameters);
            let hit = test.result(&*result).done().then(|| MotionHit {
                position: result.get_collision_point().glam(),
                normal: (result.get_collision_normal().glam() * free).normalize_or_zero(),
                remainder: result.get_remainder().glam(),
                collider: result.get_collider_id(),
            });
            let bounce = hit.filter(|hit| motion.dot(hit.normal) < -1.0);
            let lift = bounce.map_or(VecN::ZERO, |hit| hit.normal * LIFT);
            MotionTest {
                displacement: result.get_travel().glam() * free + lift,
                hit,
            }
        }
    }
}
