//! What the player asks of a boat, by keys, a stick or a finger.

use arcade_motion_core::boat::{Controls, Handling, Steering};
use glam::Vec2;
use godot::classes::{CharacterBody2D, Input, InputMap};

use super::BoatState;
use crate::runtime::drag::{Drag, ShotDragListener};
use crate::runtime::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum TouchSteering {
    Off,
    Follow,
    Stick,
}

pub struct PlayerInput {
    pub is_on: bool,
    pub left: StringName,
    pub right: StringName,
    pub up: StringName,
    pub down: StringName,
    pub boost: StringName,
    pub dead_zone: f32,
    pub touch: TouchSteering,
    pub touch_radius: f32,
    /// Where the finger came down and where it is, in the viewport's pixels.
    finger: Option<[Vec2; 2]>,
    has_listener: bool,
    has_reported_action: bool,
}

impl Default for PlayerInput {
    fn default() -> Self {
        Self {
            is_on: true,
            left: "ui_left".into(),
            right: "ui_right".into(),
            up: "ui_up".into(),
            down: "ui_down".into(),
            boost: StringName::default(),
            dead_zone: 0.2,
            touch: TouchSteering::Off,
            touch_radius: 80.0,
            finger: None,
            has_listener: false,
            has_reported_action: false,
        }
    }
}

impl PlayerInput {
    pub fn missing_action(&self, exists: impl Fn(&StringName) -> bool) -> Option<String> {
        let boost = Some(&self.boost).filter(|action| !action.is_empty());
        let mut actions = [&self.left, &self.right, &self.up, &self.down]
            .into_iter()
            .chain(boost);
        let missing = actions.find(|action| self.is_on && !exists(action))?;
        Some(format!(
            "There is no input action \"{missing}\". Add it in Project Settings > Input Map, or \
             name another."
        ))
    }

    /// Adds what the player is asking for to `controls`.
    pub fn read(&mut self, node: &CharacterBody2D, handling: &Handling, controls: &mut Controls) {
        if !self.is_on {
            return;
        }
        controls.direction += self.touch_direction(node, handling).unwrap_or_default();
        if let Some(problem) =
            self.missing_action(|action| InputMap::singleton().has_action(action))
        {
            if !std::mem::replace(&mut self.has_reported_action, true) {
                log_error!("SteeredBoat: {problem}");
            }
            return;
        }
        let input = Input::singleton();
        controls.boost |= !self.boost.is_empty() && input.is_action_pressed(&self.boost);
        // The actions' own dead zone (0.5 for `ui_*`) would turn half a stick into nothing.
        let axis =
            |less, more| input.get_action_raw_strength(more) - input.get_action_raw_strength(less);
        let stick = Vec2::new(axis(&self.left, &self.right), axis(&self.up, &self.down));
        let live = |value: f32| value * f32::from(value.abs() >= self.dead_zone);
        match handling.steering {
            Steering::Direction if stick.length() < self.dead_zone => {}
            Steering::Direction => controls.direction += stick.clamp_length_max(1.0),
            Steering::Rudder => {
                controls.rudder += live(stick.x);
                controls.throttle -= live(stick.y);
            }
        }
    }

    fn touch_direction(&self, node: &CharacterBody2D, handling: &Handling) -> Option<Vec2> {
        let [pressed, now] = self.finger?;
        let to_screen = node.get_canvas_transform().glam();
        let from = match self.touch {
            TouchSteering::Off => return None,
            TouchSteering::Follow => to_screen.transform_point2(node.get_global_position().glam()),
            TouchSteering::Stick => pressed,
        };
        let strength = (from.distance(now) / self.touch_radius).min(1.0);
        let way = to_screen.matrix2.inverse_or_zero() * (now - from);
        let most = match self.touch {
            TouchSteering::Follow => handling.approach_speed(way.length()) / handling.max_speed,
            _ => 1.0,
        };
        (strength >= self.dead_zone).then_some(way.try_normalize()? * strength.min(most))
    }

    /// Starts to listen for a finger, the first time that touch steering is on.
    pub fn listen(this: &Shared<BoatState>, node: &Gd<CharacterBody2D>) {
        let mut state = this.borrow_mut();
        let input = &mut state.input;
        if input.touch == TouchSteering::Off || std::mem::replace(&mut input.has_listener, true) {
            return;
        }
        drop(state);
        let boat = this.downgrade();
        ShotDragListener::attach(&mut node.clone().upcast(), move |drag| {
            let Some(boat) = boat.upgrade() else {
                return false;
            };
            let input = &mut boat.borrow_mut().input;
            input.finger = match drag {
                Drag::Pressed(at) if input.is_on && input.touch != TouchSteering::Off => {
                    Some([at.glam(); 2])
                }
                Drag::Moved { from, to } => Some([from.glam(), to.glam()]),
                _ => None,
            };
            input.finger.is_some()
        });
    }
}
