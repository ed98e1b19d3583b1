//! When the physics world can be read, and how long its tick is.

use std::sync::LazyLock;

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unusable {
    Missing,
    WrongKind,
    WrongProjectile,
    Shapeless,
    OutsideWorld,
    PhysicsBusy,
}

impl Unusable {
    /// The cause and the mend. `dimension` is "2D" or "3D".
    pub fn message(self, dimension: &str) -> String {
        let kinds = format!("a RigidBody{dimension}, CharacterBody{dimension} or Area{dimension}");
        match self {
            Self::Missing => format!("There is no body to shoot, or it has been freed. Set `body` to {kinds}."),
            Self::WrongKind => format!("The body can't be shot. Set `body` to {kinds}."),
            Self::WrongProjectile => format!("The projectile can't be shot. The root of its scene must be {kinds}."),
            Self::Shapeless => format!("The body has no shape. Give it an enabled CollisionShape{dimension} with a shape."),
            Self::OutsideWorld => "The body is not in the physics world. Add it to the tree, and don't disable it.".into(),
            Self::PhysicsBusy => "Physics runs on a separate thread in this project. Call this from `_physics_process`.".into(),
        }
    }
}

/// Whether physics runs on a thread of its own. `dimension` is "2D" or "3D".
pub fn is_threaded(dimension: &str) -> bool {
    static IS_THREADED: LazyLock<[bool; 2]> = LazyLock::new(|| {
        ["2d", "3d"].map(|section| {
            let name = format!("physics/{section}/run_on_separate_thread");
            ProjectSettings::singleton()
                .get_setting_with_override(&name)
                .booleanize()
        })
    });
    IS_THREADED[usize::from(dimension == "3D")]
}

/// Whether the physics world can be read now.
pub fn check_access(dimension: &str) -> Result<(), Unusable> {
    if is_threaded(dimension) && !Engine::singleton().is_in_physics_frame() {
        return Err(Unusable::PhysicsBusy);
    }
    Ok(())
}

/// The seconds that one physics step covers. While time stands still, a shot is shown as it will
/// go at normal speed.
pub fn tick_length() -> f32 {
    let engine = Engine::singleton();
    let scale = Some(engine.get_time_scale())
        .filter(|&scale| scale > 0.0)
        .unwrap_or(1.0);
    ((engine.get_physics_ticks_per_second() as f64).recip() * scale) as f32
}

/// How many physics ticks there have been.
pub fn physics_tick() -> u64 {
    Engine::singleton().get_physics_frames()
}
