use glam::Vec2;
use godot::classes::CollisionObject2D;
use godot::classes::notify::CanvasItemNotification;

use super::Dim2;
use super::drawing;
use crate::nodes::predictor::class::prelude::*;

path_class! {
    /// Where a shot will go, as worked out by [method ShotPredictor.predict].
    pub struct ShotPath { Vec2, PackedVector2Array, Node2D }
}

predictor_class! {
    /// Draws where a shot will go, and launches it.
    ///
    /// Set [member body] to a [RigidBody2D], [CharacterBody2D] or [Area2D], or make this node its
    /// child. To shoot copies of a scene, set [member projectile] instead. The
    /// line is worked out by the physics engine's own rule from the scene as it stands, so the
    /// body follows it through areas, off walls and into other balls. Where that can't be known in
    /// advance, the line fades out.
    ///
    /// Turn on [member drag_to_aim] for a slingshot, or set [member launch_velocity] and call
    /// [method launch].
    pub struct ShotPredictor(Node2D) { Dim2, Vector2, PackedVector2Array, ShotPath, CollisionObject2D, flags_2d_physics }
    body {
        /// The [RigidBody2D], [CharacterBody2D] or [Area2D] to shoot. If empty, the parent is used.
        #[export]
        body: Option<Gd<CollisionObject2D>> => body, then Self::note_body;
    }
    shot {
        /// The velocity that is drawn and that [method launch] gives, in global pixels a second.
        /// Nothing is drawn while it is zero.
        #[export(range = (-3000.0, 3000.0, 0.1, or_greater, or_less, suffix = "px/s"))]
        launch_velocity: Vector2 => launch_velocity, within limits::SIGNED;
        /// The spin that a launch gives a rigid body, in radians a second. At 0 the body keeps its own.
        #[export(range = (-3600.0, 3600.0, 1.0, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
        launch_spin: f32 => settings.spin.z, within limits::ANGLE;
    }
    drag {
        /// The fastest shot that a drag, the keys or the stick gives.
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
    search {
        /// A shot that [method find_shot] returns arrives no faster than this, so that a putt drops.
        /// At 0 any speed will do.
        #[export_group(name = "Search")]
        #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "px/s"))]
        arrival_speed: f32 => arrival_speed, within limits::SIZE;
    }
    drawing {
        /// How much of the path is left out at its start, so that it clears a hand or a camera.
        #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "px"))]
        start_distance: f32 => path_style.start_distance, within limits::SIZE;
        /// How fast the dots, or a line's texture, march along the path.
        #[export(range = (0.0, 500.0, 1.0, or_greater, or_less, suffix = "px/s"))]
        march_speed: f32 => path_style.march_speed, within limits::SIGNED;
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
    marker {
        /// The width of the marker.
        #[export(range = (0.0, 256.0, 1.0, or_greater, suffix = "px"))]
        marker_size: f32 => path_style.marker_size, within limits::SIZE;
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
            drawing::draw(&mut node, display, path_style);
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
        self.state.hide_unused(&self.base(), property);
        let style = &self.state.borrow().path_style;
        let is_spaced = style.line_style == LineStyle::Dots || style.texture.is_some();
        show_only_if(is_spaced, &["point_spacing", "march_speed"], property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.state.warnings(&self.base())
    }
}
