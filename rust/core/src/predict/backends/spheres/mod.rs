//! A 3D world of rigid spheres among fixed shapes, which Godot Physics and Jolt both step. Units are
//! metres, with y pointing up.
//!
//! ```
//! use arcade_motion_core::geometry::dim3::{PlacedShape, Shape3D};
//! use arcade_motion_core::predict::backends::jolt::JoltSettings;
//! use arcade_motion_core::predict::backends::spheres::*;
//! use arcade_motion_core::predict::{PathDriver, PathKind, SpaceField, WholeScene};
//! use glam::{Mat3, Vec3};
//!
//! let field = SpaceField::uniform(Vec3::NEG_Y * 9.8, 0.1, 0.1);
//! let mut world = SimWorld3D::new(PhysicsEngine::Jolt(JoltSettings::default()), 1.0 / 60.0, field);
//! world.balls.push(RigidSphere::new(1, Vec3::Y, 0.1, 1.0));
//! let floor = Shape3D::Boundary { normal: Vec3::Y, distance: 0.0 };
//! world.solids.push(Solid::new(PlacedShape::new(floor, Mat3::IDENTITY, Vec3::ZERO), 2));
//!
//! let velocity = Vec3::new(4.0, 3.0, 0.0);
//! let path = PathDriver::default().predict(world, &mut WholeScene, PathKind::Rigid, velocity, 120);
//! assert_eq!(path.contacts[0].collider, 2);
//! ```

pub(super) mod cast;
mod clearance;
pub(super) mod contact;
mod drive;
mod pairing;
mod simulation;
pub(super) mod step;
mod world;

pub use drive::Drive;
use glam::Vec3;
pub use world::{
    Fidelity, ForceArea, Hazard, PhysicsEngine, RigidSphere, SimWorld3D, Solid, SphereState,
};

use self::clearance::Clearance3D;
use self::simulation::Simulation3D;
use crate::predict::cache::list_begins_with;
use crate::predict::{
    Backend, Ballistics, CastHit, Clearance, Coverage, Perturbation, Simulation, Tolerances,
};

/// One import covers this much of a body's flight, in seconds.
const LOOK_AHEAD: f32 = 0.7;

/// Allows for contacts that start early, and for balls that wake each other. In metres.
const SPARE: f32 = 0.5;

/// A part of a 3D scene: all that a sphere touches.
#[derive(Clone, Copy, Debug)]
pub struct Region3D {
    /// Its centre.
    pub centre: Vec3,
    /// Its radius.
    pub radius: f32,
    /// Whether it is small enough that a ball in it sees a mesh from the same side as its centre.
    is_near: bool,
}

impl Coverage<'_, SimWorld3D> {
    /// Makes sure that `world` holds all within `reach` of a body. Returns whether it had to import.
    #[inline]
    fn cover_ball(
        &mut self,
        world: &mut SimWorld3D,
        centre: Vec3,
        reach: f32,
        velocity: Vec3,
    ) -> bool {
        // A query misses a mesh that faces away from its centre, so it is made from the ball, and
        // often where meshes can be found in no other way.
        let needed = Region3D {
            centre,
            radius: reach * 1.5 + SPARE,
            is_near: world.has_bare_meshes,
        };
        let ahead = if needed.is_near {
            0.0
        } else {
            velocity.length() * LOOK_AHEAD
        };
        self.cover(world, needed, || Region3D {
            radius: ahead + 2.0 * needed.radius,
            ..needed
        })
    }
}

impl Backend for SimWorld3D {
    type Vector = Vec3;
    type Region = Region3D;

    const TOLERANCES: Tolerances = Tolerances {
        certainty: 6e-4,
        aim: 1e-3,
        aim_goal: 1e-3,
    };
    const AIM_DIRECTIONS: usize = 32;
    const CLIPS_DEPARTURES: bool = true;

    #[inline]
    fn encloses(outer: &Region3D, inner: &Region3D) -> bool {
        let room = outer.radius - inner.radius;
        room >= 0.0
            && (outer.is_near || !inner.is_near)
            && outer.centre.distance_squared(inner.centre) <= room * room
    }

    fn tick_length(&self) -> f32 {
        self.step
    }

    fn body(&self, index: usize) -> (u64, Vec3) {
        (self.balls[index].id, self.balls[index].motion.position)
    }

    fn shot_radius(&self) -> f32 {
        self.balls[0].radius
    }

    fn ballistics(&self) -> Option<Ballistics<Vec3>> {
        Some(self.balls[0].ballistics(&self.felt_by(&self.balls[0]), self.step))
    }

    fn is_ballistic(&self) -> bool {
        self.areas.is_empty() && self.field.is_uniform() && self.balls[0].free_axes == Vec3::ONE
    }

    fn begins_with(&self, part: &Self, [balls, solids]: &mut [usize; 2]) -> bool {
        list_begins_with(&self.balls, &part.balls, balls)
            && list_begins_with(&self.solids, &part.solids, solids)
    }

    fn simulate<'a>(
        &'a mut self,
        coverage: Coverage<'a, Self>,
        velocity: Vec3,
        perturbation: Perturbation,
    ) -> impl Simulation<Vec3> {
        Simulation3D::new(self, coverage, velocity, perturbation)
    }

    fn cast(
        &mut self,
        coverage: &mut Coverage<Self>,
        body: usize,
        [from, stride]: [Vec3; 2],
        ticks: f32,
    ) -> Option<CastHit<Vec3>> {
        // A tick at a time, so that few of a mesh's triangles are in reach.
        let reach = self.balls[body].radius + stride.length();
        (0..ticks.ceil() as usize).find_map(|tick| {
            let (start, span) = (from + stride * tick as f32, (ticks - tick as f32).min(1.0));
            coverage.cover_ball(self, start, reach, stride / self.step);
            let hit = cast::first_hit(self, body, start, stride * span)?;
            Some(CastHit {
                time: tick as f32 + hit.time * span,
                ..hit
            })
        })
    }

    fn clearance<'a>(
        &'a mut self,
        coverage: Coverage<'a, Self>,
        margin: f32,
    ) -> impl Clearance<Vec3> {
        Clearance3D {
            world: self,
            coverage,
            margin,
        }
    }

    fn visit_unmodelled(&self, mut visit: impl FnMut(u64, f32, bool, &dyn Fn(Vec3, f32) -> bool)) {
        let shot = &self.balls[0];
        for solid in self.solids.iter().filter(|solid| shot.is_stopped_by(solid)) {
            let Some(hazard) = solid.unmodelled else {
                continue;
            };
            // One that only turns stays in the sphere that it sweeps.
            if hazard.speed > 0.0 && hazard.centre_speed == 0.0 && hazard.radius.is_finite() {
                visit(solid.collider, 0.0, false, &|at, distance| {
                    at.distance(hazard.centre) < hazard.radius + shot.outer_radius + distance
                });
            } else {
                // A solid's speed allows for its falling already.
                visit(solid.collider, hazard.speed, false, &|at, distance| {
                    solid.placed.overlaps(at, shot.outer_radius + distance)
                });
            }
        }
    }
}
