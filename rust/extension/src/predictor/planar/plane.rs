//! The predictor in two dimensions.

use arcade_motion_core::prediction::{Character, CharacterRules, Sweep};
use glam::Vec2;
use godot::classes::physics_server_2d::BodyState;
use godot::classes::{CharacterBody2D, PhysicsBody2D, RigidBody2D};
use godot::prelude::*;

use super::character::{MARGIN, Sweeper, rules_of};
use super::drawing::Canvas;
use super::forecast::Forecaster;
use super::parameters::read_sleep_rule;
use crate::predictor::ball::{Ball, Kind};
use crate::predictor::dimension::{Dimension, Forecast};
use crate::predictor::flight::SweepLog;
use crate::predictor::settings::{BallSettings, Defaults, Settings};
use crate::predictor::shared::{Unusable, tick_length};
use crate::predictor::state::PredictorState;
use crate::scene::shapes::{PhysicsObject, body_state};
use crate::support::convert::{ToEngine, ToGlam};
use crate::support::shared::Shared;

pub struct Plane2D;

impl Dimension for Plane2D {
    const NAME: &str = "2D";
    const MARGIN: f32 = MARGIN;
    const DEFAULTS: Defaults<Vec2> = Defaults {
        launch_velocity: Vec2::new(400.0, -600.0),
        deceleration: 250.0,
        rest_speed: 5.0,
        departure_length: 160.0,
        max_speed: 1500.0,
        spacing: 20.0,
        width: 6.0,
        fade_length: 160.0,
    };

    type Vector = Vec2;
    type Node = Node2D;
    type Body = PhysicsBody2D;
    type Rigid = RigidBody2D;
    type Character = CharacterBody2D;
    type DragSettings = ();
    type Forecaster = Forecaster;
    type Sweeper = Sweeper;
    type Canvas = Canvas;

    fn rid_of(body: &Gd<PhysicsBody2D>) -> Rid {
        body.get_rid()
    }

    fn space_of(body: Rid) -> Rid {
        PhysicsObject::Body(body).space()
    }

    fn has_shape(ball: &Ball<Self>) -> bool {
        let object = PhysicsObject::Body(ball.rid);
        let mut indices = object.enabled_indices(&ball.body);
        indices.any(|index| object.shape(index).is_some())
    }

    fn predict(
        forecaster: &mut Forecaster,
        ball: &Ball<Self>,
        velocity: Vec2,
        settings: &Settings,
    ) -> Result<Forecast<Vec2>, Unusable> {
        forecaster.predict(ball, velocity, settings)
    }

    fn solve(
        forecaster: &mut Forecaster,
        ball: &Ball<Self>,
        target: [Vec2; 2],
        speed: f32,
        settings: &Settings,
    ) -> Result<Vec<Vec2>, Unusable> {
        forecaster.solve(ball, target[0], target[1], speed, settings)
    }

    fn launch(ball: &Ball<Self>, velocity: Vec2) {
        match &ball.kind {
            Kind::Rigid(body) => {
                let mut body = body.clone();
                body.force_update_transform();
                body.set_freeze_enabled(false);
                body.set_linear_velocity(velocity.engine());
            }
            Kind::Character(body) => body.clone().set_velocity(velocity.engine()),
        }
    }

    fn halt(ball: &Ball<Self>) {
        match &ball.kind {
            Kind::Rigid(body) => {
                let mut body = body.clone();
                body.set_linear_velocity(Vector2::ZERO);
                body.set_angular_velocity(0.0);
            }
            Kind::Character(body) => body.clone().set_velocity(Vector2::ZERO),
        }
    }

    fn has_settled(body: &Gd<RigidBody2D>, space: Rid, still_time: &mut f32) -> bool {
        let velocity: Vector2 = body_state(body.get_rid(), BodyState::LINEAR_VELOCITY);
        let spin = body_state(body.get_rid(), BodyState::ANGULAR_VELOCITY);
        read_sleep_rule(space).tick(still_time, velocity.length_squared(), spin, tick_length())
    }

    fn motion_of(body: &Gd<CharacterBody2D>) -> [Vec2; 2] {
        [
            body.get_global_position().glam(),
            body.get_velocity().glam(),
        ]
    }

    fn place(body: &mut Gd<CharacterBody2D>, character: &Character<Vec2>) {
        body.set_velocity(character.velocity.engine());
        body.set_global_position(character.position.engine());
    }

    fn rules(body: &Gd<CharacterBody2D>, space: Rid, ball: &BallSettings) -> CharacterRules<Vec2> {
        rules_of(body, space, ball)
    }

    fn sweep(
        sweeper: &mut Sweeper,
        body: &Gd<CharacterBody2D>,
    ) -> impl FnMut(Vec2, Vec2) -> Sweep<Vec2> {
        sweeper.for_body(body)
    }

    fn sweep_log(forecaster: &mut Forecaster) -> &mut SweepLog<Vec2> {
        &mut forecaster.sweep_log
    }

    fn pointer_distance(body: &Gd<PhysicsBody2D>, at: Vector2) -> Option<f32> {
        let point = body.get_canvas_transform().affine_inverse() * at;
        Some(point.distance_to(body.get_global_position()))
    }

    fn drag_vector(body: &Gd<PhysicsBody2D>, [from, to]: [Vector2; 2], (): &()) -> Vec2 {
        let to_world = body.get_canvas_transform().affine_inverse();
        to_world.basis_xform(to - from).glam()
    }

    fn is_visible(node: &Gd<Node2D>) -> bool {
        node.is_visible_in_tree()
    }

    fn has_moved(canvas: &mut Canvas, node: &Gd<Node2D>) -> bool {
        let transform = node.get_global_transform();
        std::mem::replace(&mut canvas.transform, transform) != transform
    }

    fn queue_redraw(_: &Shared<PredictorState<Self>>, node: &mut Gd<Node2D>) {
        node.queue_redraw();
    }
}
