//! Drawing the handles, and dragging one with the mouse.

use glam::Vec2;
use godot::classes::{
    Control, EditorInterface, InputEvent, InputEventKey, InputEventMouse, InputEventMouseButton,
};
use godot::global::{Key, MouseButton};

use super::handles::DragHandle;
use crate::runtime::prelude::*;

/// How near the pointer must be to take hold, px.
const REACH: f32 = 10.0;
const INK: Color = Color::from_rgb(0.08, 0.09, 0.12);

struct HandleDrag {
    handle: DragHandle,
    before: Variant,
    /// From the pointer to the handle.
    grip: Vec2,
}

#[derive(Default)]
pub struct Handles {
    pub all: Vec<DragHandle>,
    hovered: Option<usize>,
    drag: Option<HandleDrag>,
}

impl Handles {
    /// Returns whether the event was used up, and whether the handles need drawing again.
    pub fn take_input(&mut self, event: Gd<InputEvent>, ui_scale: f32) -> (bool, bool) {
        self.drag.take_if(|drag| {
            !drag.handle.object.is_instance_valid() || !drag.handle.node.is_instance_valid()
        });
        let button = event.clone().try_cast::<InputEventMouseButton>().ok();
        let button = button.map(|button| (button.get_button_index(), button.is_pressed()));
        let key = event.clone().try_cast::<InputEventKey>().ok();
        let is_escape = key.is_some_and(|key| key.get_keycode() == Key::ESCAPE);
        let pointer = event
            .try_cast::<InputEventMouse>()
            .ok()
            .map(|mouse| mouse.get_position().glam());

        if let Some(mut drag) = self.drag.take() {
            let DragHandle {
                object,
                property,
                value_at,
                ..
            } = &mut drag.handle;
            match (button, pointer) {
                _ if is_escape => object.set(*property, &drag.before),
                (Some((MouseButton::RIGHT, true)), _) => object.set(*property, &drag.before),
                (Some((MouseButton::LEFT, false)), _) => drag.commit(),
                (None, Some(pointer)) => {
                    object.set(*property, &value_at(pointer + drag.grip));
                    self.drag = Some(drag);
                }
                _ => self.drag = Some(drag),
            }
            return (true, true);
        }

        let Some(pointer) = pointer else {
            return (false, false);
        };
        let distances = self
            .all
            .iter()
            .map(|handle| handle.position.distance(pointer))
            .enumerate();
        let near = distances.filter(|(_, distance)| *distance <= REACH * ui_scale);
        let nearest = near
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index);
        let has_changed = std::mem::replace(&mut self.hovered, nearest) != nearest;
        if let Some(index) = nearest.filter(|_| button == Some((MouseButton::LEFT, true))) {
            let handle = self.all.remove(index);
            let (before, grip) = (
                handle.object.get(handle.property),
                handle.position - pointer,
            );
            self.drag = Some(HandleDrag {
                handle,
                before,
                grip,
            });
            return (true, true);
        }
        (false, has_changed)
    }

    pub fn draw(&self, overlay: &mut Gd<Control>, ui_scale: f32) {
        let pointer = overlay.get_local_mouse_position().glam();
        let lit = self.all.iter().position(|handle| match &self.drag {
            Some(drag) => {
                drag.handle.title == handle.title
                    && drag.handle.object.instance_id_unchecked() == handle.object.instance_id()
            }
            None => handle.position.distance(pointer) <= REACH * ui_scale,
        });
        for (index, handle) in self.all.iter().enumerate() {
            let place = handle.position.engine();
            let is_lit = lit == Some(index);
            overlay
                .draw_dashed_line_ex(
                    handle.anchor.engine(),
                    place,
                    Color::WHITE.with_alpha(if is_lit { 0.9 } else { 0.45 }),
                )
                // A handle that is far off the screen would need millions of dashes.
                .dash((4.0 * ui_scale).max(handle.anchor.distance(handle.position) / 1000.0))
                .done();
            let radius = if is_lit { 6.5 } else { 5.0 };
            for (radius, color) in [(radius + 1.5, INK), (radius, Color::WHITE)] {
                overlay
                    .draw_circle_ex(place, radius * ui_scale, color)
                    .antialiased(true)
                    .done();
            }
        }
        if let Some(handle) = lit.map(|index| &self.all[index]) {
            label(overlay, handle, ui_scale);
        }
    }
}

fn label(overlay: &mut Gd<Control>, handle: &DragHandle, ui_scale: f32) {
    let value = handle.object.get(handle.property);
    let text = match (value.try_to::<f32>(), handle.title) {
        (Ok(frequency), "Wavelength") => format!("Wavelength (frequency {frequency})"),
        (Ok(number), title) => format!("{title} {number}"),
        (Err(_), title) => format!("{title} {value}"),
    };
    caption(
        overlay,
        handle.position + Vec2::new(12.0, -10.0) * ui_scale,
        &text,
    );
}

/// Writes `text` so that it can be read over anything.
pub fn caption(overlay: &mut Gd<Control>, place: Vec2, text: &str) {
    let Some(font) = overlay.get_theme_default_font() else {
        return;
    };
    let (place, size) = (place.engine(), overlay.get_theme_default_font_size());
    overlay
        .draw_string_outline_ex(&font, place, text)
        .font_size(size)
        .size(6)
        .modulate(INK)
        .done();
    overlay
        .draw_string_ex(&font, place, text)
        .font_size(size)
        .done();
}

impl HandleDrag {
    /// Makes the whole drag one step of the scene's history.
    fn commit(self) {
        let DragHandle {
            title,
            node,
            object,
            property,
            ..
        } = self.handle;
        let after = object.get(property);
        let history = EditorInterface::singleton().get_editor_undo_redo();
        let Some(mut history) = history.filter(|_| after != self.before) else {
            return;
        };
        history
            .create_action_ex(&format!("Drag {title}"))
            .custom_context(&node)
            .done();
        // A motion that has a file of its own would otherwise go into the global history.
        history.force_fixed_history();
        history.add_do_property(&object, property, &after);
        history.add_undo_property(&object, property, &self.before);
        history.commit_action();
    }
}
