//! Gravity, damp, sleep and motion, as the physics server has them.

use arcade_motion_core::predict::{
    AreaEffect, Field, Gravity, SleepRule, SpaceField, SpaceOverride,
};
use godot::prelude::*;

use super::own::physics_server::{AreaParameter, BodyState, SpaceParameter};
use super::own::{DirectBodyState, PhysicsServer, Pose, VecN, VectorN};
use crate::runtime::convert::ToGlam;

pub fn read_body_state<T: FromGodot + Default>(body: Rid, state: BodyState) -> T {
    let value = PhysicsServer::singleton().body_get_state(body, state);
    value.try_to().unwrap_or_default()
}

pub fn set_body_state(body: Rid, state: BodyState, value: impl ToGodot) {
    PhysicsServer::singleton().body_set_state(body, state, &value.to_variant());
}

/// What a body felt in its last step.
pub fn felt_in(state: &DirectBodyState) -> Field<VecN> {
    Field {
        gravity: state.get_total_gravity().glam(),
        linear_damp: state.get_total_linear_damp(),
        angular_damp: state.get_total_angular_damp(),
    }
}

/// When a body in `space` counts as having stopped.
pub fn read_sleep_rule(space: Rid) -> SleepRule {
    let server = PhysicsServer::singleton();
    let number = |parameter| server.space_get_param(space, parameter);
    SleepRule {
        linear: number(SpaceParameter::BODY_LINEAR_VELOCITY_SLEEP_THRESHOLD),
        angular: number(SpaceParameter::BODY_ANGULAR_VELOCITY_SLEEP_THRESHOLD),
        time: number(SpaceParameter::BODY_TIME_TO_SLEEP),
    }
}

/// Gravity and damp outside every area.
pub fn read_field(space: Rid) -> SpaceField<VecN> {
    read_space_or_area(&PhysicsServer::singleton(), space, || Pose::IDENTITY)
}

/// What an area that stands at `pose` does to bodies, if anything.
pub fn read_area(rid: Rid, pose: impl FnOnce() -> Pose) -> Option<AreaEffect<VecN>> {
    let server = PhysicsServer::singleton();
    let integer = |parameter| {
        server
            .area_get_param(rid, parameter)
            .try_to_relaxed()
            .unwrap_or(0)
    };
    let modes = [
        AreaParameter::GRAVITY_OVERRIDE_MODE,
        AreaParameter::LINEAR_DAMP_OVERRIDE_MODE,
        AreaParameter::ANGULAR_DAMP_OVERRIDE_MODE,
    ]
    .map(|parameter| SpaceOverride::from_index(integer(parameter)));
    if modes == [SpaceOverride::Disabled; 3] {
        return None;
    }
    let field = read_space_or_area(&server, rid, pose);
    Some(AreaEffect {
        priority: integer(AreaParameter::PRIORITY),
        gravity: (modes[0], field.gravity),
        linear_damp: (modes[1], field.linear_damp),
        angular_damp: (modes[2], field.angular_damp),
        has_found_shot: true,
    })
}

fn read_space_or_area(
    server: &PhysicsServer,
    rid: Rid,
    pose: impl FnOnce() -> Pose,
) -> SpaceField<VecN> {
    let get = |parameter| server.area_get_param(rid, parameter);
    let number = |parameter| get(parameter).try_to_relaxed::<f32>().unwrap_or_default();
    let vector: VectorN = get(AreaParameter::GRAVITY_VECTOR)
        .try_to()
        .unwrap_or_default();
    let strength = number(AreaParameter::GRAVITY);
    let gravity = if get(AreaParameter::GRAVITY_IS_POINT).booleanize() {
        Gravity::Point {
            centre: (pose() * vector).glam(),
            strength,
            unit_distance: number(AreaParameter::GRAVITY_POINT_UNIT_DISTANCE),
        }
    } else {
        Gravity::Uniform(vector.glam() * strength)
    };
    SpaceField {
        gravity,
        linear_damp: number(AreaParameter::LINEAR_DAMP),
        angular_damp: number(AreaParameter::ANGULAR_DAMP),
    }
}
