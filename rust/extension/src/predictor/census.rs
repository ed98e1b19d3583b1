//! The nodes that matter to a shot but that no query along its way would find.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::rc::{Rc, Weak};

use godot::classes::SceneTree;
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::planar::Plane2D;
use super::scenery::MovingScenery;
use super::spatial::Space3D;

thread_local! {
    static SHARED: RefCell<Weak<Census>> = const { RefCell::new(Weak::new()) };
}

/// The nodes of one class. Those that have been freed are dropped as they are come across.
struct Roll<T: GodotClass> {
    admits: fn(&Gd<T>) -> bool,
    nodes: BTreeMap<InstanceId, Gd<T>>,
    /// Its length when it was last rid of freed nodes.
    swept: usize,
    /// The last that [`Census::next_batch`] gave.
    cursor: Option<InstanceId>,
}

trait AnyRoll: Any {
    fn offer(&mut self, node: &Gd<Node>);
}

impl<T: Inherits<Node>> AnyRoll for Roll<T> {
    fn offer(&mut self, node: &Gd<Node>) {
        if let Some(node) = node.clone().try_cast().ok().filter(self.admits) {
            self.nodes.insert(node.instance_id(), node);
        }
        // A game may add nodes for hours without a shot.
        if self.nodes.len() > 2 * self.swept + 256 {
            self.nodes.retain(|id, _| id.lookup_validity());
            self.swept = self.nodes.len();
        }
    }
}

/// Lists nodes by class. It follows the tree for as long as any predictor holds it.
pub struct Census {
    rolls: Rc<RefCell<Vec<Box<dyn AnyRoll>>>>,
    pub scenery_2d: RefCell<MovingScenery<Plane2D>>,
    pub scenery_3d: RefCell<MovingScenery<Space3D>>,
    tree: InstanceId,
    on_added: Callable,
}

impl Census {
    pub fn of(tree: &Gd<SceneTree>) -> Rc<Self> {
        SHARED.with_borrow_mut(|shared| {
            let census = shared.upgrade();
            let census = census.unwrap_or_else(|| Rc::new(Self::follow(tree.clone())));
            *shared = Rc::downgrade(&census);
            census
        })
    }

    fn follow(mut tree: Gd<SceneTree>) -> Self {
        let rolls = Rc::new(RefCell::new(Vec::<Box<dyn AnyRoll>>::new()));
        let shared = rolls.clone();
        let on_added = Callable::from_fn("shot predictor census", move |arguments| {
            let node = arguments[0].to();
            for roll in shared.borrow_mut().iter_mut() {
                roll.offer(&node);
            }
        });
        // The editor adds nodes of its own all the time, and may reload this library.
        if !is_editor_hint() {
            tree.connect("node_added", &on_added);
        }
        Self {
            rolls,
            scenery_2d: RefCell::default(),
            scenery_3d: RefCell::default(),
            tree: tree.instance_id(),
            on_added,
        }
    }

    /// Every `T` that passed `admits` as it entered the tree; some may have left it since. A class
    /// has one list, so always ask for it with the same test.
    pub fn all<T: Inherits<Node>>(&self, admits: fn(&Gd<T>) -> bool) -> Vec<Gd<T>> {
        self.select(admits, |_| true)
    }

    /// Those of [`Census::all`] that are `wanted` now.
    pub fn select<T: Inherits<Node>>(
        &self,
        admits: fn(&Gd<T>) -> bool,
        mut wanted: impl FnMut(&Gd<T>) -> bool,
    ) -> Vec<Gd<T>> {
        self.with_roll(admits, |roll| {
            roll.nodes.retain(|id, _| id.lookup_validity());
            let nodes = roll.nodes.values().filter(|node| wanted(node));
            nodes.cloned().collect()
        })
    }

    /// Visits up to `count` of [`Census::all`], going on from where the last call stopped.
    pub fn next_batch<T: Inherits<Node>>(
        &self,
        admits: fn(&Gd<T>) -> bool,
        count: usize,
        mut visit: impl FnMut(&Gd<T>),
    ) {
        self.with_roll(admits, |roll| {
            let start = roll.cursor.map_or(Unbounded, Excluded);
            let later = roll.nodes.range((start, Unbounded));
            for (&id, node) in later.chain(&roll.nodes).take(count.min(roll.nodes.len())) {
                roll.cursor = Some(id);
                if id.lookup_validity() {
                    visit(node);
                }
            }
        });
    }

    fn with_roll<T: Inherits<Node>, R: Default>(
        &self,
        admits: fn(&Gd<T>) -> bool,
        work: impl FnOnce(&mut Roll<T>) -> R,
    ) -> R {
        let mut rolls = self.rolls.borrow_mut();
        if is_editor_hint() {
            rolls.clear();
        }
        if !rolls
            .iter()
            .any(|roll| (&**roll as &dyn Any).is::<Roll<T>>())
        {
            rolls.push(Box::new(self.enrol(admits)));
        }
        let mut rolls = rolls.iter_mut();
        let roll = rolls.find_map(|roll| (&mut **roll as &mut dyn Any).downcast_mut());
        roll.map(work).unwrap_or_default()
    }

    fn enrol<T: Inherits<Node>>(&self, admits: fn(&Gd<T>) -> bool) -> Roll<T> {
        let mut roll = Roll {
            admits,
            nodes: BTreeMap::new(),
            swept: 0,
            cursor: None,
        };
        let tree = Gd::<SceneTree>::try_from_instance_id(self.tree).ok();
        if let Some(root) = tree.and_then(|tree| match is_editor_hint() {
            true => tree.get_edited_scene_root(),
            false => tree.get_root().map(Gd::upcast),
        }) {
            let class = T::class_id().to_gstring();
            let nodes = root.find_children_ex("*").type_(&class).owned(false).done();
            nodes.iter_shared().for_each(|node| roll.offer(&node));
        }
        roll
    }
}

impl Drop for Census {
    fn drop(&mut self) {
        if let Ok(mut tree) = Gd::<SceneTree>::try_from_instance_id(self.tree)
            && !is_editor_hint()
        {
            tree.disconnect("node_added", &self.on_added);
        }
    }
}
