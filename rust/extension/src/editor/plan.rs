//! All that decides where one node will go, read from the scene. Equal plans simulate alike.

use std::collections::HashMap;
use std::ops::Deref;
use std::rc::Rc;

use arcade_motion_core::boat::Handling;
use arcade_motion_core::enemy::EnemyFlight;
use arcade_motion_core::formation::{FlightSettings, Layout};
use arcade_motion_core::motion::{Leaf, Program};
use glam::{Affine2, Vec2};
use godot::classes::CanvasItem;

use super::emitter_preview::EmitterPlan;
use super::preview_sim::PoseTrack;
use crate::nodes::boat::{SteeredBoat, heading_of};
use crate::nodes::body;
use crate::nodes::enemy;
use crate::nodes::formation::{Formation2D, is_member, members_of};
use crate::nodes::mover::Mover2D;
use crate::resources::{MotionRef, Reader};
use crate::runtime::prelude::*;
use crate::runtime::stored::Stored;

/// Equal only to itself: for what is made anew whenever it changes.
pub struct ByIdentity<T>(pub Rc<T>);

impl<T> PartialEq for ByIdentity<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for ByIdentity<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// An enemy's own flight, compared by its parameters.
pub struct EnemyPlan(pub EnemyFlight);

impl PartialEq for EnemyPlan {
    fn eq(&self, other: &Self) -> bool {
        let parameters =
            |Self(flight): &Self| (flight.speed, flight.direction, flight.wave, flight.orbit);
        parameters(self) == parameters(other)
    }
}

#[derive(PartialEq)]
pub struct PreviewTarget {
    pub position: Vec2,
    pub node: Option<InstanceId>,
    pub track: Option<ByIdentity<PoseTrack>>,
}

/// What one Mover2D does to its parent.
#[derive(PartialEq)]
pub struct MoverPlan {
    pub mover: InstanceId,
    pub program: ByIdentity<Program>,
    pub velocity: Vec2,
    pub seed: u32,
    pub target: Option<PreviewTarget>,
    /// Added to the heading, it gives the turn from the rotation that the parent has now.
    pub facing: Option<f32>,
    /// For a motion that avoids obstacles, which any edit may have moved.
    edits: Option<u64>,
}

#[derive(PartialEq)]
pub struct FormationPlan {
    pub layout: Layout,
    pub angle: f32,
    pub spin: f32,
    pub slot_count: usize,
    /// Its amount and its frequency.
    pub breath: [f32; 2],
    pub flights: FlightSettings,
    /// The entry path's points, and the way from their space to global space.
    pub entry: Option<(PackedVector2Array, Affine2)>,
    /// The entry path is a child, and so moves with the formation.
    pub carries_entry: bool,
    pub dive_target: Option<Vec2>,
    /// Where the members' art points, if they face their way.
    pub forward_angle: Option<f32>,
    /// With their local transforms.
    pub children: Vec<(InstanceId, Affine2)>,
    /// Children and spawned members. A formation with neither shows empty slots.
    pub count: usize,
    pub scene: Option<Gd<PackedScene>>,
}

#[derive(PartialEq)]
pub struct BoatPlan {
    pub handling: Handling,
    pub current: Vec2,
    /// The global direction of its bow.
    pub heading: Vec2,
}

#[derive(PartialEq)]
pub struct Plan {
    pub steps: usize,
    /// From the space that the node's position is in to global space.
    pub space: Affine2,
    pub local: Affine2,
    /// The track of what it rides on.
    pub carrier: Option<ByIdentity<PoseTrack>>,
    pub flight: Option<EnemyPlan>,
    pub mover_plans: Vec<MoverPlan>,
    pub boat: Option<BoatPlan>,
    pub formation_plan: Option<FormationPlan>,
    pub emitter_plan: Option<EmitterPlan>,
}

/// What plans are read with.
#[derive(Default)]
pub struct PlanReader {
    pub steps: usize,
    /// Counts changes to the scene and its history.
    pub edits: u64,
    /// Of each node that moves.
    pub tracks: HashMap<InstanceId, Rc<PoseTrack>>,
    programs: HashMap<InstanceId, (Reader, Rc<Program>)>,
    straight: Rc<Program>,
}

impl PlanReader {
    /// Drops the programs that have been edited, or that no plan uses.
    pub fn forget_stale_programs(&mut self) {
        self.programs
            .retain(|_, (reader, program)| Rc::strong_count(program) > 1 && !reader.is_stale());
    }

    pub fn program(&mut self, motion: &MotionRef) -> ByIdentity<Program> {
        let Some(resource) = motion.to_property().0 else {
            return ByIdentity(self.straight.clone());
        };
        let compile = || {
            let mut reader = Reader::default();
            let program = Rc::new(reader.compile(&resource));
            (reader, program)
        };
        let (_, program) = self
            .programs
            .entry(resource.instance_id())
            .or_insert_with(compile);
        ByIdentity(program.clone())
    }

    /// The track of `start`, or else of the nearest ancestor that carries it along.
    fn track_from(&self, start: Option<Gd<CanvasItem>>) -> Option<ByIdentity<PoseTrack>> {
        std::iter::successors(start, carried_by)
            .find_map(|node| self.tracks.get(&node.instance_id()))
            .map(|track| ByIdentity(track.clone()))
    }

    fn mover_plan(&mut self, mover: &Gd<Mover2D>, moved: &Gd<Node2D>) -> MoverPlan {
        let shared = Mover2D::state_of(mover);
        let program = self.program(&shared.borrow().motion);
        let needs_target = program
            .leaves()
            .any(|leaf| leaf.needs_target() || matches!(leaf, Leaf::Script(_)));
        let found = needs_target.then(|| mover.bind().find_target()).flatten();
        let target = found.map(|(offset, node)| PreviewTarget {
            position: moved.get_global_position().glam() + offset,
            node: node.as_ref().map(Gd::instance_id),
            // Two that chase each other would simulate each other anew for ever.
            track: self
                .track_from(node.map(Gd::upcast))
                .filter(|track| !track.has_target),
        });
        let state = shared.borrow();
        let facing =
            body::rotation_facing(moved, state.forward_angle, Vec2::X) - moved.get_rotation();
        MoverPlan {
            mover: mover.instance_id(),
            velocity: state.agent.member.velocity,
            seed: state.agent.member.seed,
            target,
            facing: state.face_velocity.then_some(facing),
            edits: (program.obstacle_mask() != 0 || program.scripts().next().is_some())
                .then_some(self.edits),
            program,
        }
    }

    /// `movers` are the Mover2D children of `node`.
    pub fn plan(&mut self, node: &Gd<Node2D>, movers: &[Gd<Mover2D>]) -> Plan {
        let item = node.clone().upcast::<CanvasItem>();
        let parent = carried_by(&item);
        let is_member = is_member(node);
        let movers = if is_member { &[] } else { movers };
        let enemy =
            enemy::state_of(&node.clone().upcast()).filter(|_| !is_member && movers.is_empty());
        let boat = node.clone().try_cast().ok();
        Plan {
            steps: self.steps,
            space: body::parent_transform(node),
            local: node.get_transform().glam(),
            // A member's own track is made by its formation.
            carrier: self.track_from(if is_member { Some(item) } else { parent }),
            flight: enemy.map(|enemy| EnemyPlan(enemy.borrow().flight)),
            mover_plans: movers
                .iter()
                .map(|mover| self.mover_plan(mover, node))
                .collect(),
            boat: boat.as_ref().map(boat_plan),
            formation_plan: node.clone().try_cast().ok().as_ref().map(formation_plan),
            emitter_plan: EmitterPlan::read(node, self),
        }
    }
}

fn carried_by(node: &Gd<CanvasItem>) -> Option<Gd<CanvasItem>> {
    let parent = node.get_parent().filter(|_| !node.is_set_as_top_level());
    parent?.try_cast().ok()
}

fn boat_plan(node: &Gd<SteeredBoat>) -> BoatPlan {
    let shared = SteeredBoat::state_of(node);
    let state = shared.borrow();
    BoatPlan {
        handling: state.handling,
        current: state.current,
        heading: heading_of(node.get_global_transform().glam(), state.forward_angle),
    }
}

fn formation_plan(node: &Gd<Formation2D>) -> FormationPlan {
    let shared = Formation2D::state_of(node);
    let state = shared.borrow();
    let children: Vec<_> = members_of(node.upcast_ref())
        .iter()
        .map(|member| (member.instance_id(), member.get_transform().glam()))
        .collect();
    let spawns = state.roster.scene.is_some() || children.is_empty();
    let (formation, path) = (&state.formation, state.links.entry_path.get());
    let count = match state.roster.scene {
        None if spawns && formation.slot_count > 0 => formation.slot_count,
        _ => children.len() + if spawns { state.roster.count } else { 0 },
    };
    FormationPlan {
        slot_count: formation.slot_count,
        breath: [formation.breath_amount, formation.breath_frequency],
        flights: formation.flights,
        entry: state.links.entry(),
        carries_entry: path.is_some_and(|path| node.is_ancestor_of(path)),
        dive_target: state.links.target(node.upcast_ref()),
        forward_angle: state.face_velocity.then_some(state.forward_angle),
        layout: state.formation.layout,
        angle: state.formation.angle,
        spin: state.formation.spin,
        count,
        children,
        scene: state.roster.scene.clone(),
    }
}

impl Plan {
    /// The node's global transform in the editor.
    pub fn rest(&self) -> Affine2 {
        self.space * self.local
    }

    /// Whether the node moves by itself, and does not just ride along.
    pub fn is_driven(&self) -> bool {
        self.flight.is_some() || !self.mover_plans.is_empty()
    }
}
