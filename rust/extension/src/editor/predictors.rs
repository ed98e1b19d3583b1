//! What the editor shows of a selected predictor: why its line fades, and in 3D its launch handle.

use glam::Vec2;
use godot::classes::{Camera3D, Control, EditorInterface};

use super::drag::caption;
use super::handles::{DragHandle, LAUNCH_SECONDS, is_editable};
use crate::runtime::limits::SIGNED;
use crate::runtime::prelude::*;

/// The 3D editor can be split into this many views.
const VIEWS: i32 = 4;

/// A predictor, and the node at which its shots start.
pub struct SelectedPredictor<T: GodotClass> {
    pub predictor: Gd<Node>,
    pub muzzle: Gd<T>,
}

impl<T: Inherits<Node>> SelectedPredictor<T> {
    /// Of `node`, if that is a predictor of this `class`, or the body or holder of one.
    pub fn of(node: &Gd<Node>, class: &str) -> Option<Self> {
        let children = node.get_children();
        let mut family = std::iter::once(node.clone()).chain(children.iter_shared());
        let predictor = family.find(|node| node.is_class(class))?;
        let has_projectile = predictor.get("projectile").booleanize();
        let muzzle = match predictor.get("body").try_to::<Gd<Node>>() {
            _ if has_projectile => predictor.clone(),
            Ok(body) => body,
            Err(_) => predictor.get_parent()?,
        };
        let is_meant = has_projectile || muzzle == *node || predictor == *node;
        let muzzle = (is_meant && muzzle.is_inside_tree()).then_some(muzzle)?;
        Some(Self {
            predictor,
            muzzle: muzzle.try_cast().ok()?,
        })
    }

    /// Why the line fades, and its last certain position.
    pub fn doubt(&self) -> Option<(GString, Variant)> {
        let path = self.predictor.clone().call("get_drawn_path", &[]);
        let mut path = path.try_to::<Gd<RefCounted>>().ok()?;
        let text: GString = path.call("describe_doubt", &[]).to();
        let tick = path.get("certain_ticks").to::<i64>() - 1;
        (!text.is_empty()).then(|| (text, path.get("positions").call("get", vslice![tick])))
    }
}

impl SelectedPredictor<Node2D> {
    /// Returns what it has written.
    pub fn draw_doubt(&self, overlay: &mut Gd<Control>, ui_scale: f32) -> Option<GString> {
        let (text, place) = self.doubt()?;
        let place = self.muzzle.get_viewport_transform() * place.to::<Vector2>();
        draw_doubt(overlay, place.glam(), &text, ui_scale);
        Some(text)
    }
}

fn draw_doubt(overlay: &mut Gd<Control>, place: Vec2, text: &GString, ui_scale: f32) {
    let ring = overlay.draw_circle_ex(place.engine(), 7.0 * ui_scale, Color::ORANGE);
    ring.filled(false)
        .width(2.0 * ui_scale)
        .antialiased(true)
        .done();
    // Below the place, as a handle's own caption is above it.
    caption(
        overlay,
        place + Vec2::new(12.0, 22.0) * ui_scale,
        &text.to_string(),
    );
}

/// One view of the 3D editor. Positions are those of its overlay.
#[derive(Clone)]
pub struct View3D {
    pub camera: Gd<Camera3D>,
    /// The overlay's pixels for each of the camera's, which differ at half resolution.
    scale: f32,
}

impl View3D {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..VIEWS).filter_map(|index| {
            let viewport = EditorInterface::singleton()
                .get_editor_viewport_3d_ex()
                .idx(index)
                .done()?;
            let frame = viewport.get_parent()?.try_cast::<Control>().ok()?;
            Some(Self {
                camera: viewport.get_camera_3d()?,
                scale: frame.get_size().x / viewport.get_visible_rect().size.x,
            })
        })
    }

    pub fn under(overlay: &Gd<Control>) -> Option<Self> {
        let frame = overlay.get_parent()?;
        Self::all().find(|view| frame.is_ancestor_of(&view.camera))
    }

    fn place_of(&self, point: Vector3) -> Option<Vec2> {
        let is_ahead = !self.camera.is_position_behind(point);
        is_ahead.then(|| self.camera.unproject_position(point).glam() * self.scale)
    }

    pub fn draw_doubt(
        &self,
        selected: &SelectedPredictor<Node3D>,
        overlay: &mut Gd<Control>,
        ui_scale: f32,
    ) {
        if let Some((text, point)) = selected.doubt()
            && let Some(place) = self.place_of(point.to())
        {
            draw_doubt(overlay, place, &text, ui_scale);
        }
    }

    /// It is dragged across the view, and keeps its distance from the camera.
    pub fn launch_handle(&self, selected: &SelectedPredictor<Node3D>) -> Option<DragHandle> {
        let (object, property) = (
            selected.predictor.clone().upcast::<Object>(),
            "launch_velocity",
        );
        let origin = selected.muzzle.get_global_position();
        let tip = origin + object.get(property).to::<Vector3>() * LAUNCH_SECONDS;
        let depth = -(self.camera.get_camera_transform().affine_inverse() * tip).z;
        let view = self.clone();
        let value_at = move |place: Vec2| {
            let tip = view
                .camera
                .project_position((place / view.scale).engine(), depth);
            let tidy = |speed: f32| {
                ((speed * 100.0).round() / 100.0).clamp(*SIGNED.start(), *SIGNED.end()) + 0.0
            };
            ((tip - origin) / LAUNCH_SECONDS)
                .glam()
                .map(tidy)
                .engine()
                .to_variant()
        };
        let position = self.place_of(tip).filter(|_| is_editable(&object))?;
        Some(DragHandle {
            title: "Launch Velocity",
            node: selected.predictor.clone(),
            object,
            property,
            position,
            anchor: self.place_of(origin).unwrap_or(position),
            value_at: Box::new(value_at),
        })
    }
}
