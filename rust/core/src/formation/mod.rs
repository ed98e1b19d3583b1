//! Members that hold slots in a shape, glide to new ones when it changes, and fly in and out.
//!
//! Positions are in the formation's own space. A tick costs a constant time for each member.
//!
//! ```
//! use arcade_motion_core::formation::{Formation, Surroundings};
//! use glam::Vec2;
//!
//! let mut formation = Formation::default();
//! formation.add("left", Vec2::ZERO);
//! formation.add("right", Vec2::ZERO);
//! formation.step(&Surroundings::default(), 0.0);
//! assert_eq!(formation.members()[1].position, Vec2::new(30.0, 0.0));
//! ```

mod assign;
mod flight;
mod layout;
mod slots;
mod timing;
mod trail;
mod turn;

pub use flight::{Activity, EntryMirror, FlightSettings, Surroundings};
use flight::{Airspace, Flight};
use glam::{Affine2, Vec2};
pub use layout::{FormationShape, Layout};
use timing::Clock;
use trail::Trail;

use crate::math::angle::Turning;
use crate::math::trig;
use crate::motion::Blend;

/// Px/s. A leader that seems to gain this much within a tick has jumped.
const JUMP_SPEED: f32 = 3000.0;

/// One member, with the owner's handle to it.
#[derive(Clone, Debug)]
pub struct FormationMember<Handle> {
    /// Whatever the owner needs.
    pub handle: Handle,
    /// Where it is, px. It is out of date while the member is released.
    pub position: Vec2,
    /// How fast it flies while it enters or dives, px/s.
    pub velocity: Vec2,
    /// Where it is when it is not flying: its slot, plus the glide.
    place: Vec2,
    /// `None` until the formation is next arranged.
    slot: Option<usize>,
    /// It was given its slot by number.
    is_pinned: bool,
    /// The next step starts a glide from `place`.
    has_new_slot: bool,
    /// It has joined or flown, and is not yet at rest in its slot.
    is_due: bool,
    /// It was recalled, and the next step starts its flight back.
    is_recalled: bool,
    glide: Blend,
    flight: Flight,
}

impl<Handle> FormationMember<Handle> {
    /// Its slot, once the formation has been arranged.
    pub fn slot(&self) -> Option<usize> {
        self.slot
    }

    /// What it is doing.
    #[inline]
    pub fn activity(&self) -> Activity {
        self.flight.activity()
    }

    /// Whether it has reached its slot, and is not away from it.
    pub fn is_in_slot(&self) -> bool {
        !self.is_due && self.activity() == Activity::Holding
    }

    /// Whether it is diving, by the formation's flight or by its own.
    pub fn is_diving(&self) -> bool {
        self.flight.is_dive()
    }
}

/// Something that happened to the member with this index, in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormationEvent {
    /// It reached its slot, after entering, diving or joining.
    Arrived(usize),
    /// It peeled off.
    DiveStarted(usize),
}

/// A formation of `Handle`s. Its public fields may change at any time.
#[derive(Clone, Debug)]
pub struct Formation<Handle> {
    /// The shape and its measurements.
    pub layout: Layout,
    /// The shape has at least this many slots.
    pub slot_count: usize,
    /// Turns the slots but not the members, radians.
    pub angle: f32,
    /// Rad/s added to that turn.
    pub spin: f32,
    /// The share of its size by which the shape swells and shrinks.
    pub breath_amount: f32,
    /// Rad/s.
    pub breath_frequency: f32,
    /// Seconds that a member takes to reach a new slot.
    pub transition_time: f32,
    /// Whether the shape shrinks when a member leaves.
    pub close_gaps: bool,
    /// How members enter and dive.
    pub flights: FlightSettings,
    members: Vec<FormationMember<Handle>>,
    events: Vec<FormationEvent>,
    slots: usize,
    /// Enough for the slots that have been given by number since the last arrangement.
    least_slots: usize,
    /// The `slot_count` and the layout of the last arrangement.
    counted: usize,
    shown: Option<Layout>,
    has_newcomers: bool,
    /// It has had members since its last step.
    is_occupied: bool,
    /// Every member is simply in its slot or gliding, as of the last step.
    is_calm: bool,
    spun: Turning,
    breath: Turning,
    trail: Trail,
    to_world: Affine2,
    /// The leader's, in the world.
    velocity: Vec2,
    /// Where it was in its parent's space.
    last_position: Option<Vec2>,
    entry_clock: Clock,
    dive_clock: Clock,
    /// See [`EntryMirror`].
    mirror: Vec2,
}

impl<Handle> Default for Formation<Handle> {
    fn default() -> Self {
        Self {
            layout: Layout::default(),
            slot_count: 0,
            angle: 0.0,
            spin: 0.0,
            breath_amount: 0.0,
            breath_frequency: 2.0,
            transition_time: 1.0,
            close_gaps: false,
            flights: FlightSettings::default(),
            members: Vec::new(),
            events: Vec::new(),
            slots: 0,
            least_slots: 0,
            counted: 0,
            shown: None,
            has_newcomers: false,
            is_occupied: false,
            is_calm: true,
            spun: Turning::default(),
            breath: Turning::default(),
            trail: Trail::default(),
            to_world: Affine2::IDENTITY,
            velocity: Vec2::ZERO,
            last_position: None,
            entry_clock: Clock::default(),
            dive_clock: Clock::default(),
            mirror: Vec2::ZERO,
        }
    }
}

impl<Handle> Formation<Handle> {
    /// The members, in the order that they were added.
    pub fn members(&self) -> &[FormationMember<Handle>] {
        &self.members
    }

    /// The handle of member `index`.
    pub fn handle_mut(&mut self, index: usize) -> &mut Handle {
        &mut self.members[index].handle
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[FormationEvent] {
        &self.events
    }

    /// Whether every member is in its slot or gliding to it, so that a step needs no entry path.
    pub fn is_calm(&self) -> bool {
        self.is_calm
    }

    /// Whether it had members at its last step, and has had some ever since.
    pub fn is_occupied(&self) -> bool {
        self.is_occupied
    }

    /// Adds a member that has just been made, and returns its index. It enters along the path if
    /// there is one. If not, those who are added to an empty formation are put straight in their
    /// slots, in order, and later ones glide there from `position`.
    pub fn add(&mut self, handle: Handle, position: Vec2) -> usize {
        (self.has_newcomers, self.is_calm) = (true, false);
        self.members.push(FormationMember {
            handle,
            position,
            velocity: Vec2::ZERO,
            place: position,
            slot: None,
            is_pinned: false,
            has_new_slot: true,
            is_due: false,
            is_recalled: false,
            glide: Blend::default(),
            flight: Flight::New,
        });
        self.members.len() - 1
    }

    /// Has member `index` glide to its slot from `position`, where it is going at `velocity`.
    pub fn glide_in(&mut self, index: usize, position: Vec2, velocity: Vec2) {
        let member = &mut self.members[index];
        (member.position, member.place) = (position, position);
        member.glide = Blend::new(Vec2::ZERO, velocity, 1.0);
        (member.flight, member.is_recalled) = (Flight::Holding, false);
        (member.has_new_slot, member.is_due) = (true, true);
    }

    /// As [`glide_in`](Self::glide_in), but it turns and flies back as at the end of a dive.
    pub fn recall(&mut self, index: usize, position: Vec2, velocity: Vec2) {
        let member = &mut self.members[index];
        (member.position, member.velocity, member.is_recalled) = (position, velocity, true);
        self.is_calm = false;
    }

    /// Leaves member `index` to its owner. It keeps its slot, and may count as a diver.
    pub fn release(&mut self, index: usize, is_dive: bool) {
        let member = &mut self.members[index];
        (member.flight, member.is_recalled) = (Flight::Released { is_dive }, false);
        self.is_calm = false;
    }

    /// Starts a dive by member `index`, from where it is.
    pub fn dive(&mut self, index: usize, around: &Surroundings) {
        let member = &mut self.members[index];
        member.flight = Airspace::new(&self.flights, around, Vec2::ZERO).dive(member.position);
        (member.velocity, member.is_due, self.is_calm) = (Vec2::ZERO, true, false);
    }

    /// Carries on from a formation that has run for `seconds`.
    pub fn resume(&mut self, seconds: f64) {
        self.spun.advance(self.spin, seconds);
        self.breath.advance(self.breath_frequency, seconds);
    }

    /// Removes the members for which `leaves` is true, and returns them.
    pub fn remove_if(
        &mut self,
        mut leaves: impl FnMut(&FormationMember<Handle>) -> bool,
    ) -> Vec<Handle> {
        let left = self.members.extract_if(.., |member| leaves(member));
        let left = left.map(|member| member.handle).collect();
        if self.members.is_empty() {
            (self.is_occupied, self.slots) = (false, self.slot_count);
        }
        left
    }

    /// Advances by `dt` seconds.
    pub fn step(&mut self, around: &Surroundings, dt: f64) {
        self.events.clear();
        self.to_world = around.to_world;
        let position = around.to_parent.translation;
        let moved = position - self.last_position.replace(position).unwrap_or(position);
        if self.members.is_empty() && self.slot_count == 0 {
            return;
        }
        self.lay_trail(around.heading, dt as f32);
        self.arrange(around.entry.is_some());
        let is_first = !std::mem::replace(&mut self.is_occupied, !self.members.is_empty());
        let before = self.pose();
        self.spun.advance(self.spin, dt);
        self.breath.advance(self.breath_frequency, dt);
        let now = self.pose();
        for index in 0..self.members.len() {
            let slot = self.members[index].slot.unwrap_or(index);
            let start = (self.members[index].has_new_slot).then(|| self.place(slot, &before));
            let slot = self.place(slot, &now);
            let member = &mut self.members[index];
            if let Some(start) = start {
                member.start_glide(
                    start,
                    self.transition_time,
                    is_first,
                    around.entry.is_some(),
                );
            }
            let glide = member.glide.advance(dt as f32);
            member.place = slot + glide.position;
            if matches!(member.flight, Flight::Holding) {
                member.position = member.place;
                if member.is_due && glide.position == Vec2::ZERO && glide.velocity == Vec2::ZERO {
                    member.is_due = false;
                    self.events.push(FormationEvent::Arrived(index));
                }
            }
        }
        if !self.is_calm || self.flights.dive_interval > 0.0 {
            // A formation that is put somewhere has not flown there.
            let velocity =
                Some(moved / dt as f32).filter(|velocity| velocity.length() < JUMP_SPEED);
            let settings = self.flights;
            let airspace = Airspace::new(&settings, around, velocity.unwrap_or_default());
            self.fly(&airspace, dt);
        }
    }

    /// Records where the leader is, and takes the trail along if it has been put there.
    fn lay_trail(&mut self, heading: Vec2, dt: f32) {
        let leader = self.to_world.translation;
        if !self.is_occupied {
            let front = self.to_world.matrix2 * trig::direction(self.angle);
            let backwards = -heading.normalize_or(front.normalize_or_zero());
            self.trail.start(leader, backwards);
        }
        let moved = leader - self.trail.head();
        let speed = self.velocity.length().max(heading.length());
        if moved.length() > (2.0 * speed + JUMP_SPEED) * dt.max(1.0 / 60.0) {
            self.trail.shift(moved - self.velocity * dt);
        } else if dt > 0.0 {
            self.velocity = moved / dt;
        }
        let (spacing, slots) = (self.world_spacing(), self.slots.max(self.members.len()));
        self.trail
            .record(leader, spacing * slots as f32, spacing / 32.0 + 1e-3);
    }
}

impl<Handle> FormationMember<Handle> {
    /// Sets off for a new slot, which is at `slot`. `is_first` says that the formation was empty.
    fn start_glide(&mut self, slot: Vec2, duration: f32, is_first: bool, enters: bool) {
        self.has_new_slot = false;
        let is_new = matches!(self.flight, Flight::New);
        if is_new {
            self.flight = if enters {
                Flight::Waiting
            } else {
                Flight::Holding
            };
            self.is_due = enters || !is_first;
        }
        if !(is_new && is_first || matches!(self.flight, Flight::Waiting)) {
            let velocity = self.glide.advance(0.0).velocity;
            self.glide = Blend::new(self.place - slot, velocity, duration);
        }
    }
}
