//! Following a curve at an even speed.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Member;
use super::behaviour::{Behaviour, DesiredVelocity, Movement, Offset, view, view_mut, words_of};
use super::spring::Spring;

/// Points joined by straight lines, looked up by distance. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Polyline {
    /// Each point with its distance from the start. There are at least two, none repeated.
    points: Arc<[(Vec2, f32)]>,
    /// The line is cut into as many equal stretches as it has points. This counts, for each, the
    /// inner points in earlier ones, so that a lookup has only a few to search.
    firsts: Arc<[u32]>,
    stretches_per_pixel: f32,
}

impl Polyline {
    /// `None` unless the points are finite and span some length.
    pub fn new(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let mut measured: Vec<(Vec2, f32)> = Vec::new();
        for point in points {
            let (last, so_far) = measured.last().copied().unwrap_or((point, 0.0));
            let distance = so_far + point.distance(last);
            if !distance.is_finite() {
                return None;
            }
            if measured.is_empty() || distance > so_far {
                measured.push((point, distance));
            }
        }
        let [_, inner @ .., (_, length)] = &measured[..] else {
            return None;
        };
        let stretches_per_pixel = (measured.len() as f32 / length).min(f32::MAX);
        let first_in = |stretch| {
            inner.partition_point(|&(_, along)| ((along * stretches_per_pixel) as usize) < stretch)
        };
        let firsts = (0..measured.len()).map(first_in).chain([inner.len()]);
        Some(Self {
            firsts: firsts.map(|first| first as u32).collect(),
            points: measured.into(),
            stretches_per_pixel,
        })
    }

    /// Px.
    pub fn length(&self) -> f32 {
        self.points[self.points.len() - 1].1
    }

    /// The point at `distance` from the start, and the direction there.
    #[inline]
    pub fn at(&self, distance: f32) -> (Vec2, Vec2) {
        let stretch = ((distance * self.stretches_per_pixel) as usize).min(self.points.len() - 1);
        let [first, end] = [stretch, stretch + 1].map(|stretch| self.firsts[stretch] as usize);
        let near = &self.points[1..][first..end];
        let index = first + near.partition_point(|&(_, along)| along <= distance);
        let ((from, start), (to, end)) = (self.points[index], self.points[index + 1]);
        let direction = (to - from) / (end - start);
        (from + direction * (distance - start), direction)
    }

    fn span(&self) -> Vec2 {
        self.points[self.points.len() - 1].0 - self.points[0].0
    }

    fn distance_nearest_to(&self, point: Vec2) -> f32 {
        let candidates = self.points.windows(2).map(|pair| {
            let ((from, start), (to, end)) = (pair[0], pair[1]);
            let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            (
                from.lerp(to, share).distance_squared(point),
                start + (end - start) * share,
            )
        });
        candidates
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0.0, |nearest| nearest.1)
    }
}

/// Follows a [`Polyline`], and ends with it.
#[derive(Clone, Debug)]
pub struct Path {
    /// The way to go.
    pub line: Polyline,
    /// Px/s, not negative.
    pub speed: f32,
    /// Starts again at the end. An open line that is not `absolute` goes on from where it ended.
    pub looping: bool,
    /// The points are places in the world, and the member glides onto the line: at its start, or
    /// at the nearest point if it loops. Otherwise the line is moved to start at the member.
    pub absolute: bool,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PathState {
    /// Laps included.
    distance: f64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct AbsolutePathState {
    progress: PathState,
    spring: Spring,
    started: u64,
}

impl Path {
    /// The whole laps done, and the point and its velocity in the current one.
    #[inline]
    fn locate(&self, distance: f64) -> (f32, Offset) {
        let length = f64::from(self.line.length());
        let laps = if self.looping {
            (distance / length).floor()
        } else {
            0.0
        };
        let (position, direction) = self.line.at((distance - laps * length).min(length) as f32);
        let velocity = direction * self.speed;
        (laps as f32, Offset { position, velocity })
    }

    fn distance_left(&self, state: &[u64]) -> f64 {
        if self.looping {
            return f64::INFINITY;
        }
        f64::from(self.line.length()) - view::<PathState>(state).distance
    }
}

impl Behaviour for Path {
    fn flies(&self) -> bool {
        self.absolute
    }

    fn words(&self) -> usize {
        if self.absolute {
            words_of::<AbsolutePathState>()
        } else {
            words_of::<PathState>()
        }
    }

    #[inline]
    fn desire(&self, member: &Member, state: &mut [u64], dt: f64) -> Option<DesiredVelocity> {
        if !self.absolute {
            return None;
        }
        let absolute: &mut AbsolutePathState = view_mut(state);
        let distance = &mut absolute.progress.distance;
        if std::mem::replace(&mut absolute.started, 1) == 0 && self.looping {
            *distance = f64::from(self.line.distance_nearest_to(member.position));
        }
        let (laps_before, before) = self.locate(*distance);
        *distance += f64::from(self.speed) * dt;
        let (laps, after) = self.locate(*distance);
        let point = Movement {
            velocity: after.velocity,
            displacement: after.position - before.position
                + self.line.span() * (laps - laps_before),
        };
        let gap = member.position - before.position;
        let movement = absolute.spring.follow(gap, point, dt as f32);
        Some(if self.is_spent(state) {
            DesiredVelocity::landing(movement.velocity, movement.displacement)
        } else {
            DesiredVelocity::exactly(movement)
        })
    }

    #[inline]
    fn offset(&self, _velocity: Vec2, state: &mut [u64], dt: f64) -> Option<Offset> {
        if self.absolute {
            return None;
        }
        let progress: &mut PathState = view_mut(state);
        progress.distance += f64::from(self.speed) * dt;
        let (laps, mut offset) = self.locate(progress.distance);
        offset.position += self.line.span() * laps - self.line.points[0].0;
        Some(offset)
    }

    fn is_spent(&self, state: &[u64]) -> bool {
        self.distance_left(state) <= 1e-6
    }

    fn time_left(&self, _member: &Member, state: &[u64]) -> f64 {
        self.distance_left(state) / f64::from(self.speed)
    }
}
