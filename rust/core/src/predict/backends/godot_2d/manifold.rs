//! The contacts between two shapes, and the impulses that resolve them.
//!
//! The engine keeps up to two contacts for a pair from tick to tick. One that is left over from
//! the tick before still pushes, so even a lone ball on a floor may have two.
//!
//! Imitates `setup`, `pre_solve` and `solve` in Godot 4.6.3's
//! `modules/godot_physics_2d/godot_body_pair_2d.cpp`.

use glam::Vec2;
use smallvec::SmallVec;

use super::SolverSettings;
use super::body::{BodySim, Velocity};
use crate::predict::SurfaceMaterial;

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
}

/// The impulses that a contact has built up.
#[derive(Clone, Copy, Debug, Default)]
struct Impulses2D {
    normal: f32,
    tangent: f32,
    push: f32,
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
    normal_mass: f32,
    tangent_mass: f32,
    push_speed: f32,
    /// The speed at which the bodies were closing before this tick's forces.
    approach: f32,
}

/// Where two bodies stand, measured from the origin of the first.
#[derive(Clone, Copy)]
pub(super) struct PairFrame {
    pub facings: [Vec2; 2],
    pub offset: Vec2,
}

impl PairFrame {
    fn places(&self, point: &ManifoldPoint) -> [Vec2; 2] {
        [
            self.facings[0].rotate(point.anchors[0]),
            self.facings[1].rotate(point.anchors[1]) + self.offset,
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
        let unturn = |facing: Vec2, point| Vec2::new(facing.x, -facing.y).rotate(point);
        let new = ManifoldPoint {
            anchors: [
                unturn(frame.facings[0], a),
                unturn(frame.facings[1], b - frame.offset),
            ],
            normal: (a - b).normalize_or_zero(),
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

    /// Starts the contacts off with the impulse that would stop the first body from gaining `speed`.
    pub fn warm_start(&mut self, speed: Vec2) {
        let inverse_mass = self.inverse_masses[0].inverse_mass * self.points.len() as f32;
        for point in self.points.iter_mut().filter(|_| inverse_mass > 0.0) {
            point.impulses.normal = speed.dot(point.normal).max(0.0) / inverse_mass;
        }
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
        let inverse_masses = self.inverse_masses;
        for point in &mut self.points {
            let [on_a, on_b] = frame.places(point);
            let (normal, tangent) = (point.normal, point.normal.perp());
            let depth = (on_a - on_b).dot(normal);
            point.is_active = depth > 0.0;
            if !point.is_active {
                continue;
            }
            let arms = [
                on_a - frame.facings[0].rotate(a.centre_of_mass),
                on_b - frame.facings[1].rotate(b.centre_of_mass) - frame.offset,
            ];
            let inverse_mass_of = |side: usize, along| {
                inverse_masses[side].inverse_mass
                    + inverse_masses[side].inverse_inertia * arms[side].perp_dot(along).powi(2)
            };
            point.arms = arms;
            point.normal_mass = (inverse_mass_of(0, normal) + inverse_mass_of(1, normal)).recip();
            point.tangent_mass =
                (inverse_mass_of(0, tangent) + inverse_mass_of(1, tangent)).recip();
            point.push_speed = self.bias / step * (depth - slop).max(0.0);
            point.approach = (a.previous.at(arms[0]) - b.previous.at(arms[1])).dot(normal);
            let carried = normal * point.impulses.normal + tangent * point.impulses.tangent;
            inverse_masses[0].apply(&mut a.velocity, arms[0], -carried);
            inverse_masses[1].apply(&mut b.velocity, arms[1], carried);
        }
        self.points.iter().any(|point| point.is_active)
    }

    /// One pass of the solver. Returns about the largest change of speed that it made.
    pub fn solve(&mut self, [a, b]: [&mut BodySim; 2]) -> f32 {
        let Self {
            inverse_masses,
            material,
            ..
        } = *self;
        let mut change = 0.0;
        for point in self.points.iter_mut().filter(|point| point.is_active) {
            let ManifoldPoint {
                arms,
                normal,
                impulses: old,
                ..
            } = *point;
            let tangent = normal.perp();
            let parting = b.velocity.at(arms[1]) - a.velocity.at(arms[0]);
            let pushed = (b.push.at(arms[1]) - a.push.at(arms[0])).dot(normal);
            let lacking = material.bounce * point.approach - parting.dot(normal);
            let pressure = (old.normal + lacking * point.normal_mass).max(0.0);
            let max_friction = material.friction * pressure;
            let new = Impulses2D {
                normal: pressure,
                tangent: (old.tangent - parting.dot(tangent) * point.tangent_mass)
                    .min(max_friction)
                    .max(-max_friction),
                push: (old.push + (point.push_speed - pushed) * point.normal_mass).max(0.0),
            };
            point.impulses = new;
            let impulse =
                normal * (new.normal - old.normal) + tangent * (new.tangent - old.tangent);
            let push = normal * (new.push - old.push);
            inverse_masses[0].apply(&mut a.velocity, arms[0], -impulse);
            inverse_masses[1].apply(&mut b.velocity, arms[1], impulse);
            inverse_masses[0].apply(&mut a.push, arms[0], -push);
            inverse_masses[1].apply(&mut b.push, arms[1], push);
            change += (impulse.abs() + push.abs()).element_sum();
        }
        change * (inverse_masses[0].inverse_mass + inverse_masses[1].inverse_mass)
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
