//! A character body's sweeps through the engine.

use arcade_motion_core::predict::{CharacterStep, DoubtReason, MotionHit, MotionTest, Slide};
use godot::prelude::*;

use super::own::character_body::MotionMode;
use super::own::{
    CharacterBody, Dim, LIFT, MARGIN, PhysicsServer, Pose, TestParameters, TestResult, VecN,
    free_axes,
};
use super::slider::Slider;
use crate::nodes::predictor::physics::tick_length;
use crate::nodes::predictor::shot_body::ShotBody;
use crate::runtime::convert::{ToEngine, ToGlam};

pub fn floats(body: &Gd<CharacterBody>) -> bool {
    body.get_motion_mode() == MotionMode::FLOATING
}

/// Tries motions in the engine, without making them.
pub struct MotionTester {
    parameters: Gd<TestParameters>,
    result: Gd<TestResult>,
    slider: Option<Slider>,
}

impl Default for MotionTester {
    fn default() -> Self {
        Self {
            parameters: TestParameters::new_gd(),
            result: TestResult::new_gd(),
            slider: None,
        }
    }
}

impl MotionTester {
    /// The `sweep(from, motion)` that `step` needs of `body`, as it is now turned and scaled.
    pub fn for_body<'a>(
        &'a mut self,
        (ball, body): (&ShotBody<Dim>, &Gd<CharacterBody>),
        space: Rid,
        (step, is_on_floor): (CharacterStep, bool),
    ) -> impl FnMut(VecN, VecN) -> MotionTest<VecN> + use<'a> {
        let mut slide = (step == CharacterStep::Slide)
            .then(|| Slider::get(&mut self.slider, ball)?.for_body(body, space, is_on_floor))
            .flatten();
        let (rid, pose, free) = (body.get_rid(), body.get_global_transform(), free_axes(body));
        // An area notices a body only once the two really overlap.
        let is_overlap = step == CharacterStep::Overlap;
        self.parameters
            .set_recovery_as_collision_enabled(is_overlap);
        self.parameters
            .set_margin(if is_overlap { MARGIN / 100.0 } else { MARGIN });
        move |from, motion| {
            if let Some(slide) = &mut slide {
                return slide(from, motion);
            }
            let origin = from.engine();
            let mut test = self.test(rid, Pose { origin, ..pose }, motion);
            match (step, &mut test.hit) {
                (CharacterStep::Ball, Some(hit)) => {
                    hit.normal = (hit.normal * free).normalize_or_zero();
                    if motion.dot(hit.normal) < -1.0 {
                        test.displacement += hit.normal * LIFT;
                    }
                }
                _ if step.mirrors() => {
                    self.cancel_sliding(&mut test, motion);
                }
                // A best guess, for want of the engine's own answer.
                (CharacterStep::Slide, Some(hit)) => {
                    test.displacement += hit.remainder.reject_from_normalized(hit.normal);
                    test.slide = Some(Slide {
                        velocity: motion.reject_from_normalized(hit.normal) / tick_length(),
                        is_on_floor: false,
                        doubt: Some(DoubtReason::Engine),
                    });
                }
                _ => {}
            }
            test.displacement *= free;
            test
        }
    }

    fn test(&mut self, body: Rid, from: Pose, motion: VecN) -> MotionTest<VecN> {
        let (parameters, result) = (&mut self.parameters, &self.result);
        parameters.set_from(from);
        parameters.set_motion(motion.engine());
        let mut server = PhysicsServer::singleton();
        let test = server.body_test_motion_ex(body, &*parameters);
        let hit = test.result(result).done().then(|| MotionHit {
            position: result.get_collision_point().glam(),
            normal: result.get_collision_normal().glam(),
            remainder: result.get_remainder().glam(),
            collider: result.get_collider_id(),
        });
        MotionTest {
            hit,
            ..MotionTest::free(result.get_travel().glam())
        }
    }

    /// What `move_and_collide` does to the server's answer: a slight push out of an overlap is kept
    /// only along the motion (Godot 4.6.3, `physics_body_2d.cpp` and `physics_body_3d.cpp`).
    fn cancel_sliding(&self, test: &mut MotionTest<VecN>, motion: VecN) {
        let (result, mut slight) = (&self.result, MARGIN + 0.001);
        if test.hit.is_some() {
            let gap = result.get_collision_unsafe_fraction() - result.get_collision_safe_fraction();
            slight += motion.length() * gap;
            if result.get_collision_depth() > slight {
                return;
            }
        }
        let along = test.displacement_along(motion);
        if test.displacement.distance(along) < slight {
            test.displacement = along;
            if let Some(hit) = &mut test.hit {
                hit.remainder = motion - along;
            }
        }
    }
}
