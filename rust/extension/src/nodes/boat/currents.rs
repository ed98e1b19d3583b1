//! The water that carries a boat along.

use glam::Vec2;
use godot::classes::{Area2D, CharacterBody2D, KinematicCollision2D};

use crate::nodes::body;
use crate::runtime::prelude::*;

/// Marks an area whose missing or bad current has been reported.
const REPORTED: &str = "_current_was_reported";

/// The mean current of the areas of `group` that the boat is in. This can run scripts.
pub fn of_areas(boat: &Gd<CharacterBody2D>, group: &StringName) -> Vec2 {
    let tree = boat.get_tree();
    if !tree.has_group(group) {
        return Vec2::ZERO;
    }
    let areas = tree.get_nodes_in_group(group);
    let (mut sum, mut count) = (Vec2::ZERO, 0.0f32);
    for area in areas
        .iter_shared()
        .filter_map(|node| node.try_cast::<Area2D>().ok())
    {
        if boat.is_instance_valid()
            && area.overlaps_body(boat)
            && let Some(current) = current_of(area)
        {
            (sum, count) = (sum + current, count + 1.0);
        }
    }
    sum / count.max(1.0)
}

/// It turns and flips with the area, but keeps its speed however that is scaled.
fn current_of(mut area: Gd<Area2D>) -> Option<Vec2> {
    let given = body::property_or_meta(area.upcast_ref(), &"current".into());
    let local = given.and_then(|given| given.try_to_relaxed::<Vector2>().ok());
    let Some(local) = (local.map(ToGlam::glam)).filter(|&local| body::is_usable_velocity(local))
    else {
        if !area.has_meta(REPORTED) {
            area.set_meta(REPORTED, &true.to_variant());
            log_warning!(
                "{} is in a SteeredBoat's current_group, but carries nothing. Give it metadata or \
                 a script variable named current: a Vector2, in pixels a second.",
                area.get_path()
            );
        }
        return None;
    };
    let basis = area.get_global_transform().glam().matrix2;
    Some(basis.x_axis.normalize_or_zero() * local.x + basis.y_axis.normalize_or_zero() * local.y)
}

/// Moves the boat by `displacement`, less whatever points into the surfaces that it meets.
/// `move_and_slide` would send it along a shore at the current's
/// whole speed, however square on that is.
pub fn carry(
    boat: &mut Gd<CharacterBody2D>,
    mut displacement: Vec2,
    collisions: &mut Vec<Gd<KinematicCollision2D>>,
) {
    for _ in 0..3 {
        if !boat.is_instance_valid() || displacement.length_squared() < 1e-12 {
            return;
        }
        let Some(collision) = boat.move_and_collide(displacement.engine()) else {
            return;
        };
        let normal = collision.get_normal().glam();
        displacement = (collision.get_remainder().glam()).reject_from_normalized(normal);
        collisions.push(collision);
    }
}
