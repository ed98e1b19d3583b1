//! The shapes of a body or an area, read from the physics server.

use arcade_motion_core::collision::Shape;
use glam::Affine2;
use godot::classes::physics_server_2d::{BodyState, ShapeType};
use godot::classes::{Area2D, CollisionObject2D, PhysicsServer2D};
use godot::prelude::*;

use crate::support::convert::ToGlam;

/// The geometry behind a shape's RID. Separation rays, custom shapes and empty polygons have none.
pub fn read_shape(shape: Rid) -> Option<Shape> {
    let server = PhysicsServer2D::singleton();
    let data = || server.shape_get_data(shape);
    let points = || data().try_to::<PackedVector2Array>().ok();
    Some(match server.shape_get_type(shape) {
        ShapeType::CIRCLE => Shape::Circle {
            radius: data().try_to().ok()?,
        },
        ShapeType::RECTANGLE => Shape::Rectangle {
            half_extents: data().try_to::<Vector2>().ok()?.glam(),
        },
        ShapeType::CAPSULE => {
            // The server gives (height, radius), though it takes (radius, height).
            let size: Vector2 = data().try_to().ok()?;
            Shape::Capsule {
                radius: size.y,
                height: size.x,
            }
        }
        ShapeType::CONVEX_POLYGON => {
            let corners = points().filter(|corners| !corners.is_empty())?;
            Shape::ConvexPolygon(
                corners
                    .as_slice()
                    .iter()
                    .copied()
                    .map(ToGlam::glam)
                    .collect(),
            )
        }
        ShapeType::SEGMENT => {
            let ends: Rect2 = data().try_to().ok()?;
            Shape::Segments(vec![[ends.position.glam(), ends.size.glam()]])
        }
        ShapeType::CONCAVE_POLYGON => {
            let ends = points().filter(|ends| !ends.is_empty())?;
            let (pairs, _) = ends.as_slice().as_chunks::<2>();
            Shape::Segments(pairs.iter().map(|pair| pair.map(ToGlam::glam)).collect())
        }
        ShapeType::WORLD_BOUNDARY => {
            let plane: VarArray = data().try_to().ok()?;
            Shape::WorldBoundary {
                normal: plane.get(0)?.try_to::<Vector2>().ok()?.glam(),
                distance: plane.get(1)?.try_to().ok()?,
            }
        }
        _ => return None,
    })
}

/// A body or an area in the physics server. A tile map's quadrants are bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PhysicsObject {
    Body(Rid),
    Area(Rid),
}

impl PhysicsObject {
    /// From the `rid` and `collider` of a space query's result.
    pub fn new(rid: Rid, collider: Option<&Gd<Object>>) -> Self {
        if collider.is_some_and(|object| object.clone().try_cast::<Area2D>().is_ok()) {
            Self::Area(rid)
        } else {
            Self::Body(rid)
        }
    }

    pub fn of(node: &Gd<CollisionObject2D>) -> Self {
        Self::new(node.get_rid(), Some(&node.clone().upcast()))
    }

    /// Where the server has it. Between ticks a rigid body's node is a step behind this.
    pub fn transform(self) -> Affine2 {
        let server = PhysicsServer2D::singleton();
        match self {
            Self::Body(rid) => server.body_get_state(rid, BodyState::TRANSFORM).to(),
            Self::Area(rid) => server.area_get_transform(rid),
        }
        .glam()
    }

    /// Counts disabled shapes too.
    pub fn shape_count(self) -> i32 {
        let server = PhysicsServer2D::singleton();
        match self {
            Self::Body(rid) => server.body_get_shape_count(rid),
            Self::Area(rid) => server.area_get_shape_count(rid),
        }
    }

    /// The physics space that it is in. Invalid while it takes no part in physics.
    pub fn space(self) -> Rid {
        let server = PhysicsServer2D::singleton();
        match self {
            Self::Body(rid) => server.body_get_space(rid),
            Self::Area(rid) => server.area_get_space(rid),
        }
    }

    pub fn shape_rid(self, index: i32) -> Rid {
        let server = PhysicsServer2D::singleton();
        match self {
            Self::Body(rid) => server.body_get_shape(rid, index),
            Self::Area(rid) => server.area_get_shape(rid, index),
        }
    }

    /// One shape, and where it sits in the object's own coordinates.
    pub fn shape(self, index: i32) -> Option<(Shape, Affine2)> {
        let server = PhysicsServer2D::singleton();
        let local = match self {
            Self::Body(rid) => server.body_get_shape_transform(rid, index),
            Self::Area(rid) => server.area_get_shape_transform(rid, index),
        };
        Some((read_shape(self.shape_rid(index))?, local.glam()))
    }
}

/// A node's enabled shapes, each with where it sits in the node's own coordinates.
///
/// The server doesn't tell which shapes are disabled, so this asks the node.
pub fn enabled_shapes(node: &Gd<CollisionObject2D>) -> impl Iterator<Item = (Shape, Affine2)> {
    let object = PhysicsObject::of(node);
    (0..object.shape_count())
        .filter(|&index| !node.is_shape_owner_disabled(node.shape_find_owner(index)))
        .filter_map(move |index| object.shape(index))
}
