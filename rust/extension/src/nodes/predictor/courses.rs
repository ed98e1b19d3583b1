//! Foreseeing the platforms and windmills that scripts, tweens, animations and movers drive.
//!
//! Each such body's pose is noted after every physics step, before anything can move it again. The
//! poses are the server's, and in 3D terms for both dimensions.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use arcade_motion_core::predict::{Course, PoseHistory};
use glam::{Affine2, Affine3A, Mat2, Mat3A, Vec2, Vec3};
use godot::classes::{
    Engine, PhysicsBody2D, PhysicsBody3D, PhysicsServer2D, PhysicsServer3D, physics_server_2d,
    physics_server_3d,
};
use godot::prelude::*;

use super::physics::{check_access, is_threaded, physics_tick, tick_length};
use crate::nodes::body::parent_transform;
use crate::nodes::mover::forecast::forecast;
use crate::runtime::convert::ToGlam;
use crate::scene::shapes::PhysicsObject;

/// The most bodies whose poses are noted. Any more are not foreseen.
const MAX_RECORDED: usize = 128;

/// Whether a body has stopped for good is asked once in this many steps.
const STEPS_PER_CHECK: u64 = 64;

static RECORDS: Mutex<Records> = Mutex::new(Records {
    moving: BTreeMap::new(),
    resting: BTreeMap::new(),
});

struct Records {
    moving: BTreeMap<InstanceId, Record>,
    /// Those that have stopped for long. They still know whether they were steady.
    resting: BTreeMap<InstanceId, PoseHistory>,
}

/// A physics tick, whether that is under way, and how many ticks ahead are asked for.
type Occasion = (u64, bool, usize);

struct Record {
    rid: Rid,
    is_3d: bool,
    history: PoseHistory,
    /// The number and the length of the step after which the last pose was noted.
    step: (u64, f32),
    /// The space that a 2D body's position is in, and the last step in which that changed.
    space: (Affine2, u64),
    /// What was last foreseen.
    foreseen: Option<(Occasion, Option<Course<Affine3A>>)>,
}

fn records() -> MutexGuard<'static, Records> {
    RECORDS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn in_tree(id: InstanceId) -> Option<Gd<Node>> {
    Gd::<Node>::try_from_instance_id(id)
        .ok()
        .filter(|node| node.is_inside_tree())
}

/// Starts noting the poses of a node that has been seen to move, if it is a body.
pub fn follow(node: Gd<Node>) {
    let (id, records) = (node.instance_id(), &mut *records());
    if records.moving.len() >= MAX_RECORDED || records.moving.contains_key(&id) {
        return;
    }
    let (rid, is_3d) = match_class! { node,
        body @ PhysicsBody2D => (body.get_rid(), false),
        body @ PhysicsBody3D => (body.get_rid(), true),
        _ => return,
    };
    let record = Record {
        rid,
        is_3d,
        history: records.resting.remove(&id).unwrap_or_default(),
        step: (0, 0.0),
        space: (Affine2::ZERO, 0),
        foreseen: None,
    };
    records.moving.insert(id, record);
}

/// Notes each body's pose, unless that has been done since the last step.
pub fn record(tree: &Gd<SceneTree>) {
    let Records { moving, resting } = &mut *records();
    if moving.is_empty() {
        return;
    }
    let engine = Engine::singleton();
    let step = physics_tick().saturating_sub(engine.is_in_physics_frame().into());
    let (length, is_halted) = (
        tick_length(),
        tree.is_paused() || engine.get_time_scale() <= 0.0,
    );
    moving.retain(|&id, record| {
        if record.step.0 == step || check_access(record.dimension()).is_err() {
            return true;
        }
        let last = std::mem::replace(&mut record.step, (step, length));
        let node = in_tree(id);
        let is_over = node.is_none() || (step % STEPS_PER_CHECK == 0 && record.history.is_spent());
        if is_over || last != (step.wrapping_sub(1), length) {
            record.history.restart();
        }
        match node {
            Some(node) if !is_over => record.note(node, is_halted),
            _ => {
                resting.retain(|id, _| id.lookup_validity());
                resting.insert(id, std::mem::take(&mut record.history));
            }
        }
        !is_over
    });
}

/// What is known of where a body is going.
pub enum Outlook {
    Foreseen(Course<Affine3A>),
    /// It has only turned about this point.
    Pivot(Vec3),
}

/// The bodies of one dimension of which anything is known, for the next `ticks` ticks.
pub fn outlooks(dimension: &str, ticks: usize) -> Vec<(InstanceId, Outlook)> {
    let mut records = records();
    let own = (records.moving.iter_mut()).filter(|(_, record)| record.dimension() == dimension);
    own.filter_map(|(&id, record)| {
        let node = in_tree(id)?;
        let key = (
            physics_tick(),
            Engine::singleton().is_in_physics_frame(),
            ticks,
        );
        if record.foreseen.as_ref().is_none_or(|known| known.0 != key) {
            record.foreseen = Some((key, record.foresee(node, ticks)));
        }
        // A script may have put it somewhere else since.
        let is_on_course = |course: &Course<Affine3A>| {
            let (now, expected) = (
                record.pose(),
                [record.history.pose(0), Some(course.poses[0])],
            );
            expected.iter().flatten().any(|pose| {
                is_near(pose.translation.into(), now.translation.into())
                    && pose.matrix3.abs_diff_eq(now.matrix3, 1e-3)
            })
        };
        let course = record.foreseen.clone()?.1.filter(is_on_course);
        let outlook =
            (course.map(Outlook::Foreseen)).or_else(|| record.history.pivot().map(Outlook::Pivot));
        Some((id, outlook?))
    })
    .collect()
}

fn is_near(a: Vec3, b: Vec3) -> bool {
    a.distance(b) <= 1e-3 + 1e-5 * a.length()
}

/// A 3D pose in core's terms.
pub fn affine(pose: Transform3D) -> Affine3A {
    let [x, y, z] = pose.basis.to_cols().map(|axis| axis.glam().into());
    Affine3A::from_cols(x, y, z, pose.origin.glam().into())
}

fn raised(basis: Mat2, origin: Vec2) -> Affine3A {
    Affine3A {
        matrix3: Mat3A::from_mat2(basis),
        translation: origin.extend(0.0).into(),
    }
}

/// A 2D body's course in 2D terms.
pub fn flattened(course: &Course<Affine3A>) -> Course<Affine2> {
    let flatten = |pose: &Affine3A| {
        Affine2::from_mat2_translation(Mat2::from_mat3a(pose.matrix3), pose.translation.truncate())
    };
    Course {
        poses: course.poses.iter().map(flatten).collect(),
        is_kinematic: course.is_kinematic,
    }
}

impl Record {
    fn dimension(&self) -> &'static str {
        if self.is_3d { "3D" } else { "2D" }
    }

    fn pose(&self) -> Affine3A {
        if self.is_3d {
            let state = physics_server_3d::BodyState::TRANSFORM;
            let pose = PhysicsServer3D::singleton().body_get_state(self.rid, state);
            affine(pose.try_to().unwrap_or_default())
        } else {
            let pose = PhysicsObject::Body(self.rid).transform();
            raised(pose.matrix2, pose.translation)
        }
    }

    /// While the game `is_halted`, a body's standing still says nothing of how it moves.
    fn note(&mut self, node: Gd<Node>, is_halted: bool) {
        let pose = self.pose();
        let is_same = |last: Affine3A| last.abs_diff_eq(pose, 1e-5);
        if !(is_halted && self.history.pose(0).is_some_and(is_same)) {
            self.history.push(pose);
        }
        if let Ok(node) = node.try_cast::<Node2D>() {
            let space = parent_transform(&node);
            if space != self.space.0 {
                self.space = (space, self.step.0);
            }
        }
    }

    /// Whether it is kinematic, unless it is neither that nor static.
    fn is_kinematic(&self) -> Option<bool> {
        let mode = match self.is_3d {
            true => PhysicsServer3D::singleton().body_get_mode(self.rid).ord(),
            false => PhysicsServer2D::singleton().body_get_mode(self.rid).ord(),
        };
        // The modes have the same numbers in both dimensions.
        let kinematic = physics_server_2d::BodyMode::KINEMATIC.ord();
        (mode <= kinematic).then_some(mode == kinematic)
    }

    fn foresee(&self, node: Gd<Node>, ticks: usize) -> Option<Course<Affine3A>> {
        let is_kinematic = self.is_kinematic()?;
        let driven = node
            .try_cast()
            .ok()
            .and_then(|node| self.ask_mover(&node, ticks + 1));
        // With physics on its own thread, a static body's pose can't be read just after a step.
        let is_seen = is_kinematic || !is_threaded(self.dimension());
        let poses = driven.or_else(|| self.history.forecast(ticks + 1).filter(|_| is_seen))?;
        // A kinematic body goes to a new pose during a step, and a static one before it.
        Some(Course {
            poses: poses[usize::from(!is_kinematic)..].into(),
            is_kinematic,
        })
    }

    /// As [`PoseHistory::forecast`], from the `Mover2D` that drives it.
    fn ask_mover(&self, node: &Gd<Node2D>, ticks: usize) -> Option<Vec<Affine3A>> {
        let (last, before) = (self.history.pose(0)?, self.history.pose(1)?);
        if self.space.1 == self.step.0 {
            return None;
        }
        let ahead = forecast(node, self.step.1, ticks)?;
        let is_at =
            |point: Vec2, pose: Affine3A| is_near(point.extend(0.0), pose.translation.into());
        // In a physics tick, the mover has usually asked for its next pose already.
        let has_stepped = Engine::singleton().is_in_physics_frame() && is_at(ahead.start, last);
        if !has_stepped && !(is_at(ahead.start, before) && is_at(ahead.origins[0], last)) {
            return None;
        }
        let skipped = usize::from(!has_stepped);
        let bases: Vec<Mat2> = match ahead.bases {
            Some(bases) => bases[skipped..].into(),
            None => (self.history.forecast_bases(ticks)?.skip(1))
                .map(Mat2::from_mat3a)
                .collect(),
        };
        let next = bases.into_iter().zip(&ahead.origins[skipped..]);
        let next = next.map(|(basis, &origin)| raised(basis, origin));
        Some(std::iter::once(last).chain(next).collect())
    }
}
