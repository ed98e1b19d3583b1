use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{CollisionObject3D, Material};

use super::Dim3;
use super::pointer::DragPlane;
use crate::nodes::predictor::class::prelude::*;

path_class! {
    /// Where a shot will go, as worked out by [method ShotPredictor3D.predict].
    pub struct ShotPath3D { Vec3, PackedVector3Array, Node3D }
}

predictor_class! {
    /// Draws where a 3D shot will go, and launches it.
    ///
    /// Set [member body] to a [RigidBody3D], [CharacterBody3D] or [Area3D], or make this node its
    /// child. To shoot copies of a scene, set [member projectile] instead. The
    /// line is worked out by the rule of Godot Physics or of Jolt, whichever the project uses,
    /// from the scene as it stands. A sphere follows it through areas, over slopes, off walls and
    /// into other spheres. Where that can't be known in advance, the line fades out.
    ///
    /// Turn on [member drag_to_aim] for a slingshot, or set [member launch_velocity] and call
    /// [method launch].
    pub struct ShotPredictor3D(Node3D) { Dim3, Vector3, PackedVector3Array, ShotPath3D, CollisionObject3D, flags_3d_physics }
    body {
        /// The [RigidBody3D], [CharacterBody3D] or [Area3D] to shoot. If empty, the parent is used.
        #[export]
        body: Option<Gd<CollisionObject3D>> => body, then Self::note_body;
    }
    shot {
        /// The velocity that is drawn and that [method launch] gives, in global metres a second.
        /// Nothing is drawn while it is zero.
        #[export]
        launch_velocity: Vector3 => launch_velocity, within limits::SIGNED;
        /// The spin that a launch gives a rigid body, in radians a second about each global axis. At
        /// zero the body keeps its own.
        #[export]
        launch_spin: Vector3 => settings.spin, within limits::ANGLE;
    }
    drag {
        /// The fastest shot that a drag, the keys or the stick gives.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s"))]
        max_speed: f32 => aim.max_speed, within limits::SIZE;
        /// A drag must start this near the body. At 0 it may start anywhere.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        drag_radius: f32 => aim.radius, within limits::SIZE;
        /// Whether a drag aims along the ground, as in golf, or across the view, as in a game seen
        /// from the side.
        drag_plane: i64 => aim.own.plane, then relist_properties, enum DragPlane as DRAG {
            /// A drag aims along the ground, raised by [member loft].
            Ground = 0,
            /// A drag aims in the plane that faces the camera.
            View = 1,
        };
        /// How far above the ground a dragged shot points.
        #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
        loft: f32 => aim.own.loft, within -FRAC_PI_2 - 1e-6..=FRAC_PI_2 + 1e-6;
        /// Which way is up from the ground, for a drag. It is global.
        #[export]
        up_direction: Vector3 => aim.own.up, within limits::SIGNED;
    }
    character {
        /// The speed that a Floating character body loses each second.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s²"))]
        deceleration: f32 => settings.character.deceleration, within limits::SIZE;
        /// A character body that stays slower than this stops.
        #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "m/s"))]
        rest_speed: f32 => settings.character.rest_speed, within limits::SIZE;
    }
    guide {
        /// The length of a departure line, for a ball that takes all of the speed.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        departure_length: f32 => settings.guide.departure_length, within limits::SIZE;
    }
    search {
        /// A shot that [method find_shot] returns arrives no faster than this, so that a putt drops.
        /// At 0 any speed will do.
        #[export_group(name = "Search")]
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
        arrival_speed: f32 => arrival_speed, within limits::SIZE;
        /// Lets [method find_shot] shoot at any height. If off, it keeps to [member loft], as a drag
        /// along the ground does.
        #[export]
        search_any_loft: bool => aim.own.is_loft_free, then relist_properties;
    }
    drawing {
        /// How much of the path is left out at its start, so that it clears a hand or a camera.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        start_distance: f32 => path_style.start_distance, within limits::SIZE;
        /// How fast the dots, or a line's texture, march along the path.
        #[export(range = (0.0, 10.0, 0.01, or_greater, or_less, suffix = "m/s"))]
        march_speed: f32 => path_style.march_speed, within limits::SIGNED;
        /// The distance from one cylinder to the next, and between the
        /// [member ShotPath3D.points] of a prediction.
        #[export(range = (0.01, 2.0, 0.01, or_greater, suffix = "m"))]
        point_spacing: f32 => path_style.spacing, within 0.001..=1e7;
        /// The thickness of the cylinders.
        #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "m"))]
        width: f32 => path_style.width, within limits::SIZE;
        /// The distance over which the path fades out once it is no longer certain.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        fade_length: f32 => path_style.fade_length, within limits::SIZE;
        /// Draws the path, in place of the plain unshaded one. Its colour and its fading are in the
        /// vertex colour. With a [member texture] the path is made of quads, which this must texture.
        #[export]
        material: Option<Gd<Material>> => display.canvas.material;
    }
    marker {
        /// The width of the marker.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
        marker_size: f32 => path_style.marker_size, within limits::SIZE;
    }
}

#[godot_api]
impl INode3D for ShotPredictor3D {
    fn init(base: Base<Node3D>) -> Self {
        Self::with_state(base, PredictorState::default())
    }

    // Unlike the virtual functions, notifications reach a class that a script extends.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE | Node3DNotification::VISIBILITY_CHANGED => {
                self.invalidate()
            }
            Node3DNotification::INTERNAL_PROCESS => self.follow_scene(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.state.hide_unused(&self.base(), property);
        let aim = &self.state.borrow().aim;
        let is_aimed = aim.is_enabled || aim.by_actions != ActionAim::Off;
        let has_loft = (is_aimed && aim.own.plane == DragPlane::Ground) || !aim.own.is_loft_free;
        show_only_if(is_aimed, &["drag_plane"], property);
        show_only_if(has_loft, &["loft", "up_direction"], property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.state.warnings(&self.base())
    }
}
