//! A missile: constant speed, and a limit on turning.

use std::f32::consts::PI;

use glam::Vec2;
use wide::f32x4;

use super::behaviour::{Behaviour, DesiredVelocity, Movement};
use super::{Batch, Member, Target};
use crate::math::lanes::{LANES, Vec2x4};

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

/// Four missiles. The formulas are written for four at once, and a lone one fills every lane.
#[derive(Clone, Copy)]
struct Missiles {
    /// Of length 1, or zero at rest.
    heading: Vec2x4,
    moving: f32x4,
    /// The speed that each is to fly at.
    speed: f32x4,
}

impl Homing {
    #[inline(always)]
    fn missiles(&self, velocity: Vec2x4) -> Missiles {
        let (heading, current) = velocity.direction_and_length();
        let moving = current.simd_gt(0.0);
        let speed = if self.speed > 0.0 {
            f32x4::splat(self.speed)
        } else {
            moving.select(current, f32x4::splat(STANDING_START))
        };
        Missiles {
            heading,
            moving,
            speed,
        }
    }

    /// The direction that each wants, and its distance, given the way from [`midway`] to its aim.
    #[inline(always)]
    fn goal(&self, missiles: Missiles, aim: Vec2x4, dt: f32) -> (Vec2x4, f32x4) {
        let Missiles { heading, speed, .. } = missiles;
        let (direction, distance) = aim.direction_and_length();
        // A chord of the turning circle, squared, is 2·radius·across. It is the circle from where
        // the missile is now, and the margin keeps it in a turn that only just makes it.
        let offset = aim + heading * (speed * (0.5 * dt));
        let across = heading.perp_dot(aim).abs() - speed * (0.25 * dt);
        let inside = (offset.length_squared() * self.turn_rate).simd_lt(2.0 * speed * across);
        (
            Vec2x4::select(inside | distance.simd_eq(0.0), heading, direction),
            distance,
        )
    }

    /// The most that it turns by in a step, as a direction.
    #[inline]
    fn turn_limit(&self, dt: f32) -> Vec2 {
        Vec2::from_angle((self.turn_rate * dt).min(PI))
    }

    /// What [`Behaviour::desire`] and [`Behaviour::approach`] do, for a batch with no other motion.
    #[inline(always)]
    pub(super) fn step_batch(
        &self,
        batch: Batch,
        target_of: impl Fn(usize) -> Option<Target>,
        dt: f32,
    ) {
        const FOURS: usize = 16;
        let limit = self.turn_limit(dt);
        let mut missiles = [self.missiles(Vec2x4::splat(Vec2::ZERO)); FOURS];
        let blocks = batch
            .velocities
            .chunks_mut(FOURS * LANES)
            .zip(batch.displacements.chunks_mut(FOURS * LANES));
        // Short loops, one after another, keep the processor busier than one long one.
        for (block, (velocities, displacements)) in blocks.enumerate() {
            let (start, count) = (block * FOURS * LANES, velocities.len());
            let (positions, displacements) = (
                &batch.positions[start..][..count],
                &mut displacements[..count],
            );
            let fours = || (0..count).step_by(LANES);
            for (first, missiles) in fours().zip(&mut missiles) {
                *missiles = self.missiles(Vec2x4::load(velocities, first));
            }

            // On the way, the travels hold each target's place, or NaN for none; then each goal.
            for (index, place) in displacements.iter_mut().enumerate() {
                *place = target_of(start + index).map_or(Vec2::NAN, |target| target.position);
            }
            for (first, missiles) in fours().zip(&missiles) {
                let next = midway(
                    Vec2x4::load(positions, first),
                    Vec2x4::load(velocities, first),
                    dt,
                );
                let mut aim = Vec2x4::load(displacements, first) - next;
                if self.lead {
                    let (next, speed) = (next.to_array(), missiles.speed.to_array());
                    aim = Vec2x4::new(std::array::from_fn(|lane| {
                        let target = target_of(start + (first + lane).min(count - 1));
                        target.map_or(Vec2::NAN, |target| {
                            target.aim(next[lane], true, speed[lane])
                        })
                    }));
                }
                self.goal(*missiles, aim, dt).0.store(displacements, first);
            }

            for (first, missiles) in fours().zip(&missiles) {
                let goal = Vec2x4::load(displacements, first);
                let (mut velocity, mut displacement) = missiles.turn(goal, limit, dt);
                let aimless = goal.x.is_nan();
                if aimless.any() {
                    let kept = batch.headings.as_deref();
                    let kept =
                        kept.map(|headings| Vec2x4::load(&headings[start..][..count], first));
                    let cruising = self
                        .cruising(*missiles, kept.unwrap_or(Vec2x4::splat(Vec2::X)))
                        .unwrap_or(Vec2x4::load(velocities, first));
                    velocity = Vec2x4::select(aimless, cruising, velocity);
                    displacement = Vec2x4::select(aimless, cruising * dt, displacement);
                }
                velocity.store(velocities, first);
                displacement.store(displacements, first);
            }
        }
    }

    /// The velocity with no target, if it has a speed of its own. One at rest goes by its `kept` heading.
    #[inline(always)]
    fn cruising(&self, missiles: Missiles, kept: Vec2x4) -> Option<Vec2x4> {
        (self.speed > 0.0).then(|| {
            let (kept, length) = kept.direction_and_length();
            let resting = Vec2x4::select(length.simd_gt(0.0), kept, Vec2x4::splat(Vec2::X));
            Vec2x4::select(missiles.moving, missiles.heading, resting) * self.speed
        })
    }
}

impl Missiles {
    /// The velocity and the travel after turning towards `goal` by no more than `limit`.
    #[inline(always)]
    fn turn(self, goal: Vec2x4, limit: Vec2, dt: f32) -> (Vec2x4, Vec2x4) {
        let Self {
            heading,
            moving,
            speed,
        } = self;
        let by = Vec2x4 {
            x: f32x4::splat(limit.x),
            y: f32x4::splat(limit.y).copysign(heading.perp_dot(goal)),
        };
        let too_far = heading.dot(goal).simd_lt(by.x) & moving;
        let turned = Vec2x4::select(too_far, heading.rotate(by), goal);
        // One at rest has no heading to turn from.
        let from = Vec2x4::select(moving, heading, goal);
        (turned * speed, (from + turned) * (speed * (0.5 * dt)))
    }
}

/// The velocity reached by the end of the step should point at the target from here.
#[inline(always)]
fn midway(position: Vec2x4, velocity: Vec2x4, dt: f32) -> Vec2x4 {
    position + velocity * (0.5 * dt)
}

impl Behaviour for Homing {
    fn flies(&self) -> bool {
        true
    }

    #[inline]
    fn desire(&self, member: &Member, _state: &mut [u64], dt: f64) -> Option<DesiredVelocity> {
        let velocity = Vec2x4::splat(member.velocity);
        let missiles = self.missiles(velocity);
        let Some(target) = member.target else {
            return self
                .cruising(missiles, Vec2x4::splat(member.heading))
                .map(|cruising| DesiredVelocity::new(cruising.first()));
        };
        let speed = missiles.speed.to_array()[0];
        let next = midway(Vec2x4::splat(member.position), velocity, dt as f32).first();
        let aim = target.aim(next, self.lead, speed);
        let (direction, distance) = self.goal(missiles, Vec2x4::splat(aim), dt as f32);
        Some(DesiredVelocity {
            arrived: distance.to_array()[0] <= speed * dt as f32,
            ..DesiredVelocity::new(direction.first() * speed)
        })
    }

    #[inline]
    fn approach(&self, velocity: Vec2, wanted: Vec2, dt: f32) -> Movement {
        let missiles = self.missiles(Vec2x4::splat(velocity));
        let goal = wanted
            .try_normalize()
            .map_or(missiles.heading, Vec2x4::splat);
        let (velocity, displacement) = missiles.turn(goal, self.turn_limit(dt), dt);
        Movement {
            velocity: velocity.first(),
            displacement: displacement.first(),
        }
    }
}
