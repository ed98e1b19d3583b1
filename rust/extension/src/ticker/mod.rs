//! The one native loop that advances every node.
//!
//! It runs from the scene tree's `process_frame` and `physics_frame` signals, just before scripts
//! do, and adds no node. Classes have no per-frame callback, and no `on_notification` either: the
//! engine sends a notification for every move, and binding the object for it costs more than the
//! motion does. Signals cannot be overridden, so a script that extends a class changes nothing.

mod schedule;

use std::cell::RefCell;

use godot::classes::Window;
use godot::init::is_editor_hint;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
pub use schedule::Schedule;

use crate::support::direct;
use crate::support::shared::Shared;

/// The order within a pass: what drives goes before what is driven.
#[derive(Clone, Copy)]
pub enum Phase {
    Movers,
    Formations,
    Bodies,
    Emitters,
    Swarms,
}
const PHASES: usize = Phase::Swarms as usize + 1;

/// One pass of the loop.
pub struct Frame {
    /// Seconds to advance, time scale applied. Zero while the time scale is.
    pub delta: f64,
    pub is_physics: bool,
    /// The project has physics interpolation on.
    pub is_interpolated: bool,
    /// Differs from every earlier pass's, for caching what many nodes read.
    pub number: u64,
}

/// State that the loop advances. Nothing is borrowed when these are called; none runs in the editor.
pub trait Ticked: Sized + 'static {
    /// The class's base, or an ancestor of it.
    type Node: Inherits<Node>;
    const PHASE: Phase;

    /// The node has entered the tree. Its children and `_ready` are still to come.
    fn entered(_this: &Shared<Self>, _node: &mut Gd<Self::Node>) {}

    /// Follows `entered` once the script that added the node has returned, before it is drawn.
    fn settled(_this: &Shared<Self>, _node: &mut Gd<Self::Node>) {}

    /// The node is leaving the tree.
    fn exiting(_this: &Shared<Self>, _node: &mut Gd<Self::Node>) {}

    /// Whether to tick even with `active` off, for timers that are not motion.
    fn ticks_while_inactive(_this: &Shared<Self>) -> bool {
        false
    }

    /// Advances a node that is in the tree, active and not paused.
    fn tick(this: &Shared<Self>, node: &mut Gd<Self::Node>, frame: &Frame);
}

struct Entry<State: Ticked> {
    state: Shared<State>,
    node: Gd<State::Node>,
}

trait AnyEntry {
    fn settle(&mut self);
    /// Returns whether to keep the entry.
    fn run(&mut self, frame: &Frame) -> bool;
}

impl<State: Ticked> AnyEntry for Entry<State> {
    fn settle(&mut self) {
        if self.state.schedule().is_in_tree() {
            State::settled(&self.state, &mut self.node);
        }
    }

    fn run(&mut self, frame: &Frame) -> bool {
        let schedule = self.state.schedule();
        if !schedule.is_in_tree() {
            schedule.listed.set(false);
            return false;
        }
        if schedule.runs_in(frame)
            && (schedule.is_active() || State::ticks_while_inactive(&self.state))
            && direct::can_process(schedule.presence.of(&self.node)) == Some(true)
        {
            State::tick(&self.state, &mut self.node, frame);
        }
        true
    }
}

type Entries = Vec<Box<dyn AnyEntry>>;

#[derive(Default)]
struct Ticker {
    phases: [Entries; PHASES],
    unsettled: Entries,
    connected: bool,
    passes: u64,
}

thread_local! {
    static TICKER: RefCell<Ticker> = RefCell::default();
}

/// Has the loop tick `node` whenever it is in the tree. Called from `init`, on any thread.
pub fn enrol<Class, State>(mut node: Gd<Node>, state_of: fn(&Gd<Class>) -> Shared<State>)
where
    Class: Bounds<Declarer = bounds::DeclUser> + Inherits<State::Node>,
    State: Ticked,
{
    if is_editor_hint() {
        return;
    }
    let id = node.instance_id();
    let on_entered = Callable::from_sync_fn("arcade_motion_entered", move |_| {
        let node = Gd::<Class>::from_instance_id(id);
        enter(state_of(&node), node.upcast());
    });
    node.connect("tree_entered", &on_entered);
}

fn enter<State: Ticked>(state: Shared<State>, mut node: Gd<State::Node>) {
    let schedule = state.schedule();
    // SAFETY: `node_class!` ends it as the node is freed, even if its signals are blocked.
    unsafe { schedule.presence.begin(node.instance_id()) };
    if !schedule.exit_connected.replace(true) {
        let (state, mut leaving) = (state.clone(), node.clone());
        let on_exiting = Callable::from_fn("arcade_motion_exiting", move |_| {
            state.schedule().presence.end();
            State::exiting(&state, &mut leaving);
        });
        node.upcast_mut::<Node>()
            .connect("tree_exiting", &on_exiting);
    }
    let entry = || {
        let (state, node) = (state.clone(), node.clone());
        Box::new(Entry { state, node })
    };
    TICKER.with_borrow_mut(|ticker| {
        if !std::mem::replace(&mut ticker.connected, true) {
            connect(node.upcast_ref::<Node>().get_tree());
        }
        if !schedule.listed.replace(true) {
            ticker.phases[State::PHASE as usize].push(entry());
        }
        if ticker.unsettled.is_empty() {
            Callable::from_fn("arcade_motion_settle", |_| settle()).call_deferred(&[]);
        }
        ticker.unsettled.push(entry());
    });
    State::entered(&state, &mut node);
}

fn connect(mut tree: Gd<SceneTree>) {
    let Some(root) = tree.get_root() else { return };
    for (signal, is_physics) in [("process_frame", false), ("physics_frame", true)] {
        let (running, root) = (tree.clone(), root.clone());
        let on_frame = Callable::from_fn("arcade_motion_loop", move |_| {
            run(&running, &root, is_physics)
        });
        tree.connect(signal, &on_frame);
    }
}

fn settle() {
    for mut entry in TICKER.with_borrow_mut(|ticker| std::mem::take(&mut ticker.unsettled)) {
        entry.settle();
    }
}

fn run(tree: &SceneTree, root: &Window, is_physics: bool) {
    if TICKER.with_borrow(|ticker| ticker.phases.iter().all(Vec::is_empty)) {
        return;
    }
    settle();
    let delta = if is_physics {
        root.get_physics_process_delta_time()
    } else {
        root.get_process_delta_time()
    };
    let frame = Frame {
        // A negative time scale stops things; nothing here can run backwards.
        delta: delta.max(0.0),
        is_physics,
        is_interpolated: tree.is_physics_interpolation_enabled(),
        number: TICKER.with_borrow_mut(|ticker| {
            ticker.passes += 1;
            ticker.passes
        }),
    };
    for phase in 0..PHASES {
        // Taken out while it runs, because handlers add nodes. Those start on the next pass.
        let mut entries =
            TICKER.with_borrow_mut(|ticker| std::mem::take(&mut ticker.phases[phase]));
        if entries.is_empty() {
            continue;
        }
        entries.retain_mut(|entry| entry.run(&frame));
        TICKER.with_borrow_mut(|ticker| {
            entries.append(&mut ticker.phases[phase]);
            ticker.phases[phase] = entries;
        });
    }
}

/// Lets go of every Godot object, while the engine is still there to take them back.
pub fn shut_down() {
    TICKER.take();
}
