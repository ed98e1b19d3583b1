//! Draws a path as cylinders in one `MultiMesh`.

use arcade_motion_core::predict::{PathContact, fading, spaced_points};
use glam::Vec3;
use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{CylinderMesh, Material, MultiMesh, MultiMeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use super::Dim3;
use crate::nodes::predictor::context::Prediction;
use crate::nodes::predictor::settings::{LineStyle, PathStyle};
use crate::nodes::predictor::state::PredictorState;
use crate::runtime::node_ref::NodeRef;
use crate::runtime::shared::Shared;

/// The share of the way from one point to the next that a dash covers.
const DASH: f32 = 0.6;

/// The cylinders in each of the three rings that outline the ghost ball.
const RING_PIECES: usize = 20;

/// A transform of twelve numbers, and a colour.
const FLOATS_EACH: usize = 16;

/// The hidden child that shows the path. It has no owner, so it is never saved.
#[derive(Default)]
pub struct Cylinders {
    node: NodeRef<MultiMeshInstance3D>,
    is_queued: bool,
    pub material: Option<Gd<Material>>,
}

impl Cylinders {
    /// Draws once this frame's scripts have run, however often they change the predictor.
    pub fn queue(state: &Shared<PredictorState<Dim3>>, predictor: &Gd<Node3D>) {
        if !predictor.is_inside_tree()
            || std::mem::replace(&mut state.borrow_mut().display.canvas.is_queued, true)
        {
            return;
        }
        let (state, predictor) = (state.clone(), NodeRef::new(Some(predictor.clone())));
        let draw = Callable::from_fn("ShotPredictor3D draw", move |_| {
            state.borrow_mut().display.canvas.is_queued = false;
            if let Some(predictor) = predictor.in_tree() {
                Self::draw(&state, predictor);
            }
        });
        draw.call_deferred(&[]);
    }

    fn draw(state: &Shared<PredictorState<Dim3>>, predictor: &Gd<Node3D>) {
        if state.borrow().display.is_stale {
            state.refresh(predictor);
        }
        let buffer = instances(
            &state.borrow().display.prediction,
            &state.borrow().path_style,
        );
        if !buffer.is_empty() && state.borrow().display.canvas.node.get().is_none() {
            let node = Self::attach(&mut predictor.clone());
            state.borrow_mut().display.canvas.node = NodeRef::new(Some(node));
        }
        let canvas = &state.borrow().display.canvas;
        if let Some(mut node) = canvas.node.get().cloned()
            && let Some(mut multimesh) = node.get_multimesh()
        {
            node.set_material_override(canvas.material.as_ref());
            multimesh.set_instance_count((buffer.len() / FLOATS_EACH) as i32);
            if !buffer.is_empty() {
                multimesh.set_buffer(&PackedFloat32Array::from(buffer.as_slice()));
            }
        }
    }

    fn attach(parent: &mut Gd<Node3D>) -> Gd<MultiMeshInstance3D> {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        let mut mesh = CylinderMesh::new_gd();
        mesh.set_top_radius(1.0);
        mesh.set_bottom_radius(1.0);
        mesh.set_height(1.0);
        mesh.set_radial_segments(10);
        mesh.set_rings(0);
        mesh.set_material(&material);
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_colors(true);
        multimesh.set_mesh(&mesh);
        let mut node = MultiMeshInstance3D::new_alloc();
        node.set_multimesh(&multimesh);
        node.set_as_top_level(true);
        node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        parent
            .add_child_ex(&node)
            .internal(InternalMode::BACK)
            .done();
        node
    }
}

impl Drop for Cylinders {
    /// A predictor outlives its state when the library is reloaded in the editor.
    fn drop(&mut self) {
        if let Some(node) = self.node.get() {
            node.clone().queue_free();
        }
    }
}

fn instances(Prediction { path, radius }: &Prediction<Vec3>, path_style: &PathStyle) -> Vec<f32> {
    let mut buffer = Vec::new();
    let mut add_way = |positions: &[Vec3], contacts: &[PathContact<Vec3>], color: Color| {
        let points = spaced_points(positions, contacts, path_style.spacing);
        let shown: Vec<_> = fading(&points, path.certain_ticks, path_style.fade_length).collect();
        for pair in shown.windows(2) {
            let [(from, _), (to, opacity)] = [pair[0], pair[1]];
            let end = if path_style.line_style == LineStyle::Dots {
                from.move_towards(to, path_style.spacing * DASH)
            } else {
                to
            };
            let color = color.with_alpha(color.a * opacity);
            add_cylinder(&mut buffer, from, end, path_style.width, color);
        }
    };
    add_way(&path.positions, &path.contacts, path_style.color);
    for track in &path.others {
        add_way(&track.positions, &track.contacts, path_style.other_color);
    }
    if let Some(hit) = path.ghost_ball() {
        let axes = Vec3::AXES.map(|axis| axis * radius);
        for (index, piece) in (0..3).flat_map(|i| (0..RING_PIECES).map(move |piece| (i, piece))) {
            let [from, to] = [piece, piece + 1].map(|piece| {
                let (sin, cos) =
                    (piece as f32 / RING_PIECES as f32 * std::f32::consts::TAU).sin_cos();
                hit.body_position + axes[index] * cos + axes[(index + 1) % 3] * sin
            });
            add_cylinder(
                &mut buffer,
                from,
                to,
                path_style.width / 3.0,
                path_style.color,
            );
        }
    }
    buffer
}

fn add_cylinder(buffer: &mut Vec<f32>, from: Vec3, to: Vec3, width: f32, color: Color) {
    let along = to - from;
    let Some(direction) = along.try_normalize().filter(|_| color.a > 0.0) else {
        return;
    };
    let x = direction.any_orthonormal_vector() * (width * 0.5);
    let (z, middle) = (x.cross(direction), from.midpoint(to));
    buffer.extend((0..3).flat_map(|row| [x[row], along[row], z[row], middle[row]]));
    buffer.extend([color.r, color.g, color.b, color.a]);
}
