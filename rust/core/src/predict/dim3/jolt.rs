//! Contacts as Jolt resolves them: found a little early, and corrected in position afterwards.

use glam::{Quat, Vec3};

use super::contact::{Anchor, Meeting, Other, Row};
use super::{Motion, World, seams};

/// A contact that moves less than this keeps its impulses, in metres.
const RECYCLE_RADIUS: f32 = 0.01;

/// The most overlap that one position pass works on, in metres.
const MAX_OVERLAP: f32 = 0.2;

/// The settings under `physics/jolt_physics_3d`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jolt {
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
    /// In m/s.
    pub max_speed: f32,
    /// In rad/s.
    pub max_spin: f32,
    /// The side of the square that stands in for a world boundary, in metres.
    pub boundary_size: f32,
    /// Whether its friction is the one that is modelled. If not, friction ends certainty.
    pub has_modelled_friction: bool,
}

impl Default for Jolt {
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
            max_speed: 500.0,
            max_spin: 2700f32.to_radians(),
            boundary_size: 2000.0,
            has_modelled_friction: true,
        }
    }
}

impl Jolt {
    #[inline]
    pub(super) fn limit(&self, motion: &mut Motion) {
        motion.velocity = motion.velocity.clamp_length_max(self.max_speed);
        motion.spin = motion.spin.clamp_length_max(self.max_spin);
    }
}

/// Jolt's test for sleep: three points of a body, each of which must stay in a small sphere.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stillness {
    spheres: [(Vec3, f32); 3],
    time: f32,
}

impl Stillness {
    /// Whether the test has run so long that the engine's, whose resets hang on rounding error,
    /// may end at any tick.
    pub fn is_nearly_over(&self, settings: &Jolt) -> bool {
        self.time >= 0.5 * settings.sleep_time
    }

    /// Takes in one more tick, and says whether the ball may now sleep.
    #[inline]
    pub fn tick(&mut self, settings: &Jolt, motion: &Motion, radius: f32, step: f32) -> bool {
        let room = settings.sleep_speed * settings.sleep_time;
        let tip = |axis: Vec3| motion.position + motion.rotation * (axis * radius);
        let points = [motion.position, tip(Vec3::X), tip(Vec3::Z)];
        for ((centre, size), point) in self.spheres.iter_mut().zip(points) {
            let distance = point.distance(*centre);
            if distance > *size {
                let grown = 0.5 * (*size + distance);
                *centre += (point - *centre) * ((grown - *size) / distance);
                *size = grown;
            }
            if *size > room {
                self.spheres = points.map(|point| (point, 0.0));
                self.time = 0.0;
                return false;
            }
        }
        self.time += step;
        self.time >= settings.sleep_time
    }
}

#[derive(Clone, Copy, Debug)]
struct Task {
    row: Row,
    tangents: [(Vec3, f32); 2],
    mass: f32,
    /// The least speed at which the two are to part. Negative while there is a gap to close.
    parting: f32,
}

/// The contacts that last from tick to tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    /// Each with the ball's pose, in the other's space, when it was found.
    anchors: Vec<(Anchor, (Vec3, Quat))>,
    previous: Vec<(Anchor, (Vec3, Quat))>,
    tasks: Vec<Task>,
}

impl Solver {
    /// Changes the velocities in `motions`. `gains` is what forces added to each in this tick.
    /// Returns whether the engine's answer is one that can be told.
    pub fn solve(
        &mut self,
        settings: &Jolt,
        world: &World,
        meetings: &[Meeting],
        gains: &[Vec3],
        motions: &mut [Motion],
    ) -> bool {
        self.tasks.clear();
        if meetings.is_empty() {
            self.anchors.clear();
            return true;
        }
        let mut is_certain = self.find(settings, world, meetings, motions);
        for (index, (anchor, _)) in self.anchors.iter().enumerate() {
            let task = Task::new(settings, world, (index, anchor), gains, motions);
            is_certain &= settings.has_modelled_friction || task.row.material.friction == 0.0;
            self.tasks.push(task);
        }
        for (task, (anchor, _)) in self.tasks.iter().zip(&mut self.anchors) {
            let total = &mut anchor.impulses;
            total.friction = total.friction.reject_from_normalized(anchor.normal);
            task.row
                .apply(anchor.normal * total.normal + total.friction, motions);
        }
        for _ in 0..settings.velocity_steps {
            let mut has_changed = false;
            // Contacts with one normal are one constraint: all its friction, then all its stops.
            let mut anchors = &mut self.anchors[..];
            let is_shared = |a: &Task, b: &Task| {
                a.row.own.index == b.row.own.index && a.tangents[0].0 == b.tangents[0].0
            };
            for tasks in self.tasks.chunk_by(is_shared) {
                let (shared, rest) = anchors.split_at_mut(tasks.len());
                for (task, (anchor, _)) in tasks.iter().zip(&mut *shared) {
                    has_changed |= task.rub(anchor, motions);
                }
                for (task, (anchor, _)) in tasks.iter().zip(shared) {
                    has_changed |= task.stop(anchor, motions);
                }
                anchors = rest;
            }
            if !has_changed {
                break;
            }
        }
        is_certain
    }

    /// Takes overlap out of `motions`, once they have moved.
    pub fn correct(&self, settings: &Jolt, world: &World, motions: &mut [Motion]) {
        for _ in 0..settings.position_steps {
            for (index, (anchor, _)) in self.anchors.iter().enumerate() {
                let (own, other) = anchor.points(motions);
                let overlap = ((other - own).dot(anchor.normal) - settings.slop).min(MAX_OVERLAP);
                if overlap <= 0.0 {
                    continue;
                }
                let middle = (own + other) * 0.5;
                let row = Row::new((index, anchor), (middle, middle), world, motions, true);
                let shift = settings.correction * overlap * row.mass_along(anchor.normal);
                for (side, sign) in [(Some(row.own), shift), (row.other, -shift)] {
                    let Some(side) = side else { continue };
                    let push = anchor.normal * sign;
                    let turn = side.arm.cross(push) * side.angular;
                    motions[side.index].advance(push * side.linear, turn, 1.0);
                }
            }
        }
    }

    fn find(
        &mut self,
        settings: &Jolt,
        world: &World,
        meetings: &[Meeting],
        motions: &[Motion],
    ) -> bool {
        std::mem::swap(&mut self.anchors, &mut self.previous);
        self.anchors.clear();
        let pair = |ball, other| world.pair(ball, other);
        let mut is_certain = true;
        for group in meetings.chunk_by(|a, b| pair(a.ball, a.other) == pair(b.ball, b.other)) {
            let Meeting { ball, other, .. } = group[0];
            is_certain &= !group.iter().any(|meeting| {
                matches!(meeting.other, Other::Solid(index) if (world.solids[index].placed)
                    .is_off_boundary(meeting.touch.point, 0.5 * settings.boundary_size))
            });
            let pose = relative_pose(ball, other, motions);
            let start = self.anchors.len();
            let is_reusable = |(anchor, then): &&(Anchor, (Vec3, Quat))| {
                pair(anchor.ball, anchor.other) == pair(ball, other)
                    && pose.0.distance(then.0) <= settings.reuse_distance
                    && pose.1.dot(then.1).abs() >= (settings.reuse_angle * 0.5).cos()
            };
            self.anchors
                .extend(self.previous.iter().filter(is_reusable));
            if self.anchors.len() > start {
                continue;
            }

            is_certain &= seams::resolve(settings, world, group, |meeting, toward| {
                let mut new = Anchor::new(meeting, toward * world.balls[ball].radius, motions);
                let old = self
                    .previous
                    .iter()
                    .find(|a| a.0.is_near(&new, RECYCLE_RADIUS));
                new.impulses = old.map(|old| old.0.impulses).unwrap_or_default();
                self.anchors.push((new, pose));
            });
        }
        is_certain
    }
}

fn relative_pose(ball: usize, other: Other, motions: &[Motion]) -> (Vec3, Quat) {
    let own = &motions[ball];
    match other {
        Other::Solid(_) => (own.position, own.rotation),
        Other::Ball(index) => {
            let back = motions[index].rotation.conjugate();
            let offset = own.position - motions[index].position;
            (back * offset, back * own.rotation)
        }
    }
}

impl Task {
    fn new(
        settings: &Jolt,
        world: &World,
        (index, anchor): (usize, &Anchor),
        gains: &[Vec3],
        motions: &[Motion],
    ) -> Self {
        let normal = anchor.normal;
        let (own, other) = anchor.points(motions);
        let middle = (own + other) * 0.5;
        let row = Row::new((index, anchor), (middle, middle), world, motions, true);
        let closing = -row.own_velocity(motions).dot(normal);
        let allowed = (own - other).dot(normal).max(0.0) / world.step;
        let bounce = row.material.bounce;
        let parting = if bounce > 0.0 && closing > settings.bounce_threshold.max(allowed) {
            // What this tick's forces added to the approach is not given back.
            let gain = gains[anchor.ball] - row.other.map_or(Vec3::ZERO, |o| gains[o.index]);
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
            tangents: [first, normal.cross(first)].map(|axis| (axis, row.mass_along(axis))),
            mass: row.mass_along(normal),
            parting,
        }
    }

    #[inline]
    fn rub(&self, anchor: &mut Anchor, motions: &mut [Motion]) -> bool {
        let (total, slip) = (&mut anchor.impulses, self.row.velocity(motions));
        let [first, second] = self
            .tangents
            .map(|(axis, mass)| axis * (slip.dot(axis) * mass));
        let limit = self.row.material.friction * total.normal;
        let extra = (total.friction - first - second).clamp_length_max(limit) - total.friction;
        total.friction += extra;
        self.row.apply(extra, motions);
        extra.abs().element_sum() > 1e-6 * self.mass
    }

    #[inline]
    fn stop(&self, anchor: &mut Anchor, motions: &mut [Motion]) -> bool {
        let shortfall = self.parting - self.row.own_velocity(motions).dot(anchor.normal);
        let extra = (shortfall * self.mass).max(-anchor.impulses.normal);
        anchor.impulses.normal += extra;
        self.row.apply(anchor.normal * extra, motions);
        extra.abs() > 1e-6 * self.mass
    }
}
