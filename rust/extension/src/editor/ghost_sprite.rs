//! A node's sprites and polygons, noted down so that a ghost can be drawn with them.

use std::collections::HashMap;

use glam::{Affine2, Vec2};
use godot::classes::{
    AnimatedSprite2D, Geometry2D, Polygon2D, RenderingServer, Sprite2D, Texture2D,
};

use crate::runtime::prelude::*;

const MOST_PIECES: usize = 8;
const DEEPEST: usize = 3;

enum LayerArt {
    Picture {
        texture: Gd<Texture2D>,
        rect: Rect2,
        source: Rect2,
    },
    Triangles(PackedInt32Array, PackedVector2Array),
}

struct SpriteLayer {
    art: LayerArt,
    transform: Affine2,
    color: Color,
}

#[derive(Default)]
pub struct GhostSprite(Vec<SpriteLayer>);

impl GhostSprite {
    /// In the node's own space. Empty if it has no art.
    fn of(node: &Gd<Node2D>) -> Self {
        let mut ghost_sprite = Self::default();
        ghost_sprite.gather(node, Affine2::IDENTITY, Color::WHITE, 0);
        ghost_sprite
    }

    /// In the space of a parent at whose origin the scene's root stands.
    fn of_scene(scene: &Gd<PackedScene>) -> Self {
        let mut ghost_sprite = Self::default();
        if let Some(root) = scene
            .can_instantiate()
            .then(|| scene.instantiate())
            .flatten()
        {
            if let Ok(root) = root.clone().try_cast::<Node2D>() {
                let basis = Affine2::from_mat2(root.get_transform().glam().matrix2);
                ghost_sprite.gather(&root, basis, Color::WHITE, 0);
            }
            root.free();
        }
        ghost_sprite
    }

    pub fn disc(radius: f32, color: Color) -> Self {
        let corner =
            |index| Vector2::from_angle(index as f32 * std::f32::consts::TAU / 12.0) * radius;
        let indices = (1..11).flat_map(|index| [0, index, index + 1]).collect();
        let art = LayerArt::Triangles(indices, (0..12).map(corner).collect());
        Self(vec![SpriteLayer {
            art,
            transform: Affine2::IDENTITY,
            color,
        }])
    }

    /// One frame of a sprite sheet, centred.
    pub fn frame(
        texture: &Gd<Texture2D>,
        [columns, rows, frame]: [u32; 3],
        transform: Affine2,
        color: Color,
    ) -> Self {
        let whole = Rect2::new(Vector2::ZERO, texture.get_size());
        let source = cell(whole, [columns, rows, frame]);
        let rect = Rect2::new(-source.size / 2.0, source.size);
        let art = LayerArt::Picture {
            texture: texture.clone(),
            rect,
            source,
        };
        Self(vec![SpriteLayer {
            art,
            transform,
            color,
        }])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn draw(&self, item: Rid, to_screen: Affine2, opacity: f32) {
        let mut server = RenderingServer::singleton();
        for layer in &self.0 {
            let color = layer.color.with_alpha(layer.color.a * opacity);
            server.canvas_item_add_set_transform(item, (to_screen * layer.transform).engine());
            match &layer.art {
                LayerArt::Picture {
                    texture,
                    rect,
                    source,
                } => {
                    texture
                        .draw_rect_region_ex(item, *rect, *source)
                        .modulate(color)
                        .done();
                }
                LayerArt::Triangles(indices, points) => {
                    server.canvas_item_add_triangle_array(item, indices, points, &[color].into());
                }
            }
        }
    }

    fn gather(&mut self, node: &Gd<Node2D>, transform: Affine2, tint: Color, depth: usize) {
        let tint = tint * node.get_modulate();
        if let Some(mut layer) = piece_of(node) {
            layer.transform = transform * layer.transform;
            layer.color *= tint * node.get_self_modulate();
            self.0.push(layer);
        }
        if depth == DEEPEST {
            return;
        }
        for child in node.get_children().iter_shared() {
            if let Ok(child) = child.try_cast::<Node2D>()
                && self.0.len() < MOST_PIECES
                && child.is_visible()
                && !child.is_set_as_top_level()
            {
                self.gather(
                    &child,
                    transform * child.get_transform().glam(),
                    tint,
                    depth + 1,
                );
            }
        }
    }
}

/// Likenesses that have been read. A scene's is kept, as it can't be edited while another is open.
#[derive(Default)]
pub struct GhostSprites {
    nodes: HashMap<InstanceId, GhostSprite>,
    scenes: HashMap<InstanceId, GhostSprite>,
}

impl GhostSprites {
    pub fn forget_nodes(&mut self) {
        self.nodes.clear();
    }

    pub fn of_node(&mut self, id: InstanceId) -> &GhostSprite {
        let read = || {
            Gd::try_from_instance_id(id)
                .map(|node| GhostSprite::of(&node))
                .unwrap_or_default()
        };
        self.nodes.entry(id).or_insert_with(read)
    }

    pub fn of_scene(&mut self, scene: &Gd<PackedScene>) -> &GhostSprite {
        self.scenes
            .entry(scene.instance_id())
            .or_insert_with(|| GhostSprite::of_scene(scene))
    }
}

fn cell(sheet: Rect2, [columns, rows, frame]: [u32; 3]) -> Rect2 {
    let size = sheet.size / Vector2::new(columns as f32, rows as f32);
    let place = Vector2::new((frame % columns) as f32, (frame / columns % rows) as f32);
    Rect2::new(sheet.position + place * size, size)
}

fn picture(texture: Gd<Texture2D>, rect: Rect2, source: Rect2, flips: [bool; 2]) -> SpriteLayer {
    let mirror = Vec2::select(flips.into(), Vec2::NEG_ONE, Vec2::ONE);
    SpriteLayer {
        transform: Affine2::from_scale_angle_translation(mirror, 0.0, rect.center().glam()),
        art: LayerArt::Picture {
            texture,
            rect: Rect2::new(-rect.size / 2.0, rect.size),
            source,
        },
        color: Color::WHITE,
    }
}

fn piece_of(node: &Gd<Node2D>) -> Option<SpriteLayer> {
    if let Ok(sprite) = node.clone().try_cast::<Sprite2D>() {
        let texture = sprite.get_texture()?;
        let sheet = if sprite.is_region_enabled() {
            sprite.get_region_rect()
        } else {
            Rect2::new(Vector2::ZERO, texture.get_size())
        };
        let frame = [
            sprite.get_hframes(),
            sprite.get_vframes(),
            sprite.get_frame(),
        ];
        let source = cell(sheet, frame.map(|number| number as u32));
        let flips = [sprite.is_flipped_h(), sprite.is_flipped_v()];
        Some(picture(texture, sprite.get_rect(), source, flips))
    } else if let Ok(sprite) = node.clone().try_cast::<AnimatedSprite2D>() {
        let animation = sprite.get_animation();
        let frames = sprite
            .get_sprite_frames()
            .filter(|frames| frames.has_animation(&animation))?;
        let texture = frames.get_frame_texture(&animation, sprite.get_frame())?;
        let size = texture.get_size();
        let corner = if sprite.is_centered() {
            -size / 2.0
        } else {
            Vector2::ZERO
        };
        let rect = Rect2::new(sprite.get_offset() + corner, size);
        let flips = [sprite.is_flipped_h(), sprite.is_flipped_v()];
        Some(picture(
            texture,
            rect,
            Rect2::new(Vector2::ZERO, size),
            flips,
        ))
    } else {
        let polygon = node.clone().try_cast::<Polygon2D>().ok()?;
        let points = polygon.get_polygon();
        let indices = Geometry2D::singleton().triangulate_polygon(&points);
        (!indices.is_empty()).then(|| SpriteLayer {
            art: LayerArt::Triangles(indices, points),
            transform: Affine2::from_translation(polygon.get_offset().glam()),
            color: polygon.get_color(),
        })
    }
}
