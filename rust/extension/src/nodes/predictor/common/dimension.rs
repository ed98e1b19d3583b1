//! [`Dimension`], for whichever dimension this is compiled in.

use std::sync::Mutex;

use arcade_motion_core::predict::{
    CharacterStep, Directions, Field, MotionTest, Placement, SceneQuery,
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
use super::{overlaps, stand_in};
use crate::nodes::predictor::context::ImportRequest;
use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::moving_statics::StaticsWatch;
use crate::nodes::predictor::physics::tick_length;
use crate::nodes::predictor::settings::{CharacterContext, Defaults, Launch, PathStyle};
use crate::nodes::predictor::shot_body::{BodyKind, ShotBody};
use crate::nodes::predictor::state::PredictorState;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::shared::Shared;
use crate::scene::index;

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
    type Object = CollisionObject;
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

    fn space_of_area(area: &Gd<CollisionObject>) -> Rid {
        PhysicsServer::singleton().area_get_space(area.get_rid())
    }

    fn space_of_world(node: &Gd<BaseNode>) -> Rid {
        own::space_of_world(node)
    }

    fn set_space(body: Rid, space: Rid) {
        PhysicsServer::singleton().body_set_space(body, space);
    }

    fn as_area(node: &Gd<Node>) -> Option<Gd<CollisionObject>> {
        node.clone().try_cast::<Area>().ok().map(Gd::upcast)
    }

    fn new_character() -> Gd<PhysicsBody> {
        CharacterBody::new_alloc().upcast()
    }

    fn hide(body: &Gd<PhysicsBody>) {
        stand_in::hide(body);
    }

    fn bare_copy(root: Gd<CollisionObject>) -> Gd<PhysicsBody> {
        stand_in::bare_copy(root)
    }

    fn imitate_area(body: &Gd<PhysicsBody>, area: &Gd<CollisionObject>, space: Rid) {
        stand_in::imitate_area(body, area, space);
    }

    fn move_to_muzzle(ball: &ShotBody<Self>, space: Rid) {
        stand_in::move_to_muzzle(&ball.body, &ball.host.clone().cast(), space);
    }

    fn prepare_projectile(
        projectile: &Gd<CollisionObject>,
        stand_in: &ShotBody<Self>,
        parent: &Gd<Node>,
    ) {
        stand_in::prepare_projectile(projectile, &stand_in.body, parent);
    }

    fn copy_throwers(ball: &ShotBody<Self>, aimed: &ShotBody<Self>) {
        stand_in::copy_throwers(&ball.body, &aimed.body, ball.stands_for.is_some());
    }

    fn has_shape(ball: &ShotBody<Self>) -> bool {
        match ball.area() {
            Some(area) => !stand_in::shapes_of(area).is_empty(),
            None => own::has_shape(ball),
        }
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

    fn launch(ball: &ShotBody<Self>, launch: Launch<VecN>) -> bool {
        let body = match &ball.kind {
            BodyKind::Rigid(body) => body,
            BodyKind::Character(body) => {
                Self::set_velocity(ball, Self::along_free_axes(body, launch.velocity));
                return true;
            }
        };
        let is_free = own::launch(&mut body.clone(), own::pose_of(ball), launch.velocity);
        if let Some(spin) = launch
            .spin
            .filter(|_| is_free && !body.is_lock_rotation_enabled())
        {
            body.clone().set_angular_velocity(own::spin_of(spin));
        }
        is_free
    }

    fn pose_of(ball: &ShotBody<Self>) -> Pose {
        match ball.area() {
            Some(area) => area.get_global_transform(),
            None => own::pose_of(ball),
        }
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

    fn velocity_of(ball: &ShotBody<Self>) -> Option<VecN> {
        let velocity = match (&ball.kind, ball.area()) {
            (_, Some(area)) => area.get("velocity").try_to().ok()?,
            (BodyKind::Rigid(_), _) => read_body_state(ball.rid, BodyState::LINEAR_VELOCITY),
            (BodyKind::Character(body), _) => body.get_velocity(),
        };
        Some(velocity.glam())
    }

    fn set_velocity(ball: &ShotBody<Self>, velocity: VecN) {
        let velocity = velocity.engine();
        match (&ball.kind, ball.area()) {
            (_, Some(_)) if Self::velocity_of(ball).is_none() => {}
            (_, Some(area)) => area.clone().set("velocity", &velocity.to_variant()),
            (BodyKind::Rigid(body), _) => body.clone().set_linear_velocity(velocity),
            (BodyKind::Character(body), _) => body.clone().set_velocity(velocity),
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
            BodyKind::Character(_) => Self::set_velocity(ball, VecN::ZERO),
        }
    }

    fn has_settled(body: &Gd<RigidBody>, space: Rid, still_time: &mut f32) -> bool {
        let (velocity, spin) = velocity_and_spin(body.get_rid());
        let (speed_squared, spin) = (velocity.length_squared(), own::spin_speed(spin));
        read_sleep_rule(space).tick(still_time, speed_squared, spin, tick_length())
            || read_body_state(body.get_rid(), BodyState::SLEEPING)
    }

    fn position_of(node: &Gd<BaseNode>) -> VecN {
        node.get_global_position().glam()
    }

    fn set_position(node: &mut Gd<BaseNode>, position: VecN) {
        node.set_global_position(position.engine());
    }

    fn context_of(body: &Gd<CharacterBody>, space: Rid) -> CharacterContext<VecN> {
        CharacterContext {
            field: read_field(space),
            floats: floats(body),
            free_axes: own::free_axes(body),
            tick_length: tick_length(),
        }
    }

    fn floats(body: &Gd<CharacterBody>) -> bool {
        floats(body)
    }

    fn is_on_floor(body: &Gd<CharacterBody>) -> bool {
        body.is_on_floor()
    }

    fn has_slid(body: &Gd<CharacterBody>) -> bool {
        body.is_on_floor() || body.get_real_velocity() != VectorN::ZERO
    }

    fn extra_margin(body: &Gd<CharacterBody>, step: CharacterStep) -> f32 {
        match step {
            CharacterStep::Slide => (body.get_safe_margin() - own::MARGIN).max(0.0),
            _ => 0.0,
        }
    }

    fn has_force_areas(tree: &Gd<SceneTree>) -> bool {
        let acts = |area: &Gd<Area>| read_area(area.get_rid(), Pose::default).is_some();
        !index::select(tree, |_| true, acts).is_empty()
    }

    fn sweep<'a>(
        tester: &'a mut MotionTester,
        ball_and_body: (&ShotBody<Self>, &Gd<CharacterBody>),
        space: Rid,
        step: (CharacterStep, bool),
    ) -> impl FnMut(VecN, VecN) -> MotionTest<VecN> + use<'a> {
        tester.for_body(ball_and_body, space, step)
    }

    fn has_striker(ball: &ShotBody<Self>, space: Rid, stride: VecN) -> bool {
        overlaps::has_striker(&ball.body, (own::pose_of(ball), space), stride)
    }

    fn pointer_distance(node: &Gd<BaseNode>, at: Vector2) -> Option<f32> {
        own::pointer_distance(node, at)
    }

    fn drag_vector(node: &Gd<BaseNode>, drag: [Vector2; 2], own: &own::DragSettings) -> VecN {
        own::drag_vector(node, drag, own)
    }

    fn turn_axes(node: &Gd<BaseNode>, settings: &own::DragSettings) -> [VecN; 2] {
        own::turn_axes(node, settings)
    }

    fn search_directions(settings: &own::DragSettings) -> Directions<VecN> {
        own::search_directions(settings)
    }

    fn is_visible(node: &Gd<BaseNode>) -> bool {
        node.is_visible_in_tree()
    }

    fn has_moved(canvas: &mut own::Canvas, node: &Gd<BaseNode>, style: &PathStyle) -> bool {
        canvas.has_moved(node, style)
    }

    fn queue_redraw(state: &Shared<PredictorState<Self>>, node: &mut Gd<BaseNode>) {
        own::queue_redraw(state, node);
    }
}
