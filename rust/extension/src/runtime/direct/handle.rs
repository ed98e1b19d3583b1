//! Ways to an object that may have been freed.

use std::marker::PhantomData;

use godot::prelude::*;
use godot::sys::{self, interface_fn};

use crate::runtime::convert::id_of;

/// An object that has just been found alive. Only direct calls can use one.
pub struct Live<T>(pub(super) sys::GDExtensionObjectPtr, PhantomData<T>);

/// A way to an object that may have been freed.
pub trait Handle<T>: Copy {
    fn live(self) -> Option<Live<T>>;
}

impl<T: GodotClass> Handle<T> for &Gd<T> {
    #[inline]
    fn live(self) -> Option<Live<T>> {
        Id::of(self).live()
    }
}

/// An object's id. Copying a `Gd` would cost one of those checks.
pub struct Id<T>(InstanceId, PhantomData<T>);

impl<T: GodotClass> Id<T> {
    #[inline]
    pub fn of(object: &Gd<T>) -> Self {
        Self(object.instance_id_unchecked(), PhantomData)
    }
}

impl<T> Handle<T> for &Id<T> {
    #[inline]
    fn live(self) -> Option<Live<T>> {
        // SAFETY: the engine takes any id.
        let pointer = unsafe { interface_fn!(object_get_instance_from_id)(id_of(self.0)) };
        (!pointer.is_null()).then_some(Live(pointer, PhantomData))
    }
}

/// One check for several calls in a row, none of which can run a script.
pub(super) struct Checked<T>(pub Live<T>);

impl<T> Handle<T> for &Checked<T> {
    #[inline]
    fn live(self) -> Option<Live<T>> {
        Some(Live(self.0.0, PhantomData))
    }
}
