//! Shapes, and swept tests of circles against them.
//!
//! [`Colliders`] holds the scene's shapes and how each moved in this tick. A test follows the
//! circle in the shape's own moving frame, so neither side can tunnel. A grid makes its cost
//! depend on what is near the circle, not on the size of the scene.
//!
//! ```
//! use arcade_motion_core::collision::{Colliders, Reach, Shape, Sweep};
//! use glam::{Affine2, vec2};
//!
//! let mut colliders = Colliders::default();
//! let ball = Shape::Circle { radius: 16.0 }.into();
//! colliders.insert(7, vec![ball], Affine2::from_translation(vec2(100.0, 0.0)));
//! colliders.prepare(0.0..1.0, Reach::default());
//!
//! let mut touches = Vec::new();
//! colliders.touches(&Sweep::new(vec2(0.0, 0.0), vec2(200.0, 0.0), 4.0), &mut touches);
//! assert_eq!((touches[0].owner, touches[0].enter), (7, 0.4));
//! ```

mod bounds;
mod colliders;
mod grid;
mod obstacles;
mod part;
mod piece;
mod proxy;
mod screening;
mod shape;
mod sweep;

pub use bounds::Bounds;
pub use colliders::{Colliders, PartId, Reach};
pub use obstacles::Scenery;
pub use part::TaggedShape;
pub use screening::BLOCK;
pub use shape::Shape;
pub use sweep::{Contact, SKIN, Sweep, Touch};
