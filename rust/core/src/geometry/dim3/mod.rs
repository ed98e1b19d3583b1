//! 3D shapes, as a sphere meets them. parry makes the hulls and the trees of triangles.

mod hull;
mod mesh;
mod shape;

pub use hull::Hull;
pub use mesh::{Triangle, TriangleMesh};
pub(crate) use shape::{Feature, SurfacePoint, on_triangle};
pub use shape::{PlacedShape, Shape3D};
