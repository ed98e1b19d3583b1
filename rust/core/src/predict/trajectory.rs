//! The result of a prediction.

use super::{Doubt, DoubtReason, Field};
use crate::math::Vector;

/// The most points that [`spaced_points`] puts along a path. Past it, the spacing widens.
pub(super) const MAX_POINTS: f32 = 20_000.0;

/// The start of a touch. A body that goes on to roll or slide makes no further contacts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathContact<V> {
    /// The step in which it happens: after `positions[tick - 1]`, and felt by `positions[tick]`.
    pub tick: usize,
    /// The point touched, on the collider's surface.
    pub position: V,
    /// The collider's unit normal there, pointing at the body.
    pub normal: V,
    /// Where the body's origin is at that moment.
    pub body_position: V,
    /// The caller's id for what was hit.
    pub collider: u64,
    /// How fast the two surfaces were closing, along the normal, in units/s.
    pub speed: f32,
}

/// A body's coming into an area that detects it. An area that it starts in is not entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AreaEntry {
    /// The index of the body's first position in the area.
    pub tick: usize,
    /// The caller's id for the area.
    pub area: u64,
    /// The area's collision layers.
    pub layer: u32,
    /// The caller's id for the body: the shot, or one that it has struck.
    pub body: u64,
}

/// The way of a body that the shot sets moving.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyTrack<V> {
    /// The caller's id for the body.
    pub body: u64,
    /// Indexed like [`Trajectory::positions`].
    pub positions: Vec<V>,
    /// What it hits.
    pub contacts: Vec<PathContact<V>>,
}

/// Where a shot goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trajectory<V> {
    /// The body's origin `k` ticks after launch; index 0 is now.
    pub positions: Vec<V>,
    /// What it hits, in order.
    pub contacts: Vec<PathContact<V>>,
    /// The bodies that it sets moving, directly or not.
    pub others: Vec<BodyTrack<V>>,
    /// Positions at indices below this can be trusted; the rest are a best guess.
    pub certain_ticks: usize,
    /// Why the rest are a guess. `None` if all are certain.
    pub doubt: Option<Doubt>,
    /// The areas that the shot and the bodies that it moves come into, in order.
    pub areas: Vec<AreaEntry>,
    /// What a rigid body is taken to feel in its first tick. See [`FirstTick`](super::FirstTick).
    pub first_field: Option<Field<V>>,
}

/// A place on a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathPoint<V> {
    /// Where it is.
    pub position: V,
    /// When the body is there, in ticks after launch.
    pub tick: f32,
}

impl<V: Vector> Trajectory<V> {
    /// A straight line at a steady `velocity`, through everything.
    pub fn line(start: V, velocity: V, step: f32, ticks: usize) -> Self {
        let positions = (0..=ticks)
            .map(|tick| start + velocity * (tick as f32 * step))
            .collect();
        Self {
            positions,
            certain_ticks: ticks + 1,
            ..Self::default()
        }
    }

    /// The shot's own track, and those of the bodies that it moves.
    pub(super) fn from_tracks(
        own: BodyTrack<V>,
        others: Vec<BodyTrack<V>>,
        certain_ticks: usize,
    ) -> Self {
        Self {
            positions: own.positions,
            contacts: own.contacts,
            others,
            certain_ticks,
            ..Self::default()
        }
    }

    /// The body's way as [`spaced_points`].
    pub fn points(&self, spacing: f32) -> Vec<PathPoint<V>> {
        spaced_points(&self.positions, &self.contacts, spacing)
    }

    /// The contact with the first ball that the shot moves, if that much is certain.
    pub fn ghost_ball(&self) -> Option<&PathContact<V>> {
        let mut contacts = self.contacts.iter();
        let first = contacts.find(|contact| self.track_of(contact.collider).is_some());
        first.filter(|contact| contact.tick <= self.certain_ticks)
    }

    /// Ends certainty at the first tick for which `may_meet(tick, start, length)` holds.
    pub(super) fn doubt_from(&mut self, collider: u64, may_meet: impl Fn(usize, V, f32) -> bool) {
        let is_reached = |&tick: &usize| {
            let start = self.positions[tick - 1];
            may_meet(tick, start, (self.positions[tick] - start).length())
        };
        if let Some(tick) = (1..self.certain_ticks).find(is_reached) {
            (self.certain_ticks, self.doubt) = (tick, Some(DoubtReason::Moving.at(collider)));
        }
    }

    /// The way of another body, if the shot moves it.
    pub fn track_of(&self, body: u64) -> Option<&BodyTrack<V>> {
        self.others.iter().find(|track| track.body == body)
    }
}

/// Points `spacing` apart along a way. Both ends and every bounce are among them, and the count
/// starts afresh at a bounce. A `spacing` of zero gives the way's own corners, for drawing a line.
pub fn spaced_points<V: Vector>(
    positions: &[V],
    contacts: &[PathContact<V>],
    spacing: f32,
) -> Vec<PathPoint<V>> {
    let corners = corners(positions, contacts);
    if spacing <= 0.0 || corners.is_empty() {
        return corners.into_iter().map(|(point, _)| point).collect();
    }
    let length_of = |leg: &[(PathPoint<V>, bool)]| (leg[1].0.position - leg[0].0.position).length();
    let spacing = spacing.max(corners.windows(2).map(length_of).sum::<f32>() / MAX_POINTS);
    let mut points = vec![corners[0].0];
    let mut ahead = spacing;
    for (index, leg) in corners.windows(2).enumerate() {
        let ((from, _), (to, is_bounce)) = (leg[0], leg[1]);
        let length = length_of(leg);
        let is_kept = is_bounce || index + 2 == corners.len();
        // A point that all but coincides with a kept one would draw as a blot.
        let room = if is_kept {
            length - spacing * 1e-3
        } else {
            length
        };
        while ahead < room {
            let share = ahead / length;
            points.push(PathPoint {
                position: from.position + (to.position - from.position) * share,
                tick: from.tick + (to.tick - from.tick) * share,
            });
            ahead += spacing;
        }
        ahead -= length;
        if is_kept {
            points.push(to);
            ahead = spacing;
        }
    }
    points
}

/// Every distinct place that the body passes, and whether it bounces there.
fn corners<V: Vector>(positions: &[V], contacts: &[PathContact<V>]) -> Vec<(PathPoint<V>, bool)> {
    let mut corners: Vec<(PathPoint<V>, bool)> =
        Vec::with_capacity(positions.len() + contacts.len());
    let mut add = |position, tick, is_bounce| match corners.last_mut() {
        Some((last, was_bounce)) if last.position == position => *was_bounce |= is_bounce,
        _ => corners.push((PathPoint { position, tick }, is_bounce)),
    };
    let mut contacts = contacts.iter().peekable();
    for (tick, &position) in positions.iter().enumerate() {
        while let Some(contact) = contacts.next_if(|contact| contact.tick <= tick) {
            add(contact.body_position, tick as f32 - 0.5, true);
        }
        add(position, tick as f32, false);
    }
    corners
}

/// The `points` that are to be drawn, each with its opacity: full while they are certain, then
/// falling to nothing over `fade_length` along the way.
pub fn fading<V: Vector>(
    points: &[PathPoint<V>],
    certain_ticks: usize,
    fade_length: f32,
) -> impl Iterator<Item = (V, f32)> {
    let start = (0.0, points.first().map_or(V::ZERO, |point| point.position));
    points.iter().scan(start, move |(doubtful, last), point| {
        if *doubtful > fade_length {
            return None;
        }
        if point.tick > certain_ticks as f32 - 1.0 {
            *doubtful += (point.position - *last).length();
        }
        *last = point.position;
        let opacity = if *doubtful > 0.0 {
            0.7 * (1.0 - *doubtful / fade_length)
        } else {
            1.0
        };
        Some((point.position, opacity.max(0.0)))
    })
}
