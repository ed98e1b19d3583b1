//! The entries under Editor Settings > Editors > Arcade Motion.

use godot::classes::{EditorInterface, EditorSettings};
use godot::register::info::PropertyHint;

use super::preview_sim::RATE;
use crate::runtime::prelude::*;

const PREVIEWS: &str = "editors/arcade_motion/previews";
const SECONDS: &str = "editors/arcade_motion/preview_seconds";
const GHOSTS: &str = "editors/arcade_motion/moving_ghosts";

#[derive(Clone, Copy, Default, PartialEq)]
pub struct PreviewSettings {
    pub shows_selected: bool,
    pub shows_others: bool,
    pub has_ghosts: bool,
    /// How many steps a simulation takes.
    pub steps: usize,
}

fn store() -> Option<Gd<EditorSettings>> {
    EditorInterface::singleton().get_editor_settings()
}

impl PreviewSettings {
    pub fn register() {
        let Some(mut store) = store() else { return };
        let entries = [
            (
                PREVIEWS,
                0.to_variant(),
                PropertyHint::ENUM,
                "All Nodes,Selected Nodes,Off",
            ),
            (
                SECONDS,
                6.0.to_variant(),
                PropertyHint::RANGE,
                "1,60,0.5,suffix:s",
            ),
            (GHOSTS, true.to_variant(), PropertyHint::NONE, ""),
        ];
        for (name, default, hint, hint_string) in entries {
            if !store.has_setting(name) {
                store.set_setting(name, &default);
            }
            store.set_initial_value(name, &default, false);
            let mut info = VarDictionary::new();
            info.set("name", name);
            info.set("type", default.get_type().ord());
            info.set("hint", hint.ord());
            info.set("hint_string", hint_string);
            store.add_property_info(&info);
        }
    }

    pub fn read() -> Option<Self> {
        let store = store()?;
        let previews: i64 = store.get_setting(PREVIEWS).try_to_relaxed().ok()?;
        let seconds: f64 = store.get_setting(SECONDS).try_to_relaxed().ok()?;
        Some(Self {
            shows_selected: previews <= 1,
            shows_others: previews == 0,
            has_ghosts: store.get_setting(GHOSTS).booleanize(),
            steps: ((seconds.clamp(1.0, 60.0) * RATE) as usize).max(1),
        })
    }
}
