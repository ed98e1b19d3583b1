//! Telling from a body's past poses where it is going: it may move steadily, or repeat itself.
//!
//! A 2D body is taken as a 3D one that stays in the plane z = 0.

use std::collections::VecDeque;

use glam::{Affine3A, DMat3, DQuat, DVec3, Mat3A, Quat, Vec3};

/// The most ticks that are remembered.
const MEMORY: usize = 1800;

/// A body is taken to go on steadily once it has done so for this many ticks.
const LEAST_STEADY: usize = 20;

/// Its speed is measured over this many ticks at most.
const SPAN: usize = 60;

/// The rounding error in an angle, and that which a script may add to it in each tick, in radians.
const TURN_ERROR: f32 = 1e-5;

/// A pose, with its rotation measured from that of the history's first.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Sample {
    origin: Vec3,
    turn: Quat,
}

impl Sample {
    /// The rounding error in its origin.
    fn error(&self) -> f32 {
        2.0 * f32::EPSILON * self.origin.abs().max_element().max(1.0)
    }

    /// Whether the two are the same, but for this many `errors` of rounding.
    fn is_near(&self, other: &Self, errors: f32) -> bool {
        self.origin.distance(other.origin) <= errors * self.error()
            && (self.turn * other.turn.conjugate()).xyz().length() <= errors * 0.5 * TURN_ERROR
    }
}

/// A motion that is the same in every tick.
#[derive(Clone, Copy)]
struct Steady {
    turn: DQuat,
    /// The last tick's displacement of the origin.
    stride: DVec3,
    /// How that turns from tick to tick: with the body if it swings round a pivot, or else not at all.
    bend: DQuat,
}

impl Steady {
    /// The samples after `from`.
    fn onwards(self, from: Sample) -> impl Iterator<Item = Sample> {
        let (mut origin, mut turn) = (from.origin.as_dvec3(), from.turn.as_dquat());
        let mut stride = self.stride;
        std::iter::repeat_with(move || {
            stride = self.bend * stride;
            (origin, turn) = (origin + stride, self.turn * turn);
            Sample {
                origin: origin.as_vec3(),
                turn: turn.as_quat(),
            }
        })
    }

    fn reversed(self) -> Self {
        Self {
            turn: self.turn.conjugate(),
            stride: -(self.bend * self.stride),
            bend: self.bend.conjugate(),
        }
    }
}

/// The poses of one body after each physics step, since it was first seen to move.
#[derive(Clone, Debug, Default)]
pub struct PoseHistory {
    /// The newest is first.
    samples: VecDeque<Sample>,
    /// The first pose's basis, which holds any scale.
    basis: Mat3A,
    /// It has been seen to slow down or turn back, and for this many more ticks may do so again.
    unsteady_for: usize,
}

impl PoseHistory {
    /// Takes in the pose after one more step.
    pub fn push(&mut self, pose: Affine3A) {
        let mut turn = pose.matrix3 * self.basis.inverse();
        // A body that changes its size starts afresh.
        if self.samples.is_empty()
            || !(turn.transpose() * turn).abs_diff_eq(Mat3A::IDENTITY, 1e-4)
            || turn.determinant() < 0.0
        {
            self.samples.clear();
            (self.basis, turn) = (pose.matrix3, Mat3A::IDENTITY);
        }
        self.samples.truncate(MEMORY - 1);
        self.samples.push_front(Sample {
            origin: pose.translation.into(),
            turn: Quat::from_mat3a(&turn).normalize(),
        });
        let is_moving = self
            .samples
            .get(1)
            .is_some_and(|before| *before != self.samples[0]);
        self.unsteady_for = if self.has_slowed() {
            MEMORY
        } else {
            self.unsteady_for.saturating_sub(usize::from(is_moving))
        };
    }

    /// Whether its last step fell well short of the one before, in distance or in angle.
    fn has_slowed(&self) -> bool {
        let [Some(now), Some(last), Some(before)] = [0, 1, 2].map(|at| self.samples.get(at)) else {
            return false;
        };
        let turn = |to: &Sample, from: &Sample| {
            let turn = to.turn * from.turn.conjugate();
            turn.xyz() * turn.w.signum()
        };
        let falls_short = |new: Vec3, old: Vec3, error: f32| {
            new.dot(old) < 0.8 * old.length_squared() && new.distance(old) > 4.0 * error
        };
        falls_short(
            now.origin - last.origin,
            last.origin - before.origin,
            now.error(),
        ) || falls_short(turn(now, last), turn(last, before), TURN_ERROR)
    }

    /// Forgets the poses, as when steps have been missed, but not whether they were steady.
    pub fn restart(&mut self) {
        self.samples = VecDeque::new();
    }

    /// Whether it holds as many poses as it can, and they are all one.
    pub fn is_spent(&self) -> bool {
        self.samples.len() == MEMORY && self.samples.iter().all(|at| *at == self.samples[0])
    }

    /// Its pose `ticks` ticks before the last.
    pub fn pose(&self, ticks: usize) -> Option<Affine3A> {
        self.samples.get(ticks).map(|&sample| self.pose_at(sample))
    }

    fn pose_at(&self, sample: Sample) -> Affine3A {
        Affine3A {
            matrix3: Mat3A::from_quat(sample.turn) * self.basis,
            translation: sample.origin.into(),
        }
    }

    /// Its last pose and the next `ticks`, if they can be told.
    pub fn forecast(&self, ticks: usize) -> Option<Vec<Affine3A>> {
        let last = *self.samples.front()?;
        let pose = |sample| self.pose_at(sample);
        if let Some(steady) = self.steady() {
            let all = std::iter::once(last).chain(steady.onwards(last));
            return Some(all.take(ticks + 1).map(pose).collect());
        }
        let period = self.period()?;
        let ago = |tick: usize| self.samples[(period - tick % period) % period];
        Some((0..=ticks).map(ago).map(pose).collect())
    }

    /// As [`Self::forecast`], for its basis alone: that may turn steadily while its origin wanders.
    pub fn forecast_bases(&self, ticks: usize) -> Option<impl Iterator<Item = Mat3A>> {
        let last = *self.samples.front()?;
        let steady = self.measure()?[0];
        let is_unturned = self
            .samples
            .iter()
            .take(SPAN)
            .all(|at| at.turn == last.turn);
        let is_steady =
            is_unturned || (self.samples.len() > LEAST_STEADY && self.fits(steady, false));
        let all = std::iter::once(last).chain(steady.onwards(last));
        is_steady.then(|| all.take(ticks + 1).map(|at| self.pose_at(at).matrix3))
    }

    /// The point that it has turned about, if it has done nothing else. A door has one, however it
    /// swings.
    pub fn pivot(&self) -> Option<Vec3> {
        let last = self.samples.front()?;
        let some = || self.samples.iter().step_by(self.samples.len() / 32 + 1);
        let turn_from = |at: &Sample| last.turn * at.turn.conjugate();
        let sine = |at: &&Sample| turn_from(at).xyz().length();
        let furthest = some().max_by(|a, b| sine(a).total_cmp(&sine(b)))?;
        let (turn, chord) = (turn_from(furthest), last.origin - furthest.origin);
        let pivot = (last.origin + furthest.origin) * 0.5
            + turn.xyz().cross(chord) * (0.5 * turn.w / turn.xyz().length_squared());
        let is_on_circle = |at: &Sample| {
            (turn_from(at) * (at.origin - pivot)).distance(last.origin - pivot)
                <= 0.01 * chord.length()
        };
        (sine(&furthest) > 0.01 && some().all(is_on_circle)).then_some(pivot)
    }

    /// The two steady motions that would have made its latest poses: straight, and round a pivot.
    fn measure(&self) -> Option<[Steady; 2]> {
        let turn_since = |ticks: usize| {
            let turn = (self.samples[0].turn.as_dquat()
                * self.samples[ticks].turn.as_dquat().conjugate())
            .normalize();
            let (axis, sine) = (turn.xyz() * turn.w.signum()).normalize_and_length();
            axis * (2.0 * sine.atan2(turn.w.abs()))
        };
        self.samples.get(1)?;
        // Over less than half a turn, so that the angle is not ambiguous.
        let most = (2.5 / turn_since(1).length()).min(SPAN as f64) as usize;
        let span = most.clamp(1, self.samples.len() - 1);
        let turn = DQuat::from_scaled_axis(turn_since(span) / span as f64);
        let chord = self.samples[0].origin.as_dvec3() - self.samples[span].origin.as_dvec3();
        let back = DMat3::from_quat(turn.conjugate());
        let strides = (1..span).fold(DMat3::IDENTITY, |sum, _| DMat3::IDENTITY + back * sum);
        let straight = Steady {
            turn,
            stride: chord / span as f64,
            bend: DQuat::IDENTITY,
        };
        let round = Steady {
            turn,
            stride: strides.inverse() * chord,
            bend: turn,
        };
        Some([straight, round])
    }

    /// Whether `steady` would have made its recent poses, or else only its turns.
    fn fits(&self, steady: Steady, has_origins: bool) -> bool {
        let past = steady.reversed().onwards(self.samples[0]);
        (self
            .samples
            .iter()
            .skip(1)
            .take(2 * SPAN)
            .zip(past)
            .zip(1..))
        .all(|((seen, mut expected), ticks)| {
            if !has_origins {
                expected.origin = seen.origin;
            }
            // A script's angle may be large, and an error in that moves a swinging body along.
            let slip = steady.stride.length() as f32 * 0.002;
            expected.origin = expected
                .origin
                .move_towards(seen.origin, slip * (1.0 + ticks as f32 / 8.0));
            seen.is_near(&expected, 2.0 + ticks as f32 / 2.0)
        })
    }

    fn steady(&self) -> Option<Steady> {
        if self.unsteady_for > 0 || self.samples.len() <= LEAST_STEADY {
            return None;
        }
        let motions = self.measure()?;
        let moves = self.samples[0] != self.samples[1];
        motions
            .into_iter()
            .find(|&steady| moves && self.fits(steady, true))
    }

    /// The fewest ticks after which it does the same again, if it has done half of that twice.
    fn period(&self) -> Option<usize> {
        let all = &self.samples;
        // Standing still is no sign of a period, so the latest move has to have been made before.
        let moved = all.iter().position(|at| !at.is_near(&all[0], 100.0))?;
        let repeats_at = |at: usize, period: usize| all[at].is_near(&all[at + period], 4.0);
        (2..(all.len() * 2 / 3 + 1).min(all.len() - moved)).find(|&period| {
            // Only the latest cycle counts, as the first ones may differ while a tween settles.
            let latest = period.max(2 * SPAN).min(all.len() - period);
            repeats_at(moved, period) && (0..latest).all(|at| repeats_at(at, period))
        })
    }
}
