//! A rigid body's path, and how much of it can be trusted.
//!
//! Some of what decides a shot can't be read from the engine: the order of its contacts, its sleep
//! timers, its rounding. The path is run with the likeliest guess at those, then twice more with
//! contrary ones. It is certain for as long as the three runs agree.

use glam::Vec2;

use super::run::Run;
use super::{Scenery, World};
use crate::predict::{Path, Track};

/// Runs that are further apart than this disagree, in pixels.
const TOLERANCE: f32 = 0.4;

/// One choice of all that can't be read from the engine.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guess {
    /// Whether contacts are resolved last to first.
    pub reversed: bool,
    /// Whether three or more are resolved in a mixed order.
    pub shuffled: bool,
    /// Whether still bodies that are awake are at the end of their wait for sleep.
    pub about_to_sleep: bool,
    /// Whether a body has only just come to where it is: into a one-way shape, or onto a floor.
    pub just_moved: bool,
    /// The slack that the broad phase adds between two padded boxes, in pixels.
    pub link_margin: f32,
    /// Stands for rounding, in pixels, at the start and at each hit.
    rounding: f32,
}

impl Guess {
    pub const LIKELIEST: Self = Self {
        reversed: false,
        shuffled: false,
        about_to_sleep: false,
        just_moved: false,
        link_margin: 0.19,
        rounding: 0.0,
    };

    const CONTRARY: [Self; 2] = [
        Self {
            reversed: true,
            about_to_sleep: true,
            link_margin: 0.4,
            rounding: 0.001,
            ..Self::LIKELIEST
        },
        Self {
            shuffled: true,
            just_moved: true,
            link_margin: -0.02,
            rounding: -0.001,
            ..Self::LIKELIEST
        },
    ];

    /// The rounding error in a contact's place, as a share of the size of the shape that it is on.
    /// The engine takes the normal from the two ends of a contact, so a shallow one is tilted.
    pub fn blur(&self, tick: usize) -> f32 {
        let sign = if (tick as u32).wrapping_mul(0x9E37_79B9) >> 31 == 0 {
            1.0
        } else {
            -1.0
        };
        sign * self.rounding * 1e-4
    }

    /// A shift the size of rounding errors at `position`, in a direction that varies with `seed`.
    pub fn nudge(&self, position: Vec2, seed: usize) -> Vec2 {
        const DIRECTIONS: [Vec2; 3] = [
            Vec2::new(1.0, 0.7),
            Vec2::new(-0.6, 1.0),
            Vec2::new(-0.9, -0.8),
        ];
        DIRECTIONS[seed % 3] * self.rounding * (position.abs().max_element() / 2000.0).max(1.0)
    }
}

/// Where the world's first body, which must be rigid, goes in `ticks` ticks once its velocity is
/// set to `velocity`.
pub fn predict(
    world: &mut World,
    scenery: &mut dyn Scenery,
    velocity: Vec2,
    ticks: usize,
) -> Path<Vec2> {
    // Each failed attempt has added a body to the world, so this ends.
    loop {
        if let Some(path) = attempt(world, scenery, velocity, ticks) {
            return path;
        }
    }
}

/// The path, unless a body turns up that should have been moving from the start.
fn attempt(
    world: &mut World,
    scenery: &mut dyn Scenery,
    velocity: Vec2,
    ticks: usize,
) -> Option<Path<Vec2>> {
    let mut run = Run::new(world, scenery, velocity, Guess::LIKELIEST);
    // Indexed like the run's movers.
    let mut ways: Vec<Vec<Vec2>> = Vec::new();
    loop {
        for (at, &mover) in run.movers.iter().enumerate() {
            if at == ways.len() {
                let mut way = Vec::with_capacity(ticks + 1);
                way.resize(run.tick, run.world.bodies[mover].position);
                ways.push(way);
            }
            ways[at].push(run.states[mover].position);
        }
        run.coast(ticks, |_, position| {
            ways[0].push(position);
            true
        });
        if run.tick == ticks || !run.is_moving() {
            break;
        }
        run.step();
        if run.outdated {
            return None;
        }
    }
    let mut tracks: Vec<(usize, Track<Vec2>)> = Vec::new();
    for (&mover, mut positions) in run.movers.iter().zip(ways) {
        // A sleeper that is only brushed stays where it is.
        let moves = || positions.iter().any(|&position| position != positions[0]);
        if mover == 0 || (run.states[mover].struck && moves()) {
            positions.resize(ticks + 1, run.states[mover].position);
            let contacts = run
                .contacts
                .iter()
                .filter(|made| made.0 == mover)
                .map(|made| made.1)
                .collect();
            tracks.push((
                mover,
                Track {
                    body: run.world.bodies[mover].id,
                    positions,
                    contacts,
                },
            ));
        }
    }

    let first_field = run.first_field;
    let mut certain_ticks = run.doubt().min(ticks + 1);
    if run.guessed || run.movers.len() > 1 {
        for guess in Guess::CONTRARY {
            certain_ticks = agreement(
                Run::new(world, scenery, velocity, guess),
                &tracks,
                certain_ticks,
            )?;
        }
    }
    let mut tracks = tracks.into_iter().map(|(_, track)| track);
    let Track {
        positions,
        contacts,
        ..
    } = tracks.next()?;
    Some(Path {
        positions,
        contacts,
        others: tracks.collect(),
        certain_ticks,
        first_field,
    })
}

/// The first tick below `limit` at which `run` parts from `tracks`, or else `limit`.
fn agreement(mut run: Run, tracks: &[(usize, Track<Vec2>)], limit: usize) -> Option<usize> {
    let agrees = |a: Vec2, b: Vec2| a.distance_squared(b) <= TOLERANCE * TOLERANCE;
    let shot = &tracks[0].1.positions;
    while run.tick + 1 < limit {
        run.step();
        let tick = run.tick;
        if run.outdated {
            return None;
        }
        let strays = |(mover, track): &(usize, Track<Vec2>)| {
            !agrees(run.states[*mover].position, track.positions[tick])
        };
        if run.doubt() <= tick
            || tracks.iter().any(strays)
            || !run.coast(limit - 1, |tick, position| agrees(position, shot[tick]))
        {
            return Some(run.tick);
        }
    }
    Some(limit)
}
