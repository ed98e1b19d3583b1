//! Searching for launches that bring a body to a point, by way of whatever is in the scene.
//!
//! Launches are tried in the order that `cells` gives. One that hits is moved to the middle of the
//! hits round it, rated by how many of those there are, and kept if its path is certain.

mod cells;
mod goal;

use glam::{Vec2, Vec3};
pub use goal::ShotGoal;

use self::cells::{Cells, Launch};
use super::{
    Backend, CharacterShot, Clearance, Coverage, Perturbation, SceneQuery, Trajectory, certainty,
};
use crate::math::{Vector, trig};

/// The most launches that one search tries, and the most ticks that those may add up to.
const MAX_TRIALS: usize = 6000;
const MAX_TOTAL_TICKS: usize = 4_000_000;

/// With one shot in hand, it looks for others until it has tried this many launches.
const ENOUGH_TRIALS: usize = 500;

/// The most shots that it returns.
const MAX_SHOTS: usize = 6;

/// Directions within this cosine, of four degrees, are one shot.
const SAME_SHOT: f32 = 0.9976;

/// Hits within this cosine, of twelve degrees, suggest a shot with room for error.
const NEIGHBOUR: f32 = 0.978;

/// The errors that a shot is tried with: how many, the least and the factor from one to the next.
const ERRORS: usize = 12;
const LEAST_ERROR: Launch = Vec3::new(0.002, 0.002, 0.006);
const ERROR_GROWTH: f32 = 1.3;

/// The directions in which a shot may go.
#[derive(Clone, Copy, Debug)]
pub struct Directions<V> {
    /// Two unit vectors along the ground, and the one up from it. In 2D the last is zero.
    pub axes: [V; 3],
    /// An elevation that is searched closely, in radians.
    pub loft: f32,
    /// Whether other elevations are searched too.
    pub is_loft_free: bool,
}

/// A search, which may be carried out a little at a time.
pub struct ShotSearch<V> {
    /// What it looks for.
    pub goal: ShotGoal<V>,
    directions: Directions<V>,
    max_speed: f32,
    cells: Cells,
    /// The launches that hit and are yet to be looked into.
    hits: Vec<Launch>,
    /// With how many of [`ERRORS`] each still hits.
    shots: Vec<(Launch, usize)>,
    trials: usize,
    is_finished: bool,
}

/// What a search needs of the scene.
trait Trials<V> {
    /// How far a launch is from meeting the goal.
    fn miss(&mut self, goal: &ShotGoal<V>, velocity: V) -> f32;

    /// Whether it is certain to meet it.
    fn is_certain(&mut self, goal: &ShotGoal<V>, velocity: V) -> bool;
}

struct SceneTrials<'a, 'b, W: Backend> {
    world: &'a mut W,
    coverage: Coverage<'a, W>,
    character: Option<CharacterShot<'b, W::Vector>>,
    ticks: usize,
}

impl<V: Vector, W: Backend<Vector = V>> SceneTrials<'_, '_, W> {
    fn miss_of(&self, goal: &ShotGoal<V>, path: &Trajectory<V>) -> f32 {
        goal.miss_of_path(path, self.world.body(0).0, self.world.tick_length())
    }
}

impl<V: Vector, W: Backend<Vector = V>> Trials<V> for SceneTrials<'_, '_, W> {
    fn miss(&mut self, goal: &ShotGoal<V>, velocity: V) -> f32 {
        if let Some(character) = &mut self.character {
            let path =
                character.predict(self.world, self.coverage.reborrow(), velocity, self.ticks);
            return self.miss_of(goal, &path);
        }
        let tick_length = self.world.tick_length();
        // Each outdated simulation has added a body to the world, so this ends.
        loop {
            let coverage = self.coverage.reborrow();
            let simulation = (self.world).simulate(coverage, velocity, Perturbation::None);
            if let Some(miss) = goal.miss_of_simulation(simulation, tick_length, self.ticks) {
                return miss;
            }
        }
    }

    fn is_certain(&mut self, goal: &ShotGoal<V>, velocity: V) -> bool {
        // A character's trial has allowed for doubt already.
        self.character.is_some() || {
            let path = certainty::predict(self.world, &mut self.coverage, velocity, self.ticks);
            self.miss_of(goal, &path) == 0.0
        }
    }
}

impl<V: Vector> ShotSearch<V> {
    /// A search for launches from `start` that are no faster than `max_speed`.
    pub fn new(goal: ShotGoal<V>, start: V, mut directions: Directions<V>, max_speed: f32) -> Self {
        // So that the straight shot is among the first.
        let aim = goal.struck.map_or(goal.point, |(_, place)| place) - start;
        let [x, y, up] = directions.axes;
        let turn = Vec2::new(aim.dot(x), aim.dot(y)).normalize_or(Vec2::X);
        directions.axes = [x * turn.x + y * turn.y, y * turn.x - x * turn.y, up];
        let mut cells = Cells::default();
        cells.cover(Some(directions.loft));
        if directions.is_loft_free {
            cells.cover(None);
        }
        Self {
            goal,
            directions,
            max_speed,
            cells,
            hits: Vec::new(),
            shots: Vec::new(),
            trials: 0,
            is_finished: false,
        }
    }

    /// Tries about `count` more launches, for `ticks` ticks each, and says whether the search is
    /// over. The first body of `world` is shot: a rigid one, unless there is a `character`.
    pub fn advance<W: Backend<Vector = V>>(
        &mut self,
        (mut world, query): (W, &mut dyn SceneQuery<W>),
        character: Option<CharacterShot<V>>,
        ticks: usize,
        count: usize,
    ) -> bool {
        let mut regions = Vec::new();
        let mut coverage = Coverage::new(query, &mut regions);
        if self.goal.stop_at_areas != 0 {
            let mut found = Vec::new();
            let mut clearance = world.clearance(coverage.reborrow(), 0.0);
            clearance.find_areas(self.goal.point, &mut found);
            self.goal.areas_at_point = found.iter().map(|area| area.id).collect();
        }
        let mut trials = SceneTrials {
            world: &mut world,
            coverage,
            character,
            ticks,
        };
        let end = self.trials.saturating_add(count);
        while !self.is_finished && self.trials < end {
            self.take_step(&mut trials, MAX_TRIALS.min(MAX_TOTAL_TICKS / ticks.max(1)));
        }
        self.is_finished
    }

    /// The launch velocities found so far, the most forgiving first.
    pub fn shots(&self) -> impl Iterator<Item = V> {
        self.shots.iter().map(|shot| self.velocity(shot.0))
    }

    /// The greatest speed that it tries.
    pub fn max_speed(&self) -> f32 {
        self.max_speed
    }

    fn take_step(&mut self, trials: &mut dyn Trials<V>, max_trials: usize) {
        if let Some(cell) = self.cells.untried.pop() {
            match self.miss(trials, cell.centre) {
                0.0 => self.hits.push(cell.centre),
                miss => self.cells.note(cell, miss),
            }
        } else if self.shots.len() < MAX_SHOTS
            && (self.trials < max_trials || self.shots.is_empty())
            && let Some(hit) = self.take_likeliest_hit()
        {
            self.look_into(trials, hit);
        } else if self.shots.len() == MAX_SHOTS
            || self.trials >= max_trials
            || (self.trials >= ENOUGH_TRIALS && !self.shots.is_empty())
        {
            self.is_finished = true;
        } else {
            let mut cells = std::mem::take(&mut self.cells);
            cells.divide(|launch| self.is_new(launch));
            self.is_finished = cells.untried.is_empty();
            self.cells = cells;
        }
    }

    /// The new hit that has most others near it.
    fn take_likeliest_hit(&mut self) -> Option<Launch> {
        let mut hits = std::mem::take(&mut self.hits);
        hits.retain(|&hit| self.is_new(hit));
        let directions: Vec<V> = hits.iter().map(|&hit| self.direction(hit)).collect();
        let best = (0..hits.len()).max_by_key(|&index| {
            let is_near = |other: &&V| other.dot(directions[index]) > NEIGHBOUR;
            directions.iter().filter(is_near).count()
        });
        let hit = best.map(|index| hits.swap_remove(index));
        self.hits = hits;
        hit
    }

    fn look_into(&mut self, trials: &mut dyn Trials<V>, hit: Launch) {
        let (rating, middle) = self.rate(trials, hit);
        let mut choices = vec![(hit, rating)];
        if rating > 0 && self.is_new(middle) && self.miss(trials, middle) == 0.0 {
            let middle = (middle, self.rate(trials, middle).0);
            choices.insert(usize::from(middle.1 < rating), middle);
        }
        let is_certain = |shot: &(Launch, _)| trials.is_certain(&self.goal, self.velocity(shot.0));
        if let Some(shot) = choices.into_iter().find(is_certain) {
            let place = self.shots.partition_point(|other| other.1 >= shot.1);
            self.shots.insert(place, shot);
        }
    }

    /// With how many of [`ERRORS`] a hit still hits, and the middle of those launches.
    fn rate(&mut self, trials: &mut dyn Trials<V>, hit: Launch) -> (usize, Launch) {
        // The golden angle spreads the errors evenly round the launch.
        const TURN: f32 = 2.399_963;
        let (mut rating, mut range, mut size) = (0, [hit; 2], LEAST_ERROR);
        size.y *= f32::from(self.directions.is_loft_free && hit.y != self.directions.loft);
        for index in 0..ERRORS {
            let way = trig::direction(index as f32 * TURN);
            let launch = hit + size * Vec3::new(way.x, way.x * way.y * 2.0, way.y);
            if self.miss(trials, launch) == 0.0 {
                (rating, range) = (rating + 1, [range[0].min(launch), range[1].max(launch)]);
            }
            size *= ERROR_GROWTH;
        }
        (rating, range[0].midpoint(range[1]))
    }

    fn miss(&mut self, trials: &mut dyn Trials<V>, launch: Launch) -> f32 {
        self.trials += 1;
        trials.miss(&self.goal, self.velocity(launch))
    }

    fn is_new(&self, launch: Launch) -> bool {
        let direction = self.direction(launch);
        (self.shots.iter()).all(|shot| self.direction(shot.0).dot(direction) < SAME_SHOT)
    }

    fn direction(&self, launch: Launch) -> V {
        let [ahead, aside, up] = self.directions.axes;
        let [heading, elevation] = [launch.x, launch.y].map(trig::direction);
        (ahead * heading.x + aside * heading.y) * elevation.x + up * elevation.y
    }

    fn velocity(&self, launch: Launch) -> V {
        // Rounding must not take it past the limit.
        self.direction(launch) * (launch.z.clamp(0.0, 1.0 - 1e-6) * self.max_speed)
    }
}
