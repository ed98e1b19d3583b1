//! A swarm's state without a bind, which costs several times what a call on one member does.

use std::cell::RefCell;

use arcade_motion_core::swarm::Swarm;
use glam::Affine2;

use super::{Swarm2D, SwarmState};
use crate::runtime::prelude::*;
use crate::runtime::shared::WeakShared;
use crate::runtime::ticker;

const REMEMBERED: usize = 16;

thread_local! {
    /// The swarms that this thread has called last.
    static RECENT: RefCell<Vec<(InstanceId, WeakShared<SwarmState>)>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub fn state(swarm: &Gd<Swarm2D>) -> Shared<SwarmState> {
    let id = swarm.instance_id_unchecked();
    let known = RECENT.with_borrow(|recent| recent.iter().find(|entry| entry.0 == id)?.1.upgrade());
    known.unwrap_or_else(|| remember(swarm))
}

/// For a call that takes or gives global values. A script may have moved the swarm just before.
#[inline]
pub fn read<R>(swarm: &Gd<Swarm2D>, act: impl FnOnce(&SwarmState) -> R) -> R {
    let shared = state(swarm);
    let mut state = shared.borrow();
    if state.local_coords
        && let Some(transform) = new_transform(swarm, &state)
    {
        drop(state);
        shared.borrow_mut().swarm.members.set_space(Some(transform));
        state = shared.borrow();
    }
    act(&state)
}

/// As [`read`], for a call that changes something.
#[inline]
pub fn write<R>(swarm: &Gd<Swarm2D>, act: impl FnOnce(&mut SwarmState) -> R) -> R {
    let shared = state(swarm);
    let mut state = shared.borrow_mut();
    if state.local_coords
        && let Some(transform) = new_transform(swarm, &state)
    {
        state.swarm.members.set_space(Some(transform));
    }
    act(&mut state)
}

/// As [`write`], for a call that removes members. A script may have connected `removed` just before.
#[inline]
pub fn remove<R>(swarm: &Gd<Swarm2D>, act: impl FnOnce(&mut Swarm) -> R) -> R {
    write(swarm, |state| {
        if !state.swarm.settings.reports_removals && ticker::moment().is_some() {
            state.swarm.settings.reports_removals =
                state.signals.has_removal_listener(swarm.upcast_ref());
        }
        act(&mut state.swarm)
    })
}

/// Other threads may not read the node, and go by where it last was.
#[cold]
fn new_transform(swarm: &Gd<Swarm2D>, state: &SwarmState) -> Option<Affine2> {
    let transform = ticker::moment().map(|_| swarm.get_global_transform().glam());
    transform.filter(|_| transform != state.swarm.members.space())
}

#[cold]
fn remember(swarm: &Gd<Swarm2D>) -> Shared<SwarmState> {
    let state = Swarm2D::state_of(swarm);
    RECENT.with_borrow_mut(|recent| {
        recent.truncate(REMEMBERED - 1);
        recent.insert(0, (swarm.instance_id_unchecked(), state.downgrade()));
    });
    state
}
