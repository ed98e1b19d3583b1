//! The shapes of a body or an area, read from the physics server.

use std::sync::LazyLock;

use arcade_motion_core::geometry::Shape;
use glam::{Affine2, Vec2};
use godot::classes::physics_server_2d::{BodyState, ShapeType};
use godot::classes::{Area2D, ClassDb, CollisionObject2D, Shape2D};
use godot::prelude::*;

use crate::runtime::convert::ToGlam;
use crate::runtime::direct::{self, physics};

/// The geometry behind a shape's RID. Separation rays, custom shapes and empty polygons have none.
pub fn read_shape(shape: Rid) -> Option<Shape> {
    let data = || physics::shape_get_data(shape);
    let points = || data().try_to::<PackedVector2Array>().ok();
    let kind = ShapeType::try_from_ord(physics::shape_get_type(shape) as i32)?;
    Some(match kind {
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
    pub fn of(node: &Gd<CollisionObject2D>) -> Self {
        if node.is_dynamic_class_of::<Area2D>() {
            Self::Area(node.get_rid())
        } else {
            Self::Body(node.get_rid())
        }
    }

    /// Where the server has it. Between ticks a rigid body's node is a step behind this.
    pub fn transform(self) -> Affine2 {
        match self {
            Self::Body(rid) => body_state(rid, BodyState::TRANSFORM),
            Self::Area(rid) => physics::area_get_transform(rid),
        }
        .glam()
    }

    /// Counts disabled shapes too.
    pub fn shape_count(self) -> i64 {
        match self {
            Self::Body(rid) => physics::body_get_shape_count(rid),
            Self::Area(rid) => physics::area_get_shape_count(rid),
        }
    }

    /// The physics space that it is in. Invalid while it takes no part in physics.
    pub fn space(self) -> Rid {
        match self {
            Self::Body(rid) => physics::body_get_space(rid),
            Self::Area(rid) => physics::area_get_space(rid),
        }
    }

    pub fn shape_rid(self, index: i64) -> Rid {
        match self {
            Self::Body(rid) => physics::body_get_shape(rid, index),
            Self::Area(rid) => physics::area_get_shape(rid, index),
        }
    }

    /// The indices of the shapes that take part in physics. `node` is the object's own.
    pub fn enabled_indices<T: Inherits<CollisionObject2D>>(
        self,
        node: &Gd<T>,
    ) -> impl Iterator<Item = i64> {
        (0..self.shape_count()).filter(|&index| is_enabled(node, index))
    }

    /// One shape, and where it sits in the object's own coordinates.
    pub fn shape(self, index: i64) -> Option<(Shape, Affine2)> {
        let local = match self {
            Self::Body(rid) => physics::body_get_shape_transform(rid, index),
            Self::Area(rid) => physics::area_get_shape_transform(rid, index),
        };
        Some((read_shape(self.shape_rid(index))?, local.glam()))
    }
}

pub fn body_state<T: FromGodot>(body: Rid, state: BodyState) -> T {
    physics::body_get_state(body, state.ord().into()).to()
}

/// Whether a node's shape takes part in physics. The server doesn't tell, so this asks the node.
pub fn is_enabled<T: Inherits<CollisionObject2D>>(node: &Gd<T>, index: i64) -> bool {
    let owner = direct::shape_find_owner(node, index);
    owner.and_then(|owner| direct::is_shape_owner_disabled(node, owner)) == Some(false)
}

/// If a body's shapes with this owner are one-way, the way in which they stop things, in their own
/// coordinates. Before Godot 4.7 (godot#104736) that is always down, as it still is for tiles.
#[inline]
pub fn one_way_direction<T: Inherits<CollisionObject2D> + Inherits<Object>>(
    body: &Gd<T>,
    owner: i64,
) -> Option<Vec2> {
    // By name, as the bindings are those of the oldest version that is supported.
    const METHOD: &str = "get_shape_owner_one_way_collision_direction";
    static EXISTS: LazyLock<bool> =
        LazyLock::new(|| ClassDb::singleton().class_has_method("CollisionObject2D", METHOD));
    direct::is_shape_owner_one_way_collision_enabled(body, owner)?.then(|| {
        let own = EXISTS.then(|| body.clone().upcast::<Object>().call(METHOD, vslice![owner]));
        own.and_then(|own| own.try_to::<Vector2>().ok())
            .map_or(Vec2::Y, ToGlam::glam)
    })
}

/// The shape resources of one shape owner.
pub fn shapes_of(object: &Gd<CollisionObject2D>, owner: u32) -> impl Iterator<Item = Gd<Shape2D>> {
    let indices = 0..object.shape_owner_get_shape_count(owner);
    indices.filter_map(move |index| object.shape_owner_get_shape(owner, index))
}
