//! The few engine calls that are made for every node in every tick.
//!
//! godot-rust checks twice in each call that the object is alive, each time under a global lock,
//! which costs more than the motion does. These check at most once, and then call the engine's method
//! themselves. A freed node gives `None` or false. Use godot-rust's own methods everywhere else.

use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::sync::LazyLock;

use glam::{Affine2, Vec2};
use godot::classes::CanvasItem;
use godot::prelude::*;
use godot::sys::{self, interface_fn};

use super::convert::{ToEngine, ToGlam};

/// A method of `Class`. `Value` is what it returns or takes, as the engine passes it by pointer.
struct Method<Class, Value>(sys::GDExtensionMethodBindPtr, PhantomData<fn(Class, Value)>);

// SAFETY: the engine neither changes nor frees a method while an extension is loaded.
unsafe impl<Class, Value> Send for Method<Class, Value> {}
// SAFETY: as for `Send`.
unsafe impl<Class, Value> Sync for Method<Class, Value> {}

/// The hash stands for the method's signature, which every later Godot 4 keeps answering to. It is
/// in the output of `godot --dump-extension-api`.
macro_rules! methods {
    ($($class:ident::$name:ident: $value:ty = $hash:literal,)*) => {
        struct Methods {
            $($name: Method<$class, $value>,)*
        }

        static METHODS: LazyLock<Methods> = LazyLock::new(|| Methods {
            $($name: Method(find(stringify!($class), stringify!($name), $hash), PhantomData),)*
        });
    };
}
methods! {
    Node::can_process: bool = 36873697,
    Node::is_inside_tree: bool = 36873697,
    CanvasItem::is_set_as_top_level: bool = 36873697,
    CanvasItem::get_global_transform: Transform2D = 3814499831,
    Node2D::get_global_position: Vector2 = 3341600327,
    Node2D::get_position: Vector2 = 3341600327,
    Node2D::get_scale: Vector2 = 3341600327,
    Node2D::set_position: Vector2 = 743155724,
    Node2D::set_rotation: f64 = 373806689,
}

fn find(class: &str, name: &str, hash: i64) -> sys::GDExtensionMethodBindPtr {
    let [class, name] = [class, name].map(StringName::from);
    let find = interface_fn!(classdb_get_method_bind);
    // SAFETY: both names outlive the call.
    let method = unsafe { find(class.string_sys(), name.string_sys(), hash) };
    assert!(!method.is_null(), "this Godot has no {class}.{name}");
    method
}

/// An object that has just been found alive. Only this module can use one, and the first call that
/// can run a script uses it up.
pub struct Live<T>(sys::GDExtensionObjectPtr, PhantomData<T>);

/// A way to an object that may have been freed.
pub trait Handle<T>: Copy {
    fn live(self) -> Option<Live<T>>;
}

impl<T: GodotClass> Handle<T> for &Gd<T> {
    #[inline]
    fn live(self) -> Option<Live<T>> {
        Id::of(self).live()
    }
}

/// An object's id. Copying a `Gd` would cost one of those checks.
pub struct Id<T>(InstanceId, PhantomData<T>);

impl<T: GodotClass> Id<T> {
    #[inline]
    pub fn of(object: &Gd<T>) -> Self {
        Self(object.instance_id_unchecked(), PhantomData)
    }
}

impl<T> Handle<T> for &Id<T> {
    #[inline]
    fn live(self) -> Option<Live<T>> {
        // SAFETY: the engine takes any id.
        let pointer = unsafe { interface_fn!(object_get_instance_from_id)(self.0.to_i64() as u64) };
        (!pointer.is_null()).then_some(Live(pointer, PhantomData))
    }
}

/// Says that one of our own nodes is in the tree, and so alive, with no need to ask the engine.
#[derive(Default)]
pub struct Presence(Cell<Option<InstanceId>>);

impl Presence {
    /// # Safety
    /// [`Presence::end`] must be called before the node is gone.
    pub unsafe fn begin(&self, node: InstanceId) {
        self.0.set(Some(node));
    }

    pub fn end(&self) {
        self.0.set(None);
    }

    #[inline]
    pub fn holds(&self) -> bool {
        self.0.get().is_some()
    }

    /// A handle that reaches `node` only while this vouches for it.
    #[inline]
    pub fn of<'a, T: GodotClass>(&'a self, node: &'a Gd<T>) -> (&'a Self, &'a Gd<T>) {
        (self, node)
    }
}

impl<T: GodotClass> Handle<T> for (&Presence, &Gd<T>) {
    #[inline]
    fn live(self) -> Option<Live<T>> {
        let (presence, node) = self;
        let is_there = presence.0.get() == Some(node.instance_id_unchecked());
        is_there.then(|| Live(node.obj_sys(), PhantomData))
    }
}

impl<T: GodotClass> Live<T> {
    #[inline]
    fn get<Class: GodotClass, Value: Default>(&self, getter: &Method<Class, Value>) -> Value
    where
        T: Inherits<Class>,
    {
        let mut value = Value::default();
        let call = interface_fn!(object_method_bind_ptrcall);
        // SAFETY: the object is alive and of the method's class, and the types are the method's.
        unsafe { call(getter.0, self.0, null(), from_mut(&mut value).cast()) };
        value
    }

    #[inline]
    fn set<Class: GodotClass, Value>(self, setter: &Method<Class, Value>, value: Value)
    where
        T: Inherits<Class>,
    {
        let arguments = [from_ref(&value).cast::<c_void>()];
        let call = interface_fn!(object_method_bind_ptrcall);
        // SAFETY: as in `get`.
        unsafe { call(setter.0, self.0, arguments.as_ptr().cast(), null_mut()) };
    }
}

/// For a node in the tree.
#[inline]
pub fn can_process<T: Inherits<Node>>(node: impl Handle<T>) -> bool {
    node.live()
        .is_some_and(|node| node.get(&METHODS.can_process))
}

#[inline]
pub fn position<T: Inherits<Node2D>>(node: impl Handle<T>) -> Option<Vec2> {
    Some(node.live()?.get(&METHODS.get_position).glam())
}

/// Its position, and whether it is top level.
#[inline]
pub fn placing<T>(node: &Gd<T>) -> Option<(Vec2, bool)>
where
    T: Inherits<Node2D> + Inherits<CanvasItem>,
{
    let node = node.live()?;
    let position = node.get(&METHODS.get_position).glam();
    Some((position, node.get(&METHODS.is_set_as_top_level)))
}

#[inline]
pub fn scale<T: Inherits<Node2D>>(node: &Gd<T>) -> Option<Vec2> {
    Some(node.live()?.get(&METHODS.get_scale).glam())
}

/// `None` also for a node that is not in the tree.
#[inline]
pub fn global_position(node: &Gd<Node2D>) -> Option<Vec2> {
    let node = node
        .live()
        .filter(|node| node.get(&METHODS.is_inside_tree))?;
    Some(node.get(&METHODS.get_global_position).glam())
}

#[inline]
pub fn global_transform<T: Inherits<CanvasItem>>(item: &Gd<T>) -> Option<Affine2> {
    Some(item.live()?.get(&METHODS.get_global_transform).glam())
}

/// This can run a script.
#[inline]
pub fn set_position<T: Inherits<Node2D>>(node: impl Handle<T>, position: Vec2) {
    if let Some(node) = node.live() {
        node.set(&METHODS.set_position, position.engine());
    }
}

/// Sets its position unless it is there already. This can run a script.
#[inline]
pub fn move_to(node: &Id<Node2D>, position: Vec2) {
    if let Some(node) = node.live()
        && node.get(&METHODS.get_position).glam() != position
    {
        node.set(&METHODS.set_position, position.engine());
    }
}

/// This can run a script.
#[inline]
pub fn set_rotation<T: Inherits<Node2D>>(node: &Gd<T>, radians: f32) {
    if let Some(node) = node.live() {
        node.set(&METHODS.set_rotation, f64::from(radians));
    }
}
