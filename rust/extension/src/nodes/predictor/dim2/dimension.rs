//! The predictor in two dimensions.

use std::sync::Mutex;

use arcade_motion_core::predict::backends::godot_2d::SimWorld2D;
use arcade_motion_core::predict::{
    Character, CharacterRules, Field, MotionTest, Placement, SceneQuery,
};
use glam::Vec2;
use godot::classes::physics_server_2d::{BodyMode, BodyState};
use godot::classes::{
    AnimatableBody2D, Area2D, CharacterBody2D, CollisionObject2D, PhysicsBody2D, PhysicsServer2D,
    RigidBody2D, StaticBody2D, TileMapLayer, TileSet,
};
use godot::prelude::*;

use super::character::{MARGIN, MotionTester2D, rules_of};
use super::drawing::DotCanvas;
use super::parameters::{felt_in, launch_pose, read_area, read_sleep_rule};
use super::scene_query::QueryCache2D;
use crate::nodes::predictor::bodies::without_errors;
use crate::nodes::predictor::context::ImportRequest;
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::moving_statics::StaticsWatch;
use crate::nodes::predictor::physics::tick_length;
use crate::nodes::predictor::settings::{CharacterSettings, Defaults};
use crate::nodes::predictor::shot_body::{BodyKind, ShotBody};
use crate::nodes::predictor::state::PredictorState;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::shared::Shared;
use crate::scene::shapes::{PhysicsObject, body_state};

pub struct Dim2;

fn set_body_state(body: Rid, state: BodyState, value: impl ToGodot) {
    PhysicsServer2D::singleton().body_set_state(body, state, &value.to_variant());
}

impl Dimension for Dim2 {
    const NAME: &str = "2D";
    const CLASS: &str = "ShotPredictor";
    const MARGIN: f32 = MARGIN;
    const CLEARANCE: f32 = 1.125 * MARGIN;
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
    type World = SimWorld2D;
    type QueryCache = QueryCache2D;
    type MotionTester = MotionTester2D;
    type Canvas = DotCanvas;

    fn rid_of(body: &Gd<PhysicsBody2D>) -> Rid {
        body.get_rid()
    }

    fn space_of(body: Rid) -> Rid {
        PhysicsObject::Body(body).space()
    }

    fn has_shape(ball: &ShotBody<Self>) -> bool {
        let object = PhysicsObject::Body(ball.rid);
        let mut indices = object.enabled_indices(&ball.body);
        indices.any(|index| object.shape(index).is_some())
    }

    fn open<'a>(
        cache: &'a mut QueryCache2D,
        ball: &ShotBody<Self>,
        space: Rid,
        request: ImportRequest,
    ) -> Option<(SimWorld2D, impl SceneQuery<SimWorld2D> + use<'a>)> {
        cache.open(ball, space, request)
    }

    fn launch(ball: &ShotBody<Self>, velocity: Vec2) -> bool {
        match &ball.kind {
            BodyKind::Rigid(body) => {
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
            BodyKind::Character(body) => body.clone().set_velocity(velocity.engine()),
        }
        true
    }

    fn pose_of(ball: &ShotBody<Self>) -> Transform2D {
        let rigid = match &ball.kind {
            BodyKind::Rigid(body) => Some(body),
            BodyKind::Character(_) => None,
        };
        launch_pose(&ball.body, ball.rid, rigid).engine()
    }

    fn set_pose(ball: &ShotBody<Self>, pose: Transform2D) {
        let mut node = ball.node();
        node.set_global_transform(pose);
        node.force_update_transform();
        if matches!(ball.kind, BodyKind::Rigid(_)) {
            set_body_state(ball.rid, BodyState::TRANSFORM, pose);
        }
    }

    fn global_pose(node: &Gd<Node2D>) -> Transform2D {
        node.get_global_transform()
    }

    fn placement(pose: Transform2D) -> Placement<Vec2> {
        Placement {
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

    fn may_be_static(node: &Gd<Node2D>) -> bool {
        Self::is_collision_object(node) || node.is_dynamic_class_of::<TileMapLayer>()
    }

    fn is_static(node: &Gd<Node2D>) -> bool {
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

    fn statics_watch() -> &'static Mutex<StaticsWatch<Vec2>> {
        static WATCH: Mutex<StaticsWatch<Vec2>> = StaticsWatch::shared();
        &WATCH
    }

    fn velocity_of(ball: &ShotBody<Self>) -> Vec2 {
        match &ball.kind {
            BodyKind::Rigid(_) => {
                body_state::<Vector2>(ball.rid, BodyState::LINEAR_VELOCITY).glam()
            }
            BodyKind::Character(body) => body.get_velocity().glam(),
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

    fn halt(ball: &ShotBody<Self>) {
        match &ball.kind {
            BodyKind::Rigid(body) => {
                let mut body = body.clone();
                body.set_linear_velocity(Vector2::ZERO);
                body.set_angular_velocity(0.0);
            }
            BodyKind::Character(body) => body.clone().set_velocity(Vector2::ZERO),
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

    fn rules(
        body: &Gd<CharacterBody2D>,
        space: Rid,
        ball: &CharacterSettings,
    ) -> CharacterRules<Vec2> {
        rules_of(body, space, ball)
    }

    fn sweep(
        tester: &mut MotionTester2D,
        body: &Gd<CharacterBody2D>,
    ) -> impl FnMut(Vec2, Vec2) -> MotionTest<Vec2> {
        tester.for_body(body)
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

    fn has_moved(canvas: &mut DotCanvas, node: &Gd<Node2D>) -> bool {
        let transform = node.get_global_transform();
        std::mem::replace(&mut canvas.transform, transform) != transform
    }

    fn queue_redraw(_: &Shared<PredictorState<Self>>, node: &mut Gd<Node2D>) {
        node.queue_redraw();
    }
}
