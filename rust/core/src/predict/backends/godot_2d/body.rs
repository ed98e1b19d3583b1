//! One body as a simulation changes it.
//!
//! Imitates `integrate_forces` and `integrate_velocities` in Godot 4.6.3's `godot_body_2d.cpp`.

use glam::Vec2;
use smallvec::SmallVec;

use super::{BodyRole, Ccd, Dynamics, SimWorld2D};
use crate::geometry::ConvexShape;
use crate::math::Aabb;
use crate::predict::{Ballistics, Field, damp_factor};

/// A linear and an angular velocity.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Velocity {
    pub linear: Vec2,
    pub angular: f32,
}

impl Velocity {
    /// The velocity of the point at `arm` from the centre of mass.
    #[inline]
    pub fn at(&self, arm: Vec2) -> Vec2 {
        self.linear + arm.perp() * self.angular
    }
}

/// A body's state in a run. Those that are not rigid keep their first one.
#[derive(Clone, Debug)]
pub(super) struct BodySim {
    pub position: Vec2,
    pub angle: f32,
    pub velocity: Velocity,
    /// Before this tick's forces. A bounce gives back a share of this.
    pub previous: Velocity,
    /// Moves the body out of an overlap, for one tick and without adding to its speed.
    pub push: Velocity,
    pub centre_of_mass: Vec2,
    /// The distance from its origin to its furthest point.
    pub reach: f32,
    /// Whether it is one circle, whose contacts are modelled exactly.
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
    /// The first tick at which its position hangs on something that is not modelled.
    pub unsure_from: usize,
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
    /// An angle and its unit complex number, since a sine costs as much as a tick of flight.
    facing: (f32, Vec2),
}

impl BodySim {
    pub fn new(world: &SimWorld2D, index: usize) -> Self {
        let body = &world.bodies[index];
        let dynamics = body.dynamics();
        let velocity = Velocity {
            linear: body.velocity,
            angular: body.spin,
        };
        let centre_of_mass = dynamics.map_or(Vec2::ZERO, |dynamics| dynamics.centre_of_mass);
        let is_ball = || {
            let mut fixtures = world.fixtures_of(index);
            let only = fixtures
                .next()
                .filter(|fixture| !fixture.inexact && fixtures.next().is_none());
            only.is_some_and(|fixture| matches!(fixture.pieces[..], [ConvexShape::Circle { .. }]))
        };
        Self {
            position: body.position,
            angle: body.angle,
            velocity,
            previous: dynamics.map_or_else(Velocity::default, |_| velocity),
            push: Velocity::default(),
            centre_of_mass,
            reach: dynamics.map_or(0.0, |_| world.reach(index)),
            is_ball: dynamics.is_some() && is_ball(),
            awake: dynamics.is_some_and(|dynamics| !dynamics.asleep),
            in_play: false,
            is_restless: false,
            can_sleep: dynamics.is_some_and(|dynamics| dynamics.can_sleep),
            ccd: dynamics.map_or(Ccd::Off, |dynamics| dynamics.ccd),
            struck: index == 0,
            unsure_from: usize::MAX,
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
            facing: (0.0, Vec2::X),
        }
    }

    /// Its rotation as a unit complex number.
    #[inline]
    pub fn facing(&mut self) -> Vec2 {
        if self.facing.0 != self.angle {
            self.facing = (self.angle, Vec2::from_angle(self.angle));
        }
        self.facing.1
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

    /// The size of its acceleration in free flight.
    pub fn acceleration(&self) -> f32 {
        self.ballistics.acceleration.length()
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

    /// The second half of a tick: motion.
    #[inline]
    pub fn advance(&mut self) {
        let step = self.ballistics.step;
        let turn = (self.velocity.angular + self.push.angular) * step;
        self.position += (self.velocity.linear + self.push.linear) * step;
        if self.centre_of_mass != Vec2::ZERO {
            let arm = self.facing().rotate(self.centre_of_mass);
            self.position += arm - Vec2::from_angle(turn).rotate(arm);
        }
        self.angle += turn;
        if self.angle.abs() > std::f32::consts::TAU {
            self.angle %= std::f32::consts::TAU;
        }
    }
}
