//! Draws a swarm with one MultiMesh, in world space.

use arcade_motion_core::swarm::{Layout, Sheet, Swarm};
use godot::classes::canvas_item::TextureFilter;
use godot::classes::gradient_texture_2d::Fill;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::rendering_server::{CanvasItemTextureFilter, MultimeshTransformFormat};
use godot::classes::{
    ArrayMesh, AtlasTexture, CanvasItem, CanvasItemMaterial, Gradient, GradientTexture2D, Material,
    RenderingServer, Texture2D,
};
use godot::obj::{EngineEnum, IndexEnum};
use godot::prelude::*;

use crate::support::convert::ToEngine;
use crate::support::direct::{self, rendering};

/// The engine culls by a box that goes stale, and measuring a new one costs more than it saves.
const EVERYWHERE: f32 = 1e8;

/// The properties that say what every member looks like.
#[derive(Clone, PartialEq)]
pub struct Style {
    pub texture: Option<Gd<Texture2D>>,
    pub texture_scale: f32,
    pub forward_angle: f32,
    pub hframes: u32,
    pub vframes: u32,
    pub frame_rate: f32,
}

impl Default for Style {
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

impl Style {
    fn sheet(&self) -> Sheet {
        let frames = if self.texture.is_some() {
            self.hframes * self.vframes
        } else {
            1
        };
        Sheet {
            frames,
            frame_rate: self.frame_rate,
        }
    }
}

/// One member's picture. The mesh is made again whenever this changes.
#[derive(PartialEq)]
struct Quad {
    texture: Rid,
    /// From the square of side 1 round the origin.
    shape: Transform2D,
    region: Rect2,
}

/// A canvas item under the swarm's own, which undoes the swarm's transform. That keeps the
/// swarm's place in the drawing order, its visibility, its modulation and its material.
pub struct Picture {
    server: Gd<RenderingServer>,
    /// The node, then each canvas item above it.
    lineage: Vec<Gd<CanvasItem>>,
    item: Rid,
    multimesh: Rid,
    mesh: Gd<ArrayMesh>,
    quad: Option<Quad>,
    /// The texture last drawn, and the same again if it is cut from an atlas. Casts are slow.
    cut: Option<(InstanceId, Option<Gd<AtlasTexture>>)>,
    /// The node's settings that the engine doesn't hand down.
    tone: Option<(Color, i64, CanvasItemTextureFilter)>,
    dot: Option<Gd<Texture2D>>,
    sheet_material: Option<Gd<CanvasItemMaterial>>,
    layout: Layout,
    buffer: PackedFloat32Array,
}

impl Picture {
    pub fn new(node: &Gd<Node2D>) -> Self {
        let mut server = RenderingServer::singleton();
        let item = server.canvas_item_create();
        server.canvas_item_set_parent(item, node.get_canvas_item());
        server.canvas_item_set_draw_index(item, -1);
        server.canvas_item_set_visibility_layer(item, u32::MAX);
        let corner = Vector2::splat(-EVERYWHERE);
        let everywhere = Rect2::new(corner, -2.0 * corner);
        server
            .canvas_item_set_custom_rect_ex(item, true)
            .rect(everywhere)
            .done();
        let multimesh = server.multimesh_create();
        let corner = Vector3::splat(-EVERYWHERE);
        server.multimesh_set_custom_aabb(multimesh, Aabb::new(corner, -2.0 * corner));
        let mut picture = Self {
            server,
            lineage: lineage(node).collect(),
            item,
            multimesh,
            mesh: ArrayMesh::new_gd(),
            quad: None,
            cut: None,
            tone: None,
            dot: None,
            sheet_material: None,
            layout: Layout::default(),
            buffer: PackedFloat32Array::new(),
        };
        picture.anchor(node, true);
        picture
    }

    /// Undoes the node's transform. The engine interpolates both, so that they still cancel if
    /// this is also done when a physics tick begins. It also wakes an engine in low-processor mode.
    pub fn anchor(&mut self, node: &Gd<Node2D>, tick_begins: bool) {
        let transform = direct::global_transform(node).unwrap_or_default().engine();
        if transform.determinant() != 0.0 {
            rendering::canvas_item_set_transform(self.item, transform.affine_inverse());
        }
        if tick_begins {
            self.server
                .canvas_item_set_interpolated(self.item, node.is_physics_interpolated());
            self.server
                .canvas_item_reset_physics_interpolation(self.item);
        }
    }

    /// `lag` is the share of the last tick's movement that is still to be shown.
    pub fn draw(&mut self, node: &Gd<Node2D>, swarm: &Swarm, style: &Style, lag: f32) {
        let count = swarm.members.len();
        if count == 0 && self.buffer.is_empty() {
            return;
        }
        self.anchor(node, false);
        let tone = (
            direct::get_self_modulate(node).unwrap_or_default(),
            direct::get_light_mask(node).unwrap_or_default(),
            texture_filter(&self.lineage),
        );
        if self.tone.replace(tone) != Some(tone) {
            self.server.canvas_item_set_self_modulate(self.item, tone.0);
            self.server
                .canvas_item_set_light_mask(self.item, tone.1 as i32);
            self.server
                .canvas_item_set_default_texture_filter(self.item, tone.2);
        }
        let shrinks_to_frame = self.choose_material(style);
        self.shape_mesh(swarm, style, shrinks_to_frame);

        // The whole buffer is uploaded, so it is kept close to the count.
        let layout = swarm.layout(style.sheet());
        let capacity = self.buffer.len() / self.layout.stride();
        if layout != self.layout || count > capacity || count + count / 2 + 256 < capacity {
            self.allocate(count + count / 16 + 64, layout);
        }
        if count > 0 {
            swarm.write_instances(style.sheet(), lag, self.buffer.as_mut_slice());
            rendering::multimesh_set_buffer(self.multimesh, &self.buffer);
        }
        rendering::multimesh_set_visible_instances(self.multimesh, count as i64);
    }

    fn allocate(&mut self, capacity: usize, layout: Layout) {
        self.layout = layout;
        self.buffer.resize(capacity * layout.stride());
        rendering::multimesh_set_visible_instances(self.multimesh, 0);
        let format = MultimeshTransformFormat::TRANSFORM_2D;
        self.server
            .multimesh_allocate_data_ex(self.multimesh, capacity as i32, format)
            .color_format(layout.colors)
            .custom_data_format(layout.frames)
            .done();
    }

    /// A sprite sheet is played by the engine's material for animated particles, unless the swarm
    /// has a shader of its own. Returns whether it is.
    fn choose_material(&mut self, style: &Style) -> bool {
        let own = (style.sheet().frames > 1)
            .then(|| material(&self.lineage).map(Gd::try_cast::<CanvasItemMaterial>));
        let Some(Ok(own)) = own.map(Option::transpose) else {
            rendering::canvas_item_set_use_parent_material(self.item, true);
            return false;
        };
        let material = self
            .sheet_material
            .get_or_insert_with(CanvasItemMaterial::new_gd);
        material.set_particles_animation(true);
        material.set_particles_anim_h_frames(style.hframes as i32);
        material.set_particles_anim_v_frames(style.vframes as i32);
        if let Some(own) = own {
            material.set_blend_mode(own.get_blend_mode());
            material.set_light_mode(own.get_light_mode());
        }
        rendering::canvas_item_set_use_parent_material(self.item, false);
        self.server
            .canvas_item_set_material(self.item, material.get_rid());
        true
    }

    fn shape_mesh(&mut self, swarm: &Swarm, style: &Style, shrinks_to_frame: bool) {
        let frames = Vector2::new(style.hframes as f32, style.vframes as f32);
        let (texture, size) = match &style.texture {
            Some(texture) => (texture, texture.get_size() / frames),
            None => (
                &*self.dot.get_or_insert_with(dot),
                Vector2::splat(2.0 * swarm.settings.radius),
            ),
        };
        let angle = if swarm.settings.face_velocity {
            -style.forward_angle
        } else {
            0.0
        };
        let mut shape = Transform2D::from_angle(angle).scaled_local(size * style.texture_scale);
        if shrinks_to_frame {
            shape = shape.scaled(frames);
        }
        let id = texture.instance_id_unchecked();
        self.cut.take_if(|cut| cut.0 != id);
        let (_, cut) = self
            .cut
            .get_or_insert_with(|| (id, texture.clone().try_cast().ok()));
        let quad = Quad {
            texture: texture.get_rid(),
            shape,
            region: cut
                .as_ref()
                .and_then(region)
                .unwrap_or(Rect2::new(Vector2::ZERO, Vector2::ONE)),
        };
        if self.quad.as_ref() == Some(&quad) {
            return;
        }

        let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(Vector2::from_tuple);
        let points = corners.map(|corner| shape * (corner - Vector2::splat(0.5)));
        let uvs = corners.map(|corner| quad.region.position + corner * quad.region.size);
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
        arrays.set(
            ArrayType::VERTEX.to_index(),
            &PackedVector2Array::from(points).to_variant(),
        );
        arrays.set(
            ArrayType::TEX_UV.to_index(),
            &PackedVector2Array::from(uvs).to_variant(),
        );
        self.mesh.clear_surfaces();
        self.mesh
            .add_surface_from_arrays(PrimitiveType::TRIANGLE_STRIP, &arrays);
        self.server
            .multimesh_set_mesh(self.multimesh, self.mesh.get_rid());
        self.server.canvas_item_clear(self.item);
        self.server
            .canvas_item_add_multimesh_ex(self.item, self.multimesh)
            .texture(quad.texture)
            .done();
        self.quad = Some(quad);
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.server.free_rid(self.item);
        self.server.free_rid(self.multimesh);
    }
}

fn lineage(node: &Gd<Node2D>) -> impl Iterator<Item = Gd<CanvasItem>> {
    std::iter::successors(Some(node.clone().upcast()), |item: &Gd<CanvasItem>| {
        item.get_parent()?.try_cast().ok()
    })
}

fn material(lineage: &[Gd<CanvasItem>]) -> Option<Gd<Material>> {
    let owner = lineage.iter().find(|item| !item.get_use_parent_material());
    owner?.get_material()
}

fn texture_filter(lineage: &[Gd<CanvasItem>]) -> CanvasItemTextureFilter {
    let mut filters = lineage.iter().filter_map(direct::get_texture_filter);
    let filter = filters.find(|&filter| filter != i64::from(TextureFilter::PARENT_NODE.ord()));
    filter.map_or(CanvasItemTextureFilter::DEFAULT, |filter| {
        CanvasItemTextureFilter::from_ord(filter as i32)
    })
}

/// The share of its atlas that a cut stands for.
fn region(cut: &Gd<AtlasTexture>) -> Option<Rect2> {
    let whole = cut.get_atlas()?.get_size();
    Some(Rect2::new(
        cut.get_region().position / whole,
        cut.get_size() / whole,
    ))
}

/// A white disc, for a swarm that has no texture.
fn dot() -> Gd<Texture2D> {
    let mut edge = Gradient::new_gd();
    edge.set_offsets(&[0.93, 1.0].into());
    edge.set_colors(&[Color::WHITE, Color::TRANSPARENT_WHITE].into());
    let mut dot = GradientTexture2D::new_gd();
    dot.set_gradient(&edge);
    dot.set_fill(Fill::RADIAL);
    dot.set_fill_from(Vector2::splat(0.5));
    dot.set_fill_to(Vector2::new(1.0, 0.5));
    // Otherwise it is painted only after this frame.
    dot.get_image();
    dot.upcast()
}
