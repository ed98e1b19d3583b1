//! Reads 3D collision shapes from the physics server.

use std::collections::HashMap;
use std::sync::Arc;

use arcade_motion_core::geometry::dim3::{Hull, PlacedShape, Shape3D, Triangle, TriangleMesh};
use arcade_motion_core::math::Aabb;
use arcade_motion_core::predict::backends::jolt::heights_in_jolt;
use glam::{Mat3, Vec3};
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{CollisionObject3D, ConcavePolygonShape3D, PhysicsServer3D};
use godot::prelude::*;

use super::engine::SpaceKind;
use crate::nodes::predictor::version::VERSION;
use crate::runtime::convert::ToGlam;

/// Jolt rounds no edge by more than this, in metres.
const MAX_ROUNDING: f32 = 0.05;

/// A built hull or mesh is forgotten after this many readings of the world that did not use it.
const KEPT_READINGS: u32 = 600;

/// One shape of a collision object.
pub struct ImportedShape {
    pub placed: PlacedShape,
    /// False if the engine has a different idea of it, as of a sphere scaled unevenly.
    pub is_exact: bool,
    /// If it is a sphere: its centre, and its radius before scaling.
    pub sphere: Option<(Vec3, f32)>,
    /// Its `custom_solver_bias`, which only Godot Physics heeds.
    pub bias: f32,
}

/// What a hull or mesh was built from.
enum ShapeData {
    Points(PackedVector3Array),
    Heights(PackedFloat32Array),
}

struct CachedShape {
    source: ShapeData,
    /// The rounding, the width or the sidedness.
    option: f32,
    shape: Option<Shape3D>,
    last_reading: u32,
}

/// Reads shapes, and keeps the hulls and meshes that are costly to build.
#[derive(Default)]
pub struct ShapeImporter {
    built: HashMap<(Rid, [i32; 3]), CachedShape>,
    reading: u32,
}

impl ShapeImporter {
    pub fn begin_reading(&mut self) {
        self.reading = self.reading.wrapping_add(1);
        let now = self.reading;
        self.built
            .retain(|_, built| now.wrapping_sub(built.last_reading) < KEPT_READINGS);
    }

    /// The enabled shapes of a body or area that stands at `pose`. A body made by a `GridMap` or
    /// a CSG node has no `node`.
    pub fn pieces(
        &mut self,
        kind: &SpaceKind,
        (rid, is_area): (Rid, bool),
        node: Option<&Gd<CollisionObject3D>>,
        pose: Transform3D,
    ) -> Vec<ImportedShape> {
        let server = PhysicsServer3D::singleton();
        let count = if is_area {
            server.area_get_shape_count(rid)
        } else {
            server.body_get_shape_count(rid)
        };
        let piece = |index| {
            let owner = node.map(|node| (node, node.shape_find_owner(index)));
            if owner.is_some_and(|(node, owner)| node.is_shape_owner_disabled(owner)) {
                return None;
            }
            let (shape, offset) = if is_area {
                let offset = server.area_get_shape_transform(rid, index);
                (server.area_get_shape(rid, index), offset)
            } else {
                let offset = server.body_get_shape_transform(rid, index);
                (server.body_get_shape(rid, index), offset)
            };
            self.piece(&server, kind, shape, owner, pose * offset)
        };
        (0..count).filter_map(piece).collect()
    }

    fn piece(
        &mut self,
        server: &Gd<PhysicsServer3D>,
        kind: &SpaceKind,
        rid: Rid,
        owner: Option<(&Gd<CollisionObject3D>, u32)>,
        pose: Transform3D,
    ) -> Option<ImportedShape> {
        let (rotation, scale) = split(pose.basis)?;
        let (origin, size) = (pose.origin.glam(), scale.abs());
        let is_round = (size.x - size.z).abs() < 1e-4;
        let is_even = is_round && (size.x - size.y).abs() < 1e-4;
        let data = || server.shape_get_data(rid);
        let rounding = |least_half: f32| match kind.rounding_share {
            0.0 => 0.0,
            share => (server.shape_get_margin(rid).min(least_half * share) * size.min_element())
                .min(MAX_ROUNDING),
        };
        let mut sphere = None;
        let (shape, is_exact) = match server.shape_get_type(rid) {
            ShapeType::WORLD_BOUNDARY => {
                let plane: Plane = data().try_to().ok()?;
                let (normal, length) = (plane.normal.glam() / scale).normalize_and_length();
                let d = match kind.is_jolt() {
                    true => VERSION.jolt_plane_distance(plane.d),
                    false => plane.d,
                };
                let distance = d / length;
                (Shape3D::Boundary { normal, distance }, true)
            }
            ShapeType::SPHERE => {
                let radius: f32 = data().try_to().ok()?;
                sphere = is_even.then_some((origin, radius));
                (Shape3D::sphere(radius * size.x), is_even)
            }
            ShapeType::BOX => {
                let half = data().try_to::<Vector3>().ok()?.glam();
                let (half, rounding) = (half * size, rounding(half.min_element()));
                (Shape3D::Box { half, rounding }, true)
            }
            ShapeType::CAPSULE => {
                let (half_height, radius) = upright(&data().try_to().ok()?)?;
                let shape = Shape3D::Capsule {
                    half_length: (half_height - radius) * size.y,
                    radius: radius * size.x,
                };
                (shape, is_even)
            }
            ShapeType::CYLINDER => {
                let (half_height, radius) = upright(&data().try_to().ok()?)?;
                let shape = Shape3D::Cylinder {
                    half_length: half_height * size.y,
                    radius: radius * size.x,
                    rounding: rounding(half_height.min(radius)),
                };
                (shape, is_round)
            }
            ShapeType::CONVEX_POLYGON => {
                let points: PackedVector3Array = data().try_to().ok()?;
                let bounds = Aabb::around(scaled(&points, Vec3::ONE));
                let rounding = rounding(bounds.size().min_element() * 0.5);
                let hull = self.build(
                    rid,
                    scale,
                    ShapeData::Points(points.clone()),
                    rounding,
                    || {
                        let points: Vec<_> = scaled(&points, scale).collect();
                        Hull::new(&points, rounding).map(|hull| Shape3D::Hull(Arc::new(hull)))
                    },
                );
                match hull {
                    Some(hull) => (hull, true),
                    None if points.is_empty() => return None,
                    // Points in one plane: the box round them stands in.
                    None => {
                        let half = bounds.min.abs().max(bounds.max.abs()) * size;
                        (Shape3D::Box { half, rounding }, false)
                    }
                }
            }
            ShapeType::CONCAVE_POLYGON => {
                let (points, two_sided) = faces(rid, owner, data)?;
                let source = ShapeData::Points(points.clone());
                let mesh = self.build(rid, scale, source, f32::from(two_sided), || {
                    let points: Vec<_> = scaled(&points, scale).collect();
                    // Jolt keeps a mirrored mesh's front in front; Godot Physics does not.
                    let is_flipped = kind.is_jolt() && scale.x < 0.0;
                    let triangles = (points.as_chunks().0.iter())
                        .map(|&[a, b, c]| Triangle(if is_flipped { [a, c, b] } else { [a, b, c] }));
                    Some(Shape3D::Mesh(Arc::new(TriangleMesh::new(
                        triangles, two_sided,
                    ))))
                })?;
                (mesh, true)
            }
            ShapeType::HEIGHTMAP => {
                let data: VarDictionary = data().try_to().ok()?;
                let width: i32 = data.get("width")?.try_to().ok()?;
                let heights: PackedFloat32Array = data.get("heights")?.try_to().ok()?;
                let source = ShapeData::Heights(heights.clone());
                let mesh = self.build(rid, scale, source, width as f32, || {
                    let (heights, width) = (heights.as_slice(), width as usize);
                    let stored = kind
                        .is_jolt()
                        .then(|| heights_in_jolt(heights, width, VERSION.jolt_height_bits()));
                    let mesh = TriangleMesh::from_heights(
                        stored.as_deref().unwrap_or(heights),
                        width,
                        scale,
                    );
                    Some(Shape3D::Mesh(Arc::new(mesh)))
                })?;
                (mesh, true)
            }
            _ => {
                let data: VarDictionary = data().try_to().ok()?;
                let length: f32 = data.get("length")?.try_to().ok()?;
                (Shape3D::sphere(length * size.z), false)
            }
        };
        let is_square = (rotation.transpose() * rotation).abs_diff_eq(Mat3::IDENTITY, 1e-4);
        Some(ImportedShape {
            placed: PlacedShape::new(shape, rotation, origin),
            is_exact: is_exact && is_square,
            sphere,
            bias: (owner.filter(|_| !kind.is_jolt()))
                .and_then(|(node, owner)| node.shape_owner_get_shape(owner, 0))
                .map_or(0.0, |shape| shape.get_custom_solver_bias()),
        })
    }

    fn build(
        &mut self,
        rid: Rid,
        scale: Vec3,
        source: ShapeData,
        option: f32,
        make: impl FnOnce() -> Option<Shape3D>,
    ) -> Option<Shape3D> {
        let key = (rid, (scale * 1e5).round().as_ivec3().to_array());
        if let Some(built) = self.built.get_mut(&key)
            && built.option == option
            && built.source.is_same(&source)
        {
            built.last_reading = self.reading;
            return built.shape.clone();
        }
        let built = CachedShape {
            source,
            option,
            shape: make(),
            last_reading: self.reading,
        };
        self.built
            .entry(key)
            .insert_entry(built)
            .get()
            .shape
            .clone()
    }
}

impl ShapeData {
    /// Packed arrays are copied on write, so one at the same address has not been edited.
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Points(a), Self::Points(b)) => {
                std::ptr::eq(a.as_slice(), b.as_slice()) || a.as_slice() == b.as_slice()
            }
            (Self::Heights(a), Self::Heights(b)) => {
                let bits = |heights: &f32| heights.to_bits();
                std::ptr::eq(a.as_slice(), b.as_slice())
                    || a.as_slice()
                        .iter()
                        .map(bits)
                        .eq(b.as_slice().iter().map(bits))
            }
            _ => false,
        }
    }
}

/// A basis as a rotation and a scale, unless it is flat.
fn split(basis: Basis) -> Option<(Mat3, Vec3)> {
    let [x, y, z] = basis.to_cols().map(Vector3::glam);
    let determinant = x.dot(y.cross(z));
    let length = |axis: Vec3| match axis.length() {
        0.999_998..1.000_002 => 1.0,
        length => length,
    };
    let scale = Vec3::new(length(x).copysign(determinant), length(y), length(z));
    let rotation = Mat3::from_cols(x / scale.x, y / scale.y, z / scale.z);
    determinant.is_normal().then_some((rotation, scale))
}

fn scaled(points: &PackedVector3Array, scale: Vec3) -> impl Iterator<Item = Vec3> {
    points.as_slice().iter().map(move |&p| p.glam() * scale)
}

/// The half height and radius of a capsule or cylinder.
fn upright(data: &VarDictionary) -> Option<(f32, f32)> {
    let get = |key: &str| data.get(key)?.try_to::<f32>().ok();
    Some((get("height")? * 0.5, get("radius")?))
}

/// A mesh's corners and whether it is two-sided. The server copies them out one by one, so the
/// resource is asked if there is one.
fn faces(
    rid: Rid,
    owner: Option<(&Gd<CollisionObject3D>, u32)>,
    data: impl Fn() -> Variant,
) -> Option<(PackedVector3Array, bool)> {
    let resource = owner
        .and_then(|(node, owner)| node.shape_owner_get_shape(owner, 0))
        .filter(|shape| shape.get_rid() == rid)
        .and_then(|shape| shape.try_cast::<ConcavePolygonShape3D>().ok());
    if let Some(shape) = resource {
        return Some((shape.get_faces(), shape.is_backface_collision_enabled()));
    }
    let data: VarDictionary = data().try_to().ok()?;
    let two_sided = data.get("backface_collision")?.booleanize();
    Some((data.get("faces")?.try_to().ok()?, two_sided))
}
