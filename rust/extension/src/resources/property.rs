//! The types of properties that hold motions. The motion classes have no common base, so these
//! tell the inspector to offer each of them.

use arcade_motion_core::motion::Motion;
use godot::builtin::AnyArray;
use godot::meta::conv::ByValue;
use godot::meta::shape::{ClassHeritage, GodotShape};
use godot::register::info::{ParamMetadata, PropertyHint, PropertyHintInfo, PropertyUsageFlags};
use godot::register::property::SimpleVar;

use super::{MUST_BE_A_MOTION, Reader, is_motion, motion_classes};
use crate::runtime::prelude::*;
use crate::runtime::stored::Stored;

macro_rules! property_type {
    ($type:ident($via:ty), $shape:expr) => {
        impl GodotConvert for $type {
            type Via = $via;

            fn godot_shape() -> GodotShape {
                $shape
            }
        }

        impl ToGodot for $type {
            type Pass = ByValue;

            fn to_godot(&self) -> $via {
                self.0.clone()
            }
        }

        impl FromGodot for $type {
            fn try_from_godot(value: $via) -> Result<Self, ConvertError> {
                Ok(Self(value))
            }
        }

        impl SimpleVar for $type {}
        impl Export for $type {}
    };
}

/// A `motion` property. It is stored as a [`MotionRef`](super::MotionRef).
#[derive(Clone, Debug)]
pub struct MotionResource(pub Option<Gd<Resource>>);

property_type!(
    MotionResource(Option<Gd<Resource>>),
    GodotShape::Class {
        class_id: Resource::class_id(),
        heritage: ClassHeritage::DynResource {
            implementors: motion_classes()
        },
        is_nullable: true,
    }
);

/// A `motions` property. Scripts may give it any array, typed or not, and edit it in place.
#[derive(Clone, Debug)]
pub struct MotionList(AnyArray);

property_type!(MotionList(AnyArray), {
    let names: Vec<_> = motion_classes().iter().map(ToString::to_string).collect();
    let (object, resource) = (VariantType::OBJECT.ord(), PropertyHint::RESOURCE_TYPE.ord());
    GodotShape::Custom {
        variant_type: VariantType::ARRAY,
        var_hint: PropertyHintInfo::none(),
        export_hint: PropertyHintInfo {
            hint: PropertyHint::TYPE_STRING,
            hint_string: GString::from(&format!("{object}/{resource}:{}", names.join(","))),
        },
        class_name: None,
        usage_flags: PropertyUsageFlags::NONE,
        metadata: ParamMetadata::NONE,
    }
});

impl Default for MotionList {
    fn default() -> Self {
        Self(VarArray::new().upcast_any_array())
    }
}

impl MotionList {
    /// The usable motions. `class` is the resource that holds the list.
    pub(super) fn read(&self, class: &str, reader: &mut Reader) -> Vec<Motion> {
        let read = |(index, slot): (usize, Variant)| {
            let Ok(resource) = slot.try_to() else {
                reader.report(format!(
                    "Slot {index} of a {class} is empty, and is skipped. Put a motion in it."
                ));
                return None;
            };
            reader.read(&resource)
        };
        self.0.iter_shared().enumerate().filter_map(read).collect()
    }

    /// Changes when the array is edited in place.
    pub(super) fn fingerprint(&self) -> u32 {
        self.0.hash_u32()
    }
}

impl Stored<MotionList> for MotionList {
    fn to_property(&self) -> Self {
        self.clone()
    }

    fn from_property(list: &Self) -> Result<Self, String> {
        let fits = |slot: Variant| {
            slot.try_to::<Option<Gd<Resource>>>()
                .is_ok_and(|slot| slot.is_none_or(|motion| is_motion(&motion)))
        };
        if !list.0.iter_shared().all(fits) {
            return Err(format!("an array in which each is {MUST_BE_A_MOTION}"));
        }
        // A copy, so that a duplicated resource does not share its list with the original.
        Ok(Self(
            list.0
                .iter_shared()
                .collect::<VarArray>()
                .upcast_any_array(),
        ))
    }
}
