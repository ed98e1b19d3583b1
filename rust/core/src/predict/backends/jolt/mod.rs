//! Contacts as Jolt resolves them: found a little early, and corrected in position afterwards.
//!
//! Imitates Jolt 5.4.0 as Godot 4.6.3 has it, in `thirdparty/jolt_physics/Jolt/Physics/`:
//! `Constraints/ContactConstraintManager.cpp` for contacts.

mod ccd;
mod heights;
mod seams;
mod sleep;

use glam::{Quat, Vec3};
pub use heights::heights_in_jolt;
pub(crate) use sleep::SleepTest;

use super::spheres::contact::{CachedContact, ContactPair, ContactRow, Counterpart};
use super::spheres::step::Spheres;
use super::spheres::{SimWorld3D, SphereState};
use crate::predict::{Backend, DoubtReason};

/// A contact that moves less than this keeps its impulses, in metres.
const RECYCLE_RADIUS: f32 = 0.01;

/// The most overlap that one position pass works on, in metres.
const MAX_OVERLAP: f32 = 0.2;

/// The settings under `physics/jolt_physics_3d`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JoltSettings {
    /// Passes over the contacts for velocity.
    pub velocity_steps: u32,
    /// Passes for position.
    pub position_steps: u32,
    /// The overlap that is left alone, in metres.
    pub slop: f32,
    /// How early contacts start, in metres.
    pub speculative_distance: f32,
    /// The share of an overlap that one position pass removes.
    pub correction: f32,
    /// Nothing bounces below this speed, in m/s.
    pub bounce_threshold: f32,
    /// A body whose points move slower than this is still, in m/s.
    pub sleep_speed: f32,
    /// It sleeps after being still for this long, in seconds.
    pub sleep_time: f32,
    /// A pair that has moved less than this keeps its old contacts, in metres. Negative for never.
    pub reuse_distance: f32,
    /// The same for turning, in radians.
    pub reuse_angle: f32,
    /// Whether edges that lie beside a touched face are ignored.
    pub removes_internal_edges: bool,
    /// A ball with CCD is swept once it moves further than this share of its radius in a tick.
    pub sweep_share: f32,
    /// The sweep ends this share of its radius deep in what it meets, or `slop` if that is less.
    pub sweep_depth: f32,
    /// A mesh's edge is sharp if the normals on its two sides have less than this cosine.
    pub sharp_cosine: f32,
    /// In m/s.
    pub max_speed: f32,
    /// In rad/s.
    pub max_spin: f32,
    /// The side of the square that stands in for a world boundary, in metres.
    pub boundary_size: f32,
    /// Whether its friction is the one that is modelled. If not, friction ends certainty.
    pub has_modelled_friction: bool,
}

impl Default for JoltSettings {
    fn default() -> Self {
        Self {
            velocity_steps: 10,
            position_steps: 2,
            slop: 0.02,
            speculative_distance: 0.02,
            correction: 0.2,
            bounce_threshold: 1.0,
            sleep_speed: 0.03,
            sleep_time: 0.5,
            reuse_distance: 0.001,
            reuse_angle: 2f32.to_radians(),
            removes_internal_edges: true,
            sweep_share: 0.75,
            sweep_depth: 0.25,
            sharp_cosine: 50f32.to_radians().cos(),
            max_speed: 500.0,
            max_spin: 2700f32.to_radians(),
            boundary_size: 2000.0,
            has_modelled_friction: true,
        }
    }
}

impl JoltSettings {
    #[inline]
    pub(crate) fn limit(&self, motion: &mut SphereState) {
        motion.velocity = motion.velocity.clamp_length_max(self.max_speed);
        motion.spin = motion.spin.clamp_length_max(self.max_spin);
    }
}

#[derive(Clone, Copy, Debug)]
struct JoltConstraint {
    row: ContactRow,
    normal: Vec3,
    tangents: [(Vec3, f32); 2],
    mass: f32,
    /// The least speed at which the two are to part. Negative while there is a gap to close.
    parting: f32,
}

/// The contacts that last from tick to tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct JoltSolver {
    /// Each with the ball's pose, in the other's space, when it was found.
    contacts: Vec<(CachedContact, (Vec3, Quat))>,
    previous: Vec<(CachedContact, (Vec3, Quat))>,
    constraints: Vec<JoltConstraint>,
}

impl JoltSolver {
    /// Changes the velocities in `states`. `gains` is what forces added to each in this tick.
    /// Returns why the engine's answer can't be told, if it can't.
    pub fn solve(
        &mut self,
        settings: &JoltSettings,
        world: &SimWorld3D,
        pairs: &[ContactPair],
        gains: &[Vec3],
        states: &mut [SphereState],
    ) -> Option<DoubtReason> {
        self.constraints.clear();
        if pairs.is_empty() {
            self.contacts.clear();
            return None;
        }
        let mut doubt = (!self.find(settings, world, pairs, states)).then_some(DoubtReason::Shape);
        for (index, (contact, _)) in self.contacts.iter().enumerate() {
            let constraint = JoltConstraint::new(settings, world, (index, contact), gains, states);
            if !settings.has_modelled_friction && constraint.row.material.friction != 0.0 {
                doubt = Some(DoubtReason::Engine);
            }
            self.constraints.push(constraint);
        }
        for (constraint, (contact, _)) in self.constraints.iter().zip(&mut self.contacts) {
            let total = &mut contact.impulses;
            total.friction = total.friction.reject_from_normalized(contact.normal);
            constraint
                .row
                .apply(contact.normal * total.normal + total.friction, states);
        }
        for _ in 0..settings.velocity_steps {
            let mut has_changed = false;
            // Contacts with one normal are one constraint: all its friction, then all its stops.
            let mut contacts = &mut self.contacts[..];
            let is_shared = |a: &JoltConstraint, b: &JoltConstraint| {
                a.row.own.index == b.row.own.index && a.normal == b.normal
            };
            for constraints in self.constraints.chunk_by(is_shared) {
                let (shared, rest) = contacts.split_at_mut(constraints.len());
                for (constraint, (contact, _)) in constraints.iter().zip(&mut *shared) {
                    has_changed |= constraint.solve_friction(contact, states);
                }
                for (constraint, (contact, _)) in constraints.iter().zip(shared) {
                    has_changed |= constraint.solve_normal(contact, states);
                }
                contacts = rest;
            }
            if !has_changed {
                break;
            }
        }
        doubt
    }

    /// Takes overlap out of `states`, once they have moved.
    pub fn correct(&self, settings: &JoltSettings, world: &SimWorld3D, states: &mut [SphereState]) {
        for _ in 0..settings.position_steps {
            for (index, (contact, _)) in self.contacts.iter().enumerate() {
                let (own, other) = contact.points(world, states);
                let overlap = ((other - own).dot(contact.normal) - settings.slop).min(MAX_OVERLAP);
                if overlap <= 0.0 {
                    continue;
                }
                let middle = (own + other) * 0.5;
                let row = ContactRow::new((index, contact), (middle, middle), world, states, true);
                let shift = settings.correction * overlap * row.mass_along(contact.normal);
                for (side, sign) in [(Some(row.own), shift), (row.other, -shift)] {
                    let Some(side) = side else { continue };
                    let push = contact.normal * sign;
                    let turn = side.arm.cross(push) * side.angular;
                    states[side.index].advance(push * side.linear, turn, 1.0);
                }
            }
        }
    }

    fn find(
        &mut self,
        settings: &JoltSettings,
        world: &SimWorld3D,
        pairs: &[ContactPair],
        states: &[SphereState],
    ) -> bool {
        std::mem::swap(&mut self.contacts, &mut self.previous);
        self.contacts.clear();
        let body_pair = |ball, other| world.body_pair(ball, other);
        let mut is_certain = true;
        for group in pairs.chunk_by(|a, b| body_pair(a.ball, a.other) == body_pair(b.ball, b.other))
        {
            let ContactPair { ball, other, .. } = group[0];
            is_certain &= !group.iter().any(|pair| {
                matches!(pair.other, Counterpart::Solid(index) if (world.solids[index].placed)
                    .is_off_boundary(pair.touch.point, 0.5 * settings.boundary_size))
            });
            let pose = relative_pose(ball, other, world, states);
            let start = self.contacts.len();
            let is_reusable = |(contact, then): &&(CachedContact, (Vec3, Quat))| {
                body_pair(contact.ball, contact.other) == body_pair(ball, other)
                    && pose.0.distance(then.0) <= settings.reuse_distance
                    && pose.1.dot(then.1).abs() >= (settings.reuse_angle * 0.5).cos()
            };
            self.contacts
                .extend(self.previous.iter().filter(is_reusable));
            if self.contacts.len() > start {
                continue;
            }

            is_certain &= seams::resolve(settings, world, group, |pair, toward| {
                let mut new =
                    CachedContact::new(pair, toward * world.balls[ball].radius, world, states);
                let old = self
                    .previous
                    .iter()
                    .find(|a| a.0.is_near(&new, RECYCLE_RADIUS));
                new.impulses = old.map(|old| old.0.impulses).unwrap_or_default();
                self.contacts.push((new, pose));
            });
        }
        is_certain
    }
}

impl Spheres {
    pub(crate) fn step_jolt(
        &mut self,
        settings: &JoltSettings,
        world: &mut SimWorld3D,
    ) -> Option<DoubtReason> {
        let linked = self.links.iter().flat_map(|&(a, b)| [a, b]);
        for index in linked.chain(self.pairs.iter().map(|pair| pair.ball)) {
            if std::mem::take(&mut self.states[index].asleep) {
                // Jolt takes all motion from a ball that sleeps.
                (self.states[index].velocity, self.states[index].spin) = (Vec3::ZERO, Vec3::ZERO);
                self.histories[index].sleep_test = SleepTest::default();
            }
        }
        let doubt = (self.jolt).solve(settings, world, &self.pairs, &self.gains, &mut self.states);
        if self.has_driven {
            world.place_driven(|drive| Some(self.ticks - usize::from(!drive.is_kinematic())));
        }
        for index in 0..self.states.len() {
            let motion = &mut self.states[index];
            if !motion.asleep {
                let start = motion.position;
                settings.limit(motion);
                motion.advance(motion.velocity, motion.spin, world.step);
                self.sweep(settings, world, index, start);
            }
        }
        self.jolt.correct(settings, world, &mut self.states);
        for index in 0..self.states.len() {
            self.watch_jolt(settings, world, index);
        }
        doubt
    }

    #[inline]
    pub(crate) fn watch_jolt(&mut self, settings: &JoltSettings, world: &SimWorld3D, index: usize) {
        let (ball, motion, history) = (
            &world.balls[index],
            &self.states[index],
            &mut self.histories[index],
        );
        let creep = motion.velocity.length() * settings.sleep_time;
        if history.sleep_test.is_nearly_over(settings) && creep > SimWorld3D::TOLERANCES.certainty {
            history.doubt.get_or_insert(DoubtReason::Sensitive.at(0));
        }
        let mut tick = || {
            history
                .sleep_test
                .tick(settings, motion, ball.radius, world.step)
        };
        history.may_sleep = motion.asleep || (ball.can_sleep && tick());
    }
}

fn relative_pose(
    ball: usize,
    other: Counterpart,
    world: &SimWorld3D,
    states: &[SphereState],
) -> (Vec3, Quat) {
    let own = &states[ball];
    match other {
        Counterpart::Solid(index) => match &world.solids[index].drive {
            Some(drive) => {
                let back = Quat::from_mat3a(&drive.now.shift.matrix3)
                    .normalize()
                    .conjugate();
                (
                    world.solids[index].carry_back(own.position),
                    back * own.rotation,
                )
            }
            None => (own.position, own.rotation),
        },
        Counterpart::Ball(index) => {
            let back = states[index].rotation.conjugate();
            let offset = own.position - states[index].position;
            (back * offset, back * own.rotation)
        }
    }
}

impl JoltConstraint {
    fn new(
        settings: &JoltSettings,
        world: &SimWorld3D,
        (index, contact): (usize, &CachedContact),
        gains: &[Vec3],
        states: &[SphereState],
    ) -> Self {
        let normal = contact.normal;
        let (own, other) = contact.points(world, states);
        let middle = (own + other) * 0.5;
        let row = ContactRow::new((index, contact), (middle, middle), world, states, true);
        let closing = (row.carried - row.own_velocity(states)).dot(normal);
        let allowed = (own - other).dot(normal).max(0.0) / world.step;
        let bounce = row.material.bounce;
        let parting = if bounce > 0.0 && closing > settings.bounce_threshold.max(allowed) {
            // What this tick's forces added to the approach is not given back.
            let gain = gains[contact.ball] - row.other.map_or(Vec3::ZERO, |o| gains[o.index]);
            bounce * (closing + gain.dot(normal).min(0.0))
        } else {
            -allowed
        };
        let first = if normal.x.abs() > normal.y.abs() {
            Vec3::Y.cross(normal).normalize()
        } else {
            Vec3::X.cross(normal).normalize()
        };
        Self {
            row,
            normal,
            tangents: [first, normal.cross(first)].map(|axis| (axis, row.mass_along(axis))),
            mass: row.mass_along(normal),
            parting,
        }
    }

    #[inline]
    fn solve_friction(&self, contact: &mut CachedContact, states: &mut [SphereState]) -> bool {
        let (total, slip) = (&mut contact.impulses, self.row.velocity(states));
        let [first, second] = self
            .tangents
            .map(|(axis, mass)| axis * (slip.dot(axis) * mass));
        let limit = self.row.material.friction * total.normal;
        let extra = (total.friction - first - second).clamp_length_max(limit) - total.friction;
        total.friction += extra;
        self.row.apply(extra, states);
        extra.abs().element_sum() > 1e-6 * self.mass
    }

    #[inline]
    fn solve_normal(&self, contact: &mut CachedContact, states: &mut [SphereState]) -> bool {
        let shortfall =
            self.parting - (self.row.own_velocity(states) - self.row.carried).dot(contact.normal);
        let extra = (shortfall * self.mass).max(-contact.impulses.normal);
        contact.impulses.normal += extra;
        self.row.apply(contact.normal * extra, states);
        extra.abs() > 1e-6 * self.mass
    }
}
