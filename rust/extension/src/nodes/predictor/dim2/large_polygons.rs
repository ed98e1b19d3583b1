//! Finding the convex polygons that have very many corners.
//!
//! The engine's test of any shape against a convex polygon is quadratic in its corners
//! (`godot_collision_solver_2d_sat.cpp`). So queries leave these out, and they are read directly.

use std::collections::BTreeSet;

use arcade_motion_core::geometry::Shape;
use godot::classes::collision_polygon_2d::BuildMode;
use godot::classes::{
    CollisionObject2D, CollisionPolygon2D, CollisionShape2D, ConvexPolygonShape2D,
};
use godot::prelude::*;

use crate::nodes::predictor::bodies::object_of;
use crate::runtime::convert::id_of;
use crate::scene::index;
use crate::scene::shapes::PhysicsObject;

/// With fewer, a polygon that is far from the shot is cheaper left to the query.
const MANY_CORNERS: usize = 256;

/// Core's ids for the bodies and areas that have had such a polygon.
#[derive(Default)]
pub struct LargePolygons(BTreeSet<u64>);

impl LargePolygons {
    /// The index knows only those that were large as they entered the tree. This learns the rest.
    pub fn note(&mut self, owner: u64, shape: &Shape) {
        if matches!(shape, Shape::ConvexPolygon(corners) if corners.len() >= MANY_CORNERS) {
            self.0.insert(owner);
        }
    }

    pub fn owners(&mut self, tree: &Gd<SceneTree>) -> Vec<Gd<CollisionObject2D>> {
        let shapes = index::all(tree, |node: &Gd<CollisionShape2D>| {
            matches!(node.get_shape().map(Gd::try_cast::<ConvexPolygonShape2D>),
                Some(Ok(shape)) if shape.get_points().len() >= MANY_CORNERS)
        });
        let polygons = index::all(tree, |node: &Gd<CollisionPolygon2D>| {
            node.get_build_mode() == BuildMode::SOLIDS && node.get_polygon().len() >= MANY_CORNERS
        });
        // A concave outline is cut into small pieces, which need no care.
        let polygons = polygons.iter().filter(|node| has_few_pieces(node));
        let parents = (shapes.iter().map(|node| node.get_parent()))
            .chain(polygons.map(|node| node.get_parent()));
        self.0
            .extend(parents.flatten().map(|parent| id_of(parent.instance_id())));
        let mut owners = Vec::new();
        self.0
            .retain(|&id| object_of(id).map(|owner| owners.push(owner)).is_some());
        owners
    }
}

/// Whether its parent has so few shapes that one of them must be large.
fn has_few_pieces(node: &CollisionPolygon2D) -> bool {
    let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
    let count = parent.map(|parent| PhysicsObject::of(&parent).shape_count() as usize);
    count.is_some_and(|count| count * MANY_CORNERS <= node.get_polygon().len())
}
