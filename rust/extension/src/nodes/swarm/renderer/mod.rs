//! Draws a swarm with a MultiMesh, as a `Sprite2D` would draw each member.

mod hitboxes;
mod instances;
mod item;
mod material;
mod quad;
mod shader;

use arcade_motion_core::swarm::{InstancePlacement, SpriteSheet, Swarm, Workers};
use glam::Vec2;
use godot::classes::{CanvasItem, Texture2D, Viewport};
use godot::prelude::*;
use hitboxes::Hitboxes;
use instances::{Instances, Write};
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

    /// From the centre of a picture of scale 1 to its corners. With no texture it is 0.
    pub fn reach(&self) -> f32 {
        let sheet = self.texture.as_ref().map(|texture| texture.get_size());
        (sheet.unwrap_or_default() / self.grid().to_vector2()).length() / 2.0 * self.texture_scale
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
    tree: Gd<SceneTree>,
    /// The node, then each canvas item above it.
    lineage: Vec<Gd<CanvasItem>>,
    viewport: Option<Gd<Viewport>>,
    /// From the first frame with members.
    item: Option<SwarmCanvasItem>,
    instances: Instances,
    quad: Quad,
    materials: Materials,
    /// While the engine shows collision shapes.
    hitboxes: Option<Hitboxes>,
}

impl Renderer {
    pub fn new(node: &Gd<Node2D>) -> Self {
        let parent = |item: &Gd<CanvasItem>| item.get_parent()?.try_cast().ok();
        Self {
            tree: node.get_tree(),
            lineage: std::iter::successors(Some(node.clone().upcast()), parent).collect(),
            viewport: node.get_viewport(),
            item: None,
            quad: Quad::default(),
            materials: Materials::default(),
            instances: Instances::new(),
            hitboxes: None,
        }
    }

    pub fn request_redraw(&mut self) {
        self.instances.request_redraw();
    }

    /// `lag` is the share of the last tick's movement that is still to be shown.
    pub fn draw(
        &mut self,
        swarm: &Swarm,
        sprite: &SpriteSettings,
        lag: f32,
        workers: Option<&Workers>,
    ) {
        let (count, is_local) = (swarm.instance_count(), swarm.members.space().is_some());
        if count == 0 && self.item.is_none() {
            return;
        }
        let top = self.lineage.iter().position(|it| it.is_set_as_top_level());
        let lineage = &self.lineage[..top.map_or(self.lineage.len(), |top| top + 1)];
        self.item.take_if(|item| !item.suits(lineage, is_local));
        let item = self
            .item
            .get_or_insert_with(|| SwarmCanvasItem::new(lineage, is_local));
        item.inherit(lineage);

        let turns = swarm.settings.face_velocity;
        let snaps = self
            .viewport
            .as_ref()
            .is_some_and(|viewport| viewport.is_snap_2d_transforms_to_pixel_enabled());
        let region = self.quad.region(sprite, &swarm.settings);
        let choice = self
            .materials
            .choose(lineage, &region, turns || swarm.effects.spin != 0.0);
        item.set_material(choice.material);
        self.materials.copy_instance_uniforms(&lineage[0], item);
        if let Some(mesh) = self.quad.reshape(&region, choice.shader_cuts_sheet, snaps) {
            self.instances.set_mesh(mesh);
        }

        let turn = Vec2::from_angle(if turns { -sprite.forward_angle } else { 0.0 });
        let (sheet, placement) = (sprite.sheet(), InstancePlacement { lag, turn, snaps });
        let write: &Write = &|range, buffer, meanwhile| {
            swarm.write_instances(sheet, placement, range, buffer, workers, meanwhile);
        };
        self.instances.upload(count, swarm.layout(sheet), write);
        item.show(&self.instances, region.texture);
        if self.tree.is_debugging_collisions_hint() {
            let hitboxes = self.hitboxes.get_or_insert_with(Hitboxes::new);
            hitboxes.draw(swarm, lineage, lag);
        } else {
            self.hitboxes = None;
        }
    }
}
