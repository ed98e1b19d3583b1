//! [`Dimension`], for whichever dimension this is compiled in.

use std::sync::Mutex;

use arcade_motion_core::predict::{
    Character, CharacterRules, Field, MotionTest, Placement, SceneQuery,
};
use godot::prelude::*;

use super::character::{MotionTester, floats};
use super::own::physics_server::BodyState;
use super::own::{
    self, AnimatableBody, Area, BaseNode, CharacterBody, CollisionObject, PhysicsBody,
    PhysicsServer, Pose, RigidBody, Spin, StaticBody, VecN, VectorN,
};
use super::server::{
    felt_in, read_area, read_body_state, read_field, read_sleep_rule, set_body_state,
};
use crate::nodes::predictor::context::ImportRequest;
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::moving_statics::StaticsWatch;
use crate::nodes::predictor::physics::tick_length;
use crate::nodes::predictor::settings::{CharacterSettings, Defaults};
use crate::nodes::predictor::shot_body::{BodyKind, ShotBody};
use crate::nodes::predictor::state::PredictorState;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::shared::Shared;

fn velocity_and_spin(body: Rid) -> (VectorN, Spin) {
    let velocity = read_body_state(body, BodyState::LINEAR_VELOCITY);
    (velocity, read_body_state(body, BodyState::ANGULAR_VELOCITY))
}

impl Dimension for own::Dim {
    const NAME: &str = own::NAME;
    const CLASS: &str = own::CLASS;
    const MARGIN: f32 = own::MARGIN;
    const CLEARANCE: f32 = own::CLEARANCE;
    const TOLERANCE: f32 = own::TOLERANCE;
    const UNIT: &str = own::UNIT;
    const DEFAULTS: Defaults<VecN> = own::DEFAULTS;

    type Vector = VecN;
    type Node = BaseNode;
    type Pose = Pose;
    type Body = PhysicsBody;
    type Rigid = RigidBody;
    type Character = CharacterBody;
    type DragSettings = own::DragSettings;
    type World = own::World;
    type QueryCache = own::QueryCache;
    type MotionTester = MotionTester;
    type Canvas = own::Canvas;

    fn rid_of(body: &Gd<PhysicsBody>) -> Rid {
        body.get_rid()
    }

    fn space_of(body: Rid) -> Rid {
        own::space_of(body)
    }

    fn has_shape(ball: &ShotBody<Self>) -> bool {
        own::has_shape(ball)
    }

    fn open<'a>(
        cache: &'a mut own::QueryCache,
        ball: &ShotBody<Self>,
        space: Rid,
        request: ImportRequest,
    ) -> Option<(own::World, impl SceneQuery<own::World> + use<'a>)> {
        cache.open(ball, space, request)
    }

    fn along_free_axes(body: &Gd<CharacterBody>, velocity: VecN) -> VecN {
        velocity * own::free_axes(body)
    }

    fn launch(ball: &ShotBody<Self>, velocity: VecN) -> bool {
        own::launch(ball, velocity)
    }

    fn pose_of(ball: &ShotBody<Self>) -> Pose {
        own::pose_of(ball)
    }

    fn set_pose(ball: &ShotBody<Self>, pose: Pose) {
        let mut node = ball.node();
        node.set_global_transform(pose);
        node.force_update_transform();
        if ball.rigid().is_some() {
            set_body_state(ball.rid, BodyState::TRANSFORM, pose);
        }
    }

    fn global_pose(node: &Gd<BaseNode>) -> Pose {
        own::global_pose(node)
    }

    fn placement(pose: Pose) -> Placement<VecN> {
        own::placement(pose)
    }

    fn moved_to(pose: Pose, origin: VecN) -> Pose {
        let origin = origin.engine();
        Pose { origin, ..pose }
    }

    fn followed_parent(node: &Gd<BaseNode>) -> Option<Gd<BaseNode>> {
        own::followed_parent(node)
    }

    fn set_top_level(node: &mut Gd<BaseNode>, is_on: bool) {
        node.set_as_top_level(is_on);
    }

    fn can_move(body: &Gd<PhysicsBody>) -> bool {
        !body.is_dynamic_class_of::<StaticBody>() || body.is_dynamic_class_of::<AnimatableBody>()
    }

    fn is_collision_object(node: &Gd<BaseNode>) -> bool {
        node.is_dynamic_class_of::<CollisionObject>()
    }

    fn may_be_static(node: &Gd<BaseNode>) -> bool {
        Self::is_collision_object(node) || own::is_map(node)
    }

    fn is_static(node: &Gd<BaseNode>) -> bool {
        match_class! { node.clone(),
            _ @ StaticBody => true,
            body @ RigidBody => body.is_freeze_enabled(),
            area @ Area => read_area(area.get_rid(), Pose::default).is_some(),
            _ => own::is_solid_map(node),
        }
    }

    fn statics_watch() -> &'static Mutex<StaticsWatch<VecN>> {
        static WATCH: Mutex<StaticsWatch<VecN>> = StaticsWatch::shared();
        &WATCH
    }

    fn velocity_of(ball: &ShotBody<Self>) -> VecN {
        match &ball.kind {
            BodyKind::Rigid(_) => velocity_and_spin(ball.rid).0.glam(),
            BodyKind::Character(body) => body.get_velocity().glam(),
        }
    }

    fn felt(body: Rid) -> Option<(Field<VecN>, bool)> {
        let state = PhysicsServer::singleton().body_get_direct_state(body)?;
        let is_jolt = state.is_class("JoltPhysicsDirectBodyState3D");
        Some((felt_in(&state), is_jolt))
    }

    fn adjust(body: &mut Gd<RigidBody>, gain: VecN, spin_factor: f32) {
        let (velocity, spin) = velocity_and_spin(body.get_rid());
        let gain = gain * own::free_axes(body);
        body.set_linear_velocity(velocity + gain.engine());
        body.set_angular_velocity(spin * spin_factor);
    }

    fn halt(ball: &ShotBody<Self>) {
        match &ball.kind {
            BodyKind::Rigid(body) => {
                body.clone().set_linear_velocity(VectorN::ZERO);
                body.clone().set_angular_velocity(Spin::default());
            }
            BodyKind::Character(body) => body.clone().set_velocity(VectorN::ZERO),
        }
    }

    fn has_settled(body: &Gd<RigidBody>, space: Rid, still_time: &mut f32) -> bool {
        let (velocity, spin) = velocity_and_spin(body.get_rid());
        let (speed_squared, spin) = (velocity.length_squared(), own::spin_speed(spin));
        read_sleep_rule(space).tick(still_time, speed_squared, spin, tick_length())
            || read_body_state(body.get_rid(), BodyState::SLEEPING)
    }

    fn motion_of(body: &Gd<CharacterBody>) -> [VecN; 2] {
        [body.get_global_position(), body.get_velocity()].map(ToGlam::glam)
    }

    fn place(body: &mut Gd<CharacterBody>, character: &Character<VecN>) {
        body.set_velocity(character.velocity.engine());
        body.set_global_position(character.position.engine());
    }

    fn rules(
        body: &Gd<CharacterBody>,
        space: Rid,
        settings: &CharacterSettings,
    ) -> CharacterRules<VecN> {
        let field = || read_field(space).at(body.get_global_position().glam());
        let gravity = (!floats(body)).then(|| field().gravity * own::free_axes(body));
        settings.rules(gravity, tick_length())
    }

    fn sweep(
        tester: &mut MotionTester,
        body: &Gd<CharacterBody>,
    ) -> impl FnMut(VecN, VecN) -> MotionTest<VecN> {
        tester.for_body(body)
    }

    fn pointer_distance(body: &Gd<PhysicsBody>, at: Vector2) -> Option<f32> {
        own::pointer_distance(body, at)
    }

    fn drag_vector(body: &Gd<PhysicsBody>, drag: [Vector2; 2], own: &own::DragSettings) -> VecN {
        own::drag_vector(body, drag, own)
    }

    fn is_visible(node: &Gd<BaseNode>) -> bool {
        node.is_visible_in_tree()
    }

    fn has_moved(canvas: &mut own::Canvas, node: &Gd<BaseNode>) -> bool {
        own::has_moved(canvas, node)
    }

    fn queue_redraw(state: &Shared<PredictorState<Self>>, node: &mut Gd<BaseNode>) {
        own::queue_redraw(state, node);
    }
}
