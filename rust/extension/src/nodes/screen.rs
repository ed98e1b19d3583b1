//! Whether a node is on the screen.

use glam::{Affine2, Vec2};
use godot::classes::{
    AnimatedSprite2D, CollisionPolygon2D, CollisionShape2D, Polygon2D, ProjectSettings, Sprite2D,
};

use crate::runtime::prelude::*;

/// What a node's viewport shows.
pub struct View {
    /// From global space to the viewport's pixels, counted from its centre.
    to_screen: Affine2,
    half_size: Vec2,
}

impl View {
    /// For a node in the tree.
    pub fn of(node: &Node2D) -> Self {
        let mut size = node.get_viewport_rect().size.glam();
        let mut centre = 0.5 * size;
        // A headless game's window is a token one, but its enemies must come and go all the same.
        if size == Vec2::splat(64.0)
            && let Some(viewport) = node.get_viewport()
            && viewport.get_parent().is_none()
        {
            size = Vec2::from(["width", "height"].map(|side| {
                let name = format!("display/window/size/viewport_{side}");
                let setting = ProjectSettings::singleton().get_setting(&name);
                setting.try_to_relaxed().unwrap_or(64.0)
            }));
            if viewport.get_camera_2d().is_none() {
                centre = 0.5 * size;
            }
        }
        Self {
            to_screen: Affine2::from_translation(-centre) * node.get_canvas_transform().glam(),
            half_size: 0.5 * size,
        }
    }

    /// Whether it shows anything within `radius` of the global `point`, when that may also be
    /// shifted either way by each of `swing`.
    pub fn shows(&self, point: Vec2, radius: f32, swing: [Vec2; 2]) -> bool {
        let basis = self.to_screen.matrix2;
        let zoom = basis.x_axis.length().max(basis.y_axis.length());
        let slack = (basis * swing[0]).abs() + (basis * swing[1]).abs() + radius * zoom;
        let place = self.to_screen.transform_point2(point);
        place.abs().cmple(self.half_size + slack).all()
    }
}

/// The most that a transform stretches either of its axes.
pub fn scale_of(transform: Affine2) -> f32 {
    transform.x_axis.length().max(transform.y_axis.length())
}

/// How far the sprites, polygons and shapes of `node` reach from its origin, in its own space.
pub fn reach_of(node: &Gd<Node2D>) -> f32 {
    reach_within(node, Affine2::IDENTITY)
}

fn reach_within(node: &Gd<Node2D>, transform: Affine2) -> f32 {
    let own = (outline(node).unwrap_or_default().into_iter())
        .map(|point| transform.transform_point2(point.glam()).length());
    let children = node.get_children();
    let parts = (children.iter_shared())
        .filter_map(|child| child.try_cast::<Node2D>().ok())
        // An area below it is a sensor or a weapon, which may be far larger than what is seen.
        .filter(|child| !child.is_set_as_top_level() && child.get_class() != "Area2D")
        .map(|child| reach_within(&child, transform * child.get_transform().glam()));
    own.chain(parts).fold(0.0, f32::max)
}

fn outline(node: &Gd<Node2D>) -> Option<Vec<Vector2>> {
    let rect = match_class! { node.clone(),
        sprite @ Sprite2D => sprite.get_rect(),
        holder @ CollisionShape2D => holder.get_shape()?.get_rect(),
        sprite @ AnimatedSprite2D => {
            let animation = sprite.get_animation();
            let frames = sprite.get_sprite_frames().filter(|all| all.has_animation(&animation))?;
            let size = frames.get_frame_texture(&animation, sprite.get_frame())?.get_size();
            Rect2::new(sprite.get_offset() - size * 0.5 * f32::from(sprite.is_centered()), size)
        },
        polygon @ Polygon2D => return Some(polygon.get_polygon().to_vec()),
        polygon @ CollisionPolygon2D => return Some(polygon.get_polygon().to_vec()),
        _ => return None,
    };
    let (low, high) = (rect.position, rect.end());
    Some(vec![
        low,
        high,
        Vector2::new(low.x, high.y),
        Vector2::new(high.x, low.y),
    ])
}
