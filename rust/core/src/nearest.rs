//! Finding the nearest of many points, for many seekers.

use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};

/// Building a tree costs about as much as this many scans, and a scan of this many points about as
/// much as a search of the tree.
const BREAK_EVEN: usize = 64;

/// Points with a value each. They are scanned until enough seekers have asked to pay for a tree.
pub struct PointSet<T> {
    points: Vec<(Vec2, T)>,
    scans: usize,
    tree: Option<Bvh>,
}

impl<T> Default for PointSet<T> {
    fn default() -> Self {
        Self {
            points: Vec::new(),
            scans: 0,
            tree: None,
        }
    }
}

impl<T: Copy> PointSet<T> {
    /// Replaces the points. Those that are not finite are left out.
    pub fn refill(&mut self, points: impl Iterator<Item = (Vec2, T)>) {
        self.points.clear();
        self.points
            .extend(points.filter(|point| point.0.is_finite()));
        (self.scans, self.tree) = (0, None);
    }

    /// The point nearest to `from`, among those whose value `counts`.
    pub fn nearest(&mut self, from: Vec2, counts: impl Fn(T) -> bool) -> Option<(Vec2, T)> {
        let points = &self.points;
        let cost_below = |index: usize, least: f32| {
            let (point, value) = points[index];
            Some(point.distance_squared(from)).filter(|&cost| cost < least && counts(value))
        };
        self.scans += 1;
        let best = if self.scans.min(points.len()) > BREAK_EVEN {
            let tree = self.tree.get_or_insert_with(|| {
                let leaves = points.iter().map(|&(point, _)| Aabb::new(point, point));
                Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate())
            });
            tree.find_best(
                f32::MAX,
                |node, _| from.distance_squared(from.clamp(node.mins(), node.maxs())),
                |index, least| cost_below(index as usize, least),
            )
            .map(|(index, _)| index as usize)
        } else {
            let (mut best, mut least) = (None, f32::MAX);
            for index in 0..points.len() {
                if let Some(cost) = cost_below(index, least) {
                    (best, least) = (Some(index), cost);
                }
            }
            best
        };
        best.map(|index| points[index])
    }
}
