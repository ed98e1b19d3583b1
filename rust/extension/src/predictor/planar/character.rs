//! A character body as a ball: its rules, and its sweeps through the engine.

use arcade_motion_core::prediction::{CharacterRules, Flight, Hit, Sweep};
use glam::Vec2;
use godot::classes::character_body_2d::MotionMode;
use godot::classes::{
    CharacterBody2D, PhysicsServer2D, PhysicsTestMotionParameters2D, PhysicsTestMotionResult2D,
};
use godot::prelude::*;

use super::parameters::read_field;
use crate::support::convert::{ToEngine, ToGlam};

/// The gap that a sweep keeps from surfaces, as `move_and_collide` does by default. In pixels.
pub const MARGIN: f32 = 0.08;

/// The predictor's properties for character bodies.
#[derive(Clone, Copy)]
pub struct BallSettings {
    pub bounce: f32,
    pub friction: f32,
    pub gravity_scale: f32,
    pub linear_damp: f32,
    pub deceleration: f32,
    pub rest_speed: f32,
}

impl BallSettings {
    pub fn rules(&self, body: &Gd<CharacterBody2D>, space: Rid, step: f32) -> CharacterRules<Vec2> {
        let (acceleration, deceleration) = match body.get_motion_mode() {
            MotionMode::FLOATING => (Vec2::ZERO, self.deceleration),
            _ => (read_field(space).gravity * self.gravity_scale, 0.0),
        };
        let Self {
            bounce,
            friction,
            rest_speed,
            ..
        } = *self;
        CharacterRules {
            flight: Flight {
                acceleration,
                damp: self.linear_damp,
                step,
            },
            bounce,
            friction,
            deceleration,
            rest_speed,
        }
    }
}

/// The engine's answers in one prediction, last first.
///
/// Wedged between two shapes, a body is pushed out by whichever the engine finds first, and that
/// changes from tick to tick. So a flight keeps to these answers for as long as they still hold.
#[derive(Clone, Default)]
pub struct SweepLog(Vec<([Vec2; 2], Sweep<Vec2>)>);

impl SweepLog {
    /// From the `[from, motion]` of each sweep with its result, in order.
    pub fn new(mut sweeps: Vec<([Vec2; 2], Sweep<Vec2>)>) -> Self {
        sweeps.reverse();
        Self(sweeps)
    }

    /// The logged answer to this sweep if it is as good as `fresh`, and otherwise `fresh`.
    pub fn prefer(&mut self, asked: [Vec2; 2], fresh: Sweep<Vec2>) -> Sweep<Vec2> {
        let logged = self.0.pop_if(|entry| entry.0 == asked).map(|entry| entry.1);
        logged
            .filter(|logged| logged.travel.distance(fresh.travel) < 2.0 * MARGIN)
            .unwrap_or(fresh)
    }
}

/// Tries motions in the engine, without making them.
pub struct Sweeper {
    parameters: Gd<PhysicsTestMotionParameters2D>,
    result: Gd<PhysicsTestMotionResult2D>,
}

impl Sweeper {
    pub fn new() -> Self {
        let mut parameters = PhysicsTestMotionParameters2D::new_gd();
        parameters.set_margin(MARGIN);
        Self {
            parameters,
            result: PhysicsTestMotionResult2D::new_gd(),
        }
    }

    /// The `sweep(from, motion)` of `body`, as it is now turned and scaled.
    pub fn for_body<'a>(
        &'a mut self,
        body: &Gd<CharacterBody2D>,
    ) -> impl FnMut(Vec2, Vec2) -> Sweep<Vec2> + use<'a> {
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
            Sweep {
                travel: result.get_travel().glam(),
                hit: is_stopped.then(|| Hit {
                    position: result.get_collision_point().glam(),
                    normal: result.get_collision_normal().glam(),
                    remainder: result.get_remainder().glam(),
                    collider: result.get_collider_id(),
                }),
            }
        }
    }
}
