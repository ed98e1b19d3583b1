//! Draws a swarm with one MultiMesh, in world space, as a `Sprite2D` would draw each member.

mod item;
mod material;
mod quad;
mod shader;

use arcade_motion_core::swarm::{InstanceLayout, InstancePlacement, SpriteSheet, Swarm};
use glam::Vec2;
use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::classes::{CanvasItem, RenderingServer, Texture2D, Viewport};
use godot::prelude::*;
use item::SwarmCanvasItem;
use material::Materials;
use quad::Quad;

/// The engine culls by a box that goes stale, and measuring a new one costs more than it saves.
const EVERYWHERE: Aabb = Aabb::new(Vector3::splat(-1e8), Vector3::splat(2e8));

/// The properties that say what every member looks like.
#[derive(Clone, PartialEq)]
pub struct SpriteSettings {
    pub texture: Option<Gd<Texture2D>>,
    pub texture_scale: f32,
    pub forward_angle: f32,
    pub hframes: u32,
    pub vframes: u32,
    pub frame_rate: f32,
}

impl Default for SpriteSettings {
    fn default() -> Self {
        Self {
            texture: None,
            texture_scale: 1.0,
            forward_angle: 0.0,
            hframes: 1,
            vframes: 1,
            frame_rate: 0.0,
        }
    }
}

impl SpriteSettings {
    /// The sprite sheet's columns and rows.
    fn grid(&self) -> Vector2i {
        match self.texture {
            Some(_) => Vector2i::new(self.hframes as i32, self.vframes as i32),
            None => Vector2i::ONE,
        }
    }

    fn sheet(&self) -> SpriteSheet {
        let grid = self.grid();
        SpriteSheet {
            frames: (grid.x * grid.y) as u32,
            frame_rate: self.frame_rate,
        }
    }
}

/// One swarm's drawing, from when it enters the tree until it leaves.
pub struct Renderer {
    server: Gd<RenderingServer>,
    /// The node, then each canvas item above it.
    lineage: Vec<Gd<CanvasItem>>,
    viewport: Option<Gd<Viewport>>,
    /// From the first frame with members.
    item: Option<SwarmCanvasItem>,
    quad: Quad,
    materials: Materials,
    multimesh: Rid,
    layout: InstanceLayout,
    buffer: PackedFloat32Array,
}

impl Renderer {
    pub fn new(node: &Gd<Node2D>) -> Self {
        let mut server = RenderingServer::singleton();
        let multimesh = server.multimesh_create();
        server.multimesh_set_custom_aabb(multimesh, EVERYWHERE);
        let parent = |item: &Gd<CanvasItem>| item.get_parent()?.try_cast().ok();
        Self {
            server,
            lineage: std::iter::successors(Some(node.clone().upcast()), parent).collect(),
            viewport: node.get_viewport(),
            item: None,
            quad: Quad::default(),
            materials: Materials::default(),
            multimesh,
            layout: InstanceLayout::default(),
            buffer: PackedFloat32Array::new(),
        }
    }

    /// Wakes an engine in low-processor mode, which draws only after a change in the server.
    pub fn request_redraw(&mut self) {
        self.server
            .multimesh_set_custom_aabb(self.multimesh, EVERYWHERE);
    }

    /// `lag` is the share of the last tick's movement that is still to be shown.
    pub fn draw(&mut self, swarm: &Swarm, sprite: &SpriteSettings, lag: f32) {
        let count = swarm.members.len();
        if count == 0 && self.buffer.is_empty() {
            return;
        }
        let top = self.lineage.iter().position(|it| it.is_set_as_top_level());
        let lineage = &self.lineage[..top.map_or(self.lineage.len(), |top| top + 1)];
        self.item.take_if(|item| !item.suits(lineage));
        let item = self
            .item
            .get_or_insert_with(|| SwarmCanvasItem::new(lineage));
        item.inherit(lineage);

        let turns = swarm.settings.face_velocity;
        let snaps = self
            .viewport
            .as_ref()
            .is_some_and(|viewport| viewport.is_snap_2d_transforms_to_pixel_enabled());
        let region = self.quad.region(sprite, swarm.settings.radius);
        let choice = self.materials.choose(lineage, &region, turns);
        item.set_material(choice.material);
        self.materials.copy_instance_uniforms(&lineage[0], item);
        if let Some(mesh) = self.quad.reshape(&region, choice.shader_cuts_sheet, snaps) {
            self.server.multimesh_set_mesh(self.multimesh, mesh);
        }
        item.show(self.multimesh, region.texture);

        // The whole buffer is uploaded, so it is kept close to the count.
        let layout = swarm.layout(sprite.sheet());
        let capacity = self.buffer.len() / self.layout.stride();
        if layout != self.layout || count > capacity || count + count / 2 + 256 < capacity {
            self.allocate(count + count / 16 + 64, layout);
        }
        if count > 0 {
            let turn = Vec2::from_angle(if turns { -sprite.forward_angle } else { 0.0 });
            let placement = InstancePlacement { lag, turn, snaps };
            swarm.write_instances(sprite.sheet(), placement, self.buffer.as_mut_slice());
            self.server
                .multimesh_set_buffer(self.multimesh, &self.buffer);
        }
        self.server
            .multimesh_set_visible_instances(self.multimesh, count as i32);
    }

    fn allocate(&mut self, capacity: usize, layout: InstanceLayout) {
        self.layout = layout;
        self.buffer.resize(capacity * layout.stride());
        self.server
            .multimesh_set_visible_instances(self.multimesh, 0);
        let format = MultimeshTransformFormat::TRANSFORM_2D;
        self.server
            .multimesh_allocate_data_ex(self.multimesh, capacity as i32, format)
            .color_format(layout.colors)
            .custom_data_format(layout.frames)
            .done();
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.item = None;
        self.server.free_rid(self.multimesh);
    }
}
