//! What members go through in one slice of a step. It reads nothing that another thread changes.

use glam::Vec2;

use super::children::Firings;
use super::group::Rows;
use super::hits::{HitResolver, Overlap};
use super::removal::Mark;
use super::shooters::Shooters;
use super::space::Space;
use super::{BoundsMovement, Effects, MemberId, MemberIndex, RemovalReason, SwarmSettings};
use crate::collision::WorldView;
use crate::motion::{MotionEvent, Obstacles, Program, Target};

/// Members that go through every stage of a slice together, while they are in the nearest cache.
pub(super) const BATCH: usize = 512;

/// The part of a step that some members are moved through in one straight line.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    /// By the swarm's clock.
    pub start: f64,
    pub seconds: f64,
    /// The shares of the step that are over when it starts and ends.
    pub time: [f32; 2],
    pub is_first: bool,
}

impl Slice {
    pub fn end(&self) -> f64 {
        self.start + self.seconds
    }

    /// The part of it that follows a moment by the swarm's clock.
    pub fn after(self, moment: f64) -> Self {
        let late = (moment - self.start).clamp(0.0, self.seconds);
        let ([from, to], share) = (self.time, late / self.seconds.max(1e-12));
        Self {
            start: self.start + late,
            seconds: self.seconds - late,
            time: [from + (to - from) * share as f32, to],
            ..self
        }
    }

    /// The swarm's clock when this share of the step is over.
    pub fn clock_at(&self, time: f32) -> f64 {
        let [from, to] = self.time;
        let share = ((time - from) / (to - from).max(1e-12)).clamp(0.0, 1.0);
        self.start + self.seconds * f64::from(share)
    }
}

/// All that stepping some members gives, beside their new values. Each list is in the order of the
/// members, so those of neighbouring parts join into the lists that one thread would have made.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub hits: HitResolver,
    pub grazes: HitResolver,
    pub motion_events: Vec<(MemberId, MotionEvent)>,
    pub firings: Firings,
    /// A member may be in here more than once.
    pub marks: Vec<Mark>,
    pub margin_samples: Vec<f32>,
    /// Some member is so far out that rounding would slow it.
    pub needs_carries: bool,
}

impl Findings {
    /// Has a member removed when the slice ends, as of a moment by the swarm's clock.
    pub fn mark(&mut self, index: MemberIndex, reason: RemovalReason, moment: f64) {
        self.marks.push(Mark::new(index, reason, moment));
    }

    /// Takes over what was found for these members.
    pub fn append(&mut self, other: &mut Self, rows: Rows, room: usize) {
        self.hits.append(&mut other.hits, rows.overlaps);
        self.grazes.append(&mut other.grazes, rows.graze_overlaps);
        self.motion_events.append(&mut other.motion_events);
        self.firings.append(&mut other.firings, room);
        self.marks.append(&mut other.marks);
        self.margin_samples.append(&mut other.margin_samples);
        self.needs_carries |= std::mem::take(&mut other.needs_carries);
    }
}

/// What holds for all the members of one group in one slice.
pub(super) struct Stage<'a> {
    pub group: usize,
    pub program: &'a Program,
    pub settings: &'a SwarmSettings,
    pub effects: &'a Effects,
    pub slice: Slice,
    /// Whether any member may now move another way than it faces.
    pub turns: bool,
    /// These two are in the swarm's own space.
    pub targets: &'a [Option<Target>],
    pub obstacles: &'a (dyn Obstacles + Sync),
    pub colliders: WorldView<'a>,
    /// How the swarm's own space moves in the slice.
    pub space: Option<Space>,
    pub bounds_movement: Option<BoundsMovement>,
    /// No member's hitbox has a greater scale, in the world.
    pub largest_scale: f32,
    pub shooters: &'a Shooters,
    pub were_inside: &'a [Overlap],
    pub were_grazing: &'a [Overlap],
    /// How many more members there may be.
    pub room: usize,
    pub samples_margin: bool,
    /// There are so many members that they have left the cache since the last step.
    pub is_cold: bool,
}

impl Stage<'_> {
    pub fn run(&self, mut all: Rows, findings: &mut Findings) {
        let mut displacements = [Vec2::ZERO; BATCH];
        let (collides, moves) = (!self.colliders.is_empty(), self.slice.seconds > 0.0);
        let turns = self.turns && moves;
        let mut old_facings = None;
        if collides && turns && self.settings.half_axis() > 0.0 {
            old_facings = Some([Vec2::ZERO; BATCH]);
        }
        while let Some(mut rows) = all.split_off(BATCH) {
            let (count, rows) = (rows.len(), &mut rows);
            let displacements = &mut displacements[..count];
            if let Some(old_facings) = &mut old_facings {
                old_facings[..count].copy_from_slice(rows.facings);
            }
            if moves {
                self.steer(rows, displacements, findings);
                if turns {
                    self.face(rows, displacements);
                }
                self.add_pushes(rows, displacements);
                self.expire(rows, displacements, findings);
                Self::carry_rounding(rows, displacements);
            } else {
                displacements.fill(Vec2::ZERO);
            }
            if collides {
                let old_facings = old_facings.as_ref().map_or(&[][..], |all| &all[..count]);
                self.collide(rows, displacements, old_facings, findings);
            }
            self.advance(rows, displacements, findings);
        }
    }

    #[inline]
    pub fn index_of(&self, rows: &Rows, index: usize) -> MemberIndex {
        MemberIndex::new(self.group, rows.first + index)
    }
}
