//! The parts that one behaviour can play in a step.

use glam::Vec2;

use super::pass::Pass;
use super::*;
use crate::math::plane::limited;
use crate::math::words::words;

words! {
    /// How a base moves in one step.
    pub(super) struct Movement {
        /// At the end of the step.
        pub velocity: Vec2,
        pub displacement: Vec2,
    }
}

impl Movement {
    #[inline(always)]
    pub fn steady(velocity: Vec2, dt: f32) -> Self {
        Self {
            velocity,
            displacement: velocity * dt,
        }
    }

    /// The velocity changes evenly over the step, which keeps paths alike at any tick rate.
    #[inline(always)]
    pub fn between(from: Vec2, to: Vec2, dt: f32) -> Self {
        Self {
            velocity: to,
            displacement: (from + to) * (0.5 * dt),
        }
    }

    /// From `from` towards `to` at no more than `acceleration`.
    #[inline(always)]
    pub fn accelerating(from: Vec2, to: Vec2, acceleration: f32, dt: f32) -> Self {
        Self::between(from, from + limited(to - from, acceleration * dt), dt)
    }

    /// Adds the change to `velocity`, made evenly over the step.
    #[inline(always)]
    pub fn end_at(&mut self, velocity: Vec2, dt: f32) {
        self.displacement += (velocity - self.velocity) * (0.5 * dt);
        self.velocity = velocity;
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            velocity: self.velocity.lerp(other.velocity, share),
            displacement: self.displacement.lerp(other.displacement, share),
        }
    }
}

words! {
    /// What a steering behaviour wants. The default is nothing.
    pub(super) struct DesiredVelocity {
        pub velocity: Vec2,
        /// Scales the behaviour's weight.
        pub strength: f32,
        pub is_exact: bool,
        /// The very move to make if nothing else is steering: how a chase lands exactly.
        pub exact: Movement,
    }
}

impl DesiredVelocity {
    #[inline(always)]
    pub fn new(velocity: Vec2) -> Self {
        Self {
            velocity,
            strength: 1.0,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn exactly(exact: Movement) -> Self {
        Self {
            is_exact: true,
            exact,
            ..Self::new(exact.velocity)
        }
    }

    /// It counts for nothing unless `condition` holds.
    #[inline(always)]
    pub fn only_if(self, condition: bool) -> Self {
        Self {
            strength: if condition { self.strength } else { 0.0 },
            ..self
        }
    }
}

words! {
    /// Where a pattern holds a member, relative to its base.
    pub struct Offset {
        /// Px.
        pub position: Vec2,
        /// The derivative of `position`, px/s.
        pub velocity: Vec2,
    }
}

impl Offset {
    /// Turned by the angle of the unit vector `axis`.
    #[inline(always)]
    pub(super) fn rotated(self, axis: Vec2) -> Self {
        Self {
            position: axis.rotate(self.position),
            velocity: axis.rotate(self.velocity),
        }
    }
}

/// The stages of a slice, in order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// [`Behaviour::time_left`].
    Ends,
    /// [`Behaviour::desire`], then [`Behaviour::approach`].
    Steers,
    /// Changes what the steerers want, between those two.
    Deflects,
    /// This and the next two are [`Behaviour::push`].
    Aims,
    Pushes,
    SetsSpeed,
    /// [`Behaviour::offset`].
    Offsets,
}

impl Role {
    pub const COUNT: usize = Self::Offsets as usize + 1;
}

/// A slice calls the methods of each running behaviour's roles. Each must accept a `dt` of zero.
pub(super) trait Behaviour {
    fn roles(&self) -> &'static [Role];

    /// Words of state needed for each member.
    fn words(&self) -> usize {
        0
    }

    /// When it arrives or ends, so that the tick can be cut there.
    fn time_left<const N: usize>(&self, _pass: &mut Pass<N>) {}

    fn desire<const N: usize>(&self, _pass: &mut Pass<N>) {}

    /// Changes the velocity towards the wanted one, as fast as this behaviour can.
    #[inline(always)]
    fn approach<const N: usize>(&self, pass: &mut Pass<N>) {
        approach_at_once(pass);
    }

    fn push<const N: usize>(&self, _pass: &mut Pass<N>) {}

    fn offset<const N: usize>(&self, _pass: &mut Pass<N>) {}

    /// Whether it has nothing more to do, ever. [`time_left`](Self::time_left) must foresee it.
    #[inline]
    fn is_spent(&self, _state: &[u32]) -> bool {
        false
    }
}

#[inline]
fn approach_at_once<const N: usize>(pass: &mut Pass<N>) {
    let dt = pass.slice.dt;
    pass.approach(
        #[inline(always)]
        move |_, wanted| Movement::steady(wanted, dt),
    );
}

/// Changes the velocity towards the wanted one at no more than `acceleration`.
#[inline]
pub(super) fn approach_gradually<const N: usize>(pass: &mut Pass<N>, acceleration: f32) {
    let dt = pass.slice.dt;
    pass.approach(
        #[inline(always)]
        move |from, to| Movement::accelerating(from, to, acceleration, dt),
    );
}

/// Does nothing: it stands for an empty stack or sequence.
#[derive(Clone, Copy, Debug)]
pub struct Coast;

impl Behaviour for Coast {
    fn roles(&self) -> &'static [Role] {
        &[]
    }
}

macro_rules! leaves {
    ($dollar:tt $($name:ident),*) => {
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

        /// Evaluates `$body` with `$behaviour` bound to the leaf's own type.
        macro_rules! with_leaf {
            ($dollar leaf:expr, $dollar behaviour:ident => $dollar body:expr) => {
                match $dollar leaf {
                    $(Leaf::$name($dollar behaviour) => $dollar body,)*
                }
            };
        }
        pub(super) use with_leaf;
    };
}
leaves!(
    $ Wave, Orbit, Path, Accelerate, Speed, Aim, Chase, Homing, Arrive, Flee, Wander, Avoid, Flock,
    Fire, Script, Coast
);

impl Leaf {
    /// Whether it does nothing without a target.
    pub fn needs_target(&self) -> bool {
        match self {
            Self::Chase(_) | Self::Homing(_) | Self::Arrive(_) | Self::Flee(_) => true,
            Self::Orbit(orbit) => orbit.around_target,
            Self::Aim(aim) => aim.mode == AimMode::Target,
            Self::Fire(fire) => fire.aim == AimMode::Target,
            _ => false,
        }
    }

    /// Whether it may make use of a target.
    pub fn uses_target(&self) -> bool {
        self.needs_target() || matches!(self, Self::Avoid(_) | Self::Script(_))
    }

    /// Whether a slice reads how its target moves, as well as where it is.
    pub(super) fn tracks_target(&self) -> bool {
        match self {
            Self::Chase(Chase { lead, .. })
            | Self::Homing(Homing { lead, .. })
            | Self::Arrive(Arrive { lead, .. })
            | Self::Flee(Flee { lead, .. }) => *lead,
            Self::Orbit(orbit) => orbit.around_target,
            _ => false,
        }
    }

    /// The steady acceleration that it gives.
    pub(super) fn gravity(&self) -> Vec2 {
        match self {
            Self::Accelerate(accelerate) => accelerate.gravity,
            _ => Vec2::ZERO,
        }
    }

    /// Whether it steers through the air, and so can't be kept to the ground.
    pub(super) fn flies(&self) -> bool {
        match self {
            Self::Homing(_) => true,
            Self::Orbit(orbit) => orbit.around_target,
            Self::Path(path) => path.absolute,
            _ => false,
        }
    }

    /// Seconds that it lasts if its motion's duration is zero.
    pub(super) fn default_duration(&self) -> f32 {
        match self {
            Self::Speed(speed) => speed.curve.as_ref().map_or(0.0, |curve| curve.seconds),
            Self::Aim(_) => 0.0,
            _ => f32::INFINITY,
        }
    }
}
