//! Which of a formation's children are members, and spawning them.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::{AudioStreamPlayer2D, Camera2D, VisibleOnScreenNotifier2D};

use super::{Formation2D, Squadron};
use crate::enemy;
use crate::mover::Mover2D;
use crate::support::prelude::*;

/// The most that a formation spawns.
pub const MAX_MEMBERS: i64 = 10_000;
/// Marks a spawned member, so that a copy of a live formation does not spawn its own as well.
const SPAWNED: &str = "_spawned_by_formation";

/// The children of `formation` that can be members, dying or not.
pub(super) fn candidates(formation: &Node2D) -> Vec<Gd<Node2D>> {
    let children = formation.get_children();
    let placed = children
        .iter_shared()
        .filter_map(|child| child.try_cast::<Node2D>().ok());
    let rides_along = |child: &Gd<Node2D>| {
        child.is_dynamic_class_of::<Mover2D>()
            || child.is_dynamic_class_of::<Camera2D>()
            || child.is_dynamic_class_of::<AudioStreamPlayer2D>()
            || child.is_dynamic_class_of::<VisibleOnScreenNotifier2D>()
    };
    placed
        .filter(|child| !child.is_set_as_top_level() && !rides_along(child))
        .collect()
}

/// Whether `node` is placed by a formation, unless it is of a class that only rides along.
pub fn is_member(node: &Node2D) -> bool {
    let parent = node.get_parent().filter(|_| !node.is_set_as_top_level());
    parent.is_some_and(|parent| parent.is_dynamic_class_of::<Formation2D>())
}

/// The living members of `formation`, in the order of its children.
pub fn members_of(formation: &Node2D) -> Vec<Gd<Node2D>> {
    let mut members = candidates(formation);
    members.retain(|member| {
        enemy::state_of(&member.clone().upcast())
            .is_none_or(|enemy| !enemy.borrow().health.is_dying())
    });
    members
}

pub struct Roster {
    pub scene: Option<Gd<PackedScene>>,
    pub count: usize,
    /// `None` until the first spawning.
    spawned: Option<Vec<NodeRef<Node>>>,
    /// The children or the spawning properties have changed.
    pub changed: Rc<Cell<bool>>,
    /// The scene that was last refused, so that it is reported once.
    refused: Option<InstanceId>,
}

impl Default for Roster {
    fn default() -> Self {
        Self {
            scene: None,
            count: 5,
            spawned: None,
            changed: Rc::default(),
            refused: None,
        }
    }
}

impl Roster {
    pub fn mark_changed(&self) {
        self.changed.set(true);
    }

    /// Spawns or frees members until `count` have been spawned. This runs their scripts.
    pub(super) fn spawn(this: &Shared<Squadron>, node: &mut Gd<Node2D>) {
        while this.schedule().is_in_tree() {
            let mut squadron = this.borrow_mut();
            let roster = &mut squadron.roster;
            let spawned = roster.spawned.get_or_insert_with(|| {
                let marked = candidates(node)
                    .into_iter()
                    .filter(|child| child.has_meta(SPAWNED));
                marked
                    .map(|child| NodeRef::new(Some(child.upcast())))
                    .collect()
            });
            for surplus in spawned.drain(roster.count.min(spawned.len())..) {
                if let Some(member) = surplus
                    .get()
                    .filter(|member| member.get_parent() == Some(node.clone().upcast()))
                {
                    member.clone().queue_free();
                }
            }
            let is_wanted = |scene: &Gd<PackedScene>| {
                spawned.len() < roster.count && roster.refused != Some(scene.instance_id())
            };
            let Some(scene) = roster.scene.clone().filter(is_wanted) else {
                return;
            };
            drop(squadron);

            match instantiate(&scene, node) {
                Ok(mut member) => {
                    member.set_meta(SPAWNED, &true.to_variant());
                    let spawned = NodeRef::new(Some(member.clone().upcast()));
                    this.borrow_mut()
                        .roster
                        .spawned
                        .get_or_insert_default()
                        .push(spawned);
                    node.add_child(&member);
                }
                Err(rule) => {
                    this.borrow_mut().roster.refused = Some(scene.instance_id());
                    godot_error!("Formation2D.member_scene can't be spawned: it must be {rule}.");
                }
            }
        }
    }
}

/// The formation that spawned the scene which `node` was saved in.
fn spawner_of(node: &Gd<Node>) -> Option<Gd<Formation2D>> {
    let mut owners = std::iter::successors(Some(node.clone()), |node| node.get_owner());
    let member = owners.find(|owner| owner.has_meta(SPAWNED))?;
    member.get_parent()?.try_cast().ok()
}

/// The error is the rule that the scene broke.
fn instantiate(
    scene: &Gd<PackedScene>,
    formation: &Gd<Node2D>,
) -> Result<Gd<Node2D>, &'static str> {
    let mut spawners = std::iter::successors(spawner_of(&formation.clone().upcast()), |outer| {
        spawner_of(&outer.clone().upcast())
    });
    if spawners
        .any(|outer| Formation2D::state_of(&outer).borrow().roster.scene.as_ref() == Some(scene))
    {
        return Err("a scene that does not spawn itself");
    }
    let root = scene
        .can_instantiate()
        .then(|| scene.instantiate())
        .flatten();
    root.ok_or("a scene that is not empty")?
        .try_cast()
        .map_err(|root| {
            root.free();
            "a scene whose root is a Node2D"
        })
}
