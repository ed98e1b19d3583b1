//! Turning mouse and touch events into drags.

use std::rc::Rc;

use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{
    InputEvent, InputEventMouseButton, InputEventMouseMotion, InputEventScreenDrag,
    InputEventScreenTouch,
};
use godot::global::MouseButton;
use godot::prelude::*;

/// A drag shorter than this is a click, and launches nothing. In the viewport's pixels.
const SHORTEST_DRAG: f32 = 6.0;

/// A moment of a drag. Positions are in the viewport's pixels.
#[derive(Clone, Copy, Debug)]
pub enum Drag {
    /// The pointer went down here. The handler's answer says whether a drag starts.
    Pressed(Vector2),
    Moved {
        from: Vector2,
        to: Vector2,
    },
    /// Follows a `Moved` to the place of release.
    Released,
    /// By a right click, `ui_cancel`, a pause, a lost focus, or a release with no drag.
    Canceled,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pointer {
    Mouse,
    Finger(i32),
}

enum PointerPhase {
    Down,
    Move,
    Up,
    Lost,
}

/// The hidden child through which a shot predictor hears the pointer, so that a script on the
/// predictor is free to define its own input callbacks.
#[derive(GodotClass)]
#[class(base = Node, init, internal)]
pub struct ShotDragListener {
    handler: Option<Rc<dyn Fn(Drag) -> bool>>,
    held: Option<(Pointer, Vector2)>,
    base: Base<Node>,
}

impl ShotDragListener {
    /// Adds a listener to `parent`. `handler` is called with nothing borrowed.
    pub fn attach(parent: &mut Gd<Node>, handler: impl Fn(Drag) -> bool + 'static) {
        let mut listener = Self::new_alloc();
        listener.bind_mut().handler = Some(Rc::new(handler));
        parent
            .add_child_ex(&listener)
            .internal(InternalMode::BACK)
            .done();
    }

    fn tell(this: &Gd<Self>, drag: Drag) -> bool {
        let handler = this
            .is_instance_valid()
            .then(|| this.bind().handler.clone())
            .flatten();
        handler.is_some_and(|handler| handler(drag))
    }

    fn consume(this: &Gd<Self>) {
        if this.is_instance_valid()
            && let Some(mut viewport) = this.get_viewport()
        {
            viewport.set_input_as_handled();
        }
    }
}

#[godot_api]
impl INode for ShotDragListener {
    /// A drag starts only where no control has taken the press.
    #[func(gd_self)]
    fn unhandled_input(mut this: Gd<Self>, event: Gd<InputEvent>) {
        if let Some((pointer, PointerPhase::Down, position)) = classify(&event)
            && this.bind().held.is_none()
            && Self::tell(&this, Drag::Pressed(position))
            && this.is_instance_valid()
        {
            this.bind_mut().held = Some((pointer, position));
            Self::consume(&this);
        }
    }

    /// Once started, it goes on over controls too.
    #[func(gd_self)]
    fn input(mut this: Gd<Self>, event: Gd<InputEvent>) {
        let Some((held, from)) = this.bind().held else {
            return;
        };
        let is_right_click = |button: Gd<InputEventMouseButton>| {
            button.is_pressed() && button.get_button_index() == MouseButton::RIGHT
        };
        let is_called_off = event.is_action_pressed("ui_cancel")
            || event.clone().try_cast().is_ok_and(is_right_click);
        let (phase, to) = match classify(&event) {
            _ if is_called_off => (PointerPhase::Lost, from),
            Some((pointer, phase, to)) if pointer == held => (phase, to),
            _ => return,
        };
        if !matches!(phase, PointerPhase::Move) {
            this.bind_mut().held = None;
        }
        if is_called_off {
            Self::consume(&this);
        }
        match phase {
            PointerPhase::Move => Self::tell(&this, Drag::Moved { from, to }),
            PointerPhase::Up if from.distance_to(to) >= SHORTEST_DRAG => {
                Self::tell(&this, Drag::Moved { from, to });
                Self::tell(&this, Drag::Released)
            }
            _ => Self::tell(&this, Drag::Canceled),
        };
    }

    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as N;
        // The release would never be heard.
        if matches!(
            what,
            N::PAUSED | N::DISABLED | N::EXIT_TREE | N::APPLICATION_FOCUS_OUT
        ) && self.held.take().is_some()
        {
            self.run_deferred_gd(|this| {
                Self::tell(&this, Drag::Canceled);
            });
        }
    }
}

fn classify(event: &Gd<InputEvent>) -> Option<(Pointer, PointerPhase, Vector2)> {
    // A touch also arrives as an emulated click, and a click as an emulated touch.
    if event.get_device() == InputEvent::DEVICE_ID_EMULATION {
        return None;
    }
    let phase = match (event.is_canceled(), event.is_pressed()) {
        (true, _) => PointerPhase::Lost,
        (_, true) => PointerPhase::Down,
        _ => PointerPhase::Up,
    };
    match_class! { event.clone(),
        button @ InputEventMouseButton => {
            (button.get_button_index() == MouseButton::LEFT).then(|| (Pointer::Mouse, phase, button.get_position()))
        },
        motion @ InputEventMouseMotion => Some((Pointer::Mouse, PointerPhase::Move, motion.get_position())),
        touch @ InputEventScreenTouch => Some((Pointer::Finger(touch.get_index()), phase, touch.get_position())),
        drag @ InputEventScreenDrag => Some((Pointer::Finger(drag.get_index()), PointerPhase::Move, drag.get_position())),
        _ => None,
    }
}
