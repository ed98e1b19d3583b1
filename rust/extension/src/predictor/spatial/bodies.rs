//! Copies 3D bodies and areas into core's terms.

use arcade_motion_core::prediction::spatial::{Ball, Fidelity, Motion, Placed, Shape, Solid};
use arcade_motion_core::prediction::{AreaEffect, BodyDamp, Gravity, Material, Override, Pace};
use glam::{Mat3, Quat, Vec3};
use godot::classes::physics_server_3d::{BodyAxis, BodyMode, BodyParameter, BodyState};
use godot::classes::rigid_body_3d::{CenterOfMassMode, DampMode};
use godot::classes::{
    AnimatableBody3D, Area3D, Joint3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D, SoftBody3D,
    StaticBody3D,
};
use godot::prelude::*;

use super::engine::SpaceKind;
use super::shapes::Piece;
use crate::predictor::bodies::{Names, is_jointed, read_exceptions};
use crate::support::convert::{ToGlam, id_of};

/// A loose body that is faster than this, in m/s, is taken to be free to fall as well.
const STIRRING_SPEED: f32 = 0.1;

/// The mean speed of a second's fall, in m/s.
const FALLING_SPEED: f32 = 5.0;

/// Where the server has a body. A rigid body's node is a step behind that between ticks.
pub fn pose_of(server: &Gd<PhysicsServer3D>, rid: Rid) -> Transform3D {
    let pose = server.body_get_state(rid, BodyState::TRANSFORM);
    pose.try_to().unwrap_or_default()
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
    axes.map(|axis| f32::from(!body.get_axis_lock(axis))).into()
}

fn material_of(server: &Gd<PhysicsServer3D>, rid: Rid) -> Material {
    let get = |parameter| {
        server
            .body_get_param(rid, parameter)
            .try_to()
            .unwrap_or_default()
    };
    Material {
        friction: get(BodyParameter::FRICTION),
        bounce: get(BodyParameter::BOUNCE),
    }
}

/// A body as a ball with its size and layers. One that is not a centred sphere gets the two
/// spheres that it lies between.
pub fn read_outline(node: &Gd<PhysicsBody3D>, pose: Transform3D, pieces: &[Piece]) -> Ball {
    let centre = pose.origin.glam();
    let mut ball = Ball::new(id_of(node.instance_id()), centre, 1.0, 1.0);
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
    ball.layer = node.get_collision_layer();
    ball.mask = node.get_collision_mask();
    ball.exceptions = read_exceptions(|| Some(node.get_collision_exceptions().upcast_any_array()));
    ball
}

/// Fills in what moves a rigid body. A frozen one is read as it will be once it is let go.
pub fn read_dynamics(
    ball: &mut Ball,
    node: &Gd<RigidBody3D>,
    (pose, pieces): (Transform3D, &[Piece]),
    (kind, names): (&SpaceKind, &Names),
    step: f32,
) {
    let (server, rid) = (PhysicsServer3D::singleton(), node.get_rid());
    let [velocity, spin] = velocities_of(&server, rid);
    let turn = pose.basis.orthonormalized().get_quaternion();
    let is_locked = node.is_lock_rotation_enabled();
    ball.motion = Motion {
        position: ball.motion.position,
        rotation: Quat::from_xyzw(turn.x, turn.y, turn.z, turn.w).normalize(),
        velocity,
        spin: if is_locked { Vec3::ZERO } else { spin },
        asleep: is_asleep(&server, rid),
    };
    ball.previous_position = ball.motion.position - velocity * step;
    ball.mass = node.get_mass();

    // Godot Physics works out inertia from the shape before it is scaled.
    let unscaled = pieces[0].sphere.filter(|_| !kind.is_jolt());
    let radius = unscaled.map_or(ball.radius, |(_, radius)| radius);
    let solid = Vec3::splat(0.4 * ball.mass * radius * radius);
    let custom = node.get_inertia().glam();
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
    ball.gravity_scale = node.get_gravity_scale();
    let damp = |value, mode| BodyDamp {
        value,
        replaces: mode == DampMode::REPLACE,
    };
    ball.linear_damp = damp(node.get_linear_damp(), node.get_linear_damp_mode());
    ball.angular_damp = damp(node.get_angular_damp(), node.get_angular_damp_mode());
    ball.force = node.get_constant_force().glam();
    ball.torque = node.get_constant_torque().glam();
    ball.can_sleep = node.is_able_to_sleep();

    let is_weighted = match node.get_center_of_mass_mode() {
        CenterOfMassMode::CUSTOM => node.get_center_of_mass() != Vector3::ZERO,
        _ => {
            (pieces.iter()).any(|piece| piece.placed.middle().distance(ball.motion.position) > 1e-4)
        }
    };
    // A body turns about its centre of mass, so the origin of a weighted one wobbles.
    let wobbles = is_weighted && (ball.motion.spin != Vec3::ZERO || ball.torque != Vec3::ZERO);
    let fidelity = if wobbles
        || !kind.is_known
        || node.is_using_custom_integrator()
        || node.has_method(&names.integrate_forces)
        || is_jointed::<Joint3D>(node.upcast_ref(), names)
    {
        Fidelity::Guess
    } else if is_weighted || (inertia != Vec3::splat(inertia.x) && !is_locked) {
        Fidelity::FreeFlight
    } else if node.is_using_continuous_collision_detection() {
        Fidelity::SlowContacts
    } else {
        Fidelity::Exact
    };
    ball.fidelity = ball.fidelity.min(fidelity);
}

/// The shapes of a body that the shot does not move. `node` is missing for a body that a
/// `GridMap` or a CSG node made, and `is_loose` says that the engine would move it if hit.
/// `pace` is how it has been seen to move.
pub fn read_solids(
    (rid, collider): (Rid, u64),
    node: Option<&Gd<PhysicsBody3D>>,
    (pose, pieces): (Transform3D, Vec<Piece>),
    is_loose: bool,
    pace: Option<Pace<Vec3>>,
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
    let [own_speed, spin] = if is_static {
        pace.map_or([0.0; 2], |pace| [pace.velocity.length(), pace.spin])
    } else {
        velocities_of(&server, rid).map(Vec3::length)
    };
    let body = node.map_or(rid.to_u64(), |_| collider);
    pieces.into_iter().map(move |piece| {
        let mut speed = own_speed + spin * piece.placed.reach_from(origin);
        if is_loose && speed > STIRRING_SPEED {
            speed += FALLING_SPEED;
        }
        // A platform that stands still may only be at its turning point.
        let is_modelled = piece.is_exact && !is_loose && !is_platform && speed == 0.0;
        Solid {
            placed: piece.placed,
            body,
            collider,
            layer,
            exceptions: exceptions.clone(),
            material,
            surface_velocity: belt - turntable.cross(origin),
            surface_spin: turntable,
            unmodelled: (!is_modelled).then_some(speed),
        }
    })
}

/// A soft body, as a box that ends certainty.
pub fn read_soft(node: &Gd<SoftBody3D>) -> Solid {
    let bounds = PhysicsServer3D::singleton().soft_body_get_bounds(node.get_physics_rid());
    let shape = Shape::Box {
        half: bounds.size.glam() * 0.5,
        rounding: 0.0,
    };
    let placed = Placed::new(shape, Mat3::IDENTITY, bounds.center().glam());
    Solid {
        layer: node.get_collision_layer(),
        unmodelled: Some(0.0),
        ..Solid::new(placed, id_of(node.instance_id()))
    }
}

/// What an area does to bodies, if anything.
pub fn read_effect(area: &Gd<Area3D>) -> Option<AreaEffect<Vec3>> {
    let modes = [
        area.get_gravity_space_override_mode(),
        area.get_linear_damp_space_override_mode(),
        area.get_angular_damp_space_override_mode(),
    ]
    .map(|mode| Override::from_index(mode.ord()));
    if modes == [Override::Disabled; 3] {
        return None;
    }
    let gravity = if area.is_gravity_a_point() {
        Gravity::Point {
            centre: area.to_global(area.get_gravity_point_center()).glam(),
            strength: area.get_gravity(),
            unit_distance: area.get_gravity_point_unit_distance(),
        }
    } else {
        Gravity::Uniform(area.get_gravity_direction().glam() * area.get_gravity())
    };
    Some(AreaEffect {
        priority: area.get_priority(),
        gravity: (modes[0], gravity),
        linear_damp: (modes[1], area.get_linear_damp()),
        angular_damp: (modes[2], area.get_angular_damp()),
    })
}
