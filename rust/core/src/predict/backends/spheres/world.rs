//! What a prediction needs to know of the scene.

use glam::{Quat, Vec3};

use super::Drive;
use crate::geometry::dim3::PlacedShape;
use crate::predict::backends::godot_3d::GodotSettings;
use crate::predict::backends::jolt::JoltSettings;
use crate::predict::{AreaEffect, BodyDamp, DoubtReason, SpaceField, SurfaceMaterial};

/// The physics engine whose tick is stepped, with its settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PhysicsEngine {
    /// Godot Physics.
    Godot(GodotSettings),
    /// Jolt Physics.
    Jolt(JoltSettings),
}

/// One shape of a body that the shot does not move.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    /// The shape.
    pub placed: PlacedShape,
    /// The caller's id for the body. Shapes of one body share it, and come one after another.
    pub body: u64,
    /// The caller's id for what a contact names.
    pub collider: u64,
    /// Its collision layers.
    pub layer: u32,
    /// The ids of balls that pass through it.
    pub exceptions: Vec<u64>,
    /// Its surface.
    pub material: SurfaceMaterial,
    /// Its shape's `custom_solver_bias`, or zero.
    pub bias: f32,
    /// How its surface moves, like a conveyor belt's, in m/s at the world's origin.
    pub surface_velocity: Vec3,
    /// How its surface turns, like a turntable's, in rad/s.
    pub surface_spin: Vec3,
    /// Set if something moves it in a way that is foreseen.
    pub drive: Option<Box<Drive>>,
    /// Set if what it does is not modelled. Certainty ends when it could reach a ball.
    pub unmodelled: Option<Hazard>,
}

/// How far a solid that is not modelled can get.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hazard {
    /// Why it is not modelled.
    pub reason: DoubtReason,
    /// The most speed that any of its points has, in m/s.
    pub speed: f32,
    /// However it turns, it stays within `radius` of this point.
    pub centre: Vec3,
    /// In metres.
    pub radius: f32,
    /// The speed of that point.
    pub centre_speed: f32,
}

impl Hazard {
    /// One that may go any way at `speed`.
    pub fn new(reason: DoubtReason, speed: f32) -> Self {
        Self {
            reason,
            speed,
            centre: Vec3::ZERO,
            radius: f32::INFINITY,
            centre_speed: 0.0,
        }
    }
}

impl Solid {
    /// A still shape on layer 1, with the default surface.
    pub fn new(placed: PlacedShape, id: u64) -> Self {
        Self {
            placed,
            body: id,
            collider: id,
            layer: 1,
            exceptions: Vec::new(),
            material: SurfaceMaterial::default(),
            bias: 0.0,
            surface_velocity: Vec3::ZERO,
            surface_spin: Vec3::ZERO,
            drive: None,
            unmodelled: None,
        }
    }

    /// Why there is doubt, if it is not modelled and may come within `reach` of `point` in `time`.
    #[inline]
    pub(super) fn threat(&self, point: Vec3, reach: f32, time: f32) -> Option<DoubtReason> {
        let hazard = self.unmodelled.filter(|hazard| {
            hazard.speed > 0.0
                && self.placed.bounds.separation(point) < reach + hazard.speed * time
                && hazard.centre.distance(point)
                    < hazard.radius + reach + hazard.centre_speed * time
        });
        hazard.map(|hazard| hazard.reason)
    }
}

/// An area that detects bodies, and may override their gravity or damp.
#[derive(Clone, Debug, PartialEq)]
pub struct ForceArea {
    /// The caller's id for it.
    pub id: u64,
    /// Its collision layers.
    pub layer: u32,
    /// Where it is.
    pub shapes: Vec<PlacedShape>,
    /// The layers of the bodies that it acts on.
    pub mask: u32,
    /// What it does to them.
    pub effect: AreaEffect<Vec3>,
    /// How fast it is being moved, in m/s. Certainty ends when a moving one could reach a ball.
    pub speed: f32,
}

/// Where a ball is and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SphereState {
    /// Its centre.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// In m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub spin: Vec3,
    /// Whether the engine has stopped stepping it.
    pub asleep: bool,
}

/// How much of a body's behaviour a [`RigidSphere`] captures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fidelity {
    /// None can be relied on, as with a custom integrator or a joint.
    Unmodelled(DoubtReason),
    /// Its flight, as with a box or a weighted ball.
    FreeFlight,
    /// All, with continuous collision detection. Only Jolt's is modelled, and only against solids.
    Swept,
    /// All.
    #[default]
    Exact,
}

/// A rigid sphere.
#[derive(Clone, Debug, PartialEq)]
pub struct RigidSphere {
    /// The caller's id for it.
    pub id: u64,
    /// Its state now.
    pub motion: SphereState,
    /// Where it was a tick ago, as areas act a tick late. `None` if it has never been stepped.
    pub previous_position: Option<Vec3>,
    /// In metres.
    pub radius: f32,
    /// More than `radius` for a body that is no sphere: how far its shapes reach. Its flight is
    /// then certain only until that much room is no longer free.
    pub outer_radius: f32,
    /// In kilograms.
    pub mass: f32,
    /// One over its moment of inertia; zero if its rotation is locked.
    pub inverse_inertia: f32,
    /// One for each world axis that it may move along, zero for a locked one.
    pub free_axes: Vec3,
    /// The same for the axes that it may turn about.
    pub free_spin_axes: Vec3,
    /// Its surface.
    pub material: SurfaceMaterial,
    /// Its shape's `custom_solver_bias`, or zero.
    pub bias: f32,
    /// Its collision layers.
    pub layer: u32,
    /// The layers that stop it.
    pub mask: u32,
    /// The ids of bodies that it passes through.
    pub exceptions: Vec<u64>,
    /// How strongly gravity pulls it.
    pub gravity_scale: f32,
    /// Its own linear damp.
    pub linear_damp: BodyDamp,
    /// Its own angular damp.
    pub angular_damp: BodyDamp,
    /// Its constant force, in newtons.
    pub force: Vec3,
    /// Its constant torque, in newton metres.
    pub torque: Vec3,
    /// Whether it may fall asleep.
    pub can_sleep: bool,
    /// How far it can be trusted.
    pub fidelity: Fidelity,
}

impl RigidSphere {
    /// A still, solid ball with a `RigidBody3D`'s defaults.
    pub fn new(id: u64, position: Vec3, radius: f32, mass: f32) -> Self {
        Self {
            id,
            motion: SphereState {
                position,
                ..SphereState::default()
            },
            previous_position: Some(position),
            radius,
            outer_radius: radius,
            mass,
            inverse_inertia: 2.5 / (mass * radius * radius),
            free_axes: Vec3::ONE,
            free_spin_axes: Vec3::ONE,
            material: SurfaceMaterial::default(),
            bias: 0.0,
            layer: 1,
            mask: 1,
            exceptions: Vec::new(),
            gravity_scale: 1.0,
            linear_damp: BodyDamp::default(),
            angular_damp: BodyDamp::default(),
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            can_sleep: true,
            fidelity: Fidelity::Exact,
        }
    }

    pub(crate) fn is_stopped_by(&self, solid: &Solid) -> bool {
        self.mask & solid.layer != 0
            && !self.exceptions.contains(&solid.body)
            && !solid.exceptions.contains(&self.id)
    }

    pub(crate) fn is_pushed_by(&self, other: &Self) -> bool {
        self.mask & other.layer != 0
            && !self.exceptions.contains(&other.id)
            && !other.exceptions.contains(&self.id)
    }
}

/// The scene, or as much of it as has been needed so far.
#[derive(Clone, Debug, PartialEq)]
pub struct SimWorld3D {
    /// What steps it.
    pub engine: PhysicsEngine,
    /// Length of a tick in seconds.
    pub step: f32,
    /// Gravity and damp outside every area.
    pub field: SpaceField<Vec3>,
    /// The first is the one that is shot.
    pub balls: Vec<RigidSphere>,
    /// The shapes of a shot that is a character body, where it starts.
    pub shot_shapes: Vec<PlacedShape>,
    /// What they bounce off.
    pub solids: Vec<Solid>,
    /// Highest priority first.
    pub areas: Vec<ForceArea>,
    /// Whether a region held more than could be imported. Certainty ends there.
    pub is_truncated: bool,
    /// Whether meshes have been found that have no node, as a grid map's have none.
    pub has_bare_meshes: bool,
}

impl SimWorld3D {
    /// With nothing in it.
    pub fn new(engine: PhysicsEngine, step: f32, field: SpaceField<Vec3>) -> Self {
        Self {
            engine,
            step,
            field,
            balls: Vec::new(),
            shot_shapes: Vec::new(),
            solids: Vec::with_capacity(8),
            areas: Vec::new(),
            is_truncated: false,
            has_bare_meshes: false,
        }
    }
}
