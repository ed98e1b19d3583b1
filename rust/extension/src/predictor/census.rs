//! The nodes that matter to a shot but that no query along its way would find.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use godot::classes::SceneTree;
use godot::init::is_editor_hint;
use godot::prelude::*;

thread_local! {
    static SHARED: RefCell<Weak<Census>> = const { RefCell::new(Weak::new()) };
}

/// The nodes of one class. Those that have been freed are dropped as they are come across.
struct Roll<T: GodotClass> {
    admits: fn(&Gd<T>) -> bool,
    nodes: BTreeMap<InstanceId, Gd<T>>,
    /// Its length when it was last rid of freed nodes.
    swept: usize,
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
        let mut selected = Vec::new();
        for roll in rolls
            .iter_mut()
            .filter_map(|roll| (&mut **roll as &mut dyn Any).downcast_mut::<Roll<T>>())
        {
            roll.nodes.retain(|id, _| id.lookup_validity());
            selected.extend(roll.nodes.values().filter(|node| wanted(node)).cloned());
        }
        selected
    }

    fn enrol<T: Inherits<Node>>(&self, admits: fn(&Gd<T>) -> bool) -> Roll<T> {
        let mut roll = Roll {
            admits,
            nodes: BTreeMap::new(),
            swept: 0,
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
