//! `find_shot`, at once or spread over frames.

use arcade_motion_core::predict::{Backend, ShotGoal, ShotSearch};

use super::calls::EngineVector;
use super::dimension::Dimension;
use super::physics::{Unusable, tick_length};
use super::settings::PathMode;
use super::state::PredictorState;
use crate::runtime::convert::id_of;
use crate::runtime::prelude::*;

/// The arguments of `find_shot`.
pub struct ShotRequest<D: Dimension> {
    pub point: EngineVector<D>,
    pub radius: f32,
    pub max_speed: f32,
    pub body: Option<Gd<Node>>,
}

/// The search that is spread over frames.
pub struct SpreadSearch<V> {
    search: Option<ShotSearch<V>>,
    pub found: Vec<V>,
}

impl<V> Default for SpreadSearch<V> {
    fn default() -> Self {
        Self {
            search: None,
            found: Vec::new(),
        }
    }
}

impl<D: Dimension> Shared<PredictorState<D>> {
    pub fn call_find_shot(&self, node: &Gd<D::Node>, request: ShotRequest<D>) -> Vec<D::Vector> {
        let search = self.new_search(node, "find_shot", request);
        let shots = search.map(|mut search| self.advance(node, &mut search, usize::MAX));
        Self::or_warn("find_shot", shots.transpose().map(Option::flatten)).unwrap_or_default()
    }

    pub fn call_begin_search(&self, node: &Gd<D::Node>, request: ShotRequest<D>) {
        let search = self.new_search(node, "begin_search", request);
        self.borrow_mut().search = SpreadSearch {
            search,
            found: Vec::new(),
        };
    }

    /// Says whether the search is over.
    pub fn call_advance_search(&self, node: &Gd<D::Node>, trials: i64) -> bool {
        let subject = format!("{}.advance_search: trials", D::CLASS);
        if !(Self::is_on_main_thread("advance_search") && accepts(&subject, &trials, 0..=1_000_000))
        {
            return true;
        }
        let Some(mut search) = self.borrow_mut().search.search.take() else {
            return true;
        };
        let found = self.advance(node, &mut search, trials as usize).transpose();
        let is_over = found.is_some();
        let found = found.map_or_default(|found| Self::or_warn("advance_search", found));
        self.borrow_mut().search = SpreadSearch {
            search: (!is_over).then_some(search),
            found,
        };
        is_over
    }

    fn new_search(
        &self,
        node: &Gd<D::Node>,
        method: &str,
        request: ShotRequest<D>,
    ) -> Option<ShotSearch<D::Vector>> {
        let is_valid = Self::is_on_main_thread(method)
            && Self::accepts(method, "point", &request.point, limits::SIGNED)
            && Self::accepts(method, "radius", &request.radius, limits::SIZE)
            && Self::accepts(method, "max_speed", &request.max_speed, limits::SIZE);
        let ball = is_valid.then(|| self.ball(node).and_then(|ball| ball.check().map(|()| ball)));
        let ball = Self::or_warn(method, ball.transpose())?;
        let struck = match request.body.filter(|body| body.instance_id() != ball.id()) {
            None => None,
            Some(body)
                if body.is_dynamic_class_of::<D::Rigid>()
                    && body.is_inside_tree()
                    && ball.rigid().is_some() =>
            {
                Some((id_of(body.instance_id()), D::position_of(&body.cast())))
            }
            Some(body) => {
                log_warning!(
                    "{}.{method}: \"{}\" can't be struck. It must be a RigidBody{} in the tree, and \
                     the body that is shot must be rigid too.",
                    D::CLASS,
                    body.get_name(),
                    D::NAME
                );
                return None;
            }
        };
        let start = self.muzzle_of(&ball, node);
        let start = D::position_of(&start);
        let state = self.borrow();
        // So that the body gets there even at the edge of what counts as certain.
        let spare = (2.5 * D::World::TOLERANCES.certainty).min(0.5 * request.radius);
        let goal = ShotGoal {
            point: request.point.glam(),
            radius: request.radius - spare,
            arrival_speed: match state.arrival_speed {
                0.0 => f32::INFINITY,
                speed => speed,
            },
            struck,
            stop_at_areas: state.settings.stop_at_areas,
            areas_at_point: Vec::new(),
        };
        let directions = D::search_directions(&state.aim.own);
        Some(ShotSearch::new(goal, start, directions, request.max_speed))
    }

    /// The shots, once the search is over. Each is checked in the scene as it now stands.
    fn advance(
        &self,
        node: &Gd<D::Node>,
        search: &mut ShotSearch<D::Vector>,
        trials: usize,
    ) -> Result<Option<Vec<D::Vector>>, Unusable> {
        let ball = self.ball(node)?;
        let mut setup = self.setup(&ball);
        setup.settings.mode = PathMode::Physics;
        self.with_context(|context| {
            if !context.search(&setup, search, trials)? {
                return Ok(None);
            }
            // The log is of the line on show, which a launch keeps to.
            let log = std::mem::take(&mut context.test_log);
            let shots = search.shots().filter(|&shot| {
                context.predict_whole(&setup, shot).is_ok_and(|prediction| {
                    (search.goal).is_met_by(&prediction.path, id_of(ball.id()), tick_length())
                })
            });
            let shots = shots.collect();
            context.test_log = log;
            Ok(Some(shots))
        })
    }
}
