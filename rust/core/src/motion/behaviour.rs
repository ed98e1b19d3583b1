//! The parts that one behaviour can play in a step.

use bytemuck::Pod;
use glam::Vec2;

use super::*;

/// How a base moves in one step.
#[derive(Clone, Copy)]
pub(super) struct Movement {
    /// At the end of the step.
    pub velocity: Vec2,
    pub displacement: Vec2,
}

impl Movement {
    #[inline]
    pub fn steady(velocity: Vec2, dt: f32) -> Self {
        Self {
            velocity,
            displacement: velocity * dt,
        }
    }

    /// The velocity changes evenly over the step, which keeps paths alike at any tick rate.
    #[inline]
    pub fn between(from: Vec2, to: Vec2, dt: f32) -> Self {
        Self {
            velocity: to,
            displacement: (from + to) * (0.5 * dt),
        }
    }

    /// From `from` towards `to` at no more than `acceleration`.
    #[inline]
    pub fn accelerating(from: Vec2, to: Vec2, acceleration: f32, dt: f32) -> Self {
        let change = (to - from).clamp_length_max(acceleration * dt);
        Self::between(from, from + change, dt)
    }
}

/// What a steering behaviour wants.
#[derive(Clone, Copy)]
pub(super) struct DesiredVelocity {
    pub velocity: Vec2,
    /// Scales the behaviour's weight.
    pub strength: f32,
    /// The very move to make if nothing else is steering: how a chase lands exactly.
    pub exact: Option<Movement>,
    pub arrived: bool,
}

impl DesiredVelocity {
    #[inline]
    pub fn new(velocity: Vec2) -> Self {
        Self {
            velocity,
            strength: 1.0,
            exact: None,
            arrived: false,
        }
    }

    /// To cover `displacement` and stop there, having come at `velocity`.
    #[inline]
    pub fn landing(velocity: Vec2, displacement: Vec2) -> Self {
        Self {
            exact: Some(Movement {
                velocity: Vec2::ZERO,
                displacement,
            }),
            arrived: true,
            ..Self::new(velocity)
        }
    }

    pub fn exactly(movement: Movement) -> Self {
        Self {
            exact: Some(movement),
            ..Self::new(movement.velocity)
        }
    }
}

/// Where a pattern holds a member, relative to its base.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Offset {
    /// Px.
    pub position: Vec2,
    /// The derivative of `position`, px/s.
    pub velocity: Vec2,
}

/// A step asks each active behaviour for these, in this order. Each must accept a `dt` of zero.
pub(super) trait Behaviour {
    /// Words of state needed for each member.
    fn words(&self) -> usize {
        0
    }

    #[inline]
    fn desire(&self, _member: &Member, _state: &mut [u64], _dt: f64) -> Option<DesiredVelocity> {
        None
    }

    /// Another velocity than `wanted`, if that one leads into something.
    #[inline]
    fn deflect(
        &self,
        _member: &Member,
        _wanted: Vec2,
        _state: &mut [u64],
        _obstacles: &dyn Obstacles,
    ) -> Option<Vec2> {
        None
    }

    /// Changes `velocity` towards `wanted`, as fast as this behaviour can.
    #[inline]
    fn approach(&self, _velocity: Vec2, wanted: Vec2, dt: f32) -> Movement {
        Movement::steady(wanted, dt)
    }

    #[inline]
    fn push(&self, _glide: &mut Movement, _heading: Vec2, _weight: f32, _dt: f32) {}

    /// The steady acceleration that [`push`](Self::push) gives.
    #[inline]
    fn gravity(&self) -> Vec2 {
        Vec2::ZERO
    }

    /// Whether it steers through the air, and so can't be kept to the ground.
    #[inline]
    fn flies(&self) -> bool {
        false
    }

    /// Advances a pattern, for a base that now moves at `velocity`.
    #[inline]
    fn offset(&self, _velocity: Vec2, _state: &mut [u64], _dt: f64) -> Option<Offset> {
        None
    }

    /// Whether it has nothing more to do, ever.
    #[inline]
    fn is_spent(&self, _state: &[u64]) -> bool {
        false
    }

    /// Seconds until it arrives, if known, so that a sequence can hand over in mid-tick.
    #[inline]
    fn time_left(&self, _member: &Member, _state: &[u64]) -> f64 {
        f64::INFINITY
    }
}

pub(super) const fn words_of<State>() -> usize {
    size_of::<State>().div_ceil(8)
}

#[inline]
pub(super) fn view<State: Pod>(state: &[u64]) -> &State {
    bytemuck::from_bytes(&bytemuck::cast_slice(state)[..size_of::<State>()])
}

#[inline]
pub(super) fn view_mut<State: Pod>(state: &mut [u64]) -> &mut State {
    bytemuck::from_bytes_mut(&mut bytemuck::cast_slice_mut(state)[..size_of::<State>()])
}

/// Evaluates `$body` with `$behaviour` bound to the leaf's own type.
macro_rules! with_leaf {
    ($leaf:expr, $behaviour:ident => $body:expr) => {
        match $leaf {
            Leaf::Wave($behaviour) => $body,
            Leaf::Orbit($behaviour) => $body,
            Leaf::Path($behaviour) => $body,
            Leaf::Accelerate($behaviour) => $body,
            Leaf::Chase($behaviour) => $body,
            Leaf::Homing($behaviour) => $body,
            Leaf::Arrive($behaviour) => $body,
            Leaf::Flee($behaviour) => $body,
            Leaf::Wander($behaviour) => $body,
            Leaf::Avoid($behaviour) => $body,
            Leaf::Flock($behaviour) => $body,
        }
    };
}
pub(super) use with_leaf;

macro_rules! leaves {
    ($($name:ident),*) => {
        /// A motion that has no others inside it.
        #[derive(Clone, Debug)]
        pub enum Leaf {$(
            #[doc = concat!("See [`", stringify!($name), "`].")]
            $name($name),
        )*}

        $(impl From<$name> for Motion {
            fn from(behaviour: $name) -> Self {
                MotionKind::Leaf(Leaf::$name(behaviour)).into()
            }
        })*
    };
}
leaves!(
    Wave, Orbit, Path, Accelerate, Chase, Homing, Arrive, Flee, Wander, Avoid, Flock
);

impl Leaf {
    /// Whether it does nothing without a target.
    pub fn needs_target(&self) -> bool {
        match self {
            Self::Chase(_) | Self::Homing(_) | Self::Arrive(_) | Self::Flee(_) => true,
            Self::Orbit(orbit) => orbit.around_target,
            _ => false,
        }
    }

    pub(super) fn has_offset(&self) -> bool {
        matches!(self, Self::Wave(_) | Self::Orbit(_) | Self::Path(_))
    }
}

impl Behaviour for Leaf {
    fn words(&self) -> usize {
        with_leaf!(self, leaf => leaf.words())
    }

    #[inline]
    fn desire(&self, member: &Member, state: &mut [u64], dt: f64) -> Option<DesiredVelocity> {
        with_leaf!(self, leaf => leaf.desire(member, state, dt))
    }

    #[inline]
    fn deflect(
        &self,
        member: &Member,
        wanted: Vec2,
        state: &mut [u64],
        obstacles: &dyn Obstacles,
    ) -> Option<Vec2> {
        with_leaf!(self, leaf => leaf.deflect(member, wanted, state, obstacles))
    }

    #[inline]
    fn approach(&self, velocity: Vec2, wanted: Vec2, dt: f32) -> Movement {
        with_leaf!(self, leaf => leaf.approach(velocity, wanted, dt))
    }

    #[inline]
    fn push(&self, movement: &mut Movement, heading: Vec2, weight: f32, dt: f32) {
        with_leaf!(self, leaf => leaf.push(movement, heading, weight, dt))
    }

    fn gravity(&self) -> Vec2 {
        with_leaf!(self, leaf => leaf.gravity())
    }

    fn flies(&self) -> bool {
        with_leaf!(self, leaf => leaf.flies())
    }

    #[inline]
    fn offset(&self, velocity: Vec2, state: &mut [u64], dt: f64) -> Option<Offset> {
        with_leaf!(self, leaf => leaf.offset(velocity, state, dt))
    }

    fn is_spent(&self, state: &[u64]) -> bool {
        with_leaf!(self, leaf => leaf.is_spent(state))
    }

    fn time_left(&self, member: &Member, state: &[u64]) -> f64 {
        with_leaf!(self, leaf => leaf.time_left(member, state))
    }
}
