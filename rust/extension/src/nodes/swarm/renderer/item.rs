//! The canvas item that a swarm's members are drawn in.
//!
//! It lies under the swarm's own, and so shares its place in the drawing order, its visibility and
//! its modulation. A `lineage` is the swarm, then each canvas item that it inherits from.

use godot::classes::rendering_server::{
    CanvasGroupMode, CanvasItemTextureFilter, CanvasItemTextureRepeat,
};
use godot::classes::{CanvasItem, CpuParticles2D, RenderingServer};
use godot::obj::EngineEnum;
use godot::prelude::*;

use super::EVERYWHERE;
use super::instances::Instances;

/// The node's settings that the engine doesn't hand down to a canvas item.
#[derive(Clone, Copy, PartialEq)]
struct ItemSettings {
    self_modulate: Color,
    light_mask: i32,
    filter: CanvasItemTextureFilter,
    repeat: CanvasItemTextureRepeat,
    clip: CanvasGroupMode,
    sorts_by_y: bool,
}

pub struct SwarmCanvasItem {
    pub rid: Rid,
    server: Gd<RenderingServer>,
    /// The owner of `rid`, for a swarm that is away from the origin. It never enters the tree.
    ///
    /// An inverse transform can't undo snapping, interpolation or a scale of zero. The server can
    /// have an item ignore its ancestors' transforms, but only a `CPUParticles2D` can ask it to
    /// (Godot 4.6, `scene/2d/cpu_particles_2d.cpp`, `set_use_local_coordinates`).
    particles: Option<Gd<CpuParticles2D>>,
    settings: Option<ItemSettings>,
    material: Rid,
    /// How many MultiMeshes it draws, and with what texture.
    shown: Option<(usize, Rid)>,
}

impl SwarmCanvasItem {
    /// It draws in world space, unless it `is_local`.
    pub fn new(lineage: &[Gd<CanvasItem>], is_local: bool) -> Self {
        let mut server = RenderingServer::singleton();
        let particles = (!is_local && !is_at_origin(lineage)).then(CpuParticles2D::new_alloc);
        let rid = match &particles {
            Some(particles) => particles.get_canvas_item(),
            None => server.canvas_item_create(),
        };
        server.canvas_item_set_parent(rid, lineage[0].get_canvas_item());
        server.canvas_item_set_visibility_layer(rid, u32::MAX);
        server.canvas_item_set_draw_behind_parent(rid, true);
        let [corner, size] = [EVERYWHERE.position.x, EVERYWHERE.size.x].map(Vector2::splat);
        server
            .canvas_item_set_custom_rect_ex(rid, true)
            .rect(Rect2::new(corner, size))
            .done();
        Self {
            rid,
            server,
            particles,
            settings: None,
            material: Rid::Invalid,
            shown: None,
        }
    }

    /// Whether it still draws in the right space.
    pub fn suits(&self, lineage: &[Gd<CanvasItem>], is_local: bool) -> bool {
        match self.particles {
            Some(_) => !is_local,
            None => is_local || is_at_origin(lineage),
        }
    }

    pub fn inherit(&mut self, lineage: &[Gd<CanvasItem>]) {
        let node = &lineage[0];
        // In each of these enums, a node's "inherit" and the server's "default" are 0.
        let inherited = |read: fn(&Gd<CanvasItem>) -> i32| {
            lineage.iter().map(read).find(|&ord| ord != 0).unwrap_or(0)
        };
        let settings = ItemSettings {
            self_modulate: node.get_self_modulate(),
            light_mask: node.get_light_mask(),
            filter: EngineEnum::from_ord(inherited(|it| it.get_texture_filter().ord())),
            repeat: EngineEnum::from_ord(inherited(|it| it.get_texture_repeat().ord())),
            clip: EngineEnum::from_ord(node.get_clip_children_mode().ord()),
            sorts_by_y: node.is_y_sort_enabled(),
        };
        let before = self.settings.replace(settings);
        if before != Some(settings) {
            self.apply(settings);
        }
        // A mask clips the items under it, so the members' item stands in as the children's parent.
        let clips = |settings: ItemSettings| settings.clip != CanvasGroupMode::DISABLED;
        if clips(settings) {
            self.hang_children(node, self.rid);
        } else if before.is_none_or(clips) {
            self.hang_children(node, node.get_canvas_item());
        }
    }

    pub fn set_material(&mut self, material: Rid) {
        if std::mem::replace(&mut self.material, material) != material {
            self.server.canvas_item_set_material(self.rid, material);
        }
    }

    pub fn show(&mut self, instances: &Instances, texture: Rid) {
        let shown = (instances.multimeshes().len(), texture);
        if self.shown.replace(shown) != Some(shown) {
            self.server.canvas_item_clear(self.rid);
            for multimesh in instances.multimeshes() {
                self.server
                    .canvas_item_add_multimesh_ex(self.rid, multimesh)
                    .texture(texture)
                    .done();
            }
        }
    }

    fn apply(&mut self, settings: ItemSettings) {
        let (server, rid) = (&mut self.server, self.rid);
        server.canvas_item_set_self_modulate(rid, settings.self_modulate);
        server.canvas_item_set_light_mask(rid, settings.light_mask);
        server.canvas_item_set_default_texture_filter(rid, settings.filter);
        server.canvas_item_set_default_texture_repeat(rid, settings.repeat);
        server.canvas_item_set_canvas_group_mode(rid, settings.clip);
        // Over the children that show behind their parent, and under the rest. Sorting by y takes
        // no notice of which is which.
        server.canvas_item_set_draw_index(rid, if settings.sorts_by_y { -1 } else { i32::MAX });
    }

    fn hang_children(&mut self, node: &Gd<CanvasItem>, parent: Rid) {
        for child in node.get_children().iter_shared() {
            if let Ok(child) = child.try_cast::<CanvasItem>()
                && !child.is_set_as_top_level()
            {
                self.server
                    .canvas_item_set_parent(child.get_canvas_item(), parent);
            }
        }
    }
}

impl Drop for SwarmCanvasItem {
    fn drop(&mut self) {
        match self.particles.take() {
            Some(particles) => particles.free(),
            None => self.server.free_rid(self.rid),
        }
    }
}

fn is_at_origin(lineage: &[Gd<CanvasItem>]) -> bool {
    lineage
        .iter()
        .all(|item| item.get_transform() == Transform2D::IDENTITY)
}
