//! Comparing a launched body with its path.

use std::sync::Arc;

use super::{Field, Trajectory, damp_factor};
use crate::math::Vector;

/// Why a body has most likely left its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepartureCause {
    /// It was moved further than its speed explains.
    Teleport,
    /// It didn't meet the collider with this id as it should have.
    Collider(u64),
    /// It was knocked off in one tick.
    Impulse,
    /// It drifted off over several ticks.
    Force,
}

/// A body's leaving the certain part of its path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Departure {
    /// The index of the position that it should have been at.
    pub tick: usize,
    /// How far from there it is.
    pub distance: f32,
    /// Why, most likely.
    pub cause: DepartureCause,
}

/// Follows a launched body along the certain part of its path.
pub struct PathCheck<V> {
    path: Arc<Trajectory<V>>,
    tolerance: f32,
    /// The earliest and the latest tick that the body can be at. After a pause in a slow stretch,
    /// several fit.
    earliest: usize,
    tick: usize,
    /// How far off the body was at `tick`.
    distance: f32,
    /// Where it was then.
    position: Option<V>,
}

impl<V: Vector> PathCheck<V> {
    /// A body that is further off than `tolerance` has left its path.
    pub fn new(path: Arc<Trajectory<V>>, tolerance: f32) -> Self {
        Self {
            path,
            tolerance,
            earliest: 0,
            tick: 0,
            distance: 0.0,
            position: None,
        }
    }

    /// Where the body should be `ticks` ticks after it was last seen, if that is certain.
    pub fn position_after(&self, ticks: usize) -> Option<V> {
        let certain = &self.path.positions[..self.path.certain_ticks];
        certain.get(self.tick + ticks).copied()
    }

    /// Takes in where the body is, at most `ticks` ticks after it was last seen: fewer if the game
    /// was paused. `stride` is how far its velocity carries it in a tick.
    pub fn follow(&mut self, position: V, stride: f32, ticks: usize) -> Option<Departure> {
        let (positions, last) = (&self.path.positions, self.tick);
        let latest = (last + ticks).min(positions.len().checked_sub(1)?);
        let distance = |tick: usize| (position - positions[tick]).length();
        // One that has moved has been stepped. Otherwise falling behind would pass for a pause.
        let has_moved = (self.position.replace(position)).is_some_and(|before| before != position);
        let earliest = latest.min(self.earliest + usize::from(has_moved));
        let mut fitting = (earliest..=latest).filter(|&tick| distance(tick) <= self.tolerance);
        if let Some(first) = fitting.next() {
            let tick = fitting.next_back().unwrap_or(first);
            self.earliest = first;
            (self.tick, self.distance) = (tick, distance(tick));
            return None;
        }
        let predicted_stride = (positions[latest] - positions[last]).length();
        let reach = predicted_stride + stride * ticks as f32 + 8.0 * self.tolerance;
        let is_recent = |tick: usize| tick <= latest && latest <= tick + 3;
        let cause = if distance(last) > reach {
            DepartureCause::Teleport
        } else if let Some(contact) = self.path.contacts.iter().rfind(|c| is_recent(c.tick)) {
            DepartureCause::Collider(contact.collider)
        } else if self.distance < 0.05 * self.tolerance {
            DepartureCause::Impulse
        } else {
            DepartureCause::Force
        };
        Some(Departure {
            tick: latest,
            distance: distance(latest),
            cause,
        })
    }
}

/// A rigid body's first tick, as it was predicted.
///
/// In that tick the engine applies the areas that it last found the body in. Those depend on how the
/// body came to be where it is, and can't be read. So the prediction takes the likeliest, and if the
/// engine turns out to have applied others, the body is given the difference.
#[derive(Clone, Copy, Debug)]
pub struct FirstTick<V> {
    /// What the body was to feel.
    pub field: Field<V>,
    /// Its launch velocity.
    pub velocity: V,
    /// Where it was to get to.
    pub end: V,
    /// The tick's length in seconds.
    pub step: f32,
}

impl<V: Vector> FirstTick<V> {
    /// For a body that felt `applied` and got to `position`: the velocity to add and the factor for
    /// its spin, which with a move to [`Self::end`] make it as if it had felt [`Self::field`].
    /// There is no `position` if the body has been moved since.
    pub fn correction(&self, applied: Field<V>, position: Option<V>) -> Option<(V, f32)> {
        let kept = |damp| damp_factor(damp, self.step);
        let damped = kept(self.field.linear_damp) - kept(applied.linear_damp);
        let gain = (self.field.gravity - applied.gravity) * self.step + self.velocity * damped;
        let spin = match kept(applied.angular_damp) {
            0.0 => 1.0,
            applied => kept(self.field.angular_damp) / applied,
        };
        let rounding =
            1e-6 * self.velocity.length() + 1e-5 * self.field.gravity.length() * self.step;
        if gain.length() <= rounding && (spin - 1.0).abs() < 1e-6 {
            return None;
        }
        let Some(position) = position else {
            return Some((gain, spin));
        };
        // The formula is the more exact, but a floor may have taken up some of the difference.
        let shortfall = self.end - position;
        let (formula, noise) = (gain * self.step, 4.0 * f32::EPSILON * position.length());
        if (shortfall - formula).length() <= noise + 0.01 * formula.length() {
            Some((gain, spin))
        } else {
            // Any more than the fields explain is a script's doing, which is not to be undone.
            (shortfall.length() <= noise + 1.5 * formula.length())
                .then(|| (shortfall / self.step, spin))
        }
    }
}
