//! A disc that moves in a straight line.

use glam::Vec2;

use super::Aabb;

/// A disc that moves in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Way {
    /// Where its centre starts.
    pub from: Vec2,
    /// Of length 1.
    pub direction: Vec2,
    /// How far it goes.
    pub length: f32,
    /// Its radius.
    pub radius: f32,
}

impl Way {
    /// The box round all that it passes over.
    pub fn bounds(&self) -> Aabb {
        let to = self.from + self.direction * self.length;
        Aabb::new(
            self.from.min(to) - self.radius,
            self.from.max(to) + self.radius,
        )
    }

    /// How far it gets before it touches a ball ahead of it.
    #[inline]
    pub fn distance_to_ball(&self, centre: Vec2, radius: f32) -> Option<f32> {
        let offset = centre - self.from;
        let (along, across) = (self.direction.dot(offset), self.direction.perp_dot(offset));
        let overlap = (self.radius + radius).powi(2) - across * across;
        (overlap > 0.0 && along > 0.0)
            .then(|| (along - overlap.sqrt()).max(0.0))
            .filter(|&distance| distance <= self.length)
    }
}
