//! Moving the solids whose course is foreseen.
//!
//! The velocity of a kinematic one imitates `integrate_forces` in Godot 4.6.3's
//! `modules/godot_physics_3d/godot_body_3d.cpp`, and `MoveKinematic` in Jolt 5.4.0's
//! `Physics/Body/MotionProperties.inl`.

use glam::{Affine3A, Quat, Vec3};

use super::{PhysicsEngine, SimWorld3D, Solid};
use crate::geometry::dim3::PlacedShape;
use crate::predict::{Course, Perturbation};

/// How a rigid thing moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Twist {
    origin: Vec3,
    velocity: Vec3,
    spin: Vec3,
}

impl Twist {
    #[inline]
    pub fn at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.origin)
    }
}

/// What moves a [`Solid`].
#[derive(Clone, Debug, PartialEq)]
pub struct Drive {
    /// Of its body.
    course: Course<Affine3A>,
    /// Its shape, and the way from the world to its body's space, as they were imported.
    start: (PlacedShape, Affine3A),
    /// The rest is for the step that a simulation has come to.
    pub(crate) now: DriveState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DriveState {
    /// From where it was imported to where it is.
    pub shift: Affine3A,
    /// In this step, and in the one before.
    pub twist: Twist,
    pub last_twist: Twist,
    pub is_moving: bool,
}

impl Drive {
    pub(crate) fn is_kinematic(&self) -> bool {
        self.course.is_kinematic
    }

    fn twist(&self, tick: usize, world: (PhysicsEngine, f32), error: f32) -> Twist {
        let ([from, to], (engine, step)) = ([tick, tick + 1].map(|at| self.course.at(at)), world);
        let turn = Quat::from_mat3a(&(to.matrix3 * from.matrix3.inverse())).normalize();
        let (axis, sine) = (turn.xyz() * turn.w.signum()).normalize_and_length();
        let angle = match engine {
            _ if from.matrix3 == to.matrix3 || sine == 0.0 => 0.0,
            PhysicsEngine::Jolt(_) if sine < 0.02 => 2.0 * sine,
            // The engine takes an arc cosine, which is coarse for a small angle.
            _ => 2.0 * sine.asin() + error * f32::EPSILON / (2.0 * sine).max(3e-4),
        };
        Twist {
            origin: from.translation.into(),
            velocity: Vec3::from(to.translation - from.translation) / step,
            spin: axis * (angle / step),
        }
    }
}

impl Solid {
    /// Has it follow the `course` of its body, whose pose is now `pose`.
    pub fn follow(&mut self, course: Course<Affine3A>, pose: Affine3A) {
        self.drive = Some(Box::new(Drive {
            course,
            start: (self.placed.clone(), pose.inverse()),
            now: DriveState::default(),
        }));
    }

    /// The velocity with which the engine moves its point at `point`.
    #[inline]
    pub(crate) fn velocity_at(&self, point: Vec3) -> Vec3 {
        (self.drive.as_ref()).map_or(Vec3::ZERO, |drive| drive.now.twist.at(point))
    }

    /// Where the point that was imported at `point` now is.
    #[inline]
    pub(crate) fn carry(&self, point: Vec3) -> Vec3 {
        (self.drive.as_ref()).map_or(point, |drive| drive.now.shift.transform_point3(point))
    }

    /// The reverse of [`Self::carry`].
    #[inline]
    pub(crate) fn carry_back(&self, point: Vec3) -> Vec3 {
        (self.drive.as_ref()).map_or(point, |drive| {
            drive.now.shift.inverse().transform_point3(point)
        })
    }
}

impl SimWorld3D {
    /// Puts the driven solids where the step after `tick` finds them, moving as they do in it.
    pub(crate) fn drive(&mut self, tick: usize, perturbation: Perturbation) {
        let error = match perturbation {
            Perturbation::None => 0.0,
            Perturbation::Reversed => 1.0,
            Perturbation::Shuffled => -1.0,
        };
        let rules = (self.engine, self.step);
        for drive in self
            .solids
            .iter_mut()
            .filter_map(|solid| solid.drive.as_mut())
        {
            drive.now.is_moving = drive.course.at(tick) != drive.course.at(tick + 1);
            if drive.is_kinematic() {
                drive.now.twist = drive.twist(tick, rules, error);
                drive.now.last_twist = Twist {
                    origin: drive.now.twist.origin,
                    ..drive.twist(tick.saturating_sub(1), rules, error)
                };
            }
        }
        self.place_driven(|_| Some(tick));
    }

    /// Puts each driven solid where it is once `tick_of` it steps have been taken, or else where it
    /// was imported.
    pub(crate) fn place_driven(&mut self, tick_of: impl Fn(&Drive) -> Option<usize>) {
        for Solid { placed, drive, .. } in &mut self.solids {
            let Some(drive) = drive else { continue };
            if let Some(tick) = tick_of(drive) {
                drive.now.shift = drive.course.at(tick) * drive.start.1;
                *placed = drive.start.0.moved(drive.now.shift);
            } else {
                (*placed, drive.now) = (drive.start.0.clone(), DriveState::default());
            }
        }
    }
}
