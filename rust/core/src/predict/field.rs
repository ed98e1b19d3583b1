//! Gravity and damp: how areas set them, and what they do to a body in one tick.

use std::ops::Add;

use crate::math::Vector;

/// What is left of a speed after `step` seconds of `damp`.
#[inline]
pub fn damp_factor(damp: f32, step: f32) -> f32 {
    (1.0 - step * damp).max(0.0)
}

/// Flight with nothing in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ballistics<V> {
    /// Scaled gravity plus constant force over mass, in units/s².
    pub acceleration: V,
    /// Total linear damp, per second.
    pub damp: f32,
    /// Length of a tick in seconds: the time scale over the tick rate.
    pub step: f32,
}

impl<V: Vector> Ballistics<V> {
    /// The velocity one tick later. The body then moves by that velocity for the whole tick.
    #[inline]
    pub fn accelerate(&self, velocity: V) -> V {
        velocity * damp_factor(self.damp, self.step) + self.acceleration * self.step
    }
}

/// How an area's value meets those of areas of lower priority, and the world's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SpaceOverride {
    /// It has no effect.
    #[default]
    Disabled,
    /// It adds to the total.
    Combine,
    /// It adds to the total, and all below it are ignored.
    CombineReplace,
    /// It is the total.
    Replace,
    /// It discards the total so far, and all below it add to it.
    ReplaceCombine,
}

impl SpaceOverride {
    /// From the engine's `SpaceOverride` number.
    pub fn from_index(index: i32) -> Self {
        match index {
            1 => Self::Combine,
            2 => Self::CombineReplace,
            3 => Self::Replace,
            4 => Self::ReplaceCombine,
            _ => Self::Disabled,
        }
    }

    fn total<T: Default + Add<Output = T>>(layers: impl Iterator<Item = (Self, T)>, world: T) -> T {
        let mut total = T::default();
        for (mode, value) in layers {
            match mode {
                Self::Disabled => {}
                Self::Combine => total = total + value,
                Self::CombineReplace => return total + value,
                Self::Replace => return value,
                Self::ReplaceCombine => total = value,
            }
        }
        total + world
    }
}

/// The pull of an area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gravity<V> {
    /// The same acceleration everywhere.
    Uniform(V),
    /// Towards a point.
    Point {
        /// The point, in world space.
        centre: V,
        /// The acceleration at `unit_distance`.
        strength: f32,
        /// If above zero, the pull falls with the square of distance; else it is constant.
        unit_distance: f32,
    },
}

impl<V: Vector> Gravity<V> {
    /// The acceleration at `position`.
    #[inline]
    pub fn at(&self, position: V) -> V {
        match *self {
            Self::Uniform(acceleration) => acceleration,
            Self::Point {
                centre,
                strength,
                unit_distance,
            } => {
                let offset = centre - position;
                let squared = offset.dot(offset);
                let pull = if unit_distance > 0.0 && squared > 0.0 {
                    strength * unit_distance * unit_distance / squared
                } else {
                    strength
                };
                offset.normalize_or_zero() * pull
            }
        }
    }
}

/// What an area does to the bodies in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AreaEffect<V> {
    /// Higher priorities are applied first.
    pub priority: i32,
    /// Its gravity.
    pub gravity: (SpaceOverride, Gravity<V>),
    /// Its linear damp, per second.
    pub linear_damp: (SpaceOverride, f32),
    /// Its angular damp, per second.
    pub angular_damp: (SpaceOverride, f32),
    /// Whether the engine's last step found the shot body in it, if it is there. An area acts on
    /// a body only from the step after the one that finds it.
    pub has_found_shot: bool,
}

impl<V: Vector> AreaEffect<V> {
    /// That of an area which only detects bodies.
    pub const NONE: Self = Self {
        priority: 0,
        gravity: (SpaceOverride::Disabled, Gravity::Uniform(V::ZERO)),
        linear_damp: (SpaceOverride::Disabled, 0.0),
        angular_damp: (SpaceOverride::Disabled, 0.0),
        has_found_shot: true,
    };

    /// Whether it changes anything.
    #[inline]
    pub fn acts(&self) -> bool {
        [self.gravity.0, self.linear_damp.0, self.angular_damp.0] != [SpaceOverride::Disabled; 3]
    }
}

/// Gravity and damp at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Field<V> {
    /// In units/s².
    pub gravity: V,
    /// Per second.
    pub linear_damp: f32,
    /// Per second.
    pub angular_damp: f32,
}

impl<V: Vector> Field<V> {
    /// This field as a body feels it, with its own gravity scale and damp.
    #[inline]
    pub fn felt(self, gravity_scale: f32, linear: BodyDamp, angular: BodyDamp) -> Self {
        Self {
            gravity: self.gravity * gravity_scale,
            linear_damp: linear.total(self.linear_damp),
            angular_damp: angular.total(self.angular_damp),
        }
    }
}

/// Gravity and damp of a physics space, outside every area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpaceField<V> {
    /// A space's gravity may pull towards a point, as an area's may.
    pub gravity: Gravity<V>,
    /// Per second.
    pub linear_damp: f32,
    /// Per second.
    pub angular_damp: f32,
}

impl<V: Vector> SpaceField<V> {
    /// The same everywhere.
    pub fn uniform(gravity: V, linear_damp: f32, angular_damp: f32) -> Self {
        Self {
            gravity: Gravity::Uniform(gravity),
            linear_damp,
            angular_damp,
        }
    }

    /// Whether it is the same everywhere.
    pub fn is_uniform(&self) -> bool {
        matches!(self.gravity, Gravity::Uniform(_))
    }

    /// The field at `position`, outside every area.
    #[inline]
    pub fn at(&self, position: V) -> Field<V> {
        Field {
            gravity: self.gravity.at(position),
            linear_damp: self.linear_damp,
            angular_damp: self.angular_damp,
        }
    }

    /// The field at `position` inside `areas`, which come highest priority first.
    pub fn inside<'a>(
        &self,
        areas: impl Iterator<Item = &'a AreaEffect<V>> + Clone,
        position: V,
    ) -> Field<V>
    where
        V: 'a,
    {
        let pulls = areas
            .clone()
            .map(|area| (area.gravity.0, area.gravity.1.at(position)));
        Field {
            gravity: SpaceOverride::total(pulls, self.gravity.at(position)),
            linear_damp: SpaceOverride::total(
                areas.clone().map(|a| a.linear_damp),
                self.linear_damp,
            ),
            angular_damp: SpaceOverride::total(areas.map(|a| a.angular_damp), self.angular_damp),
        }
    }
}

/// A body's own linear or angular damp.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyDamp {
    /// Per second.
    pub value: f32,
    /// Whether it stands in for the field's damp instead of adding to it.
    pub replaces: bool,
}

impl BodyDamp {
    /// The damp that the body feels where the field's is `field`.
    #[inline]
    pub fn total(self, field: f32) -> f32 {
        if self.replaces {
            self.value
        } else {
            field + self.value
        }
    }
}
