//! The one native loop that advances every node.
//!
//! It runs from the scene tree's `process_frame` and `physics_frame` signals, just before scripts
//! do, and adds no node. Classes have no per-frame callback: that would be slower than a script,
//! and a script that extends the class would replace it.

mod lifecycle;
mod roll;
mod schedule;

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Window;
use godot::prelude::*;
pub use lifecycle::{NodeClass, OwnCallback, enrol};
use roll::{AnyRoll, Roll};
pub use schedule::Schedule;

use crate::support::direct;
use crate::support::shared::Shared;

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
    pub count: u64,
}

/// State that the loop advances. Nothing is borrowed when these are called; none runs in the editor.
pub trait Ticked: Sized + 'static {
    /// The class's base.
    type Node: Inherits<Node>;
    const PHASE: Phase;

    /// The node has entered the tree. Its script's `_enter_tree` and its children are still to come.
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
    /// By phase. A pass keeps the list that it began with.
    rolls: Rc<[Rc<dyn AnyRoll>]>,
    connected: bool,
    has_unsettled: bool,
    was_interpolated: bool,
    moment: u64,
    counts: [u64; 2],
}

thread_local! {
    static TICKER: RefCell<Ticker> = RefCell::default();
}

/// A number for caching what many nodes read. It changes as each pass begins and ends, and as new
/// nodes are settled. `None` if the loop is not running, as in the editor.
pub fn moment() -> Option<u64> {
    TICKER.with_borrow(|ticker| ticker.connected.then_some(ticker.moment))
}

fn roll<State: Ticked>() -> Rc<Roll<State>> {
    TICKER.with_borrow_mut(|ticker| {
        let mut rolls = ticker.rolls.iter().map(|roll| roll.clone() as Rc<dyn Any>);
        if let Some(roll) = rolls.find_map(|roll| roll.downcast().ok()) {
            return roll;
        }
        let roll = Rc::new(Roll::default());
        let mut rolls = ticker.rolls.to_vec();
        rolls.push(roll.clone());
        rolls.sort_by_key(|roll| roll.phase());
        ticker.rolls = rolls.into();
        roll
    })
}

/// Sees to it that a node which has just entered the tree is settled and ticked.
fn expect_arrival(node: &Node) {
    TICKER.with_borrow_mut(|ticker| {
        if !std::mem::replace(&mut ticker.connected, true) {
            connect(node.get_tree());
        }
        if !std::mem::replace(&mut ticker.has_unsettled, true) {
            Callable::from_fn("arcade_motion_settle", |_| settle()).call_deferred(&[]);
        }
    });
}

fn connect(mut tree: Gd<SceneTree>) {
    let Some(root) = tree.get_root() else { return };
    for (signal, is_physics) in [("process_frame", false), ("physics_frame", true)] {
        let (running, root) = (tree.clone(), root.clone());
        let on_frame = Callable::from_fn("arcade_motion_loop", move |_| {
            run(&running, &root, is_physics);
        });
        tree.connect(signal, &on_frame);
    }
}

fn settle() {
    let rolls = TICKER.with_borrow_mut(|ticker| {
        ticker.moment += 1;
        std::mem::take(&mut ticker.has_unsettled).then(|| ticker.rolls.clone())
    });
    for roll in rolls.as_deref().unwrap_or_default() {
        roll.settle();
    }
}

fn run(tree: &Gd<SceneTree>, root: &Gd<Window>, is_physics: bool) -> Option<()> {
    if TICKER.with_borrow(|ticker| ticker.rolls.iter().all(|roll| roll.is_empty())) {
        return None;
    }
    settle();
    let delta = if is_physics {
        direct::get_physics_process_delta_time(root)?
    } else {
        direct::get_process_delta_time(root)?
    };
    let is_interpolated = direct::is_physics_interpolation_enabled(tree)?;
    let (rolls, number, count) = TICKER.with_borrow_mut(|ticker| {
        if std::mem::replace(&mut ticker.was_interpolated, is_interpolated) != is_interpolated {
            schedule::reconsider();
        }
        ticker.moment += 1;
        let count = &mut ticker.counts[usize::from(is_physics)];
        *count += 1;
        (ticker.rolls.clone(), ticker.moment, *count)
    });
    let frame = Frame {
        // A negative time scale stops things; nothing here can run backwards.
        delta: delta.max(0.0),
        is_physics,
        is_interpolated,
        number,
        count,
    };
    rolls.iter().for_each(|roll| roll.run(&frame));
    TICKER.with_borrow_mut(|ticker| ticker.moment += 1);
    Some(())
}

/// Lets go of every Godot object, while the engine is still there to take them back.
pub fn shut_down() {
    TICKER.take();
}
