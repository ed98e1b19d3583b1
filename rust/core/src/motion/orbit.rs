//! Circles, ellipses, spirals and figure-eights.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Movement, Offset, view_mut, words_of};
use super::spring::Spring;
use crate::math::angle::Turning;

/// An offset of `radius · (cos a, sin(frequency_ratio · a))`, where `a = angular_speed · t + phase`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// On each axis, px.
    pub radius: Vec2,
    /// Rad/s; positive is clockwise on screen.
    pub angular_speed: f32,
    /// Px/s added to both radii.
    pub radius_growth: f32,
    /// Radians. Round a target, it counts from the side that the member starts on.
    pub phase: f32,
    /// Vertical swings for each horizontal one; 2 is a figure-eight.
    pub frequency_ratio: f32,
    /// Glides into orbit round the target. Otherwise the member's start is the centre.
    pub around_target: bool,
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            radius: Vec2::splat(100.0),
            angular_speed: 2.0,
            radius_growth: 0.0,
            phase: 0.0,
            frequency_ratio: 1.0,
            around_target: false,
        }
    }
}

/// One member's progress round an [`Orbit`].
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct OrbitState {
    x: Turning,
    y: Turning,
    grown: f64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TargetOrbitState {
    orbit: OrbitState,
    /// From the centre to the member's base: the offset at the start, which is not applied.
    entry: Vec2,
    spring: Spring,
    started: u64,
}

impl Orbit {
    /// Advances by `dt` seconds, and returns the offset from the centre.
    #[inline(always)]
    pub fn advance(&self, state: &mut OrbitState, dt: f64) -> Offset {
        let rates = Vec2::new(1.0, self.frequency_ratio) * self.angular_speed;
        state.x.advance(rates.x, dt);
        state.y.advance(rates.y, dt);
        state.grown += f64::from(self.radius_growth) * dt;
        let angle_x = state.x.radians() + self.phase;
        let angle_y = state.y.radians() + self.phase * self.frequency_ratio;
        let x = Vec2::from_angle(angle_x);
        let y = if angle_x == angle_y {
            x
        } else {
            Vec2::from_angle(angle_y)
        };
        let radius = (self.radius + state.grown as f32).max(Vec2::ZERO);
        let growth = Vec2::select(
            radius.cmpgt(Vec2::ZERO),
            Vec2::splat(self.radius_growth),
            Vec2::ZERO,
        );
        let unit = Vec2::new(x.x, y.y);
        Offset {
            position: radius * unit,
            velocity: radius * rates * Vec2::new(-x.y, y.x) + growth * unit,
        }
    }

    fn enter(&self, around: &mut TargetOrbitState, member: &Member) {
        around.started = 1;
        if let Some(target) = member.target {
            let bearing = f64::from((member.position - target.position + target.shift).to_angle());
            around.orbit.x.advance(1.0, bearing);
            around.orbit.y.advance(self.frequency_ratio, bearing);
            around.spring.velocity = member.velocity - target.velocity;
        }
        around.entry = self.advance(&mut around.orbit, 0.0).position;
    }
}

impl Behaviour for Orbit {
    fn flies(&self) -> bool {
        self.around_target
    }

    fn words(&self) -> usize {
        if self.around_target {
            words_of::<TargetOrbitState>()
        } else {
            words_of::<OrbitState>()
        }
    }

    #[inline(always)]
    fn desire(&self, member: &Member, state: &mut [u64], dt: f64) -> Option<DesiredVelocity> {
        if !self.around_target {
            return None;
        }
        let around: &mut TargetOrbitState = view_mut(state);
        if around.started == 0 {
            self.enter(around, member);
        }
        let Some(target) = member.target else {
            return Some(DesiredVelocity::new(Vec2::ZERO));
        };
        let gap = member.position - around.entry - (target.position - target.shift);
        let centre = Movement {
            velocity: target.velocity,
            displacement: target.shift,
        };
        Some(DesiredVelocity::exactly(
            around.spring.follow(gap, centre, dt as f32),
        ))
    }

    #[inline(always)]
    fn offset(&self, _velocity: Vec2, state: &mut [u64], dt: f64) -> Option<Offset> {
        let mut offset = self.advance(view_mut(state), dt);
        if self.around_target {
            offset.position -= view_mut::<TargetOrbitState>(state).entry;
        }
        Some(offset)
    }
}
