//! Follows our nodes into and out of the tree, by the tree's own signals.
//!
//! A script can neither replace nor block those. godot-rust's `on_notification` would bind the
//! object for each notification, and one comes with every move.

use std::collections::BTreeMap;

use godot::obj::{Bounds, WithBaseField, bounds};
use godot::prelude::*;
use parking_lot::Mutex;

use super::{Ticked, list_of};
use crate::runtime::shared::Shared;

/// A class that the loop ticks.
pub trait NodeClass:
    WithBaseField<Base = <Self::State as Ticked>::Node>
    + Bounds<Declarer = bounds::DeclUser>
    + Inherits<<Self::State as Ticked>::Node>
{
    type State: Ticked;

    fn state(&self) -> &Shared<Self::State>;
}

#[derive(Clone, Copy)]
struct Hooks {
    enter: fn(InstanceId),
    exit: fn(InstanceId),
}

/// Every node of our classes that exists. They may be made and freed on any thread.
static NODES: Mutex<BTreeMap<InstanceId, Hooks>> = Mutex::new(BTreeMap::new());

/// Has the loop tick a node whenever it is in the tree, until this is dropped with the node.
pub struct Registration(InstanceId);

impl Registration {
    pub fn new<Class: NodeClass>(node: InstanceId) -> Self {
        let (enter, exit) = (enter::<Class>, exit::<Class::State>);
        NODES.lock().insert(node, Hooks { enter, exit });
        Self(node)
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        NODES.lock().remove(&self.0);
    }
}

pub fn connect(tree: &mut Gd<SceneTree>) {
    for (signal, is_added) in [("node_added", true), ("node_removed", false)] {
        let follow = move |arguments: &[&Variant]| {
            let id = arguments.first()?.object_id()?;
            let hooks = *NODES.lock().get(&id)?;
            (if is_added { hooks.enter } else { hooks.exit })(id);
            Some(())
        };
        let on_signal = Callable::from_fn("arcade_motion_follow_node", move |arguments| {
            follow(arguments);
        });
        tree.connect(signal, &on_signal);
    }
}

fn enter<Class: NodeClass>(id: InstanceId) {
    let this = Gd::<Class>::from_instance_id(id);
    let state = this.bind().state().clone();
    let mut node = this.upcast::<<Class::State as Ticked>::Node>();
    // A script can emit any signal.
    if !state.schedule().is_in_tree() && node.upcast_ref::<Node>().is_inside_tree() {
        list_of::<Class::State>().add(&state, &node);
        Class::State::entered(&state, &mut node);
    }
}

// It does not bind the object, which a setter further up the stack may hold.
fn exit<State: Ticked>(id: InstanceId) {
    if let Some(state) = list_of::<State>().remove(id) {
        State::exiting(&state);
    }
}
