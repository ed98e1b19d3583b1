//! All that decides where one node will go, read from the scene. Equal plans rehearse alike.

use std::collections::HashMap;
use std::ops::Deref;
use std::rc::Rc;

use arcade_motion_core::boat::Handling;
use arcade_motion_core::enemy::Flight;
use arcade_motion_core::formation::Layout;
use arcade_motion_core::motion::{Leaf, Program};
use glam::{Affine2, Vec2};
use godot::classes::CanvasItem;

use super::barrage::Gun;
use super::rehearsal::Track;
use crate::boat::SteeredBoat;
use crate::body;
use crate::enemy;
use crate::formation::{Formation2D, is_member, members_of};
use crate::motions::{MotionRef, Reader};
use crate::mover::Mover2D;
use crate::support::prelude::*;
use crate::support::stored::Stored;

/// Equal only to itself: for what is made anew whenever it changes.
pub struct Same<T>(pub Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// An enemy's own flight, compared by its parameters.
pub struct OwnFlight(pub Flight);

impl PartialEq for OwnFlight {
    fn eq(&self, other: &Self) -> bool {
        let parameters =
            |Self(flight): &Self| (flight.speed, flight.direction, flight.wave, flight.orbit);
        parameters(self) == parameters(other)
    }
}

#[derive(PartialEq)]
pub struct Quarry {
    pub position: Vec2,
    pub node: Option<InstanceId>,
    pub track: Option<Same<Track>>,
}

/// What one Mover2D does to its parent.
#[derive(PartialEq)]
pub struct Course {
    pub mover: InstanceId,
    pub program: Same<Program>,
    pub velocity: Vec2,
    pub seed: u32,
    pub target: Option<Quarry>,
    /// Added to the heading, it gives the turn from the rotation that the parent has now.
    pub facing: Option<f32>,
    /// For a motion that avoids obstacles, which any edit may have moved.
    edits: Option<u64>,
}

#[derive(PartialEq)]
pub struct Squad {
    pub layout: Layout,
    pub angle: f32,
    pub spin: f32,
    /// With their local transforms.
    pub children: Vec<(InstanceId, Affine2)>,
    /// Children and spawned members. A formation with neither shows empty slots.
    pub count: usize,
    pub scene: Option<Gd<PackedScene>>,
}

#[derive(PartialEq)]
pub struct Plan {
    pub steps: usize,
    /// From the space that the node's position is in to global space.
    pub space: Affine2,
    pub local: Affine2,
    /// The track of what it rides on.
    pub carrier: Option<Same<Track>>,
    pub flight: Option<OwnFlight>,
    pub courses: Vec<Course>,
    pub boat: Option<Handling>,
    pub squad: Option<Squad>,
    pub gun: Option<Gun>,
}

/// What plans are read with.
#[derive(Default)]
pub struct Context {
    pub steps: usize,
    /// Counts changes to the scene and its history.
    pub edits: u64,
    /// Of each node that moves.
    pub tracks: HashMap<InstanceId, Rc<Track>>,
    programs: HashMap<InstanceId, (Reader, Rc<Program>)>,
    straight: Rc<Program>,
}

impl Context {
    /// Drops the programs that have been edited, or that no plan uses.
    pub fn forget_stale_programs(&mut self) {
        self.programs
            .retain(|_, (reader, program)| Rc::strong_count(program) > 1 && !reader.is_stale());
    }

    pub fn program(&mut self, motion: &MotionRef) -> Same<Program> {
        let Some(resource) = motion.to_property().0 else {
            return Same(self.straight.clone());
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
        Same(program.clone())
    }

    /// The track of `start`, or else of the nearest ancestor that carries it along.
    fn track_from(&self, start: Option<Gd<CanvasItem>>) -> Option<Same<Track>> {
        std::iter::successors(start, carried_by)
            .find_map(|node| self.tracks.get(&node.instance_id()))
            .map(|track| Same(track.clone()))
    }

    fn course(&mut self, mover: &Gd<Mover2D>, moved: &Gd<Node2D>) -> Course {
        let shared = Mover2D::state_of(mover);
        let program = self.program(&shared.borrow().motion);
        let needs_target = program.leaves().any(Leaf::needs_target);
        let found = needs_target.then(|| mover.bind().find_target()).flatten();
        let target = found.map(|(offset, node)| Quarry {
            position: moved.get_global_position().glam() + offset,
            node: node.as_ref().map(Gd::instance_id),
            // Two that chase each other would rehearse each other anew for ever.
            track: self
                .track_from(node.map(Gd::upcast))
                .filter(|track| !track.has_target),
        });
        let state = shared.borrow();
        let facing =
            body::rotation_facing(moved, state.forward_angle, Vec2::X) - moved.get_rotation();
        Course {
            mover: mover.instance_id(),
            velocity: state.agent.member.velocity,
            seed: state.agent.member.seed,
            target,
            facing: state.face_velocity.then_some(facing),
            edits: (program.obstacle_mask() != 0).then_some(self.edits),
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
            flight: enemy.map(|enemy| OwnFlight(enemy.borrow().flight)),
            courses: movers
                .iter()
                .map(|mover| self.course(mover, node))
                .collect(),
            boat: boat.map(|boat| SteeredBoat::state_of(&boat).borrow().handling),
            squad: node.clone().try_cast().ok().as_ref().map(squad),
            gun: Gun::read(node, self),
        }
    }
}

fn carried_by(node: &Gd<CanvasItem>) -> Option<Gd<CanvasItem>> {
    let parent = node.get_parent().filter(|_| !node.is_set_as_top_level());
    parent?.try_cast().ok()
}

fn squad(node: &Gd<Formation2D>) -> Squad {
    let shared = Formation2D::state_of(node);
    let state = shared.borrow();
    let children: Vec<_> = members_of(node.upcast_ref())
        .iter()
        .map(|member| (member.instance_id(), member.get_transform().glam()))
        .collect();
    let spawns = state.roster.scene.is_some() || children.is_empty();
    Squad {
        layout: state.formation.layout,
        angle: state.formation.angle,
        spin: state.formation.spin,
        count: children.len() + if spawns { state.roster.count } else { 0 },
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
        self.flight.is_some() || !self.courses.is_empty()
    }
}
