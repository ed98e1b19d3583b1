//! What is read in the same way from 2D and 3D bodies.

use godot::prelude::*;

use crate::support::convert::id_of;
use crate::support::direct::engine;

/// Past this many objects, all that is remembered of them is dropped, as most will be gone.
pub const MAX_REMEMBERED: usize = 8192;

/// The object behind one of core's ids, if it is still there.
pub fn object_of<T: GodotClass>(id: u64) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
}

/// Names that would cost more to make than to use.
pub struct Names {
    pub integrate_forces: StringName,
    tree_exiting: StringName,
}

impl Names {
    pub fn new() -> Self {
        Self {
            integrate_forces: "_integrate_forces".into(),
            tree_exiting: "tree_exiting".into(),
        }
    }
}

/// The ids of the bodies that a body passes through, from its `get_collision_exceptions`.
pub fn read_exceptions(get: impl FnOnce() -> Option<AnyArray>) -> Vec<u64> {
    // The engine keeps an exception whose body has been freed, and logs an error for it.
    let was_logging = engine::is_printing_error_messages();
    engine::set_print_error_messages(false);
    let bodies = get();
    engine::set_print_error_messages(was_logging);
    let Some(bodies) = bodies else {
        return Vec::new();
    };
    let ids = (0..bodies.len()).filter_map(|index| bodies.at(index).object_id());
    ids.map(id_of).collect()
}

/// The server doesn't list a body's joints, but each joint node watches for its bodies' leaving.
pub fn is_jointed<Joint: Inherits<Object>>(body: &Object, names: &Names) -> bool {
    let is_joint = |connection: VarDictionary| {
        let callable = connection.get_or_nil("callable").try_to::<Callable>().ok();
        let listener = callable.and_then(|callable| callable.object());
        listener.is_some_and(|listener| listener.is_dynamic_class_of::<Joint>())
    };
    body.has_connections(&names.tree_exiting)
        && body
            .get_signal_connection_list(&names.tree_exiting)
            .iter_shared()
            .any(is_joint)
}
