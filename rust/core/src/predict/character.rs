//! A ball that moves by sweeping its shape, as a character body does with `move_and_collide`.
//!
//! [`Character::step`] both predicts such a ball and flies it, so the two cannot differ.

use super::ballistics::solve_slowing;
use super::{Ballistics, PathContact, Trajectory};
use crate::math::Vector;

/// The most surfaces that one tick's motion is carried past.
const MAX_SWEEPS: usize = 4;

/// What stopped a sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionHit<V> {
    /// The point touched.
    pub position: V,
    /// The unit normal there, pointing at the body.
    pub normal: V,
    /// The part of the motion that was not made.
    pub remainder: V,
    /// The caller's id for what was hit.
    pub collider: u64,
}

/// The result of trying a motion, as the engine's `body_test_motion` does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionTest<V> {
    /// How far the body gets.
    pub displacement: V,
    /// What stopped it, if anything did.
    pub hit: Option<MotionHit<V>>,
}

/// How a character ball flies and bounces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterRules<V> {
    /// Gravity, damp and the tick.
    pub ballistics: Ballistics<V>,
    /// The share of its speed into a surface that it gets back, from 0 to 1.
    pub bounce: f32,
    /// Speed lost along a surface for each unit of speed lost into it.
    pub friction: f32,
    /// Speed lost each second by rolling on a ground that is not there, as in a game seen from
    /// above. In units/s²; leave it zero under gravity.
    pub deceleration: f32,
    /// Slower than this, with nothing to speed it up, it stops. In units/s.
    pub rest_speed: f32,
}

impl<V: Vector> CharacterRules<V> {
    /// As [`solve`](super::solve), for a ball under these rules.
    pub fn solve(&self, offset: V, target_velocity: V, speed: f32) -> Vec<V> {
        solve_slowing(
            &self.ballistics,
            self.deceleration,
            offset,
            target_velocity,
            speed,
        )
    }
}

/// What a script has done to a character ball between two of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptMove {
    /// It has put the ball somewhere, or only changed its velocity. The flight goes on from there.
    Placed,
    /// It has taken a step of its own, with `move_and_collide` or the like, and perhaps a bounce.
    /// The flight has done that already.
    Repeated,
    /// As `Repeated`, with gravity too. All that such a script does to the velocity is physics.
    RepeatedWithGravity,
    /// As `Repeated`, and it has changed the velocity in some other way too.
    RepeatedAndSteered,
}

/// A character ball in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character<V> {
    /// Its origin.
    pub position: V,
    /// In units/s.
    pub velocity: V,
    /// Whether it has stopped for good.
    pub at_rest: bool,
    /// The normals of the last two surfaces that it touched, as it may roll in a groove.
    grounds: [V; 2],
    /// Ticks in a row that it has been all but still.
    still_ticks: u32,
}

impl<V: Vector> Character<V> {
    /// A ball at the moment of launch.
    pub fn new(position: V, velocity: V) -> Self {
        Self {
            position,
            velocity,
            at_rest: false,
            grounds: [V::ZERO; 2],
            still_ticks: 0,
        }
    }

    /// Advances one tick. `sweep(from, motion)` tries a motion without making it, and
    /// `on_contact(body_position, hit)` hears of each new touch.
    pub fn step(
        &mut self,
        rules: &CharacterRules<V>,
        sweep: &mut impl FnMut(V, V) -> MotionTest<V>,
        mut on_contact: impl FnMut(V, &MotionHit<V>),
    ) {
        let step = rules.ballistics.step;
        if self.at_rest || step <= 0.0 {
            return;
        }
        let (start, speed_before) = (self.position, self.velocity.length());
        self.velocity = rules.ballistics.accelerate(self.velocity);
        if rules.deceleration > 0.0 {
            let speed = self.velocity.length();
            let kept = (1.0 - rules.deceleration * step / speed).max(0.0);
            self.velocity = self.velocity * kept;
        }
        let mut motion = self.velocity * step;
        let mut touched = false;
        for _ in 0..MAX_SWEEPS {
            let MotionTest { displacement, hit } = sweep(self.position, motion);
            self.position += displacement;
            let Some(hit) = hit else { break };
            touched = true;
            let share_left = (hit.remainder.length() / (self.velocity.length() * step)).min(1.0);
            let approach = -self.velocity.dot(hit.normal);
            // Gravity alone presses a rolling ball this fast; bouncing that back would never end.
            let pressing = -3.0 * step * rules.ballistics.acceleration.dot(hit.normal);
            let is_impact = approach > pressing.max(0.0);
            let is_like = |ground: V| ground.dot(hit.normal) > 0.9;
            if is_impact || !self.grounds.into_iter().any(is_like) {
                on_contact(self.position, &hit);
            }
            self.grounds = [
                hit.normal,
                self.grounds[usize::from(is_like(self.grounds[0]))],
            ];
            if approach > 0.0 {
                let bounce = if is_impact { rules.bounce } else { 0.0 };
                self.rebound(hit.normal, approach, bounce, rules.friction);
            }
            motion = self.velocity * (step * share_left);
            if motion == V::ZERO {
                break;
            }
        }
        let speed = self.velocity.length();
        let is_slow = (self.position - start).length() < rules.rest_speed * step;
        let is_held = touched || rules.ballistics.acceleration == V::ZERO;
        if !is_slow || speed >= rules.rest_speed {
            self.still_ticks = 0;
        } else if is_held && speed <= speed_before {
            self.still_ticks += 1;
        }
        // One slow tick may be the turning point of a roll up a slope.
        if self.still_ticks as f32 * step > 0.1 {
            self.velocity = V::ZERO;
            self.at_rest = true;
        }
    }

    /// Tells what a script did that left the ball at `velocity`, `moved` from its place. One whose
    /// `last` move was a step is taken to step at a wall too, where its direction may be any.
    pub fn classify(
        &self,
        ballistics: &Ballistics<V>,
        (moved, velocity): (V, V),
        last: ScriptMove,
    ) -> ScriptMove {
        let has_repeated = last != ScriptMove::Placed;
        // A script may move it once a drawn frame, which can be several ticks.
        const LONGEST_STEP: f32 = 0.1;
        let is_along = |a: V, b: V| a.normalize_or_zero().dot(b.normalize_or_zero()) > 0.95;
        let speed = self.velocity.length().max(velocity.length());
        let longest = speed * LONGEST_STEP.max(2.0 * ballistics.step);
        let is_step = (f32::MIN_POSITIVE..=longest).contains(&moved.length())
            && (has_repeated || is_along(moved, self.velocity) || is_along(moved, velocity));
        if !is_step && !(has_repeated && moved == V::ZERO) {
            return ScriptMove::Placed;
        }
        let change = velocity - self.velocity;
        let slowest = self.velocity.length().min(velocity.length());
        let was_blocked = moved.length() < 0.999 * slowest * ballistics.step
            || !is_along(velocity, self.velocity);
        let is_fall = velocity != V::ZERO && is_along(change, ballistics.acceleration);
        if is_fall || last == ScriptMove::RepeatedWithGravity {
            ScriptMove::RepeatedWithGravity
        } else if change == V::ZERO || (was_blocked && velocity != V::ZERO) {
            ScriptMove::Repeated
        } else {
            ScriptMove::RepeatedAndSteered
        }
    }

    fn rebound(&mut self, normal: V, approach: f32, bounce: f32, friction: f32) {
        let along = self.velocity + normal * approach;
        let kept = (along.length() - friction * (1.0 + bounce) * approach).max(0.0);
        self.velocity = along.normalize_or_zero() * kept + normal * (approach * bounce);
    }

    /// The next `ticks` ticks, by [`Character::step`].
    pub fn predict(
        mut self,
        rules: &CharacterRules<V>,
        ticks: usize,
        mut sweep: impl FnMut(V, V) -> MotionTest<V>,
    ) -> Trajectory<V> {
        let mut path = Trajectory {
            certain_ticks: ticks + 1,
            ..Trajectory::default()
        };
        path.positions.reserve(ticks + 1);
        path.positions.push(self.position);
        for tick in 1..=ticks {
            let velocity = self.velocity;
            self.step(rules, &mut sweep, |body_position, hit| {
                let MotionHit {
                    position,
                    normal,
                    collider,
                    ..
                } = *hit;
                path.contacts.push(PathContact {
                    tick,
                    position,
                    normal,
                    body_position,
                    collider,
                    speed: (-velocity.dot(normal)).max(0.0),
                });
            });
            path.positions.push(self.position);
        }
        path
    }
}
