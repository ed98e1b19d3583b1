//! Running from a target.

use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Role, approach_gradually};
use super::pass::Pass;
use super::tile::specialised;
use crate::math::plane::{at_least, direction_and_length, length, limited};

/// Runs straight away from the target. Beyond `safe_distance` it has arrived: it comes to rest, or
/// in a stack leaves the steering to the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flee {
    /// Px/s.
    pub speed: f32,
    /// Px/s².
    pub max_acceleration: f32,
    /// Px. Zero is never safe.
    pub safe_distance: f32,
    /// Runs from where the target will be.
    pub lead: bool,
}

impl Default for Flee {
    fn default() -> Self {
        Self {
            speed: 200.0,
            max_acceleration: 1000.0,
            safe_distance: 0.0,
            lead: false,
        }
    }
}

/// A way that differs from member to member, for one that is right on its target.
#[inline(always)]
fn any_way(seed: u32) -> Vec2 {
    let part = |factor: u32| (seed.wrapping_add(1).wrapping_mul(factor) as i32 >> 16 | 1) as f32;
    Vec2::new(part(0xc13f_a9a9), part(0x91e1_0da5))
}

impl Flee {
    #[inline(always)]
    fn wish(self, member: &Member) -> (DesiredVelocity, bool) {
        let target = member.target_or_none();
        let mut away = member.position - target.position;
        let is_safe = (self.safe_distance > 0.0)
            & (away.length_squared() >= self.safe_distance * self.safe_distance);
        if self.lead {
            // Looks less far ahead than the gap, or it would run at a target that is heading for it.
            let distance = length(away);
            away -= limited(
                target.velocity * (distance / at_least(self.speed, 1.0)),
                0.7 * distance,
            );
        }
        let way = if away.length_squared() > 0.0 {
            away
        } else {
            any_way(member.seed)
        };
        let desire = DesiredVelocity {
            strength: if is_safe { 1e-4 } else { 1.0 },
            ..DesiredVelocity::new(
                direction_and_length(way).0 * if is_safe { 0.0 } else { self.speed },
            )
        };
        (desire.only_if(member.target.is_some()), is_safe)
    }
}

impl Behaviour for Flee {
    fn roles(&self) -> &'static [Role] {
        &[Role::Steers]
    }

    #[inline]
    fn desire<const N: usize>(&self, pass: &mut Pass<N>) {
        let flee = *self;
        specialised!(LEAD = self.lead => {
            pass.desire(#[inline(always)] move |member, (): &mut ()| Self { lead: LEAD, ..flee }.wish(member))
        });
    }

    #[inline]
    fn approach<const N: usize>(&self, pass: &mut Pass<N>) {
        approach_gradually(pass, self.max_acceleration);
    }
}
