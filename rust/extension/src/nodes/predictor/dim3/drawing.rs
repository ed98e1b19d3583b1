//! Draws a path as cylinders, or as textured quads that face the camera.

use arcade_motion_core::predict::{DrawnPoint, PathLayout};
use glam::{Vec2, Vec3};
use godot::classes::camera_3d::ProjectionType;
use godot::classes::{Camera3D, Material};
use godot::prelude::*;

use super::Dim3;
use super::instances::{Instances, InstancesNode};
use crate::nodes::predictor::display::PathDisplay;
use crate::nodes::predictor::settings::{LineStyle, PathStyle};
use crate::nodes::predictor::state::PredictorState;
use crate::runtime::convert::ToGlam;
use crate::runtime::node_ref::NodeRef;
use crate::runtime::shared::Shared;

/// The share of the way from one point to the next that a dash covers.
const DASH: f32 = 0.6;

/// The cylinders in a ring.
const RING_PIECES: usize = 20;

/// How far a textured marker is lifted off its surface, in metres.
const MARKER_LIFT: f32 = 0.01;

/// The hidden children that show the path.
#[derive(Default)]
pub struct PathMeshes {
    /// For cylinders, for the path's quads and for the marker's.
    nodes: [InstancesNode; 3],
    is_queued: bool,
    view: Option<View>,
    pub material: Option<Gd<Material>>,
}

/// What the drawing takes from the camera.
#[derive(Clone, Copy, PartialEq)]
struct View {
    origin: Vec3,
    back: Vec3,
    is_orthogonal: bool,
    /// The size of a pixel, one metre from the camera.
    pixel: f32,
}

impl View {
    /// `None` if there is no camera, or the drawing doesn't depend on it.
    fn of(node: &Gd<Node3D>, style: &PathStyle) -> Option<Self> {
        if style.screen_width == 0.0 && style.texture.is_none() {
            return None;
        }
        let camera = camera_of(node)?;
        let [corner, next] = [Vector2::ZERO, Vector2::new(0.0, 100.0)]
            .map(|point| camera.project_position(point, 1.0));
        let pose = camera.get_camera_transform();
        Some(Self {
            origin: pose.origin.glam(),
            back: pose.basis.col_c().glam(),
            is_orthogonal: camera.get_projection() == ProjectionType::ORTHOGONAL,
            pixel: corner.distance_to(next) / 100.0,
        })
    }
}

fn camera_of(node: &Gd<Node3D>) -> Option<Gd<Camera3D>> {
    #[cfg(feature = "editor")]
    if godot::init::is_editor_hint() {
        let editor = godot::classes::EditorInterface::singleton();
        return editor.get_editor_viewport_3d()?.get_camera_3d();
    }
    node.get_viewport()?.get_camera_3d()
}

impl PathMeshes {
    /// The path is in the world's coordinates, so only the camera's moving matters.
    pub fn has_moved(&mut self, node: &Gd<Node3D>, style: &PathStyle) -> bool {
        std::mem::replace(&mut self.view, View::of(node, style)) != self.view
    }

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
        let style = state.borrow().path_style.clone();
        let mut drawing = Drawing {
            style: &style,
            view: View::of(predictor, &style),
            instances: Default::default(),
        };
        drawing.add_path(&state.borrow().display);
        // Adding a node runs scripts, so nothing may be borrowed.
        let mut nodes = std::mem::take(&mut state.borrow_mut().display.canvas.nodes);
        let material = state.borrow().display.canvas.material.clone();
        let looks = [
            (None, material.as_ref()),
            (style.texture.as_ref(), material.as_ref()),
            (style.marker_texture.as_ref(), None),
        ];
        for ((node, instances), look) in nodes.iter_mut().zip(&drawing.instances).zip(looks) {
            node.show(predictor, instances, look);
        }
        state.borrow_mut().display.canvas.nodes = nodes;
    }
}

struct Drawing<'a> {
    style: &'a PathStyle,
    view: Option<View>,
    /// As [`PathMeshes::nodes`].
    instances: [Instances; 3],
}

impl Drawing<'_> {
    fn add_path(&mut self, display: &PathDisplay<Dim3>) {
        let (style, path) = (self.style, &*display.prediction.path);
        let layout = PathLayout {
            // A dash goes from its point towards the next.
            is_joined: style.line_style == LineStyle::Line
                || style.march_speed == 0.0 && style.texture.is_none(),
            ..style.layout(display.offset)
        };
        self.add_way(&layout.own_way(path), true);
        for way in layout.other_ways(path) {
            self.add_way(&way, false);
        }
        if let Some(hit) = layout.ghost_ball(path) {
            let axes = Vec3::AXES.map(|axis| axis * display.prediction.radius);
            for index in 0..3 {
                self.add_ring(
                    hit.body_position,
                    [axes[index], axes[(index + 1) % 3]],
                    1.0 / 3.0,
                );
            }
        }
        if let Some(mark) = style.mark(path) {
            let normal = mark.normal.unwrap_or(Vec3::Y).normalize_or(Vec3::Y);
            let (x, y) = normal.any_orthonormal_pair();
            let axes = [x, y].map(|axis| axis * style.marker_size);
            match style.marker_texture {
                Some(_) => self.instances[2].add(
                    [axes[0], axes[1], normal],
                    mark.position + normal * MARKER_LIFT,
                    style.color,
                ),
                None => self.add_ring(mark.position, axes.map(|axis| axis * 0.5), 1.0),
            }
        }
    }

    fn add_way(&mut self, points: &[DrawnPoint<Vec3>], is_own: bool) {
        let style = self.style;
        let size = style
            .texture
            .as_ref()
            .map(|texture| texture.get_size().glam().max(Vec2::ONE));
        for [from, to] in points.array_windows() {
            let (color, from, to) = (style.color_at(to, is_own), from.position, to.position);
            match (style.line_style, size) {
                (LineStyle::Dots, None) => {
                    self.add_cylinder(
                        [from, from.move_towards(to, style.spacing * DASH)],
                        1.0,
                        color,
                    );
                }
                (LineStyle::Line, None) => self.add_cylinder([from, to], 1.0, color),
                (LineStyle::Dots, Some(size)) => {
                    let facing = self.towards_camera(to);
                    let along = (to - from).reject_from_normalized(facing);
                    let x = along.normalize_or(facing.any_orthonormal_vector()) * self.width_at(to);
                    self.instances[1].add(
                        [x, facing.cross(x) * (size.y / size.x), facing],
                        to,
                        color,
                    );
                }
                (LineStyle::Line, Some(_)) => {
                    let (middle, along) = (from.midpoint(to), to - from);
                    let facing = self.towards_camera(middle);
                    let across = facing.cross(along).normalize_or_zero() * self.width_at(middle);
                    self.instances[1].add([along, across, facing], middle, color);
                }
            }
        }
    }

    /// `thickness` is a share of the path's.
    fn add_ring(&mut self, centre: Vec3, [x, y]: [Vec3; 2], thickness: f32) {
        for piece in 0..RING_PIECES {
            let ends = [piece, piece + 1].map(|piece| {
                let turn =
                    Vec2::from_angle(piece as f32 / RING_PIECES as f32 * std::f32::consts::TAU);
                centre + x * turn.x + y * turn.y
            });
            self.add_cylinder(ends, thickness, self.style.color);
        }
    }

    fn add_cylinder(&mut self, [from, to]: [Vec3; 2], thickness: f32, color: Color) {
        let (along, middle) = (to - from, from.midpoint(to));
        if let Some(direction) = along.try_normalize() {
            let x = direction.any_orthonormal_vector() * (self.width_at(middle) * thickness * 0.5);
            self.instances[0].add([x, along, x.cross(direction)], middle, color);
        }
    }

    fn width_at(&self, point: Vec3) -> f32 {
        match self.view.filter(|_| self.style.screen_width > 0.0) {
            Some(view) if view.is_orthogonal => self.style.screen_width * view.pixel,
            Some(view) => {
                self.style.screen_width * view.pixel * (view.origin - point).dot(view.back).max(0.0)
            }
            None => self.style.width,
        }
    }

    fn towards_camera(&self, point: Vec3) -> Vec3 {
        match self.view {
            Some(view) if view.is_orthogonal => view.back,
            Some(view) => (view.origin - point).normalize_or(view.back),
            None => Vec3::Z,
        }
    }
}
