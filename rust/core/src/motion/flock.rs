//! Separation, alignment and cohesion.

use glam::Vec2;

use super::behaviour::{Behaviour, DesiredVelocity, Movement, Role};
use super::pass::Pass;
use crate::math::lanes::Vec2x4;
use crate::math::plane::limited;
use crate::math::words::Words;

/// How fast the velocity closes on the flock's wish, per second.
const RESPONSE: f32 = 8.0;

/// Keeps members apart, heading the same way, and together.
///
/// [`Neighbours`](super::Neighbours) works out a *nudge* for each member before the step, and the
/// member wants its own velocity plus that. In a stack the nudge is thus added to what the other
/// motions want, so a horde both chases and keeps its distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flock {
    /// Members within this are neighbours, px.
    pub neighbor_radius: f32,
    /// Members within this push each other away, px.
    pub separation_radius: f32,
    /// Px/s.
    pub max_speed: f32,
    /// The weight of keeping apart.
    pub separation: f32,
    /// The weight of matching the neighbours' velocity.
    pub alignment: f32,
    /// The weight of moving to the neighbours' centre.
    pub cohesion: f32,
    /// For the owner: members with the same identity form one flock.
    pub identity: u64,
}

impl Default for Flock {
    fn default() -> Self {
        Self {
            neighbor_radius: 50.0,
            separation_radius: 25.0,
            max_speed: 240.0,
            separation: 1.5,
            alignment: 1.0,
            cohesion: 1.0,
            identity: 0,
        }
    }
}

impl Flock {
    /// `crowding` sums unit vectors away from close members, each scaled from 1 when touching to 0
    /// at the separation radius. The others are the neighbours' mean offset and velocity.
    #[inline(always)]
    pub(super) fn nudge(
        &self,
        own: Vec2x4,
        crowding: Vec2x4,
        centre: Vec2x4,
        velocity: Vec2x4,
    ) -> Vec2x4 {
        // Averaging velocities alone would bring the flock to a halt, so alignment keeps the speed.
        let aligned = velocity.direction_and_length().0 * own.length_squared().sqrt() - own;
        let (away, strength) = crowding.direction_and_length();
        away * (strength.fast_min(2.0.into()) * (self.separation * self.max_speed))
            + aligned * (0.3 * self.alignment)
            + centre * (0.1 * self.cohesion * self.max_speed / self.neighbor_radius.max(1e-3))
    }
}

impl Behaviour for Flock {
    fn roles(&self) -> &'static [Role] {
        &[Role::Steers]
    }

    fn words(&self) -> usize {
        Vec2::COUNT
    }

    #[inline]
    fn desire<const N: usize>(&self, pass: &mut Pass<N>) {
        let max_speed = self.max_speed;
        pass.desire(
            #[inline(always)]
            move |member, nudge: &mut Vec2| {
                (
                    DesiredVelocity::new(limited(member.velocity + *nudge, max_speed)),
                    false,
                )
            },
        );
    }

    #[inline]
    fn approach<const N: usize>(&self, pass: &mut Pass<N>) {
        let (dt, share) = (pass.slice.dt, (RESPONSE * pass.slice.dt).min(1.0));
        pass.approach(
            #[inline(always)]
            move |from, to| Movement::between(from, from.lerp(to, share), dt),
        );
    }
}
