//! Flocks of movers that share a `MotionFlock`.
//!
//! Each mover records its position after it moves. The first to step in the next pass works out the nudges of
//! all who did, so every one of them sees the same moment.

use std::sync::Arc;

use arcade_motion_core::motion::{Flock, Neighbours, Program};
use glam::Vec2;
use godot::obj::InstanceId;

use crate::runtime::lock::Lock;
use crate::runtime::registry::Registry;
use crate::runtime::ticker::Frame;

#[derive(Default)]
struct FlockBuffer {
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    nudges: Vec<Vec2>,
    neighbours: Neighbours,
    /// The pass that is being recorded, and the one that `nudges` is for.
    pass: u64,
    nudged_pass: u64,
}

/// The resource, the world, and whether the movers step in the physics pass.
type Key = (u64, Option<InstanceId>, bool);

thread_local! {
    static BUFFERS: Registry<Key, FlockBuffer> = Registry::default();
}

impl FlockBuffer {
    fn open(&mut self, flock: &Flock, pass: u64) {
        if self.pass == pass {
            return;
        }
        self.nudged_pass = std::mem::replace(&mut self.pass, pass);
        self.nudges.resize(self.positions.len(), Vec2::ZERO);
        let store = |index, nudge| self.nudges[index] = nudge;
        self.neighbours
            .nudges(flock, &self.positions, &self.velocities, store);
        self.positions.clear();
        self.velocities.clear();
    }
}

struct Membership {
    key: Key,
    buffer: Arc<Lock<FlockBuffer>>,
    /// The pass that it was last recorded in, and its place in the buffer then.
    entry: Option<(u64, usize)>,
}

/// One mover's flocks, in the order of its program's.
#[derive(Default)]
pub struct Flocking(Vec<Membership>);

impl Flocking {
    /// Writes this mover's nudges into its memory.
    #[inline]
    pub fn sense(
        &mut self,
        program: &Program,
        state: &mut [u32],
        world: Option<InstanceId>,
        frame: &Frame,
    ) {
        let mut count = 0;
        for (flock, slot) in program.flocks() {
            let key = (flock.identity, world, frame.is_physics);
            if self
                .0
                .get(count)
                .is_none_or(|membership| membership.key != key)
            {
                self.0.truncate(count);
                let buffer = BUFFERS.with(|buffers| buffers.share(key));
                self.0.push(Membership {
                    key,
                    buffer,
                    entry: None,
                });
            }
            let mut buffer = self.0[count].buffer.borrow_mut();
            buffer.open(flock, frame.number);
            let entry = self.0[count]
                .entry
                .filter(|&(pass, _)| pass == buffer.nudged_pass);
            Program::set_nudge(
                state,
                slot,
                entry.map_or(Vec2::ZERO, |(_, place)| buffer.nudges[place]),
            );
            count += 1;
        }
        self.0.truncate(count);
    }

    /// Follows [`sense`](Self::sense), once the mover has stepped.
    #[inline]
    pub fn record(&mut self, position: Vec2, velocity: Vec2) {
        for membership in &mut self.0 {
            let mut buffer = membership.buffer.borrow_mut();
            membership.entry = Some((buffer.pass, buffer.positions.len()));
            buffer.positions.push(position);
            buffer.velocities.push(velocity);
        }
    }
}
