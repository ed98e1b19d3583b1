//! The player's aiming: by a drag, by keys or by a stick.

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{drag_velocity, steered_velocity};
use godot::classes::{Input, InputMap};

use super::dimension::Dimension;
use super::state::PredictorState;
use crate::runtime::drag::{Drag, ShotDragListener};
use crate::runtime::prelude::*;

/// How actions aim.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ActionAim {
    Off,
    Keys,
    Stick,
}

/// The predictor's properties for aiming, and the drag under way.
pub struct Aim<D: Dimension> {
    pub is_enabled: bool,
    pub power: f32,
    pub max_speed: f32,
    pub radius: f32,
    pub launches: bool,
    pub own: D::DragSettings,
    pub is_held: bool,
    pub by_actions: ActionAim,
    pub actions: Actions,
    pub turn_speed: f32,
    pub power_time: f32,
    /// The last direction that the keys gave, which a speed of zero would lose.
    direction: D::Vector,
    has_listener: bool,
    has_warned_of_action: bool,
}

#[derive(Clone)]
pub struct Actions {
    pub left: StringName,
    pub right: StringName,
    pub up: StringName,
    pub down: StringName,
    pub launch: StringName,
}

impl<D: Dimension> Default for Aim<D> {
    fn default() -> Self {
        Self {
            is_enabled: false,
            power: 4.0,
            max_speed: D::DEFAULTS.max_speed,
            radius: 0.0,
            launches: true,
            own: D::DragSettings::default(),
            is_held: false,
            by_actions: ActionAim::Off,
            actions: Actions {
                left: "ui_left".into(),
                right: "ui_right".into(),
                up: "ui_up".into(),
                down: "ui_down".into(),
                launch: "ui_accept".into(),
            },
            turn_speed: 1.0,
            power_time: 2.0,
            direction: Vector::ZERO,
            has_listener: false,
            has_warned_of_action: false,
        }
    }
}

impl<D: Dimension> Shared<PredictorState<D>> {
    pub fn can_aim(&self) -> bool {
        self.borrow().aim.is_enabled && self.schedule().is_active()
    }

    pub(super) fn listen(&self, node: &Gd<D::Node>) {
        if self.can_aim() && !std::mem::replace(&mut self.borrow_mut().aim.has_listener, true) {
            let (this, owner) = (self.clone(), node.clone());
            ShotDragListener::attach(&mut node.clone().upcast(), move |drag| {
                this.on_drag(&mut owner.clone(), drag)
            });
        }
    }

    /// Where a shot would start, if that is in the tree.
    fn muzzle(&self, node: &Gd<D::Node>) -> Option<Gd<D::Node>> {
        let muzzle = self.muzzle_of(&*self.ball(node).ok()?, node);
        muzzle
            .upcast_ref::<Node>()
            .is_inside_tree()
            .then_some(muzzle)
    }

    /// Returns whether a drag is under way.
    pub(super) fn on_drag(&self, node: &mut Gd<D::Node>, drag: Drag) -> bool {
        let was_held = self.borrow().aim.is_held;
        match (drag, self.muzzle(node).filter(|_| self.can_aim())) {
            (Drag::Pressed(at), Some(muzzle)) => {
                let radius = self.borrow().aim.radius;
                if !D::pointer_distance(&muzzle, at)
                    .is_some_and(|gap| radius == 0.0 || gap <= radius)
                {
                    return false;
                }
                self.borrow_mut().launch_velocity = D::Vector::ZERO;
                self.borrow_mut().aim.is_held = true;
                self.tell(node, "aim_started", &[]);
            }
            _ if !was_held => {}
            (Drag::Moved { from, to }, Some(muzzle)) => {
                let velocity = {
                    let aim = &self.borrow().aim;
                    let drag = D::drag_vector(&muzzle, [from, to], &aim.own);
                    drag_velocity(drag, aim.power, aim.max_speed)
                };
                self.change_aim(node, velocity);
            }
            (Drag::Released, Some(_)) => self.release(node),
            _ => {
                self.borrow_mut().aim.is_held = false;
                self.tell(node, "aim_canceled", &[]);
            }
        }
        self.borrow().aim.is_held
    }

    /// Aims by the actions that are pressed, over `delta` seconds.
    pub(super) fn poll_actions(&self, node: &mut Gd<D::Node>, delta: f32) {
        let state = self.borrow();
        let is_waiting = state.aim.is_held || state.is_body_away(node);
        if state.aim.by_actions == ActionAim::Off || is_waiting || !self.schedule().is_active() {
            return;
        }
        let (actions, before) = (state.aim.actions.clone(), state.launch_velocity);
        drop(state);
        let Some(muzzle) = self.muzzle(node) else {
            return;
        };
        let input = Input::singleton();
        let [left, right, up, down] = [actions.left, actions.right, actions.up, actions.down]
            .map(|action| self.is_known(&action).then_some(action));
        let strength = |action: &Option<StringName>| {
            (action.as_ref()).map_or(0.0, |action| input.get_action_strength(action))
        };
        let push = match (&left, &right, &up, &down) {
            // This has a round dead zone, where the strengths would each have their own.
            (Some(left), Some(right), Some(up), Some(down))
                if self.borrow().aim.by_actions == ActionAim::Stick =>
            {
                input.get_vector(left, right, up, down)
            }
            _ => Vector2::new(
                strength(&right) - strength(&left),
                strength(&down) - strength(&up),
            ),
        };
        let velocity = self.pushed_velocity(&muzzle, push, delta);
        if velocity != before {
            self.change_aim(node, velocity);
        }
        if self.schedule().is_in_tree()
            && velocity != D::Vector::ZERO
            && self.is_known(&actions.launch)
            && input.is_action_just_pressed(&actions.launch)
        {
            self.release(node);
        }
    }

    /// The launch velocity after a `push` of the keys or the stick, as it looks on screen.
    fn pushed_velocity(&self, muzzle: &Gd<D::Node>, push: Vector2, delta: f32) -> D::Vector {
        let PredictorState {
            aim,
            launch_velocity,
            ..
        } = &mut *self.borrow_mut();
        // A drag the opposite way, and long enough for rounding not to matter.
        let pointing = |push: Vector2| {
            -D::drag_vector(muzzle, [push * 100.0, Vector2::ZERO], &aim.own).normalize_or_zero()
        };
        if aim.by_actions == ActionAim::Stick {
            return pointing(push) * (push.length().min(1.0) * aim.max_speed);
        }
        if push == Vector2::ZERO {
            return *launch_velocity;
        }
        let directions = [launch_velocity.normalize_or_zero(), aim.direction];
        let direction = directions.into_iter().find(|&unit| unit != D::Vector::ZERO);
        let (direction, axes) = (
            direction.unwrap_or_else(|| pointing(Vector2::UP)),
            D::turn_axes(muzzle, &aim.own),
        );
        aim.direction = steered_velocity(direction, axes, push.x * aim.turn_speed * delta, 1.0);
        let gain = -push.y * aim.max_speed * delta / aim.power_time;
        aim.direction * (launch_velocity.length() + gain).clamp(0.0, aim.max_speed)
    }

    /// An empty name turns an action off. A name that is not in the input map gives one warning.
    fn is_known(&self, action: &StringName) -> bool {
        let is_known = InputMap::singleton().has_action(action);
        if !is_known
            && !action.is_empty()
            && !std::mem::replace(&mut self.borrow_mut().aim.has_warned_of_action, true)
        {
            log_warning!(
                "{}: There is no action \"{action}\" in the project's Input Map.",
                D::CLASS
            );
        }
        is_known
    }

    fn change_aim(&self, node: &mut Gd<D::Node>, velocity: D::Vector) {
        self.borrow_mut().launch_velocity = velocity;
        self.tell(node, "aim_changed", vslice![velocity.engine()]);
    }

    fn release(&self, node: &mut Gd<D::Node>) {
        let velocity = self.borrow().launch_velocity;
        self.borrow_mut().aim.is_held = false;
        self.tell(node, "aim_released", vslice![velocity.engine()]);
        if self.schedule().is_in_tree() && self.borrow().aim.launches {
            // A handler may have taken the body away on purpose.
            let _ = self.launch(node);
        }
    }

    fn tell(&self, node: &mut Gd<D::Node>, signal: &str, arguments: &[Variant]) {
        self.invalidate(node);
        node.upcast_mut::<Node>().emit_signal(signal, arguments);
    }
}
