//! The Motion resources, and their compiling into core's programs.

mod accelerate;
mod aim;
mod arrive;
mod avoid;
mod chase;
mod fire;
mod flee;
mod flock;
mod homing;
mod orbit;
mod path;
mod property;
mod reader;
mod reference;
mod script;
mod sequence;
mod speed;
mod stack;
mod wander;
mod watch;
mod wave;

use arcade_motion_core::motion::{Motion, MotionKind};
pub use property::MotionResource;
pub use reader::Reader;
pub use reference::{Change, MotionRef};
pub use script::{ask_script, ask_scripts, script_inputs};
#[cfg(feature = "editor")]
pub use wave::MotionWave;

use crate::runtime::prelude::*;

/// A resource's state.
pub struct MotionState<Parameters> {
    pub parameters: Parameters,
    duration: f32,
    weight: f32,
    /// Counts edits.
    revision: u64,
}

/// A motion resource's own properties.
pub trait Describe: Default + 'static {
    /// What it does. `identity` is the resource's.
    fn describe(&self, identity: u64, reader: &mut Reader) -> MotionKind;

    /// Changes with anything that can be edited without a setter.
    fn fingerprint(&self) -> u32 {
        0
    }

    /// Keeps a property that has no effect out of the inspector.
    fn hide_unused(&self, _property: &mut PropertyInfo) {}
}

/// Any motion resource's state.
trait Source {
    fn read(&self, identity: u64, reader: &mut Reader) -> Motion;
    /// Differs after any edit.
    fn stamp(&self) -> (u64, u32);
}

impl<Parameters: Describe> Source for Shared<MotionState<Parameters>> {
    fn read(&self, identity: u64, reader: &mut Reader) -> Motion {
        let state = self.borrow();
        Motion {
            kind: state.parameters.describe(identity, reader),
            duration: state.duration,
            weight: state.weight,
        }
    }

    fn stamp(&self) -> (u64, u32) {
        let state = self.borrow();
        (state.revision, state.parameters.fingerprint())
    }
}

macro_rules! motion_classes {
    ($($module:ident::$class:ident),*) => {
        pub fn motion_classes() -> Vec<godot::meta::ClassId> {
            vec![$($module::$class::class_id()),*]
        }

        /// Unlike [`source_of`], it may be asked of a resource by that resource's own setter.
        fn is_motion(resource: &Gd<Resource>) -> bool {
            matches!(resource.get_class().to_string().as_str(), $(stringify!($class))|*)
        }

        fn source_of(resource: &Gd<Resource>) -> Option<Box<dyn Source>> {
            $(if let Ok(motion) = resource.clone().try_cast::<$module::$class>() {
                return Some(Box::new($module::$class::state_of(&motion)));
            })*
            None
        }
    };
}
motion_classes!(
    wave::MotionWave,
    orbit::MotionOrbit,
    path::MotionPath,
    accelerate::MotionAccelerate,
    speed::MotionSpeed,
    aim::MotionAim,
    chase::MotionChase,
    homing::MotionHoming,
    arrive::MotionArrive,
    flee::MotionFlee,
    wander::MotionWander,
    avoid::MotionAvoid,
    flock::MotionFlock,
    fire::MotionFire,
    script::MotionScript,
    stack::MotionStack,
    sequence::MotionSequence
);

/// The rule that a resource which is not a motion breaks.
const MUST_BE_A_MOTION: &str = "a motion, such as MotionWave or MotionChase";

/// A `class!` for a motion resource, with `duration` and `weight`. Its fields start `parameters`.
/// With `leaf`, the parameters are the core behaviour itself.
macro_rules! motion_class {
    (
        $(#[$($attribute:tt)*])*
        pub struct $class:ident { leaf: $leaf:ident }
        $($rest:tt)*
    ) => {
        impl super::Describe for $leaf {
            fn describe(&self, _: u64, _: &mut super::Reader) -> arcade_motion_core::motion::MotionKind {
                arcade_motion_core::motion::Motion::from(*self).kind
            }
        }

        motion_class! { $(#[$($attribute)*])* pub struct $class { parameters: $leaf } $($rest)* }
    };
    (
        $(#[$($attribute:tt)*])*
        pub struct $class:ident { parameters: $parameters:ty }
        properties { $($properties:tt)* }
        $($rest:tt)*
    ) => {
        class! {
            $(#[$($attribute)*])*
            pub struct $class(Resource) {
                state: super::MotionState<$parameters>,
                on_change: Self::announce_edit,
            }
            properties {
                $($properties)*
                /// How long this motion runs. Zero is for ever, or in a [MotionSequence] until it
                /// arrives. For a [MotionSpeed] or a [MotionAim] it is how long the change takes, and
                /// zero is at once.
                #[export_group(name = "Combining")]
                #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
                duration: f32 => duration, within limits::TIME;
                /// This motion's share in a [MotionStack]. Steering is averaged by weight; waves,
                /// orbits, paths and forces are scaled by it. Zero turns it off.
                #[export(range = (0.0, 10.0, 0.01, or_greater))]
                weight: f32 => weight, within limits::FACTOR;
            }
            $($rest)*
        }

        impl $class {
            fn announce_edit(&mut self) {
                self.state.borrow_mut().revision += 1;
                self.base_mut().emit_changed();
            }
        }

        #[godot_api]
        impl IResource for $class {
            fn init(base: Base<Resource>) -> Self {
                let parameters = <$parameters>::default();
                let state = super::MotionState { parameters, duration: 0.0, weight: 1.0, revision: 0 };
                Self::with_state(base, state)
            }

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                super::Describe::hide_unused(&self.state.borrow().parameters, property);
            }
        }
    };
}
use motion_class;
