//! From a drag of the pointer, or from keys, to a launch velocity.

use glam::{Vec2, Vec3};

use crate::math::{Vector, trig};

/// A camera that looks at the ground more flatly than this (a sine) is taken to look this steeply.
const LEAST_SLANT: f32 = 0.25;

/// The launch velocity for a slingshot `drag`, from where the pointer went down to where it is:
/// the opposite way, `power` times as long, and no faster than `max_speed`.
pub fn drag_velocity<V: Vector>(drag: V, power: f32, max_speed: f32) -> V {
    -drag.normalize_or_zero() * (drag.length() * power).min(max_speed)
}

/// The vector along the ground that looks like `drag` on screen, tilted by `loft` radians so that
/// its opposite, the shot, rises. It is as long as `drag`, so that power is the same each way.
///
/// `drag` lies across the view, `view` is the unit direction in which the camera sees the body,
/// and `up` is the ground's unit normal.
pub fn drag_on_ground(drag: Vec3, view: Vec3, up: Vec3, loft: f32) -> Vec3 {
    let slant = match view.dot(up) {
        LEAST_SLANT.. => view.dot(up),
        slant => slant.min(-LEAST_SLANT),
    };
    let along = (drag - view * (drag.dot(up) / slant)).reject_from_normalized(up);
    (along.normalize_or_zero() * loft.cos() - up * loft.sin()) * drag.length()
}

/// A unit `direction` turned by `turn` radians from the first of two unit `axes` towards the
/// second, at `speed`. The part of it that lies along neither axis is kept.
pub fn steered_velocity<V: Vector>(direction: V, [x, y]: [V; 2], turn: f32, speed: f32) -> V {
    let flat = Vec2::new(direction.dot(x), direction.dot(y));
    let change = trig::direction(turn).rotate(flat) - flat;
    (direction + x * change.x + y * change.y).normalize_or_zero() * speed
}
