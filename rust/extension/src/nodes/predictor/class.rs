//! Declares `ShotPredictor` and `ShotPredictor3D`.

/// The names that a predictor's file needs.
pub mod prelude {
    pub use std::sync::Arc;

    pub(in crate::nodes::predictor) use super::predictor_class;
    pub use crate::nodes::predictor::bodies::object_of;
    pub use crate::nodes::predictor::calls::PathResult;
    pub(in crate::nodes::predictor) use crate::nodes::predictor::path::path_class;
    pub use crate::nodes::predictor::physics::Unusable;
    pub use crate::nodes::predictor::settings::{DURATION, LineStyle, PathMode, ShowPath};
    pub use crate::nodes::predictor::shot_body::{BodyKind, ShotBody};
    pub use crate::nodes::predictor::state::PredictorState;
    pub use crate::runtime::convert::{id_of, pack_vectors};
    pub use crate::runtime::prelude::*;
}

/// A `node_class!` with all that the two predictors share. Each block adds the properties whose
/// type or unit depends on the dimension to one group of the inspector.
macro_rules! predictor_class {
    (
        $(#[$($attribute:tt)*])*
        pub struct $class:ident($base:ident) {
            $dimension:ident, $vector:ident, $packed:ident, $path:ident
        }
        shot { $($shot:tt)* }
        drag { $($drag:tt)* }
        character { $($character:tt)* }
        guide { $($guide:tt)* }
        drawing { $($drawing:tt)* }
    ) => {
        node_class! {
            $(#[$($attribute)*])*
            pub struct $class($base) {
                state: PredictorState<$dimension>,
                on_change: Self::invalidate
            }
            properties {
                $($shot)*
                /// How the path is worked out.
                mode: i64 => settings.mode, then relist_properties, enum PathMode as MODE {
                    /// What the engine will really do, with gravity, damp, spin, friction and other balls.
                    Physics = 0,
                    /// The textbook pool guide: straight lines mirrored at cushions, a ghost ball, and both
                    /// balls' departure lines.
                    Geometric = 1,
                    /// A straight line that shows direction and power, through everything.
                    Line = 2,
                };
                /// How far ahead the path goes, in seconds. At most 30.
                #[export(range = (0.0, 30.0, 0.01, suffix = "s"))]
                duration: f32 => settings.duration, within DURATION;

                /// Lets the player pull back with the mouse or a finger, and let go to shoot. A right
                /// click or [code]ui_cancel[/code] calls the shot off, and so does turning this off.
                #[export_group(name = "Drag")]
                #[export]
                drag_to_aim: bool => aim.is_enabled, then relist_properties;
                /// The launch speed for each unit of drag, measured in the world.
                #[export(range = (0.0, 20.0, 0.1, or_greater))]
                drag_power: f32 => aim.power, within limits::FACTOR;
                /// Whether letting go launches the body. If not, it only emits [signal aim_released].
                #[export]
                launch_on_release: bool => aim.launches;
                $($drag)*

                /// The share of its speed into a surface that a character body gets back. A rigid body
                /// uses its physics material instead.
                #[export_group(name = "Character Body")]
                #[export(range = (0.0, 1.0, 0.01))]
                bounce: f32 => settings.character.bounce, within 0.0..=1.0;
                /// How much surfaces slow a character body that hits them or rolls on them.
                #[export(range = (0.0, 1.0, 0.01, or_greater))]
                friction: f32 => settings.character.friction, within limits::FACTOR;
                /// Multiplies the project's gravity for a character body. One whose
                /// [code]motion_mode[/code] is Floating has none.
                #[export(range = (-4.0, 4.0, 0.01, or_greater, or_less))]
                gravity_scale: f32 => settings.character.gravity_scale, within -1000.0..=1000.0;
                /// The share of its speed that a character body loses to the air each second.
                #[export(range = (0.0, 5.0, 0.01, or_greater))]
                linear_damp: f32 => settings.character.linear_damp, within limits::FACTOR;
                $($character)*

                /// How many times the geometric guide is mirrored before it ends at a cushion.
                #[export_group(name = "Guide")]
                #[export(range = (0.0, 16.0, 1.0, or_greater))]
                max_bounces: i64 => settings.guide.max_bounces, within 0..=1000;
                $($guide)*

                /// When the path is drawn in the game. In the editor it always is.
                #[export_group(name = "Drawing")]
                show_path: i64 => show, enum ShowPath as SHOW {
                    /// During a drag if [member drag_to_aim] is on; otherwise whenever the body is not in flight.
                    Auto = 0,
                    /// All the time, in flight too.
                    Always = 1,
                    /// Never, for a path that you draw yourself or don't draw.
                    Never = 2,
                };
                /// Dots or a line.
                style: i64 => path_style.line_style, then relist_properties, enum LineStyle as STYLE {
                    /// Evenly spaced dots, or in 3D short cylinders.
                    Dots = 0,
                    /// An unbroken line.
                    Line = 1,
                };
                /// The colour of the body's path.
                #[export]
                color: Color => path_style.color;
                /// The colour of the paths of the bodies that it hits.
                #[export]
                other_color: Color => path_style.other_color;
                $($drawing)*
            }
            computed {
                /// Whether the player is dragging.
                #[var(get, no_set)]
                is_aiming: bool;
                /// Whether the body has been launched and has not yet come to rest.
                #[var(get, no_set)]
                is_flying: bool;
            }
            api {
                /// The body has been launched with `velocity`.
                #[signal]
                fn launched(velocity: $vector);
                /// A launched body has stopped. Others that it hit may still be moving.
                #[signal]
                fn came_to_rest();
                /// The player has begun a drag.
                #[signal]
                fn aim_started();
                /// The drag has moved, and [member launch_velocity] is now `velocity`.
                #[signal]
                fn aim_changed(velocity: $vector);
                /// The player has let go, aiming at `velocity`. The launch, if any, follows.
                #[signal]
                fn aim_released(velocity: $vector);
                /// The drag has ended without a shot.
                #[signal]
                fn aim_canceled();

                #[func]
                fn get_is_aiming(&self) -> bool {
                    self.state.borrow().aim.is_held && self.state.can_aim()
                }

                #[func]
                fn get_is_flying(&self) -> bool {
                    self.ball().is_ok_and(|ball| self.state.borrow().is_flying(&ball))
                }
            }
        }

        #[godot_api(secondary)]
        impl $class {
            /// Where the body would go if it were launched now with `velocity`. This changes nothing, in
            /// the world or on screen. Without a usable body it warns and gives an empty path. Call it on
            /// the main thread.
            #[func(gd_self)]
            fn predict(this: Gd<Self>, velocity: $vector) -> Gd<$path> {
                $path::of(Self::state_of(&this).call_predict(&this.upcast(), velocity))
            }

            /// Sets the body off at [member launch_velocity], in just the state that was predicted. A
            /// rigid body keeps its spin, and is unfrozen. A character body is flown by this node until it
            /// rests, even if [member body] is changed meanwhile. A body that another body carries, or
            /// whose parent moves during the flight, has [code]top_level[/code] turned on so that it flies
            /// free. Called from another thread, it launches at the end of the frame.
            #[func(gd_self)]
            fn launch(this: Gd<Self>) {
                Self::state_of(&this).call_launch(&mut this.upcast());
            }

            /// Stops the body dead and ends its flight, without [signal came_to_rest]. If [method launch]
            /// turned on its [code]top_level[/code], it follows its parent again.
            #[func(gd_self)]
            fn stop(this: Gd<Self>) {
                Self::state_of(&this).call_stop(&mut this.upcast());
            }

            /// The launch velocities of length `speed` that take the body through the global `point`,
            /// under its real gravity, damp and areas: the low shot, then the lob. It is empty if the
            /// point is out of reach. Obstacles are ignored; check a shot with [method predict].
            #[func(gd_self)]
            fn solve(this: Gd<Self>, point: $vector, speed: f32) -> $packed {
                let (state, target) = (Self::state_of(&this), [point, $vector::ZERO]);
                pack_vectors(&state.call_solve(&this.upcast(), "solve", target, speed))
            }

            /// As [method solve], for a target that is at `point` now and moves at a steady `velocity`.
            #[func(gd_self)]
            fn solve_moving(this: Gd<Self>, point: $vector, velocity: $vector, speed: f32) -> $packed {
                let (state, target) = (Self::state_of(&this), [point, velocity]);
                pack_vectors(&state.call_solve(&this.upcast(), "solve_moving", target, speed))
            }
        }

        impl $class {
            fn ball(&self) -> Result<Arc<ShotBody<$dimension>>, Unusable> {
                self.state.borrow().ball(&*self.base())
            }

            fn note_body(&mut self) {
                let has_body = self.state.borrow().body.get().is_some();
                self.state.borrow_mut().has_body = has_body;
                relist_properties(self);
            }

            fn invalidate(&mut self) {
                let state = self.state.clone();
                state.invalidate(&mut self.base_mut());
            }

            fn follow_scene(&mut self) {
                let state = self.state.clone();
                state.follow_scene(&mut self.base_mut());
            }
        }
    };
}
pub(super) use predictor_class;
