//! Which physics engine steps a space, and with what settings.

use arcade_motion_core::predict::backends::godot_3d::GodotSettings;
use arcade_motion_core::predict::backends::jolt::JoltSettings;
use arcade_motion_core::predict::backends::spheres::PhysicsEngine;
use godot::classes::physics_server_3d::SpaceParameter;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsServer3D, ProjectSettings};
use godot::prelude::*;

use super::common::server::read_sleep_rule;
use crate::nodes::predictor::version::VERSION;

/// What stays the same for the life of a physics space.
#[derive(Clone, Copy)]
pub struct SpaceKind {
    pub space: Rid,
    jolt: Option<JoltSettings>,
    /// The most that Jolt rounds a shape's edges, as a share of its least half-size.
    pub rounding_share: f32,
    /// False for a third-party engine, which is stepped as Godot Physics for a best guess.
    pub is_known: bool,
}

impl SpaceKind {
    pub fn of(space: Rid, state: &Gd<PhysicsDirectSpaceState3D>) -> Self {
        let class = state.get_class();
        let is_jolt = class == "JoltPhysicsDirectSpaceState3D";
        Self {
            space,
            jolt: is_jolt.then(read_jolt),
            rounding_share: if is_jolt {
                jolt_setting("collisions/collision_margin_fraction")
            } else {
                0.0
            },
            is_known: is_jolt || class == "GodotPhysicsDirectSpaceState3D",
        }
    }

    pub fn is_jolt(&self) -> bool {
        self.jolt.is_some()
    }

    pub fn engine(&self, server: &Gd<PhysicsServer3D>) -> PhysicsEngine {
        if let Some(jolt) = self.jolt {
            return PhysicsEngine::Jolt(jolt);
        }
        if !self.is_known {
            return PhysicsEngine::Godot(GodotSettings::default());
        }
        let get = |parameter| server.space_get_param(self.space, parameter);
        PhysicsEngine::Godot(GodotSettings {
            iterations: get(SpaceParameter::SOLVER_ITERATIONS) as u32,
            recycle_radius: get(SpaceParameter::CONTACT_RECYCLE_RADIUS),
            max_separation: get(SpaceParameter::CONTACT_MAX_SEPARATION),
            slop: get(SpaceParameter::CONTACT_MAX_ALLOWED_PENETRATION),
            sleep: read_sleep_rule(self.space),
        })
    }
}

fn jolt_setting(name: &str) -> f32 {
    ProjectSettings::singleton()
        .get_setting_with_override(&format!("physics/jolt_physics_3d/{name}"))
        .try_to_relaxed()
        .unwrap_or_default()
}

fn read_jolt() -> JoltSettings {
    let simulation = |name| jolt_setting(&format!("simulation/{name}"));
    let if_on = |switch, name, otherwise| {
        if simulation(switch) != 0.0 {
            simulation(name)
        } else {
            otherwise
        }
    };
    JoltSettings {
        velocity_steps: simulation("velocity_steps") as u32,
        position_steps: simulation("position_steps") as u32,
        slop: simulation("penetration_slop"),
        speculative_distance: simulation("speculative_contact_distance"),
        correction: simulation("baumgarte_stabilization_factor"),
        bounce_threshold: simulation("bounce_velocity_threshold"),
        sleep_speed: simulation("sleep_velocity_threshold"),
        sleep_time: if_on("allow_sleep", "sleep_time_threshold", f32::MAX),
        reuse_distance: if_on(
            "body_pair_contact_cache_enabled",
            "body_pair_contact_cache_distance_threshold",
            -1.0,
        ),
        reuse_angle: simulation("body_pair_contact_cache_angle_threshold"),
        removes_internal_edges: simulation("use_enhanced_internal_edge_removal") != 0.0,
        sweep_share: simulation("continuous_cd_movement_threshold"),
        sweep_depth: simulation("continuous_cd_max_penetration"),
        sharp_cosine: jolt_setting("collisions/active_edge_threshold").cos(),
        max_speed: jolt_setting("limits/max_linear_velocity"),
        max_spin: jolt_setting("limits/max_angular_velocity"),
        boundary_size: jolt_setting("limits/world_boundary_shape_size"),
        has_modelled_friction: VERSION.has_modelled_jolt_friction(),
    }
}
