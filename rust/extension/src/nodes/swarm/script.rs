//! Asking the scripts of a swarm's `MotionScript`s where its members go.

use super::state::SwarmState;
use crate::resources::ask_script;
use crate::runtime::prelude::*;

/// Call it before a step. Nothing is borrowed while a script runs, so it may use the swarm.
pub fn ask_scripts(this: &Shared<SwarmState>, frame: &Frame) {
    let (calls, delta) = {
        let state = &mut *this.borrow_mut();
        let delta = frame.delta * f64::from(state.swarm.settings.time_scale);
        if delta == 0.0 || state.swarm.members.is_empty() {
            return;
        }
        state.motions.refresh(&mut state.swarm, Some(frame.number));
        (
            state
                .swarm
                .script_calls(&|number| state.targets.position_of(number)),
            delta,
        )
    };
    for call in calls {
        if let Some(velocities) = ask_script(call.slot, &call.input, delta) {
            this.borrow_mut().swarm.answer_script(&call, &velocities);
        }
    }
}
