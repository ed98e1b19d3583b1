//! The way that a pattern lies, as it follows a member's heading.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use crate::math::angle::turn_direction;
use crate::math::plane::direction_and_length;
use crate::math::trig;
use crate::math::words::words;

/// How fast an axis follows a change of heading, rad/s. At once would throw the member across its
/// path when it bounces or turns back.
const TURN_RATE: f32 = TAU;

words! {
    pub(super) struct Axis {
        /// Of length 1, or zero until the first step.
        direction: Vec2,
    }
}

impl Axis {
    /// The most that an axis turns by in `dt` seconds, as a direction.
    #[inline(always)]
    pub fn turn_limit(dt: f64) -> Vec2 {
        trig::direction((TURN_RATE * dt as f32).min(PI))
    }

    /// Turns towards `heading`, and returns the direction. While the pattern `is_unstarted` it turns
    /// at once, or with no heading lies along `default`.
    #[inline(always)]
    pub fn follow(
        &mut self,
        heading: Vec2,
        default: Vec2,
        is_unstarted: bool,
        limit: Vec2,
    ) -> Vec2 {
        let (now, (goal, speed)) = (self.direction, direction_and_length(heading));
        // What a wall leaves of a velocity points nowhere.
        let turns = (now.perp_dot(heading).abs() > 1e-6 * now.dot(heading)) & (speed > 0.5);
        self.direction = if is_unstarted | (now.length_squared() == 0.0) {
            if speed > 0.0 { goal } else { default }
        } else if turns {
            turn_direction(now, goal, limit)
        } else {
            now
        };
        self.direction
    }
}
