//! Which part of a path is drawn, and where its dots go. The same for 2D and 3D.

use super::trajectory::MAX_POINTS;
use super::{DoubtReason, PathContact, PathPoint, Trajectory, fading, spaced_points};
use crate::math::Vector;

/// A 3D body that is no sphere is doubted a little before it lands. If it does so within this many
/// ticks, the place is near enough for a marker.
const SHAPE_TICKS: usize = 8;

/// How a path is cut and spaced for drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathLayout {
    /// The path ends at the bounce after this many.
    pub bounces: Option<usize>,
    /// A contact at less than this speed is a roll, and no bounce.
    pub least_bounce_speed: f32,
    /// How much is left out at the start of the shot's own way.
    pub start_distance: f32,
    /// Between points. At zero they are the way's own corners.
    pub spacing: f32,
    /// How far the points have marched, if they do. They then pay no heed to bounces.
    pub offset: Option<f32>,
    /// Whether the points are joined, so that the ends have to be among them.
    pub is_joined: bool,
    /// The distance over which the doubtful part fades out.
    pub fade_length: f32,
}

/// A point to be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawnPoint<V> {
    /// Where it is.
    pub position: V,
    /// Less than one where the path is in doubt.
    pub opacity: f32,
    /// How far along the drawn way it is, from 0 to 1.
    pub share: f32,
}

/// Where a marker goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathMark<V> {
    /// The point touched, or the body's own place if it touches nothing there.
    pub position: V,
    /// The normal of the surface touched.
    pub normal: Option<V>,
}

impl PathLayout {
    /// The points of the shot's own way.
    pub fn own_way<V: Vector>(&self, path: &Trajectory<V>) -> Vec<DrawnPoint<V>> {
        let Some((index, end)) = self.last_bounce(path) else {
            return self.way(&path.positions, &path.contacts, path.certain_ticks);
        };
        let mut positions = path.positions[..end.tick].to_vec();
        positions.push(end.body_position);
        self.way(&positions, &path.contacts[..=index], path.certain_ticks)
    }

    /// The points of each body that the shot moves, up to the tick at which its own way is cut.
    pub fn other_ways<V: Vector>(
        &self,
        path: &Trajectory<V>,
    ) -> impl Iterator<Item = Vec<DrawnPoint<V>>> {
        let end = self.last_bounce(path).map(|(_, end)| end.tick);
        let layout = Self {
            start_distance: 0.0,
            ..*self
        };
        let ways = path.others.iter().map(move |track| {
            let positions = &track.positions[..end.unwrap_or(track.positions.len())];
            layout.way(positions, &track.contacts, path.certain_ticks)
        });
        ways.filter(|way| way.len() > 1)
    }

    /// The contact with the first ball that the shot moves, if that is drawn and certain.
    pub fn ghost_ball<'a, V: Vector>(&self, path: &'a Trajectory<V>) -> Option<&'a PathContact<V>> {
        let end = self
            .last_bounce(path)
            .map_or(usize::MAX, |(_, end)| end.tick);
        path.ghost_ball().filter(|contact| contact.tick <= end)
    }

    /// The first bounce, if that is certain. A body that makes none lands where it stops.
    pub fn landing<V: Vector>(&self, path: &Trajectory<V>) -> Option<PathMark<V>> {
        let first = Self {
            bounces: Some(0),
            ..*self
        };
        let has_stopped = matches!(path.positions[..], [.., a, b] if a == b);
        (has_stopped || first.last_bounce(path).is_some())
            .then(|| first.end(path))
            .flatten()
    }

    /// The end of the drawn way, if that is certain.
    pub fn end<V: Vector>(&self, path: &Trajectory<V>) -> Option<PathMark<V>> {
        let is_shape = path
            .doubt
            .is_some_and(|doubt| doubt.reason == DoubtReason::Shape);
        let spare = usize::from(is_shape) * SHAPE_TICKS;
        match self.last_bounce(path) {
            Some((_, end)) => (end.tick <= path.certain_ticks + spare).then_some(PathMark {
                position: end.position,
                normal: Some(end.normal),
            }),
            None => (path.certain_ticks == path.positions.len()).then_some(PathMark {
                position: *path.positions.last()?,
                normal: None,
            }),
        }
    }

    /// The contact at which the way is cut, with its index.
    fn last_bounce<'a, V>(&self, path: &'a Trajectory<V>) -> Option<(usize, &'a PathContact<V>)> {
        let mut last_tick = None;
        let contacts = path.contacts.iter().enumerate();
        contacts
            .filter(|(_, contact)| contact.speed >= self.least_bounce_speed)
            // Two tiles that are hit at once make one bounce.
            .filter(|(_, contact)| last_tick.replace(contact.tick) != Some(contact.tick))
            .nth(self.bounces?)
    }

    fn way<V: Vector>(
        &self,
        positions: &[V],
        contacts: &[PathContact<V>],
        certain_ticks: usize,
    ) -> Vec<DrawnPoint<V>> {
        let mut points = match self.offset.filter(|_| self.spacing > 0.0) {
            Some(offset) => self.marching(&spaced_points(positions, contacts, 0.0), offset),
            None => spaced_points(positions, contacts, self.spacing),
        };
        let Some(&start) = positions.first() else {
            return Vec::new();
        };
        let mut distances = distances_along(start, &points);
        let hidden = distances.partition_point(|&distance| distance < self.start_distance);
        let keeps_start = self.is_joined && (1..points.len()).contains(&hidden);
        if keeps_start {
            let (before, after) = (distances[hidden - 1], distances[hidden]);
            let share = (self.start_distance - before) / (after - before);
            points[hidden - 1] = between(points[hidden - 1], points[hidden], share);
            distances[hidden - 1] = self.start_distance;
        }
        let faded: Vec<_> = fading(&points, certain_ticks, self.fade_length).collect();
        let end = distances[..faded.len()].last().copied().unwrap_or_default();
        let length = (end - self.start_distance).max(f32::MIN_POSITIVE);
        let drawn = faded.into_iter().zip(distances);
        drawn
            .skip(hidden - usize::from(keeps_start))
            .map(|((position, opacity), distance)| DrawnPoint {
                position,
                opacity,
                share: (distance - self.start_distance) / length,
            })
            .collect()
    }

    fn marching<V: Vector>(&self, corners: &[PathPoint<V>], offset: f32) -> Vec<PathPoint<V>> {
        let (Some(&first), Some(&last)) = (corners.first(), corners.last()) else {
            return Vec::new();
        };
        let distances = distances_along(first.position, corners);
        let spacing = (self.spacing).max(distances[corners.len() - 1] / MAX_POINTS);
        let mut points = Vec::from_iter(self.is_joined.then_some(first));
        let mut next = offset.rem_euclid(spacing);
        for ([from, to], [start, end]) in corners.array_windows().zip(distances.array_windows()) {
            while next < *end {
                points.push(between(*from, *to, (next - start) / (end - start)));
                next += spacing;
            }
        }
        points.extend(self.is_joined.then_some(last));
        points
    }
}

fn distances_along<V: Vector>(start: V, points: &[PathPoint<V>]) -> Vec<f32> {
    let distances = points.iter().scan((start, 0.0), |(last, total), point| {
        *total += (point.position - std::mem::replace(last, point.position)).length();
        Some(*total)
    });
    distances.collect()
}

fn between<V: Vector>(from: PathPoint<V>, to: PathPoint<V>, share: f32) -> PathPoint<V> {
    PathPoint {
        position: from.position + (to.position - from.position) * share,
        tick: from.tick + (to.tick - from.tick) * share,
    }
}
