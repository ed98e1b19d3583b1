//! One step of a swarm.

use std::ops::Range;

use glam::Vec2;

use super::{MemberHit, MemberId, Members, OnHit, Swarm};
use crate::collision::{BLOCK, SweepHint, WorldView};
use crate::math::Aabb;
use crate::motion::{Batch, LONGEST_SLICE, MotionEvent, NoObstacles, Obstacles, Program, Target};

/// Members that go through every stage of a slice together, while they are in the nearest cache.
const BATCH: usize = 256;
/// A larger swarm has left the cache by its next step.
const CACHED_MEMBERS: usize = 1 << 16;
/// A long step is sliced, so that sweeps follow a curved path and not its chord.
const MOST_SLICES: f64 = 64.0;

/// What members meet in a step. The step changes none of it.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    /// How they move. After a change of its layout, call [`Swarm::restart_motion`].
    pub program: &'a Program,
    /// By the numbers that [`Members::set_target`](super::Members::set_target) gives out.
    pub targets: &'a [Option<Target>],
    /// What they steer round.
    pub obstacles: &'a dyn Obstacles,
    /// What they hit, prepared with [`Swarm::sweep_hint`].
    pub colliders: WorldView<'a>,
}

impl<'a> Environment<'a> {
    /// A motion, and nothing else.
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            targets: &[],
            obstacles: &NoObstacles,
            colliders: WorldView::default(),
        }
    }
}

/// What happened in a step. In each list, one member's are in the order in which they happened.
#[derive(Clone, Copy, Debug)]
pub struct StepEvents<'a> {
    /// The colliders that members entered.
    pub hits: &'a [MemberHit],
    /// Empty without [`SwarmSettings::reports_motion_events`](super::SwarmSettings).
    pub motion: &'a [(MemberId, MotionEvent)],
}

/// The part of a step that some members are moved through in one straight line.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    /// By the swarm's clock.
    pub start: f64,
    pub seconds: f64,
    /// The shares of the step that are over when it starts and ends.
    pub time: [f32; 2],
    pub is_first: bool,
    /// Whether any member may now move another way than it faces.
    pub turns: bool,
}

impl Swarm {
    /// What the sweeps of the coming step will be like. Ask once for each step.
    pub fn sweep_hint(&mut self) -> SweepHint {
        SweepHint {
            margin: self.margin.next(self.largest_radius()),
            sweeps: self.members.len(),
        }
    }

    /// Moves every member on by `delta` seconds.
    pub fn step(&mut self, delta: f64, environment: &Environment) -> StepEvents<'_> {
        self.resolver.hits.clear();
        self.motion_events.clear();
        self.last_values.clear();
        self.sync_drawing_columns();
        let program = environment.program;
        if self.members.state_words != program.state_words() {
            self.members.reset_state(program.state_words());
        }
        if program.keeps_heading() {
            self.members.headings.in_use(&self.members.positions);
        }
        if self.settings.reports_motion_events {
            self.members.statuses.in_use(&self.members.positions);
        } else {
            self.members.statuses.values = None;
        }
        let volleys = std::mem::take(&mut self.pending.volleys);
        let mut coming = volleys.iter().peekable();
        let slices = (delta / LONGEST_SLICE).ceil().clamp(1.0, MOST_SLICES) as u32;
        let seconds = delta / f64::from(slices);

        let is_straight = program.is_straight();
        let turns = !(std::mem::replace(&mut self.flew_straight, is_straight) && is_straight);

        for number in 0..slices {
            let [from, to] = [number, number + 1].map(|number| number as f32 / slices as f32);
            self.resolver.begin_step();
            self.sweep_to_muzzles(from, environment);
            self.targets.clear();
            let during = |target: &Option<Target>| target.map(|target| target.during(from, to));
            self.targets.extend(environment.targets.iter().map(during));
            let Members {
                positions,
                velocities,
                state,
                ..
            } = &mut self.members;
            program.sense_flocks(&mut self.neighbours, positions, velocities, state);
            let slice = Slice {
                start: self.clock,
                seconds,
                time: [from, to],
                is_first: number == 0,
                turns,
            };
            self.run(0..self.members.len(), slice, environment);

            let (past, is_last) = (seconds * f64::from(number), number + 1 == slices);
            while let Some(due) = coming.next_if(|next| next.delay < past + seconds || is_last) {
                let (first, late) = (self.members.len(), (due.delay - past).clamp(0.0, seconds));
                let rest = Slice {
                    start: self.clock + late,
                    seconds: seconds - late,
                    time: [from + (late / delta.max(1e-12)) as f32, to],
                    ..slice
                };
                self.add_volley(&due.volley, due.shooter, rest.start);
                self.sweep_to_muzzles(rest.time[0], environment);
                self.run(first..self.members.len(), rest, environment);
            }
            self.clock += seconds;
            self.remove_marked();
        }
        self.pending.volleys = volleys;
        self.pending.clear();
        self.last_values.sort_unstable_by_key(|(id, _)| *id);
        self.members.drop_faded_pushes();
        self.shooters.drop_unused(
            self.members
                .shooters
                .values
                .as_deref_mut()
                .unwrap_or_default(),
        );
        StepEvents {
            hits: &self.resolver.hits,
            motion: &self.motion_events,
        }
    }

    /// Gives boxes that together hold all that members can touch in a step of `delta` seconds:
    /// one round them all, or with `one_each` one round each.
    pub fn reach(
        &self,
        delta: f64,
        program: &Program,
        one_each: bool,
        mut found: impl FnMut(Aabb),
    ) {
        /// Pixels a second that a motion may add to a velocity, by an offset or within the step.
        const SLACK: f32 = 4000.0;
        let (members, pending) = (&self.members, &self.pending);
        let fastest = |velocities: &[Vec2]| {
            let Aabb { min, max } = Aabb::around_slice(velocities);
            max.max(-min).max_element().max(0.0)
        };
        let keeps_speed = program.is_straight() && self.settings.on_hit != OnHit::Bounce;
        let slack = if keeps_speed { 0.0 } else { SLACK };
        let way = |speed: f32| (1.5 * speed + slack) * delta as f32;
        let speed =
            fastest(&members.velocities) + members.pushes.values.as_deref().map_or(0.0, fastest);
        let group = if one_each { 1 } else { members.len().max(1) };
        for positions in members.positions.chunks(group) {
            found(Aabb::around_slice(positions).grown(self.largest_radius() + way(speed)));
        }
        if !pending.muzzle_sweeps.is_empty() {
            let ends = pending
                .muzzle_sweeps
                .iter()
                .flat_map(|shot| [shot.gun, shot.muzzle]);
            found(Aabb::around(ends).grown(self.largest_radius() + way(speed)));
        }
        for volley in pending.volleys.iter().map(|pending| &pending.volley) {
            let radius = self.settings.radius * volley.appearance.scale;
            let reach = radius + volley.pattern.muzzle_distance + way(volley.pattern.speed);
            found(Aabb::between(volley.origin, volley.origin).grown(reach));
        }
    }

    fn run(&mut self, members: Range<usize>, slice: Slice, environment: &Environment) {
        let mut displacements = [Vec2::ZERO; BATCH];
        let collides = !environment.colliders.is_empty();
        for first in members.clone().step_by(BATCH) {
            let batch = first..members.end.min(first + BATCH);
            let displacements = &mut displacements[..batch.len()];
            self.steer(batch.clone(), slice, environment, displacements);
            if slice.turns {
                self.face(batch.clone(), displacements);
            }
            self.add_pushes(batch.clone(), slice.seconds, environment, displacements);
            self.margin.sample(displacements);
            self.expire(batch.clone(), slice, displacements);
            self.carry_rounding(batch.clone(), displacements);
            if collides {
                if members.len() > CACHED_MEMBERS {
                    warm(&self.members.ids[batch.clone()]);
                    warm(&self.members.overlaps[batch.clone()]);
                }
                for (block, displacements) in displacements.chunks_mut(BLOCK).enumerate() {
                    self.collide(first + block * BLOCK, slice, environment, displacements);
                }
            }
            self.advance(batch, slice, environment.program, displacements);
        }
    }

    #[inline(never)]
    fn steer(
        &mut self,
        members: Range<usize>,
        slice: Slice,
        environment: &Environment,
        displacements: &mut [Vec2],
    ) {
        let words = self.members.state_words;
        let batch = Batch {
            positions: &self.members.positions[members.clone()],
            velocities: &mut self.members.velocities[members.clone()],
            headings: (self.members.headings.values.as_mut()).map(|all| &mut all[members.clone()]),
            seeds: &self.members.seeds[members.clone()],
            state: &mut self.members.state[members.start * words..members.end * words],
            displacements,
        };
        let (program, targets) = (environment.program, &self.targets[..]);
        let target = |number: u32| targets.get(number as usize).copied().flatten();
        if let Some(statuses) = &mut self.members.statuses.values {
            let (ids, numbers) = (&self.members.ids[members.clone()], &self.members.targets);
            return program.step_batch_with_events(
                batch,
                |index| target(numbers.get(members.start + index)),
                slice.seconds,
                environment.obstacles,
                &mut statuses[members.clone()],
                |index, event| self.motion_events.push((ids[index], event)),
            );
        }
        match &self.members.targets.values {
            Some(numbers) => {
                let numbers = &numbers[members];
                program.step_batch(
                    batch,
                    |index| target(numbers[index]),
                    slice.seconds,
                    environment.obstacles,
                );
            }
            None => {
                let shared = target(0);
                program.step_batch(batch, |_| shared, slice.seconds, environment.obstacles);
            }
        }
    }

    /// Marks those whose time is up, and cuts their displacement to the time that they had left.
    fn expire(&mut self, batch: Range<usize>, slice: Slice, displacements: &mut [Vec2]) {
        let lifetime = self.settings.lifetime;
        let born_by = slice.start + slice.seconds - lifetime + 1e-9;
        let births = &self.members.births[batch.clone()];
        // With no early exit this is done in vector instructions.
        if lifetime == 0.0
            || !births
                .iter()
                .fold(false, |any, &birth| any | (birth <= born_by))
        {
            return;
        }
        for ((index, &birth), displacement) in batch.zip(births).zip(displacements) {
            if birth <= born_by {
                let left = (birth + lifetime - slice.start).max(0.0);
                *displacement *= (left / slice.seconds).min(1.0) as f32;
                self.to_remove.push(index as u32);
            }
        }
    }

    /// Removes the marked, and keeps the values of those that have hit something in this step.
    fn remove_marked(&mut self) {
        if self.to_remove.is_empty() {
            return;
        }
        self.to_remove.sort_unstable();
        self.to_remove.dedup();
        for hit in &self.resolver.hits {
            let is_marked = |index: &usize| self.to_remove.binary_search(&(*index as u32)).is_ok();
            if let Some(index) = self.members.index(hit.id).filter(is_marked) {
                self.last_values.push((hit.id, self.members.values(index)));
            }
        }
        while let Some(index) = self.to_remove.pop() {
            self.members.remove(index as usize);
        }
    }
}

/// Reads from each cache line. Memory gives those far sooner in a row than one here and one there.
fn warm<T: Copy>(items: &[T]) {
    for item in items.iter().step_by(64 / size_of::<T>()) {
        std::hint::black_box(*item);
    }
}
