//! What is read in the same way from 2D and 3D bodies.

use arcade_motion_core::predict::DoubtReason;
use godot::classes::Engine;
use godot::init::is_editor_hint;
use godot::prelude::*;

use crate::runtime::convert::id_of;

/// Past this many objects, all that is remembered of them is dropped, as most will be gone.
pub const MAX_REMEMBERED: usize = 8192;

/// The object behind one of core's ids, if it is still there.
pub fn object_of<T: GodotClass>(id: u64) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
}

/// Names that would cost more to make than to use.
pub struct CachedNames {
    integrate_forces: StringName,
    tree_exiting: StringName,
}

impl Default for CachedNames {
    fn default() -> Self {
        Self {
            integrate_forces: "_integrate_forces".into(),
            tree_exiting: "tree_exiting".into(),
        }
    }
}

/// Keeps the engine from logging errors during `work`.
pub fn without_errors<T>(work: impl FnOnce() -> T) -> T {
    let mut engine = Engine::singleton();
    let was_logging = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let result = work();
    engine.set_print_error_messages(was_logging);
    result
}

/// Whether an area's own list of bodies is as fresh as the engine's last step, for a body that
/// `is_still` or not. The list is brought up to date as a physics tick starts.
pub fn are_overlaps_current(is_still: bool) -> bool {
    !is_editor_hint() && (is_still || Engine::singleton().is_in_physics_frame())
}

/// The ids of the bodies that a body passes through, from its `get_collision_exceptions`.
pub fn read_exceptions(get: impl FnOnce() -> Option<AnyArray>) -> Vec<u64> {
    // The engine keeps an exception whose body has been freed, and logs an error for it.
    let Some(bodies) = without_errors(get) else {
        return Vec::new();
    };
    let ids = (0..bodies.len()).filter_map(|index| bodies.at(index).object_id());
    ids.map(id_of).collect()
}

/// The server doesn't list a body's joints, but each joint node watches for its bodies' leaving.
fn is_jointed<Joint: Inherits<Object>>(body: &Object, names: &CachedNames) -> bool {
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

/// Why more than the modelled tick moves a rigid body, if it does.
pub fn outside_influence<Joint: Inherits<Object>>(
    body: &Object,
    has_custom_integrator: impl FnOnce() -> bool,
    (names, trusts_scripts): (&CachedNames, bool),
) -> Option<DoubtReason> {
    if is_jointed::<Joint>(body, names) {
        return Some(DoubtReason::Joint);
    }
    let is_scripted =
        !trusts_scripts && (has_custom_integrator() || body.has_method(&names.integrate_forces));
    is_scripted.then_some(DoubtReason::Script)
}

/// Whether a path should list an area that has no effect. The shot's own areas go with it.
pub fn is_listed(area: &Gd<Node>, is_monitoring: bool, shot: &Node) -> bool {
    is_monitoring && !shot.is_ancestor_of(area)
}
