//! Conversions between Godot's types and core's. gdext offers none for glam.

use glam::{Affine2, Vec2, Vec3};
use godot::builtin::{Callable, PackedArray, Transform2D, Variant, Vector2, Vector3};
use godot::meta::PackedElement;
use godot::obj::InstanceId;

/// Core's id for an object.
#[inline]
pub fn id_of(id: InstanceId) -> u64 {
    id.to_i64() as u64
}

/// A Godot value that core has a type for.
pub trait ToGlam {
    type Glam;
    fn glam(self) -> Self::Glam;
}

/// A core value that Godot has a type for.
pub trait ToEngine {
    type Engine;
    fn engine(self) -> Self::Engine;
}

impl ToGlam for Vector2 {
    type Glam = Vec2;
    #[inline]
    fn glam(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}

impl ToGlam for Vector3 {
    type Glam = Vec3;
    #[inline]
    fn glam(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToGlam for Transform2D {
    type Glam = Affine2;
    #[inline]
    fn glam(self) -> Affine2 {
        Affine2::from_cols(self.a.glam(), self.b.glam(), self.origin.glam())
    }
}

impl ToEngine for Vec2 {
    type Engine = Vector2;
    #[inline]
    fn engine(self) -> Vector2 {
        Vector2::new(self.x, self.y)
    }
}

impl ToEngine for Vec3 {
    type Engine = Vector3;
    #[inline]
    fn engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for Affine2 {
    type Engine = Transform2D;
    #[inline]
    fn engine(self) -> Transform2D {
        let [x, y] = [self.matrix2.x_axis, self.matrix2.y_axis];
        Transform2D::from_cols(x.engine(), y.engine(), self.translation.engine())
    }
}

/// `collect` would check the array's size again for each item.
pub fn pack<T: PackedElement>(items: impl ExactSizeIterator<Item = T>) -> PackedArray<T> {
    let mut array = PackedArray::new();
    array.resize(items.len());
    array
        .as_mut_slice()
        .iter_mut()
        .zip(items)
        .for_each(|(slot, item)| *slot = item);
    array
}

pub fn pack_vectors<V>(vectors: &[V]) -> PackedArray<V::Engine>
where
    V: Copy + ToEngine<Engine: PackedElement>,
{
    pack(vectors.iter().map(|vector| vector.engine()))
}

/// A callable that any thread may call. `Callable::from_fn` is only for the thread that made it.
pub fn any_thread_callable(
    name: &'static str,
    function: impl Fn(&[&Variant]) + Send + Sync + 'static,
) -> Callable {
    #[cfg(feature = "threads")]
    return Callable::from_sync_fn(name, function);
    #[cfg(not(feature = "threads"))]
    return Callable::from_fn(name, function);
}
