//! A missile: constant speed, and a limit on turning.

use std::f32::consts::PI;

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, Desire, Glide};

/// The speed of a missile that has none of its own and was launched at rest, px/s.
const STANDING_START: f32 = 200.0;

/// Turns towards the target. If the target is inside its turning circle, where turning would only
/// orbit it, it flies straight until there is room. It arrives as it passes through the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homing {
    /// Rad/s.
    pub turn_rate: f32,
    /// Px/s. Zero keeps the speed that it was launched with.
    pub speed: f32,
    /// Aims where the target will be.
    pub lead: bool,
}

impl Default for Homing {
    fn default() -> Self {
        Self {
            turn_rate: 3.0,
            speed: 0.0,
            lead: false,
        }
    }
}

impl Homing {
    #[inline]
    fn cruise(&self, current: f32) -> f32 {
        if self.speed > 0.0 {
            self.speed
        } else if current > 0.0 {
            current
        } else {
            STANDING_START
        }
    }
}

impl Behaviour for Homing {
    #[inline]
    fn desire(&self, member: &Member, _memory: &mut [u64], dt: f64) -> Option<Desire> {
        let Some(target) = member.target else {
            let cruising = member.velocity.normalize_or(Vec2::X) * self.speed;
            return (self.speed > 0.0).then(|| Desire::new(cruising));
        };
        let (heading, current) = member.velocity.normalize_and_length();
        let speed = self.cruise(current);
        // The velocity reached by the end of the step should point at the target from there.
        let next = member.position + member.velocity * (0.5 * dt as f32);
        let aim = target.aim(next, self.lead, speed);
        let (direction, distance) = aim.normalize_and_length();
        // A chord of the turning circle is 2·radius·sin(angle). The margin stops rounding from
        // calling off a turn that only just makes it.
        let chord_by_rate = 2.0 * speed * heading.perp_dot(direction).abs();
        let inside = current > 0.0 && distance * self.turn_rate < 0.999 * chord_by_rate;
        let arrived = distance <= speed * dt as f32;
        let direction = if inside || distance == 0.0 {
            heading
        } else {
            direction
        };
        Some(Desire {
            arrived,
            ..Desire::new(direction * speed)
        })
    }

    #[inline]
    fn approach(&self, velocity: Vec2, wanted: Vec2, dt: f32) -> Glide {
        let (heading, current) = velocity.normalize_and_length();
        let (goal, wanted_speed) = wanted.normalize_and_length();
        let speed = self.cruise(current);
        if current == 0.0 {
            return Glide::steady(goal * speed, dt);
        }
        let limit = Vec2::from_angle((self.turn_rate * dt).min(PI));
        let turned = if wanted_speed == 0.0 {
            heading
        } else if heading.dot(goal) >= limit.x {
            goal
        } else {
            heading.rotate(Vec2::new(limit.x, limit.y.copysign(heading.perp_dot(goal))))
        };
        Glide::between(heading * speed, turned * speed, dt)
    }
}
