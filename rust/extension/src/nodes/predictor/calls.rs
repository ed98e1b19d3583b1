//! The methods that scripts call on either predictor: their checks, and their messages.

use std::ops::RangeInclusive;
use std::sync::Arc;

use arcade_motion_core::predict::Trajectory;
use godot::init::{is_editor_hint, is_main_thread};

use super::bodies::object_of;
use super::dimension::Dimension;
use super::path::EntryKeys;
use super::physics::Unusable;
use super::shot_body::ShotBody;
use super::state::PredictorState;
use crate::runtime::convert::id_of;
use crate::runtime::limits::Bounded;
use crate::runtime::prelude::*;

pub type EngineVector<D> = <<D as Dimension>::Vector as ToEngine>::Engine;

/// All that a `ShotPath` is made from.
#[derive(Default)]
pub struct PathResult<V> {
    pub path: Arc<Trajectory<V>>,
    /// Core's id for the body that is shot.
    pub body: u64,
    /// Whether that is only a stand-in, which scripts are not to see.
    pub is_projectile: bool,
    pub spacing: f32,
    pub keys: Arc<EntryKeys>,
}

impl<V> PathResult<V> {
    /// The object behind one of the path's ids.
    pub fn object(&self, id: u64) -> Option<Gd<Object>> {
        object_of(id).filter(|_| !(self.is_projectile && id == self.body))
    }
}

impl<D: Dimension> Shared<PredictorState<D>> {
    pub fn call_predict(
        &self,
        node: &Gd<D::Node>,
        velocity: EngineVector<D>,
    ) -> PathResult<D::Vector> {
        if !(Self::is_on_main_thread("predict")
            && Self::accepts("predict", "velocity", &velocity, limits::SIGNED))
        {
            return PathResult::default();
        }
        let result = self.ball(node).and_then(|ball| {
            let path = self.predict(&ball, velocity.glam())?.path;
            Ok(self.result_of(path, Some(&ball)))
        });
        Self::or_warn("predict", result)
    }

    pub fn call_get_drawn_path(&self, node: &Gd<D::Node>) -> PathResult<D::Vector> {
        // It would be worked out before the frame is drawn anyway.
        if self.borrow().display.is_stale && is_main_thread() && self.schedule().is_in_tree() {
            self.refresh(node);
        }
        let state = self.borrow();
        let (path, ball) = (
            state.display.prediction.path.clone(),
            state.last_ball.clone(),
        );
        drop(state);
        self.result_of(path, ball.as_ref().map(|last| &*last.1))
    }

    fn result_of(
        &self,
        path: Arc<Trajectory<D::Vector>>,
        ball: Option<&ShotBody<D>>,
    ) -> PathResult<D::Vector> {
        let state = self.borrow();
        PathResult {
            path,
            body: ball.map_or(0, |ball| id_of(ball.id())),
            is_projectile: ball.is_some_and(|ball| ball.projectile().is_some()),
            spacing: state.path_style.spacing,
            keys: state.entry_keys.get_or_init(Arc::default).clone(),
        }
    }

    /// For `solve` and `solve_moving`.
    pub fn call_solve(
        &self,
        node: &Gd<D::Node>,
        method: &str,
        [point, velocity]: [EngineVector<D>; 2],
        speed: f32,
    ) -> Vec<D::Vector> {
        let is_valid = Self::is_on_main_thread(method)
            && Self::accepts(method, "point", &point, limits::SIGNED)
            && Self::accepts(method, "velocity", &velocity, limits::SIGNED)
            && Self::accepts(method, "speed", &speed, limits::SIZE);
        if !is_valid {
            return Vec::new();
        }
        let target = [point.glam(), velocity.glam()];
        let shots = self.ball(node).and_then(|ball| {
            let setup = self.setup(&ball);
            self.with_context(|context| context.solve(&setup, target, speed))
        });
        Self::or_warn(method, shots)
    }

    pub fn call_launch(&self, node: &mut Gd<D::Node>) -> Option<Gd<D::Object>> {
        let body = Self::may_act_now(node, "launch").then(|| self.launch(node));
        // A handler of `launched` may have freed it.
        Self::or_warn("launch", body.transpose()).filter(Gd::is_instance_valid)
    }

    pub fn call_stop(&self, node: &mut Gd<D::Node>) {
        if Self::may_act_now(node, "stop") {
            self.stop(node);
        }
    }

    /// Nothing is moved in the editor. A call from another thread is made again on the main one.
    fn may_act_now(node: &mut Gd<D::Node>, method: &str) -> bool {
        if !is_main_thread() {
            node.upcast_mut::<Node>().call_deferred(method, &[]);
        }
        is_main_thread() && !is_editor_hint()
    }

    pub(super) fn is_on_main_thread(method: &str) -> bool {
        if !is_main_thread() {
            log_error!(
                "{}.{method} was called from another thread, but only the main thread can read the \
                 physics world. Call it from a deferred function.",
                D::CLASS
            );
        }
        is_main_thread()
    }

    pub(super) fn accepts(
        method: &str,
        name: &str,
        value: &impl Bounded<f32>,
        range: RangeInclusive<f32>,
    ) -> bool {
        limits::check(value, range)
            .map_err(|rule| refuse(&format!("{}.{method}: {name}", D::CLASS), value, &rule))
            .is_ok()
    }

    pub(super) fn or_warn<T: Default>(method: &str, result: Result<T, Unusable>) -> T {
        result.unwrap_or_else(|problem| {
            log_warning!("{}.{method}: {}", D::CLASS, problem.message(D::NAME));
            T::default()
        })
    }
}
