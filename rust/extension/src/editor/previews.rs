//! The previews of the edited scene, kept up to date with it.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use glam::{Affine2, Vec2};
use godot::classes::Viewport;

use super::boat_preview;
use super::emitter_preview::EmitterSim;
use super::ghost_sprite::GhostSprites;
use super::plan::{Plan, PlanReader};
use super::preview_sim::PreviewSim;
use super::settings::PreviewSettings;
use crate::nodes::boat::SteeredBoat;
use crate::nodes::enemy;
use crate::nodes::formation::Formation2D;
use crate::nodes::mover::Mover2D;
use crate::nodes::swarm::Swarm2D;
use crate::nodes::swarm::emitter::SwarmEmitter2D;
use crate::runtime::prelude::*;

/// Simulations that don't fit in this wait for the next refresh, so that the editor never stalls.
const BUDGET: Duration = Duration::from_millis(8);

pub struct Preview {
    pub plan: Plan,
    pub sim: PreviewSim,
    /// An emitter's first volley, or a boat's stop and its turns.
    pub trails: Vec<Vec<Vec2>>,
    pub emitter_sim: Option<EmitterSim>,
}

/// A node that has a preview: an enemy, a boat, a formation, an emitter or the parent of a mover.
pub struct PreviewedNode {
    pub node: Gd<Node2D>,
    movers: Vec<Gd<Mover2D>>,
    pub is_selected: bool,
    pub is_shown: bool,
    pub preview: Option<Preview>,
}

impl PreviewedNode {
    /// From global space to the overlay's.
    pub fn to_screen(&self) -> Affine2 {
        self.node.get_viewport_transform().glam()
    }
}

#[derive(Default)]
pub struct ScenePreviews {
    /// Parents come before their children.
    pub nodes: Vec<PreviewedNode>,
    /// Counts the times that any preview has changed.
    pub revision: u64,
    root: Option<InstanceId>,
    context: PlanReader,
    pub ghost_sprites: GhostSprites,
    with_warnings: Vec<Gd<Node>>,
}

impl ScenePreviews {
    /// Finds the nodes anew. It must follow any change to the tree, as the old ones may be freed.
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
            .nodes
            .iter()
            .map(|previewed| previewed.node.instance_id_unchecked())
            .collect();
        let mut known: HashMap<_, _> = before.iter().copied().zip(self.nodes.drain(..)).collect();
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
                || node.is_dynamic_class_of::<SteeredBoat>()
                || enemy::state_of(&node).is_some();
            if let Some(node) = node.try_cast::<Node2D>().ok().filter(|_| acts) {
                self.nodes.push(match known.remove(&node.instance_id()) {
                    Some(previewed) => PreviewedNode {
                        movers,
                        ..previewed
                    },
                    None => PreviewedNode {
                        node,
                        movers,
                        is_selected: false,
                        is_shown: false,
                        preview: None,
                    },
                });
            }
        }
        if !before.into_iter().eq(self
            .nodes
            .iter()
            .map(|previewed| previewed.node.instance_id()))
        {
            self.revision += 1;
        }
        self.ghost_sprites.forget_nodes();
    }

    /// Notes that something in the scene was edited.
    pub fn note_edit(&mut self) {
        self.context.edits += 1;
        self.revision += 1;
        self.ghost_sprites.forget_nodes();
        // Warnings hang on children and nested resources, whose changes don't reach the node.
        for node in &mut self.with_warnings {
            node.update_configuration_warnings();
        }
    }

    /// Rehearses whatever has changed.
    pub fn refresh(&mut self, settings: PreviewSettings, selection: &HashSet<InstanceId>) {
        let context = &mut self.context;
        context.steps = settings.steps;
        context.forget_stale_programs();
        let mut tracks = HashSet::new();
        let mut spent = Duration::ZERO;
        for previewed in &mut self.nodes {
            let id = previewed.node.instance_id();
            let is_selected = selection.contains(&id)
                || previewed
                    .movers
                    .iter()
                    .any(|mover| selection.contains(&mover.instance_id()));
            let is_wanted = if is_selected {
                settings.shows_selected
            } else {
                settings.shows_others
            };
            let is_shown = is_wanted && previewed.node.is_visible_in_tree();
            self.revision +=
                u64::from((is_selected, is_shown) != (previewed.is_selected, previewed.is_shown));
            (previewed.is_selected, previewed.is_shown) = (is_selected, is_shown);

            if !settings.shows_selected {
                continue;
            }
            let plan = context.plan(&previewed.node, &previewed.movers);
            let is_stale = previewed
                .preview
                .as_ref()
                .is_none_or(|preview| preview.plan != plan);
            if !plan.rest().inverse().is_finite() {
                self.revision += u64::from(previewed.preview.take().is_some());
            } else if is_stale && (is_selected || spent < BUDGET) {
                let start = Instant::now();
                let sim = PreviewSim::of(&plan, &previewed.node);
                let trails = plan
                    .emitter_plan
                    .as_ref()
                    .map(|emitter_plan| emitter_plan.trails(&sim.track));
                let trails = trails.unwrap_or_else(|| boat_preview::trails(&plan));
                previewed.preview = Some(Preview {
                    plan,
                    sim,
                    trails,
                    emitter_sim: None,
                });
                self.revision += 1;
                spent += start.elapsed();
            }

            let Some(Preview { plan, sim, .. }) = &previewed.preview else {
                continue;
            };
            let children = plan
                .formation_plan
                .as_ref()
                .map_or(&[][..], |formation_plan| &formation_plan.children);
            let members = (sim.formation.members.iter())
                .filter_map(|member| Some((children.get(member.index)?.0, &member.track)));
            for (id, track) in members.chain(plan.is_driven().then_some((id, &sim.track))) {
                context.tracks.insert(id, track.clone());
                tracks.insert(id);
            }
        }
        context.tracks.retain(|id, _| tracks.contains(id));
    }

    /// Whether any ghost that is shown ever moves.
    pub fn is_lively(&self) -> bool {
        let shown = self.nodes.iter().filter(|previewed| previewed.is_shown);
        shown
            .filter_map(|previewed| previewed.preview.as_ref())
            .any(|preview| preview.plan.emitter_plan.is_some() || preview.sim.moves)
    }

    /// The global positions that `node` will pass through, one for each step.
    pub fn path_of(&self, node: InstanceId) -> Vec<Vec2> {
        let track = self.context.tracks.get(&node);
        track.iter().flat_map(|track| track.positions()).collect()
    }
}
