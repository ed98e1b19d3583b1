//! Direct calls to `PhysicsServer2D`.

use godot::classes::PhysicsServer2D;
use godot::sys::GDExtensionObjectPtr;

use super::method::prelude::*;

/// The engine keeps it for as long as an extension is loaded.
struct Server(GDExtensionObjectPtr);

// SAFETY: the pointer is only handed back to the engine, as godot-rust does from any thread.
unsafe impl Send for Server {}
// SAFETY: as for `Send`.
unsafe impl Sync for Server {}

static SERVER: LazyLock<Server> = LazyLock::new(|| Server(PhysicsServer2D::singleton().obj_sys()));

macro_rules! server_methods {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $returned:ty)? = $hash:literal;)*) => {$(
        #[inline]
        pub fn $name($($argument: $type),*) $(-> $returned)? {
            call!(SERVER.0, PhysicsServer2D::$name($($argument),*) = $hash)
        }
    )*};
}

server_methods! {
    fn area_get_shape(area: Rid, index: i64) -> Rid = 1066463050;
    fn area_get_shape_count(area: Rid) -> i64 = 2198884583;
    fn area_get_shape_transform(area: Rid, index: i64) -> Transform2D = 1324854622;
    fn area_get_space(area: Rid) -> Rid = 3814569979;
    fn area_get_transform(area: Rid) -> Transform2D = 213527486;
    fn body_apply_torque_impulse(body: Rid, impulse: f64) = 1794382983;
    fn body_get_collision_layer(body: Rid) -> i64 = 2198884583;
    fn body_get_param(body: Rid, parameter: i64) -> Variant = 3208033526;
    fn body_get_shape(body: Rid, index: i64) -> Rid = 1066463050;
    fn body_get_shape_count(body: Rid) -> i64 = 2198884583;
    fn body_get_shape_transform(body: Rid, index: i64) -> Transform2D = 1324854622;
    fn body_get_space(body: Rid) -> Rid = 3814569979;
    fn body_get_state(body: Rid, state: i64) -> Variant = 4036367961;
    fn shape_get_data(shape: Rid) -> Variant = 4171304767;
    fn shape_get_type(shape: Rid) -> i64 = 1240598777;
    fn shape_set_data(shape: Rid, data: &Variant) = 3175752987;
}
