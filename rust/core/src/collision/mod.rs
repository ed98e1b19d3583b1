//! Shapes, and swept tests of circles against them.
//!
//! A [`CollisionWorld`] holds the scene's shapes and how each moved in this tick. A test follows
//! the circle in the shape's own moving frame, so neither side can tunnel. A grid makes its cost
//! depend on what is near the circle, not on the size of the scene.
//!
//! ```
//! use arcade_motion_core::collision::{CollisionWorld, ColliderFilter, CircleSweep, SweepHint};
//! use arcade_motion_core::geometry::Shape;
//! use glam::{Affine2, vec2};
//!
//! let mut world = CollisionWorld::default();
//! let ball = Shape::Circle { radius: 16.0 }.into();
//! world.insert(7, vec![ball], Affine2::from_translation(vec2(100.0, 0.0)));
//! let view = world.prepare_view(ColliderFilter::ALL, SweepHint::default());
//!
//! let mut intersections = Vec::new();
//! view.intersections(&CircleSweep::new(vec2(0.0, 0.0), vec2(200.0, 0.0), 4.0), &mut intersections);
//! assert_eq!((intersections[0].owner, intersections[0].enter), (7, 0.4));
//! ```

mod bounded;
mod broad_phase;
mod capsule;
mod collider;
mod grid;
mod obstacles;
mod pose;
mod proxy;
mod screening;
mod sweep;
mod tick;
mod view;
mod world;

pub use broad_phase::{ColliderFilter, SweepHint};
pub use collider::{ColliderShape, Owner};
pub use obstacles::WorldObstacles;
pub use screening::BLOCK;
pub use sweep::{CircleSweep, Intersection, SKIN, SweepContact, WHOLE_TICK};
pub use tick::{Tick, TickKind, WrapDetector};
pub use view::WorldView;
pub use world::{ColliderId, CollisionWorld, ViewId};
