//! The numbers that the engine's tick depends on, read from the physics server.

use std::sync::LazyLock;

use arcade_motion_core::predict::backends::godot_2d::{
    BodyRole, Ccd, Dynamics, Fixture, History, SimBody, SimWorld2D, SolverSettings,
    mass_distribution,
};
use arcade_motion_core::predict::{BodyDamp, DoubtReason, Field, SurfaceMaterial};
use glam::Affine2;
use godot::classes::physics_server_2d::{
    BodyDampMode, BodyMode, BodyParameter, BodyState, CcdMode, SpaceParameter,
};
use godot::classes::rigid_body_2d::{CenterOfMassMode, FreezeMode};
use godot::classes::{Joint2D, PhysicsBody2D, PhysicsServer2D, ProjectSettings, RigidBody2D};
use godot::prelude::*;

use super::common::server::{felt_in, read_sleep_rule};
use super::rounding::ROUNDS_ALIKE;
use crate::nodes::predictor::bodies::{CachedNames, outside_influence};
use crate::runtime::convert::ToGlam;
use crate::runtime::direct::{self, physics};
use crate::scene::shapes::{PhysicsObject, body_state};

/// Whether the project uses the engine whose tick is modelled. Changing that takes a restart.
static IS_GODOT_PHYSICS: LazyLock<bool> = LazyLock::new(|| {
    let engine =
        ProjectSettings::singleton().get_setting_with_override("physics/2d/physics_engine");
    matches!(engine.to_string().as_str(), "DEFAULT" | "GodotPhysics2D")
});

/// Where a body would be launched from. `rigid` is the same body, if it is one.
pub fn launch_pose(body: &Gd<PhysicsBody2D>, rid: Rid, rigid: Option<&Gd<RigidBody2D>>) -> Affine2 {
    // The server hears of a node's move only at the end of the frame.
    body.clone().force_update_transform();
    // Reading this also has the node tell the server of its next move, which it otherwise doesn't.
    let of_node = direct::global_transform(body).unwrap_or_default();
    let Some(rigid) = rigid else { return of_node };
    // A rigid body's node lags the server between ticks; a kinematic one leads it.
    let pose = match rigid.is_freeze_enabled() {
        false => return PhysicsObject::Body(rid).transform(),
        true if rigid.get_freeze_mode() == FreezeMode::KINEMATIC => of_node,
        true => PhysicsObject::Body(rid).transform(),
    };
    // Only while it is frozen may it be scaled or flipped.
    Affine2::from_angle_translation(pose.x_axis.to_angle(), pose.translation)
}

/// The rules of contact and sleep.
pub fn read_solver(space: Rid, world: &mut SimWorld2D) {
    let server = PhysicsServer2D::singleton();
    let number = |parameter| server.space_get_param(space, parameter);
    world.rounds_alike = *ROUNDS_ALIKE;
    world.sleep = read_sleep_rule(space);
    world.solver = SolverSettings {
        iterations: number(SpaceParameter::SOLVER_ITERATIONS) as u32,
        bias: number(SpaceParameter::CONTACT_DEFAULT_BIAS),
        slop: number(SpaceParameter::CONTACT_MAX_ALLOWED_PENETRATION),
        recycle_radius: number(SpaceParameter::CONTACT_RECYCLE_RADIUS),
        max_separation: number(SpaceParameter::CONTACT_MAX_SEPARATION),
    };
}

pub fn read_material(rid: Rid) -> SurfaceMaterial {
    let read = |parameter: BodyParameter| physics::body_get_param(rid, parameter.ord().into()).to();
    SurfaceMaterial {
        friction: read(BodyParameter::FRICTION),
        bounce: read(BodyParameter::BOUNCE),
    }
}

/// Fills in what moves a rigid body. A frozen one is read as it will be once it is let go. All
/// that the server tells is read there, since a script may set it there too.
///
/// Returns whether its inertia and centre of mass are known.
pub fn read_rigid(node: &RigidBody2D, rid: Rid, fixtures: &[Fixture], body: &mut SimBody) -> bool {
    let mut server = PhysicsServer2D::singleton();
    let Some(state) = server.body_get_direct_state(rid) else {
        return false;
    };
    let get = |parameter: BodyParameter| physics::body_get_param(rid, parameter.ord().into());
    let damp = |value, mode| BodyDamp {
        value: get(value).to(),
        replaces: get(mode).to::<i32>() == BodyDampMode::REPLACE.ord(),
    };
    let is_custom = node.get_center_of_mass_mode() == CenterOfMassMode::CUSTOM;
    let servers_centre = state.get_center_of_mass_local().glam();
    let mass: f32 = get(BodyParameter::MASS).to();
    let (centre_of_mass, of_shapes) =
        mass_distribution(fixtures, mass, is_custom.then_some(servers_centre));
    let inertia = match node.get_inertia() {
        0.0 => of_shapes,
        _ => get(BodyParameter::INERTIA).to(),
    };
    let mode = server.body_get_mode(rid);
    let is_frozen = mode == BodyMode::STATIC || mode == BodyMode::KINEMATIC;
    let is_locked =
        mode == BodyMode::RIGID_LINEAR || (is_frozen && node.is_lock_rotation_enabled());
    let inverse_inertia = if inertia > 0.0 && !is_locked {
        inertia.recip()
    } else {
        0.0
    };
    let (felt, servers_inverse) = (felt_in(&state), state.get_inverse_inertia());
    let agrees = (servers_inverse - inverse_inertia).abs() <= 1e-4 * inverse_inertia
        && servers_centre.abs_diff_eq(centre_of_mass, 0.01);
    let history = if is_frozen {
        History::Frozen
    } else if felt == Field::default() && servers_inverse == 0.0 {
        History::Fresh
    } else {
        History::Stepped(felt.gravity)
    };
    body.role = BodyRole::Rigid(Dynamics {
        mass,
        inverse_inertia: if agrees {
            servers_inverse
        } else {
            inverse_inertia
        },
        centre_of_mass: if agrees {
            servers_centre
        } else {
            centre_of_mass
        },
        gravity_scale: get(BodyParameter::GRAVITY_SCALE).to(),
        linear_damp: damp(BodyParameter::LINEAR_DAMP, BodyParameter::LINEAR_DAMP_MODE),
        angular_damp: damp(
            BodyParameter::ANGULAR_DAMP,
            BodyParameter::ANGULAR_DAMP_MODE,
        ),
        force: state.get_constant_force().glam(),
        torque: state.get_constant_torque(),
        can_sleep: body_state(rid, BodyState::CAN_SLEEP),
        asleep: state.is_sleeping(),
        ccd: match server.body_get_continuous_collision_detection_mode(rid) {
            CcdMode::CAST_RAY => Ccd::Ray,
            CcdMode::CAST_SHAPE => Ccd::Shape,
            _ => Ccd::Off,
        },
        history,
    });
    body.velocity = state.get_linear_velocity().glam();
    body.spin = state.get_angular_velocity();
    // The server doesn't tell whether its figures were set there or are waiting to be worked out
    // again. They are waiting after a change of mass, which shows.
    agrees || servers_inverse == 0.0 || (state.get_inverse_mass() * mass - 1.0).abs() > 1e-5
}

/// Why anything but the modelled tick moves a rigid body, if it does.
pub fn unmodelled(
    node: &RigidBody2D,
    rid: Rid,
    scripts: (&CachedNames, bool),
) -> Option<DoubtReason> {
    if !*IS_GODOT_PHYSICS {
        return Some(DoubtReason::Engine);
    }
    let is_custom = || PhysicsServer2D::singleton().body_is_omitting_force_integration(rid);
    outside_influence::<Joint2D>(node, is_custom, scripts)
}
