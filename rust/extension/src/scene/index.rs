//! The nodes in the tree, by class, kept up to date by the tree's own signals.
//!
//! The editor adds nodes of its own all the time, and may reload this library. So there nothing is
//! kept, and each call searches the edited scene.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};

use godot::classes::{CollisionObject2D, CollisionPolygon2D, CollisionShape2D, TileMapLayer};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::key;
use super::subscription::Subscription;

thread_local! {
    static INDEX: RefCell<Option<NodeIndex>> = const { RefCell::new(None) };
}

struct NodeIndex {
    classes: Vec<Rc<RefCell<dyn AnyClassIndex>>>,
    feeds: Vec<Weak<RefCell<ColliderChanges>>>,
    _tree: [Subscription; 2],
}

/// The nodes of one class.
struct ClassIndex<T: GodotClass> {
    admits: fn(&Gd<T>) -> bool,
    nodes: BTreeMap<u64, Gd<T>>,
}

trait AnyClassIndex: Any {
    fn note(&mut self, node: &Gd<Node>, entered: bool);
}

impl<T: Inherits<Node>> AnyClassIndex for ClassIndex<T> {
    fn note(&mut self, node: &Gd<Node>, entered: bool) {
        if !entered {
            self.nodes.remove(&key(node));
        } else if let Some(node) = node.clone().try_cast().ok().filter(self.admits) {
            self.nodes.insert(key(&node), node);
        }
    }
}

/// The 2D bodies, areas and tile maps that have come and gone since a world last looked, by their
/// instance ids. One that went and came back is in both lists.
#[derive(Default)]
pub(super) struct ColliderChanges {
    pub added: BTreeSet<u64>,
    pub removed: Vec<u64>,
    /// Objects that have gained or lost a shape node.
    pub reshaped: BTreeSet<u64>,
}

/// What a node's coming or going means to a collision world.
#[derive(Clone, Copy)]
enum ColliderRole {
    Collider(u64),
    ShapeOf(u64),
}

impl ColliderRole {
    fn of(node: &Gd<Node>) -> Option<Self> {
        if node.is_dynamic_class_of::<CollisionObject2D>()
            || node.is_dynamic_class_of::<TileMapLayer>()
        {
            return Some(Self::Collider(key(node)));
        }
        let is_shape = node.is_dynamic_class_of::<CollisionShape2D>()
            || node.is_dynamic_class_of::<CollisionPolygon2D>();
        let parent = is_shape.then(|| node.get_parent())??;
        parent
            .is_dynamic_class_of::<CollisionObject2D>()
            .then(|| Self::ShapeOf(key(&parent)))
    }
}

impl ColliderChanges {
    fn note(&mut self, role: ColliderRole, entered: bool) {
        match role {
            ColliderRole::Collider(id) if entered => {
                self.added.insert(id);
            }
            ColliderRole::Collider(id) => {
                if !self.added.remove(&id) {
                    self.reshaped.remove(&id);
                    self.removed.push(id);
                }
            }
            ColliderRole::ShapeOf(id) => {
                if !self.added.contains(&id) {
                    self.reshaped.insert(id);
                }
            }
        }
    }
}

impl NodeIndex {
    fn with<R>(tree: &Gd<SceneTree>, act: impl FnOnce(&mut Self) -> R) -> R {
        let listen = |signal: &'static str, entered: bool| {
            let callable = Callable::from_fn(signal, move |arguments| {
                let node = arguments[0].to();
                INDEX.with_borrow_mut(|index| {
                    index
                        .iter_mut()
                        .for_each(|index| index.note(&node, entered))
                });
            });
            Subscription::new(Signal::from_object_signal(tree, signal), callable)
        };
        INDEX.with_borrow_mut(|index| {
            act(index.get_or_insert_with(|| Self {
                classes: Vec::new(),
                feeds: Vec::new(),
                _tree: [listen("node_added", true), listen("node_removed", false)],
            }))
        })
    }

    fn note(&mut self, node: &Gd<Node>, entered: bool) {
        for class in &self.classes {
            class.borrow_mut().note(node, entered);
        }
        self.feeds.retain(|feed| feed.strong_count() > 0);
        if !self.feeds.is_empty()
            && let Some(role) = ColliderRole::of(node)
        {
            for feed in self.feeds.iter().filter_map(Weak::upgrade) {
                feed.borrow_mut().note(role, entered);
            }
        }
    }
}

/// Every `T` in the tree that passed `admits` as it entered. A class has one list, so always ask
/// for it with the same test.
pub fn all<T: Inherits<Node>>(tree: &Gd<SceneTree>, admits: fn(&Gd<T>) -> bool) -> Vec<Gd<T>> {
    select(tree, admits, |_| true)
}

/// Those of [`all`] that are `wanted` now. `wanted` must not add or remove nodes.
pub fn select<T: Inherits<Node>>(
    tree: &Gd<SceneTree>,
    admits: fn(&Gd<T>) -> bool,
    mut wanted: impl FnMut(&Gd<T>) -> bool,
) -> Vec<Gd<T>> {
    if is_editor_hint() {
        let nodes = find::<T>(tree);
        return nodes
            .into_iter()
            .filter(|node| admits(node) && wanted(node))
            .collect();
    }
    with_class(tree, admits, |nodes| {
        // A tree whose signals are blocked lets nodes go unannounced.
        let wanted = nodes
            .values()
            .filter(|node| node.is_instance_valid() && wanted(node));
        wanted.cloned().collect()
    })
}

/// Visits up to `count` of [`all`], going on from `cursor` and round. Not for the editor.
pub fn visit_next<T: Inherits<Node>>(
    tree: &Gd<SceneTree>,
    admits: fn(&Gd<T>) -> bool,
    (cursor, count): (&mut u64, usize),
    mut visit: impl FnMut(&Gd<T>),
) {
    with_class(tree, admits, |nodes| {
        for (&id, node) in nodes
            .range(*cursor..)
            .chain(nodes)
            .take(count.min(nodes.len()))
        {
            *cursor = id + 1;
            if node.is_instance_valid() {
                visit(node);
            }
        }
    });
}

fn with_class<T: Inherits<Node>, R: Default>(
    tree: &Gd<SceneTree>,
    admits: fn(&Gd<T>) -> bool,
    act: impl FnOnce(&BTreeMap<u64, Gd<T>>) -> R,
) -> R {
    let class = NodeIndex::with(tree, |index| {
        let is_of_class = |class: &&Rc<RefCell<dyn AnyClassIndex>>| {
            (&*class.borrow() as &dyn Any).is::<ClassIndex<T>>()
        };
        if let Some(class) = index.classes.iter().find(is_of_class) {
            return class.clone();
        }
        let nodes = find::<T>(tree).into_iter().filter(admits);
        let nodes = nodes.map(|node| (key(&node), node)).collect();
        let class: Rc<RefCell<dyn AnyClassIndex>> =
            Rc::new(RefCell::new(ClassIndex { admits, nodes }));
        index.classes.push(class.clone());
        class
    });
    let class = class.borrow();
    let class = (&*class as &dyn Any).downcast_ref::<ClassIndex<T>>();
    class.map(|class| act(&class.nodes)).unwrap_or_default()
}

/// Changes that start with every collider in the tree, and are added to while anyone holds them.
pub(super) fn follow_colliders(tree: &Gd<SceneTree>) -> Rc<RefCell<ColliderChanges>> {
    let mut changes = ColliderChanges::default();
    changes
        .added
        .extend(find::<CollisionObject2D>(tree).iter().map(key));
    changes
        .added
        .extend(find::<TileMapLayer>(tree).iter().map(key));
    let changes = Rc::new(RefCell::new(changes));
    if !is_editor_hint() {
        NodeIndex::with(tree, |index| index.feeds.push(Rc::downgrade(&changes)));
    }
    changes
}

fn find<T: Inherits<Node>>(tree: &Gd<SceneTree>) -> Vec<Gd<T>> {
    let root = if is_editor_hint() {
        tree.get_edited_scene_root()
    } else {
        tree.get_root().map(Gd::upcast)
    };
    let Some(root) = root else { return Vec::new() };
    let class = T::class_id().to_gstring();
    let nodes = root.find_children_ex("*").type_(&class).owned(false).done();
    nodes
        .iter_shared()
        .filter_map(|node| node.try_cast().ok())
        .collect()
}

pub(super) fn shut_down() {
    INDEX.take();
}
