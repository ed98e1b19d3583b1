//! What lies round a character body, at places where it is not.

use glam::Vec3;

use super::{SimWorld3D, Solid};
use crate::geometry::dim3::PlacedShape;
use crate::predict::{AreaOverlap, Clearance, Coverage};

/// Two shapes that are nearer than this touch, in metres.
const TOUCHING: f32 = 5e-4;

pub(super) struct Clearance3D<'a> {
    pub world: &'a mut SimWorld3D,
    pub coverage: Coverage<'a, SimWorld3D>,
    /// Anything within this many metres counts as touched.
    pub margin: f32,
}

impl Clearance<Vec3> for Clearance3D<'_> {
    #[inline]
    fn is_clear(&mut self, from: Vec3, motion: Vec3) -> bool {
        let world = &mut *self.world;
        let radius = world.balls[0].outer_radius + self.margin;
        let (middle, reach) = (from + motion * 0.5, radius + motion.length() * 0.5);
        (self.coverage).cover_ball(world, middle, reach, motion / world.step);
        let is_near = |solid: &Solid| solid.placed.overlaps(middle, reach);
        !world.is_truncated && !world.solids.iter().any(is_near)
    }

    #[inline]
    fn find_areas(&mut self, at: Vec3, found: &mut Vec<AreaOverlap<Vec3>>) {
        let (shot, own_shapes) = (&self.world.balls[0], &self.world.shot_shapes);
        let offset = at - shot.motion.position;
        let is_in = |area: &PlacedShape| {
            area.overlaps(at, shot.outer_radius)
                && (own_shapes.is_empty() || own_shapes.iter().any(|own| meet(area, own, offset)))
        };
        for area in &self.world.areas {
            if area.mask & shot.layer != 0 && area.shapes.iter().any(is_in) {
                found.push(AreaOverlap {
                    id: area.id,
                    layer: area.layer,
                    effect: area.effect,
                });
            }
        }
    }
}

/// Whether `fixed` overlaps `moved` once that is shifted by `offset`. Going to the nearest point
/// of each in turn closes in on where two convex shapes are nearest.
fn meet(fixed: &PlacedShape, moved: &PlacedShape, offset: Vec3) -> bool {
    let reach = moved.reach_from(moved.middle());
    let (mut point, mut gap) = (moved.middle() + offset, f32::INFINITY);
    for (shape, shift) in [(fixed, Vec3::ZERO), (moved, offset)].repeat(64) {
        let (from, mut nearest) = (point - shift, f32::INFINITY);
        shape.nearest_points(from, reach, |touch| {
            if touch.distance < nearest {
                (point, nearest) = (touch.point + shift, touch.distance);
            }
        });
        if nearest <= TOUCHING || nearest >= std::mem::replace(&mut gap, nearest) {
            return nearest <= TOUCHING;
        }
    }
    false
}
