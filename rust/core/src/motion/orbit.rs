//! Circles, ellipses, spirals and figure-eights.

use glam::Vec2;

use super::Member;
use super::axis::Axis;
use super::behaviour::{Behaviour, DesiredVelocity, Movement, Offset, Role};
use super::pass::Pass;
use super::spring::{Spring, SpringStep};
use crate::math::angle::Turning;
use crate::math::plane::at_least;
use crate::math::sum::Sum;
use crate::math::trig;
use crate::math::words::{Words, words};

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
    /// One that is not round a target is turned, so that its right is the member's heading.
    pub follow_heading: bool,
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
            follow_heading: false,
        }
    }
}

words! {
    /// One member's progress round an [`Orbit`].
    pub struct OrbitState {
        x: Turning,
        y: Turning,
        grown: Sum,
    }
}

words! {
    struct HeadedOrbitState {
        orbit: OrbitState,
        axis: Axis,
    }
}

words! {
    struct TargetOrbitState {
        orbit: OrbitState,
        /// From the centre to the member's base: the offset at the start, which is not applied.
        entry: Vec2,
        spring: Spring,
        is_started: bool,
    }
}

impl Orbit {
    /// Advances by `dt` seconds, and returns the offset from the centre.
    #[inline(always)]
    pub fn advance(&self, state: &mut OrbitState, dt: f64) -> Offset {
        self.formula(dt)(state)
    }

    /// [`advance`](Self::advance), with all that members have in common worked out.
    #[inline(always)]
    fn formula(self, dt: f64) -> impl Fn(&mut OrbitState) -> Offset {
        let rates = Vec2::new(1.0, self.frequency_ratio) * self.angular_speed;
        let turns = [Turning::over(rates.x, dt), Turning::over(rates.y, dt)];
        let phases = [
            Turning::new(self.phase),
            Turning::new(self.phase * self.frequency_ratio),
        ];
        let gain = Sum::new(f64::from(self.radius_growth) * dt);
        std::convert::identity(
            #[inline(always)]
            move |state: &mut OrbitState| {
                (state.x, state.y) = (state.x + turns[0], state.y + turns[1]);
                state.grown += gain;
                let (x, y) = (
                    (state.x + phases[0]).direction(),
                    (state.y + phases[1]).direction(),
                );
                let radius = self.radius + state.grown.high;
                let radius = Vec2::new(at_least(radius.x, 0.0), at_least(radius.y, 0.0));
                let growth = |radius: f32| {
                    if radius > 0.0 {
                        self.radius_growth
                    } else {
                        0.0
                    }
                };
                let unit = Vec2::new(x.x, y.y);
                Offset {
                    position: radius * unit,
                    velocity: radius * rates * Vec2::new(-x.y, y.x)
                        + Vec2::new(growth(radius.x), growth(radius.y)) * unit,
                }
            },
        )
    }

    #[cold]
    fn enter(&self, member: &Member, around: &mut TargetOrbitState) {
        around.is_started = true;
        if let Some(target) = member.target {
            let bearing = f64::from(trig::angle_of(
                member.position - target.position + target.shift,
            ));
            around.orbit.x.advance(1.0, bearing);
            around.orbit.y.advance(self.frequency_ratio, bearing);
            around.spring.velocity = member.velocity - target.velocity;
        }
        around.entry = self.advance(&mut around.orbit, 0.0).position;
    }
}

impl Behaviour for Orbit {
    fn roles(&self) -> &'static [Role] {
        if self.around_target {
            &[Role::Steers, Role::Offsets]
        } else {
            &[Role::Offsets]
        }
    }

    fn words(&self) -> usize {
        match (self.around_target, self.follow_heading) {
            (true, _) => TargetOrbitState::COUNT,
            (false, true) => HeadedOrbitState::COUNT,
            (false, false) => OrbitState::COUNT,
        }
    }

    #[inline]
    fn desire<const N: usize>(&self, pass: &mut Pass<N>) {
        pass.prepare(
            |around: &TargetOrbitState| !around.is_started,
            |member, around| self.enter(member, around),
        );
        let stretch = SpringStep::over(pass.slice.dt);
        pass.desire(
            #[inline(always)]
            move |member, around: &mut TargetOrbitState| {
                let Some(target) = member.target else {
                    return (DesiredVelocity::new(Vec2::ZERO), false);
                };
                let gap = member.position - around.entry - (target.position - target.shift);
                let centre = Movement {
                    velocity: target.velocity,
                    displacement: target.shift,
                };
                (
                    DesiredVelocity::exactly(around.spring.follow(gap, centre, stretch)),
                    false,
                )
            },
        );
    }

    #[inline]
    fn offset<const N: usize>(&self, pass: &mut Pass<N>) {
        let advance = self.formula(pass.slice.seconds);
        if self.around_target {
            pass.offset(
                #[inline(always)]
                move |_, _, around: &mut TargetOrbitState| {
                    let offset = advance(&mut around.orbit);
                    Offset {
                        position: offset.position - around.entry,
                        ..offset
                    }
                },
            );
        } else if self.follow_heading {
            let limit = Axis::turn_limit(pass.slice.seconds);
            pass.offset(
                #[inline(always)]
                move |tile, lane, headed: &mut HeadedOrbitState| {
                    let is_unstarted =
                        (headed.orbit.x == Turning::default()) & (headed.orbit.grown.high == 0.0);
                    let axis = headed
                        .axis
                        .follow(tile.course(lane), Vec2::X, is_unstarted, limit);
                    advance(&mut headed.orbit).rotated(axis)
                },
            );
        } else {
            pass.offset(
                #[inline(always)]
                move |_, _, state| advance(state),
            );
        }
    }
}
