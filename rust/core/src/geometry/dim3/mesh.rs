//! Triangle meshes and height maps.

use glam::Vec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::PointQueryWithLocation;
use parry3d::shape::TrianglePointLocation;
use smallvec::SmallVec;

use crate::math::Aabb;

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
        // Measured from `point`, as small numbers keep the result precise.
        let [a, b, c] = self.0.map(|corner| corner - point);
        let triangle = parry3d::shape::Triangle::new(a, b, c);
        let (nearest, location) = triangle.project_local_point_and_get_location(Vec3::ZERO, true);
        match location {
            TrianglePointLocation::OnVertex(corner) => (self.0[corner as usize], 1 << corner),
            TrianglePointLocation::OnEdge(edge, _) => {
                (point + nearest.point, 1 << edge | 1 << ((edge + 1) % 3))
            }
            // Along the normal, since a blend of a large triangle's corners is coarse.
            _ => {
                let normal = self.normal();
                (point + normal * a.dot(normal), 0b111)
            }
        }
    }
}

/// Triangles, indexed for look-up by place.
#[derive(Debug)]
pub struct TriangleMesh {
    triangles: Vec<Triangle>,
    tree: Bvh,
    /// Whether they are visited in their own order. Godot Physics takes a height map's row by row.
    is_ordered: bool,
    pub(crate) bounds: Aabb<Vec3>,
    pub(crate) two_sided: bool,
}

/// A mesh is equal only to itself: comparing triangles would cost more than a prediction.
impl PartialEq for TriangleMesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl TriangleMesh {
    /// Triangles with no area, or with a corner that is not finite, are left out.
    pub fn new(triangles: impl IntoIterator<Item = Triangle>, two_sided: bool) -> Self {
        let triangles: Vec<_> = triangles
            .into_iter()
            .filter(|triangle| triangle.normal() != Vec3::ZERO)
            .collect();
        let bounds = Aabb::around(triangles.iter().flat_map(|triangle| triangle.0));
        let leaves = (triangles.iter()).map(|triangle| for_parry(Aabb::around(triangle.0)));
        Self {
            tree: Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate()),
            is_ordered: false,
            triangles,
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
        Self {
            is_ordered: true,
            ..Self::new(triangles, true)
        }
    }

    pub(crate) fn for_each_in(&self, region: Aabb<Vec3>, mut visit: impl FnMut(&Triangle)) {
        let mut found: SmallVec<u32, 16> = self.tree.intersect_aabb(&for_parry(region)).collect();
        if self.is_ordered {
            found.sort_unstable();
        }
        for &index in &found {
            visit(&self.triangles[index as usize]);
        }
    }
}

fn for_parry(bounds: Aabb<Vec3>) -> parry3d::bounding_volume::Aabb {
    parry3d::bounding_volume::Aabb::new(bounds.min, bounds.max)
}
