//! Direct calls to the engine's singletons.

use godot::classes::{Engine, PhysicsServer2D, RenderingServer};

use super::method::prelude::*;

singleton! {
    pub mod engine: Engine {
        fn get_time_scale() -> f64 = 191475506;
        fn get_physics_frames() -> i64 = 3905245786;
        fn get_physics_ticks_per_second() -> i64 = 3905245786;
        fn is_printing_error_messages() -> bool = 36873697;
        fn set_print_error_messages(enabled: bool) = 2586408642;
    }
}

singleton! {
    pub mod physics: PhysicsServer2D {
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
}

singleton! {
    pub mod rendering: RenderingServer {
        fn canvas_item_add_texture_rect(
            item: Rid, rect: Rect2, texture: Rid, tile: bool, modulate: Color, transpose: bool
        ) = 324864032;
    }
}
