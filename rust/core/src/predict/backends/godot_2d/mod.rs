//! Godot Physics 2D's rigid-body tick, as of Godot 4.6.3. Each file cites what it imitates in
//! `modules/godot_physics_2d/`. Units are pixels.

mod body;
mod cast;
mod clearance;
mod convex;
mod hidden;
mod manifold;
mod mass;
mod pair;
mod rotation;
mod sat;
mod simulation;
mod world;

use glam::Vec2;
pub use mass::mass_distribution;
pub use world::{BodyRole, Ccd, Dynamics, Fixture, History, SimBody, SimWorld2D, SolverSettings};

use self::clearance::Clearance2D;
use self::simulation::Simulation2D;
use crate::geometry::{CircleCast, ConvexShape};
use crate::math::Aabb;
use crate::predict::cache::list_begins_with;
use crate::predict::{
    Backend, Ballistics, CastHit, Clearance, Coverage, Perturbation, Simulation, Tolerances,
};

/// An import reaches this far past what is needed, in pixels, so that a nudged shot needs no other.
const OVERREACH: f32 = 2.0;

/// A part of a 2D scene.
#[derive(Clone, Copy, Debug)]
pub enum Region2D {
    /// All that a box touches.
    Box(Aabb),
    /// All that a moving circle touches.
    Cast(CircleCast),
    /// The ball that such a circle is likely to meet first, if that can be told cheaply.
    LikelyBall(CircleCast),
}

impl Coverage<'_, SimWorld2D> {
    #[inline]
    fn cover_box(&mut self, world: &mut SimWorld2D, needed: Aabb) {
        self.cover(world, Region2D::Box(needed), || {
            Region2D::Box(needed.grown(OVERREACH))
        });
    }
}

impl Backend for SimWorld2D {
    type Vector = Vec2;
    type Region = Region2D;

    const TOLERANCES: Tolerances = Tolerances {
        certainty: 0.4,
        aim: 0.5,
        aim_goal: 0.002,
    };
    const AIM_DIRECTIONS: usize = 90;
    const CLIPS_DEPARTURES: bool = false;

    fn encloses(outer: &Region2D, inner: &Region2D) -> bool {
        matches!((outer, inner), (Region2D::Box(outer), Region2D::Box(inner)) if outer.encloses(*inner))
    }

    fn tick_length(&self) -> f32 {
        self.step
    }

    fn body(&self, index: usize) -> (u64, Vec2) {
        (self.bodies[index].id, self.bodies[index].position)
    }

    fn shot_radius(&self) -> f32 {
        let mut pieces = self.fixtures_of(0).flat_map(|fixture| &fixture.pieces);
        match (pieces.next(), pieces.next()) {
            (
                Some(&ConvexShape::Circle {
                    centre: Vec2::ZERO,
                    radius,
                }),
                None,
            ) => radius,
            _ => 0.0,
        }
    }

    fn ballistics(&self) -> Option<Ballistics<Vec2>> {
        let dynamics = self.bodies[0].dynamics()?;
        let felt = dynamics.felt(self.field.at(self.bodies[0].position));
        Some(dynamics.ballistics(felt, self.step))
    }

    fn is_ballistic(&self) -> bool {
        let is_area = |body: &SimBody| matches!(body.role, BodyRole::Area(_));
        self.field.is_uniform() && !self.bodies.iter().any(is_area)
    }

    fn begins_with(&self, part: &Self, [bodies, fixtures]: &mut [usize; 2]) -> bool {
        list_begins_with(&self.bodies, &part.bodies, bodies)
            && list_begins_with(&self.fixtures, &part.fixtures, fixtures)
    }

    fn simulate<'a>(
        &'a mut self,
        coverage: Coverage<'a, Self>,
        velocity: Vec2,
        perturbation: Perturbation,
    ) -> impl Simulation<Vec2> {
        Simulation2D::new(self, coverage, velocity, perturbation)
    }

    fn cast(
        &mut self,
        coverage: &mut Coverage<Self>,
        body: usize,
        [from, stride]: [Vec2; 2],
        ticks: f32,
    ) -> Option<CastHit<Vec2>> {
        debug_assert_eq!(
            body, 0,
            "only the shot has its shapes in its own coordinates"
        );
        cast::cast(self, coverage.query, from, stride, ticks)
    }

    fn clearance<'a>(
        &'a mut self,
        coverage: Coverage<'a, Self>,
        margin: f32,
    ) -> impl Clearance<Vec2> {
        Clearance2D::new(self, coverage, margin)
    }

    fn visit_unmodelled(&self, mut visit: impl FnMut(u64, f32, bool, &dyn Fn(Vec2, f32) -> bool)) {
        let reach = self.reach(0);
        for fixture in self.fixtures.iter().filter(|fixture| fixture.body != 0) {
            let body = &self.bodies[fixture.body];
            if body.unmodelled.is_some() && self.bodies[0].is_stopped_by(body) {
                let speed = body.speed_within(fixture.bounds);
                let may_fall = body.role == BodyRole::Ball && speed > self.sleep.linear;
                // One that only turns stays in the circle that it sweeps.
                if body.velocity == Vec2::ZERO && body.spin != 0.0 {
                    let radius = body.arm_within(fixture.bounds) + reach;
                    let is_near =
                        |at: Vec2, distance| at.distance(body.position) < radius + distance;
                    visit(body.id, 0.0, false, &is_near);
                } else {
                    visit(body.id, speed, may_fall, &|at, distance| {
                        fixture.bounds.grown(reach + distance).contains(at)
                    });
                }
            }
        }
    }
}
