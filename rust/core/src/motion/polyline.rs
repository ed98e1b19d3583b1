//! A line that is looked up by distance.

use std::sync::Arc;

use glam::Vec2;

/// A line is cut into this many equal stretches for each segment, so that few hold two corners.
const STRETCHES_A_SEGMENT: usize = 2;

#[derive(Clone, Copy, Debug)]
struct Segment {
    from: Vec2,
    direction: Vec2,
    /// Distances from the start of the line. The last segment never ends.
    start: f32,
    end: f32,
}

/// Points joined by straight lines, looked up by distance. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Polyline {
    /// There is at least one, and each has some length.
    segments: Arc<[Segment]>,
    /// For each stretch, how many segments end in earlier ones.
    firsts: Arc<[u32]>,
    stretches_per_pixel: f32,
    length: f32,
    last: Vec2,
}

impl Polyline {
    /// `None` unless the points are finite and span some length.
    pub fn new(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let mut points = points.into_iter();
        let (mut segments, mut last, mut length) = (Vec::new(), points.next()?, 0.0);
        for point in points {
            let end = length + point.distance(last);
            if !end.is_finite() {
                return None;
            }
            if end > length {
                segments.push(Segment {
                    from: last,
                    direction: (point - last) / (end - length),
                    start: length,
                    end,
                });
                (last, length) = (point, end);
            }
        }
        segments.last_mut()?.end = f32::INFINITY;
        let stretches = segments.len() * STRETCHES_A_SEGMENT;
        let stretches_per_pixel = (stretches as f32 / length).min(f32::MAX);
        let first_in = |stretch| {
            segments
                .partition_point(|segment| ((segment.end * stretches_per_pixel) as usize) < stretch)
        };
        Some(Self {
            firsts: (0..=stretches)
                .map(|stretch| first_in(stretch) as u32)
                .collect(),
            segments: segments.into(),
            stretches_per_pixel,
            length,
            last,
        })
    }

    /// Px.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// The point at `distance` from the start, and the direction there.
    #[inline(always)]
    pub fn at(&self, distance: f32) -> (Vec2, Vec2) {
        let stretch =
            ((distance * self.stretches_per_pixel) as u32 as usize).min(self.firsts.len() - 1);
        let first = self.firsts[stretch] as usize;
        let mut segment = &self.segments[first + usize::from(distance > self.segments[first].end)];
        if distance > segment.end {
            segment = self.search(distance);
        }
        (
            segment.from + segment.direction * (distance - segment.start),
            segment.direction,
        )
    }

    #[cold]
    fn search(&self, distance: f32) -> &Segment {
        &self.segments[self
            .segments
            .partition_point(|segment| distance > segment.end)]
    }

    pub(super) fn first(&self) -> Vec2 {
        self.segments[0].from
    }

    /// From the first point to the last.
    pub(super) fn span(&self) -> Vec2 {
        self.last - self.first()
    }

    pub(super) fn distance_nearest_to(&self, point: Vec2) -> f32 {
        let candidates = self.segments.iter().map(|segment| {
            let length = segment.end.min(self.length) - segment.start;
            let along = (point - segment.from)
                .dot(segment.direction)
                .clamp(0.0, length);
            (
                (segment.from + segment.direction * along).distance_squared(point),
                segment.start + along,
            )
        });
        candidates
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0.0, |nearest| nearest.1)
    }
}
