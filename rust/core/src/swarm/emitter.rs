//! Rings, fans and spirals, and when each volley is due.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Appearance;

/// A hitch longer than this many intervals skips the oldest volleys.
const MOST_VOLLEYS_A_TICK: f64 = 1024.0;

/// The shape of one volley, and how volleys follow each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VolleyPattern {
    /// Members in a volley.
    pub count: u32,
    /// Radians from a fan's first member to its last. A full turn makes a ring.
    pub spread: f32,
    /// Pixels a second.
    pub speed: f32,
    /// Seconds from one volley to the next.
    pub interval: f32,
    /// Radians a second that the aim turns by, which makes a spiral.
    pub spin: f32,
    /// Pixels from the emitter to where each member starts.
    pub muzzle_distance: f32,
}

impl Default for VolleyPattern {
    fn default() -> Self {
        Self {
            count: 12,
            spread: TAU,
            speed: 200.0,
            interval: 0.5,
            spin: 0.0,
            muzzle_distance: 0.0,
        }
    }
}

/// One volley of a pattern, as it is fired.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Volley {
    /// Its shape.
    pub pattern: VolleyPattern,
    /// Where the gun is.
    pub origin: Vec2,
    /// Radians. A fan is centred on this, and a ring's first member flies along it.
    pub aim: f32,
    /// Of every member.
    pub appearance: Appearance,
}

impl Volley {
    /// The way that each member is fired.
    pub fn directions(&self) -> impl Iterator<Item = Vec2> + use<> {
        let VolleyPattern { count, spread, .. } = self.pattern;
        let gaps = count.saturating_sub(1) as f32;
        // The ends of a wide fan never come closer than its other members.
        let step = (spread / gaps.max(1.0)).min(TAU / (gaps + 1.0));
        let is_ring = spread >= TAU - 1e-3;
        let first = self.aim - if is_ring { 0.0 } else { step * gaps / 2.0 };
        (0..count).map(move |member| Vec2::from_angle(first + step * member as f32))
    }

    /// The position and velocity of each member.
    pub fn shots(&self) -> impl Iterator<Item = (Vec2, Vec2)> + use<> {
        let Self {
            pattern, origin, ..
        } = *self;
        self.directions().map(move |direction| {
            (
                origin + direction * pattern.muzzle_distance,
                direction * pattern.speed,
            )
        })
    }
}

/// A volley that falls within a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DueVolley {
    /// Seconds from the start of the tick.
    pub delay: f64,
    /// Radians that spin has added to the aim by then.
    pub turn: f32,
}

/// An emitter's timer. The default fires at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct VolleyTimer {
    since_volley: Option<f64>,
    turn: f64,
}

impl VolleyTimer {
    /// Radians that spin has added to the aim.
    pub fn turn(&self) -> f32 {
        self.turn as f32
    }

    /// Lets `delta` seconds pass, and gives the volleys that fall in them if `emitting`.
    ///
    /// The timer runs while it is not emitting, so tapping a trigger fires no faster than holding it.
    pub fn advance(
        &mut self,
        pattern: &VolleyPattern,
        emitting: bool,
        delta: f64,
    ) -> impl Iterator<Item = DueVolley> + use<> {
        let (interval, spin, turn) = (
            f64::from(pattern.interval),
            f64::from(pattern.spin),
            self.turn,
        );
        let first = self
            .since_volley
            .map_or(0.0, |since| (interval - since).max(0.0));
        // One that is due just as the tick ends belongs to the next, whatever the rounding.
        let due = ((delta - 1e-7 - first) / interval).ceil().max(0.0) * f64::from(emitting);
        self.since_volley = if due > 0.0 {
            Some(delta - first - (due - 1.0) * interval)
        } else {
            self.since_volley.map(|since| since + delta)
        };
        self.turn = (turn + spin * delta) % std::f64::consts::TAU;
        ((due - MOST_VOLLEYS_A_TICK).max(0.0) as u64..due as u64).map(move |number| {
            let delay = first + number as f64 * interval;
            DueVolley {
                delay,
                turn: (turn + spin * delay) as f32,
            }
        })
    }
}
