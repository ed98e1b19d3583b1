use glam::Vec2;
use godot::classes::PhysicsBody2D;
use godot::classes::notify::CanvasItemNotification;

use super::Dim2;
use super::common::character::floats;
use super::drawing;
use crate::nodes::predictor::class::prelude::*;

path_class! {
    /// Where a shot will go, as worked out by [method ShotPredictor.predict].
    pub struct ShotPath { Vec2, PackedVector2Array, Node2D }
}

predictor_class! {
    /// Draws where a shot will go, and launches it.
    ///
    /// Set [member body] to a [RigidBody2D] or [CharacterBody2D], or make this node its child. The
    /// line is worked out by the physics engine's own rule from the scene as it stands, so the
    /// body follows it through areas, off walls and into other balls. Where that can't be known in
    /// advance, the line fades out.
    ///
    /// Turn on [member drag_to_aim] for a slingshot, or set [member launch_velocity] and call
    /// [method launch].
    pub struct ShotPredictor(Node2D) { Dim2, Vector2, PackedVector2Array, ShotPath }
    shot {
        /// The [RigidBody2D] or [CharacterBody2D] to shoot. If empty, the parent is used.
        #[export]
        body: Option<Gd<PhysicsBody2D>> => body, then Self::note_body;
        /// The velocity that is drawn and that [method launch] gives, in global pixels a second.
        /// Nothing is drawn while it is zero.
        #[export(range = (-3000.0, 3000.0, 0.1, or_greater, or_less, suffix = "px/s"))]
        launch_velocity: Vector2 => launch_velocity, within limits::SIGNED;
    }
    drag {
        /// The fastest shot that a drag gives.
        #[export(range = (0.0, 3000.0, 1.0, or_greater, suffix = "px/s"))]
        max_speed: f32 => aim.max_speed, within limits::SIZE;
        /// A drag must start this near the body. At 0 it may start anywhere.
        #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "px"))]
        drag_radius: f32 => aim.radius, within limits::SIZE;
    }
    character {
        /// The speed that a Floating character body loses each second by rolling.
        #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px/s²"))]
        deceleration: f32 => settings.character.deceleration, within limits::SIZE;
        /// A character body that stays slower than this stops.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "px/s"))]
        rest_speed: f32 => settings.character.rest_speed, within limits::SIZE;
    }
    guide {
        /// The length of a departure line, for a ball that takes all of the speed.
        #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "px"))]
        departure_length: f32 => settings.guide.departure_length, within limits::SIZE;
    }
    drawing {
        /// The distance between dots, and between the [member ShotPath.points] of a prediction.
        #[export(range = (1.0, 100.0, 0.5, or_greater, suffix = "px"))]
        point_spacing: f32 => path_style.spacing, within 0.1..=1e7;
        /// The size of a dot. A line is half as wide.
        #[export(range = (0.0, 32.0, 0.5, or_greater, suffix = "px"))]
        width: f32 => path_style.width, within limits::SIZE;
        /// The distance over which the path fades out once it is no longer certain.
        #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "px"))]
        fade_length: f32 => path_style.fade_length, within limits::SIZE;
    }
}

impl ShotPredictor {
    fn draw_path(&mut self) {
        let state = self.state.clone();
        let mut node = self.base_mut();
        if state.borrow().display.is_stale {
            state.refresh(&node);
        }
        let PredictorState {
            display,
            path_style,
            ..
        } = &mut *state.borrow_mut();
        if !display.prediction.path.positions.is_empty() {
            drawing::draw(
                &mut node,
                &display.prediction,
                path_style,
                display.canvas.dot.get_or_insert_with(drawing::dot_texture),
            );
        }
    }
}

#[godot_api]
impl INode2D for ShotPredictor {
    fn init(base: Base<Node2D>) -> Self {
        Self::with_state(base, PredictorState::default())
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
        let floats = match ball.as_ref().map(|ball| &ball.kind) {
            Ok(BodyKind::Character(body)) => Some(floats(body)),
            _ => None,
        };
        state.hide_unused(floats, property);
        show_only_if(
            state.path_style.line_style == LineStyle::Dots,
            &["point_spacing"],
            property,
        );
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.state.warnings(&self.base())
    }
}
