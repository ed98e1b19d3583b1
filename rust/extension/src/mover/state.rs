//! One mover's tick: read the scene, step the motion, move the parent, send the signals.

use std::cell::RefCell;

use arcade_motion_core::motion::{Member, Step};
use glam::Vec2;

use super::driver::{Driver, NEEDS_PARENT, Stance};
use super::flocking::Flocking;
use super::obstacles::{Probes, Surroundings};
use super::target::Targeting;
use crate::motions::{Change, MotionRef};
use crate::support::prelude::*;

#[derive(Default)]
pub struct Mover {
    pub motion: MotionRef,
    /// Of the base, without offsets.
    pub velocity: Vec2,
    pub real_velocity: Vec2,
    pub face_velocity: bool,
    pub forward_angle: f32,
    pub seed: u32,
    pub targeting: Targeting,
    /// What `angle` reads while the velocity is zero, so that it can be set before `speed`.
    resting_angle: f32,
    memory: Vec<u64>,
    last: Step,
    driver: Option<Driver>,
    flocking: Flocking,
    probes: RefCell<Option<Probes>>,
}

impl Mover {
    pub fn angle(&self) -> f32 {
        if self.velocity == Vec2::ZERO {
            self.resting_angle
        } else {
            self.velocity.to_angle()
        }
    }

    pub fn set_course(&mut self, angle: f32, speed: f32) {
        self.resting_angle = angle;
        self.velocity = Vec2::from_angle(angle) * speed;
    }

    pub fn restart(&mut self) {
        self.memory.fill(0);
        self.last = Step::default();
    }

    /// Steps the motion, and also returns whether the target has just been lost. With no `frame`
    /// it only places the parent.
    #[inline]
    fn step(
        &mut self,
        parent: &Gd<Node2D>,
        stance: &Stance,
        frame: Option<&Frame>,
    ) -> (Step, bool) {
        let (pass, dt) = frame.map_or((None, 0.0), |frame| (Some(frame.number), frame.delta));
        let (program, change) = self.motion.refresh(pass);
        if change == Change::Restart {
            self.memory.clear();
            self.memory.resize(program.memory_words(), 0);
            self.last = Step::default();
        }
        let (target, lost) = self
            .targeting
            .follow(parent, stance.position, pass, dt as f32);
        if let Some(frame) = frame {
            self.flocking.sense(program, &mut self.memory, frame);
        }
        let mut member = Member {
            position: stance.position,
            velocity: self.velocity,
            target,
            seed: self.seed,
        };
        let surroundings = Surroundings::new(parent, self.targeting.followed, &self.probes);
        let step = program.step(
            &mut member,
            &mut self.memory,
            dt * f64::from(stance.pace),
            &surroundings,
        );
        if frame.is_some() {
            self.flocking
                .sign_in(stance.position + step.travel, member.velocity);
            self.velocity = member.velocity;
        }
        self.real_velocity = step.velocity;
        (step, lost)
    }

    /// Steps and moves the parent. Returns the step before, this one, and whether the target was lost.
    #[inline]
    fn drive(this: &Shared<Self>, frame: Option<&Frame>) -> Option<(Step, Step, bool)> {
        let dt = frame.map_or(0.0, |frame| frame.delta as f32);
        let presence = &this.schedule().presence;
        let mut mover = this.borrow_mut();
        let stance = mover.driver.as_mut()?.stance(presence, dt)?;
        // Taken out, because moving the parent can run a script that uses the mover.
        let mut driver = mover.driver.take()?;
        let (step, lost) = mover.step(&driver.parent, &stance, frame);
        let last = mover.last;
        if frame.is_some() {
            mover.last = step;
        }
        let (stepped, forward_angle) = (
            mover.velocity,
            mover.face_velocity.then_some(mover.forward_angle),
        );
        drop(mover);

        let mut velocity = stepped;
        driver.apply(presence, &stance, &step, dt, forward_angle, &mut velocity);
        let mut mover = this.borrow_mut();
        if velocity != stepped {
            mover.velocity = velocity;
        }
        if this.schedule().is_in_tree() {
            mover.driver.get_or_insert(driver);
        }
        Some((last, step, lost))
    }
}

impl Ticked for Mover {
    type Node = Node2D;
    const PHASE: Phase = Phase::Movers;

    fn entered(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        let presence = &this.schedule().presence;
        let Some(parent) = presence
            .include_parent_of(node)
            .and_then(|parent| parent.try_cast::<Node2D>().ok())
        else {
            return godot_warn!("{}: {NEEDS_PARENT}", node.get_path());
        };
        let driver = Driver::new(parent, presence);
        this.schedule().set_moves_physics_body(driver.moves_body());
        this.borrow_mut().driver = Some(driver);
    }

    fn settled(this: &Shared<Self>, _node: &mut Gd<Node2D>) {
        if this.schedule().is_active() && Self::drive(this, None).is_some() {
            let parent = this
                .borrow()
                .driver
                .as_ref()
                .map(|driver| direct::Id::of(&driver.parent));
            parent
                .as_ref()
                .and_then(direct::reset_physics_interpolation);
        }
    }

    fn exiting(this: &Shared<Self>) {
        let mut mover = this.borrow_mut();
        mover.driver = None;
        mover.probes.take();
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        if frame.delta == 0.0 {
            return;
        }
        let Some((last, step, lost)) = Self::drive(this, Some(frame)) else {
            return;
        };
        let mut emit = |signal: &str, arguments: &[Variant]| {
            if this.schedule().is_in_tree() {
                node.emit_signal(signal, arguments);
            }
        };
        if lost {
            emit("target_lost", &[]);
        }
        if step.arrived && !last.arrived {
            emit("arrived", &[]);
        }
        if let Some(index) = step
            .sequence_step
            .filter(|_| step.sequence_step != last.sequence_step)
        {
            emit("step_started", vslice![index]);
        }
        if step.finished && !last.finished {
            emit("finished", &[]);
        }
    }
}
