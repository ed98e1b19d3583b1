//! Stands between godot-rust and the engine while classes are registered, to amend them: the loop
//! replaces some callbacks of the nodes, and the getters of resources take turns.

use std::ffi::{CStr, c_char};
use std::sync::OnceLock;

use godot::meta::ClassId;
use godot::prelude::*;
use godot::sys::*;

use super::turns;

/// What the engine calls on a class's objects.
pub type Callbacks = GDExtensionClassCreationInfo4;
/// A class, and the change to make to its callbacks.
pub type Amendment = (ClassId, fn(&mut Callbacks));

type Lookup = unsafe extern "C" fn(*const c_char) -> GDExtensionInterfaceFunctionPtr;
type RegisterClass = GDExtensionInterfaceClassdbRegisterExtensionClass4;
type RegisterMethod = GDExtensionInterfaceClassdbRegisterExtensionClassMethod;

const REGISTER_CLASS: &CStr = c"classdb_register_extension_class4";
const REGISTER_METHOD: &CStr = c"classdb_register_extension_class_method";

/// The classes to amend. They can be named only once godot-rust is loaded.
pub struct Amendments {
    pub nodes: fn() -> Vec<Amendment>,
    pub resources: fn() -> Vec<ClassId>,
}

static ENGINE: OnceLock<Lookup> = OnceLock::new();
static AMENDMENTS: OnceLock<Amendments> = OnceLock::new();

/// What to give godot-rust in place of the engine's way to look up its functions.
pub fn amend(
    engine: GDExtensionInterfaceGetProcAddress,
    amendments: Amendments,
) -> GDExtensionInterfaceGetProcAddress {
    let engine = engine?;
    ENGINE.get_or_init(|| engine);
    AMENDMENTS.get_or_init(|| amendments);
    Some(look_up)
}

unsafe extern "C" fn look_up(name: *const c_char) -> GDExtensionInterfaceFunctionPtr {
    // SAFETY: the name is a C string, and the caller casts each function back to its type.
    unsafe {
        match CStr::from_ptr(name) {
            name if name == REGISTER_CLASS => cast(register_class as RegisterClass),
            name if name == REGISTER_METHOD => cast(register_method as RegisterMethod),
            name => engine_function(name),
        }
    }
}

/// # Safety
/// `Function` is that function's type, or an `Option` of it.
unsafe fn engine_function<Function>(name: &CStr) -> Function {
    // SAFETY: the caller's promise.
    unsafe { cast(ENGINE.wait()(name.as_ptr())) }
}

/// # Safety
/// Both are function pointers.
unsafe fn cast<From, To>(function: From) -> To {
    // SAFETY: the caller's promise.
    unsafe { std::mem::transmute_copy(&function) }
}

unsafe extern "C" fn register_class(
    library: GDExtensionClassLibraryPtr,
    class: GDExtensionConstStringNamePtr,
    parent: GDExtensionConstStringNamePtr,
    info: *const Callbacks,
) {
    // SAFETY: these are the arguments of the engine's function, which copies `info`.
    unsafe {
        let (name, mut info) = (&*class.cast::<StringName>(), *info);
        for (id, change) in (AMENDMENTS.wait().nodes)() {
            if id.to_string_name() == *name {
                change(&mut info);
            }
        }
        engine_function::<RegisterClass>(REGISTER_CLASS)(library, class, parent, &info);
    }
}

unsafe extern "C" fn register_method(
    library: GDExtensionClassLibraryPtr,
    class: GDExtensionConstStringNamePtr,
    info: *const GDExtensionClassMethodInfo,
) {
    // SAFETY: as in `register_class`.
    unsafe {
        let (name, mut info) = (&*class.cast::<StringName>(), *info);
        if info.method_flags & GDEXTENSION_METHOD_FLAG_CONST as u32 != 0
            && (AMENDMENTS.wait().resources)()
                .iter()
                .any(|id| id.to_string_name() == *name)
        {
            turns::take_turns(&mut info);
        }
        engine_function::<RegisterMethod>(REGISTER_METHOD)(library, class, &info);
    }
}
