//! The one native loop that advances every node.
//!
//! It runs from the scene tree's `process_frame` and `physics_frame` signals, just before scripts
//! do, and adds no node. Classes have no per-frame callback: that would be slower than a script,
//! and a script that extends the class would replace it.

mod lifecycle;
mod list;
mod passes;

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{Engine, Window};
use godot::prelude::*;
pub use lifecycle::{NodeClass, Registration};
use list::{AnyTickList, TickList};
pub use passes::LastPass;

use crate::runtime::schedule;
use crate::runtime::shared::Shared;

/// The order within a pass: what drives goes before what is driven.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Movers,
    Formations,
    Enemies,
    Boats,
    Predictors,
    Emitters,
    Swarms,
}

/// One pass of the loop.
pub struct Frame {
    /// Seconds to advance, time scale applied. Zero while the time scale is.
    pub delta: f64,
    pub is_physics: bool,
    /// The project has physics interpolation on.
    pub is_interpolated: bool,
    /// The pass's [`moment`].
    pub number: u64,
    /// Counts the passes of its kind, idle or physics, so that a node can tell if it missed one.
    count: u64,
}

/// State that the loop advances. Nothing is borrowed when these are called; none runs in the editor.
pub trait Ticked: Sized + 'static {
    /// The class's base.
    type Node: Inherits<Node>;
    const PHASE: Phase;

    /// The node has entered the tree. Its script's `_enter_tree` has run; its children are to come.
    fn entered(_this: &Shared<Self>, _node: &mut Gd<Self::Node>) {}

    /// Follows `entered` once the script that added the node has returned, before it is drawn.
    fn settled(_this: &Shared<Self>, _node: &mut Gd<Self::Node>) {}

    /// The node is leaving the tree.
    fn exiting(_this: &Shared<Self>) {}

    /// Whether to tick even with `active` off, for timers that are not motion.
    fn ticks_while_inactive(_this: &Shared<Self>) -> bool {
        false
    }

    /// Advances a node that is in the tree, active and not paused.
    fn tick(this: &Shared<Self>, node: &mut Gd<Self::Node>, frame: &Frame);
}

#[derive(Default)]
struct Ticker {
    /// By phase. A pass keeps the lists that it began with.
    lists: Rc<[Rc<dyn AnyTickList>]>,
    is_running: bool,
    has_unsettled: bool,
    was_interpolated: bool,
    moment: u64,
    counts: [u64; 2],
}

thread_local! {
    /// Only the main thread's is used: nodes enter and leave the tree there.
    static TICKER: RefCell<Ticker> = RefCell::default();
}

/// Connects the loop to the scene tree, before any node is in it. It does not run in the editor.
pub fn start() {
    let main_loop = Engine::singleton()
        .get_main_loop()
        .filter(|_| !godot::init::is_editor_hint());
    let Some(mut tree) = main_loop.and_then(|main_loop| main_loop.try_cast::<SceneTree>().ok())
    else {
        return;
    };
    let Some(root) = tree.get_root() else { return };
    lifecycle::connect(&mut tree);
    for (signal, is_physics) in [("process_frame", false), ("physics_frame", true)] {
        let (running, root) = (tree.clone(), root.clone());
        let on_frame = Callable::from_fn("arcade_motion_loop", move |_| {
            run(&running, &root, is_physics);
        });
        tree.connect(signal, &on_frame);
    }
    TICKER.with_borrow_mut(|ticker| ticker.is_running = true);
}

/// A number for caching what many nodes read. It changes as each pass begins and ends, and as new
/// nodes are settled. `None` in the editor and off the main thread.
pub fn moment() -> Option<u64> {
    TICKER.with_borrow(|ticker| ticker.is_running.then_some(ticker.moment))
}

fn list_of<State: Ticked>() -> Rc<TickList<State>> {
    TICKER.with_borrow_mut(|ticker| {
        let mut lists = ticker.lists.iter().map(|list| list.clone() as Rc<dyn Any>);
        if let Some(list) = lists.find_map(|list| list.downcast().ok()) {
            return list;
        }
        let list = Rc::new(TickList::default());
        let mut lists = ticker.lists.to_vec();
        lists.push(list.clone());
        lists.sort_by_key(|list| list.phase());
        ticker.lists = lists.into();
        list
    })
}

/// Sees to it that nodes which have just entered the tree are settled before they are drawn.
fn request_settling() {
    if !TICKER.with_borrow_mut(|ticker| std::mem::replace(&mut ticker.has_unsettled, true)) {
        Callable::from_fn("arcade_motion_settle", |_| settle()).call_deferred(&[]);
    }
}

fn settle() {
    let lists = TICKER.with_borrow_mut(|ticker| {
        ticker.moment += 1;
        std::mem::take(&mut ticker.has_unsettled).then(|| ticker.lists.clone())
    });
    for list in lists.as_deref().unwrap_or_default() {
        list.settle();
    }
}

fn run(tree: &Gd<SceneTree>, root: &Gd<Window>, is_physics: bool) {
    let is_idle = TICKER.with_borrow_mut(|ticker| {
        ticker.counts[usize::from(is_physics)] += 1;
        ticker.lists.iter().all(|list| list.is_empty())
    });
    if is_idle {
        return;
    }
    settle();
    let delta = if is_physics {
        root.get_physics_process_delta_time()
    } else {
        root.get_process_delta_time()
    };
    let is_interpolated = tree.is_physics_interpolation_enabled();
    let (lists, frame) = TICKER.with_borrow_mut(|ticker| {
        if std::mem::replace(&mut ticker.was_interpolated, is_interpolated) != is_interpolated {
            schedule::note_change();
        }
        ticker.moment += 1;
        let frame = Frame {
            // A negative time scale stops things; nothing here can run backwards.
            delta: delta.max(0.0),
            is_physics,
            is_interpolated,
            number: ticker.moment,
            count: ticker.counts[usize::from(is_physics)],
        };
        (ticker.lists.clone(), frame)
    });
    lists.iter().for_each(|list| list.run(&frame));
    TICKER.with_borrow_mut(|ticker| ticker.moment += 1);
}

/// Lets each node's state go with its node, once the last frame is over. A state may hold an object
/// with a script, and freeing that after the engine's script languages have shut down is a crash.
pub fn stop() {
    let lists = TICKER.with_borrow(|ticker| ticker.lists.clone());
    lists.iter().for_each(|list| list.clear());
}

/// Lets go of every Godot object, while the engine is still there to take them back.
pub fn shut_down() {
    TICKER.take();
}
