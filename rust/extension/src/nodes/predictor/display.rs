//! Keeping the path that is on show up to date.

use arcade_motion_core::math::Vector;
use godot::classes::notify::NodeNotification;
use godot::init::{is_editor_hint, is_main_thread};

use super::context::Prediction;
use super::dimension::Dimension;
use super::physics::Unusable;
use super::settings::{PathStyle, ShowPath};
use super::state::PredictorState;
use super::version::warn_if_unchecked;
use crate::runtime::prelude::*;

/// What is on screen.
pub struct PathDisplay<D: Dimension> {
    pub prediction: Prediction<D::Vector>,
    /// Whether a property has changed since `prediction` was made.
    pub is_stale: bool,
    pub canvas: D::Canvas,
    /// Whether another thread has changed a property, and the main one has yet to act on that.
    is_changed_elsewhere: bool,
    /// What the editor last warned of.
    problem: Option<String>,
    /// How far the dots have marched.
    pub offset: f32,
    /// The gradient as it was last seen.
    gradient: (PackedFloat32Array, PackedColorArray),
}

impl<D: Dimension> PathDisplay<D> {
    fn has_new_gradient(&mut self, style: &PathStyle) -> bool {
        style.gradient.as_ref().is_some_and(|gradient| {
            let now = (gradient.get_offsets(), gradient.get_colors());
            std::mem::replace(&mut self.gradient, now) != self.gradient
        })
    }
}

impl<D: Dimension> Default for PathDisplay<D> {
    fn default() -> Self {
        Self {
            prediction: Prediction::default(),
            is_stale: false,
            canvas: D::Canvas::default(),
            is_changed_elsewhere: false,
            problem: None,
            offset: 0.0,
            gradient: Default::default(),
        }
    }
}

impl<D: Dimension> Shared<PredictorState<D>> {
    /// Brings the display up to date, and says whether it has changed.
    pub fn refresh(&self, node: &Gd<D::Node>) -> bool {
        let state = self.borrow();
        let velocity = state.launch_velocity;
        let is_wanted = state.may_show()
            && (state.show == ShowPath::Always || state.aim.is_held || !state.is_body_away(node))
            && self.schedule().is_active()
            && velocity != D::Vector::ZERO
            && D::is_visible(node);
        drop(state);
        let ball = is_wanted.then(|| self.ball(node).ok()).flatten();
        let prediction = match ball.map(|ball| self.predict(&ball, velocity)) {
            Some(Ok(prediction)) => prediction,
            Some(Err(Unusable::PhysicsBusy)) => return false,
            _ => Prediction::default(),
        };
        let PredictorState {
            display,
            path_style,
            ..
        } = &mut *self.borrow_mut();
        let is_shown = !prediction.path.positions.is_empty();
        let has_changed = (display.prediction != prediction)
            // Each of these takes note of what it sees.
            | (is_shown && (D::has_moved(&mut display.canvas, node, path_style) | display.has_new_gradient(path_style)));
        (display.prediction, display.is_stale) = (prediction, false);
        has_changed
    }

    /// Redraws with the properties as they now are, and keeps doing so if the path is on show.
    pub fn invalidate(&self, node: &mut Gd<D::Node>) {
        if !is_main_thread() {
            // One that is out of the tree is brought up to date as it enters.
            if self.schedule().is_in_tree()
                && !std::mem::replace(&mut self.borrow_mut().display.is_changed_elsewhere, true)
            {
                follow_scene_on_main_thread(node.upcast_mut());
            }
            return;
        }
        self.borrow_mut().display.is_stale = true;
        let may_show = self.borrow().may_show();
        node.upcast_mut::<Node>().set_process_internal(may_show);
        D::queue_redraw(self, node);
    }

    /// Runs in each frame while the path may be on show.
    pub fn follow_scene(&self, node: &mut Gd<D::Node>) {
        if !is_main_thread() {
            return follow_scene_on_main_thread(node.upcast_mut());
        }
        if std::mem::take(&mut self.borrow_mut().display.is_changed_elsewhere) {
            return self.invalidate(node);
        }
        if is_editor_hint() {
            warn_if_unchecked();
            let problem = self.problem(node);
            if std::mem::replace(&mut self.borrow_mut().display.problem, problem.clone()) != problem
            {
                node.upcast_mut::<Node>().update_configuration_warnings();
            }
        }
        // A stale display is about to be redrawn anyway.
        let is_stale = self.borrow().display.is_stale;
        if self.march(node) | (!is_stale && self.refresh(node)) {
            D::queue_redraw(self, node);
        }
    }

    /// Moves marching dots on by one frame, and says whether any are on show.
    fn march(&self, node: &Gd<D::Node>) -> bool {
        let PredictorState {
            display,
            path_style,
            ..
        } = &mut *self.borrow_mut();
        let is_shown = !display.prediction.path.positions.is_empty();
        let marches = is_shown && path_style.layout(0.0).offset.is_some() && !is_editor_hint();
        if marches {
            let delta = node.upcast_ref::<Node>().get_process_delta_time() as f32;
            display.offset = (display.offset + path_style.march_speed * delta) % path_style.spacing;
        }
        marches
    }
}

/// The physics server answers another thread only through the main one, which may be waiting for it.
fn follow_scene_on_main_thread(node: &mut Node) {
    node.call_deferred(
        "notification",
        vslice![i32::from(NodeNotification::INTERNAL_PROCESS)],
    );
}
