//! Declares the engine's methods as functions.
//!
//! A declaration must match the engine's, with `i64` for any integer or enum and `f64` for any
//! float. The number after it is the hash of its signature, which every later Godot 4 keeps
//! answering to. Both are in the output of `godot --dump-extension-api`.

use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};

pub struct Method(sys::GDExtensionMethodBindPtr);

// SAFETY: the engine neither changes nor frees a method while an extension is loaded.
unsafe impl Send for Method {}
// SAFETY: as for `Send`.
unsafe impl Sync for Method {}

impl Method {
    pub fn find(class: &str, name: &str, hash: i64) -> Self {
        let [class, name] = [class, name].map(StringName::from);
        let find = interface_fn!(classdb_get_method_bind);
        // SAFETY: both names outlive the call.
        let method = unsafe { find(class.string_sys(), name.string_sys(), hash) };
        assert!(!method.is_null(), "this Godot has no {class}.{name}");
        Self(method)
    }

    /// # Safety
    /// `object` is alive and of the method's class, and the types are the method's.
    #[inline]
    pub unsafe fn call<Returned: GodotFfi>(
        &self,
        object: sys::GDExtensionObjectPtr,
        arguments: &[sys::GDExtensionConstTypePtr],
    ) -> Returned {
        let call = interface_fn!(object_method_bind_ptrcall);
        // SAFETY: the caller's promise.
        unsafe {
            Returned::new_with_init(|result| call(self.0, object, arguments.as_ptr(), result))
        }
    }
}

macro_rules! call {
    ($object:expr, $class:ident::$name:ident($($argument:ident),*) = $hash:literal) => {{
        static METHOD: LazyLock<Method> =
            LazyLock::new(|| Method::find(stringify!($class), stringify!($name), $hash));
        let object = $object;
        // SAFETY: the object is alive and of the class, and the declaration is the engine's.
        unsafe { METHOD.call(object, &[$($argument.as_arg_ptr()),*]) }
    }};
}

/// Each function takes a [`Handle`](super::handle::Handle) first.
macro_rules! methods {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis fn $class:ident::$name:ident($($argument:ident: $type:ty),*)
            -> $returned:ty = $hash:literal;
    )*) => {$(
        $(#[$attribute])*
        #[inline]
        $visibility fn $name<T: Inherits<$class>>(
            object: impl Handle<T>,
            $($argument: $type),*
        ) -> Option<$returned> {
            Some(call!(object.live()?.0, $class::$name($($argument),*) = $hash))
        }
    )*};
}

/// The names that a file of declarations needs.
pub mod prelude {
    pub use std::sync::LazyLock;

    pub use godot::prelude::*;
    pub use godot::sys::GodotFfi;

    pub use super::Method;
    pub(in crate::runtime::direct) use {call, methods};
}
