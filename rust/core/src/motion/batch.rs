//! Stepping many members that are held in flat arrays.
//!
//! They go a tile at a time, through the same formulas as a lone member. The few whose tick has to
//! be cut, for a hand-over or a volley, are left out of the tile and stepped alone. Either way gives
//! the same bits, so it makes no difference how members are shared among batches or threads.

use std::ops::Range;

use glam::{BVec2, Vec2};
use smallvec::SmallVec;

use super::behaviour::Role;
use super::mix::Slice;
use super::schedule::{Header, SLACK};
use super::step::LONGEST_SLICE;
use super::tile::{LeafSet, Tile};
use super::{
    Firing, Member, MotionEvent, MotionStatus, Neighbours, Obstacles, Program, StatesMut, Step,
    TILE, Target,
};
use crate::math::lanes::{low_bits, ones};
use crate::math::plane::at_least;
use crate::math::words::{Column, Mask, Words};

/// Up to this many members are stepped sooner one by one than as a tile.
const FEW: usize = 4;
/// Members next to each other often share a target. They are compared this many at a time.
const RUN: usize = 8;

/// Members as columns. Every slice has one entry a member, but `targets`.
pub struct Batch<'a> {
    /// Px.
    pub positions: &'a [Vec2],
    /// Of each base, px/s. The step updates them.
    pub velocities: &'a mut [Vec2],
    /// See [`Member::heading`]. They are needed if [`Program::keeps_heading`].
    pub headings: Option<&'a mut [Vec2]>,
    /// See [`Member::seed`].
    pub seeds: &'a [u32],
    /// What the program keeps for them.
    pub state: StatesMut<'a>,
    /// By number. A number past the end is no target.
    pub targets: &'a [Option<Target>],
    /// With none, every member has the first target.
    pub target_numbers: Option<&'a [u32]>,
    /// Kept from step to step. With none, no [`Report::Event`] is made.
    pub statuses: Option<&'a mut [MotionStatus]>,
    /// Receives each displacement, px.
    pub displacements: &'a mut [Vec2],
}

/// What a batch's step has to tell its owner about one member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    /// Its motion has got further.
    Event(MotionEvent),
    /// It fires.
    Firing(Firing),
}

/// A batch under way, without its state.
struct Stepper<'a, 'b> {
    program: &'b Program,
    positions: &'a [Vec2],
    velocities: &'a mut [Vec2],
    headings: Option<&'a mut [Vec2]>,
    seeds: &'a [u32],
    targets: &'a [Option<Target>],
    target_numbers: Option<&'a [u32]>,
    statuses: Option<&'a mut [MotionStatus]>,
    displacements: &'a mut [Vec2],
    slice: Slice,
    obstacles: &'b dyn Obstacles,
    report: &'b mut dyn FnMut(usize, Report),
    /// The state of a member that is stepped alone.
    own: SmallVec<u32, 64>,
}

impl Program {
    /// Gives every member its flock nudges. Call it on all the members before stepping any.
    pub fn sense_flocks(
        &self,
        neighbours: &mut Neighbours,
        positions: &[Vec2],
        velocities: &[Vec2],
        mut state: StatesMut,
    ) {
        for (flock, slot) in self.flocks() {
            neighbours.nudges(flock, positions, velocities, |index, nudge| {
                state.write(index, slot, nudge)
            });
        }
    }

    /// Moves each member as [`Program::step`] moves one, and `report`s with the member's index.
    /// One member's volleys come in the order of their times.
    pub fn step_batch(
        &self,
        batch: Batch,
        dt: f64,
        obstacles: &dyn Obstacles,
        report: &mut dyn FnMut(usize, Report),
    ) {
        let Batch {
            positions,
            velocities,
            headings,
            seeds,
            mut state,
            targets,
            target_numbers,
            statuses,
            displacements,
        } = batch;
        if self.is_straight() {
            for (displacement, velocity) in displacements.iter_mut().zip(velocities) {
                *displacement = *velocity * dt as f32;
            }
            return;
        }
        let mut stepper = Stepper {
            program: self,
            positions,
            velocities,
            headings,
            seeds,
            targets,
            target_numbers,
            statuses,
            displacements,
            slice: Slice::new(dt, Vec2::ZERO, BVec2::FALSE),
            obstacles,
            report,
            own: SmallVec::new(),
        };
        stepper.own.resize(self.state_words(), 0);
        if positions.len() <= FEW || dt <= 0.0 || dt > LONGEST_SLICE {
            return state.each_tile(|rows, lanes, first| {
                (first..)
                    .zip(lanes)
                    .for_each(|(index, lane)| stepper.step_alone(rows, lane, index));
            });
        }
        let tile = &mut { Tile::EMPTY };
        state.each_tile(|rows, lanes, first| stepper.step_tile(tile, rows, lanes, first));
    }
}

/// Copies vectors into two rows, from `lane` on.
#[inline(always)]
fn load([x, y]: &mut [[u32; TILE]; 2], lane: usize, vectors: &[Vec2]) {
    for ((x, y), vector) in x[lane..].iter_mut().zip(&mut y[lane..]).zip(vectors) {
        (*x, *y) = (vector.x.to_bits(), vector.y.to_bits());
    }
}

/// The other way.
#[inline(always)]
fn store([x, y]: [&[u32; TILE]; 2], lane: usize, vectors: &mut [Vec2]) {
    for ((x, y), vector) in x[lane..].iter().zip(&y[lane..]).zip(vectors) {
        *vector = Vec2::new(f32::from_bits(*x), f32::from_bits(*y));
    }
}

impl Stepper<'_, '_> {
    fn step_tile(
        &mut self,
        tile: &mut Tile<TILE>,
        rows: &mut [[u32; TILE]],
        lanes: Range<usize>,
        first: usize,
    ) {
        let (program, slice) = (self.program, self.slice);
        let members = first..first + lanes.len();
        self.load(tile, lanes.clone(), members.clone());
        let active = program.open(tile, rows, slice.dt);
        if active & program.targeted != 0 {
            self.load_targets(
                tile,
                lanes.start,
                members.clone(),
                active & program.tracking != 0,
            );
        }
        let any_due = program.schedule.is_some() && self.mark_due(tile, rows, active);
        program.mix(tile, rows, active, slice, self.obstacles);
        program.close(tile, rows, slice);
        self.store(tile, lanes.start, members.clone());

        let may_hand_over =
            LeafSet::new(active & program.in_sequence & program.with_role(Role::Steers));
        let any_arrived = may_hand_over.bits() != 0
            && 0 != tile.each(
                #[inline(always)]
                move |tile, lane| {
                    let arrived = tile.arrived.get(lane).meets(may_hand_over);
                    tile.needs_care
                        .set_if(tile.mask(lane, arrived), lane, Mask::ALL);
                    arrived
                },
            );
        let mut cared_for = 0;
        if any_due || any_arrived {
            cared_for = tile.widest(
                &mut [],
                #[inline(always)]
                |tile, _| {
                    (0..TILE).fold(0, |bits, lane| {
                        bits | u64::from(tile.needs_care.get(lane).is_set()) << lane
                    })
                },
            );
        }
        for lane in ones(if self.statuses.is_some() {
            low_bits(lanes.len()) << lanes.start
        } else {
            cared_for
        }) {
            let index = first + lane - lanes.start;
            if cared_for >> lane & 1 == 0 {
                let mut step = tile.outcome(lane, &mut Member::default()).step;
                if program.schedule.is_some() {
                    program.describe_progress(&mut step, &Header::read(rows, lane));
                }
                self.note_status(index, &step);
            } else if tile.is_live.get(lane).is_set() {
                self.hand_over(tile, rows, lane, index);
            } else {
                self.step_alone(rows, lane, index);
            }
        }
    }

    /// Marks the members that have something due by the end of the tick, and says if there are any.
    /// Those whose tick may have to be cut for it are taken out of the tile.
    #[inline(always)]
    fn mark_due(&self, tile: &mut Tile<TILE>, rows: &mut [[u32; TILE]], active: u64) -> bool {
        self.program.find_time_left(tile, rows, active, self.slice);
        let (dt, eases_in) = (self.slice.dt, self.program.eases_in());
        let any = tile.each_lane(
            rows,
            || Header::COUNT,
            #[inline(always)]
            move |tile, rows, lane| {
                let is_easing = eases_in & (Header::read(rows, lane).clock.high == 0.0);
                tile.time_left.set_if(tile.mask(lane, is_easing), lane, 0.0);
                let is_due = tile.mask(lane, tile.time_left.get(lane) <= dt + 2.0 * SLACK);
                tile.needs_care.set(lane, is_due);
                is_due.is_set()
            },
        );
        if any != 0 {
            // A lone member is cut half the slack before the end, which this is safely past.
            let cut = at_least(dt - 0.25 * SLACK, 0.0);
            tile.each(
                #[inline(always)]
                move |tile, lane| {
                    let is_cut = tile
                        .needs_care
                        .get(lane)
                        .and(tile.time_left.get(lane) <= cut);
                    tile.is_live.set_if(is_cut, lane, Mask::NONE);
                    tile.running.set_if(is_cut, lane, LeafSet::default());
                },
            );
        }
        any != 0
    }

    #[inline(always)]
    fn load(&self, tile: &mut Tile<TILE>, lanes: Range<usize>, members: Range<usize>) {
        let program = self.program;
        let steers = program.with_role(Role::Steers) | program.targeted != 0;
        let (positions, seeds) = (
            &self.positions[members.clone()],
            &self.seeds[members.clone()],
        );
        let headings = self.headings.as_deref().map(|all| &all[members.clone()]);
        let velocities = &self.velocities[members];
        tile.widest(
            &mut [],
            #[inline(always)]
            move |tile, _| {
                let (start, end) = (lanes.start as i32, lanes.end as i32);
                for (lane, number) in (0..TILE).zip(0..) {
                    tile.is_live
                        .set(lane, Mask::ALL.and((number >= start) & (number < end)));
                }
                load(&mut tile.velocity.rows, lanes.start, velocities);
                match headings {
                    Some(headings) => load(&mut tile.heading.rows, lanes.start, headings),
                    None => tile.heading = Column::ZERO,
                }
                if steers {
                    load(&mut tile.position.rows, lanes.start, positions);
                    tile.seed.rows[0][lanes]
                        .iter_mut()
                        .zip(seeds)
                        .for_each(|(lane, seed)| *lane = *seed);
                }
                0
            },
        );
    }

    #[inline(always)]
    fn load_targets(
        &self,
        tile: &mut Tile<TILE>,
        lane: usize,
        members: Range<usize>,
        tracks: bool,
    ) {
        let (targets, numbers) = (self.targets, self.target_numbers.map(|all| &all[members]));
        tile.widest(
            &mut [],
            #[inline(always)]
            move |tile, _| {
                macro_rules! give {
                    ($lanes:expr, $number:expr) => {{
                        let target = targets
                            .get($number as usize)
                            .and_then(Option::as_ref)
                            .unwrap_or(&Target::NONE);
                        let Target {
                            position,
                            shift,
                            velocity,
                        } = *target;
                        for lane in $lanes {
                            tile.target_position.set(lane, position);
                        }
                        if tracks {
                            for lane in $lanes {
                                tile.target_shift.set(lane, shift);
                                tile.target_velocity.set(lane, velocity);
                            }
                        }
                    }};
                }
                match numbers.map(|numbers| (numbers, <&[u32; TILE]>::try_from(numbers))) {
                    None => give!(0..TILE, 0),
                    Some((_, Ok(numbers))) => {
                        for start in (0..TILE / RUN).map(|run| run * RUN) {
                            let run = &numbers[start..start + RUN];
                            if run
                                .iter()
                                .fold(0, |differs, number| differs | (number ^ run[0]))
                                == 0
                            {
                                give!(start..start + RUN, run[0]);
                            } else {
                                for (lane, &number) in (start..start + RUN).zip(run) {
                                    give!([lane], number);
                                }
                            }
                        }
                    }
                    Some((numbers, Err(_))) => {
                        for (lane, &number) in (lane..TILE).zip(numbers) {
                            give!([lane], number);
                        }
                    }
                }
                0
            },
        );
    }

    #[inline(always)]
    fn store(&mut self, tile: &mut Tile<TILE>, lane: usize, members: Range<usize>) {
        let headings = self
            .headings
            .as_deref_mut()
            .map(|all| &mut all[members.clone()]);
        let velocities = &mut self.velocities[members.clone()];
        let displacements = &mut self.displacements[members];
        tile.widest(
            &mut [],
            #[inline(always)]
            move |tile, _| {
                let [velocity_x, velocity_y, x, y] = &tile.movement.rows;
                store([velocity_x, velocity_y], lane, velocities);
                store([x, y], lane, displacements);
                if let Some(headings) = headings {
                    store(tile.heading.rows.each_ref(), lane, headings);
                }
                0
            },
        );
    }

    #[inline]
    fn member(&self, index: usize) -> Member {
        let number = self.target_numbers.map_or(0, |numbers| numbers[index]);
        Member {
            position: self.positions[index],
            velocity: self.velocities[index],
            heading: self
                .headings
                .as_deref()
                .map_or(Vec2::ZERO, |all| all[index]),
            target: self.targets.get(number as usize).copied().flatten(),
            seed: self.seeds[index],
            ..Member::default()
        }
    }

    #[inline(never)]
    fn step_alone(&mut self, rows: &mut [[u32; TILE]], lane: usize, index: usize) {
        let mut member = self.member(index);
        self.take_state(rows, lane);
        let fire = &mut |firing| (self.report)(index, Report::Firing(firing));
        let step = self.program.step_firing(
            &mut member,
            &mut self.own,
            self.slice.seconds,
            self.obstacles,
            Some(fire),
        );
        self.put_back(rows, lane, index, &member, &step);
    }

    /// For a member that has been stepped with its tile, and has arrived or has something due.
    #[inline(never)]
    fn hand_over(
        &mut self,
        tile: &Tile<TILE>,
        rows: &mut [[u32; TILE]],
        lane: usize,
        index: usize,
    ) {
        let mut member = self.member(index);
        let outcome = tile.outcome(lane, &mut member);
        member.position += outcome.step.displacement;
        self.take_state(rows, lane);
        let time = self.slice.dt;
        self.program
            .fire_due(&member, &outcome.step, &mut self.own, |firing| {
                (self.report)(index, Report::Firing(Firing { time, ..firing }));
            });
        let (mut step, _) = self.program.hand_over(&mut member, outcome, &mut self.own);
        self.program
            .describe_progress(&mut step, &Header::load(&self.own));
        self.put_back(rows, lane, index, &member, &step);
    }

    #[inline(always)]
    fn take_state(&mut self, rows: &[[u32; TILE]], lane: usize) {
        self.own
            .iter_mut()
            .zip(rows)
            .for_each(|(word, row)| *word = row[lane % TILE]);
    }

    #[inline(always)]
    fn put_back(
        &mut self,
        rows: &mut [[u32; TILE]],
        lane: usize,
        index: usize,
        member: &Member,
        step: &Step,
    ) {
        self.own
            .iter()
            .zip(rows)
            .for_each(|(word, row)| row[lane % TILE] = *word);
        (self.velocities[index], self.displacements[index]) = (member.velocity, step.displacement);
        if let Some(headings) = &mut self.headings {
            headings[index] = member.heading;
        }
        self.note_status(index, step);
    }

    #[inline]
    fn note_status(&mut self, index: usize, step: &Step) {
        if let Some(statuses) = &mut self.statuses {
            let earlier = std::mem::replace(&mut statuses[index], step.status());
            if step.status() != earlier {
                for event in step.status().events_since(earlier) {
                    (self.report)(index, Report::Event(event));
                }
            }
        }
    }
}
