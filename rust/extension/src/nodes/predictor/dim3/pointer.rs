//! What the pointer means in the world, under whichever camera is current.

use arcade_motion_core::predict::drag_on_ground;
use glam::Vec3;
use godot::classes::Camera3D;
use godot::prelude::*;

use crate::runtime::convert::ToGlam;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DragPlane {
    Ground,
    View,
}

#[derive(Clone, Copy)]
pub struct DragSettings {
    pub plane: DragPlane,
    pub loft: f32,
    pub up: Vec3,
    /// Whether `find_shot` may choose another loft.
    pub is_loft_free: bool,
}

impl Default for DragSettings {
    fn default() -> Self {
        Self {
            plane: DragPlane::Ground,
            loft: 0.0,
            up: Vec3::Y,
            is_loft_free: true,
        }
    }
}

/// The plane that faces the camera and holds the body.
pub struct CameraPlane {
    camera: Gd<Camera3D>,
    body: Vector3,
    depth: f32,
}

impl CameraPlane {
    pub fn of(body: &Gd<Node3D>) -> Option<Self> {
        let camera = body.get_viewport()?.get_camera_3d()?;
        let body = body.get_global_position();
        let depth = -(camera.get_camera_transform().affine_inverse() * body).z;
        (depth > 0.0).then_some(Self {
            camera,
            body,
            depth,
        })
    }

    fn point(&self, at: Vector2) -> Vec3 {
        self.camera.project_position(at, self.depth).glam()
    }

    /// Towards the camera.
    pub fn normal(&self) -> Vec3 {
        self.camera.get_camera_transform().basis.col_c().glam()
    }

    pub fn distance_to_body(&self, at: Vector2) -> f32 {
        self.point(at).distance(self.body.glam())
    }

    pub fn drag(&self, [from, to]: [Vector2; 2], settings: &DragSettings) -> Vec3 {
        let drag = self.point(to) - self.point(from);
        if settings.plane == DragPlane::View {
            return drag;
        }
        let sight = (self.camera).project_ray_normal(self.camera.unproject_position(self.body));
        drag_on_ground(
            drag,
            sight.glam(),
            settings.up.normalize_or(Vec3::Y),
            settings.loft,
        )
    }
}
