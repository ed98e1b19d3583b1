//! The methods that scripts call on either predictor: their checks, and their messages.

use std::ops::RangeInclusive;
use std::sync::Arc;

use arcade_motion_core::predict::Trajectory;
use godot::init::{is_editor_hint, is_main_thread};

use super::dimension::Dimension;
use super::path::ContactKeys;
use super::physics::Unusable;
use super::state::PredictorState;
use crate::runtime::convert::id_of;
use crate::runtime::limits::Bounded;
use crate::runtime::prelude::*;

type EngineVector<D> = <<D as Dimension>::Vector as ToEngine>::Engine;

/// All that a `ShotPath` is made from.
#[derive(Default)]
pub struct PathResult<V> {
    pub path: Arc<Trajectory<V>>,
    /// Core's id for the body that is shot.
    pub body: u64,
    pub spacing: f32,
    pub keys: Arc<ContactKeys>,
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
        let ball = self.borrow().ball(node);
        let result = ball.and_then(|ball| {
            let path = self.predict(&ball, velocity.glam())?.path;
            let state = self.borrow();
            let keys = state.contact_keys.get_or_init(Arc::default).clone();
            Ok(PathResult {
                path,
                body: id_of(ball.id()),
                spacing: state.path_style.spacing,
                keys,
            })
        });
        Self::or_warn("predict", result)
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
        let (ball, target) = (self.borrow().ball(node), [point.glam(), velocity.glam()]);
        let shots = ball.and_then(|ball| {
            self.with_context(|context, settings| context.solve(&ball, target, speed, settings))
        });
        Self::or_warn(method, shots)
    }

    pub fn call_launch(&self, node: &mut Gd<D::Node>) {
        if Self::may_act_now(node, "launch") {
            Self::or_warn("launch", self.launch(node));
        }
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

    fn is_on_main_thread(method: &str) -> bool {
        if !is_main_thread() {
            log_error!(
                "{}.{method} was called from another thread, but only the main thread can read the \
                 physics world. Call it from a deferred function.",
                D::CLASS
            );
        }
        is_main_thread()
    }

    fn accepts(
        method: &str,
        name: &str,
        value: &impl Bounded<f32>,
        range: RangeInclusive<f32>,
    ) -> bool {
        limits::check(value, range)
            .map_err(|rule| refuse(&format!("{}.{method}: {name}", D::CLASS), value, &rule))
            .is_ok()
    }

    fn or_warn<T: Default>(method: &str, result: Result<T, Unusable>) -> T {
        result.unwrap_or_else(|problem| {
            log_warning!("{}.{method}: {}", D::CLASS, problem.message(D::NAME));
            T::default()
        })
    }
}
