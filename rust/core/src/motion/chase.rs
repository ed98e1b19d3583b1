//! Walking straight at a target.

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity};

/// Slack for rounding in a position, px.
const REACH: f32 = 1e-3;
/// An arrival nearer than this, in seconds, is not worth cutting a tick for.
const SHORTEST_WAIT: f64 = 1e-4;

/// Goes straight at the target at a constant speed, lands exactly, and stays. Without a target it
/// carries on as it was going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chase {
    /// Px/s.
    pub speed: f32,
    /// How far short of the target it stops, px.
    pub stop_distance: f32,
    /// Aims where the target will be.
    pub lead: bool,
}

impl Default for Chase {
    fn default() -> Self {
        Self {
            speed: 100.0,
            stop_distance: 0.0,
            lead: false,
        }
    }
}

impl Behaviour for Chase {
    #[inline]
    fn desire(&self, member: &Member, _state: &mut [u64], dt: f64) -> Option<DesiredVelocity> {
        let target = member.target?;
        let offset = target.position - member.position;
        let (heading, distance) = offset.normalize_and_length();
        let gap = distance - self.stop_distance;
        Some(if gap <= REACH && self.stop_distance > 0.0 {
            DesiredVelocity::landing(Vec2::ZERO, Vec2::ZERO)
        } else if gap <= self.speed * dt as f32 + REACH {
            let speed = if gap > REACH { self.speed } else { 0.0 };
            DesiredVelocity::landing(heading * speed, offset - heading * self.stop_distance)
        } else if self.lead {
            let aim = target.aim(member.position + target.shift, true, self.speed);
            DesiredVelocity::new(aim.normalize_or(heading) * self.speed)
        } else {
            DesiredVelocity::new(heading * self.speed)
        })
    }

    fn time_left(&self, member: &Member, _state: &[u64]) -> f64 {
        let gap = member
            .target
            .map(|target| target.position.distance(member.position) - self.stop_distance);
        let time = gap.map(|gap| f64::from(gap / self.speed));
        time.filter(|&time| time > SHORTEST_WAIT)
            .unwrap_or(f64::INFINITY)
    }
}
