//! One tick of a swarm.

use std::ops::Range;

use glam::Vec2;
use wide::f32x4;

use super::hits::{Flight, Outcome};
use super::{AtBounds, FURTHEST, Members, Swarm};
use crate::collision::{BLOCK, Bounds, Colliders, Reach, Sweep, Touch};
use crate::lanes::{LANES, Vec2x4, low_bits, ones};
use crate::motion::{Batch, LONGEST_SLICE, NoObstacles, Obstacles, Program, Target};

/// Members that go through every stage of a step together, while they are in the nearest cache.
const BATCH: usize = 256;
/// A larger swarm has left the cache by its next tick.
const CACHED_MEMBERS: usize = 1 << 16;
/// A long tick is split, so that sweeps follow a curved path and not its chord.
const MOST_STEPS: f64 = 64.0;
/// Pixels. A point could slip between two segments, and has no side to bounce to.
const SMALLEST_RADIUS: f32 = 0.05;

/// What members meet in a tick.
pub struct World<'a> {
    /// How they move. After a change of its layout, call [`Swarm::restart_motion`].
    pub program: &'a Program,
    /// By the numbers that [`Members::set_target`](super::Members::set_target) gives out.
    pub targets: &'a [Option<Target>],
    /// What they steer round.
    pub obstacles: &'a dyn Obstacles,
    /// Moved to where they are at the end of the tick.
    pub colliders: &'a mut Colliders,
    /// Asked before each hit, so that changes that are dear to look for are found only if they matter.
    pub is_solid: Option<&'a mut dyn FnMut(&Touch) -> bool>,
}

impl<'a> World<'a> {
    /// A motion, colliders that are all solid, and nothing else.
    pub fn new(program: &'a Program, colliders: &'a mut Colliders) -> Self {
        Self {
            program,
            targets: &[],
            obstacles: &NoObstacles,
            colliders,
            is_solid: None,
        }
    }
}

/// The part of a tick that some members are moved through in one straight line.
#[derive(Clone, Copy)]
struct Step {
    /// By the swarm's clock.
    start: f64,
    seconds: f64,
    /// The share of the colliders' movement that was over before these members appeared.
    elapsed: f32,
    is_first: bool,
    /// Whether any member may now travel another way than it faces.
    turns: bool,
}

impl Swarm {
    /// Moves every member on by `delta` seconds, and lists the [`hits`](Self::hits).
    pub fn tick(&mut self, delta: f64, mut world: World) {
        self.referee.hits.clear();
        self.track();
        if self.members.memory_words != world.program.memory_words() {
            self.members.reset_memory(world.program.memory_words());
        }
        if world.program.keeps_heading() {
            self.members.courses.in_use(&self.members.positions);
        }
        let mut waiting = std::mem::take(&mut self.waiting);
        let mut volleys = &mut waiting.volleys[..];
        volleys.sort_unstable_by(|a, b| a.2.total_cmp(&b.2).then(a.0.start.cmp(&b.0.start)));
        let steps = (delta / LONGEST_SLICE).ceil().clamp(1.0, MOST_STEPS) as u32;
        let seconds = delta / f64::from(steps);

        let is_straight = world.program.is_straight();
        let turns = !(std::mem::replace(&mut self.flew_straight, is_straight) && is_straight);

        for number in 0..steps {
            let reach = Reach {
                margin: self.margin.next(self.largest_radius()),
                sweeps: self.members.len(),
            };
            let [from, to] = [number, number + 1].map(|number| number as f32 / steps as f32);
            world.colliders.prepare(from..to, reach);
            self.referee.begin_step();
            self.targets.clear();
            let during = |target: &Option<Target>| target.map(|target| target.during(from, to));
            self.targets.extend(world.targets.iter().map(during));
            let Members {
                positions,
                velocities,
                memory,
                ..
            } = &mut self.members;
            world
                .program
                .sense_flocks(&mut self.neighbours, positions, velocities, memory);
            let step = Step {
                start: self.clock,
                seconds,
                elapsed: 0.0,
                is_first: number == 0,
                turns,
            };
            self.step(0..self.members.len(), step, &mut world);

            let past = seconds * f64::from(number);
            let due =
                volleys.partition_point(|volley| volley.2 < past + seconds || number + 1 == steps);
            for (shots, look, delay) in volleys.split_off_mut(..due).into_iter().flatten() {
                let (first, late) = (self.members.len(), (*delay - past).clamp(0.0, seconds));
                let (positions, velocities) = (
                    &waiting.positions[shots.clone()],
                    &waiting.velocities[shots.clone()],
                );
                self.members
                    .add(positions, velocities, *look, self.clock + late);
                let rest = Step {
                    start: self.clock + late,
                    seconds: seconds - late,
                    elapsed: (late / seconds.max(1e-12)) as f32,
                    ..step
                };
                self.step(first..self.members.len(), rest, &mut world);
            }
            self.clock += seconds;
            self.remove_doomed();
        }
        world.colliders.end_tick();
        waiting.clear();
        self.waiting = waiting;
    }

    /// A box round all that members can touch in the coming tick of `delta` seconds.
    pub fn reach(&self, delta: f64) -> Bounds {
        /// Pixels a second that a motion may add to a velocity, by an offset or within the tick.
        const SLACK: f32 = 4000.0;
        let (mut places, mut speed) = (Bounds::EMPTY, 0.0_f32);
        for (positions, velocities) in [
            (&self.members.positions, &self.members.velocities),
            (&self.waiting.positions, &self.waiting.velocities),
        ] {
            places = places.union(Bounds::around_slice(positions));
            let Bounds { min, max } = Bounds::around_slice(velocities);
            speed = speed.max(max.max(-min).max_element());
        }
        places.grown(self.largest_radius() + (1.5 * speed + SLACK) * delta as f32)
    }

    fn largest_radius(&self) -> f32 {
        (self.settings.radius * self.members.largest_scale).max(SMALLEST_RADIUS)
    }

    fn step(&mut self, members: Range<usize>, step: Step, world: &mut World) {
        let mut travels = [Vec2::ZERO; BATCH];
        let mut bounced = [0; BATCH / BLOCK];
        for first in members.clone().step_by(BATCH) {
            let batch = first..members.end.min(first + BATCH);
            let travels = &mut travels[..batch.len()];
            self.steer(batch.clone(), step, world, travels);
            self.margin.sample(travels);
            self.expire(batch.clone(), step, travels);
            if !world.colliders.is_empty() {
                if members.len() > CACHED_MEMBERS {
                    warm(&self.members.ids[batch.clone()]);
                    warm(&self.members.overlaps[batch.clone()]);
                }
                for (block, travels) in travels.chunks_mut(BLOCK).enumerate() {
                    bounced[block] = self.collide(first + block * BLOCK, step, world, travels);
                }
            }
            self.advance(batch.clone(), step, travels);
            for (block, bits) in bounced.iter_mut().enumerate() {
                for index in ones(std::mem::take(bits)).map(|bit| first + block * BLOCK + bit) {
                    self.members
                        .set_velocity(index, self.members.velocities[index]);
                }
            }
        }
    }

    #[inline(never)]
    fn steer(&mut self, members: Range<usize>, step: Step, world: &World, travels: &mut [Vec2]) {
        let words = self.members.memory_words;
        let batch = Batch {
            positions: &self.members.positions[members.clone()],
            velocities: &mut self.members.velocities[members.clone()],
            headings: (self.members.courses.values.as_mut()).map(|all| &mut all[members.clone()]),
            seeds: &self.members.seeds[members.clone()],
            memory: &mut self.members.memory[members.start * words..members.end * words],
            travels,
        };
        let (program, targets) = (world.program, &self.targets[..]);
        let target = |number: u32| targets.get(number as usize).copied().flatten();
        match &self.members.targets.values {
            Some(numbers) => {
                let numbers = &numbers[members];
                program.step_batch(
                    batch,
                    |index| target(numbers[index]),
                    step.seconds,
                    world.obstacles,
                );
            }
            None => {
                let shared = target(0);
                program.step_batch(batch, |_| shared, step.seconds, world.obstacles);
            }
        }
    }

    /// Dooms those whose time is up, and cuts their travel to the time that they had left.
    fn expire(&mut self, batch: Range<usize>, step: Step, travels: &mut [Vec2]) {
        let lifetime = self.settings.lifetime;
        let born_by = step.start + step.seconds - lifetime + 1e-9;
        let births = &self.members.births[batch.clone()];
        // With no early exit this is done in vector instructions.
        if lifetime == 0.0
            || !births
                .iter()
                .fold(false, |any, &birth| any | (birth <= born_by))
        {
            return;
        }
        for ((index, &birth), travel) in batch.zip(births).zip(travels) {
            if birth <= born_by {
                let left = (birth + lifetime - step.start).max(0.0);
                *travel *= (left / step.seconds).min(1.0) as f32;
                self.doomed.push(index as u32);
            }
        }
    }

    /// Sweeps a block of members, and gives a bit for each that bounced.
    #[inline(never)]
    fn collide(
        &mut self,
        first: usize,
        step: Step,
        world: &mut World,
        travels: &mut [Vec2],
    ) -> u64 {
        let largest_radius = self.largest_radius();
        let members = &mut self.members;
        let positions = &members.positions[first..first + travels.len()];
        let near = if step.elapsed == 0.0 {
            let smallest = if members.scales.values.is_some() {
                0.0
            } else {
                largest_radius
            };
            world.colliders.screen(
                positions,
                travels,
                Vec2::new(smallest, largest_radius),
                |bit, owner, lasts| {
                    let id = members.ids[first + bit];
                    self.referee
                        .was_inside(id, &mut members.overlaps[first + bit], owner, lasts)
                },
            )
        } else {
            low_bits(travels.len())
        };
        let mut bounced = 0;
        let mut is_solid = |touch: &Touch| world.is_solid.as_mut().is_none_or(|ask| ask(touch));
        for bit in ones(near) {
            let index = first + bit;
            let flight = Flight {
                id: members.ids[index],
                sweep: Sweep {
                    start: positions[bit],
                    travel: travels[bit],
                    radius: (self.settings.radius * members.scales.get(index)).max(SMALLEST_RADIUS),
                    elapsed: step.elapsed,
                },
                velocity: &mut members.velocities[index],
                overlaps: &mut members.overlaps[index],
                duration: step.seconds as f32,
            };
            match self
                .referee
                .follow(flight, self.settings.on_hit, world.colliders, &mut is_solid)
            {
                Outcome::Unchanged => {}
                Outcome::Removed => self.doomed.push(index as u32),
                Outcome::Bounced { end } => {
                    travels[bit] = end - positions[bit];
                    bounced |= 1 << bit;
                }
            }
        }
        bounced
    }

    #[inline(never)]
    fn advance(&mut self, batch: Range<usize>, step: Step, travels: &[Vec2]) {
        let members = &mut self.members;
        if let Some(totals) = &mut members.travels.values {
            let kept = f32::from(!step.is_first);
            for (total, travel) in totals[batch.clone()].iter_mut().zip(travels) {
                *total = *total * kept + *travel;
            }
        }
        if let Some(headings) = members.headings.values.as_mut().filter(|_| step.turns) {
            let headings = &mut headings[batch.clone()];
            for first in (0..travels.len()).step_by(LANES) {
                let (heading, length) = Vec2x4::load(travels, first).direction_and_length();
                // Any shorter, and the direction is mostly rounding.
                let moved = length.simd_gt(1e-3);
                if moved.all() {
                    heading.store(headings, first);
                } else {
                    Vec2x4::select(moved, heading, Vec2x4::load(headings, first))
                        .store(headings, first);
                }
            }
        }

        let world = Bounds::between(Vec2::splat(-FURTHEST), Vec2::splat(FURTHEST));
        let bounds = self.settings.bounds.unwrap_or(world);
        if !move_within(&mut members.positions[batch.clone()], travels, bounds) {
            for (index, travel) in batch.zip(travels) {
                let position = self.members.positions[index];
                let lives = bounds.contains(position)
                    || world.contains(position) && self.confine(index, *travel, bounds);
                if !lives {
                    self.doomed.push(index as u32);
                }
            }
        }
    }

    /// Deals with a member that is out of bounds, and says whether it lives.
    fn confine(&mut self, index: usize, travel: Vec2, bounds: Bounds) -> bool {
        let position = self.members.positions[index];
        let beyond = position - position.clamp(bounds.min, bounds.max);
        let outside = beyond.cmpne(Vec2::ZERO);
        let leaving = outside & (beyond * travel).cmpge(Vec2::ZERO);
        match self.settings.at_bounds {
            AtBounds::Remove => return !leaving.any(),
            AtBounds::Wrap => {
                let wrapped = bounds.min + (position - bounds.min).rem_euclid(bounds.size());
                self.members.positions[index] = Vec2::select(leaving, wrapped, position);
            }
            AtBounds::Bounce => {
                let mirrored = (position - 2.0 * beyond).clamp(bounds.min, bounds.max);
                self.members.positions[index] = Vec2::select(leaving, mirrored, position);
                let velocity = self.members.velocities[index];
                let inward = velocity.abs() * -beyond.signum();
                self.members
                    .set_velocity(index, Vec2::select(leaving, inward, velocity));
            }
        }
        true
    }

    fn remove_doomed(&mut self) {
        self.doomed.sort_unstable();
        self.doomed.dedup();
        while let Some(index) = self.doomed.pop() {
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

/// Adds the travels to the positions, and says whether all are still within `bounds`.
fn move_within(positions: &mut [Vec2], travels: &[Vec2], bounds: Bounds) -> bool {
    let [min, max] = [bounds.min, bounds.max].map(|corner| bytemuck::cast::<_, f32x4>([corner; 2]));
    let ((pairs, odd), (moves, odd_move)) =
        (positions.as_chunks_mut::<2>(), travels.as_chunks::<2>());
    let mut inside = min.simd_le(max);
    for (pair, travel) in pairs.iter_mut().zip(moves) {
        let moved = bytemuck::cast::<_, f32x4>(*pair) + bytemuck::cast::<_, f32x4>(*travel);
        inside &= moved.simd_ge(min) & moved.simd_le(max);
        *pair = bytemuck::cast(moved);
    }
    let last = odd.iter_mut().zip(odd_move).all(|(position, travel)| {
        *position += *travel;
        bounds.contains(*position)
    });
    last && inside.all()
}
