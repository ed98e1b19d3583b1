//! What a shot has to do, and how near one comes to doing it.

use crate::math::Vector;
use crate::predict::{AreaEntry, Simulation, TickOutcome, Trajectory};

/// Arriving too fast counts as missing by the distance that the excess covers in this many seconds.
const EXCESS_TIME: f32 = 0.2;

/// What a shot has to do.
#[derive(Clone, Debug)]
pub struct ShotGoal<V> {
    /// Where a body has to get to.
    pub point: V,
    /// How near to that it has to be, at the end of some tick.
    pub radius: f32,
    /// How fast it may then be going.
    pub arrival_speed: f32,
    /// The id of that body and where it is now, unless it is the one that is shot.
    pub struck: Option<(u64, V)>,
    /// Neither it nor the shot may enter an area on these layers first.
    pub stop_at_areas: u32,
    /// The ids of the areas at the point, which it has to enter.
    pub areas_at_point: Vec<u64>,
}

/// How near a flight has come to a goal so far.
struct Approach<'a, V> {
    goal: &'a ShotGoal<V>,
    tick_length: f32,
    /// Where the body that has to arrive was last.
    last: V,
    /// The least distance outside the goal's radius.
    miss: f32,
    /// The square of the least distance between the shot and a body that it has yet to strike.
    gap_squared: f32,
}

impl<'a, V: Vector> Approach<'a, V> {
    fn new(goal: &'a ShotGoal<V>, tick_length: f32, start: V) -> Self {
        let last = goal.struck.map_or(start, |(_, place)| place);
        Self {
            goal,
            tick_length,
            last,
            miss: f32::MAX,
            gap_squared: goal.struck.map_or(0.0, |_| f32::MAX),
        }
    }

    /// Takes in one tick: where the shot is, and where the goal's body is if that has been struck.
    /// Returns whether the goal is still to be met.
    #[inline]
    fn follow(&mut self, shot: V, struck: Option<V>) -> bool {
        let position = match (self.goal.struck, struck) {
            (None, _) => shot,
            (_, Some(position)) => {
                self.gap_squared = 0.0;
                position
            }
            (Some((_, place)), None) => {
                self.gap_squared = self.gap_squared.min((shot - place).dot(shot - place));
                return true;
            }
        };
        let stride = position - std::mem::replace(&mut self.last, position);
        let outside = ((position - self.goal.point).length() - self.goal.radius).max(0.0);
        if outside < self.miss {
            let excess = (stride.length() / self.tick_length - self.goal.arrival_speed).max(0.0);
            self.miss = self.miss.min(outside + excess * EXCESS_TIME);
        }
        self.miss > 0.0
    }

    /// Zero if the goal was met. Any shot that moves the body the right way counts as nearer than
    /// one that fails to strike it.
    fn miss(&self) -> f32 {
        match self.goal.struck {
            Some((_, place)) if self.gap_squared > 0.0 => {
                (place - self.goal.point).length() + self.gap_squared.sqrt()
            }
            _ => self.miss,
        }
    }
}

impl<V: Vector> ShotGoal<V> {
    /// Whether the certain part of `path` meets the goal. `shot` is the id of its own body.
    pub fn is_met_by(&self, path: &Trajectory<V>, shot: u64, tick_length: f32) -> bool {
        self.miss_of_path(path, shot, tick_length) == 0.0
    }

    fn is_ended_by(&self, entry: &AreaEntry, shot: u64) -> bool {
        entry.layer & self.stop_at_areas != 0
            && match entry.body == self.struck.map_or(shot, |(id, _)| id) {
                true => !self.areas_at_point.contains(&entry.area),
                false => entry.body == shot,
            }
    }

    /// How far the certain part of `path` is from meeting the goal.
    pub(super) fn miss_of_path(&self, path: &Trajectory<V>, shot: u64, tick_length: f32) -> f32 {
        let body = self.struck.map_or(shot, |(id, _)| id);
        let stop = path
            .areas
            .iter()
            .find(|entry| self.is_ended_by(entry, shot));
        let end = (path.certain_ticks).min(stop.map_or(usize::MAX, |entry| entry.tick + 1));
        let track = path.track_of(body);
        let mut approach = Approach::new(self, tick_length, path.positions[0]);
        (1..end).all(|tick| {
            let struck = track.map(|track| track.positions[tick]);
            approach.follow(path.positions[tick], struck)
        });
        approach.miss()
    }

    /// The same for a simulation alone, which is quicker and says nothing of certainty. It is
    /// `None` if the simulation turns out to be outdated.
    pub(super) fn miss_of_simulation(
        &self,
        mut simulation: impl Simulation<V>,
        tick_length: f32,
        ticks: usize,
    ) -> Option<f32> {
        let mut approach = Approach::new(self, tick_length, simulation.position(0));
        let mut index = None;
        while simulation.coast(ticks, |_, shot| approach.follow(shot, None))
            && simulation.tick() < ticks
            && simulation.is_moving()
        {
            match simulation.step() {
                TickOutcome::Outdated => return None,
                TickOutcome::Stepped if simulation.unsure_from() > simulation.tick() => {}
                _ => break,
            }
            if let (Some((id, _)), None) = (self.struck, index) {
                index = (simulation.rigid_bodies())
                    .find(|&body| simulation.is_struck(body) && simulation.start_of(body).0 == id);
            }
            let struck = index.map(|body| simulation.position(body));
            let ends = |entry| self.is_ended_by(entry, simulation.start_of(0).0);
            if !approach.follow(simulation.position(0), struck)
                || simulation.areas().iter().any(ends)
            {
                break;
            }
        }
        Some(approach.miss())
    }
}
