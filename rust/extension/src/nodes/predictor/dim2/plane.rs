//! The predictor in two dimensions.

use std::sync::Mutex;

use arcade_motion_core::predict::{Character, CharacterRules, Field, Stand, Sweep};
use glam::Vec2;
use godot::classes::physics_server_2d::{BodyMode, BodyState};
use godot::classes::{
    AnimatableBody2D, Area2D, CharacterBody2D, CollisionObject2D, PhysicsBody2D, PhysicsServer2D,
    RigidBody2D, StaticBody2D, TileMapLayer, TileSet,
};
use godot::prelude::*;

use super::character::{MARGIN, Sweeper, rules_of};
use super::drawing::Canvas;
use super::forecast::Forecaster;
use super::parameters::{felt_in, launch_pose, read_area, read_sleep_rule};
use crate::nodes::predictor::ball::{Ball, Kind};
use crate::nodes::predictor::bodies::without_errors;
use crate::nodes::predictor::dimension::{Dimension, Forecast};
use crate::nodes::predictor::flight::SweepLog;
use crate::nodes::predictor::scenery::Sightings;
use crate::nodes::predictor::settings::{BallSettings, Defaults, Settings};
use crate::nodes::predictor::shared::{Unusable, tick_length};
use crate::nodes::predictor::state::PredictorState;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::shared::Shared;
use crate::scene::shapes::{PhysicsObject, body_state};

pub struct Plane2D;

fn set_body_state(body: Rid, state: BodyState, value: impl ToGodot) {
    PhysicsServer2D::singleton().body_set_state(body, state, &value.to_variant());
}

impl Dimension for Plane2D {
    const NAME: &str = "2D";
    const MARGIN: f32 = MARGIN;
    const TOLERANCE: f32 = 2.0;
    const UNIT: &str = "px";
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
    type Pose = Transform2D;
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

    fn launch(ball: &Ball<Self>, velocity: Vec2) -> bool {
        match &ball.kind {
            Kind::Rigid(body) => {
                let (mut body, pose) = (body.clone(), Self::pose_of(ball));
                if body.is_freeze_enabled() {
                    without_errors(|| body.set_freeze_enabled(false));
                    if PhysicsServer2D::singleton().body_get_mode(ball.rid).ord()
                        < BodyMode::RIGID.ord()
                    {
                        without_errors(|| body.set_freeze_enabled(true));
                        return false;
                    }
                    set_body_state(ball.rid, BodyState::TRANSFORM, pose);
                }
                body.set_linear_velocity(velocity.engine());
            }
            Kind::Character(body) => body.clone().set_velocity(velocity.engine()),
        }
        true
    }

    fn pose_of(ball: &Ball<Self>) -> Transform2D {
        let rigid = match &ball.kind {
            Kind::Rigid(body) => Some(body),
            Kind::Character(_) => None,
        };
        launch_pose(&ball.body, ball.rid, rigid).engine()
    }

    fn set_pose(ball: &Ball<Self>, pose: Transform2D) {
        let mut node = ball.node();
        node.set_global_transform(pose);
        node.force_update_transform();
        if matches!(ball.kind, Kind::Rigid(_)) {
            set_body_state(ball.rid, BodyState::TRANSFORM, pose);
        }
    }

    fn global_pose(node: &Gd<Node2D>) -> Transform2D {
        node.get_global_transform()
    }

    fn stand(pose: Transform2D) -> Stand<Vec2> {
        Stand {
            origin: pose.origin.glam(),
            axes: [pose.a.glam(), pose.b.glam()],
        }
    }

    fn moved_to(pose: Transform2D, origin: Vec2) -> Transform2D {
        Transform2D {
            origin: origin.engine(),
            ..pose
        }
    }

    fn followed_parent(node: &Gd<Node2D>) -> Option<Gd<Node2D>> {
        let parent = node.get_parent().filter(|_| !node.is_set_as_top_level());
        parent?.try_cast().ok()
    }

    fn set_top_level(node: &mut Gd<Node2D>, is_on: bool) {
        node.set_as_top_level(is_on);
    }

    fn can_move(body: &Gd<PhysicsBody2D>) -> bool {
        !body.is_dynamic_class_of::<StaticBody2D>()
            || body.is_dynamic_class_of::<AnimatableBody2D>()
    }

    fn is_collision_object(node: &Gd<Node2D>) -> bool {
        node.is_dynamic_class_of::<CollisionObject2D>()
    }

    fn may_be_scenery(node: &Gd<Node2D>) -> bool {
        Self::is_collision_object(node) || node.is_dynamic_class_of::<TileMapLayer>()
    }

    fn is_scenery(node: &Gd<Node2D>) -> bool {
        match_class! { node.clone(),
            _ @ StaticBody2D => true,
            body @ RigidBody2D => body.is_freeze_enabled(),
            area @ Area2D => read_area(area.get_rid()).is_some(),
            map @ TileMapLayer => {
                let is_solid = |tiles: Gd<TileSet>| tiles.get_physics_layers_count() > 0;
                map.is_collision_enabled() && map.get_tile_set().is_some_and(is_solid)
            },
            _ => false,
        }
    }

    fn sightings() -> &'static Mutex<Sightings<Vec2>> {
        static SIGHTINGS: Mutex<Sightings<Vec2>> = Sightings::shared();
        &SIGHTINGS
    }

    fn velocity_of(ball: &Ball<Self>) -> Vec2 {
        match &ball.kind {
            Kind::Rigid(_) => body_state::<Vector2>(ball.rid, BodyState::LINEAR_VELOCITY).glam(),
            Kind::Character(body) => body.get_velocity().glam(),
        }
    }

    fn felt(body: Rid) -> Option<(Field<Vec2>, bool)> {
        let state = PhysicsServer2D::singleton().body_get_direct_state(body)?;
        Some((felt_in(&state), false))
    }

    fn adjust(body: &mut Gd<RigidBody2D>, gain: Vec2, spin_factor: f32) {
        let velocity: Vector2 = body_state(body.get_rid(), BodyState::LINEAR_VELOCITY);
        let spin: f32 = body_state(body.get_rid(), BodyState::ANGULAR_VELOCITY);
        body.set_linear_velocity(velocity + gain.engine());
        body.set_angular_velocity(spin * spin_factor);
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
