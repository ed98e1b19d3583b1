use std::rc::Rc;

use glam::Vec2;
use godot::classes::character_body_2d::MotionMode;
use godot::classes::notify::CanvasItemNotification;
use godot::classes::{CharacterBody2D, PhysicsBody2D};
use godot::init::is_editor_hint;

use super::drawing::{self, Style};
use super::flight::Flight;
use super::forecast::Ball;
use super::path::{ShotPath, pack};
use super::state::PredictorState;
use crate::predictor::bodies::id_of;
use crate::predictor::shared::{DURATION, Mode, Unusable};
use crate::support::prelude::*;

node_class! {
    /// Draws where a shot will go, and launches it.
    ///
    /// Set [member body] to a [RigidBody2D] or [CharacterBody2D], or make this node its child. The
    /// line is worked out by the physics engine's own rule from the scene as it stands, so the
    /// body follows it through areas, off walls and into other balls. Where that can't be known in
    /// advance, the line fades out.
    ///
    /// Turn on [member drag_to_aim] for a slingshot, or set [member launch_velocity] and call
    /// [method launch].
    pub struct ShotPredictor(Node2D) { state: PredictorState, on_change: Self::invalidate }
    properties {
        /// The [RigidBody2D] or [CharacterBody2D] to shoot. If empty, the parent is used.
        #[export]
        body: Option<Gd<PhysicsBody2D>> => body, then Self::note_body;
        /// How the path is worked out.
        #[export(enum = (Physics = 0, Geometric = 1, Line = 2))]
        mode: i64 => settings.mode, then relist_properties;
        /// The velocity that is drawn and that [method launch] gives, in global pixels a second.
        /// Nothing is drawn while it is zero.
        #[export]
        launch_velocity: Vector2 => launch_velocity, within limits::SIGNED;
        /// How far ahead the path goes, in seconds. At most 30.
        #[export(range = (0.0, 30.0, 0.01, suffix = "s"))]
        duration: f32 => settings.duration, within DURATION;

        /// Lets the player pull back with the mouse or a finger, and let go to shoot. A right
        /// click or [code]ui_cancel[/code] calls the shot off, and so does turning this off.
        #[export_group(name = "Drag")]
        #[export]
        drag_to_aim: bool => aim.is_enabled, then relist_properties;
        /// The launch speed for each pixel of drag, measured in the world.
        #[export(range = (0.0, 20.0, 0.1, or_greater))]
        drag_power: f32 => aim.power, within limits::FACTOR;
        /// The fastest shot that a drag gives.
        #[export(range = (0.0, 3000.0, 1.0, or_greater, suffix = "px/s"))]
        max_speed: f32 => aim.max_speed, within limits::SIZE;
        /// A drag must start this near the body. At 0 it may start anywhere.
        #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "px"))]
        drag_radius: f32 => aim.radius, within limits::SIZE;
        /// Whether letting go launches the body. If not, it only emits [signal aim_released].
        #[export]
        launch_on_release: bool => aim.launches;

        /// The share of its speed into a surface that a character body gets back. A rigid body
        /// uses its physics material instead.
        #[export_group(name = "Character Body")]
        #[export(range = (0.0, 1.0, 0.01))]
        bounce: f32 => settings.ball.bounce, within 0.0..=1.0;
        /// How much surfaces slow a character body that hits them or rolls on them.
        #[export(range = (0.0, 1.0, 0.01, or_greater))]
        friction: f32 => settings.ball.friction, within limits::FACTOR;
        /// Multiplies the project's gravity for a character body. One whose
        /// [member CharacterBody2D.motion_mode] is Floating is seen from above, and has none.
        #[export(range = (-4.0, 4.0, 0.01, or_greater, or_less))]
        gravity_scale: f32 => settings.ball.gravity_scale, within -1000.0..=1000.0;
        /// The share of its speed that a character body loses to the air each second.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        linear_damp: f32 => settings.ball.linear_damp, within limits::FACTOR;
        /// The speed that a Floating character body loses each second by rolling.
        #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px/s²"))]
        deceleration: f32 => settings.ball.deceleration, within limits::SIZE;
        /// A character body that stays slower than this stops.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "px/s"))]
        rest_speed: f32 => settings.ball.rest_speed, within limits::SIZE;

        /// How many times the geometric guide is mirrored before it ends at a cushion.
        #[export_group(name = "Guide")]
        #[export(range = (0.0, 16.0, 1.0, or_greater))]
        max_bounces: i64 => settings.guide.max_bounces, within 0..=1000;
        /// The length of a departure line, for a ball that takes all of the speed.
        #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "px"))]
        departure_length: f32 => settings.guide.departure_length, within limits::SIZE;

        /// When the path is drawn in the game. In the editor it always is.
        #[export_group(name = "Drawing")]
        #[export(enum = (Auto = 0, Always = 1, Never = 2))]
        show_path: i64 => show;
        /// Dots or a line.
        #[export(enum = (Dots = 0, Line = 1))]
        style: i64 => look.style, then relist_properties;
        /// The distance between dots, and between the [member ShotPath.points] of a prediction.
        #[export(range = (1.0, 100.0, 0.5, or_greater, suffix = "px"))]
        point_spacing: f32 => look.spacing, within 0.1..=1e7;
        /// The colour of the body's path.
        #[export]
        color: Color => look.color;
        /// The colour of the paths of the bodies that it hits.
        #[export]
        other_color: Color => look.other_color;
        /// The size of a dot. A line is half as wide.
        #[export(range = (0.0, 32.0, 0.5, or_greater, suffix = "px"))]
        width: f32 => look.width, within limits::SIZE;
        /// The distance over which the path fades out once it is no longer certain.
        #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "px"))]
        fade_length: f32 => look.fade_length, within limits::SIZE;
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
        /// What the engine will really do, with gravity, damp, spin, friction and other balls.
        #[constant]
        const MODE_PHYSICS: i64 = 0;
        /// The textbook pool guide: straight lines mirrored at cushions, a ghost ball, and both
        /// balls' departure lines.
        #[constant]
        const MODE_GEOMETRIC: i64 = 1;
        /// A straight line that shows direction and power, through everything.
        #[constant]
        const MODE_LINE: i64 = 2;
        /// During a drag if [member drag_to_aim] is on; otherwise whenever the body is not in flight.
        #[constant]
        const SHOW_AUTO: i64 = 0;
        /// All the time, in flight too.
        #[constant]
        const SHOW_ALWAYS: i64 = 1;
        /// Never, for a path that you draw yourself or don't draw.
        #[constant]
        const SHOW_NEVER: i64 = 2;
        /// Evenly spaced dots.
        #[constant]
        const STYLE_DOTS: i64 = 0;
        /// An unbroken line.
        #[constant]
        const STYLE_LINE: i64 = 1;

        /// The body has been launched with `velocity`.
        #[signal]
        fn launched(velocity: Vector2);
        /// A launched body has stopped. Others that it hit may still be moving.
        #[signal]
        fn came_to_rest();
        /// The player has begun a drag.
        #[signal]
        fn aim_started();
        /// The drag has moved, and [member launch_velocity] is now `velocity`.
        #[signal]
        fn aim_changed(velocity: Vector2);
        /// The player has let go, aiming at `velocity`. The launch, if any, follows.
        #[signal]
        fn aim_released(velocity: Vector2);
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
impl ShotPredictor {
    /// Where the body would go if it were launched now with `velocity`. This changes nothing, in
    /// the world or on screen. Without a usable body it warns and gives an empty path.
    #[func]
    fn predict(&self, velocity: Vector2) -> Gd<ShotPath> {
        let spacing = self.state.borrow().look.spacing;
        let predict = |ball: Ball| {
            let forecast = self.state.with_forecaster(|forecaster, settings| {
                forecaster.predict(&ball, velocity.glam(), settings)
            })?;
            Ok((forecast.path, id_of(ball.body().instance_id())))
        };
        let (path, body) =
            match accepts("ShotPredictor.predict: velocity", &velocity, limits::SIGNED) {
                true => or_warn("predict", self.ball().and_then(predict)),
                false => (Rc::default(), 0),
            };
        ShotPath::of(path, body, spacing)
    }

    /// Sets the body off at [member launch_velocity], in just the state that was predicted. A
    /// rigid body keeps its spin, and is unfrozen. A character body is flown by this node until it
    /// rests, even if [member body] is changed meanwhile.
    #[func(gd_self)]
    fn launch(this: Gd<Self>) {
        if !is_editor_hint() {
            or_warn("launch", Self::state_of(&this).launch(&mut this.upcast()));
        }
    }

    /// Stops the body dead and ends its flight, without [signal came_to_rest].
    #[func]
    fn stop(&self) {
        if let Some(ball) = self.ball().ok().filter(|_| !is_editor_hint()) {
            self.state.end_flight(ball.body().instance_id());
            Flight::halt(ball);
        }
    }

    /// The launch velocities of length `speed` that take the body through the global `point`,
    /// under its real gravity, damp and areas: the low shot, then the lob. It is empty if the
    /// point is out of reach. Obstacles are ignored; check a shot with [method predict].
    #[func]
    fn solve(&self, point: Vector2, speed: f32) -> PackedVector2Array {
        let is_valid = accepts("ShotPredictor.solve: point", &point, limits::SIGNED)
            && accepts("ShotPredictor.solve: speed", &speed, limits::SIZE);
        if is_valid {
            self.aim_at("solve", point.glam(), Vec2::ZERO, speed)
        } else {
            PackedVector2Array::new()
        }
    }

    /// As [method solve], for a target that is at `point` now and moves at a steady `velocity`.
    #[func]
    fn solve_moving(&self, point: Vector2, velocity: Vector2, speed: f32) -> PackedVector2Array {
        let is_valid = accepts("ShotPredictor.solve_moving: point", &point, limits::SIGNED)
            && accepts(
                "ShotPredictor.solve_moving: velocity",
                &velocity,
                limits::SIGNED,
            )
            && accepts("ShotPredictor.solve_moving: speed", &speed, limits::SIZE);
        if is_valid {
            self.aim_at("solve_moving", point.glam(), velocity.glam(), speed)
        } else {
            PackedVector2Array::new()
        }
    }
}

impl ShotPredictor {
    fn ball(&self) -> Result<Ball, Unusable> {
        self.state.borrow().ball(&self.base())
    }

    fn problem(&self) -> Option<Unusable> {
        self.ball()
            .and_then(|ball| ball.check())
            .err()
            .filter(|&problem| problem != Unusable::OutsideWorld)
    }

    fn aim_at(&self, method: &str, point: Vec2, velocity: Vec2, speed: f32) -> PackedVector2Array {
        let solve = |ball| {
            self.state.with_forecaster(|forecaster, settings| {
                forecaster.solve(&ball, point, velocity, speed, settings)
            })
        };
        pack(&or_warn(method, self.ball().and_then(solve)))
    }

    fn note_body(&mut self) {
        let has_body = self.state.borrow().body.get().is_some();
        self.state.borrow_mut().has_body = has_body;
        relist_properties(self);
    }

    fn invalidate(&mut self) {
        self.state.clone().invalidate(&mut self.base_mut());
    }

    fn follow_scene(&mut self) {
        let state = self.state.clone();
        let problem = is_editor_hint().then(|| self.problem()).flatten();
        let mut node = self.base_mut();
        if std::mem::replace(&mut state.borrow_mut().picture.problem, problem) != problem {
            node.update_configuration_warnings();
        }
        // A stale picture is about to be redrawn anyway.
        if !state.borrow().picture.is_stale && state.refresh(&node) {
            node.queue_redraw();
        }
    }

    fn draw_path(&mut self) {
        let state = self.state.clone();
        let mut node = self.base_mut();
        if state.borrow().picture.is_stale {
            state.refresh(&node);
        }
        let PredictorState { picture, look, .. } = &mut *state.borrow_mut();
        if !picture.forecast.path.positions.is_empty() {
            drawing::draw(
                &mut node,
                &picture.forecast,
                look,
                picture.dot.get_or_insert_with(drawing::dot_texture),
            );
        }
    }
}

#[godot_api]
impl INode2D for ShotPredictor {
    fn init(base: Base<Node2D>) -> Self {
        Self::ticked(base, PredictorState::default())
    }

    // Unlike the virtual functions, notifications reach a class that a script extends.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE | CanvasItemNotification::VISIBILITY_CHANGED => {
                self.invalidate()
            }
            CanvasItemNotification::INTERNAL_PROCESS => self.follow_scene(),
            CanvasItemNotification::DRAW => self.draw_path(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let ball = self.ball();
        let state = self.state.borrow();
        let is_floating =
            |body: &Gd<CharacterBody2D>| body.get_motion_mode() == MotionMode::FLOATING;
        let floats = match &ball {
            Ok(Ball::Character(body)) => Some(is_floating(body)),
            _ => None,
        };
        show_only_if(
            floats.is_some(),
            &["bounce", "friction", "linear_damp", "rest_speed"],
            property,
        );
        show_only_if(floats == Some(false), &["gravity_scale"], property);
        show_only_if(floats == Some(true), &["deceleration"], property);
        show_only_if(
            state.aim.is_enabled,
            &[
                "drag_power",
                "max_speed",
                "drag_radius",
                "launch_on_release",
            ],
            property,
        );
        show_only_if(
            state.settings.mode == Mode::Geometric,
            &["max_bounces", "departure_length"],
            property,
        );
        show_only_if(
            state.settings.mode == Mode::Physics,
            &["fade_length"],
            property,
        );
        show_only_if(
            state.settings.mode != Mode::Line,
            &["other_color"],
            property,
        );
        show_only_if(
            state.look.style == Style::Dots,
            &["point_spacing"],
            property,
        );
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.problem()
            .iter()
            .map(|problem| GString::from(&problem.message("2D")))
            .collect()
    }
}

fn or_warn<T: Default>(method: &str, result: Result<T, Unusable>) -> T {
    result.unwrap_or_else(|problem| {
        godot_warn!("ShotPredictor.{method}: {}", problem.message("2D"));
        T::default()
    })
}
