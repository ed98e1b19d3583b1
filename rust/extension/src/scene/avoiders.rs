//! Where each body that steers round obstacles is going.
//!
//! Those with one goal are a crowd. If they took each other for walls, each would follow the
//! outline of a neighbour that is following its own, and they would drift off together.

use std::collections::HashMap;

use glam::Vec2;
use godot::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Node(InstanceId),
    Point(Vec2),
}

#[derive(Default)]
pub struct Avoiders {
    /// By the body's id, with the physics ticks since it last moved.
    goals: HashMap<u64, (Goal, u32)>,
}

impl Avoiders {
    /// The most physics ticks that the engine fits into one drawn frame, by default.
    const TICKS_KEPT: u32 = 8;

    pub fn set_goal(&mut self, body: u64, goal: Goal) {
        self.goals.insert(body, (goal, 0));
    }

    pub fn goal_of(&self, body: u64) -> Option<Goal> {
        self.goals.get(&body).map(|(goal, _)| *goal)
    }

    /// Forgets the bodies that are no longer driven.
    pub(super) fn on_physics_tick(&mut self) {
        self.goals.retain(|_, (_, ticks)| {
            *ticks += 1;
            *ticks <= Self::TICKS_KEPT
        });
    }
}
