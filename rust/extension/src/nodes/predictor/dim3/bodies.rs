//! Copies 3D bodies and areas into core's terms.

use arcade_motion_core::geometry::dim3::{PlacedShape, Shape3D};
use arcade_motion_core::predict::backends::spheres::{
    Fidelity, Hazard, RigidSphere, SimWorld3D, Solid, SphereState,
};
use arcade_motion_core::predict::{BodyDamp, DoubtReason, ObservedMotion, SurfaceMaterial};
use glam::{Mat3, Quat, Vec3};
use godot::classes::physics_server_3d::{
    BodyAxis, BodyDampMode, BodyMode, BodyParameter, BodyState,
};
use godot::classes::rigid_body_3d::{CenterOfMassMode, FreezeMode};
use godot::classes::{
    AnimatableBody3D, Joint3D, PhysicsBody3D, PhysicsDirectBodyState3D, PhysicsServer3D,
    RigidBody3D, SoftBody3D, StaticBody3D,
};
use godot::prelude::*;

use super::engine::SpaceKind;
use super::shapes::ImportedShape;
use crate::nodes::predictor::bodies::{CachedNames, outside_influence, read_exceptions};
use crate::nodes::predictor::courses::{Outlook, affine};
use crate::runtime::convert::{ToGlam, id_of};

/// A loose body that is faster than this, in m/s, is taken to be free to fall as well.
const STIRRING_SPEED: f32 = 0.1;

/// The mean speed of a second's fall, in m/s.
const FALLING_SPEED: f32 = 5.0;

/// Where the server has a body. A rigid body's node is a step behind that between ticks.
pub fn pose_of(server: &Gd<PhysicsServer3D>, rid: Rid) -> Transform3D {
    let pose = server.body_get_state(rid, BodyState::TRANSFORM);
    pose.try_to().unwrap_or_default()
}

/// Where a body would be launched from. `rigid` is the same body, if it is one.
pub fn launch_pose(
    body: &Gd<PhysicsBody3D>,
    rid: Rid,
    rigid: Option<&Gd<RigidBody3D>>,
) -> Transform3D {
    // The server hears of a node's move only at the end of the frame.
    body.clone().force_update_transform();
    // A kinematic body's node leads the server.
    let is_kinematic = |rigid: &Gd<RigidBody3D>| {
        rigid.is_freeze_enabled() && rigid.get_freeze_mode() == FreezeMode::KINEMATIC
    };
    if rigid.is_none_or(is_kinematic) {
        body.get_global_transform()
    } else {
        pose_of(&PhysicsServer3D::singleton(), rid)
    }
}

/// `pose` without its scale. One that is flat has none to take out.
pub fn unscaled(pose: Transform3D) -> Transform3D {
    if pose.basis.determinant().is_normal() {
        pose.orthonormalized()
    } else {
        pose
    }
}

/// A body's velocity and spin.
pub fn velocities_of(server: &Gd<PhysicsServer3D>, rid: Rid) -> [Vec3; 2] {
    [BodyState::LINEAR_VELOCITY, BodyState::ANGULAR_VELOCITY].map(|state| {
        server
            .body_get_state(rid, state)
            .try_to::<Vector3>()
            .unwrap_or_default()
            .glam()
    })
}

pub fn is_asleep(server: &Gd<PhysicsServer3D>, rid: Rid) -> bool {
    server.body_get_state(rid, BodyState::SLEEPING).booleanize()
}

/// One for each world axis that a body may move along, and zero for a locked one.
pub fn free_axes(body: &PhysicsBody3D) -> Vec3 {
    unlocked(
        body,
        [BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z],
    )
}

fn unlocked(body: &PhysicsBody3D, axes: [BodyAxis; 3]) -> Vec3 {
    let (server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    axes.map(|axis| f32::from(!server.body_is_axis_locked(rid, axis)))
        .into()
}

fn material_of(server: &Gd<PhysicsServer3D>, rid: Rid) -> SurfaceMaterial {
    let get = |parameter| {
        server
            .body_get_param(rid, parameter)
            .try_to()
            .unwrap_or_default()
    };
    SurfaceMaterial {
        friction: get(BodyParameter::FRICTION),
        bounce: get(BodyParameter::BOUNCE),
    }
}

/// A body as a ball with its size and layers. One that is not a centred sphere gets the two
/// spheres that it lies between.
pub fn read_outline(
    node: &Gd<PhysicsBody3D>,
    pose: Transform3D,
    pieces: &[ImportedShape],
) -> RigidSphere {
    let centre = pose.origin.glam();
    let mut ball = RigidSphere::new(id_of(node.instance_id()), centre, 1.0, 1.0);
    let reaches = pieces.iter().map(|piece| piece.placed.reach_from(centre));
    ball.outer_radius = reaches.fold(0.0, f32::max);
    ball.radius = ball.outer_radius;
    match pieces {
        [only]
            if only
                .sphere
                .is_some_and(|(at, _)| at.distance(centre) < 1e-4) =>
        {
            ball.radius = only.placed.least_half_size();
            ball.outer_radius = ball.radius;
        }
        _ => {
            let halves = pieces.iter().map(|piece| piece.placed.least_half_size());
            ball.radius = halves.fold(ball.radius, f32::min).max(1e-3);
            ball.fidelity = Fidelity::FreeFlight;
        }
    }
    let (server, rid) = (PhysicsServer3D::singleton(), node.get_rid());
    ball.layer = server.body_get_collision_layer(rid);
    ball.mask = server.body_get_collision_mask(rid);
    ball.bias = pieces[0].bias;
    ball.exceptions = read_exceptions(|| Some(node.get_collision_exceptions().upcast_any_array()));
    ball
}

/// Fills in what moves a rigid body. A frozen one is read as it will be once it is let go. All
/// that the server tells is read there, since a script may set it there too.
pub fn read_dynamics(
    ball: &mut RigidSphere,
    node: &Gd<RigidBody3D>,
    (pose, pieces): (Transform3D, &[ImportedShape]),
    (kind, scripts): (&SpaceKind, (&CachedNames, bool)),
    given_spin: Option<Vec3>,
    world: &SimWorld3D,
) {
    let (mut server, rid) = (PhysicsServer3D::singleton(), node.get_rid());
    let state = server.body_get_direct_state(rid);
    let get = |parameter| server.body_get_param(rid, parameter);
    let number = |parameter| get(parameter).try_to_relaxed::<f32>().unwrap_or_default();
    let vector = |parameter| {
        get(parameter)
            .try_to::<Vector3>()
            .unwrap_or_default()
            .glam()
    };
    let [velocity, spin] = velocities_of(&server, rid);
    // A mirrored basis is a rotation with every axis reversed.
    let basis = unscaled(pose).basis;
    let turn = (basis * basis.determinant().signum()).get_quaternion();
    let mode = server.body_get_mode(rid);
    let is_frozen = mode == BodyMode::STATIC || mode == BodyMode::KINEMATIC;
    let is_locked =
        mode == BodyMode::RIGID_LINEAR || (is_frozen && node.is_lock_rotation_enabled());
    ball.motion = SphereState {
        position: ball.motion.position,
        rotation: Quat::from_xyzw(turn.x, turn.y, turn.z, turn.w).normalize(),
        velocity,
        spin: if is_locked {
            Vec3::ZERO
        } else {
            given_spin.unwrap_or(spin)
        },
        asleep: is_asleep(&server, rid),
    };
    ball.mass = number(BodyParameter::MASS);
    ball.gravity_scale = number(BodyParameter::GRAVITY_SCALE);
    ball.previous_position = Some(ball.motion.position - velocity * world.step);
    // A body that should feel gravity, but has felt none, has not been stepped yet.
    let has_felt_none =
        |state: &Gd<PhysicsDirectBodyState3D>| state.get_total_gravity() == Vector3::ZERO;
    if !is_frozen
        && world.areas.iter().any(|area| area.effect.acts())
        && state.as_ref().is_some_and(has_felt_none)
        && world.felt_by(ball).gravity != Vec3::ZERO
        && world.field.at(ball.motion.position).gravity != Vec3::ZERO
    {
        ball.previous_position = None;
    }

    // Godot Physics works out inertia from the shape before it is scaled.
    let unscaled = pieces[0].sphere.filter(|_| !kind.is_jolt());
    let radius = unscaled.map_or(ball.radius, |(_, radius)| radius);
    let solid = Vec3::splat(0.4 * ball.mass * radius * radius);
    // Jolt tells the inertia that was set; Godot Physics the one that it last worked out or was given.
    let servers = vector(BodyParameter::INERTIA);
    let custom = if kind.is_jolt() {
        servers
    } else {
        node.get_inertia().glam()
    };
    let inertia = Vec3::select(custom.cmpgt(Vec3::ZERO), custom, solid);
    ball.inverse_inertia = if is_locked { 0.0 } else { inertia.x.recip() };

    ball.free_axes = free_axes(node);
    ball.free_spin_axes = unlocked(
        node,
        [
            BodyAxis::ANGULAR_X,
            BodyAxis::ANGULAR_Y,
            BodyAxis::ANGULAR_Z,
        ],
    );
    ball.material = material_of(&server, rid);
    let damp = |value, mode| BodyDamp {
        value: number(value),
        replaces: number(mode) as i32 == BodyDampMode::REPLACE.ord(),
    };
    ball.linear_damp = damp(BodyParameter::LINEAR_DAMP, BodyParameter::LINEAR_DAMP_MODE);
    ball.angular_damp = damp(
        BodyParameter::ANGULAR_DAMP,
        BodyParameter::ANGULAR_DAMP_MODE,
    );
    ball.force = node.get_constant_force().glam();
    ball.torque = node.get_constant_torque().glam();
    ball.can_sleep = server
        .body_get_state(rid, BodyState::CAN_SLEEP)
        .booleanize();

    let is_weighted = match node.get_center_of_mass_mode() {
        CenterOfMassMode::CUSTOM => node.get_center_of_mass() != Vector3::ZERO,
        _ => {
            (pieces.iter()).any(|piece| piece.placed.middle().distance(ball.motion.position) > 1e-4)
        }
    } || vector(BodyParameter::CENTER_OF_MASS).length() > 1e-4;
    // After a change of mass, which shows, the server's inertia is only out of date.
    let is_current = |state: &Gd<PhysicsDirectBodyState3D>| {
        (state.get_inverse_mass() * ball.mass - 1.0).abs() < 1e-5
    };
    let has_other_inertia = !kind.is_jolt()
        && servers.is_finite()
        && servers != Vec3::ZERO
        && !servers.abs_diff_eq(inertia, 1e-3 * inertia.x)
        && state.as_ref().is_some_and(is_current);
    // A body turns about its centre of mass, so the origin of a weighted one wobbles.
    let wobbles = is_weighted && (ball.motion.spin != Vec3::ZERO || ball.torque != Vec3::ZERO);
    let is_custom = || server.body_is_omitting_force_integration(rid);
    let reason = ((!kind.is_known).then_some(DoubtReason::Engine))
        .or_else(|| outside_influence::<Joint3D>(node.upcast_ref(), is_custom, scripts))
        .or(wobbles.then_some(DoubtReason::Shape));
    let fidelity = if let Some(reason) = reason {
        Fidelity::Unmodelled(reason)
    } else if is_weighted || has_other_inertia || (inertia != Vec3::splat(inertia.x) && !is_locked)
    {
        Fidelity::FreeFlight
    } else if server.body_is_continuous_collision_detection_enabled(rid) {
        Fidelity::Swept
    } else {
        Fidelity::Exact
    };
    ball.fidelity = ball.fidelity.min(fidelity);
}

/// The shapes of a body that the shot does not move. `node` is missing for a body that a
/// `GridMap` or a CSG node made, and `is_loose` says that the engine would move it if hit.
/// `motion_seen` is how it has been seen to move, and `outlook` what follows from that.
pub fn read_solids(
    (rid, collider): (Rid, u64),
    node: Option<&Gd<PhysicsBody3D>>,
    (pose, pieces): (Transform3D, Vec<ImportedShape>),
    is_loose: bool,
    (motion_seen, outlook): (Option<ObservedMotion<Vec3>>, Option<&Outlook>),
) -> impl Iterator<Item = Solid> {
    let server = PhysicsServer3D::singleton();
    let origin = pose.origin.glam();
    let (layer, material) = (
        server.body_get_collision_layer(rid),
        material_of(&server, rid),
    );
    let exceptions = node.map_or(Vec::new(), |node| {
        read_exceptions(|| Some(node.get_collision_exceptions().upcast_any_array()))
    });
    let fixed = node.and_then(|node| node.clone().try_cast::<StaticBody3D>().ok());
    let [belt, turntable] = fixed.map_or([Vec3::ZERO; 2], |node| {
        [
            node.get_constant_linear_velocity(),
            node.get_constant_angular_velocity(),
        ]
        .map(Vector3::glam)
    });
    let is_platform = node.is_some_and(|node| node.is_dynamic_class_of::<AnimatableBody3D>());
    let is_static = server.body_get_mode(rid) == BodyMode::STATIC;
    let [own_speed, spin] = match (!is_static).then(|| velocities_of(&server, rid)) {
        Some(own) if own != [Vec3::ZERO; 2] || is_loose => own.map(Vec3::length),
        _ => motion_seen.map_or([0.0; 2], |motion_seen| {
            [motion_seen.velocity.length(), motion_seen.spin]
        }),
    };
    let body = node.map_or(rid.to_u64(), |_| collider);
    let has_belt = [belt, turntable] != [Vec3::ZERO; 2];
    let (course, centre, centre_speed) = match outlook {
        Some(Outlook::Foreseen(course)) if !has_belt => (Some(course), origin, own_speed),
        Some(&Outlook::Pivot(pivot)) => (None, pivot, 0.0),
        _ => (None, origin, own_speed),
    };
    pieces.into_iter().map(move |piece| {
        let radius = piece.placed.reach_from(centre);
        let is_falling = is_loose && centre_speed + spin * radius > STIRRING_SPEED;
        let centre_speed = centre_speed + FALLING_SPEED * f32::from(is_falling);
        let speed = centre_speed + spin * radius;
        // A platform that stands still may only be at its turning point.
        let is_unforeseen = course.is_none() && (is_platform || speed > 0.0);
        let reason = (is_unforeseen.then_some(DoubtReason::Moving))
            .or((is_loose || !piece.is_exact).then_some(DoubtReason::Shape));
        let mut solid = Solid {
            body,
            layer,
            exceptions: exceptions.clone(),
            material,
            bias: piece.bias,
            surface_velocity: belt - turntable.cross(origin),
            surface_spin: turntable,
            unmodelled: reason.map(|reason| Hazard {
                reason,
                speed,
                centre,
                radius,
                centre_speed,
            }),
            ..Solid::new(piece.placed, collider)
        };
        if let Some(course) = course.filter(|_| reason.is_none()) {
            solid.follow(course.clone(), affine(pose));
        }
        solid
    })
}

/// A soft body, as a box that ends certainty.
pub fn read_soft(node: &Gd<SoftBody3D>) -> Solid {
    let bounds = PhysicsServer3D::singleton().soft_body_get_bounds(node.get_physics_rid());
    let shape = Shape3D::Box {
        half: bounds.size.glam() * 0.5,
        rounding: 0.0,
    };
    let placed = PlacedShape::new(shape, Mat3::IDENTITY, bounds.center().glam());
    Solid {
        layer: node.get_collision_layer(),
        unmodelled: Some(Hazard::new(DoubtReason::Shape, 0.0)),
        ..Solid::new(placed, id_of(node.instance_id()))
    }
}
