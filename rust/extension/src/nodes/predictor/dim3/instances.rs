//! Many cylinders or quads in one `MultiMesh`.

use glam::Vec3;
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, TextureParam, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{
    CylinderMesh, Material, MultiMesh, MultiMeshInstance3D, PrimitiveMesh, QuadMesh,
    StandardMaterial3D, Texture2D,
};
use godot::prelude::*;

use crate::runtime::node_ref::NodeRef;

/// A transform of twelve numbers, and a colour.
const FLOATS_EACH: usize = 16;

/// A `MultiMesh`'s buffer.
#[derive(Default)]
pub struct Instances(Vec<f32>);

impl Instances {
    pub fn add(&mut self, [x, y, z]: [Vec3; 3], origin: Vec3, color: Color) {
        if color.a > 0.0 {
            (self.0).extend((0..3).flat_map(|row| [x[row], y[row], z[row], origin[row]]));
            self.0.extend([color.r, color.g, color.b, color.a]);
        }
    }
}

/// A hidden child, made when there is first something to show. It has no owner, so it is never saved.
#[derive(Default)]
pub struct InstancesNode {
    node: NodeRef<MultiMeshInstance3D>,
    plain: Option<Gd<StandardMaterial3D>>,
}

impl InstancesNode {
    /// Shows unit quads if there is a texture, and otherwise cylinders of unit radius and height.
    /// One node is always used for the same kind.
    pub fn show(
        &mut self,
        parent: &Gd<Node3D>,
        Instances(buffer): &Instances,
        (texture, material): (Option<&Gd<Texture2D>>, Option<&Gd<Material>>),
    ) {
        if !buffer.is_empty() && self.node.get().is_none() {
            self.attach(parent, texture.is_some());
        }
        if let Some(mut node) = self.node.get().cloned()
            && let Some(mut multimesh) = node.get_multimesh()
            && let Some(plain) = &mut self.plain
        {
            if plain.get_texture(TextureParam::ALBEDO).as_ref() != texture {
                plain.set_texture(TextureParam::ALBEDO, texture);
            }
            node.set_material_override(material);
            multimesh.set_instance_count((buffer.len() / FLOATS_EACH) as i32);
            if !buffer.is_empty() {
                multimesh.set_buffer(&PackedFloat32Array::from(buffer.as_slice()));
            }
        }
    }

    fn attach(&mut self, parent: &Gd<Node3D>, is_flat: bool) {
        let material = self.plain.insert(StandardMaterial3D::new_gd());
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        let mut mesh: Gd<PrimitiveMesh> = if is_flat {
            material.set_cull_mode(CullMode::DISABLED);
            QuadMesh::new_gd().upcast()
        } else {
            let mut mesh = CylinderMesh::new_gd();
            mesh.set_top_radius(1.0);
            mesh.set_bottom_radius(1.0);
            mesh.set_height(1.0);
            mesh.set_radial_segments(10);
            mesh.set_rings(0);
            mesh.upcast()
        };
        mesh.set_material(&*material);
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_colors(true);
        multimesh.set_mesh(&mesh);
        let mut node = MultiMeshInstance3D::new_alloc();
        node.set_multimesh(&multimesh);
        node.set_as_top_level(true);
        node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let mut parent = parent.clone();
        parent
            .add_child_ex(&node)
            .internal(InternalMode::BACK)
            .done();
        self.node = NodeRef::new(Some(node));
    }
}

impl Drop for InstancesNode {
    /// A predictor outlives its state when the library is reloaded in the editor.
    fn drop(&mut self) {
        if let Some(node) = self.node.get() {
            node.clone().queue_free();
        }
    }
}
