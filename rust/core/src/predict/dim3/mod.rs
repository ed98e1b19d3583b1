//! Shots in 3D: rigid spheres under Godot Physics and under Jolt, character bodies, and the
//! textbook guide. Units here are metres, with y pointing up.
//!
//! A tick of flight costs a few tens of nanoseconds, and one with contacts a few hundred.
//!
//! ```
//! use arcade_motion_core::predict::SpaceField;
//! use arcade_motion_core::predict::dim3::*;
//! use glam::{Mat3, Vec3};
//!
//! let floor = Shape::Boundary { normal: Vec3::Y, distance: 0.0 };
//! let mut ball = Ball::new(1, Vec3::Y, 0.1, 1.0);
//! ball.motion.velocity = Vec3::new(4.0, 3.0, 0.0);
//! let mut world = World {
//!     engine: Engine::Jolt(Jolt::default()),
//!     step: 1.0 / 60.0,
//!     field: SpaceField::uniform(Vec3::NEG_Y * 9.8, 0.1, 0.1),
//!     balls: vec![ball],
//!     solids: vec![Solid::new(Placed::new(floor, Mat3::IDENTITY, Vec3::ZERO), 2)],
//!     zones: Vec::new(),
//! };
//! // This world is whole already, so exploring has nothing to add.
//! let path = predict(&mut world, 120, &mut Explorer::new(&mut |_, _, _| true));
//! assert_eq!(path.contacts[0].collider, 2);
//! ```

mod aim;
mod clearance;
mod contact;
mod drag;
mod explorer;
mod godot_physics;
mod guide;
mod heights;
mod hull;
mod jolt;
mod mesh;
mod seams;
mod shape;
mod shot;
mod simulation;
mod world;

pub use aim::solve_in_world;
pub use clearance::predict_character;
pub use drag::drag_on_ground;
pub use explorer::Explorer;
pub use godot_physics::GodotPhysics;
pub use guide::guide;
pub use heights::heights_in_jolt;
pub use hull::Hull;
pub use jolt::Jolt;
pub use mesh::{Mesh, Triangle};
pub use shape::{Placed, Shape};
pub use shot::predict;
pub use world::{Ball, Engine, Fidelity, Motion, Solid, World, Zone};
