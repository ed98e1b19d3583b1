//! Watching over a rigid body, which the engine flies.

use arcade_motion_core::predict::{Field, FirstTick};
use godot::prelude::*;

use crate::nodes::predictor::dimension::Dimension;
use crate::nodes::predictor::physics::check_access;
use crate::nodes::predictor::shot_body::ShotBody;

pub struct RigidFlight<D: Dimension> {
    pub body: Gd<D::Rigid>,
    /// How long it has been still, in seconds.
    pub still_time: f32,
    /// Whether it has been put back on its path, from where its parent had dragged it.
    pub was_put_back: bool,
    /// Until that tick is over.
    first_tick: Option<FirstTick<D::Vector>>,
    /// What an engine that tells the damp ahead of a step told before the first.
    damp_ahead: Option<Field<D::Vector>>,
}

impl<D: Dimension> RigidFlight<D> {
    pub fn new(body: Gd<D::Rigid>, first_tick: Option<FirstTick<D::Vector>>) -> Self {
        Self {
            body,
            still_time: 0.0,
            was_put_back: false,
            first_tick,
            damp_ahead: None,
        }
    }

    /// Makes up for a first tick under other areas than were predicted. The body has flown `ticks`.
    pub fn mend_first_tick(&mut self, ball: &ShotBody<D>, ticks: impl FnOnce() -> usize) {
        let Some(first) = self.first_tick.filter(|_| check_access(D::NAME).is_ok()) else {
            return;
        };
        let (Some((felt, is_ahead)), ticks) = (D::felt(ball.rid), ticks()) else {
            return;
        };
        if ticks == 0 {
            self.damp_ahead = is_ahead.then_some(felt);
            return;
        }
        self.first_tick = None;
        let applied = Field {
            gravity: felt.gravity,
            ..self.damp_ahead.unwrap_or(felt)
        };
        let pose = D::pose_of(ball);
        let position = (!self.was_put_back).then_some(D::placement(pose).origin);
        if ticks == 1
            && let Some((gain, spin_factor)) = first.correction(applied, position)
        {
            D::set_pose(ball, D::moved_to(pose, first.end));
            D::adjust(&mut self.body, gain, spin_factor);
        }
    }
}
