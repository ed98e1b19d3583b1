//! The centre of mass and the inertia of a body, which the engine works out only at its next step.
//!
//! Imitates `update_mass_properties` in Godot 4.6.3's `godot_body_2d.cpp`, and
//! `get_moment_of_inertia` in `godot_shape_2d.cpp`.

use glam::Vec2;

use super::Fixture;
use crate::geometry::Shape;
use crate::math::Aabb;

/// The centre of mass and the inertia of a body of this `mass` and these fixtures, unless the user
/// has set the centre to `custom_centre`.
pub fn mass_distribution(
    fixtures: &[Fixture],
    mass: f32,
    custom_centre: Option<Vec2>,
) -> (Vec2, f32) {
    let area_of = |fixture: &Fixture| {
        let turned = fixture.local.matrix2.abs() * size_of(&fixture.shape);
        turned.x * turned.y
    };
    let total: f32 = fixtures.iter().map(area_of).sum();
    let parts = || {
        let solid = fixtures.iter().filter(|fixture| area_of(fixture) > 0.0);
        solid.map(|fixture| (fixture, area_of(fixture) / total * mass))
    };
    let centre = custom_centre.unwrap_or_else(|| {
        let moments = parts().map(|(fixture, mass)| fixture.local.translation * mass);
        moments.sum::<Vec2>() / mass
    });
    let inertias = parts().map(|(Fixture { shape, local, .. }, mass)| {
        let scale = Vec2::new(local.x_axis.length(), local.y_axis.length());
        let share = match shape {
            Shape::Circle { .. } => 16.0,
            _ => 12.0,
        };
        mass * (size_of(shape) * scale).length_squared() / share
            + mass * local.translation.distance_squared(centre)
    });
    (centre, inertias.sum())
}

/// The sides of the box round a shape.
fn size_of(shape: &Shape) -> Vec2 {
    match *shape {
        Shape::Circle { radius } => Vec2::splat(2.0 * radius),
        Shape::Rectangle { half_extents } => 2.0 * half_extents,
        Shape::Capsule { radius, height } => Vec2::new(2.0 * radius, height),
        Shape::ConvexPolygon(ref corners) => Aabb::around_slice(corners).size(),
        Shape::Segments(ref all) => Aabb::around_slice(all.as_flattened()).size(),
        Shape::WorldBoundary { .. } => Vec2::ZERO,
    }
}
