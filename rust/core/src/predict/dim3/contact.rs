//! A point at which a ball touches something, and the algebra that both engines do on it.

use glam::Vec3;

use super::shape::Touch;
use super::{Motion, World};
use crate::predict::Material;

/// What a ball touches, by its index in the [`World`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Other {
    Solid(usize),
    Ball(usize),
}

/// A ball within contact range of something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub ball: usize,
    pub other: Other,
    pub touch: Touch,
}

/// A contact as the engine keeps it from one tick to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub ball: usize,
    pub other: Other,
    /// Pointing at the ball.
    pub normal: Vec3,
    /// In the ball's own space.
    on_ball: Vec3,
    /// In the other ball's own space, or the world's for a solid.
    on_other: Vec3,
    pub impulses: Impulses,
}

/// What a contact has given the ball, carried over as the next tick's first guess.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Impulses {
    pub normal: f32,
    pub friction: Vec3,
    /// Godot Physics' position-only push.
    pub push: f32,
}

impl Anchor {
    /// Joins the ball's point at `arm` from its centre to the touched point.
    pub fn new(meeting: &Meeting, arm: Vec3, motions: &[Motion]) -> Self {
        let point = meeting.touch.point;
        Self {
            ball: meeting.ball,
            other: meeting.other,
            normal: meeting.touch.normal,
            on_ball: motions[meeting.ball].rotation.conjugate() * arm,
            on_other: match meeting.other {
                Other::Solid(_) => point,
                Other::Ball(index) => {
                    motions[index].rotation.conjugate() * (point - motions[index].position)
                }
            },
            impulses: Impulses::default(),
        }
    }

    /// Where the ball's point and the other's now are, from the ball's centre.
    #[inline]
    pub fn points(&self, motions: &[Motion]) -> (Vec3, Vec3) {
        let own = &motions[self.ball];
        let other = match self.other {
            Other::Solid(_) => self.on_other - own.position,
            Other::Ball(index) => {
                motions[index].position - own.position + motions[index].rotation * self.on_other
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

/// How one of a contact's two bodies yields to an impulse.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub index: usize,
    /// From its centre to the contact.
    pub arm: Vec3,
    pub inverse_mass: f32,
    /// Velocity gained for each unit of impulse, by axis.
    pub linear: Vec3,
    /// Spin gained for each unit of angular impulse, by axis.
    pub angular: Vec3,
}

impl Side {
    #[inline]
    fn velocity(&self, motions: &[Motion]) -> Vec3 {
        let motion = &motions[self.index];
        motion.velocity + motion.spin.cross(self.arm)
    }

    #[inline]
    fn apply(&self, impulse: Vec3, motions: &mut [Motion]) {
        let motion = &mut motions[self.index];
        motion.velocity += impulse * self.linear;
        motion.spin += self.arm.cross(impulse) * self.angular;
    }

    #[inline]
    fn give(&self, direction: Vec3) -> f32 {
        let lever = self.arm.cross(direction);
        self.inverse_mass + lever.dot(lever * self.angular)
    }
}

/// A contact made ready for one tick's solving.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// Its [`Anchor`]'s index.
    pub anchor: usize,
    pub own: Side,
    pub other: Option<Side>,
    /// A solid's own velocity at the contact.
    surface: Vec3,
    pub material: Material,
}

impl Row {
    /// `arms` go from the ball's centre to where each body takes the impulse. Jolt's solver
    /// respects axis locks; Godot Physics applies them afterwards.
    pub fn new(
        (index, anchor): (usize, &Anchor),
        arms: (Vec3, Vec3),
        world: &World,
        motions: &[Motion],
        respects_locks: bool,
    ) -> Self {
        let side = |index: usize, arm, yields: bool| {
            let ball = &world.balls[index];
            let share = f32::from(u8::from(yields));
            let (linear, angular) = if respects_locks {
                (ball.free_axes, ball.free_spin_axes)
            } else {
                (Vec3::ONE, Vec3::ONE)
            };
            Side {
                index,
                arm,
                inverse_mass: share / ball.mass,
                linear: linear * (share / ball.mass),
                angular: angular * (share * ball.inverse_inertia),
            }
        };
        let (ball, centre) = (&world.balls[anchor.ball], motions[anchor.ball].position);
        match anchor.other {
            Other::Solid(solid) => {
                let solid = &world.solids[solid];
                Self {
                    anchor: index,
                    own: side(anchor.ball, arms.0, true),
                    other: None,
                    surface: solid.surface_velocity + solid.surface_spin.cross(centre + arms.1),
                    material: ball.material.against(solid.material),
                }
            }
            Other::Ball(other_index) => {
                let other = &world.balls[other_index];
                let arm = arms.1 - (motions[other_index].position - centre);
                Self {
                    anchor: index,
                    own: side(anchor.ball, arms.0, ball.is_pushed_by(other)),
                    other: Some(side(other_index, arm, other.is_pushed_by(ball))),
                    surface: Vec3::ZERO,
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
    pub fn velocity(&self, motions: &[Motion]) -> Vec3 {
        self.own.velocity(motions) - self.other.map_or(self.surface, |o| o.velocity(motions))
    }

    /// The same, of a solid that is taken to stand still.
    #[inline]
    pub fn own_velocity(&self, motions: &[Motion]) -> Vec3 {
        self.own.velocity(motions) - self.other.map_or(Vec3::ZERO, |o| o.velocity(motions))
    }

    /// Gives `impulse` to the ball and its opposite to the other.
    #[inline]
    pub fn apply(&self, impulse: Vec3, motions: &mut [Motion]) {
        self.own.apply(impulse, motions);
        if let Some(other) = &self.other {
            other.apply(-impulse, motions);
        }
    }

    /// The impulse that changes [`Row::velocity`] by one unit along `direction`.
    #[inline]
    pub fn mass_along(&self, direction: Vec3) -> f32 {
        1.0 / (self.own.give(direction) + self.other.map_or(0.0, |other| other.give(direction)))
    }
}

impl Motion {
    /// Moves on by `velocity` and `spin` for `time`.
    #[inline]
    pub(super) fn advance(&mut self, velocity: Vec3, spin: Vec3, time: f32) {
        self.position += velocity * time;
        if spin != Vec3::ZERO {
            self.rotation = (glam::Quat::from_scaled_axis(spin * time) * self.rotation).normalize();
        }
    }
}
