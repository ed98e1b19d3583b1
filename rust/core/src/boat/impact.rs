//! A boat's collisions: with shores, which don't give way, and with what it can shove.

use glam::Vec2;

use super::{Boat, Handling};

/// A slower impact does not bounce, px/s.
const SLOWEST_BOUNCE: f32 = 20.0;

/// What a boat has touched, at the point of contact.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    /// Points at the boat.
    pub normal: Vec2,
    /// Relative to the water that the boat is in, px/s.
    pub velocity: Vec2,
    /// How much an impulse along the normal changes that velocity. Zero for a shore.
    pub inverse_mass: f32,
}

impl Boat {
    /// Resolves a contact in a tick of `dt` seconds, and returns the impulse on the obstacle.
    pub fn collide(&mut self, handling: &Handling, obstacle: &Obstacle, dt: f32) -> Vec2 {
        let Obstacle {
            normal,
            velocity,
            inverse_mass,
        } = *obstacle;
        // A shore that is moving away only slows the boat to its own pace. The engine pushes the
        // boat out of one that is coming at it.
        let most = if inverse_mass == 0.0 {
            0.0
        } else {
            f32::INFINITY
        };
        let closing = velocity.dot(normal).min(most) - self.velocity.dot(normal);
        if closing <= 0.0 {
            return Vec2::ZERO;
        }
        // A boat that is held against a shore would rattle on what it gains in each tick.
        let gain = handling.grip() * handling.boost_factor.max(1.5) * dt;
        let bounce = handling.bounce * f32::from(closing > SLOWEST_BOUNCE.max(gain));
        let change = normal * (closing * (1.0 + bounce) / (1.0 + handling.mass * inverse_mass));
        if inverse_mass > 0.0 && velocity.dot(normal) > 0.0 {
            self.push(change);
        } else {
            self.velocity += change;
            // The hull does not swing round to face a rebound.
            self.is_adrift |= bounce > 0.0 && self.velocity.dot(normal) > 0.0;
        }
        -change * handling.mass
    }
}
