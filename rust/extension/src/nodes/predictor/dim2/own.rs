//! What the common code takes from 2D. See `Dimension` for the meaning of each item.

use arcade_motion_core::predict::{Directions, Placement};
use glam::{Vec2, Vec3};
pub use godot::classes::{
    AnimatableBody2D as AnimatableBody, Area2D as Area, CharacterBody2D as CharacterBody,
    CollisionObject2D as CollisionObject, Node2D as BaseNode, PhysicsBody2D as PhysicsBody,
    PhysicsDirectBodyState2D as DirectBodyState, PhysicsServer2D as PhysicsServer,
    PhysicsShapeQueryParameters2D as ShapeQuery, PhysicsTestMotionParameters2D as TestParameters,
    PhysicsTestMotionResult2D as TestResult, RigidBody2D as RigidBody, Shape2D as Shape,
    StaticBody2D as StaticBody, character_body_2d as character_body,
    collision_object_2d as collision_object, physics_server_2d as physics_server,
};
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use physics_server::{BodyMode, BodyState};

pub use super::Dim2 as Dim;
use super::common::server::set_body_state;
pub use super::drawing::DotCanvas as Canvas;
use super::parameters::launch_pose;
pub use super::scene_query::QueryCache2D as QueryCache;
use crate::nodes::predictor::bodies::without_errors;
use crate::nodes::predictor::settings::Defaults;
use crate::nodes::predictor::shot_body::ShotBody;
use crate::nodes::predictor::state::PredictorState;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::direct;
use crate::runtime::shared::Shared;
use crate::scene::shapes::PhysicsObject;

pub type World = arcade_motion_core::predict::backends::godot_2d::SimWorld2D;
pub type VecN = Vec2;
pub type VectorN = Vector2;
pub type Pose = Transform2D;
pub type Spin = f32;
pub type DragSettings = ();

pub const NAME: &str = "2D";
pub const CLASS: &str = "ShotPredictor";
pub const UNIT: &str = "px";
pub const MARGIN: f32 = 0.08;
pub const CLEARANCE: f32 = 1.125 * MARGIN;
/// A character that bounces is set this far clear, which spares the next sweep from pushing it out.
pub const LIFT: f32 = 1.25 * MARGIN;
pub const TOLERANCE: f32 = 2.0;
pub const DEFAULTS: Defaults<Vec2> = Defaults {
    launch_velocity: Vec2::new(400.0, -600.0),
    deceleration: 250.0,
    rest_speed: 5.0,
    departure_length: 160.0,
    max_speed: 1500.0,
    spacing: 20.0,
    width: 6.0,
    fade_length: 160.0,
    marker_size: 32.0,
    least_bounce_speed: 40.0,
};
/// What `move_and_slide` depends on in this dimension alone.
pub const SLIDE_PROPERTIES: &[&str] = &[];

pub fn space_of(body: Rid) -> Rid {
    PhysicsObject::Body(body).space()
}

pub fn space_of_world(node: &Gd<Node2D>) -> Rid {
    (node.get_world_2d()).map_or(Rid::Invalid, |world| world.get_space())
}

/// Where `pose` is and which way it points, without its scale.
pub fn rigid_part(pose: Transform2D) -> Transform2D {
    Transform2D::from_angle_origin(pose.rotation(), pose.origin)
}

pub fn is_flat(pose: Transform2D) -> bool {
    !pose.determinant().is_normal()
}

pub fn spin_of(spin: Vec3) -> Spin {
    spin.z
}

pub fn has_shape(ball: &ShotBody<Dim>) -> bool {
    let object = PhysicsObject::Body(ball.rid);
    let mut indices = object.enabled_indices(&ball.body);
    indices.any(|index| object.shape(index).is_some())
}

pub fn launch(body: &mut Gd<RigidBody>, pose: Transform2D, velocity: Vec2) -> bool {
    if body.is_freeze_enabled() {
        without_errors(|| body.set_freeze_enabled(false));
        if PhysicsServer::singleton()
            .body_get_mode(body.get_rid())
            .ord()
            < BodyMode::RIGID.ord()
        {
            without_errors(|| body.set_freeze_enabled(true));
            return false;
        }
        set_body_state(body.get_rid(), BodyState::TRANSFORM, pose);
    }
    body.set_linear_velocity(velocity.engine());
    true
}

pub fn pose_of(ball: &ShotBody<Dim>) -> Transform2D {
    launch_pose(&ball.body, ball.rid, ball.rigid()).engine()
}

pub fn global_pose(node: &Gd<Node2D>) -> Transform2D {
    direct::global_transform(node).unwrap_or_default().engine()
}

pub fn placement(pose: Transform2D) -> Placement<Vec2> {
    Placement {
        origin: pose.origin.glam(),
        axes: [pose.a.glam(), pose.b.glam()],
    }
}

pub fn followed_parent(node: &Gd<Node2D>) -> Option<Gd<Node2D>> {
    let parent = node.get_parent().filter(|_| !node.is_set_as_top_level());
    parent?.try_cast().ok()
}

pub fn pointer_distance(body: &Gd<Node2D>, at: Vector2) -> Option<f32> {
    let point = body.get_canvas_transform().affine_inverse() * at;
    Some(point.distance_to(body.get_global_position()))
}

pub fn drag_vector(body: &Gd<Node2D>, [from, to]: [Vector2; 2], (): &()) -> Vec2 {
    let to_world = body.get_canvas_transform().affine_inverse();
    to_world.basis_xform(to - from).glam()
}

pub fn queue_redraw(_: &Shared<PredictorState<Dim>>, node: &mut Gd<Node2D>) {
    node.queue_redraw();
}

pub fn turn_axes(_: &Gd<Node2D>, (): &()) -> [Vec2; 2] {
    Vec2::AXES
}

pub fn search_directions((): &()) -> Directions<Vec2> {
    Directions {
        axes: [Vec2::X, Vec2::Y, Vec2::ZERO],
        loft: 0.0,
        is_loft_free: false,
    }
}

pub fn free_axes(_: &PhysicsBody) -> Vec2 {
    Vec2::ONE
}

pub fn spin_speed(spin: Spin) -> f32 {
    spin.abs()
}

pub fn is_map(node: &Gd<Node2D>) -> bool {
    node.is_dynamic_class_of::<TileMapLayer>()
}

pub fn is_solid_map(node: &Gd<Node2D>) -> bool {
    let is_solid = |tiles: Gd<TileSet>| tiles.get_physics_layers_count() > 0;
    let map = node.clone().try_cast::<TileMapLayer>();
    map.is_ok_and(|map| map.is_collision_enabled() && map.get_tile_set().is_some_and(is_solid))
}
