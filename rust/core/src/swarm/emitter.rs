//! Rings, fans, spirals and shaped volleys, and when each is due.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Shot;
use crate::math::{random, trig};
use crate::motion::fan;

/// A hitch longer than this many intervals skips the oldest volleys.
const MOST_VOLLEYS_A_TICK: f64 = 1024.0;

/// What the members of a volley do with the points of its curve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CurveMode {
    /// They start on them, and fly along the aim.
    #[default]
    Forward,
    /// They start on them, and fly away from the gun.
    Outward,
    /// They start at the gun, and fly so that they make an ever larger copy of the curve.
    Grow,
}

/// The shape of one volley, and how volleys follow each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VolleyPattern {
    /// Members in each layer of a volley.
    pub count: u32,
    /// Radians from a fan's first member to its last. A full turn makes a ring.
    pub spread: f32,
    /// Pixels a second.
    pub speed: f32,
    /// Seconds from one volley to the next.
    pub interval: f32,
    /// Volleys in a burst, after which the emitter stops. 0 is no limit.
    pub volleys: u32,
    /// Radians a second that the aim turns by, which makes a spiral.
    pub spin: f32,
    /// Radians that are added to the aim.
    pub aim_offset: f32,
    /// Pixels from the emitter to where each member starts.
    pub muzzle_distance: f32,
    /// Copies of the ring, fan or curve in each volley.
    pub layers: u32,
    /// Pixels a second by which each layer is faster than the one before.
    pub layer_speed_step: f32,
    /// Radians by which each layer is turned from the one before.
    pub layer_angle_step: f32,
    /// For a volley that has a curve.
    pub curve_mode: CurveMode,
    /// The largest share by which a member is faster or slower at random.
    pub speed_random: f32,
    /// The most radians by which a member is turned either way at random.
    pub angle_random: f32,
    /// Picks the random numbers. With 0, so does the place of the first volley.
    pub seed: u32,
}

impl Default for VolleyPattern {
    fn default() -> Self {
        Self {
            count: 12,
            spread: TAU,
            speed: 200.0,
            interval: 0.5,
            volleys: 0,
            spin: 0.0,
            aim_offset: 0.0,
            muzzle_distance: 0.0,
            layers: 1,
            layer_speed_step: 40.0,
            layer_angle_step: 0.0,
            curve_mode: CurveMode::default(),
            speed_random: 0.0,
            angle_random: 0.0,
            seed: 0,
        }
    }
}

impl VolleyPattern {
    /// Members in a volley.
    pub fn size(&self) -> usize {
        (self.count as usize).saturating_mul(self.layers as usize)
    }
}

/// One volley of a pattern, as it is fired.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Volley<'a> {
    /// Its shape.
    pub pattern: VolleyPattern,
    /// A point for each member of a layer, with the aim along x; or none, for a ring or a fan.
    pub curve: &'a [Vec2],
    /// Where the gun is.
    pub origin: Vec2,
    /// Radians, before the pattern's offset. A fan is centred on the aim, and a ring's first
    /// member flies along it.
    pub aim: f32,
    /// The gun is flipped, so the curve, the offset and the layers' turn are too.
    pub is_mirrored: bool,
    /// From [`VolleyCounter::next_key`].
    pub key: u32,
}

impl Volley<'_> {
    /// Where the way to each member's start begins, if they hit what lies on it. Members that
    /// start on a curve don't: it may lie anywhere.
    pub fn gun(&self) -> Option<Vec2> {
        let is_on_curve = !self.curve.is_empty() && self.pattern.curve_mode != CurveMode::Grow;
        (!is_on_curve).then_some(self.origin)
    }

    /// Replaces `shots` with the volley's members, a layer after another.
    pub fn write_shots(&self, shots: &mut Vec<Shot>) {
        let (pattern, side) = (&self.pattern, if self.is_mirrored { -1.0 } else { 1.0 });
        let furthest = (self.curve.iter()).fold(0.0, |most, point| point.length().max(most));
        shots.clear();
        for layer in (0..pattern.layers).map(|layer| layer as f32) {
            let aim = self.aim + side * (pattern.aim_offset + layer * pattern.layer_angle_step);
            let speed = (pattern.speed + layer * pattern.layer_speed_step).max(0.0);
            if self.curve.is_empty() {
                for angle in fan(pattern.count, pattern.spread) {
                    let direction = trig::direction(aim + angle);
                    shots.push(self.shot(shots.len(), Vec2::ZERO, direction, speed, 1.0));
                }
            }
            let forward = trig::direction(aim);
            for point in self.curve {
                let point = forward.rotate(*point * Vec2::new(1.0, side));
                let outward = point.normalize_or(forward);
                let (offset, direction, share) = match pattern.curve_mode {
                    CurveMode::Forward => (point, forward, 1.0),
                    CurveMode::Outward => (point, outward, 1.0),
                    CurveMode::Grow => (Vec2::ZERO, outward, point.length() / furthest.max(1e-6)),
                };
                shots.push(self.shot(shots.len(), offset, direction, speed, share));
            }
        }
    }

    /// `share` multiplies its speed and its muzzle distance.
    fn shot(&self, index: usize, offset: Vec2, direction: Vec2, speed: f32, share: f32) -> Shot {
        let pattern = &self.pattern;
        let random = |which| random::signed(random::combine(self.key, 2 * index as u32 + which));
        let (mut direction, mut speed) = (direction, speed * share);
        if pattern.angle_random != 0.0 {
            direction = trig::direction(pattern.angle_random * random(0)).rotate(direction);
        }
        if pattern.speed_random != 0.0 {
            speed *= 1.0 + pattern.speed_random * random(1);
        }
        Shot {
            position: self.origin + offset + direction * (pattern.muzzle_distance * share),
            direction,
            speed,
        }
    }
}

/// Counts an emitter's volleys, for its limit and its random numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct VolleyCounter {
    /// Those that it has fired by itself since it was turned on.
    pub in_burst: u32,
    /// All since it was seeded.
    total: u32,
    /// Of the place that it first fired from.
    place_key: Option<u32>,
}

impl VolleyCounter {
    /// How many more it may fire by itself.
    pub fn left(&self, pattern: &VolleyPattern) -> usize {
        match pattern.volleys {
            0 => usize::MAX,
            volleys => volleys.saturating_sub(self.in_burst) as usize,
        }
    }

    /// Starts its random numbers again.
    pub fn reseed(&mut self) {
        (self.total, self.place_key) = (0, None);
    }

    /// The seed of a gun that is at `origin`.
    pub fn seed(&mut self, pattern: &VolleyPattern, origin: Vec2) -> u32 {
        let place = || random::combine(origin.x.to_bits(), origin.y.to_bits());
        match pattern.seed {
            0 => *self.place_key.get_or_insert_with(place),
            seed => seed,
        }
    }

    /// Counts a volley, and gives the key of its random numbers.
    pub fn next_key(&mut self, pattern: &VolleyPattern, origin: Vec2) -> u32 {
        self.total = self.total.wrapping_add(1);
        random::combine(self.seed(pattern, origin), self.total)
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
