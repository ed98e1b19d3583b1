//! Bounds that keep their place on the screen as the camera moves.

use arcade_motion_core::math::Aabb;
use arcade_motion_core::swarm::{BoundsMovement, Members};
use glam::Vec2;

use crate::runtime::prelude::*;

/// Seconds over which the bounds' velocity is averaged, so that a shake hardly counts.
const AVERAGING_TIME: f32 = 0.25;

#[derive(Default)]
pub struct CameraBounds {
    last: Option<Aabb>,
    /// Seconds that its velocity is the average of.
    watched_for: f32,
    pub movement: Option<BoundsMovement>,
}

impl CameraBounds {
    /// Where `on_screen` is in the members' own space. If it is empty, that is the whole view and
    /// `margin` more. `None` while the view is flat.
    pub fn follow(
        &mut self,
        node: &Gd<Node2D>,
        on_screen: Rect2,
        margin: impl FnOnce() -> f32,
        members: &Members,
        delta: f32,
    ) -> Option<Aabb> {
        let (rect, margin) = match on_screen.abs() {
            rect if rect.has_area() => (rect, 0.0),
            _ => (node.get_viewport_rect(), margin()),
        };
        let to_screen = node.get_canvas_transform().glam();
        if to_screen.matrix2.determinant() == 0.0 {
            return None;
        }
        let corners = |Aabb { min, max }: Aabb| [min, max, min.with_x(max.x), min.with_y(max.y)];
        let on_screen = corners(Aabb::new(rect.position.glam(), rect.end().glam()));
        let global = Aabb::around(on_screen.map(|at| to_screen.inverse().transform_point2(at)));
        let bounds = corners(global.grown(margin)).map(|corner| members.point_to_local(corner));
        let bounds = Aabb::around(bounds);
        if !(bounds.size().is_finite() && bounds.size().min_element() > 0.0) {
            return None;
        }
        let last = self.last.replace(bounds);
        let mut velocity = self.movement.map_or(Vec2::ZERO, |it| it.velocity);
        if let Some(last) = last {
            self.watched_for = (self.watched_for + delta).min(AVERAGING_TIME.max(delta));
            velocity += (bounds.centre() - last.centre() - velocity * delta) / self.watched_for;
        }
        let before = last.unwrap_or(bounds);
        self.movement = Some(BoundsMovement { before, velocity });
        Some(bounds)
    }
}
