//! Steering a boat by a motion.

use glam::Vec2;

use super::Handling;

/// Steers a boat after a point that a motion moves, which the boat's inertia can't follow exactly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pilot {
    /// From the boat to the point, px.
    gap: Vec2,
    last_position: Option<Vec2>,
}

impl Pilot {
    /// The gap at which the point starts to wait for the boat, px. At twice this it stands still.
    const LEASH: f32 = 60.0;

    /// Notes that the boat is at `position`, `dt` seconds on. Returns where the point is, and the
    /// share of `dt` that its motion should advance by.
    pub fn lead(
        &mut self,
        position: Vec2,
        handling: &Handling,
        current: Vec2,
        dt: f32,
    ) -> (Vec2, f32) {
        let moved = position - self.last_position.replace(position).unwrap_or(position);
        // Further than it can sail means that it was placed there, and the point goes with it.
        let fastest = handling.max_speed * handling.boost_factor.max(2.0) + current.length();
        if moved.length() <= fastest * dt + 1.0 {
            self.gap -= moved;
        }
        let pace = (2.0 - self.gap.length() / Self::LEASH).clamp(0.0, 1.0);
        (position + self.gap, pace)
    }

    /// The boat's input, now that the point has moved by `displacement` and is going at `velocity`
    /// through the water.
    pub fn steer(&mut self, displacement: Vec2, velocity: Vec2, handling: &Handling) -> Vec2 {
        let (towards, distance) = self.gap.normalize_and_length();
        self.gap += displacement;
        let wanted = velocity + towards * handling.approach_speed(distance);
        if wanted.length_squared() < 1.0 {
            return Vec2::ZERO;
        }
        (wanted / handling.max_speed.max(1.0)).clamp_length_max(1.0)
    }
}
