//! The previews of the edited scene, kept up to date with it.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use glam::{Affine2, Vec2};
use godot::classes::Viewport;

use super::barrage::Barrage;
use super::likeness::Likenesses;
use super::plan::{Context, Plan};
use super::rehearsal::Rehearsal;
use super::settings::Settings;
use crate::enemy;
use crate::formation::Formation2D;
use crate::mover::Mover2D;
use crate::support::prelude::*;
use crate::swarm::Swarm2D;
use crate::swarm::emitter::SwarmEmitter2D;

/// Rehearsals that don't fit in this wait for the next refresh, so that the editor never stalls.
const BUDGET: Duration = Duration::from_millis(8);

pub struct Preview {
    pub plan: Plan,
    pub rehearsal: Rehearsal,
    /// An emitter's first volley.
    pub trails: Vec<Vec<Vec2>>,
    pub barrage: Option<Barrage>,
}

/// A node that has a preview: an enemy, a formation, an emitter or the parent of a mover.
pub struct Actor {
    pub node: Gd<Node2D>,
    movers: Vec<Gd<Mover2D>>,
    pub is_selected: bool,
    pub is_shown: bool,
    pub preview: Option<Preview>,
}

impl Actor {
    /// From global space to the overlay's.
    pub fn to_screen(&self) -> Affine2 {
        self.node.get_viewport_transform().glam()
    }
}

#[derive(Default)]
pub struct Stage {
    /// Parents come before their children.
    pub actors: Vec<Actor>,
    /// Counts the times that any preview has changed.
    pub revision: u64,
    root: Option<InstanceId>,
    context: Context,
    pub likenesses: Likenesses,
    with_warnings: Vec<Gd<Node>>,
}

impl Stage {
    /// Finds the actors anew. It must follow any change to the tree, as the old ones may be freed.
    pub fn survey(&mut self, root: Option<Gd<Node>>) {
        let id = root.as_ref().map(Gd::instance_id);
        if self.root != id {
            *self = Self {
                root: id,
                revision: self.revision + 1,
                ..Self::default()
            };
        }
        let before: Vec<_> = self
            .actors
            .iter()
            .map(|actor| actor.node.instance_id_unchecked())
            .collect();
        let mut known: HashMap<_, _> = before.iter().copied().zip(self.actors.drain(..)).collect();
        self.with_warnings.clear();
        let mut waiting = Vec::from_iter(root);
        while let Some(node) = waiting.pop() {
            if node.is_dynamic_class_of::<Viewport>() {
                continue;
            }
            let children: Vec<_> = node.get_children().iter_shared().collect();
            let movers = children
                .iter()
                .filter_map(|child| child.clone().try_cast().ok());
            let movers: Vec<Gd<Mover2D>> = movers.collect();
            waiting.extend(children.into_iter().rev());
            if node.is_dynamic_class_of::<Mover2D>()
                || node.is_dynamic_class_of::<Formation2D>()
                || node.is_dynamic_class_of::<Swarm2D>()
            {
                self.with_warnings.push(node.clone());
            }
            let acts = !movers.is_empty()
                || node.is_dynamic_class_of::<Formation2D>()
                || node.is_dynamic_class_of::<SwarmEmitter2D>()
                || enemy::state_of(&node).is_some();
            if let Some(node) = node.try_cast::<Node2D>().ok().filter(|_| acts) {
                self.actors.push(match known.remove(&node.instance_id()) {
                    Some(actor) => Actor { movers, ..actor },
                    None => Actor {
                        node,
                        movers,
                        is_selected: false,
                        is_shown: false,
                        preview: None,
                    },
                });
            }
        }
        if !before
            .into_iter()
            .eq(self.actors.iter().map(|actor| actor.node.instance_id()))
        {
            self.revision += 1;
        }
        self.likenesses.forget_nodes();
    }

    /// Notes that something in the scene was edited.
    pub fn note_edit(&mut self) {
        self.context.edits += 1;
        self.revision += 1;
        self.likenesses.forget_nodes();
        // Warnings hang on children and nested resources, whose changes don't reach the node.
        for node in &mut self.with_warnings {
            node.update_configuration_warnings();
        }
    }

    /// Rehearses whatever has changed.
    pub fn refresh(&mut self, settings: Settings, selection: &HashSet<InstanceId>) {
        let context = &mut self.context;
        context.steps = settings.steps;
        context.forget_stale_programs();
        let mut tracks = HashSet::new();
        let mut spent = Duration::ZERO;
        for actor in &mut self.actors {
            let id = actor.node.instance_id();
            let is_selected = selection.contains(&id)
                || actor
                    .movers
                    .iter()
                    .any(|mover| selection.contains(&mover.instance_id()));
            let is_wanted = if is_selected {
                settings.shows_selected
            } else {
                settings.shows_others
            };
            let is_shown = is_wanted && actor.node.is_visible_in_tree();
            self.revision +=
                u64::from((is_selected, is_shown) != (actor.is_selected, actor.is_shown));
            (actor.is_selected, actor.is_shown) = (is_selected, is_shown);

            if !settings.shows_selected {
                continue;
            }
            let plan = context.plan(&actor.node, &actor.movers);
            let is_stale = actor
                .preview
                .as_ref()
                .is_none_or(|preview| preview.plan != plan);
            if !plan.rest().inverse().is_finite() {
                self.revision += u64::from(actor.preview.take().is_some());
            } else if is_stale && (is_selected || spent < BUDGET) {
                let start = Instant::now();
                let rehearsal = Rehearsal::of(&plan, &actor.node);
                let trails = plan.gun.as_ref().map(|gun| gun.trails(&rehearsal.track));
                let trails = trails.unwrap_or_default();
                actor.preview = Some(Preview {
                    plan,
                    rehearsal,
                    trails,
                    barrage: None,
                });
                self.revision += 1;
                spent += start.elapsed();
            }

            let Some(Preview {
                plan, rehearsal, ..
            }) = &actor.preview
            else {
                continue;
            };
            let children = plan.squad.as_ref().map_or(&[][..], |squad| &squad.children);
            let members = rehearsal.members.iter();
            let members =
                members.filter_map(|(index, track)| Some((children.get(*index)?.0, track)));
            for (id, track) in members.chain(plan.is_driven().then_some((id, &rehearsal.track))) {
                context.tracks.insert(id, track.clone());
                tracks.insert(id);
            }
        }
        context.tracks.retain(|id, _| tracks.contains(id));
    }

    /// Whether any ghost that is shown ever moves.
    pub fn is_lively(&self) -> bool {
        let shown = self.actors.iter().filter(|actor| actor.is_shown);
        shown
            .filter_map(|actor| actor.preview.as_ref())
            .any(|preview| preview.plan.gun.is_some() || preview.rehearsal.moves)
    }

    /// The global positions that `node` will pass through, one for each step.
    pub fn path_of(&self, node: InstanceId) -> Vec<Vec2> {
        let track = self.context.tracks.get(&node);
        track.iter().flat_map(|track| track.positions()).collect()
    }
}
