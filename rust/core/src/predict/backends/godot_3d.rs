//! Contacts as Godot Physics 3D resolves them: found late, when they already overlap, and parted by
//! a push that moves the body without changing its velocity.
//!
//! Imitates Godot 4.6.3's `modules/godot_physics_3d/godot_body_pair_3d.cpp`, and
//! `integrate_velocities` and `sleep_test` in `godot_body_3d.cpp`.

use glam::Vec3;

use super::spheres::contact::{CachedContact, ContactPair, ContactRow, Counterpart};
use super::spheres::step::Spheres;
use super::spheres::{SimWorld3D, SphereState};
use crate::geometry::dim3::{Feature, Shape3D, SurfacePoint};
use crate::predict::material::contact_bias;
use crate::predict::{Perturbation, SleepRule};

/// The share of an overlap that one tick removes.
const PUSH: f32 = 0.8;

/// Speeds below this, in m/s, are left unsolved.
const NEGLIGIBLE: f32 = 1e-4;

/// The most speed that earlier ticks may leave in a resting contact, in m/s.
const LEFT_OVER: f32 = 1e-3;

/// The most contacts kept between two shapes.
const MAX_CONTACTS: usize = 4;

/// A normal this near to a polygon's own is taken for it.
const FACE_SNAP: f32 = 0.9998;

/// The settings under `physics/3d`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GodotSettings {
    /// Passes over the contacts in each tick.
    pub iterations: u32,
    /// A contact that moves less than this keeps its impulses, in metres.
    pub recycle_radius: f32,
    /// A contact whose two points part by more than this is dropped, in metres.
    pub max_separation: f32,
    /// The overlap that is left alone, in metres.
    pub slop: f32,
    /// When a body sleeps.
    pub sleep: SleepRule,
}

impl Default for GodotSettings {
    fn default() -> Self {
        Self {
            iterations: 16,
            recycle_radius: 0.01,
            max_separation: 0.05,
            slop: 0.01,
            sleep: SleepRule {
                linear: 0.1,
                angular: 8f32.to_radians(),
                time: 0.5,
            },
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct GodotConstraint {
    row: ContactRow,
    mass: f32,
    /// The speed at which the two are to part.
    rebound: f32,
    /// The speed at which they are pushed apart.
    push: f32,
    is_settled: bool,
}

/// The contacts that last from tick to tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct GodotSolver {
    /// Each with whether the last tick found it. One that it did not lives for one tick more.
    contacts: Vec<(CachedContact, bool)>,
    constraints: Vec<GodotConstraint>,
    /// Each ball's push, as a velocity and spin.
    pub pushes: Vec<SphereState>,
}

impl GodotSolver {
    /// Whether it holds nothing from earlier ticks.
    pub fn is_idle(&self) -> bool {
        self.contacts.is_empty() && self.pushes.is_empty()
    }

    /// Changes the velocities in `states` and fills [`GodotSolver::pushes`]. `before` has the motions
    /// before this tick's forces, which bounces are measured from. Returns whether the engine's
    /// answer is one that can be told.
    pub fn solve(
        &mut self,
        settings: &GodotSettings,
        world: &SimWorld3D,
        pairs: &[ContactPair],
        (before, states): (&[SphereState], &mut [SphereState]),
        perturbation: Perturbation,
    ) -> bool {
        self.pushes.clear();
        if pairs.is_empty() && self.contacts.is_empty() {
            return true;
        }
        self.drop_stale(settings, world, states);
        // Round a mesh's corner there are too many orders to try.
        let mut is_certain = !pairs
            .windows(4)
            .any(|w| (w[0].ball, w[0].other) == (w[3].ball, w[3].other));
        for pair in pairs {
            is_certain &= self.add(settings, world, *pair, states);
        }
        self.prepare(settings, world, pairs, before, states);
        // Pairs of shapes go in the order of `pairs`, and one pair's contacts by age.
        let contacts = &self.contacts;
        self.constraints.sort_by_key(|constraint| {
            let contact = &contacts[constraint.row.contact].0;
            let body_pair = |m: &ContactPair| (m.ball, m.other) == (contact.ball, contact.other);
            pairs.iter().position(body_pair)
        });
        self.pushes.resize(states.len(), SphereState::default());
        // A contact that has nothing to do in one pass is left out of all later ones. Whether a resting
        // one has anything to do hangs on what is left over from earlier ticks.
        if perturbation == Perturbation::Shuffled {
            for index in 0..self.constraints.len() {
                let GodotConstraint { row, push, .. } = self.constraints[index];
                let shares_ball = |constraint: &GodotConstraint| {
                    constraint.row.contact != row.contact && constraint.row.moves(row.own.index)
                };
                self.constraints[index].is_settled = push.max(row.velocity(states).length())
                    < LEFT_OVER
                    && self.constraints.iter().any(shares_ball);
            }
        }
        for _ in 0..settings.iterations {
            let mut has_changed = false;
            for constraint in self
                .constraints
                .iter_mut()
                .filter(|constraint| !constraint.is_settled)
            {
                let contact = &mut self.contacts[constraint.row.contact].0;
                has_changed |= constraint.relax(contact, states, &mut self.pushes);
                constraint.is_settled &= perturbation != Perturbation::Reversed;
            }
            if !has_changed {
                break;
            }
        }
        is_certain
    }

    fn drop_stale(&mut self, settings: &GodotSettings, world: &SimWorld3D, states: &[SphereState]) {
        let mut index = 0;
        while let Some((contact, was_found)) = self.contacts.get_mut(index) {
            let (own, other) = contact.points(world, states);
            let depth = (other - own).dot(contact.normal);
            let slip = other - own - contact.normal * depth;
            let limit = settings.max_separation;
            if std::mem::take(was_found) && depth >= -limit && slip.length() <= limit {
                index += 1;
                continue;
            }
            // The last contact of the same pair takes its place.
            let dropped = *contact;
            let last = self.contacts.iter().rposition(|a| a.0.joins_same(&dropped));
            let last = last.unwrap_or(index);
            self.contacts.swap(index, last);
            self.contacts.remove(last);
        }
    }

    fn add(
        &mut self,
        settings: &GodotSettings,
        world: &SimWorld3D,
        mut pair: ContactPair,
        states: &[SphereState],
    ) -> bool {
        let arm = pair.touch.normal * -world.balls[pair.ball].radius;
        let mut is_certain = true;
        if let Counterpart::Solid(index) = pair.other {
            let placed = &world.solids[index].placed;
            let face = match (&placed.shape, pair.touch.feature) {
                _ if placed.is_back(&pair.touch) => return true,
                (Shape3D::Hull(_), Feature::Rim(face)) => Some(face),
                (_, Feature::Triangle(triangle, _)) => Some(triangle.normal()),
                (Shape3D::Box { .. } | Shape3D::Cylinder { .. }, _) => {
                    // With its centre inside one of these, rounding error picks the ball's normal.
                    is_certain = pair.touch.distance > 0.0;
                    None
                }
                _ => None,
            };
            if let Some(face) = face {
                snap(&mut pair.touch, face, states[pair.ball].position + arm);
            }
        }
        let mut new = CachedContact::new(&pair, arm, world, states);
        let body_pair =
            || (0..self.contacts.len()).filter(|&i| self.contacts[i].0.joins_same(&new));
        if let Some(old) =
            body_pair().find(|&i| self.contacts[i].0.is_near(&new, settings.recycle_radius))
        {
            new.impulses = self.contacts[old].0.impulses;
            self.contacts[old] = (new, true);
        } else if body_pair().count() < MAX_CONTACTS {
            self.contacts.push((new, true));
        } else {
            let depth = |i: usize| depth_of(&self.contacts[i].0, world, states);
            let shallowest = body_pair().min_by(|&a, &b| depth(a).total_cmp(&depth(b)));
            if let Some(old) = shallowest.filter(|&old| depth(old) < depth_of(&new, world, states))
            {
                self.contacts[old] = (new, true);
            }
        }
        is_certain
    }

    fn prepare(
        &mut self,
        settings: &GodotSettings,
        world: &SimWorld3D,
        pairs: &[ContactPair],
        before: &[SphereState],
        states: &mut [SphereState],
    ) {
        self.constraints.clear();
        for (index, (contact, _)) in self.contacts.iter().enumerate() {
            let still_meet = |m: &ContactPair| (m.ball, m.other) == (contact.ball, contact.other);
            let arms = contact.points(world, states);
            let depth = (arms.1 - arms.0).dot(contact.normal);
            if depth <= 0.0 || !pairs.iter().any(still_meet) {
                continue;
            }
            let row = ContactRow::new((index, contact), arms, world, states, false);
            let impulses = contact.impulses;
            row.apply(contact.normal * impulses.normal + impulses.friction, states);
            let (other_bias, drive) = match contact.other {
                Counterpart::Solid(index) => (world.solids[index].bias, &world.solids[index].drive),
                Counterpart::Ball(index) => (world.balls[index].bias, &None),
            };
            let point = states[contact.ball].position + arms.1;
            let carried =
                (drive.as_ref()).map_or(Vec3::ZERO, |drive| drive.now.last_twist.at(point));
            let bias = contact_bias([world.balls[contact.ball].bias, other_bias], PUSH);
            self.constraints.push(GodotConstraint {
                row,
                mass: row.mass_along(contact.normal),
                // The engine never records an earlier velocity for a static body.
                rebound: -row.material.bounce
                    * (row.own_velocity(before) - carried).dot(contact.normal),
                push: bias / world.step * (depth - settings.slop).max(0.0),
                is_settled: false,
            });
        }
    }
}

impl Spheres {
    pub(crate) fn step_godot(&mut self, settings: &GodotSettings, world: &SimWorld3D) -> bool {
        let states = (&self.before[..], &mut self.states[..]);
        let is_certain =
            (self.godot).solve(settings, world, &self.pairs, states, self.perturbation);
        for index in 0..self.states.len() {
            self.move_godot(settings, world, index);
        }
        is_certain
    }

    #[inline]
    pub(crate) fn move_godot(
        &mut self,
        settings: &GodotSettings,
        world: &SimWorld3D,
        index: usize,
    ) {
        let (ball, motion) = (&world.balls[index], &mut self.states[index]);
        if !motion.asleep {
            ball.lock(motion);
            match self.godot.pushes.get(index).copied() {
                Some(mut push) => {
                    ball.lock(&mut push);
                    motion.advance(
                        motion.velocity + push.velocity,
                        motion.spin + push.spin,
                        world.step,
                    );
                }
                // How a sphere is turned matters only to the contacts that are kept on it.
                None => motion.position += motion.velocity * world.step,
            }
        }
        let history = &mut self.histories[index];
        let (speed_squared, spin) = (motion.velocity.length_squared(), motion.spin.length());
        let mut tick = || {
            settings
                .sleep
                .tick(&mut history.still_time, speed_squared, spin, world.step)
        };
        history.may_sleep = (motion.asleep && settings.sleep.is_still(speed_squared, spin))
            || (ball.can_sleep && tick());
    }
}

impl GodotConstraint {
    /// One pass over one contact. Returns whether it changed anything that matters.
    #[inline]
    fn relax(
        &mut self,
        contact: &mut CachedContact,
        states: &mut [SphereState],
        pushes: &mut [SphereState],
    ) -> bool {
        let (row, normal, total) = (&self.row, contact.normal, &mut contact.impulses);
        let mut change = 0.0;
        self.is_settled = true;

        let shortfall = self.push - row.own_velocity(pushes).dot(normal);
        if shortfall.abs() > NEGLIGIBLE {
            let extra = (shortfall * self.mass).max(-total.push);
            total.push += extra;
            row.apply(normal * extra, pushes);
            change += extra.abs();
            self.is_settled = false;
        }

        let parting = row.velocity(states).dot(normal);
        if parting.abs() > NEGLIGIBLE {
            let extra = ((self.rebound - parting) * self.mass).max(-total.normal);
            total.normal += extra;
            row.apply(normal * extra, states);
            change += extra.abs();
            self.is_settled = false;
        }

        let slip = row.velocity(states).reject_from_normalized(normal);
        let (direction, speed) = slip.normalize_and_length();
        if speed > NEGLIGIBLE {
            let mut friction = total.friction - slip * row.mass_along(direction);
            let (length, limit) = (friction.length(), total.normal * row.material.friction);
            if length > limit.max(1e-5) {
                friction *= limit / length;
            }
            row.apply(friction - total.friction, states);
            change += (friction - total.friction).abs().element_sum();
            total.friction = friction;
            self.is_settled = false;
        }
        change > 1e-6 * self.mass
    }
}

fn depth_of(contact: &CachedContact, world: &SimWorld3D, states: &[SphereState]) -> f32 {
    let (own, other) = contact.points(world, states);
    (other - own).dot(contact.normal)
}

/// Moves a touch that is all but on `face` onto its plane, under the ball's `deepest` point.
fn snap(touch: &mut SurfacePoint, face: Vec3, deepest: Vec3) {
    let alignment = face.dot(touch.normal);
    if alignment.abs() > FACE_SNAP {
        touch.normal = face * alignment.signum();
        touch.point = deepest + touch.normal * (touch.point - deepest).dot(touch.normal);
    }
}
