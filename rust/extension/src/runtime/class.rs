//! Declares a Godot class whose properties are validated views of a [`Shared`] state.
//!
//! [`Shared`]: super::shared::Shared

use godot::obj::WithBaseField;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

/// Declares a tool class with the fields `state: Shared<State>` and `base`, a getter and a
/// validating setter for each property, and `Self::with_state(base, state)` for `init` to call.
///
/// ```text
/// class! {
///     /// F1 help.
///     pub struct Lamp(Node2D) { state: LampState, on_change: Self::redraw }
///     properties {
///         /// F1 help.
///         #[export(range = (0.0, 500.0, or_greater, suffix = "px"))]
///         reach: f32 => light.reach, within limits::SIZE;
///         /// F1 help.
///         mode: i64 => mode, then relist_properties, enum LampMode as MODE {
///             /// F1 help for `MODE_STEADY`.
///             Steady = 0,
///             /// F1 help for `MODE_FLICKER`.
///             Flicker = 1,
///         };
///     }
///     computed {
///         /// F1 help.
///         #[var(get, no_set)]
///         is_lit: bool;
///     }
///     api { /* signals, constants, and the accessors of computed properties */ }
/// }
/// ```
///
/// An `enum` gives the inspector's choices, the class's constants and the stored numbers. Saved
/// scenes hold those numbers, so a listed one never changes.
///
/// `on_change` runs after every accepted change, and `then` after that property's; both take
/// `&mut Self`. Other methods go in a `#[godot_api(secondary)]` block, where rustfmt sees them;
/// one that emits a signal is `#[func(gd_self)]` and starts with `Self::state_of(&this)`.
macro_rules! class {
    (
        $(#[$($class_attribute:tt)*])*
        pub struct $class:ident($base:ident) $(@$registration:ident)? {
            state: $state:ty $(, on_change: $on_change:expr)? $(,)?
        }
        properties {$(
            $(#[$($attribute:tt)*])*
            $name:ident: $type:ty => $($field:ident).+
                $(, usage $usage:ident)? $(, within $limit:expr)? $(, then $then:expr)?
                $(, enum $enum:ident as $prefix:ident {
                    $($(#[$($variant_attribute:tt)*])* $variant:ident = $number:tt,)+
                })?;
        )*}
        $(computed {$(
            $(#[$($computed_attribute:tt)*])*
            $computed:ident: $computed_type:ty;
        )*})?
        $(api { $($api:tt)* })?
    ) => { pastey::paste! {
        $(#[$($class_attribute)*])*
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        pub struct $class {
            $(
                $(#[$($attribute)*])*
                $(#[export(enum = ($($variant = $number),+))])?
                #[var(get, set $(, usage_flags = [$usage])?)]
                $name: PhantomVar<$type>,
            )*
            $($(
                $(#[$($computed_attribute)*])*
                $computed: PhantomVar<$computed_type>,
            )*)?
            pub state: Shared<$state>,
            $($registration: $crate::runtime::ticker::Registration,)?
            base: Base<$base>,
        }

        impl $class {
            fn with_state(base: Base<$base>, state: $state) -> Self {
                Self {
                    $($name: PhantomVar::default(),)*
                    $($($computed: PhantomVar::default(),)*)?
                    state: Shared::new(state),
                    $($registration: $crate::runtime::ticker::Registration::new::<Self>(
                        base.to_init_gd().instance_id(),
                    ),)?
                    base,
                }
            }

            /// The state, with the object left unbound so that handlers may call it.
            #[allow(dead_code, reason = "not every class has a use for it")]
            pub fn state_of(this: &Gd<Self>) -> Shared<$state> {
                this.bind().state.clone()
            }

            #[allow(dead_code, reason = "a class may have no properties")]
            fn after_change(&mut self) {
                $(($on_change)(self);)?
            }
        }

        #[godot_api]
        impl $class {
            $(
                $($(
                    $(#[$($variant_attribute)*])*
                    #[constant]
                    pub const [<$prefix _ $variant:upper>]: i64 = $number;
                )+)?

                #[func]
                fn [<get_ $name>](&self) -> $type {
                    let stored = &self.state.borrow()$(.$field)+;
                    $crate::runtime::stored::to_property!(stored $(, $enum { $($variant = $number),+ })?)
                }

                #[func]
                fn [<set_ $name>](&mut self, value: $type) {
                    let name = stringify!($name);
                    $(if !limits::accepts_property(self, name, &value, $limit) {
                        return;
                    })?
                    let stored = $crate::runtime::stored::from_property!(value $(, $enum { $($variant = $number),+ })?);
                    let mut stored = match stored {
                        Ok(stored) => stored,
                        Err(rule) => return limits::refuse_property(self, name, &value.to_variant(), &rule),
                    };
                    // The old value is dropped with nothing borrowed: it may run a script.
                    std::mem::swap(&mut self.state.borrow_mut()$(.$field)+, &mut stored);
                    $(($then)(self);)?
                    self.after_change();
                }
            )*
            $($($api)*)?
        }
    }};
}
pub(crate) use class;

/// A [`class!`] that the shared loop ticks. Its state implements `Ticked`, and it gains `active`
/// and `process_callback`.
macro_rules! node_class {
    (
        $(#[$($class_attribute:tt)*])*
        pub struct $class:ident($base:ident) { $($header:tt)* }
        properties { $($properties:tt)* }
        $(computed { $($computed:tt)* })?
        $(api { $($api:tt)* })?
    ) => {
        class! {
            $(#[$($class_attribute)*])*
            pub struct $class($base) @_registration { $($header)* }
            properties { $($properties)* }
            computed {
                $($($computed)*)?
                /// Turn this off to hold the node still. It carries on when turned on again.
                #[export_group(name = "Processing")]
                #[export]
                #[var(get, set)]
                active: bool;
                /// When the node moves. Auto means each drawn frame, or each physics tick if
                /// physics interpolation is on or the thing moved is a physics body.
                #[export(enum = (
                    Auto = $class::PROCESS_CALLBACK_AUTO,
                    Idle = $class::PROCESS_CALLBACK_IDLE,
                    Physics = $class::PROCESS_CALLBACK_PHYSICS,
                ))]
                #[var(get, set)]
                process_callback: i64;
            }
            api {
                /// Each physics tick for physics bodies and under physics interpolation;
                /// otherwise each drawn frame.
                #[constant]
                const PROCESS_CALLBACK_AUTO: i64 = $crate::runtime::schedule::CALLBACK_AUTO;
                /// Each drawn frame.
                #[constant]
                const PROCESS_CALLBACK_IDLE: i64 = $crate::runtime::schedule::CALLBACK_IDLE;
                /// Each physics tick.
                #[constant]
                const PROCESS_CALLBACK_PHYSICS: i64 = $crate::runtime::schedule::CALLBACK_PHYSICS;

                #[func]
                fn get_active(&self) -> bool {
                    self.state.schedule().is_active()
                }

                #[func]
                fn set_active(&mut self, value: bool) {
                    self.state.schedule().set_active(value);
                }

                #[func]
                fn get_process_callback(&self) -> i64 {
                    self.state.schedule().callback()
                }

                #[func]
                fn set_process_callback(&mut self, value: i64) {
                    let range = Self::PROCESS_CALLBACK_AUTO..=Self::PROCESS_CALLBACK_PHYSICS;
                    if limits::accepts_property(self, "process_callback", &value, range) {
                        self.state.schedule().set_callback(value);
                    }
                }

                $($($api)*)?
            }
        }

        node_class!(@ticked $class $($header)*);
    };
    (@ticked $class:ident state: $state:ty $(, $($rest:tt)*)?) => {
        impl $crate::runtime::ticker::NodeClass for $class {
            type State = $state;

            fn state(&self) -> &Shared<$state> {
                &self.state
            }
        }
    };
}
pub(crate) use node_class;

/// A `then` hook for a property that decides which others the inspector shows.
pub fn relist_properties<T: WithBaseField<Base: Inherits<Object>>>(this: &mut T) {
    if godot::init::is_editor_hint() {
        this.base_mut()
            .upcast_mut::<Object>()
            .notify_property_list_changed();
    }
}

/// For `on_validate_property`: hides the properties in `names` unless `used`. They are still saved.
pub fn show_only_if(used: bool, names: &[&str], property: &mut PropertyInfo) {
    if !used && names.iter().any(|name| property.property_name == *name) {
        property.usage = PropertyUsageFlags::NO_EDITOR;
    }
}

/// For `get_configuration_warnings`: the texts whose condition holds.
pub fn warnings<const N: usize>(checks: [(bool, &str); N]) -> PackedStringArray {
    checks
        .into_iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, text)| GString::from(text))
        .collect()
}
