//! The numbers that the engine's tick depends on, read from the physics server.

use std::sync::LazyLock;

use arcade_motion_core::collision::Shape;
use arcade_motion_core::prediction::planar::{
    Body, Ccd, Dynamics, History, Role, Solver, World, mass_distribution,
};
use arcade_motion_core::prediction::{
    AreaEffect, BodyDamp, Field, Gravity, Material, Override, SleepRule,
};
use glam::{Affine2, Vec2};
use godot::classes::physics_server_2d::{AreaParameter, BodyParameter, SpaceParameter};
use godot::classes::rigid_body_2d::{CcdMode, CenterOfMassMode, DampMode};
use godot::classes::{Joint2D, PhysicsServer2D, ProjectSettings, RigidBody2D};
use godot::prelude::*;

use crate::predictor::bodies::{Names, is_jointed};
use crate::scene::shapes::PhysicsObject;
use crate::support::convert::ToGlam;
use crate::support::direct::physics;

/// Whether the project uses the engine whose tick is modelled. Changing that takes a restart.
static IS_GODOT_PHYSICS: LazyLock<bool> = LazyLock::new(|| {
    let engine =
        ProjectSettings::singleton().get_setting_with_override("physics/2d/physics_engine");
    matches!(engine.to_string().as_str(), "DEFAULT" | "GodotPhysics2D")
});

/// Gravity and damp outside every area.
pub fn read_field(space: Rid) -> Field<Vec2> {
    let server = PhysicsServer2D::singleton();
    let number = |parameter| server.area_get_param(space, parameter).to::<f32>();
    let direction: Vector2 = server
        .area_get_param(space, AreaParameter::GRAVITY_VECTOR)
        .to();
    Field {
        gravity: direction.glam() * number(AreaParameter::GRAVITY),
        linear_damp: number(AreaParameter::LINEAR_DAMP),
        angular_damp: number(AreaParameter::ANGULAR_DAMP),
    }
}

pub fn read_sleep_rule(space: Rid) -> SleepRule {
    let server = PhysicsServer2D::singleton();
    let number = |parameter| server.space_get_param(space, parameter);
    SleepRule {
        linear: number(SpaceParameter::BODY_LINEAR_VELOCITY_SLEEP_THRESHOLD),
        angular: number(SpaceParameter::BODY_ANGULAR_VELOCITY_SLEEP_THRESHOLD),
        time: number(SpaceParameter::BODY_TIME_TO_SLEEP),
    }
}

/// The rules of contact and sleep.
pub fn read_solver(space: Rid, world: &mut World) {
    let server = PhysicsServer2D::singleton();
    let number = |parameter| server.space_get_param(space, parameter);
    world.sleep = read_sleep_rule(space);
    world.solver = Solver {
        iterations: number(SpaceParameter::SOLVER_ITERATIONS) as u32,
        bias: number(SpaceParameter::CONTACT_DEFAULT_BIAS),
        slop: number(SpaceParameter::CONTACT_MAX_ALLOWED_PENETRATION),
        recycle_radius: number(SpaceParameter::CONTACT_RECYCLE_RADIUS),
        max_separation: number(SpaceParameter::CONTACT_MAX_SEPARATION),
    };
}

/// What an area does to bodies, if anything.
pub fn read_area(rid: Rid) -> Option<AreaEffect<Vec2>> {
    let server = PhysicsServer2D::singleton();
    let get = |parameter| server.area_get_param(rid, parameter);
    let modes = [
        AreaParameter::GRAVITY_OVERRIDE_MODE,
        AreaParameter::LINEAR_DAMP_OVERRIDE_MODE,
        AreaParameter::ANGULAR_DAMP_OVERRIDE_MODE,
    ]
    .map(|parameter| Override::from_index(get(parameter).to()));
    if modes == [Override::Disabled; 3] {
        return None;
    }
    let vector = get(AreaParameter::GRAVITY_VECTOR).to::<Vector2>().glam();
    let strength = get(AreaParameter::GRAVITY).to();
    let gravity = if get(AreaParameter::GRAVITY_IS_POINT).to() {
        let unit_distance = get(AreaParameter::GRAVITY_POINT_UNIT_DISTANCE).to();
        Gravity::Point {
            centre: PhysicsObject::Area(rid)
                .transform()
                .transform_point2(vector),
            strength,
            unit_distance,
        }
    } else {
        Gravity::Uniform(vector * strength)
    };
    Some(AreaEffect {
        priority: get(AreaParameter::PRIORITY).to(),
        gravity: (modes[0], gravity),
        linear_damp: (modes[1], get(AreaParameter::LINEAR_DAMP).to()),
        angular_damp: (modes[2], get(AreaParameter::ANGULAR_DAMP).to()),
    })
}

pub fn read_material(rid: Rid) -> Material {
    let read = |parameter: BodyParameter| physics::body_get_param(rid, parameter.ord().into()).to();
    Material {
        friction: read(BodyParameter::FRICTION),
        bounce: read(BodyParameter::BOUNCE),
    }
}

/// Fills in what moves a rigid body. A frozen one is read as it will be once it is let go.
pub fn read_rigid(node: &RigidBody2D, rid: Rid, shapes: &[(Shape, Affine2)], body: &mut Body) {
    let Some(state) = PhysicsServer2D::singleton().body_get_direct_state(rid) else {
        return;
    };
    let is_custom = node.get_center_of_mass_mode() == CenterOfMassMode::CUSTOM;
    let (centre_of_mass, spread) =
        mass_distribution(shapes, is_custom.then(|| node.get_center_of_mass().glam()));
    let mass = node.get_mass();
    let inertia = Some(node.get_inertia())
        .filter(|&inertia| inertia > 0.0)
        .unwrap_or(mass * spread);
    let turns = inertia > 0.0 && !node.is_lock_rotation_enabled();
    let felt = Field {
        gravity: state.get_total_gravity().glam(),
        linear_damp: state.get_total_linear_damp(),
        angular_damp: state.get_total_angular_damp(),
    };
    let is_fresh = node.is_freeze_enabled()
        || (felt == Field::default() && state.get_inverse_inertia() == 0.0);
    body.role = Role::Rigid(Dynamics {
        mass,
        inverse_inertia: if turns { inertia.recip() } else { 0.0 },
        centre_of_mass,
        gravity_scale: node.get_gravity_scale(),
        linear_damp: BodyDamp {
            value: node.get_linear_damp(),
            replaces: node.get_linear_damp_mode() == DampMode::REPLACE,
        },
        angular_damp: BodyDamp {
            value: node.get_angular_damp(),
            replaces: node.get_angular_damp_mode() == DampMode::REPLACE,
        },
        force: state.get_constant_force().glam(),
        torque: state.get_constant_torque(),
        can_sleep: node.is_able_to_sleep(),
        asleep: state.is_sleeping(),
        ccd: match node.get_continuous_collision_detection_mode() {
            CcdMode::CAST_RAY => Ccd::Ray,
            CcdMode::CAST_SHAPE => Ccd::Shape,
            _ => Ccd::Off,
        },
        history: if is_fresh {
            History::Fresh
        } else {
            History::Stepped(felt)
        },
    });
    body.velocity = state.get_linear_velocity().glam();
    body.spin = state.get_angular_velocity();
    body.layer = node.get_collision_layer();
}

/// Whether anything but the modelled tick moves a rigid body.
pub fn is_erratic(node: &RigidBody2D, names: &Names) -> bool {
    !*IS_GODOT_PHYSICS
        || node.is_using_custom_integrator()
        || node.has_method(&names.integrate_forces)
        || is_jointed::<Joint2D>(node, names)
}
