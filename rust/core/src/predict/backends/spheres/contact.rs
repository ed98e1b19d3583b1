//! A point at which a ball touches something, and the algebra that both engines do on it.

use glam::Vec3;

use super::{SimWorld3D, SphereState};
use crate::geometry::dim3::SurfacePoint;
use crate::predict::SurfaceMaterial;

/// What a ball touches, by its index in the [`SimWorld3D`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counterpart {
    Solid(usize),
    Ball(usize),
}

/// A ball within contact range of something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPair {
    pub ball: usize,
    pub other: Counterpart,
    pub touch: SurfacePoint,
}

/// A contact as the engine keeps it from one tick to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CachedContact {
    pub ball: usize,
    pub other: Counterpart,
    /// Pointing at the ball.
    pub normal: Vec3,
    /// In the ball's own space.
    on_ball: Vec3,
    /// In the other ball's own space, or the world's as it was imported for a solid.
    on_other: Vec3,
    pub impulses: Impulses3D,
}

/// What a contact has given the ball, carried over as the next tick's first guess.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impulses3D {
    pub normal: f32,
    pub friction: Vec3,
    /// Godot Physics' position-only push.
    pub push: f32,
}

impl CachedContact {
    /// Joins the ball's point at `arm` from its centre to the touched point.
    pub fn new(pair: &ContactPair, arm: Vec3, world: &SimWorld3D, states: &[SphereState]) -> Self {
        let point = pair.touch.point;
        Self {
            ball: pair.ball,
            other: pair.other,
            normal: pair.touch.normal,
            on_ball: states[pair.ball].rotation.conjugate() * arm,
            on_other: match pair.other {
                Counterpart::Solid(index) => world.solids[index].carry_back(point),
                Counterpart::Ball(index) => {
                    states[index].rotation.conjugate() * (point - states[index].position)
                }
            },
            impulses: Impulses3D::default(),
        }
    }

    /// Where the ball's point and the other's now are, from the ball's centre.
    #[inline]
    pub fn points(&self, world: &SimWorld3D, states: &[SphereState]) -> (Vec3, Vec3) {
        let own = &states[self.ball];
        let other = match self.other {
            Counterpart::Solid(index) => world.solids[index].carry(self.on_other) - own.position,
            Counterpart::Ball(index) => {
                states[index].position - own.position + states[index].rotation * self.on_other
            }
        };
        (own.rotation * self.on_ball, other)
    }

    pub fn joins_same(&self, other: &Self) -> bool {
        (self.ball, self.other) == (other.ball, other.other)
    }

    /// Whether the engine takes the two for one contact that has moved less than `radius`.
    pub fn is_near(&self, other: &Self, radius: f32) -> bool {
        self.joins_same(other)
            && self.on_ball.distance_squared(other.on_ball) < radius * radius
            && self.on_other.distance_squared(other.on_other) < radius * radius
    }
}

/// One of a contact's two bodies, with its inverse mass and inertia.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactSide {
    pub index: usize,
    /// From its centre to the contact.
    pub arm: Vec3,
    pub inverse_mass: f32,
    /// Velocity gained for each unit of impulse, by axis.
    pub linear: Vec3,
    /// Spin gained for each unit of angular impulse, by axis.
    pub angular: Vec3,
}

impl ContactSide {
    #[inline]
    fn velocity(&self, states: &[SphereState]) -> Vec3 {
        let motion = &states[self.index];
        motion.velocity + motion.spin.cross(self.arm)
    }

    #[inline]
    fn apply(&self, impulse: Vec3, states: &mut [SphereState]) {
        let motion = &mut states[self.index];
        motion.velocity += impulse * self.linear;
        motion.spin += self.arm.cross(impulse) * self.angular;
    }

    #[inline]
    fn inverse_mass_along(&self, direction: Vec3) -> f32 {
        let lever = self.arm.cross(direction);
        self.inverse_mass + lever.dot(lever * self.angular)
    }
}

/// A contact made ready for one tick's solving.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactRow {
    /// Its [`CachedContact`]'s index.
    pub contact: usize,
    pub own: ContactSide,
    pub other: Option<ContactSide>,
    /// The velocity of a solid's surface at the contact.
    surface: Vec3,
    /// The part of that with which the solid itself moves.
    pub carried: Vec3,
    pub material: SurfaceMaterial,
}

impl ContactRow {
    /// `arms` go from the ball's centre to where each body takes the impulse. Jolt's solver
    /// respects axis locks; Godot Physics applies them afterwards.
    pub fn new(
        (index, contact): (usize, &CachedContact),
        arms: (Vec3, Vec3),
        world: &SimWorld3D,
        states: &[SphereState],
        respects_locks: bool,
    ) -> Self {
        let side = |index: usize, arm, is_pushed: bool| {
            let ball = &world.balls[index];
            let share = f32::from(u8::from(is_pushed));
            let (linear, angular) = if respects_locks {
                (ball.free_axes, ball.free_spin_axes)
            } else {
                (Vec3::ONE, Vec3::ONE)
            };
            ContactSide {
                index,
                arm,
                inverse_mass: share / ball.mass,
                linear: linear * (share / ball.mass),
                angular: angular * (share * ball.inverse_inertia),
            }
        };
        let (ball, centre) = (&world.balls[contact.ball], states[contact.ball].position);
        match contact.other {
            Counterpart::Solid(solid) => {
                let solid = &world.solids[solid];
                let carried = solid.velocity_at(centre + arms.1);
                Self {
                    contact: index,
                    own: side(contact.ball, arms.0, true),
                    other: None,
                    surface: solid.surface_velocity
                        + solid.surface_spin.cross(centre + arms.1)
                        + carried,
                    carried,
                    material: ball.material.against(solid.material),
                }
            }
            Counterpart::Ball(other_index) => {
                let other = &world.balls[other_index];
                let arm = arms.1 - (states[other_index].position - centre);
                Self {
                    contact: index,
                    own: side(contact.ball, arms.0, ball.is_pushed_by(other)),
                    other: Some(side(other_index, arm, other.is_pushed_by(ball))),
                    surface: Vec3::ZERO,
                    carried: Vec3::ZERO,
                    material: ball.material.against(other.material),
                }
            }
        }
    }

    pub fn moves(&self, ball: usize) -> bool {
        self.own.index == ball || self.other.is_some_and(|other| other.index == ball)
    }

    /// The velocity of the ball's point as the other's sees it.
    #[inline]
    pub fn velocity(&self, states: &[SphereState]) -> Vec3 {
        self.own.velocity(states) - self.other.map_or(self.surface, |o| o.velocity(states))
    }

    /// The same, of a solid that is taken to stand still.
    #[inline]
    pub fn own_velocity(&self, states: &[SphereState]) -> Vec3 {
        self.own.velocity(states) - self.other.map_or(Vec3::ZERO, |o| o.velocity(states))
    }

    /// Gives `impulse` to the ball and its opposite to the other.
    #[inline]
    pub fn apply(&self, impulse: Vec3, states: &mut [SphereState]) {
        self.own.apply(impulse, states);
        if let Some(other) = &self.other {
            other.apply(-impulse, states);
        }
    }

    /// The impulse that changes [`ContactRow::velocity`] by one unit along `direction`.
    #[inline]
    pub fn mass_along(&self, direction: Vec3) -> f32 {
        1.0 / (self.own.inverse_mass_along(direction)
            + self
                .other
                .map_or(0.0, |other| other.inverse_mass_along(direction)))
    }
}

impl SphereState {
    /// Moves on by `velocity` and `spin` for `time`.
    #[inline]
    pub(crate) fn advance(&mut self, velocity: Vec3, spin: Vec3, time: f32) {
        self.position += velocity * time;
        if spin != Vec3::ZERO {
            self.rotation = (glam::Quat::from_scaled_axis(spin * time) * self.rotation).normalize();
        }
    }
}
