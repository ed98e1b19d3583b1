//! The contacts between two shapes, and the impulses that resolve them.
//!
//! The engine keeps up to two contacts for a pair from tick to tick. One that is left over from
//! the tick before still pushes, so even a lone ball on a floor may have two.
//!
//! Imitates `setup`, `pre_solve` and `solve` in Godot 4.6.3's
//! `modules/godot_physics_2d/godot_body_pair_2d.cpp`. The two bodies are in the engine's order,
//! and so is each sum, so that it rounds as the engine's does.

use std::f64::consts::FRAC_PI_8;

use glam::{Mat2, Vec2};
use smallvec::SmallVec;

use super::SolverSettings;
use super::body::{BodySim, Velocity};
use super::convex::unit;
use crate::predict::SurfaceMaterial;

/// What is left of a push is given at the centre of mass, unless it is under this, in px/s.
const LEAST_PUSH: f32 = 1e-3;

/// Of one side of a contact. Zero for a side that ignores the other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InverseMass {
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
}

impl InverseMass {
    #[inline]
    fn apply(self, velocity: &mut Velocity, arm: Vec2, impulse: Vec2) {
        velocity.linear += impulse * self.inverse_mass;
        velocity.angular += arm.perp_dot(impulse) * self.inverse_inertia;
    }

    /// The engine limits how fast a push turns a body, but only one way round.
    #[inline]
    fn push(self, push: &mut Velocity, arm: Vec2, impulse: Vec2, max_spin: f32) {
        push.linear += impulse * self.inverse_mass;
        let spin = arm.perp_dot(impulse) * self.inverse_inertia;
        push.angular += if spin > max_spin { max_spin } else { spin };
    }
}

/// The impulses that a contact has built up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Impulses2D {
    normal: f32,
    tangent: f32,
    push: f32,
    central_push: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct ManifoldPoint {
    /// On each body, in its own coordinates.
    anchors: [Vec2; 2],
    /// From the first body to the second.
    normal: Vec2,
    impulses: Impulses2D,
    /// Whether it was found in this tick.
    is_new: bool,
    is_active: bool,
    arms: [Vec2; 2],
    /// The same but for rounding, as the engine applies impulses.
    levers: [Vec2; 2],
    normal_mass: f32,
    tangent_mass: f32,
    push_speed: f32,
    /// The speed at which the bodies were closing before this tick's forces.
    approach: f32,
}

/// Where two bodies stand, measured from the origin of the first.
#[derive(Clone, Copy)]
pub(super) struct PairFrame {
    pub bases: [Mat2; 2],
    pub inverses: [Mat2; 2],
    pub offset: Vec2,
}

impl PairFrame {
    fn places(&self, point: &ManifoldPoint) -> [Vec2; 2] {
        [
            self.bases[0] * point.anchors[0],
            self.bases[1] * point.anchors[1] + self.offset,
        ]
    }

    /// How far the two ends of a contact have passed each other, and slid along each other.
    fn drift(&self, point: &ManifoldPoint) -> (f32, f32) {
        let [a, b] = self.places(point);
        ((a - b).dot(point.normal), (a - b).perp_dot(point.normal))
    }
}

/// A contact that gave an impulse in this tick.
pub(super) struct ActiveContact {
    /// On each body's surface, from its centre of mass.
    pub arms: [Vec2; 2],
    pub normal: Vec2,
    pub approach: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Manifold {
    points: SmallVec<ManifoldPoint, 2>,
    pub inverse_masses: [InverseMass; 2],
    pub material: SurfaceMaterial,
    pub bias: f32,
    /// The most that one push adds to a body's spin.
    max_push_spin: f32,
}

impl Manifold {
    pub fn clear(&mut self) {
        self.points.clear();
    }

    /// Drops the contacts that are over a tick old, or that the bodies have moved away from.
    pub fn age(&mut self, frame: &PairFrame, solver: &SolverSettings) {
        self.points.retain_mut(|point| {
            let (depth, slide) = frame.drift(point);
            std::mem::take(&mut point.is_new)
                && depth >= -solver.max_separation
                && slide.abs() <= solver.max_separation
        });
    }

    /// Adds a contact between `a` on the first body and `b` on the second.
    pub fn add(&mut self, a: Vec2, b: Vec2, frame: &PairFrame, solver: &SolverSettings) {
        let new = ManifoldPoint {
            anchors: [
                frame.inverses[0] * a,
                frame.inverses[1] * (b - frame.offset),
            ],
            normal: unit(a - b),
            is_new: true,
            ..ManifoldPoint::default()
        };
        let is_same = |old: &&mut ManifoldPoint| {
            (0..2).all(|side| {
                old.anchors[side].distance_squared(new.anchors[side])
                    < solver.recycle_radius.powi(2)
            })
        };
        if let Some(old) = self.points.iter_mut().find(is_same) {
            *old = ManifoldPoint {
                impulses: old.impulses,
                ..new
            };
        } else if self.points.len() < 2 {
            self.points.push(new);
        } else {
            let depth = |point: &ManifoldPoint| frame.drift(point).0;
            let shallowest = usize::from(depth(&self.points[1]) < depth(&self.points[0]));
            if depth(&self.points[shallowest]) < depth(&new) {
                self.points[shallowest] = new;
            }
        }
    }

    /// The depth and normal of the deepest contact.
    pub fn deepest(&self, frame: &PairFrame) -> (f32, Vec2) {
        let depths = self
            .points
            .iter()
            .map(|point| (frame.drift(point).0, point.normal));
        depths
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    }

    /// Starts the contacts off with the impulse that would stop the first body from gaining `speed`
    /// on the second.
    pub fn warm_start(&mut self, speed: Vec2) {
        let inverse_mass = self.inverse_mass() * self.points.len() as f32;
        for point in self.points.iter_mut().filter(|_| inverse_mass > 0.0) {
            point.impulses.normal = speed.dot(point.normal).max(0.0) / inverse_mass;
        }
    }

    /// Of both bodies together.
    #[inline]
    pub fn inverse_mass(&self) -> f32 {
        self.inverse_masses[0].inverse_mass + self.inverse_masses[1].inverse_mass
    }

    /// Whether the first body presses on the second along `direction` at any contact.
    pub fn has_normal_along(&self, direction: Vec2) -> bool {
        self.points
            .iter()
            .any(|point| point.normal.dot(direction) >= 1e-5)
    }

    /// Readies the contacts for [`Manifold::solve`], and says whether any needs it.
    pub fn prepare(
        &mut self,
        frame: &PairFrame,
        [a, b]: [&mut BodySim; 2],
        slop: f32,
        step: f32,
    ) -> bool {
        let (inverse_masses, inverse_mass) = (self.inverse_masses, self.inverse_mass());
        let centres = [
            frame.bases[0] * a.centre_of_mass,
            frame.bases[1] * b.centre_of_mass,
        ];
        self.max_push_spin = (FRAC_PI_8 / f64::from(step)) as f32;
        for point in &mut self.points {
            let [on_a, on_b] = frame.places(point);
            let (normal, tangent) = (point.normal, -point.normal.perp());
            let depth = (on_a - on_b).dot(normal);
            point.is_active = depth > 0.0;
            if !point.is_active {
                continue;
            }
            let arms = [on_a - centres[0], on_b - centres[1] - frame.offset];
            let mass_along = |direction: Vec2| {
                let turning = |side: usize| {
                    let along = arms[side].dot(direction);
                    inverse_masses[side].inverse_inertia
                        * (arms[side].length_squared() - along * along)
                };
                (inverse_mass + (turning(0) + turning(1))).recip()
            };
            point.arms = arms;
            point.levers = [0, 1].map(|side| arms[side] + centres[side] - centres[side]);
            (point.normal_mass, point.tangent_mass) = (mass_along(normal), mass_along(tangent));
            point.push_speed = self.bias * step.recip() * (depth - slop).max(0.0);
            point.approach = -Velocity::between([&a.previous, &b.previous], arms).dot(normal);
            let carried = normal * point.impulses.normal + tangent * point.impulses.tangent;
            inverse_masses[0].apply(&mut a.velocity, point.levers[0], -carried);
            inverse_masses[1].apply(&mut b.velocity, point.levers[1], carried);
        }
        self.points.iter().any(|point| point.is_active)
    }

    /// One pass of the solver. Returns about the largest change of speed that it made.
    #[inline]
    pub fn solve(&mut self, [a, b]: [&mut BodySim; 2]) -> f32 {
        let ([of_a, of_b], material) = (self.inverse_masses, self.material);
        let (inverse_mass, mut change) = (self.inverse_mass(), 0.0);
        for point in self.points.iter_mut().filter(|point| point.is_active) {
            let (arms, levers, normal, old) =
                (point.arms, point.levers, point.normal, point.impulses);
            let new = &mut point.impulses;
            let lacking = |a: &BodySim, b: &BodySim| {
                point.push_speed - Velocity::between([&a.push, &b.push], arms).dot(normal)
            };
            new.push = (old.push + lacking(a, b) * point.normal_mass).max(0.0);
            let push = normal * (new.push - old.push);
            of_a.push(&mut a.push, levers[0], -push, self.max_push_spin);
            of_b.push(&mut b.push, levers[1], push, self.max_push_spin);
            if lacking(a, b).abs() > LEAST_PUSH {
                new.central_push = (old.central_push + lacking(a, b) / inverse_mass).max(0.0);
                let push = normal * (new.central_push - old.central_push);
                a.push.linear -= push * of_a.inverse_mass;
                b.push.linear += push * of_b.inverse_mass;
            }

            let tangent = -normal.perp();
            let parting = Velocity::between([&a.velocity, &b.velocity], arms);
            let lacking = material.bounce * point.approach - parting.dot(normal);
            new.normal = (old.normal + lacking * point.normal_mass).max(0.0);
            let max_friction = material.friction * new.normal;
            new.tangent = (old.tangent - parting.dot(tangent) * point.tangent_mass)
                .min(max_friction)
                .max(-max_friction);
            let impulse =
                normal * (new.normal - old.normal) + tangent * (new.tangent - old.tangent);
            of_a.apply(&mut a.velocity, levers[0], -impulse);
            of_b.apply(&mut b.velocity, levers[1], impulse);
            change += (impulse.abs() + push.abs()).element_sum()
                + (new.central_push - old.central_push).abs();
        }
        change * inverse_mass
    }

    /// The contact that did the most in this tick, if any did anything.
    pub fn strongest(&self) -> Option<ActiveContact> {
        self.points
            .iter()
            .filter(|point| {
                point.is_active && (point.impulses.normal > 0.0 || point.push_speed > 0.0)
            })
            .max_by(|a, b| a.impulses.normal.total_cmp(&b.impulses.normal))
            .map(
                |&ManifoldPoint {
                     arms,
                     normal,
                     approach,
                     ..
                 }| ActiveContact {
                    arms,
                    normal,
                    approach,
                },
            )
    }
}
