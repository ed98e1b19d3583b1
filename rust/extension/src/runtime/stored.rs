//! How a property's Godot value is kept in a state struct.

use glam::{Vec2, Vec3};
use godot::prelude::*;

use super::convert::{ToEngine, ToGlam};

/// A field that Godot sees as a `Property`. Every integer property is an `i64`, because gdext
/// panics when a larger number reaches a narrower type.
pub trait Stored<Property>: Sized {
    fn to_property(&self) -> Property;

    /// The error is the rule that the value broke, to follow "it must be".
    fn from_property(value: &Property) -> Result<Self, String>;
}

fn finite<T>(is_finite: bool, value: T) -> Result<T, String> {
    is_finite.then_some(value).ok_or_else(|| "finite".into())
}

macro_rules! stored_as_is {
    ($($type:ty),*) => {$(
        impl Stored<$type> for $type {
            fn to_property(&self) -> $type {
                Clone::clone(self)
            }

            fn from_property(value: &$type) -> Result<Self, String> {
                Ok(Clone::clone(value))
            }
        }
    )*};
}
stored_as_is!(bool, StringName, GString, NodePath);

macro_rules! stored_finite {
    ($($property:ty as $field:ty: $read:expr, $write:expr;)*) => {$(
        impl Stored<$property> for $field {
            fn to_property(&self) -> $property {
                $read(*self)
            }

            fn from_property(value: &$property) -> Result<Self, String> {
                finite(value.is_finite(), $write(*value))
            }
        }
    )*};
}
stored_finite! {
    f32 as f32: std::convert::identity, std::convert::identity;
    Rect2 as Rect2: std::convert::identity, std::convert::identity;
    Vector2 as Vec2: Vec2::engine, Vector2::glam;
    Vector3 as Vec3: Vec3::engine, Vector3::glam;
}

macro_rules! stored_integer {
    ($($type:ty),*) => {$(
        impl Stored<i64> for $type {
            fn to_property(&self) -> i64 {
                i64::try_from(*self).unwrap_or(i64::MAX)
            }

            fn from_property(value: &i64) -> Result<Self, String> {
                Self::try_from(*value).map_err(|_| format!("from {} to {}", Self::MIN, Self::MAX))
            }
        }
    )*};
}
stored_integer!(i32, u32, usize);

impl Stored<Color> for Color {
    fn to_property(&self) -> Color {
        *self
    }

    fn from_property(value: &Color) -> Result<Self, String> {
        let parts = [value.r, value.g, value.b, value.a];
        finite(parts.iter().all(|part| part.is_finite()), *value)
    }
}

impl<T: Inherits<Resource>> Stored<Option<Gd<T>>> for Option<Gd<T>> {
    fn to_property(&self) -> Self {
        self.clone()
    }

    fn from_property(value: &Self) -> Result<Self, String> {
        Ok(value.clone())
    }
}

/// A field as its property: by [`Stored`], or for an enum by its listed numbers.
macro_rules! to_property {
    ($stored:ident) => {
        $crate::runtime::stored::Stored::to_property($stored)
    };
    ($stored:ident, $enum:ident { $($variant:ident = $number:tt),+ }) => {
        match $stored {
            $($enum::$variant => $number,)+
        }
    };
}

/// The other way.
macro_rules! from_property {
    ($value:ident) => {
        $crate::runtime::stored::Stored::from_property(&$value)
    };
    ($value:ident, $enum:ident { $($variant:ident = $number:tt),+ }) => {
        match $value {
            $($number => Ok($enum::$variant),)+
            _ => Err(format!(
                "one of {}",
                [$(concat!($number, " (", stringify!($variant), ")")),+].join(", ")
            )),
        }
    };
}
pub(crate) use {from_property, to_property};
