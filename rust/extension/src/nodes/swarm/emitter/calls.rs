//! What scripts call on a `SwarmEmitter2D`.

use std::f32::consts::FRAC_PI_2;

use arcade_motion_core::bulletml::MOST_RUNS;
use arcade_motion_core::math::trig;
use glam::{Affine2, Vec2};
use godot::classes::WorkerThreadPool;
use godot::init::is_main_thread;

use super::design::{Gun, Sighting};
use super::firing::{self, Outcome, When};
use super::{NO_SWARM, SwarmEmitter2D};
use crate::nodes::swarm::lookup;
use crate::nodes::swarm::methods::admitted;
use crate::runtime::prelude::*;
use crate::runtime::ticker;

#[godot_api(secondary)]
impl SwarmEmitter2D {
    /// Fires one volley now, whether or not it is [member emitting], and returns the members' ids.
    /// With a [member pattern], it starts one more run in the next frame, and returns no ids.
    /// Call it from the main thread or from a process thread group.
    #[func(gd_self)]
    fn fire(this: Gd<Self>) -> PackedInt64Array {
        Self::fire_from(this, "SwarmEmitter2D.fire", None).unwrap_or_default()
    }

    /// Like [method fire], but from a global position and along a global angle, whatever the
    /// emitter's own place, target and spin. So one emitter can serve many guns or explosions.
    /// A [member pattern] is turned to play along the angle, and still aims at its target.
    #[func(gd_self)]
    fn fire_at(this: Gd<Self>, position: Vector2, angle: f32) -> PackedInt64Array {
        let is_valid = accepts(
            "SwarmEmitter2D.fire_at: position",
            &position,
            limits::SIGNED,
        ) && accepts("SwarmEmitter2D.fire_at: angle", &angle, limits::ANGLE);
        let place = Some((position.glam(), angle));
        let ids = is_valid.then(|| Self::fire_from(this, "SwarmEmitter2D.fire_at", place));
        ids.flatten().unwrap_or_default()
    }

    /// Turns [member emitting] on, and starts its timer, its spin, its count of [member volleys] and
    /// its random numbers afresh. Every run of [member pattern] ends. Members that it has fired fly on.
    #[func]
    fn restart(&self) {
        let mut state = self.state.borrow_mut();
        (state.gun, state.emitting) = (Gun::default(), true);
    }

    /// Like [method restart], but turns [member emitting] off. It also ends the runs that
    /// [method fire] has started.
    #[func]
    fn stop(&self) {
        let mut state = self.state.borrow_mut();
        (state.gun, state.emitting) = (Gun::default(), false);
    }
}

/// The engine runs process thread groups as group tasks. Its own check is left out of exports.
fn may_read_nodes() -> bool {
    is_main_thread() || WorkerThreadPool::singleton().get_caller_group_id() >= 0
}

impl SwarmEmitter2D {
    /// `place` is a position and an angle, if not the emitter's own.
    fn fire_from(
        this: Gd<Self>,
        subject: &str,
        place: Option<(Vec2, f32)>,
    ) -> Option<PackedInt64Array> {
        let (shared, mut node) = (Self::state_of(&this), this.upcast::<Node2D>());
        if node.is_inside_tree() {
            if ticker::moment().is_some() {
                let mut state = shared.borrow_mut();
                (state.links).update(&node, node.get_global_position().glam(), true);
                state.update_mount(&node);
            } else if !may_read_nodes() {
                log_error!(
                    "{subject} must be called from the main thread or a process thread group."
                );
                return None;
            }
        }
        let mut guard = shared.borrow_mut();
        let state = &mut *guard;
        let Some(swarm) = state.links.swarm(&node) else {
            log_error!("{subject}: {NO_SWARM}");
            return None;
        };
        // This also tells it where a script has just moved its node.
        let time_scale = lookup::read(&swarm, |swarm| swarm.swarm.settings.time_scale);
        let swarm = lookup::state(&swarm);
        state.gun.set_pattern(state.pattern.current());
        let has_pattern = state.gun.has_pattern();
        let aim = match place {
            Some((position, angle)) => {
                // A pattern plays along its y axis.
                let x_axis = trig::direction(angle - if has_pattern { FRAC_PI_2 } else { 0.0 });
                let pose = Affine2::from_cols(x_axis, x_axis.perp(), position);
                (Sighting::from(pose), 0.0)
            }
            None => {
                let sighting = state.sighting(node.get_global_transform().glam(), time_scale);
                (sighting, state.gun.timer.turn())
            }
        };
        if has_pattern && !state.gun.start_run(&state.design, &aim.0, place.is_some()) {
            log_error!(
                "{subject}: {MOST_RUNS} runs of the pattern are in progress. None was started."
            );
            return None;
        }
        drop(guard);
        let mut ids = Vec::new();
        if !has_pattern {
            // Another thread may not ask a node about its signals.
            let is_watched = ticker::moment().is_none() || node.has_connections("firing");
            let watched = is_watched.then_some(&mut node);
            match admitted(
                subject,
                firing::fire(&shared, watched, &swarm, aim, When::Now),
            )? {
                Outcome::Fired(fired) => ids = fired,
                Outcome::Cancelled => return None,
            }
        }
        if node.is_instance_valid() {
            node.call_thread_safe("emit_signal", vslice!["fired"]);
        }
        Some(ids.as_slice().into())
    }
}
