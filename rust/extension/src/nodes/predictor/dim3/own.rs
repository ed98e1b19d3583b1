//! What the common code takes from 3D. See `Dimension` for the meaning of each item.

use arcade_motion_core::predict::{Directions, Placement};
use glam::Vec3;
pub use godot::classes::{
    AnimatableBody3D as AnimatableBody, Area3D as Area, CharacterBody3D as CharacterBody,
    CollisionObject3D as CollisionObject, Node3D as BaseNode, PhysicsBody3D as PhysicsBody,
    PhysicsDirectBodyState3D as DirectBodyState, PhysicsServer3D as PhysicsServer,
    PhysicsShapeQueryParameters3D as ShapeQuery, PhysicsTestMotionParameters3D as TestParameters,
    PhysicsTestMotionResult3D as TestResult, RigidBody3D as RigidBody, Shape3D as Shape,
    StaticBody3D as StaticBody, character_body_3d as character_body,
    collision_object_3d as collision_object, physics_server_3d as physics_server,
};
use godot::prelude::*;
use physics_server::BodyState;

pub use super::Dim3 as Dim;
pub use super::bodies::free_axes;
use super::bodies::launch_pose;
use super::common::server::{read_body_state, set_body_state};
pub use super::drawing::PathMeshes as Canvas;
pub use super::pointer::DragSettings;
use super::pointer::{CameraPlane, DragPlane};
pub use super::scene_query::QueryCache3D as QueryCache;
use crate::nodes::predictor::settings::Defaults;
use crate::nodes::predictor::shot_body::ShotBody;
use crate::nodes::predictor::state::PredictorState;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::shared::Shared;

pub type World = arcade_motion_core::predict::backends::spheres::SimWorld3D;
pub type VecN = Vec3;
pub type VectorN = Vector3;
pub type Pose = Transform3D;
pub type Spin = Vector3;

pub const NAME: &str = "3D";
pub const CLASS: &str = "ShotPredictor3D";
pub const UNIT: &str = "m";
pub const MARGIN: f32 = 0.001;
/// Jolt's rounded edges and its tolerances are within this.
pub const CLEARANCE: f32 = MARGIN + 0.03;
pub const LIFT: f32 = 0.0;
pub const TOLERANCE: f32 = 0.02;
pub const DEFAULTS: Defaults<Vec3> = Defaults {
    launch_velocity: Vec3::new(0.0, 6.0, -5.0),
    deceleration: 2.5,
    rest_speed: 0.05,
    departure_length: 1.5,
    max_speed: 20.0,
    spacing: 0.25,
    width: 0.05,
    fade_length: 2.0,
    marker_size: 0.6,
    least_bounce_speed: 0.4,
};
/// What `move_and_slide` depends on in this dimension alone.
pub const SLIDE_PROPERTIES: &[&str] = &[
    "axis_lock_linear_x",
    "axis_lock_linear_y",
    "axis_lock_linear_z",
];

pub fn space_of(body: Rid) -> Rid {
    PhysicsServer::singleton().body_get_space(body)
}

pub fn space_of_world(node: &Gd<Node3D>) -> Rid {
    (node.get_world_3d()).map_or(Rid::Invalid, |world| world.get_space())
}

/// Where `pose` is and which way it points, without its scale or mirroring.
pub fn rigid_part(pose: Transform3D) -> Transform3D {
    let [up, back] = [pose.basis.col_b(), pose.basis.col_c()].map(Vector3::glam);
    let back = back.normalize_or(Vec3::Z);
    let right = up.cross(back).normalize_or(back.any_orthonormal_vector());
    let [x, y, z] = [right, back.cross(right), back].map(ToEngine::engine);
    Transform3D::from_cols(x, y, z, pose.origin)
}

pub fn is_flat(pose: Transform3D) -> bool {
    !pose.basis.determinant().is_normal()
}

pub fn spin_of(spin: Vec3) -> Spin {
    spin.engine()
}

pub fn has_shape(ShotBody { body, rid, .. }: &ShotBody<Dim>) -> bool {
    let count = PhysicsServer::singleton().body_get_shape_count(*rid);
    (0..count).any(|index| !body.is_shape_owner_disabled(body.shape_find_owner(index)))
}

pub fn launch(body: &mut Gd<RigidBody>, pose: Transform3D, velocity: Vec3) -> bool {
    let spin: Spin = read_body_state(body.get_rid(), BodyState::ANGULAR_VELOCITY);
    if body.is_freeze_enabled() {
        body.set_freeze_enabled(false);
        set_body_state(body.get_rid(), BodyState::TRANSFORM, pose);
    }
    body.set_linear_velocity(velocity.engine());
    if !body.is_lock_rotation_enabled() {
        body.set_angular_velocity(spin);
    }
    true
}

pub fn pose_of(ball: &ShotBody<Dim>) -> Transform3D {
    launch_pose(&ball.body, ball.rid, ball.rigid())
}

pub fn global_pose(node: &Gd<Node3D>) -> Transform3D {
    node.get_global_transform()
}

pub fn placement(pose: Transform3D) -> Placement<Vec3> {
    Placement {
        origin: pose.origin.glam(),
        axes: [pose.basis.col_a(), pose.basis.col_b()].map(Vector3::glam),
    }
}

pub fn followed_parent(node: &Gd<Node3D>) -> Option<Gd<Node3D>> {
    node.get_parent_node_3d()
}

pub fn pointer_distance(body: &Gd<Node3D>, at: Vector2) -> Option<f32> {
    CameraPlane::of(body).map(|view| view.distance_to_body(at))
}

pub fn drag_vector(body: &Gd<Node3D>, drag: [Vector2; 2], settings: &DragSettings) -> Vec3 {
    CameraPlane::of(body).map_or(Vec3::ZERO, |view| view.drag(drag, settings))
}

pub fn queue_redraw(state: &Shared<PredictorState<Dim>>, node: &mut Gd<Node3D>) {
    Canvas::queue(state, node);
}

pub fn turn_axes(node: &Gd<Node3D>, settings: &DragSettings) -> [Vec3; 2] {
    let view = CameraPlane::of(node).filter(|_| settings.plane == DragPlane::View);
    let axis = view.map_or(settings.up.normalize_or(Vec3::Y), |view| view.normal());
    let first = axis.any_orthonormal_vector();
    [first, first.cross(axis)]
}

pub fn search_directions(settings: &DragSettings) -> Directions<Vec3> {
    let up = settings.up.normalize_or(Vec3::Y);
    let (x, y) = up.any_orthonormal_pair();
    Directions {
        axes: [x, y, up],
        loft: settings.loft,
        is_loft_free: settings.is_loft_free,
    }
}

pub fn spin_speed(spin: Spin) -> f32 {
    spin.length()
}

/// A build of the engine may lack grid maps and CSG, so those are known by name.
pub fn is_map(node: &Gd<Node3D>) -> bool {
    node.is_class("GridMap") || node.is_class("CSGShape3D")
}

pub fn is_solid_map(node: &Gd<Node3D>) -> bool {
    node.is_class("GridMap") || node.get("use_collision").booleanize()
}
