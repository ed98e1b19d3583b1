//! Telling a script's own step from its placing or steering a ball that the predictor flies.

use super::{Ballistics, Character};
use crate::math::Vector;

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

impl<V: Vector> Character<V> {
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
}
