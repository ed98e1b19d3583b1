//! Firing one volley, past the `firing` signal's handlers.

use arcade_motion_core::swarm::{Shot, ShotStyle, SpawnError};
use glam::Vec2;

use super::design::Sighting;
use super::state::EmitterState;
use super::volley::{Draft, SwarmVolley};
use crate::nodes::swarm::SwarmState;
use crate::nodes::swarm::methods::channels;
use crate::runtime::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum When {
    /// At a script's call.
    Now,
    /// By the emitter's timer, this many seconds into the swarm's coming step.
    Later(f64),
}

pub enum Outcome {
    /// With the members' ids, if it was fired now.
    Fired(Vec<i64>),
    Cancelled,
}

/// Fires the emitter's next volley, to which spin has added `turn`. `watched` is the emitter, if
/// handlers are to see the volley first. Nothing may be borrowed.
pub fn fire(
    this: &Shared<EmitterState>,
    watched: Option<&mut Gd<Node2D>>,
    swarm: &Shared<SwarmState>,
    (sighting, turn): (Sighting, f32),
    when: When,
) -> Result<Outcome, SpawnError> {
    let mut guard = this.borrow_mut();
    let state = &mut *guard;
    let (mut design, index) = (state.design, state.gun.counter.in_burst);
    state.gun.counter.in_burst = index.saturating_add(u32::from(when != When::Now));
    // Before the volley is worked out, which may be millions of shots.
    swarm.borrow().swarm.check_room(design.volley.size())?;
    // A swarm with local coordinates scales speeds itself, and these go with them.
    let space = swarm.borrow().swarm.members.space();
    let scale = space.map_or(1.0, |space| space.matrix2.determinant().abs().sqrt());
    design.volley.muzzle_distance *= scale;
    let mut curve = state.curve_points(design.volley.count);
    curve.iter_mut().for_each(|point| *point *= scale);
    let volley = state.gun.volley(&design, &curve, &sighting, turn);
    let mut shots = std::mem::take(&mut state.shots);
    volley.write_shots(&mut shots);
    let (mut members, mut colors) = (state.members.clone(), PackedColorArray::new());
    drop(guard);

    let mut gun = volley.gun();
    if let Some(node) = watched {
        let shown = SwarmVolley::of(Draft::new(index, &shots, members));
        node.call_thread_safe("emit_signal", vslice!["firing", shown]);
        let draft = SwarmVolley::state_of(&shown).borrow().clone();
        if draft.is_cancelled || !draft.is_consistent() {
            return Ok(Outcome::Cancelled);
        }
        // Members that a handler has put somewhere else have not come there from the gun.
        gun = gun.filter(|_| !draft.has_moved(&shots));
        draft.write_shots(&mut shots);
        (members, colors) = (draft.members, draft.colors.0);
    }

    let mut state = this.borrow_mut();
    let swarm = &mut *swarm.borrow_mut();
    let style = state.style(swarm, &members);
    let fired = add(swarm, gun, &shots, style, colors.as_slice(), when);
    state.shots = shots;
    fired.map(Outcome::Fired)
}

/// `colors` is empty, or has one for each shot.
fn add(
    swarm: &mut SwarmState,
    gun: Option<Vec2>,
    mut shots: &[Shot],
    mut style: ShotStyle,
    colors: &[Color],
    when: When,
) -> Result<Vec<i64>, SpawnError> {
    let (swarm, mut ids) = (&mut swarm.swarm, Vec::new());
    swarm.check_room(shots.len())?;
    let mut runs_of_one_color = colors.chunk_by(|a, b| a == b);
    while !shots.is_empty() {
        let mut count = shots.len();
        if let Some(run) = runs_of_one_color.next() {
            (count, style.appearance.color) = (run.len(), channels(run[0]));
        }
        let alike;
        (alike, shots) = shots.split_at(count);
        match when {
            When::Now => ids.extend(swarm.fire(gun, alike, style)?.iter().map(|id| id.0)),
            When::Later(delay) => swarm.fire_later(gun, alike, style, delay)?,
        }
    }
    Ok(ids)
}
