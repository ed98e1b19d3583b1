//! The predictor in three dimensions.

use arcade_motion_core::prediction::{Character, CharacterRules, Sweep};
use glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::bodies::{free_axes, is_asleep, velocities_of};
use super::character::{MARGIN, Sweeper, rules_of};
use super::drawing::Cylinders;
use super::engine::sleep_rule;
use super::forecast::Forecaster;
use super::pointer::{DragSettings, View};
use crate::predictor::ball::{Ball, Kind};
use crate::predictor::dimension::{Dimension, Forecast};
use crate::predictor::flight::SweepLog;
use crate::predictor::settings::{BallSettings, Defaults, Settings};
use crate::predictor::shared::{Unusable, tick_length};
use crate::predictor::state::PredictorState;
use crate::support::convert::{ToEngine, ToGlam};
use crate::support::shared::Shared;

pub struct Space3D;

impl Dimension for Space3D {
    const NAME: &str = "3D";
    const MARGIN: f32 = MARGIN;
    const DEFAULTS: Defaults<Vec3> = Defaults {
        launch_velocity: Vec3::new(0.0, 6.0, -5.0),
        deceleration: 2.5,
        rest_speed: 0.05,
        departure_length: 1.5,
        max_speed: 20.0,
        spacing: 0.25,
        width: 0.05,
        fade_length: 2.0,
    };

    type Vector = Vec3;
    type Node = Node3D;
    type Body = PhysicsBody3D;
    type Rigid = RigidBody3D;
    type Character = CharacterBody3D;
    type DragSettings = DragSettings;
    type Forecaster = Forecaster;
    type Sweeper = Sweeper;
    type Canvas = Cylinders;

    fn rid_of(body: &Gd<PhysicsBody3D>) -> Rid {
        body.get_rid()
    }

    fn space_of(body: Rid) -> Rid {
        PhysicsServer3D::singleton().body_get_space(body)
    }

    fn has_shape(Ball { body, rid, .. }: &Ball<Self>) -> bool {
        let count = PhysicsServer3D::singleton().body_get_shape_count(*rid);
        (0..count).any(|index| !body.is_shape_owner_disabled(body.shape_find_owner(index)))
    }

    fn predict(
        forecaster: &mut Forecaster,
        ball: &Ball<Self>,
        velocity: Vec3,
        settings: &Settings,
    ) -> Result<Forecast<Vec3>, Unusable> {
        forecaster.predict(ball, velocity, settings)
    }

    fn solve(
        forecaster: &mut Forecaster,
        ball: &Ball<Self>,
        target: [Vec3; 2],
        speed: f32,
        settings: &Settings,
    ) -> Result<Vec<Vec3>, Unusable> {
        forecaster.solve(ball, target, speed, settings)
    }

    fn launch(ball: &Ball<Self>, velocity: Vec3) {
        match &ball.kind {
            Kind::Rigid(body) => {
                let mut body = body.clone();
                body.force_update_transform();
                let [_, spin] = velocities_of(&PhysicsServer3D::singleton(), body.get_rid());
                body.set_freeze_enabled(false);
                body.set_linear_velocity(velocity.engine());
                if !body.is_lock_rotation_enabled() {
                    body.set_angular_velocity(spin.engine());
                }
            }
            Kind::Character(body) => {
                let velocity = velocity * free_axes(body.upcast_ref());
                body.clone().set_velocity(velocity.engine());
            }
        }
    }

    fn halt(ball: &Ball<Self>) {
        match &ball.kind {
            Kind::Rigid(body) => {
                let mut body = body.clone();
                body.set_linear_velocity(Vector3::ZERO);
                body.set_angular_velocity(Vector3::ZERO);
            }
            Kind::Character(body) => body.clone().set_velocity(Vector3::ZERO),
        }
    }

    fn has_settled(body: &Gd<RigidBody3D>, space: Rid, still_time: &mut f32) -> bool {
        let (server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
        let [velocity, spin] = velocities_of(&server, rid);
        let rule = sleep_rule(&server, space);
        rule.tick(
            still_time,
            velocity.length_squared(),
            spin.length(),
            tick_length(),
        ) || is_asleep(&server, rid)
    }

    fn motion_of(body: &Gd<CharacterBody3D>) -> [Vec3; 2] {
        [
            body.get_global_position().glam(),
            body.get_velocity().glam(),
        ]
    }

    fn place(body: &mut Gd<CharacterBody3D>, character: &Character<Vec3>) {
        body.set_velocity(character.velocity.engine());
        body.set_global_position(character.position.engine());
    }

    fn rules(body: &Gd<CharacterBody3D>, space: Rid, ball: &BallSettings) -> CharacterRules<Vec3> {
        rules_of(body, space, ball)
    }

    fn sweep(
        sweeper: &mut Sweeper,
        body: &Gd<CharacterBody3D>,
    ) -> impl FnMut(Vec3, Vec3) -> Sweep<Vec3> {
        sweeper.for_body(body)
    }

    fn sweep_log(forecaster: &mut Forecaster) -> &mut SweepLog<Vec3> {
        &mut forecaster.sweep_log
    }

    fn pointer_distance(body: &Gd<PhysicsBody3D>, at: Vector2) -> Option<f32> {
        View::of(body).map(|view| view.distance_to_body(at))
    }

    fn drag_vector(body: &Gd<PhysicsBody3D>, drag: [Vector2; 2], settings: &DragSettings) -> Vec3 {
        View::of(body).map_or(Vec3::ZERO, |view| view.drag(drag, settings))
    }

    fn is_visible(node: &Gd<Node3D>) -> bool {
        node.is_visible_in_tree()
    }

    fn queue_redraw(state: &Shared<PredictorState<Self>>, node: &mut Gd<Node3D>) {
        Cylinders::queue(state, node);
    }
}
