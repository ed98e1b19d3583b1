//! A body between its launch and its rest.

use arcade_motion_core::prediction::Character;
use glam::Vec2;
use godot::classes::physics_server_2d::BodyState;
use godot::classes::{CharacterBody2D, PhysicsServer2D};
use godot::prelude::*;

use super::character::{BallSettings, SweepLog, Sweeper};
use super::forecast::Ball;
use super::parameters::read_sleep_rule;
use crate::predictor::shared::tick_length;
use crate::support::convert::{ToEngine, ToGlam};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Flying,
    AtRest,
    /// The body has been freed.
    Lost,
}

pub struct Flight {
    ball: Ball,
    pub body: InstanceId,
    /// How long a rigid body has been still, in seconds.
    still_time: f32,
    /// A character body's state, and where its node said it was once it had been put there. The
    /// two differ by rounding under a turned or scaled parent.
    character: Option<(Character<Vec2>, Vector2)>,
    log: SweepLog,
}

impl Flight {
    /// Sets `ball` off in the state that a prediction starts from.
    pub fn launch(mut ball: Ball, velocity: Vec2, log: SweepLog) -> Self {
        match &mut ball {
            Ball::Rigid(body) => {
                body.force_update_transform();
                body.set_freeze_enabled(false);
                body.set_linear_velocity(velocity.engine());
            }
            Ball::Character(body) => body.set_velocity(velocity.engine()),
        }
        Self {
            body: ball.body().instance_id(),
            ball,
            still_time: 0.0,
            character: None,
            log,
        }
    }

    /// Takes all motion from `ball`.
    pub fn halt(ball: Ball) {
        match ball {
            Ball::Rigid(mut body) => {
                body.set_linear_velocity(Vector2::ZERO);
                body.set_angular_velocity(0.0);
            }
            Ball::Character(mut body) => body.set_velocity(Vector2::ZERO),
        }
    }

    /// One physics step: moves a character body, and watches a rigid one.
    pub fn step(&mut self, settings: &BallSettings, sweeper: &mut Sweeper) -> Progress {
        if !self.body.lookup_validity() {
            return Progress::Lost;
        }
        let Some(space) = self
            .ball
            .space()
            .ok()
            .filter(|_| self.ball.body().can_process())
        else {
            return Progress::Flying;
        };
        let is_at_rest = match self.ball.clone() {
            Ball::Rigid(body) => {
                let state =
                    |state| PhysicsServer2D::singleton().body_get_state(body.get_rid(), state);
                let speed_squared = state(BodyState::LINEAR_VELOCITY)
                    .to::<Vector2>()
                    .length_squared();
                let spin = state(BodyState::ANGULAR_VELOCITY).to();
                read_sleep_rule(space).tick(
                    &mut self.still_time,
                    speed_squared,
                    spin,
                    tick_length(),
                )
            }
            Ball::Character(body) => self.fly(body, space, settings, sweeper),
        };
        if is_at_rest {
            Progress::AtRest
        } else {
            Progress::Flying
        }
    }

    fn fly(
        &mut self,
        mut body: Gd<CharacterBody2D>,
        space: Rid,
        settings: &BallSettings,
        sweeper: &mut Sweeper,
    ) -> bool {
        let (position, velocity) = (body.get_global_position(), body.get_velocity().glam());
        let mut character = match self.character {
            Some((character, left_at)) if left_at == position && character.velocity == velocity => {
                character
            }
            // It has just been launched, or a script has moved or steered it.
            _ if position.is_finite() && velocity.is_finite() => {
                Character::new(position.glam(), velocity)
            }
            _ => return true,
        };
        let mut fresh = sweeper.for_body(&body);
        let mut sweep = |from, motion| self.log.prefer([from, motion], fresh(from, motion));
        character.step(
            &settings.rules(&body, space, tick_length()),
            &mut sweep,
            |_, _| {},
        );
        body.set_velocity(character.velocity.engine());
        body.set_global_position(character.position.engine());
        self.character = Some((character, body.get_global_position()));
        character.at_rest
    }
}
