//! Declares `ShotPath` and `ShotPath3D`.

use arcade_motion_core::predict::PathContact;
use godot::prelude::*;

use super::bodies::object_of;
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
            /// [code]normal[/code] (pointing at the body), [code]collider[/code] and
            /// [code]body_position[/code] (where the body is at that moment). Rolling on is no new contact.
            #[var(get, no_set)]
            contacts: PhantomVar<Array<VarDictionary>>,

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
                    certain_ticks: PhantomVar::default(),
                    result,
                    packed: Default::default(),
                })
            }
        }

        #[godot_api]
        impl $class {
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
                    .map(|contact| self.result.keys.entry(contact))
                    .collect()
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

/// The keys of a contact's dictionary, which would cost more to make than to use.
pub struct ContactKeys([Variant; 5]);

impl Default for ContactKeys {
    fn default() -> Self {
        let keys = ["tick", "position", "normal", "collider", "body_position"];
        Self(keys.map(|key| StringName::from(key).to_variant()))
    }
}

impl ContactKeys {
    /// A contact as scripts see it.
    pub fn entry<V: Copy + ToEngine<Engine: ToGodot>>(
        &self,
        contact: &PathContact<V>,
    ) -> VarDictionary {
        let values = [
            (contact.tick as i64).to_variant(),
            contact.position.engine().to_variant(),
            contact.normal.engine().to_variant(),
            object_of::<Object>(contact.collider).to_variant(),
            contact.body_position.engine().to_variant(),
        ];
        let mut entry = VarDictionary::new();
        for (key, value) in self.0.iter().zip(&values) {
            entry.set(key, value);
        }
        entry
    }
}
