//! Which of a formation's children are members, and spawning them.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Formation2D, FormationState};
use crate::nodes::enemy;
use crate::runtime::prelude::*;

/// The most that a formation spawns.
pub const MAX_MEMBERS: i64 = 10_000;
/// Marks a spawned member with the number that were spawned, so that a copy of a live formation
/// spawns neither the living nor the lost again.
pub(super) const SPAWNED: &str = "_spawned_by_formation";

/// Classes that serve the formation as a whole, and so ride along with it instead of taking a slot.
const ATTACHMENTS: [&str; 20] = [
    "AudioListener2D",
    "AudioStreamPlayer2D",
    "Camera2D",
    "CanvasModulate",
    "CollisionPolygon2D",
    "CollisionShape2D",
    "CPUParticles2D",
    "GPUParticles2D",
    "Joint2D",
    "Light2D",
    "Marker2D",
    "Mover2D",
    "NavigationObstacle2D",
    "Path2D",
    "RayCast2D",
    "RemoteTransform2D",
    "ShapeCast2D",
    "Swarm2D",
    "SwarmEmitter2D",
    "VisibleOnScreenNotifier2D",
];

thread_local! {
    /// By class name, as a large formation has many children of few classes.
    static IS_ATTACHMENT: RefCell<HashMap<String, bool>> = RefCell::default();
}

/// Whether a formation places `child`.
pub(super) fn takes_slot(child: &Node2D) -> bool {
    let is_attachment = IS_ATTACHMENT.with_borrow_mut(|known| {
        let look_up = || ATTACHMENTS.iter().any(|&class| child.is_class(class));
        *known
            .entry(child.get_class().to_string())
            .or_insert_with(look_up)
    });
    !child.is_set_as_top_level() && (!is_attachment || child.has_meta(SPAWNED))
}

/// The children of `formation` that can be members, dying or not.
pub(super) fn candidates(formation: &Node2D) -> Vec<Gd<Node2D>> {
    let children = formation.get_children();
    let placed = children
        .iter_shared()
        .filter_map(|child| child.try_cast::<Node2D>().ok());
    placed.filter(|child| takes_slot(child)).collect()
}

/// Whether `node` is placed by a formation.
pub fn is_member(node: &Node2D) -> bool {
    let parent = node.get_parent();
    parent.is_some_and(|parent| parent.is_dynamic_class_of::<Formation2D>()) && takes_slot(node)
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
    pub changed: Arc<AtomicBool>,
    /// The scene that was last refused, so that it is reported once.
    refused: Option<InstanceId>,
}

impl Default for Roster {
    fn default() -> Self {
        Self {
            scene: None,
            count: 5,
            spawned: None,
            changed: Arc::default(),
            refused: None,
        }
    }
}

impl Roster {
    pub fn mark_changed(&self) {
        self.changed.store(true, Relaxed);
    }

    /// Revives or replaces the spawned members that have been lost. This runs their scripts.
    pub(super) fn refill(this: &Shared<FormationState>, node: &mut Gd<Node2D>) {
        let mut state = this.borrow_mut();
        let members = state.formation.members().iter();
        let living: HashSet<_> = members
            .map(|one| one.handle.node.instance_id_unchecked())
            .collect();
        let mut pooled = Vec::new();
        let keep = |spawned: &NodeRef<Node>| {
            let Some(member) = spawned.get().filter(|one| !one.is_queued_for_deletion()) else {
                return false;
            };
            let is_pooled = enemy::state_of(member).is_some_and(|enemy| {
                let enemy = enemy.borrow();
                enemy.health.is_dying() && !enemy.free_on_death
            }) && member.get_parent() == Some(node.clone().upcast());
            pooled.extend(is_pooled.then(|| member.clone()));
            is_pooled || living.contains(&member.instance_id())
        };
        state.roster.spawned.get_or_insert_default().retain(keep);
        drop(state);
        for mut member in pooled.into_iter().filter(Gd::is_instance_valid) {
            member.call("revive", &[]);
        }
        if this.schedule().is_in_tree() {
            Self::spawn(this, node);
        }
    }

    /// Spawns or frees members until `count` have been spawned. This runs their scripts.
    pub(super) fn spawn(this: &Shared<FormationState>, node: &mut Gd<Node2D>) {
        if is_spawned_remotely(node) {
            return;
        }
        while this.schedule().is_in_tree() {
            let mut state = this.borrow_mut();
            let roster = &mut state.roster;
            let spawned = roster.spawned.get_or_insert_with(|| {
                let mut marked = candidates(node);
                marked.retain(|child| child.has_meta(SPAWNED));
                let totals = marked
                    .iter()
                    .filter_map(|child| child.get_meta(SPAWNED).try_to().ok());
                let total: i64 = totals.max().unwrap_or(0).clamp(0, MAX_MEMBERS);
                let lost = (marked.len()..total as usize).map(|_| None);
                let living = marked.into_iter().map(|child| Some(child.upcast()));
                lost.chain(living).map(NodeRef::new).collect()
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
            let (number, total) = (spawned.len() + 1, roster.count as i64);
            drop(state);

            match instantiate(&scene, node) {
                Ok(mut member) => {
                    member.set_meta(SPAWNED, &total.to_variant());
                    let spawned = NodeRef::new(Some(member.clone().upcast()));
                    this.borrow_mut()
                        .roster
                        .spawned
                        .get_or_insert_default()
                        .push(spawned);
                    // A MultiplayerSpawner skips a node with a generated name. Numbering it here
                    // spares the engine a search through all its siblings for a free number.
                    let name = format!("{}{number}", member.get_name());
                    member.set_name(&name);
                    node.add_child_ex(&member).force_readable_name(true).done();
                }
                Err(rule) => {
                    this.borrow_mut().roster.refused = Some(scene.instance_id());
                    log_error!("Formation2D.member_scene can't be spawned: it must be {rule}.");
                }
            }
        }
    }
}

/// Whether a MultiplayerSpawner brings this formation's members from another peer.
fn is_spawned_remotely(formation: &Node2D) -> bool {
    let connections = formation.get_signal_connection_list("child_entered_tree");
    let listeners = connections.iter_shared().filter_map(|connection| {
        let callable = connection.get("callable")?.try_to::<Callable>().ok()?;
        callable.object()?.try_cast::<Node>().ok()
    });
    listeners
        .filter(|node| node.is_class("MultiplayerSpawner") && node.is_inside_tree())
        .any(|spawner| !spawner.is_multiplayer_authority())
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
