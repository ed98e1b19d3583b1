//! Triangle meshes and height maps.

use glam::Vec3;
use parry2d::bounding_volume::Aabb;
use parry2d::math::Vector as Flat;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};

use super::Bounds;

/// Three corners, clockwise seen from the front, as Godot winds them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle(pub [Vec3; 3]);

impl Triangle {
    /// The unit normal of the front, or zero if the triangle has no area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.0;
        (c - a).cross(b - a).normalize_or_zero()
    }

    /// The point nearest to `point`, and a bit for each corner that it is a blend of: three
    /// inside the face, two on an edge, one at a corner.
    pub fn nearest(&self, point: Vec3) -> (Vec3, u8) {
        let normal = self.normal();
        let mut best = (point - normal * (point - self.0[0]).dot(normal), 0b111);
        let mut best_distance = f32::INFINITY;
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (edge, offset) = (self.0[to] - self.0[from], point - self.0[from]);
            if edge.cross(offset).dot(normal) <= 0.0 {
                continue;
            }
            let candidate = match offset.dot(edge) / edge.length_squared() {
                ..=0.0 => (self.0[from], 1 << from),
                1.0.. => (self.0[to], 1 << to),
                share => (self.0[from] + edge * share, 1 << from | 1 << to),
            };
            let distance = candidate.0.distance_squared(point);
            if distance < best_distance {
                (best, best_distance) = (candidate, distance);
            }
        }
        best
    }
}

/// Triangles, indexed for look-up by place.
#[derive(Debug)]
pub struct Mesh {
    triangles: Vec<Triangle>,
    /// Levels are wide and shallow, so a tree over the two widest axes culls nearly all.
    tree: Bvh,
    axes: [usize; 2],
    pub(super) bounds: Bounds,
    pub(super) two_sided: bool,
}

/// A mesh is equal only to itself: comparing triangles would cost more than a prediction.
impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Mesh {
    /// Triangles with no area, or with a corner that is not finite, are left out.
    pub fn new(triangles: impl IntoIterator<Item = Triangle>, two_sided: bool) -> Self {
        let triangles: Vec<_> = triangles
            .into_iter()
            .filter(|triangle| triangle.normal() != Vec3::ZERO)
            .collect();
        let bounds = Bounds::of(triangles.iter().flat_map(|triangle| triangle.0));
        let thinnest = bounds.size().min_position();
        let axes = [(thinnest + 1) % 3, (thinnest + 2) % 3];
        let leaves = triangles
            .iter()
            .map(|triangle| flatten(&Bounds::of(triangle.0), axes));
        Self {
            tree: Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate()),
            triangles,
            axes,
            bounds,
            two_sided,
        }
    }

    /// A grid of `heights` in rows of `width`, one unit apart and centred on the origin, then
    /// stretched by `scale`. A height that is not finite makes a hole.
    pub fn from_heights(heights: &[f32], width: usize, scale: Vec3) -> Self {
        let depth = heights.len().checked_div(width).unwrap_or(0);
        let middle = Vec3::new(width as f32 - 1.0, 0.0, depth as f32 - 1.0) * 0.5;
        let at = move |x: usize, z: usize| {
            (Vec3::new(x as f32, heights[z * width + x], z as f32) - middle) * scale
        };
        let cells = (1..depth).flat_map(|z| (1..width).map(move |x| (x, z)));
        let triangles = cells.flat_map(|(x, z)| {
            [
                Triangle([at(x - 1, z - 1), at(x, z - 1), at(x - 1, z)]),
                Triangle([at(x, z - 1), at(x, z), at(x - 1, z)]),
            ]
        });
        Self::new(triangles, true)
    }

    pub(super) fn for_each_in(&self, region: &Bounds, mut visit: impl FnMut(&Triangle)) {
        for index in self.tree.intersect_aabb(&flatten(region, self.axes)) {
            let triangle = &self.triangles[index as usize];
            if Bounds::of(triangle.0).meets(region) {
                visit(triangle);
            }
        }
    }
}

fn flatten(bounds: &Bounds, [first, second]: [usize; 2]) -> Aabb {
    let flat = |corner: Vec3| Flat::new(corner[first], corner[second]);
    Aabb::new(flat(bounds.min), flat(bounds.max))
}
