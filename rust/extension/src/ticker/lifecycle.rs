//! Follows nodes into and out of the tree, and through pauses, by the engine's notifications.
//! A script can neither replace nor block those, and unlike signals they cost a node nothing to set
//! up. godot-rust's `on_notification` would bind the object for each, and one comes with every move.

use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;

use godot::init::is_editor_hint;
use godot::obj::{Bounds, WithBaseField, bounds};
use godot::private::{Storage, as_storage, handle_panic};
use godot::sys::{GDExtensionBool, GDExtensionClassInstancePtr, GDExtensionClassNotification2};

use super::{Ticked, roll, schedule};
use crate::support::direct::{self, Amendment, Callbacks};
use crate::support::shared::Shared;

// Node's notifications. The last two are the debugger's, and have no public names.
const ENTER_TREE: i32 = 10;
const EXIT_TREE: i32 = 11;
const PAUSED: i32 = 14;
const UNPAUSED: i32 = 15;
const DISABLED: i32 = 28;
const ENABLED: i32 = 29;
const SUSPENDED: i32 = 9003;
const UNSUSPENDED: i32 = 9004;

/// The way to a class's `on_notification`, if it has one.
pub type OwnCallback = OnceLock<GDExtensionClassNotification2>;

/// A class that the loop ticks.
pub trait NodeClass:
    WithBaseField<Base = <Self::State as Ticked>::Node> + Bounds<Declarer = bounds::DeclUser>
{
    type State: Ticked;

    fn state(&self) -> &Shared<Self::State>;
    fn own_callback() -> &'static OwnCallback;
}

/// Has the loop tick each node of the class while it is in the tree. In the editor it does not.
pub fn enrol<Class: NodeClass>() -> Amendment {
    (Class::class_id(), |callbacks: &mut Callbacks| {
        if !is_editor_hint() {
            let own = callbacks
                .notification_func
                .replace(on_notification::<Class>);
            Class::own_callback().get_or_init(|| own);
            // A script would replace a virtual function, so these classes have only the editor's.
            // The engine would ask each new node for a dozen more.
            callbacks.get_virtual_func = None;
        }
    })
}

unsafe extern "C" fn on_notification<Class: NodeClass>(
    instance: GDExtensionClassInstancePtr,
    what: i32,
    reversed: GDExtensionBool,
) {
    if let Some(Some(own)) = Class::own_callback().get() {
        // SAFETY: these are the engine's arguments for it.
        unsafe { own(instance, what, reversed) };
    }
    let follow: unsafe fn(GDExtensionClassInstancePtr) = match what {
        ENTER_TREE => enter::<Class>,
        EXIT_TREE => exit::<Class>,
        PAUSED | UNPAUSED | DISABLED | ENABLED | SUSPENDED | UNSUSPENDED => {
            return schedule::reconsider();
        }
        _ => return,
    };
    // SAFETY: the engine passes an instance of the class. godot-rust logs a panic.
    let _ = handle_panic(
        String::new,
        AssertUnwindSafe(|| unsafe { follow(instance) }),
    );
}

unsafe fn enter<Class: NodeClass>(instance: GDExtensionClassInstancePtr) {
    // SAFETY: the caller's.
    let this = unsafe { as_storage::<Class>(instance) }.get();
    let (state, mut node) = (this.state().clone(), (*this.base()).clone());
    drop(this);
    // A script can send any notification.
    if !state.schedule().is_in_tree() && direct::is_inside_tree(&node) == Some(true) {
        roll::<Class::State>().admit(instance.addr(), &state, &node);
        Class::State::entered(&state, &mut node);
    }
}

// It does not bind the object, which a setter further up the stack may hold.
unsafe fn exit<Class: NodeClass>(instance: GDExtensionClassInstancePtr) {
    if let Some(state) = roll::<Class::State>().dismiss(instance.addr()) {
        Class::State::exiting(&state);
    }
}
