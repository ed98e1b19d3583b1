//! Runs a shot, records it, and works out how far it can be trusted.

use glam::Vec3;

use super::contact::{Meeting, Other};
use super::simulation::{Guess, Simulation, TOLERANCE};
use super::{Engine, Explorer, World};
use crate::predict::{Contact, Path, Track};

/// A trial run starts off by about the engine's own rounding error, in metres.
const NUDGE: Vec3 = Vec3::new(6e-6, 0.0, -8e-6);

/// Where the first of the world's balls goes in `ticks` ticks, and those that it sets moving.
///
/// From the first contact on, the shot is run again, nudged by a hair and with every choice that
/// can't be known made the other way. Once two contacts coincide it is run a third time. Where
/// the runs part, the real engine could go either way.
pub fn predict(world: &mut World, ticks: usize, explorer: &mut Explorer) -> Path<Vec3> {
    let mut run = Simulation::default();
    let mut trials: Vec<Simulation> = Vec::new();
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
            trials.iter_mut().for_each(|trial| trial.catch_up(world));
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
            trials.iter_mut().for_each(|trial| trial.tick(world));
            let has_choices =
                world.balls.len() > 1 || world.zones.len() > 1 || !run.meetings.is_empty();
            if trials.is_empty() && has_choices {
                trials.push(replay(world, tick, Guess::Contrary));
            }
            if trials.len() == 1 && run.meetings.windows(2).any(is_coupled) {
                trials.push(replay(world, tick, Guess::Hasty));
            }
            let is_unsure = |index: usize| {
                let position = run.motions[index].position;
                let has_parted = |other: &Simulation| {
                    other.is_doubtful(index)
                        || position.distance_squared(other.motions[index].position)
                            > TOLERANCE * TOLERANCE
                };
                run.is_doubtful(index) || trials.iter().any(has_parted)
            };
            if recorder.shot_balls().any(is_unsure) {
                certain_ticks = Some(tick);
            }
        }
        let is_over = |run: &Simulation| run.motions.iter().all(|motion| motion.asleep);
        if is_over(&run) && (certain_ticks.is_some() || trials.iter().all(is_over)) {
            break;
        }
    }
    Path {
        first_field: run.first_field,
        ..recorder.finish(certain_ticks.unwrap_or(ticks + 1))
    }
}

fn is_coupled(pair: &[Meeting]) -> bool {
    pair[0].ball == pair[1].ball
        || pair
            .iter()
            .any(|meeting| matches!(meeting.other, Other::Ball(_)))
}

/// A trial run, brought from the launch up to `tick`.
fn replay(world: &World, tick: usize, guess: Guess) -> Simulation {
    let mut trial = Simulation::default();
    trial.catch_up(world);
    trial.guess = guess;
    // Jolt finds contacts by iteration, which is less exact than Godot Physics' closed forms.
    let scale = match world.engine {
        Engine::Godot(_) => 1.0,
        Engine::Jolt(_) => 3.0,
    };
    let nudge = if guess == Guess::Hasty {
        NUDGE.cross(Vec3::Y)
    } else {
        NUDGE
    };
    trial.motions[0].position += nudge * scale * world.balls[0].free_axes;
    (0..tick).for_each(|_| trial.tick(world));
    trial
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
        if run.meetings.is_empty() {
            return;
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
            first_field: None,
        }
    }
}
