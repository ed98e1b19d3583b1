//! Runs a shot, records it, and works out how far it can be trusted.

use glam::Vec3;

use super::contact::{Meeting, Other};
use super::simulation::Simulation;
use super::{Engine, Explorer, World};
use crate::prediction::{Contact, Path, Track};

/// Certainty ends when the two runs of a shot are this far apart, in metres.
const TOLERANCE: f32 = 1e-3;

/// The second run starts off by about the engine's own rounding error, in metres.
const NUDGE: Vec3 = Vec3::new(6e-6, 0.0, -8e-6);

/// Where the first of the world's balls goes in `ticks` ticks, and those that it sets moving.
///
/// From the first contact on, the shot is run twice. The second run is nudged by a hair, and takes
/// contacts in the opposite order. Where the two part, the real engine could go either way.
pub fn predict(world: &mut World, ticks: usize, explorer: &mut Explorer) -> Path<Vec3> {
    let mut run = Simulation::default();
    let mut second: Option<Simulation> = None;
    let mut recorder = Recorder::new(ticks);
    let mut certain_ticks = None;
    run.catch_up(world);
    recorder.catch_up(world, 0);
    for tick in 1..=ticks {
        let mut has_looked = false;
        for (index, motion) in run.motions.iter().enumerate().filter(|(_, m)| !m.asleep) {
            let reach = world.balls[index].outer_radius + motion.velocity.length() * world.step;
            has_looked |= explorer.cover(world, motion.position, reach, motion.velocity);
        }
        if has_looked {
            run.catch_up(world);
            recorder.catch_up(world, tick - 1);
            second.iter_mut().for_each(|second| second.catch_up(world));
            if !explorer.is_complete {
                certain_ticks.get_or_insert(tick);
            }
        }
        run.tick(world);
        if !run.motions.iter().all(|motion| motion.position.is_finite()) {
            certain_ticks.get_or_insert(tick);
            break;
        }
        recorder.record(&run, world, tick);
        if certain_ticks.is_none() {
            match &mut second {
                Some(second) => second.tick(world),
                None if world.balls.len() > 1
                    || world.zones.len() > 1
                    || !run.meetings.is_empty() =>
                {
                    second = Some(replay(world, tick));
                }
                None => {}
            }
            let is_unsure = |index: usize| {
                let position = run.motions[index].position;
                let has_parted = |other: &Simulation| {
                    other.is_doubtful(index)
                        || position.distance_squared(other.motions[index].position)
                            > TOLERANCE * TOLERANCE
                };
                run.is_doubtful(index) || second.as_ref().is_some_and(has_parted)
            };
            if recorder.shot_balls().any(is_unsure) {
                certain_ticks = Some(tick);
            }
        }
        let is_over = |run: &Simulation| run.motions.iter().all(|motion| motion.asleep);
        if is_over(&run) && (certain_ticks.is_some() || second.as_ref().is_none_or(is_over)) {
            break;
        }
    }
    recorder.finish(certain_ticks.unwrap_or(ticks + 1))
}

/// The second run, brought from the launch up to `tick`.
fn replay(world: &World, tick: usize) -> Simulation {
    let mut second = Simulation::default();
    second.catch_up(world);
    second.is_contrary = true;
    // Jolt finds contacts by iteration, which is less exact than Godot Physics' closed forms.
    let scale = match world.engine {
        Engine::Godot(_) => 1.0,
        Engine::Jolt(_) => 3.0,
    };
    second.motions[0].position += NUDGE * scale * world.balls[0].free_axes;
    (0..tick).for_each(|_| second.tick(world));
    second
}

/// Each ball's way so far.
struct Recorder {
    ticks: usize,
    tracks: Vec<Track<Vec3>>,
    /// Whether each has been hit by the shot, directly or not.
    is_shot: Vec<bool>,
    /// Each ball and collider that have touched, with the last tick and normal at which they did.
    touching: Vec<(usize, u64, usize, Vec3)>,
}

impl Recorder {
    fn new(ticks: usize) -> Self {
        Self {
            ticks,
            tracks: Vec::new(),
            is_shot: vec![true],
            touching: Vec::new(),
        }
    }

    fn catch_up(&mut self, world: &World, tick: usize) {
        for ball in &world.balls[self.tracks.len()..] {
            let mut positions = Vec::with_capacity(self.ticks + 1);
            positions.resize(tick + 1, ball.motion.position);
            self.tracks.push(Track {
                body: ball.id,
                positions,
                contacts: Vec::new(),
            });
        }
        self.is_shot.resize(self.tracks.len(), false);
    }

    fn shot_balls(&self) -> impl Iterator<Item = usize> {
        (0..self.is_shot.len()).filter(|&index| self.is_shot[index])
    }

    fn record(&mut self, run: &Simulation, world: &World, tick: usize) {
        for (track, motion) in self.tracks.iter_mut().zip(&run.motions) {
            track.positions.push(motion.position);
        }
        // A rolling ball may hop clear for a tick or two.
        self.touching.retain(|touch| touch.2 + 3 >= tick);
        for &Meeting { ball, other, touch } in &run.meetings {
            let (point, normal) = (touch.point, touch.normal);
            match other {
                Other::Solid(index) => {
                    let solid = &world.solids[index];
                    if !solid.placed.is_back(&touch) {
                        self.touch(run, ball, solid.collider, tick, point, normal);
                    }
                }
                Other::Ball(index) => {
                    let is_shot = self.is_shot[ball] || self.is_shot[index];
                    (self.is_shot[ball], self.is_shot[index]) = (is_shot, is_shot);
                    self.touch(run, ball, world.balls[index].id, tick, point, normal);
                    self.touch(run, index, world.balls[ball].id, tick, point, -normal);
                }
            }
        }
    }

    fn touch(
        &mut self,
        run: &Simulation,
        ball: usize,
        collider: u64,
        tick: usize,
        position: Vec3,
        normal: Vec3,
    ) {
        let known = self
            .touching
            .iter_mut()
            .find(|known| (known.0, known.1) == (ball, collider) && known.3.dot(normal) > 0.9);
        if let Some(known) = known {
            (known.2, known.3) = (tick, normal);
            return;
        }
        // In range is not yet touching: Jolt looks ahead, and a ball may be leaving.
        let (before, after) = (&run.before[ball], &run.motions[ball]);
        if (after.velocity - before.velocity).dot(normal) > 1e-3 {
            self.tracks[ball].contacts.push(Contact {
                tick,
                position,
                normal,
                body_position: before.position,
                collider,
            });
        } else if tick > 1 || after.velocity.dot(normal) > 0.05 {
            return;
        }
        self.touching.push((ball, collider, tick, normal));
    }

    fn finish(self, certain_ticks: usize) -> Path<Vec3> {
        let mut tracks = (self.tracks.into_iter().zip(self.is_shot))
            .filter_map(|(track, is_shot)| is_shot.then_some(track))
            .map(|mut track| {
                let last = track.positions[track.positions.len() - 1];
                track.positions.resize(self.ticks + 1, last);
                track
            });
        let Some(own) = tracks.next() else {
            return Path::default();
        };
        Path {
            positions: own.positions,
            contacts: own.contacts,
            others: tracks.collect(),
            certain_ticks,
        }
    }
}
