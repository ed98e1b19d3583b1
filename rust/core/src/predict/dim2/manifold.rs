//! The contacts between two shapes, and the impulses that resolve them.
//!
//! The engine keeps up to two contacts for a pair from tick to tick. One that is left over from
//! the tick before still pushes, so even a lone ball on a floor may have two.

use glam::Vec2;
use smallvec::SmallVec;

use super::Solver;
use super::state::{State, Twist};
use crate::predict::Material;

/// How readily one side of a contact gives way. Zero for a side that ignores the other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Yield {
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
}

impl Yield {
    #[inline]
    fn apply(self, twist: &mut Twist, arm: Vec2, impulse: Vec2) {
        twist.linear += impulse * self.inverse_mass;
        twist.angular += arm.perp_dot(impulse) * self.inverse_inertia;
    }
}

/// The impulses that a contact has built up.
#[derive(Clone, Copy, Debug, Default)]
struct Impulses {
    normal: f32,
    tangent: f32,
    push: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    /// On each body, in its own coordinates.
    anchors: [Vec2; 2],
    /// From the first body to the second.
    normal: Vec2,
    impulses: Impulses,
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
pub(super) struct Frame {
    pub facings: [Vec2; 2],
    pub offset: Vec2,
}

impl Frame {
    fn places(&self, point: &Point) -> [Vec2; 2] {
        [
            self.facings[0].rotate(point.anchors[0]),
            self.facings[1].rotate(point.anchors[1]) + self.offset,
        ]
    }

    /// How far the two ends of a contact have passed each other, and slid along each other.
    fn drift(&self, point: &Point) -> (f32, f32) {
        let [a, b] = self.places(point);
        ((a - b).dot(point.normal), (a - b).perp_dot(point.normal))
    }
}

/// A contact that pressed in this tick.
pub(super) struct Press {
    /// On each body's surface, from its centre of mass.
    pub arms: [Vec2; 2],
    pub normal: Vec2,
    pub approach: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Manifold {
    points: SmallVec<Point, 2>,
    pub yields: [Yield; 2],
    pub material: Material,
    pub bias: f32,
}

impl Manifold {
    pub fn clear(&mut self) {
        self.points.clear();
    }

    /// Drops the contacts that are over a tick old, or that the bodies have moved away from.
    pub fn age(&mut self, frame: &Frame, solver: &Solver) {
        self.points.retain_mut(|point| {
            let (depth, slide) = frame.drift(point);
            std::mem::take(&mut point.is_new)
                && depth >= -solver.max_separation
                && slide.abs() <= solver.max_separation
        });
    }

    /// Adds a contact between `a` on the first body and `b` on the second.
    pub fn add(&mut self, a: Vec2, b: Vec2, frame: &Frame, solver: &Solver) {
        let unturn = |facing: Vec2, point| Vec2::new(facing.x, -facing.y).rotate(point);
        let new = Point {
            anchors: [
                unturn(frame.facings[0], a),
                unturn(frame.facings[1], b - frame.offset),
            ],
            normal: (a - b).normalize_or_zero(),
            is_new: true,
            ..Point::default()
        };
        let is_same = |old: &&mut Point| {
            (0..2).all(|side| {
                old.anchors[side].distance_squared(new.anchors[side])
                    < solver.recycle_radius.powi(2)
            })
        };
        if let Some(old) = self.points.iter_mut().find(is_same) {
            *old = Point {
                impulses: old.impulses,
                ..new
            };
        } else if self.points.len() < 2 {
            self.points.push(new);
        } else {
            let depth = |point: &Point| frame.drift(point).0;
            let shallowest = usize::from(depth(&self.points[1]) < depth(&self.points[0]));
            if depth(&self.points[shallowest]) < depth(&new) {
                self.points[shallowest] = new;
            }
        }
    }

    /// The depth and normal of the deepest contact.
    pub fn deepest(&self, frame: &Frame) -> (f32, Vec2) {
        let depths = self
            .points
            .iter()
            .map(|point| (frame.drift(point).0, point.normal));
        depths
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    }

    /// Starts the contacts off with the impulse that would stop the first body from gaining `speed`.
    pub fn bear(&mut self, speed: Vec2) {
        let inverse_mass = self.yields[0].inverse_mass * self.points.len() as f32;
        for point in self.points.iter_mut().filter(|_| inverse_mass > 0.0) {
            point.impulses.normal = speed.dot(point.normal).max(0.0) / inverse_mass;
        }
    }

    /// Whether the first body presses on the second along `direction` at any contact.
    pub fn presses_along(&self, direction: Vec2) -> bool {
        self.points
            .iter()
            .any(|point| point.normal.dot(direction) >= 1e-5)
    }

    /// Readies the contacts for [`Manifold::solve`], and says whether any needs it.
    pub fn prepare(
        &mut self,
        frame: &Frame,
        [a, b]: [&mut State; 2],
        slop: f32,
        step: f32,
    ) -> bool {
        let yields = self.yields;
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
            let give = |side: usize, along| {
                yields[side].inverse_mass
                    + yields[side].inverse_inertia * arms[side].perp_dot(along).powi(2)
            };
            point.arms = arms;
            point.normal_mass = (give(0, normal) + give(1, normal)).recip();
            point.tangent_mass = (give(0, tangent) + give(1, tangent)).recip();
            point.push_speed = self.bias / step * (depth - slop).max(0.0);
            point.approach = (a.previous.at(arms[0]) - b.previous.at(arms[1])).dot(normal);
            let carried = normal * point.impulses.normal + tangent * point.impulses.tangent;
            yields[0].apply(&mut a.velocity, arms[0], -carried);
            yields[1].apply(&mut b.velocity, arms[1], carried);
        }
        self.points.iter().any(|point| point.is_active)
    }

    /// One pass of the solver. Returns about the largest change of speed that it made.
    pub fn solve(&mut self, [a, b]: [&mut State; 2]) -> f32 {
        let Self {
            yields, material, ..
        } = *self;
        let mut change = 0.0;
        for point in self.points.iter_mut().filter(|point| point.is_active) {
            let Point {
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
            let grip = material.friction * pressure;
            let new = Impulses {
                normal: pressure,
                tangent: (old.tangent - parting.dot(tangent) * point.tangent_mass)
                    .min(grip)
                    .max(-grip),
                push: (old.push + (point.push_speed - pushed) * point.normal_mass).max(0.0),
            };
            point.impulses = new;
            let impulse =
                normal * (new.normal - old.normal) + tangent * (new.tangent - old.tangent);
            let push = normal * (new.push - old.push);
            yields[0].apply(&mut a.velocity, arms[0], -impulse);
            yields[1].apply(&mut b.velocity, arms[1], impulse);
            yields[0].apply(&mut a.push, arms[0], -push);
            yields[1].apply(&mut b.push, arms[1], push);
            change += (impulse.abs() + push.abs()).element_sum();
        }
        change * (yields[0].inverse_mass + yields[1].inverse_mass)
    }

    /// The contact that did the most in this tick, if any did anything.
    pub fn press(&self) -> Option<Press> {
        self.points
            .iter()
            .filter(|point| {
                point.is_active && (point.impulses.normal > 0.0 || point.push_speed > 0.0)
            })
            .max_by(|a, b| a.impulses.normal.total_cmp(&b.impulses.normal))
            .map(
                |&Point {
                     arms,
                     normal,
                     approach,
                     ..
                 }| Press {
                    arms,
                    normal,
                    approach,
                },
            )
    }
}
