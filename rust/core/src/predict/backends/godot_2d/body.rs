//! One body as a simulation changes it.
//!
//! Imitates `integrate_forces` and `integrate_velocities` in Godot 4.6.3's `godot_body_2d.cpp`.

use glam::{Affine2, Vec2};
use smallvec::SmallVec;

use super::rotation::Rotation;
use super::{BodyRole, Ccd, Dynamics, SimBody, SimWorld2D};
use crate::math::Aabb;
use crate::predict::{Ballistics, Doubt, Field, damp_factor};

/// A linear and an angular velocity.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Velocity {
    pub linear: Vec2,
    pub angular: f32,
}

impl Velocity {
    /// The velocity of the second body's point as the first's sees it. `arms` go from their centres
    /// of mass to those points.
    #[inline]
    pub fn between([a, b]: [&Self; 2], arms: [Vec2; 2]) -> Vec2 {
        b.linear + arms[1].perp() * b.angular - a.linear - arms[0].perp() * a.angular
    }
}

/// A body's state in a run. Those that nothing moves keep their first one.
#[derive(Clone, Debug)]
pub(super) struct BodySim {
    pub position: Vec2,
    pub rotation: Rotation,
    pub velocity: Velocity,
    /// Before this tick's forces. A bounce gives back a share of this.
    pub previous: Velocity,
    /// Moves the body out of an overlap, for one tick and without adding to its speed.
    pub push: Velocity,
    pub centre_of_mass: Vec2,
    /// The distance from its origin to its furthest point.
    pub reach: f32,
    /// Whether it is one circle.
    pub is_ball: bool,
    pub awake: bool,
    /// Awake, or asleep but joined to an awake body by a chain of near neighbours.
    pub in_play: bool,
    /// Whether it is nowhere near falling asleep.
    pub is_restless: bool,
    pub can_sleep: bool,
    pub ccd: Ccd,
    /// Whether the shot has touched it, directly or not.
    pub struck: bool,
    /// The first tick at which its position hangs on something that is not modelled, and why.
    pub doubt: Option<(usize, Doubt)>,
    pub still_time: f32,
    /// The last tick in which it pressed on anything.
    pub last_touch: usize,
    /// Its pairs hold all that this box touches, if `paired`.
    pub range: Aabb,
    pub paired: bool,
    /// The areas that it is in, in the order in which they apply.
    pub areas: SmallVec<usize, 4>,
    /// Whether the forces below have to be worked out again.
    pub field_is_stale: bool,
    ballistics: Ballistics<Vec2>,
    spin_kept: f32,
    spin_gain: f32,
}

impl BodySim {
    /// `is_exact` is as for its [`Rotation`].
    pub fn new(world: &SimWorld2D, index: usize, is_exact: bool) -> Self {
        let body = &world.bodies[index];
        let dynamics = body.dynamics();
        let velocity = Velocity {
            linear: body.velocity,
            angular: body.spin,
        };
        let centre_of_mass = dynamics.map_or(Vec2::ZERO, |dynamics| dynamics.centre_of_mass);
        Self {
            position: body.position,
            rotation: Rotation::new(body.angle, body.basis, is_exact),
            velocity,
            previous: dynamics.map_or_else(Velocity::default, |_| velocity),
            push: Velocity::default(),
            centre_of_mass,
            reach: dynamics.map_or(0.0, |_| world.reach(index)),
            is_ball: dynamics.is_some() && world.is_ball(index),
            awake: dynamics.is_some_and(|dynamics| !dynamics.asleep),
            in_play: false,
            is_restless: false,
            can_sleep: dynamics.is_some_and(|dynamics| dynamics.can_sleep),
            ccd: dynamics.map_or(Ccd::Off, |dynamics| dynamics.ccd),
            struck: index == 0,
            doubt: None,
            still_time: 0.0,
            last_touch: 0,
            range: Aabb::EMPTY,
            paired: false,
            areas: SmallVec::new(),
            field_is_stale: true,
            ballistics: Ballistics {
                acceleration: Vec2::ZERO,
                damp: 0.0,
                step: world.step,
            },
            spin_kept: 1.0,
            spin_gain: 0.0,
        }
    }

    /// Where it stands.
    #[inline]
    pub fn pose(&mut self) -> Affine2 {
        Affine2::from_mat2_translation(self.rotation.basis(), self.position)
    }

    /// Puts a body where its course has it for the step after `tick`. A kinematic one is given
    /// the velocity that takes it to its next place.
    pub fn follow(&mut self, body: &SimBody, tick: usize) {
        let Some(course) = &body.course else { return };
        let (pose, step) = (course.at(tick), self.ballistics.step);
        self.position = pose.translation;
        self.rotation = Rotation::new(0.0, Some(pose.matrix2), false);
        if course.is_kinematic {
            let between = |from: Affine2, to: Affine2| Velocity {
                linear: (to.translation - from.translation) / step,
                angular: match from.x_axis.perp_dot(to.x_axis) {
                    0.0 => 0.0,
                    sine => sine.atan2(from.x_axis.dot(to.x_axis)) / step,
                },
            };
            self.velocity = between(pose, course.at(tick + 1));
            self.previous = match tick.checked_sub(1) {
                Some(before) => between(course.at(before), pose),
                None => Velocity {
                    linear: body.velocity,
                    angular: body.spin,
                },
            };
        }
    }

    /// A box that holds it at any rotation.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.position - self.reach, self.position + self.reach)
    }

    /// A box that holds the padded one by which the engine finds its neighbours.
    #[inline]
    pub fn padded_bounds(&self) -> Aabb {
        let mut reach = self.reach * 1.6 + 0.5;
        if self.ccd != Ccd::Off {
            reach += self.velocity.linear.length() * self.ballistics.step;
        }
        Aabb::new(self.position - reach, self.position + reach)
    }

    /// The field that it feels at `position`, in the areas that it is in.
    pub fn felt(&self, world: &SimWorld2D, dynamics: &Dynamics, position: Vec2) -> Field<Vec2> {
        let effects = self
            .areas
            .iter()
            .filter_map(|&area| match &world.bodies[area].role {
                BodyRole::Area(effect) => Some(effect),
                _ => None,
            });
        dynamics.felt(world.field.inside(effects, position))
    }

    /// Takes `felt` as the field for the next call of [`BodySim::accelerate`].
    pub fn feel(&mut self, dynamics: &Dynamics, felt: Field<Vec2>) {
        let step = self.ballistics.step;
        self.ballistics = dynamics.ballistics(felt, step);
        self.spin_kept = damp_factor(felt.angular_damp, step);
        self.spin_gain = dynamics.inverse_inertia * dynamics.torque * step;
    }

    /// Its acceleration in free flight.
    pub fn acceleration(&self) -> Vec2 {
        self.ballistics.acceleration
    }

    /// The share of its speed that damp leaves it in a tick.
    pub fn speed_kept(&self) -> f32 {
        damp_factor(self.ballistics.damp, self.ballistics.step)
    }

    /// The first half of a tick: forces.
    #[inline]
    pub fn accelerate(&mut self) {
        self.previous = self.velocity;
        self.velocity.linear = self.ballistics.accelerate(self.velocity.linear);
        self.velocity.angular = self.velocity.angular * self.spin_kept + self.spin_gain;
        self.push = Velocity::default();
    }

    /// Takes up to `ticks` whole ticks of free flight, for as long as it is strictly in `room` and
    /// faster than `slowest`, and `visit` takes each position. Returns whether that took them all.
    #[inline]
    pub fn fly(
        &mut self,
        ticks: usize,
        (room, slowest): (Aabb, f32),
        mut visit: impl FnMut(Vec2) -> bool,
    ) -> bool {
        // In locals, which stay in registers.
        let (ballistics, spin_kept, spin_gain) = (self.ballistics, self.spin_kept, self.spin_gain);
        let (mut at, mut velocity, mut angle) = (self.position, self.velocity, self.rotation.angle);
        let is_plain = self.centre_of_mass == Vec2::ZERO && !self.rotation.is_exact;
        let mut is_taken = true;
        for _ in 0..ticks {
            if !(is_taken
                && at.x > room.min.x
                && at.y > room.min.y
                && at.x < room.max.x
                && at.y < room.max.y
                && velocity.linear.length_squared() > slowest * slowest)
            {
                break;
            }
            if is_plain {
                velocity.linear = ballistics.accelerate(velocity.linear);
                velocity.angular = velocity.angular * spin_kept + spin_gain;
                at += velocity.linear * ballistics.step;
                angle += velocity.angular * ballistics.step;
            } else {
                self.accelerate();
                self.advance();
                (at, velocity) = (self.position, self.velocity);
            }
            is_taken = visit(at);
        }
        if is_plain {
            (self.position, self.velocity, self.rotation.angle) = (at, velocity, angle);
        }
        is_taken
    }

    /// The second half of a tick: motion.
    #[inline]
    pub fn advance(&mut self) {
        let step = self.ballistics.step;
        let turn = (self.velocity.angular + self.push.angular) * step;
        self.position += (self.velocity.linear + self.push.linear) * step;
        if self.centre_of_mass != Vec2::ZERO {
            let arm = self.rotation.basis() * self.centre_of_mass;
            self.position += arm - Vec2::from_angle(turn).rotate(arm);
        }
        self.rotation.turn(turn);
    }
}
