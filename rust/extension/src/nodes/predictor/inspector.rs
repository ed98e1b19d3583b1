//! What the editor shows of a predictor: the properties that matter, and its warnings.

use godot::classes::Script;
use godot::init::is_main_thread;

use super::aiming::ActionAim;
use super::dimension::Dimension;
use super::physics::Unusable;
use super::settings::{MarkerPlace, PathMode, StepChoice};
use super::shot_body::BodyKind;
use super::state::PredictorState;
use crate::runtime::prelude::*;

impl<D: Dimension> Shared<PredictorState<D>> {
    /// Hides the properties that have no effect.
    pub fn hide_unused(&self, node: &Gd<D::Node>, property: &mut PropertyInfo) {
        let state = self.borrow();
        // Listing properties must not make a stand-in: the scene may be being saved or copied.
        let body = match &state.projectile {
            Some(_) => state
                .last_ball
                .as_ref()
                .filter(|last| last.1.exists())
                .map(|last| (last.1.body.clone().upcast(), last.1.is_area())),
            None => state
                .subject(node)
                .ok()
                .map(|body| (body.clone(), D::as_area(&body).is_some())),
        };
        let is_area = body.as_ref().is_some_and(|body| body.1);
        let character = body.and_then(|body| body.0.try_cast::<D::Character>().ok());
        let floats = character.as_ref().is_some_and(D::floats);
        let step =
            (is_area || character.is_some()).then(|| match state.settings.character.choice {
                StepChoice::Auto if is_area => StepChoice::Overlap,
                StepChoice::Auto => StepChoice::Ball,
                choice => choice,
            });
        let (mode, aim, style) = (state.settings.mode, &state.aim, &state.path_style);
        let (is_ball, is_slide) = (
            step == Some(StepChoice::Ball),
            step == Some(StepChoice::Slide),
        );
        let is_mirrored = matches!(step, Some(StepChoice::Bounce | StepChoice::Remainder));
        let has_actions = aim.by_actions != ActionAim::Off;
        let actions = [
            "action_left",
            "action_right",
            "action_up",
            "action_down",
            "action_launch",
        ];
        let groups: [(bool, &[&str]); _] = [
            (state.projectile.is_none(), &["body"]),
            (state.projectile.is_some(), &["projectile_parent"]),
            (step.is_none(), &["launch_spin"]),
            (step.is_some(), &["character_step"]),
            (
                is_ball,
                &["bounce", "friction", "linear_damp", "rest_speed"],
            ),
            ((is_ball || is_slide) && !floats, &["gravity_scale"]),
            (is_ball && floats, &["deceleration"]),
            (is_mirrored, &["step_bounce"]),
            (
                is_mirrored || step == Some(StepChoice::Overlap),
                &["step_gravity_scale"],
            ),
            (aim.is_enabled, &["drag_power", "drag_radius"]),
            (
                aim.is_enabled || has_actions,
                &["max_speed", "launch_on_release"],
            ),
            (has_actions, &actions),
            (
                aim.by_actions == ActionAim::Keys,
                &["turn_speed", "power_time"],
            ),
            (
                mode == PathMode::Geometric,
                &["max_bounces", "departure_length"],
            ),
            (mode == PathMode::Physics, &["fade_length"]),
            (mode != PathMode::Line, &["other_color"]),
            (
                style.marker != MarkerPlace::None,
                &["marker_size", "marker_texture"],
            ),
        ];
        for (is_used, names) in groups {
            show_only_if(is_used, names, property);
        }
    }

    /// For `get_configuration_warnings`.
    pub fn warnings(&self, node: &Gd<D::Node>) -> PackedStringArray {
        self.problem(node).iter().map(GString::from).collect()
    }

    pub(super) fn problem(&self, node: &Gd<D::Node>) -> Option<String> {
        if !is_main_thread() {
            return None;
        }
        let ball = match self.ball(node).and_then(|ball| ball.check().map(|()| ball)) {
            Ok(ball) => ball,
            Err(Unusable::OutsideWorld) => return None,
            Err(problem) => return Some(problem.message(D::NAME)),
        };
        let BodyKind::Character(body) = &ball.kind else {
            return None;
        };
        let script: Gd<Script> = body.upcast_ref::<Node>().get_script()?;
        let source = script.get_source_code();
        let call = ["move_and_slide(", "move_and_collide("]
            .into_iter()
            .find(|&call| source.contains(call))?;
        (self.borrow().settings.character.choice == StepChoice::Auto).then(|| {
            format!(
                "The body's script calls `{call})`. Set Character Step to the loop that it uses, \
                 or to Ball if this node is to fly the body instead."
            )
        })
    }
}
