//! Flocks of movers that share a `MotionFlock`.
//!
//! Each mover signs in after it moves. The first to step in the next pass works out the nudges of
//! all who signed in, so every one of them sees the same moment.

use std::cell::RefCell;
use std::rc::Rc;

use arcade_motion_core::motion::{Flock, Neighbours, Program};
use glam::Vec2;
use godot::obj::InstanceId;

use crate::support::registry::Registry;
use crate::ticker::Frame;

#[derive(Default)]
struct Roll {
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    nudges: Vec<Vec2>,
    neighbours: Neighbours,
    /// The pass that is signing in, and the one that `nudges` is for.
    pass: u64,
    nudged_pass: u64,
}

/// The resource, the world, and whether the movers step in the physics pass.
type Key = (u64, Option<InstanceId>, bool);

thread_local! {
    static ROLLS: Registry<Key, Roll> = Registry::default();
}

impl Roll {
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
    roll: Rc<RefCell<Roll>>,
    /// The pass that it last signed in for, and its place on the roll then.
    ticket: Option<(u64, usize)>,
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
        memory: &mut [u64],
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
                let roll = ROLLS.with(|rolls| rolls.share(key));
                self.0.push(Membership {
                    key,
                    roll,
                    ticket: None,
                });
            }
            let mut roll = self.0[count].roll.borrow_mut();
            roll.open(flock, frame.number);
            let ticket = self.0[count]
                .ticket
                .filter(|&(pass, _)| pass == roll.nudged_pass);
            Program::set_nudge(
                memory,
                slot,
                ticket.map_or(Vec2::ZERO, |(_, place)| roll.nudges[place]),
            );
            count += 1;
        }
        self.0.truncate(count);
    }

    /// Follows [`sense`](Self::sense), once the mover has stepped.
    #[inline]
    pub fn sign_in(&mut self, position: Vec2, velocity: Vec2) {
        for membership in &mut self.0 {
            let mut roll = membership.roll.borrow_mut();
            membership.ticket = Some((roll.pass, roll.positions.len()));
            roll.positions.push(position);
            roll.velocities.push(velocity);
        }
    }
}
