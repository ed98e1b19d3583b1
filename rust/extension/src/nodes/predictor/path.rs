//! Declares `ShotPath` and `ShotPath3D`.

use arcade_motion_core::predict::{AreaEntry, DoubtReason, PathContact};
use godot::prelude::*;

use super::calls::PathResult;
use crate::runtime::convert::ToEngine;

/// Takes the first line of the class's help, then core's vector, the packed array and the node type.
macro_rules! path_class {
    (
        $(#[$($attribute:tt)*])*
        pub struct $class:ident { $vector:ident, $packed:ident, $node:ident }
    ) => {
        $(#[$($attribute)*])*
        ///
        /// All positions are global. A path does not change once it is made, and is empty if the predictor
        /// had no usable body.
        #[derive(GodotClass)]
        #[class(base = RefCounted, init, tool)]
        pub struct $class {
            /// The body's position after each physics step. Index 0 is now, and index [code]k[/code] is
            /// [code]k[/code] steps after launch. A body that stops early stays where it stopped.
            #[var(get, no_set)]
            positions: PhantomVar<$packed>,

            /// Points along the way, the predictor's [code]point_spacing[/code] apart, for drawing it
            /// yourself. Both ends and every bounce are among them, and the spacing starts afresh at a bounce.
            #[var(get, no_set)]
            points: PhantomVar<$packed>,

            /// What the body hits, in order. Each is a dictionary of [code]tick[/code] (the first index of
            /// [member positions] after the hit), [code]position[/code] (the point touched),
            /// [code]normal[/code] (pointing at the body), [code]collider[/code],
            /// [code]body_position[/code] (where the body is at that moment) and [code]speed[/code] (how fast
            /// the two close along the normal, which is little for a roll). Rolling on is no new contact.
            #[var(get, no_set)]
            contacts: PhantomVar<Array<VarDictionary>>,

            /// The areas that are entered, in order. Each is a dictionary of [code]tick[/code] (the first
            /// index of [member positions] inside it), [code]area[/code] and [code]body[/code]. That is the
            /// body that is shot or one that it moves, and is null for a projectile that is yet to be spawned.
            #[var(get, no_set)]
            areas: PhantomVar<Array<VarDictionary>>,

            /// Why the path stops being certain: one of the [code]DOUBT_[/code] constants.
            #[var(get, no_set)]
            doubt_reason: PhantomVar<i64>,

            /// The body or area that [member doubt_reason] is about, or null if there is none.
            #[var(get, no_set)]
            doubt_collider: PhantomVar<Option<Gd<Object>>>,

            /// Positions at indices below this can be trusted. The rest hang on something that can't be
            /// known in advance, and are a best guess. It equals the size of [member positions] if all
            /// are certain.
            #[var(get, no_set)]
            certain_ticks: PhantomVar<i64>,

            result: PathResult<$vector>,
            /// The positions and the points. Made on first use, since a script that loops over an index
            /// reads the property each time.
            packed: [std::sync::OnceLock<$packed>; 2],
        }

        impl $class {
            pub fn of(result: PathResult<$vector>) -> Gd<Self> {
                Gd::from_object(Self {
                    positions: PhantomVar::default(),
                    points: PhantomVar::default(),
                    contacts: PhantomVar::default(),
                    areas: PhantomVar::default(),
                    doubt_reason: PhantomVar::default(),
                    doubt_collider: PhantomVar::default(),
                    certain_ticks: PhantomVar::default(),
                    result,
                    packed: Default::default(),
                })
            }
        }

        #[godot_api]
        impl $class {
            /// All of the path is certain.
            #[constant]
            const DOUBT_NONE: i64 = 0;
            /// The shot hangs on the engine's rounding, or on the order in which it takes its contacts.
            #[constant]
            const DOUBT_SENSITIVE: i64 = 1;
            /// A script takes part in a body's motion. See the predictor's [code]trust_scripts[/code].
            #[constant]
            const DOUBT_SCRIPT: i64 = 2;
            /// A joint holds a body.
            #[constant]
            const DOUBT_JOINT: i64 = 3;
            /// Something whose motion can't be foreseen may be in the way.
            #[constant]
            const DOUBT_MOVING: i64 = 4;
            /// The shot meets a shape or a kind of body whose contacts can't be predicted.
            #[constant]
            const DOUBT_SHAPE: i64 = 5;
            /// Continuous collision detection steps in.
            #[constant]
            const DOUBT_CCD: i64 = 6;
            /// More bodies or shapes are near than one prediction takes in.
            #[constant]
            const DOUBT_CROWDED: i64 = 7;
            /// The physics engine, or this version of it, can't be predicted here.
            #[constant]
            const DOUBT_ENGINE: i64 = 8;

            /// [member doubt_reason] and [member doubt_collider] as an English sentence, for debugging. It
            /// is empty if all of the path is certain.
            #[func]
            fn describe_doubt(&self) -> GString {
                let collider = self.get_doubt_collider().and_then(|object| object.try_cast::<Node>().ok());
                match (describe(self.result.path.doubt.map(|doubt| doubt.reason)).1, collider) {
                    ("", _) => GString::new(),
                    (text, Some(node)) => GString::from(&format!("{text}: \"{}\".", node.get_name())),
                    (text, None) => GString::from(&format!("{text}.")),
                }
            }

            /// The positions of a body that the shot sets moving, indexed like [member positions]. Empty if
            /// the shot leaves that body alone.
            #[func]
            fn get_positions_of(&self, other_body: Option<Gd<Node>>) -> $packed {
                match other_body.map(|body| id_of(body.instance_id())) {
                    Some(id) if id == self.result.body => self.get_positions(),
                    id => id
                        .and_then(|id| self.result.path.track_of(id))
                        .map(|track| pack_vectors(&track.positions))
                        .unwrap_or_default(),
                }
            }

            /// The other bodies that the shot sets moving, directly or through one another.
            #[func]
            fn get_moved_bodies(&self) -> Array<Gd<$node>> {
                self.result.path
                    .others
                    .iter()
                    .filter_map(|track| object_of(track.body))
                    .collect()
            }

            /// Returns [member positions].
            #[func]
            fn get_positions(&self) -> $packed {
                self.packed[0]
                    .get_or_init(|| pack_vectors(&self.result.path.positions))
                    .clone()
            }

            /// Returns [member points].
            #[func]
            fn get_points(&self) -> $packed {
                let spaced = || {
                    self.result.path
                        .points(self.result.spacing)
                        .iter()
                        .map(|point| point.position.engine())
                        .collect()
                };
                self.packed[1].get_or_init(spaced).clone()
            }

            /// Returns [member contacts].
            #[func]
            fn get_contacts(&self) -> Array<VarDictionary> {
                self.result.path
                    .contacts
                    .iter()
                    .map(|contact| self.result.contact_entry(contact))
                    .collect()
            }

            /// Returns [member areas].
            #[func]
            fn get_areas(&self) -> Array<VarDictionary> {
                let entries = self.result.path.areas.iter();
                entries.map(|entry| self.result.area_entry(entry)).collect()
            }

            /// Returns [member doubt_reason].
            #[func]
            fn get_doubt_reason(&self) -> i64 {
                describe(self.result.path.doubt.map(|doubt| doubt.reason)).0
            }

            /// Returns [member doubt_collider].
            #[func]
            fn get_doubt_collider(&self) -> Option<Gd<Object>> {
                self.result.object(self.result.path.doubt?.collider)
            }

            /// Returns [member certain_ticks].
            #[func]
            fn get_certain_ticks(&self) -> i64 {
                self.result.path.certain_ticks as i64
            }
        }
    };
}
pub(super) use path_class;

/// The number of a path's `DOUBT_` constant, and what it means.
pub fn describe(reason: Option<DoubtReason>) -> (i64, &'static str) {
    match reason {
        None => (0, ""),
        Some(DoubtReason::Sensitive) => (
            1,
            "The engine's rounding or order of contacts decides the rest",
        ),
        Some(DoubtReason::Script) => (2, "A script takes part in a body's motion"),
        Some(DoubtReason::Joint) => (3, "A joint holds a body"),
        Some(DoubtReason::Moving) => (4, "Something that moves may be in the way"),
        Some(DoubtReason::Shape) => (5, "A shape's contacts can't be predicted"),
        Some(DoubtReason::Ccd) => (6, "Continuous collision detection steps in"),
        Some(DoubtReason::Crowded) => (7, "Too many bodies are near"),
        Some(DoubtReason::Engine) => (8, "The physics engine can't be predicted here"),
    }
}

/// The keys of a path's dictionaries, which would cost more to make than to use.
pub struct EntryKeys {
    contact: [Variant; 6],
    area: [Variant; 3],
}

impl Default for EntryKeys {
    fn default() -> Self {
        let key = |key| StringName::from(key).to_variant();
        Self {
            contact: [
                "tick",
                "position",
                "normal",
                "collider",
                "body_position",
                "speed",
            ]
            .map(key),
            area: ["tick", "area", "body"].map(key),
        }
    }
}

fn dictionary(keys: &[Variant], values: &[Variant]) -> VarDictionary {
    let mut entry = VarDictionary::new();
    for (key, value) in keys.iter().zip(values) {
        entry.set(key, value);
    }
    entry
}

impl<V: Copy + ToEngine<Engine: ToGodot>> PathResult<V> {
    /// A contact as scripts see it.
    pub fn contact_entry(&self, contact: &PathContact<V>) -> VarDictionary {
        let values = [
            (contact.tick as i64).to_variant(),
            contact.position.engine().to_variant(),
            contact.normal.engine().to_variant(),
            self.object(contact.collider).to_variant(),
            contact.body_position.engine().to_variant(),
            contact.speed.to_variant(),
        ];
        dictionary(&self.keys.contact, &values)
    }

    /// The entering of an area as scripts see it.
    pub fn area_entry(&self, entry: &AreaEntry) -> VarDictionary {
        let values = [
            (entry.tick as i64).to_variant(),
            self.object(entry.area).to_variant(),
            self.object(entry.body).to_variant(),
        ];
        dictionary(&self.keys.area, &values)
    }
}
