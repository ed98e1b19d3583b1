//! The predictor in three dimensions.

use std::sync::Mutex;

use arcade_motion_core::predict::backends::spheres::SimWorld3D;
use arcade_motion_core::predict::{
    Character, CharacterRules, Field, MotionTest, Placement, SceneQuery,
};
use glam::Vec3;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{
    AnimatableBody3D, Area3D, CharacterBody3D, CollisionObject3D, PhysicsBody3D, PhysicsServer3D,
    RigidBody3D, StaticBody3D,
};
use godot::prelude::*;

use super::bodies::{free_axes, is_asleep, launch_pose, read_effect, velocities_of};
use super::character::{MARGIN, MotionTester3D, rules_of};
use super::drawing::Cylinders;
use super::engine::sleep_rule;
use super::pointer::{CameraPlane, DragSettings};
use super::scene_query::QueryCache3D;
use crate::nodes::predictor::context::ImportRequest;
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::moving_statics::StaticsWatch;
use crate::nodes::predictor::physics::tick_length;
use crate::nodes::predictor::settings::{CharacterSettings, Defaults};
use crate::nodes::predictor::shot_body::{BodyKind, ShotBody};
use crate::nodes::predictor::state::PredictorState;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::shared::Shared;

pub struct Dim3;

fn set_server_pose(body: Rid, pose: Transform3D) {
    PhysicsServer3D::singleton().body_set_state(body, BodyState::TRANSFORM, &pose.to_variant());
}

impl Dimension for Dim3 {
    const NAME: &str = "3D";
    const CLASS: &str = "ShotPredictor3D";
    const MARGIN: f32 = MARGIN;
    // Jolt's rounded edges and its tolerances are within this.
    const CLEARANCE: f32 = MARGIN + 0.03;
    const TOLERANCE: f32 = 0.02;
    const UNIT: &str = "m";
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
    type Pose = Transform3D;
    type Body = PhysicsBody3D;
    type Rigid = RigidBody3D;
    type Character = CharacterBody3D;
    type DragSettings = DragSettings;
    type World = SimWorld3D;
    type QueryCache = QueryCache3D;
    type MotionTester = MotionTester3D;
    type Canvas = Cylinders;

    fn rid_of(body: &Gd<PhysicsBody3D>) -> Rid {
        body.get_rid()
    }

    fn space_of(body: Rid) -> Rid {
        PhysicsServer3D::singleton().body_get_space(body)
    }

    fn has_shape(ShotBody { body, rid, .. }: &ShotBody<Self>) -> bool {
        let count = PhysicsServer3D::singleton().body_get_shape_count(*rid);
        (0..count).any(|index| !body.is_shape_owner_disabled(body.shape_find_owner(index)))
    }

    fn open<'a>(
        cache: &'a mut QueryCache3D,
        ball: &ShotBody<Self>,
        space: Rid,
        request: ImportRequest,
    ) -> Option<(SimWorld3D, impl SceneQuery<SimWorld3D> + use<'a>)> {
        cache.open(ball, space, request)
    }

    fn along_free_axes(body: &Gd<CharacterBody3D>, velocity: Vec3) -> Vec3 {
        velocity * free_axes(body.upcast_ref())
    }

    fn launch(ball: &ShotBody<Self>, velocity: Vec3) -> bool {
        match &ball.kind {
            BodyKind::Rigid(body) => {
                let (mut body, pose) = (body.clone(), Self::pose_of(ball));
                let [_, spin] = velocities_of(&PhysicsServer3D::singleton(), ball.rid);
                if body.is_freeze_enabled() {
                    body.set_freeze_enabled(false);
                    set_server_pose(ball.rid, pose);
                }
                body.set_linear_velocity(velocity.engine());
                if !body.is_lock_rotation_enabled() {
                    body.set_angular_velocity(spin.engine());
                }
            }
            BodyKind::Character(body) => {
                let velocity = velocity * free_axes(body.upcast_ref());
                body.clone().set_velocity(velocity.engine());
            }
        }
        true
    }

    fn pose_of(ball: &ShotBody<Self>) -> Transform3D {
        let rigid = match &ball.kind {
            BodyKind::Rigid(body) => Some(body),
            BodyKind::Character(_) => None,
        };
        launch_pose(&ball.body, ball.rid, rigid)
    }

    fn set_pose(ball: &ShotBody<Self>, pose: Transform3D) {
        let mut node = ball.node();
        node.set_global_transform(pose);
        node.force_update_transform();
        if matches!(ball.kind, BodyKind::Rigid(_)) {
            set_server_pose(ball.rid, pose);
        }
    }

    fn global_pose(node: &Gd<Node3D>) -> Transform3D {
        node.get_global_transform()
    }

    fn placement(pose: Transform3D) -> Placement<Vec3> {
        Placement {
            origin: pose.origin.glam(),
            axes: [pose.basis.col_a(), pose.basis.col_b()].map(Vector3::glam),
        }
    }

    fn moved_to(pose: Transform3D, origin: Vec3) -> Transform3D {
        Transform3D::new(pose.basis, origin.engine())
    }

    fn followed_parent(node: &Gd<Node3D>) -> Option<Gd<Node3D>> {
        node.get_parent_node_3d()
    }

    fn set_top_level(node: &mut Gd<Node3D>, is_on: bool) {
        node.set_as_top_level(is_on);
    }

    fn can_move(body: &Gd<PhysicsBody3D>) -> bool {
        !body.is_dynamic_class_of::<StaticBody3D>()
            || body.is_dynamic_class_of::<AnimatableBody3D>()
    }

    fn is_collision_object(node: &Gd<Node3D>) -> bool {
        node.is_dynamic_class_of::<CollisionObject3D>()
    }

    // A build of the engine may lack grid maps and CSG, so those are known by name.
    fn may_be_static(node: &Gd<Node3D>) -> bool {
        Self::is_collision_object(node) || node.is_class("GridMap") || node.is_class("CSGShape3D")
    }

    fn is_static(node: &Gd<Node3D>) -> bool {
        match_class! { node.clone(),
            _ @ StaticBody3D => true,
            body @ RigidBody3D => body.is_freeze_enabled(),
            area @ Area3D => read_effect(area.get_rid(), Transform3D::default).is_some(),
            _ => node.is_class("GridMap") || node.get("use_collision").booleanize(),
        }
    }

    fn statics_watch() -> &'static Mutex<StaticsWatch<Vec3>> {
        static WATCH: Mutex<StaticsWatch<Vec3>> = StaticsWatch::shared();
        &WATCH
    }

    fn velocity_of(ball: &ShotBody<Self>) -> Vec3 {
        match &ball.kind {
            BodyKind::Rigid(_) => velocities_of(&PhysicsServer3D::singleton(), ball.rid)[0],
            BodyKind::Character(body) => body.get_velocity().glam(),
        }
    }

    fn felt(body: Rid) -> Option<(Field<Vec3>, bool)> {
        let state = PhysicsServer3D::singleton().body_get_direct_state(body)?;
        let field = Field {
            gravity: state.get_total_gravity().glam(),
            linear_damp: state.get_total_linear_damp(),
            angular_damp: state.get_total_angular_damp(),
        };
        Some((field, state.is_class("JoltPhysicsDirectBodyState3D")))
    }

    fn adjust(body: &mut Gd<RigidBody3D>, gain: Vec3, spin_factor: f32) {
        let [velocity, spin] = velocities_of(&PhysicsServer3D::singleton(), body.get_rid());
        let gain = gain * free_axes(body.upcast_ref());
        body.set_linear_velocity((velocity + gain).engine());
        body.set_angular_velocity((spin * spin_factor).engine());
    }

    fn halt(ball: &ShotBody<Self>) {
        match &ball.kind {
            BodyKind::Rigid(body) => {
                let mut body = body.clone();
                body.set_linear_velocity(Vector3::ZERO);
                body.set_angular_velocity(Vector3::ZERO);
            }
            BodyKind::Character(body) => body.clone().set_velocity(Vector3::ZERO),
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

    fn rules(
        body: &Gd<CharacterBody3D>,
        space: Rid,
        ball: &CharacterSettings,
    ) -> CharacterRules<Vec3> {
        rules_of(body, space, ball)
    }

    fn sweep(
        tester: &mut MotionTester3D,
        body: &Gd<CharacterBody3D>,
    ) -> impl FnMut(Vec3, Vec3) -> MotionTest<Vec3> {
        tester.for_body(body)
    }

    fn pointer_distance(body: &Gd<PhysicsBody3D>, at: Vector2) -> Option<f32> {
        CameraPlane::of(body).map(|view| view.distance_to_body(at))
    }

    fn drag_vector(body: &Gd<PhysicsBody3D>, drag: [Vector2; 2], settings: &DragSettings) -> Vec3 {
        CameraPlane::of(body).map_or(Vec3::ZERO, |view| view.drag(drag, settings))
    }

    fn is_visible(node: &Gd<Node3D>) -> bool {
        node.is_visible_in_tree()
    }

    fn queue_redraw(state: &Shared<PredictorState<Self>>, node: &mut Gd<Node3D>) {
        Cylinders::queue(state, node);
    }
}
