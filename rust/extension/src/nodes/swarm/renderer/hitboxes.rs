//! The members' hitboxes, for Debug > Visible Collision Shapes.

use std::f32::consts::PI;

use arcade_motion_core::swarm::{InstanceLayout, Swarm};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, CanvasItem, ProjectSettings, RenderingServer};
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::instances::{Instances, Write};
use super::item::SwarmCanvasItem;

/// To each cap.
const SIDES: usize = 12;

pub struct Hitboxes {
    item: Option<SwarmCanvasItem>,
    instances: Instances,
    mesh: Gd<ArrayMesh>,
    /// The radius and the half axis that the mesh has.
    shape: Option<[f32; 2]>,
}

impl Hitboxes {
    pub fn new() -> Self {
        Self {
            item: None,
            instances: Instances::new(),
            mesh: ArrayMesh::new_gd(),
            shape: None,
        }
    }

    pub fn draw(&mut self, swarm: &Swarm, lineage: &[Gd<CanvasItem>], lag: f32) {
        let is_local = swarm.members.space().is_some();
        self.item.take_if(|item| !item.suits(lineage, is_local));
        let item = self.item.get_or_insert_with(|| {
            let item = SwarmCanvasItem::new(lineage, is_local);
            let mut server = RenderingServer::singleton();
            server.canvas_item_set_draw_behind_parent(item.rid, false);
            item
        });
        let shape = [swarm.settings.radius, swarm.settings.half_axis()];
        if self.shape.replace(shape) != Some(shape) {
            self.mesh.clear_surfaces();
            (self.mesh).add_surface_from_arrays(PrimitiveType::TRIANGLES, &capsule(shape));
            self.instances.set_mesh(self.mesh.get_rid());
        }
        let write: &Write = &|range, buffer, meanwhile| {
            meanwhile();
            swarm.write_hitboxes(lag, range, buffer);
        };
        (self.instances).upload(swarm.members.len(), InstanceLayout::default(), write);
        item.show(&self.instances, Rid::Invalid);
    }
}

/// In the colour of the engine's own shapes, with an opaque edge as they have.
fn capsule([radius, half_axis]: [f32; 2]) -> VarArray {
    let setting = ProjectSettings::singleton().get_setting("debug/shapes/collision/shape_color");
    let fill = setting.try_to().unwrap_or(Color::TEAL);
    let inner = radius - (radius / 2.0).min(1.0);
    let outline: Vec<_> = [1.0, -1.0]
        .into_iter()
        .flat_map(|end: f32| {
            (0..=SIDES).map(move |corner| {
                let outward = Vector2::from_angle(PI * (corner as f32 / SIDES as f32 - 0.5));
                [inner, radius].map(|out| (Vector2::RIGHT * half_axis + outward * out) * end)
            })
        })
        .collect();
    let (mut points, mut colors) = (PackedVector2Array::new(), PackedColorArray::new());
    for (&[a, outer_a], &[b, outer_b]) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        points.extend([Vector2::ZERO, a, b, a, outer_a, outer_b, a, outer_b, b]);
        colors.extend([fill; 3].into_iter().chain([fill.with_alpha(1.0); 6]));
    }
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
    arrays.set(ArrayType::VERTEX.to_index(), &points.to_variant());
    arrays.set(ArrayType::COLOR.to_index(), &colors.to_variant());
    arrays
}
