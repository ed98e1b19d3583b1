//! Jolt's continuous collision detection: a fast ball is swept along its motion, stopped a little
//! way into the first thing that it meets, and given one impulse there.
//!
//! Imitates `JobFindCCDContacts` and `JobResolveCCDContacts` in Jolt 5.4.0's
//! `Physics/PhysicsSystem.cpp`, and `Collision/CastSphereVsTriangles.cpp` and `ActiveEdges.h`.

use glam::Vec3;
use smallvec::SmallVec;

use super::JoltSettings;
use crate::geometry::dim3::{Feature, PlacedShape, SurfacePoint, Triangle};
use crate::predict::backends::spheres::cast::{approach, touch_again};
use crate::predict::backends::spheres::contact::{
    CachedContact, ContactPair, ContactRow, Counterpart,
};
use crate::predict::backends::spheres::step::Spheres;
use crate::predict::backends::spheres::{Fidelity, SimWorld3D};
use crate::predict::{DoubtReason, Perturbation};

/// Jolt joins a mesh's corners that are nearer than this, in metres.
const WELD: f32 = 1e-4;

/// What a sweep meets.
struct SweepHit {
    /// The share of the motion at which the ball touches, and that at which it is stopped.
    share: f32,
    stop: f32,
    solid: usize,
    touch: SurfacePoint,
}

impl Spheres {
    /// Cuts short the move that a ball has just made from `start`, if CCD would.
    pub(super) fn sweep(
        &mut self,
        settings: &JoltSettings,
        world: &SimWorld3D,
        index: usize,
        start: Vec3,
    ) {
        let (ball, motion) = (
            &world.balls[index],
            self.states[index].velocity * world.step,
        );
        if ball.fidelity != Fidelity::Swept || motion.length() <= settings.sweep_share * ball.radius
        {
            return;
        }
        self.watch_balls(world, index, start, motion);
        // Whether a ball that runs along a triangle is leaving it hangs on rounding.
        let slack = match self.perturbation {
            Perturbation::None => 0.0,
            Perturbation::Reversed => 1e-6,
            Perturbation::Shuffled => -1e-6,
        };
        let Some(hit) = first_hit(settings, world, index, [start, motion], slack) else {
            return;
        };
        let pair = ContactPair {
            ball: index,
            other: Counterpart::Solid(hit.solid),
            touch: hit.touch,
        };
        let states = &mut self.states[..];
        states[index].position = start + motion * hit.share;
        let (arm, normal) = (hit.touch.point - states[index].position, hit.touch.normal);
        let contact = CachedContact::new(&pair, arm, world, states);
        let row = ContactRow::new((0, &contact), (arm, arm), world, states, true);
        let velocity = row.own_velocity(states) - row.carried;
        let closing = -velocity.dot(normal);
        let bounce = row.material.bounce * f32::from(closing > settings.bounce_threshold);
        let pressure = (1.0 + bounce) * closing * row.mass_along(normal);
        row.apply(normal * pressure, states);
        if let Some(along) = (velocity + normal * closing).try_normalize() {
            let slip = (row.own_velocity(states) - row.carried).dot(along);
            let limit = row.material.friction * pressure;
            row.apply(
                along * -(slip * row.mass_along(along)).max(-limit).min(limit),
                states,
            );
        }
        settings.limit(&mut states[index]);
        states[index].position = start + motion * hit.stop;
        self.pairs.push(pair);
    }

    /// A sweep that meets another ball is not modelled.
    fn watch_balls(&mut self, world: &SimWorld3D, index: usize, start: Vec3, motion: Vec3) {
        let ball = &world.balls[index];
        for (number, other) in world.balls.iter().enumerate() {
            if number == index || !(ball.is_pushed_by(other) || other.is_pushed_by(ball)) {
                continue;
            }
            let from = self.before[number].position;
            let stride = self.states[number].velocity * world.step;
            let meets = |core: Vec3, motion: Vec3| {
                let nearest = |centre| SurfacePoint::beyond(core, other.outer_radius, centre);
                let found = approach(nearest, start, motion, ball.radius);
                found.is_some_and(|(share, touch)| -(1.0 - share) * motion.dot(touch.normal) > 1e-3)
            };
            if meets(from + stride, motion) || meets(from, motion - stride) {
                let is_struck = self.histories[index].is_struck || self.histories[number].is_struck;
                for (own, other) in [(index, other.id), (number, ball.id)] {
                    self.histories[own]
                        .doubt
                        .get_or_insert(DoubtReason::Ccd.at(other));
                    self.histories[own].is_struck = is_struck;
                }
            }
        }
    }
}

fn first_hit(
    settings: &JoltSettings,
    world: &SimWorld3D,
    index: usize,
    [start, motion]: [Vec3; 2],
    slack: f32,
) -> Option<SweepHit> {
    let ball = &world.balls[index];
    let depth = settings.slop.min(settings.sweep_depth * ball.radius);
    let (middle, reach) = (start + motion * 0.5, ball.radius + motion.length() * 0.5);
    let mut first: Option<SweepHit> = None;
    for (solid, candidate) in world.solids.iter().enumerate() {
        let placed = &candidate.placed;
        if !ball.is_stopped_by(candidate) || placed.bounds.separation(middle) > reach {
            continue;
        }
        placed.nearest_points(middle, reach, |near| {
            let nearest = |centre| touch_again(placed, &near, centre);
            let Some((share, mut touch)) = approach(nearest, start, motion, ball.radius) else {
                return;
            };
            if let Feature::Triangle(triangle, corners) = touch.feature {
                let is_back_facing = triangle.normal().dot(motion) > slack;
                if is_back_facing && placed.is_one_sided() {
                    return;
                }
                let face = triangle.normal() * if is_back_facing { -1.0 } else { 1.0 };
                // The face's normal stands in at a smooth edge, unless it would stop the ball more.
                if motion.dot(touch.normal) <= motion.dot(face)
                    && !is_sharp(settings, placed, (triangle, corners), touch.point)
                {
                    touch.normal = face;
                }
            }
            let closing = -motion.dot(touch.normal);
            let stop = share + depth / closing;
            if closing > depth && stop < first.as_ref().map_or(1.0, |first| first.stop) {
                first = Some(SweepHit {
                    share,
                    stop,
                    solid,
                    touch,
                });
            }
        });
    }
    first
}

/// Whether `point`, which is on the `corners` of a triangle of `mesh`, is on an edge that Jolt calls
/// active: one that is not shared by two triangles, or at which they bend sharply outwards.
fn is_sharp(
    settings: &JoltSettings,
    mesh: &PlacedShape,
    (triangle, corners): (Triangle, u8),
    point: Vec3,
) -> bool {
    let mut near = SmallVec::<Triangle, 8>::new();
    mesh.nearest_points(point, 10.0 * WELD, |touch| {
        if let Feature::Triangle(other, _) = touch.feature
            && other != triangle
        {
            near.push(other);
        }
    });
    let mut edges = (0..3).filter(|edge| corners & !(1 << edge | 1 << ((edge + 1) % 3)) == 0);
    edges.any(|edge| {
        let ends = [edge, (edge + 1) % 3].map(|corner| triangle.0[corner]);
        let has = |other: &Triangle, end: Vec3| other.0.iter().any(|at| at.distance(end) < WELD);
        let mut sharing = near
            .iter()
            .filter(|other| ends.iter().all(|&end| has(other, end)));
        let (Some(other), None) = (sharing.next(), sharing.next()) else {
            return true;
        };
        let cosine = triangle.normal().dot(other.normal());
        let heights = other
            .0
            .iter()
            .map(|&at| (at - ends[0]).dot(triangle.normal()));
        cosine < -0.999_848 || (heights.sum::<f32>() < 0.0 && cosine < settings.sharp_cosine)
    })
}
