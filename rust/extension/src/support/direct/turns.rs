//! Threads may read one resource at once, as they do to copy it, and neither a bind nor a borrow
//! is atomic. So readers take turns.

use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::sys::*;

/// Keeps other threads out of every resource's getters. Run no script while holding it.
pub fn turn_to_read() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a method wait for its turn. Only its callbacks are read from the copy that is kept.
pub(super) fn take_turns(method: &mut GDExtensionClassMethodInfo) {
    method.method_userdata = Box::into_raw(Box::new(*method)).cast();
    method.call_func = Some(call_in_turn);
    method.ptrcall_func = Some(ptrcall_in_turn);
}

macro_rules! in_turn {
    ($name:ident, $callback:ident($($argument:ident: $type:ty),*)) => {
        unsafe extern "C" fn $name(method: *mut c_void, $($argument: $type),*) {
            let _turn = turn_to_read();
            // SAFETY: `take_turns` kept the method, and the arguments are the engine's.
            unsafe {
                let method = &*method.cast::<GDExtensionClassMethodInfo>();
                if let Some(call) = method.$callback {
                    call(method.method_userdata, $($argument),*);
                }
            }
        }
    };
}
in_turn!(call_in_turn, call_func(
    instance: GDExtensionClassInstancePtr,
    arguments: *const GDExtensionConstVariantPtr,
    count: GDExtensionInt,
    result: GDExtensionVariantPtr,
    error: *mut GDExtensionCallError
));
in_turn!(ptrcall_in_turn, ptrcall_func(
    instance: GDExtensionClassInstancePtr,
    arguments: *const GDExtensionConstTypePtr,
    result: GDExtensionTypePtr
));
