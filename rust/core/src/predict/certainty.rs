//! A rigid body's path, and how much of it can be trusted.
//!
//! Some of what decides a shot can't be read from the engine. The shot is simulated with the
//! likeliest choice of those things, then under each [`Perturbation`] that could matter. It is
//! certain for as long as the simulations agree, and meet nothing that is not modelled.

use super::{
    AreaEntry, Backend, BodyTrack, Coverage, Doubt, DoubtReason, Field, Perturbation, Simulation,
    TickOutcome, Trajectory,
};
use crate::math::Vector;

const PERTURBATIONS: [Perturbation; 2] = [Perturbation::Reversed, Perturbation::Shuffled];

/// What the likeliest simulation did.
struct Recording<V> {
    /// Of the shot and of each body that it sets moving, with that body's index.
    tracks: Vec<(usize, BodyTrack<V>)>,
    /// Nothing moves after this tick.
    last_tick: usize,
    doubt: Option<(usize, Doubt)>,
    areas: Vec<AreaEntry>,
    /// For each of [`PERTURBATIONS`].
    sensitive_from: [usize; 2],
    first_field: Option<Field<V>>,
}

pub(super) fn predict<W: Backend>(
    world: &mut W,
    coverage: &mut Coverage<W>,
    velocity: W::Vector,
    ticks: usize,
) -> Trajectory<W::Vector> {
    // Each failed attempt has added a body to the world, so this ends.
    loop {
        if let Some(path) = attempt(world, coverage, velocity, ticks) {
            return path;
        }
    }
}

/// The path, unless a body turns up that would have changed it from the start.
fn attempt<W: Backend>(
    world: &mut W,
    coverage: &mut Coverage<W>,
    velocity: W::Vector,
    ticks: usize,
) -> Option<Trajectory<W::Vector>> {
    let likeliest = world.simulate(coverage.reborrow(), velocity, Perturbation::None);
    let recording = record(likeliest, ticks)?;
    let mut end = recording.doubt.filter(|&(tick, _)| tick <= ticks);
    let certain_ticks = |end: Option<(usize, Doubt)>| end.map_or(ticks + 1, |(tick, _)| tick);
    for (perturbation, from) in PERTURBATIONS.into_iter().zip(recording.sensitive_from) {
        if from < certain_ticks(end) {
            let trial = world.simulate(coverage.reborrow(), velocity, perturbation);
            end = parting(
                trial,
                &recording,
                certain_ticks(end),
                W::TOLERANCES.certainty,
            )?
            .or(end);
        }
    }
    let mut tracks = recording.tracks.into_iter().map(|(_, track)| track);
    Some(Trajectory {
        first_field: recording.first_field,
        doubt: end.map(|(_, doubt)| doubt),
        areas: recording.areas,
        ..Trajectory::from_tracks(tracks.next()?, tracks.collect(), certain_ticks(end))
    })
}

fn record<V: Vector>(mut simulation: impl Simulation<V>, ticks: usize) -> Option<Recording<V>> {
    // In the order of the simulation's rigid bodies.
    let mut ways: Vec<Vec<V>> = Vec::new();
    loop {
        for (at, body) in simulation.rigid_bodies().enumerate() {
            if at == ways.len() {
                let way = ways.push_mut(Vec::with_capacity(ticks + 1));
                way.resize(simulation.tick(), simulation.start_of(body).1);
            }
            ways[at].push(simulation.position(body));
        }
        simulation.coast(ticks, |_, position| {
            ways[0].push(position);
            true
        });
        if simulation.tick() == ticks || !simulation.is_moving() {
            break;
        }
        match simulation.step() {
            TickOutcome::Stepped => {}
            TickOutcome::Outdated => return None,
            TickOutcome::Diverged => break,
        }
    }
    let mut tracks = Vec::new();
    for (body, mut positions) in simulation.rigid_bodies().zip(ways) {
        // A sleeper that is only brushed stays where it is.
        let moves = || positions.iter().any(|&position| position != positions[0]);
        if body == 0 || (simulation.is_struck(body) && moves()) {
            positions.resize(ticks + 1, positions[positions.len() - 1]);
            let own = simulation.contacts().iter().filter(|made| made.0 == body);
            let track = BodyTrack {
                body: simulation.start_of(body).0,
                positions,
                contacts: own.map(|made| made.1).collect(),
            };
            tracks.push((body, track));
        }
    }
    Some(Recording {
        tracks,
        last_tick: simulation.tick(),
        doubt: simulation.doubt(),
        areas: simulation.areas().to_vec(),
        sensitive_from: PERTURBATIONS.map(|perturbation| simulation.sensitive_from(perturbation)),
        first_field: simulation.first_field(),
    })
}

/// The first tick below `limit` at which `trial` parts from `recording`, and why. The outer
/// `None` is for a trial that is [`TickOutcome::Outdated`].
fn parting<V: Vector>(
    mut trial: impl Simulation<V>,
    recording: &Recording<V>,
    limit: usize,
    tolerance: f32,
) -> Option<Option<(usize, Doubt)>> {
    let agrees = |a: V, b: V| (a - b).dot(a - b) <= tolerance * tolerance;
    let shot = &recording.tracks[0].1.positions;
    while trial.tick() + 1 < limit && (trial.tick() < recording.last_tick || trial.is_moving()) {
        if trial.step() == TickOutcome::Outdated {
            return None;
        }
        let tick = trial.tick();
        let strays = |(body, track): &(usize, BodyTrack<V>)| {
            !agrees(trial.position(*body), track.positions[tick])
        };
        if let Some((_, doubt)) = trial.doubt().filter(|&(from, _)| from <= tick) {
            return Some(Some((tick, doubt)));
        }
        let stray = recording.tracks.iter().find(|track| strays(track));
        if stray.is_some() || !trial.coast(limit - 1, |tick, position| agrees(position, shot[tick]))
        {
            // The blame goes to what that body last hit.
            let mut hits = stray.unwrap_or(&recording.tracks[0]).1.contacts.iter();
            let last = hits.rfind(|hit| hit.tick <= trial.tick());
            let doubt = DoubtReason::Sensitive.at(last.map_or(0, |hit| hit.collider));
            return Some(Some((trial.tick(), doubt)));
        }
    }
    Some(None)
}
