//! A swarm's state without a bind, which costs several times what a call on one member does.

use std::cell::RefCell;

use super::{Swarm2D, SwarmState};
use crate::runtime::prelude::*;
use crate::runtime::shared::WeakShared;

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

#[cold]
fn remember(swarm: &Gd<Swarm2D>) -> Shared<SwarmState> {
    let state = Swarm2D::state_of(swarm);
    RECENT.with_borrow_mut(|recent| {
        recent.truncate(REMEMBERED - 1);
        recent.insert(0, (swarm.instance_id_unchecked(), state.downgrade()));
    });
    state
}
