//! Declares `ShotPredictor` and `ShotPredictor3D`.

/// The names that a predictor's file needs.
pub mod prelude {
    pub(in crate::nodes::predictor) use super::predictor_class;
    pub use crate::nodes::predictor::aiming::ActionAim;
    pub use crate::nodes::predictor::bodies::object_of;
    pub use crate::nodes::predictor::calls::PathResult;
    pub use crate::nodes::predictor::path::describe;
    pub(in crate::nodes::predictor) use crate::nodes::predictor::path::path_class;
    pub use crate::nodes::predictor::search::ShotRequest;
    pub use crate::nodes::predictor::settings::{
        DURATION, LineStyle, MarkerPlace, PathMode, ShowPath, StepChoice,
    };
    pub use crate::nodes::predictor::state::PredictorState;
    pub use crate::runtime::convert::{id_of, pack_vectors};
    pub use crate::runtime::optional_node::OptionalNode;
    pub use crate::runtime::prelude::*;
    pub use godot::classes::{Gradient, Texture2D};
}

/// A `node_class!` with all that the two predictors share. Each block adds the properties whose
/// type or unit depends on the dimension to one group of the inspector.
macro_rules! predictor_class {
    (
        $(#[$($attribute:tt)*])*
        pub struct $class:ident($base:ident) {
            $dimension:ident, $vector:ident, $packed:ident, $path:ident, $object:ident, $layers:ident
        }
        body { $($body:tt)* }
        shot { $($shot:tt)* }
        drag { $($drag:tt)* }
        character { $($character:tt)* }
        guide { $($guide:tt)* }
        search { $($search:tt)* }
        drawing { $($drawing:tt)* }
        marker { $($marker:tt)* }
    ) => {
        node_class! {
            $(#[$($attribute)*])*
            pub struct $class($base) {
                state: PredictorState<$dimension>,
                on_change: Self::invalidate
            }
            properties {
                $($body)*
                /// A scene to shoot in place of [member body]. Its root is a rigid body, a character body or
                /// an area. The path starts at this node, and each [method launch] spawns a copy there that
                /// passes through the bodies that this node is mounted on. What the scene's scripts do in
                /// [code]_ready[/code] is not foreseen.
                #[export]
                projectile: Option<Gd<PackedScene>> => projectile, then relist_properties;
                /// The node that projectiles are added to. If empty, they are added to the level: the topmost
                /// 2D or 3D node above this one.
                #[export]
                projectile_parent: Option<Gd<Node>> => projectile_parent;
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
                /// A body's path ends where it enters an area on one of these layers, such as a pocket or a
                /// cup. The real body is not stopped.
                #[export($layers)]
                stop_at_areas: i64 => settings.stop_at_areas;
                /// Keeps the line certain although a body has an [code]_integrate_forces[/code]. Turn it on
                /// if that leaves the body's flight alone.
                #[export]
                trust_scripts: bool => settings.trusts_scripts;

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

                /// Lets the player aim with the actions below. They are ignored while the body is in flight.
                #[export_group(name = "Keys and Stick")]
                action_aim: i64 => aim.by_actions, then relist_properties, enum ActionAim as AIM {
                    /// Actions don't aim.
                    Off = 0,
                    /// Left and right turn the shot. Up and down change its speed, up to [member max_speed].
                    Keys = 1,
                    /// The shot goes the way that the stick points on screen, and at [member max_speed] when
                    /// that is pushed all the way.
                    Stick = 2,
                };
                /// The action that aims left. An empty name turns an action off.
                #[export]
                action_left: StringName => aim.actions.left;
                /// The action that aims right.
                #[export]
                action_right: StringName => aim.actions.right;
                /// The action that aims up, or adds speed.
                #[export]
                action_up: StringName => aim.actions.up;
                /// The action that aims down, or takes speed off.
                #[export]
                action_down: StringName => aim.actions.down;
                /// The action that shoots, as letting go of a drag does.
                #[export]
                action_launch: StringName => aim.actions.launch;
                /// How fast the keys turn the shot, in radians a second.
                #[export(range = (0.0, 360.0, 1.0, or_greater, radians_as_degrees, suffix = "°/s"))]
                turn_speed: f32 => aim.turn_speed, within limits::ANGLE;
                /// How long a key takes to bring the shot from nothing to [member max_speed].
                #[export(range = (0.1, 10.0, 0.1, or_greater, suffix = "s"))]
                power_time: f32 => aim.power_time, within 0.001..=1e6;

                /// The loop that moves a character body or an area. With Bounce, Remainder, Slide or Overlap,
                /// [method launch] gives the body its velocity and leaves it to its own script. If no script
                /// moves it, this node does.
                #[export_group(name = "Character Body")]
                character_step: i64 => settings.character.choice, then relist_properties, enum StepChoice as STEP {
                    /// Ball for a character body and Overlap for an area, flown by this node. For a body that
                    /// its script is already moving steadily by [code]move_and_collide[/code], it is Bounce,
                    /// and the line fades at the first hit.
                    Auto = 0,
                    /// This node flies the body as a ball, with [member bounce], [member friction] and damp.
                    Ball = 1,
                    /// [code]move_and_collide(velocity * delta)[/code], and at a hit
                    /// [code]velocity = velocity.bounce(normal)[/code].
                    Bounce = 2,
                    /// As Bounce, with a second [code]move_and_collide[/code] for the bounced remainder.
                    Remainder = 3,
                    /// [code]get_gravity()[/code] unless it is on the floor, then [code]move_and_slide()[/code].
                    Slide = 4,
                    /// [code]position += velocity * delta[/code]. The path ends at the first body that it overlaps.
                    Overlap = 5,
                };
                /// The factor for the whole velocity at each hit, in the Bounce and Remainder steps.
                #[export(range = (0.0, 2.0, 0.01, or_greater))]
                step_bounce: f32 => settings.character.step_bounce, within 0.0..=10.0;
                /// Multiplies gravity in the Bounce, Remainder and Overlap steps. It is added before the move.
                #[export(range = (-4.0, 4.0, 0.01, or_greater, or_less))]
                step_gravity_scale: f32 => settings.character.step_gravity_scale, within -1000.0..=1000.0;
                /// The share of its speed into a surface that a character body gets back. A rigid body
                /// uses its physics material instead.
                #[export(range = (0.0, 1.0, 0.01))]
                bounce: f32 => settings.character.bounce, within 0.0..=1.0;
                /// How much surfaces slow a character body that hits them or rolls on them.
                #[export(range = (0.0, 1.0, 0.01, or_greater))]
                friction: f32 => settings.character.friction, within limits::FACTOR;
                /// Multiplies gravity in the Ball and Slide steps. A ball whose [code]motion_mode[/code] is
                /// Floating feels only the gravity of areas.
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

                $($search)*

                /// When the path is drawn in the game. In the editor it always is.
                #[export_group(name = "Drawing")]
                show_path: i64 => show, enum ShowPath as SHOW {
                    /// During a drag if that is the only way to aim; otherwise whenever the body is not in flight.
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
                /// Multiplies [member color], from the start of the drawn path to its end.
                #[export]
                gradient: Option<Gd<Gradient>> => path_style.gradient;
                /// The picture of each dot, turned along the path. On a line it repeats every
                /// [member point_spacing].
                #[export]
                texture: Option<Gd<Texture2D>> => path_style.texture, then relist_properties;
                /// How many bounces the drawn path goes on through. At 0 it ends at the first hit, and at -1 it
                /// is drawn whole. Rolling is no bounce. This doesn't change what [method predict] returns.
                #[export(range = (-1.0, 16.0, 1.0, or_greater))]
                drawn_bounces: i64 => path_style.drawn_bounces, within -1..=1000;
                /// If above 0, this is used in place of [member width], in pixels of the viewport. The path
                /// is then as thick however near or far the camera is.
                #[export(range = (0.0, 32.0, 0.5, or_greater, suffix = "px"))]
                screen_width: f32 => path_style.screen_width, within limits::SIZE;
                $($drawing)*

                /// Where a marker is drawn. There is none at a place that is not certain.
                #[export_group(name = "Marker")]
                marker: i64 => path_style.marker, then relist_properties, enum MarkerPlace as MARKER {
                    /// There is no marker.
                    None = 0,
                    /// Where the body first lands or hits. If it only rolls, where it stops.
                    Landing = 1,
                    /// At the end of the drawn path.
                    End = 2,
                };
                /// The marker's picture, in place of a ring. In 3D it lies on the surface that is hit.
                #[export]
                marker_texture: Option<Gd<Texture2D>> => path_style.marker_texture;
                $($marker)*
            }
            computed {
                /// Whether the player is dragging.
                #[var(get, no_set)]
                is_aiming: bool;
                /// Whether the body, or any projectile, has been shot and has not yet come to rest. An impulse
                /// on a rigid body counts as a shot.
                #[var(get, no_set)]
                is_flying: bool;
            }
            api {
                /// The body has been launched with `velocity`.
                #[signal]
                fn launched(velocity: $vector);
                /// A body that was shot has stopped, or has landed from a jump. Others that it hit may still be
                /// moving.
                #[signal]
                fn came_to_rest();
                /// The player has begun a drag.
                #[signal]
                fn aim_started();
                /// The player has moved the aim, and [member launch_velocity] is now `velocity`.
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
                    self.state.is_flying(&self.base())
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

            /// Sets the body off at [member launch_velocity], in just the state that was predicted, and
            /// returns it. With a [member projectile], that is a new copy of the scene. A
            /// rigid body is unfrozen. A character body is flown by this node until it
            /// rests, even if [member body] is changed meanwhile. A body that another body carries, or
            /// whose parent moves during the flight, has [code]top_level[/code] turned on so that it flies
            /// free. Called from another thread, it launches at the end of the frame and returns null.
            #[func(gd_self)]
            fn launch(this: Gd<Self>) -> Option<Gd<$object>> {
                Self::state_of(&this).call_launch(&mut this.upcast())
            }

            /// Stops the body, or every projectile in flight, dead and ends its flight, without [signal came_to_rest]. If [method launch]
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

            /// Launch velocities, of at most `max_speed`, that bring the body within `radius` of the global
            /// `point` at some tick of [member duration]: round walls, off banks and through areas. With a
            /// `body`, they bring that rigid body there by striking it. All are certain, and the most forgiving
            /// comes first. There are at most six, and none if it finds no way. A search tries from a few
            /// hundred shots to 6,000; [method begin_search] spreads that over frames.
            #[func(gd_self)]
            fn find_shot(
                this: Gd<Self>,
                point: $vector,
                radius: f32,
                max_speed: f32,
                #[opt(default = OptionalNode::none())] body: OptionalNode,
            ) -> $packed {
                let request = ShotRequest { point, radius, max_speed, body: body.0 };
                pack_vectors(&Self::state_of(&this).call_find_shot(&this.upcast(), request))
            }

            /// Starts the search of [method find_shot], in place of any other. Call [method advance_search]
            /// in each frame until that returns true, and then [method get_found_shots].
            #[func(gd_self)]
            fn begin_search(
                this: Gd<Self>,
                point: $vector,
                radius: f32,
                max_speed: f32,
                #[opt(default = OptionalNode::none())] body: OptionalNode,
            ) {
                let request = ShotRequest { point, radius, max_speed, body: body.0 };
                Self::state_of(&this).call_begin_search(&this.upcast(), request);
            }

            /// Tries about `trials` more shots, and returns whether the search is over. The shots that it has
            /// found are then checked again, in the scene as it stands.
            #[func(gd_self)]
            fn advance_search(this: Gd<Self>, #[opt(default = 50)] trials: i64) -> bool {
                Self::state_of(&this).call_advance_search(&this.upcast(), trials)
            }

            /// The result of the last [method begin_search], as [method find_shot] gives it. It is empty
            /// until that search is over.
            #[func]
            fn get_found_shots(&self) -> $packed {
                pack_vectors(&self.state.borrow().search.found)
            }

            /// The path that is on show, without predicting it again. It is whole, whatever
            /// [member drawn_bounces] is, and empty while nothing is drawn.
            #[func(gd_self)]
            fn get_drawn_path(this: Gd<Self>) -> Gd<$path> {
                $path::of(Self::state_of(&this).call_get_drawn_path(&this.upcast()))
            }
        }

        impl $class {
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
